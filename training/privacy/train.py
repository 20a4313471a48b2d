"""Trains the privacy head on examples/, and measures it by cross-validation and on held-out/.

Run `python training/privacy/train.py`. The examples are model-written and model-labelled: a file's name is its label.
The head adds up a support vector machine and the spotter. The support vectors are saved as the landmarks.
"""

import random
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC
from spotting import cross_validated_spotter, fit_spotter

from nightdesk.embedding.encoder import encoder, unit
from nightdesk.embedding.head import Head
from nightdesk.privacy.disclosure import LANDMARKS, PRIVATE, SPOTTER, WEIGHTS, pieces_of, read
from nightdesk.privacy.features import FALLOFF, Chart, Landmarks, wording

HERE = Path(__file__).parent
HARMLESS = "harmless"
PASTED = "-pasted"
# The line is put where cross-validation catches this share of the private examples.
CAUGHT = 0.96
FOLDS = 5
PADDED_SHARE = 0.2
AXES = 192
EMPHASIS = 0.7
# Alone the spotter is the weaker judge, but it errs on other texts.
SPOTTERS_SAY = 0.4


def lines(file):
    """One example to a line, in which a backslash and an n stand for a line break."""
    return [line.replace("\\n", "\n") for line in file.read_text(encoding="utf-8").splitlines()]


def examples_in(folder):
    """Each text, with the name of its file."""
    return [(text, file.stem) for file in sorted((HERE / folder).glob("*.txt")) for text in lines(file)]


def kind_of(name):
    return name.partition("-")[0]


def with_padding(examples):
    """Text, file and fold. Some examples come again beside a harmless one of their fold, as in real messages."""
    chance, rows, padded = random.Random(0), [], []
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0).split(examples, [name for _, name in examples])
    for fold, (_, members) in enumerate(folds):
        own = [examples[n] for n in members]
        fillers = [text for text, name in own if kind_of(name) == HARMLESS and not name.endswith(PASTED)]
        rows += [(text, name, fold) for text, name in own]
        for text, name in chance.sample(own, int(len(own) * PADDED_SHARE)):
            padded.append((" ".join(chance.sample([text, chance.choice(fillers)], 2)), name, fold))
        for text, name in own:
            if name.endswith(PASTED):
                padded.append((text.lower(), name, fold))
                if kind_of(name) == HARMLESS:
                    # Long text is also read by the sentence, and every sentence of a harmless one is harmless.
                    sentences = list(pieces_of(text))
                    padded += [(piece, name, fold) for piece in chance.sample(sentences, min(len(sentences), 3))]
    return rows + padded


def chart_of(vectors):
    centre = vectors.mean(axis=0)
    _, spreads, directions = np.linalg.svd(vectors - centre, full_matrices=False)
    return Chart(centre, (directions.T * (spreads / spreads[0]) ** EMPHASIS)[:, :AXES])


def fit(kernel, private):
    return SVC(C=4, kernel="precomputed").fit(kernel, private)


def cross_validated(kernel, private, folds):
    margins = np.zeros(len(private))
    for fold in set(folds):
        seen = folds != fold
        machine = fit(kernel[np.ix_(seen, seen)], private[seen])
        margins[~seen] = machine.decision_function(kernel[np.ix_(~seen, seen)])
    return margins


def main():
    model, examples = encoder(), examples_in("examples")
    texts, names, folds = zip(*with_padding(examples), strict=True)
    kinds, names, folds = np.array([kind_of(name) for name in names]), np.array(names), np.array(folds)
    private, bare = kinds != HARMLESS, np.arange(len(texts)) < len(examples)
    tokens = [model.tokens(text)[0] for text in texts]
    vectors = np.array([unit(each.mean(axis=0)) for each in tokens])
    chart = chart_of(vectors[bare])
    points = np.array([chart.point(text, vector) for text, vector in zip(texts, vectors, strict=True)])
    words = csr_array(np.array([wording(text) for text in texts]))
    nearness = rbf_kernel(points, gamma=FALLOFF)
    kernel = nearness + (words @ words.T).toarray()

    margins, spotted = cross_validated(kernel, private, folds), cross_validated_spotter(tokens, private, folds)
    say = SPOTTERS_SAY * margins.std() / spotted.std()
    margins += say * spotted
    line = np.quantile(margins[bare & private], 1 - CAUGHT)
    slope = LogisticRegression().fit(margins[:, None], private).coef_[0, 0]
    print(f"{len(examples)} examples, {np.sum(private & bare)} of them private. Flagged in cross-validation:")
    for name in (HARMLESS, *sorted(set(names.tolist()))):
        print(f"  {name}: {np.mean(margins[bare & ((names == name) | (kinds == name))] >= line):.3f}")

    machine, (spotter, votes, offset) = fit(kernel, private), fit_spotter(tokens, private)
    support, pulls = machine.support_, machine.dual_coef_[0]
    # The other outputs only name the subject of a text that is private.
    subjects = sorted(set(kinds[private].tolist()))
    namer = Ridge(0.5).fit(nearness[private][:, support], kinds[private, None] == np.array(subjects))
    weights = np.zeros((len(support) + words.shape[1] + len(votes), 1 + len(subjects)))
    weights[:, 0] = slope * np.concatenate([pulls, pulls @ words[support], say * votes])
    weights[: len(support), 1:] = namer.coef_.T
    biases = np.array([slope * (machine.intercept_[0] + say * offset - line), *namer.intercept_])
    Head([PRIVATE, *subjects], [(weights, biases)]).save(WEIGHTS)
    Landmarks(chart, points[support]).save(LANDMARKS)
    spotter.save(SPOTTER)

    for name in (PRIVATE, HARMLESS, f"{PRIVATE}{PASTED}", f"{HARMLESS}{PASTED}", "texting"):
        flagged = [read(text, model).subject is not None for text in lines(HERE / f"held-out/{name}.txt")]
        print(f"held-out, {name}: {sum(flagged)} of {len(flagged)} flagged")


if __name__ == "__main__":
    main()
