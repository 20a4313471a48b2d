"""Trains the head that finds who the owner is, on the model-written, model-labelled examples beside this file.

Run from the repository's top: python training/profile/train.py
"""

import random
from functools import cache
from pathlib import Path

import numpy as np
import yaml
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.memory.profile import HEAD_PATH, PLACES, features, kinds_in

HERE = Path(__file__).parent
JOINED = 150
FILLINGS = 8


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def labelled(path):
    return [(set(kinds.split(",")) - {"none"}, text) for kinds, text in (line.split("\t") for line in lines(path))]


def framed():
    """Each frame of frames.yaml, filled several times."""
    chance, given = random.Random(0), yaml.safe_load((HERE / "frames.yaml").read_text(encoding="utf-8"))

    def filled(frame):
        before, opened, rest = frame.partition("{")
        slot, _, after = rest.partition("}")
        return before + filled(chance.choice(given["fillers"][slot]) + after) if opened else frame

    frames = [(set(kinds.split(",")) - {"none"}, frame) for kinds, some in given["frames"].items() for frame in some]
    return [(kinds, filled(frame)) for kinds, frame in frames for _ in range(FILLINGS)]


def joined(examples):
    """Bullets of two facts each."""
    chance = random.Random(0)
    pairs = (chance.sample(examples, 2) for _ in range(JOINED))
    return [(a[0] | b[0], f"{a[1].rstrip('.')}{chance.choice(['. ', '; '])}{b[1]}") for a, b in pairs]


@cache
def row_of(text):
    return features(encoder(), text)


def rows(examples):
    return np.array([row_of(text) for _, text in examples])


def fit(examples):
    examples = examples + joined(examples) + framed()
    table = csr_matrix(rows(examples))
    models = [
        LogisticRegression(C=20, solver="liblinear", random_state=0).fit(
            table, [kind in kinds for kinds, _ in examples]
        )
        for kind in PLACES
    ]
    weights = np.array([model.coef_[0] for model in models]).T
    return Head(list(PLACES), [(weights, np.array([model.intercept_[0] for model in models]))])


def judged(head, examples):
    return [(kinds, set(kinds_in(head.scores(row)))) for (kinds, _), row in zip(examples, rows(examples), strict=True)]


def report(title, pairs):
    print(f"{title}: {sum(truth == given for truth, given in pairs)} of {len(pairs)} exactly right")
    for kind in PLACES:
        found = sum(kind in truth & given for truth, given in pairs)
        wrong = sum(kind in given - truth for truth, given in pairs)
        print(f"  {kind}: found {found} of {sum(kind in truth for truth, _ in pairs)}, and {wrong} wrongly")
    others = [given for truth, given in pairs if not truth]
    print(f"  other facts let in: {sum(map(bool, others))} of {len(others)}")


def main():
    files = sorted((HERE / "examples").glob("*.txt"))
    examples = [({file.stem} - {"none"}, line) for file in files for line in lines(file)]
    examples += labelled(HERE / "several.txt")
    folds = KFold(5, shuffle=True, random_state=0).split(examples)
    report("Five folds", [p for a, b in folds for p in judged(fit([examples[n] for n in a]), [examples[n] for n in b])])
    head = fit(examples)
    report("Held out", judged(head, labelled(HERE / "held-out.txt")))
    head.save(HEAD_PATH)


if __name__ == "__main__":
    main()
