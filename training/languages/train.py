"""Trains the heads for languages other than English: `python training/languages/train.py`.

They learn from the English examples of the other heads, as the multilingual encoder sees them, and from secrets.txt,
which stands in for the privacy patterns' English words. No example in another language is used.
held-out.txt is model-written and model-labelled, and is only for measuring: benchmarks/languages.py does that.
"""

import runpy
import tempfile
import warnings
from pathlib import Path

import numpy as np
from scipy.linalg import block_diag
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.neural_network import MLPClassifier

from nightdesk.embedding.bilingual import HEADS, TO_ENGLISH, features
from nightdesk.embedding.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, encoder
from nightdesk.embedding.head import Head
from nightdesk.errands import choice, claims
from nightdesk.notices import progress
from nightdesk.privacy import other_languages
from nightdesk.privacy.disclosure import PRIVATE
from nightdesk.sleep.head import prediction

TRAINING = Path(__file__).parent.parent
NONE = "none"
# Each line is put where cross-validation catches this share of the English examples.
PRIVATE_CAUGHT, LASTING_CAUGHT, CLAIMS_CAUGHT = 0.95, 0.9, 0.6
# A slot only ever leads to a question for the owner, so it must be this much likelier than none, in log odds.
SLOT_LEAD = 1.0
SLOTS_WEIGHT = 3  # each slot has few examples against many
FOLDS = 4
SECRETS_WEIGHT = 6  # they are few, among many harmless lines about passwords and addresses
# Weights that are whole multiples of this compress well.
WEIGHT_STEP = 1 / 256


def examples_in(pattern):
    """Each line, with the name of its file."""
    files = sorted(TRAINING.glob(pattern))
    return [(line.replace("\\n", "\n"), file.stem) for file in files for line in file.read_text("utf-8").splitlines()]


def means_of(texts, name=MULTILINGUAL_MODEL):
    """The mean of each text's tokens. They are kept in the temporary folder between runs."""
    file = Path(tempfile.gettempdir()) / f"nightdesk-{Path(name).name}.npz"
    known = dict(zip(*np.load(file).values(), strict=True)) if file.exists() else {}
    if missing := set(texts) - known.keys():
        with progress("Embedding", len(missing)) as advance:
            for text in missing:
                known[text] = encoder(name).tokens(text)[0].mean(axis=0)
                advance(1)
        np.savez_compressed(file, list(known), list(known.values()))
    return np.array([known[text] for text in texts], np.float32)


def rows_of(examples):
    texts, labels = zip(*examples, strict=True)
    return np.array([features(mean[None]) for mean in means_of(texts)]), np.array(labels)


def net(rows, truth, width, seed=0):
    model = MLPClassifier((width,), alpha=0.01, max_iter=20, learning_rate_init=0.003, random_state=seed)
    return model.fit(rows, truth)


def side_by_side(heads):
    """One head that gives the outputs of all."""
    first, second = zip(*(head.layers for head in heads), strict=True)
    layers = [
        (np.hstack([weights for weights, _ in first]), np.concatenate([biases for _, biases in first])),
        (block_diag(*(weights for weights, _ in second)), np.concatenate([biases for _, biases in second])),
    ]
    return Head([label for head in heads for label in head.labels], layers)


def whether(label, examples, caught):
    """The mean of one net for each fold. Its output is 0 on the line."""
    rows, truth = rows_of(examples)
    margins, heads = np.zeros(len(truth)), []
    for seed, (taught, tried) in enumerate(StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(rows, truth)):
        model = net(rows[taught], truth[taught], 64, seed)
        heads.append(Head([label], list(zip(model.coefs_, model.intercepts_, strict=True))))
        margins[tried] = [heads[-1].log_odds(row)[label] for row in rows[tried]]
    line = np.quantile(margins[truth], 1 - caught)
    print(f"{label}: catching {caught:.0%} in English also flags {np.mean(margins[~truth] >= line):.1%} of the rest")
    hidden, (weights, biases) = side_by_side(heads).layers
    return Head([label], [hidden, (weights.mean(axis=1, keepdims=True), biases.mean(keepdims=True) - line)])


def which(examples, width=64, lead=0.0):
    """An output for each label. If some examples have none, each output is its lead over that, less `lead`."""
    model = net(*rows_of(examples), width)
    labels, weights, biases = model.classes_.tolist(), model.coefs_[1], model.intercepts_[1]
    if NONE in labels:
        labels.pop(at := labels.index(NONE))
        weights, biases = np.delete(weights - weights[:, [at]], at, 1), np.delete(biases - biases[at] - lead, at)
    return Head(labels, [(model.coefs_[0], model.intercepts_[0]), (weights, biases)])


def privacy_head():
    examples = [(text, name.partition("-")[0]) for text, name in examples_in("privacy/examples/*.txt")]
    examples += [(text, "personal") for text, _ in examples_in("languages/secrets.txt")] * SECRETS_WEIGHT
    private = whether(PRIVATE, [(text, kind != "harmless") for text, kind in examples], PRIVATE_CAUGHT)
    return side_by_side([private, which([example for example in examples if example[1] != "harmless"], 32)])


def errands_head():
    """Without the wording, a plain fact looks like a request to keep or to find one. So facts are shown to it as talk."""
    facts = examples_in("facts/keep/*.txt")[::2] + examples_in("facts/slots/*.txt")
    return which(examples_in("errands/examples/*.txt") + [(text, "talk") for text, _ in facts], 256)


def facts_head():
    """It meets whole sentences, so requests count against a fact whatever they mention."""
    labelled = runpy.run_path(str(TRAINING / "facts/train.py"))["examples"]()
    facts = [(texts[0], answers) for texts, answers in labelled if answers.get(prediction.LASTING)]
    requests = [one for one in examples_in("errands/examples/*.txt") if one[1] not in ("remember", "correct", "talk")]
    others = [text for text, _ in examples_in("facts/skip/*.txt") + requests[::2]]
    lasting = [(text, True) for text, _ in facts] + [(text, False) for text in others]
    slots, topics = [], []
    for text, answers in facts:
        true = [label for label in answers if answers[label] and label != prediction.LASTING]
        topics += [(text, label) for label in true if label.startswith(prediction.TOPIC)]
        slots.append((text, next((label for label in true if not label.startswith(prediction.TOPIC)), NONE)))
    slots += [example for example in slots if example[1] != NONE] * SLOTS_WEIGHT
    return side_by_side(
        [whether(prediction.LASTING, lasting, LASTING_CAUGHT), which(slots, lead=SLOT_LEAD), which(topics)]
    )


def claims_head():
    made, plain = examples_in("claims/claims/*.txt"), examples_in("claims/plain/*.txt")
    examples = [(text, True) for text, _ in made] + [(text, False) for text, _ in plain]
    return side_by_side([whether(claims.ANY, examples, CLAIMS_CAUGHT), which(made, 32)])


def map_to_english():
    """From the multilingual encoder's vector of a text to the English encoder's."""
    patterns = ("privacy/examples/*.txt", "errands/examples/*.txt", "facts/keep/*.txt", "facts/skip/*.txt")
    texts = list(dict.fromkeys(text for pattern in patterns for text, _ in examples_in(pattern)))[::2]
    fitted = Ridge(10).fit(means_of(texts), means_of(texts, DEFAULT_MODEL))
    return Head([], [(fitted.coef_.T, fitted.intercept_)])


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)  # stopping early keeps the nets general
    heads = {
        other_languages.HEAD: privacy_head(),
        choice.OTHER_LANGUAGES_HEAD: errands_head(),
        prediction.OTHER_LANGUAGES_HEAD: facts_head(),
        claims.OTHER_LANGUAGES_HEAD: claims_head(),
        TO_ENGLISH: map_to_english(),
    }
    for name, head in heads.items():
        layers = [(np.round(weights / WEIGHT_STEP) * WEIGHT_STEP, biases) for weights, biases in head.layers]
        Head(head.labels, layers).save(HEADS / f"{name}.npz")


if __name__ == "__main__":
    main()
