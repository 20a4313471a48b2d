"""Trains the head that finds claims in a reply, on the model-written examples beside this file, and prints its figures.

Run from the repository's top: python training/claims/train.py
"""

import random
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedGroupKFold

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.errands.claims import ANY, HEAD_PATH, KINDS, features, kind_of

HERE = Path(__file__).parent
NONE = "none"
# Models open claims and plain sentences alike with these, so they must say nothing either way.
OPENERS = ["Sure, ", "Okay, ", "Got it, ", "Done, ", "Noted, ", "Right, ", "Of course, ", "Thanks, ", "Yes, ", "Also, "]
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


def read(pairs):
    labels, texts = zip(*pairs, strict=True)
    return np.array([features(encoder().embed(text), text) for text in texts]), np.array(labels)


def fit(rows, truth):
    """One column says whether it is a claim. The others, trained on claims alone, say of which kind."""
    claims = truth != NONE
    whether = LogisticRegression(C=30, max_iter=500).fit(rows, claims)
    which = LogisticRegression(C=30, max_iter=500).fit(rows[claims], truth[claims])
    assert set(which.classes_) == set(KINDS)
    weights = np.vstack([whether.coef_, which.coef_]).T
    return Head([ANY, *which.classes_], [(weights, np.concatenate([whether.intercept_, which.intercept_]))])


def judged(head, rows, truth):
    return [(label, kind_of(head.scores(row)) or NONE) for row, label in zip(rows, truth, strict=True)]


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
    rows, truth = read((label, variant) for label, text in written for variant in variants(text, chance))
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0).split(rows, truth, np.arange(len(rows)) // 2)
    report("Five folds", [pair for a, b in folds for pair in judged(fit(rows[a], truth[a]), rows[b], truth[b])])
    head = fit(rows, truth)
    held_out = [line.split("\t") for line in (HERE / "held-out.txt").read_text(encoding="utf-8").splitlines()]
    seen = {text for _, text in written}
    report("Held out", judged(head, *read(pair for pair in held_out if pair[1] not in seen)))
    head.save(HEAD_PATH)


if __name__ == "__main__":
    main()
