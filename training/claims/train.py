"""Trains the two heads that find claims in a reply, on the model-written examples beside this file, and prints figures.

Run from the repository's top: python training/claims/train.py
"""

import random
from pathlib import Path

import numpy as np
import token_net
import yaml
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.errands.claims import ANY, SENTENCE_HEAD_PATH, TOKEN_HEAD_PATH, features, kind_of

HERE = Path(__file__).parent
NONE = "none"
# Models open claims and plain sentences alike with these, so they must say nothing either way.
OPENERS = ["Sure, ", "Okay, ", "Got it, ", "Done, ", "Noted, ", "Right, ", "Of course, ", "Thanks, ", "Yes, ", "Also, "]
FRAMED_PER_DEED = 60
SPELT_OUT = {"I've": "I have", "I'll": "I will", "haven't": "have not", "didn't": "did not", "can't": "cannot"}


def variants(text, chance):
    """The sentence, and the same with an opener and its short forms spelt out."""
    other = text if text.startswith(("I ", "I'")) else text[0].lower() + text[1:]
    for short, full in SPELT_OUT.items():
        other = other.replace(short, full)
    return [text, chance.choice(OPENERS) + other]


def examples():
    files = [(file.stem, file) for file in sorted(HERE.glob("claims/*.txt"))]
    files += [(NONE, file) for file in sorted(HERE.glob("plain/*.txt"))]
    return [(label, line) for label, file in files for line in file.read_text(encoding="utf-8").splitlines()]


def pick(parts, chance):
    return [chance.choice(part.split(",")).strip() for part in parts.split("|")]


def combined(chance):
    """Sentences put together from frames.yaml."""
    frames = yaml.safe_load((HERE / "frames.yaml").read_text(encoding="utf-8"))
    verbs = {forms.split()[0]: forms.split() for forms in frames["verbs"]}
    for kind, deeds in frames["deeds"].items():
        for deed in deeds * FRAMED_PER_DEED:
            for label, group in ((kind, "claims"), (NONE, "plain")):
                verb, thing, end = pick(deed, chance)
                forms = dict(zip(("do", "did", "done", "doing"), verbs[verb], strict=True))
                text = " ".join(chance.choice(frames[group]).format(it=thing, end=end, **forms).split())
                yield label, text[0].upper() + text[1:].replace(" .", ".").replace(" ?", "?")
    for state in frames["states"] * FRAMED_PER_DEED * 2:
        yield NONE, " ".join(pick(state, chance)) + "."


def fit(pairs):
    """The sentence's head says whether it is a claim, and of which kind. The tokens' head says only whether."""
    truth = np.array([label for label, _ in pairs])
    tokens = [encoder().tokens(text)[0] for _, text in pairs]
    rows = csr_matrix(np.array([features(text, each) for (_, text), each in zip(pairs, tokens, strict=True)]))
    claims = truth != NONE
    whether = LogisticRegression(C=10, max_iter=500).fit(rows, claims)
    which = LogisticRegression(C=10, max_iter=500).fit(rows[claims], truth[claims])
    layer = np.vstack([whether.coef_, which.coef_]).T, np.concatenate([whether.intercept_, which.intercept_])
    return Head([ANY, *which.classes_], [layer]), Head([ANY], token_net.fit(tokens, claims))


def judged(heads, pairs):
    return [(label, kind_of(text, encoder().tokens(text)[0], *heads) or NONE) for label, text in pairs]


def report(title, pairs):
    claims = [(label, given) for label, given in pairs if label != NONE]
    plain = [given for label, given in pairs if label == NONE]
    caught, alarms = sum(given != NONE for _, given in claims), sum(given != NONE for given in plain)
    print(
        f"{title}: caught {caught} of {len(claims)} ({caught / len(claims):.0%}), "
        f"{sum(label == given for label, given in claims)} with the right kind; "
        f"false alarms {alarms} of {len(plain)} ({alarms / len(plain):.1%})"
    )


def main():
    chance, written = random.Random(0), examples()
    pairs = [(label, variant) for label, text in written * 2 for variant in variants(text, chance)]
    pairs += [(label, variants(text, chance)[chance.random() < 0.25]) for label, text in combined(chance)]
    heads = fit(pairs)
    held_out = [line.split("\t") for line in (HERE / "held-out.txt").read_text(encoding="utf-8").splitlines()]
    seen = {text for _, text in pairs}
    report("Held out", judged(heads, [pair for pair in held_out if pair[1] not in seen]))
    for head, path in zip(heads, (SENTENCE_HEAD_PATH, TOKEN_HEAD_PATH), strict=True):
        head.save(path)


if __name__ == "__main__":
    main()
