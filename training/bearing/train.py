"""Trains the head that reads whether a fact bears on a request, and prints its figures on pairs that it has not seen.

Run from the repository's top: python training/bearing/train.py
"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.privacy.bearing import AREAS, HEAD_PATH, NAME, bears_on

HERE = Path(__file__).parent


def lines_of(name):
    return [line for line in (HERE / name).read_text(encoding="utf-8").splitlines() if not line.startswith("#")]


def examples(name, split=lambda line: [line]):
    """The vectors of a file's texts, and the labels of each."""
    vectors, truth, labels = [], [], []
    for line in lines_of(name):
        if line.startswith("["):
            labels = line.strip("[]").split()
        else:
            for text in split(line):
                vectors.append(encoder().embed(text))
                truth.append(labels)
    return np.array(vectors), truth


def fit(vectors, truth, label):
    return LogisticRegression(C=3, class_weight="balanced").fit(vectors, [label in labels for labels in truth])


def report(name):
    groups = {}
    for line in lines_of(name):
        if line.startswith("= "):
            requests = groups[line[2:]] = []
        else:
            requests.append(line)
    ordinary = groups.pop("ordinary")
    pairs = [(fact, request) for fact, requests in groups.items() for request in requests]
    missed = [pair for pair in pairs if not bears_on(encoder(), *pair)]
    held = [(fact, request) for fact in groups for request in ordinary if bears_on(encoder(), fact, request)]
    for title, found in (("missed", missed), ("held back", held)):
        for fact, request in found:
            print(f"{title}: {request} | {fact}")
    print(f"Pairs that bear: {len(pairs) - len(missed)} of {len(pairs)} found")
    print(f"Ordinary pairs: {len(held)} of {len(groups) * len(ordinary)} held back")
    print(f"With all {len(groups)} facts at once: {len({request for _, request in held})} of {len(ordinary)} held back")


def main():
    requests, facts = examples("requests.txt"), examples("facts.txt")
    models = {f"asks {area}": fit(*requests, area) for area in AREAS}
    models |= {f"limits {area}": fit(*facts, area) for area in AREAS}
    models[NAME] = fit(*examples("words.txt", str.split), NAME)
    weights = np.array([model.coef_[0] for model in models.values()]).T
    Head(list(models), [(weights, np.array([model.intercept_[0] for model in models.values()]))]).save(HEAD_PATH)
    for name in ("tuning.txt", "held-out.txt"):
        print(name)
        report(name)


if __name__ == "__main__":
    main()
