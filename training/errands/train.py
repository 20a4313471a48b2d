"""Trains the errand head on the model-written, model-labelled examples beside this file, and prints its figures.

Run from the repository's top: python training/errands/train.py
Improve it by the misses of the five folds. held-out.txt is only for measuring.
"""

import random
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.errands.choice import HEAD_PATH, features

HERE = Path(__file__).parent
FILES = sorted((HERE / "examples").glob("*.txt"))
LABELS = np.array(sorted(file.stem for file in FILES))
CHANGING = [
    *("list_add", "list_done", "list_remove", "remind", "routine", "move", "cancel", "pause", "resume"),
    *("event_add", "remember", "correct", "write_file", "run_command", "desktop"),
]
# What people tell of their lives is talk, and the gardener files it. Changes and dated plans may be errands.
MAY_BE_ERRANDS = ("changes-and-promises", "plans", "wishes-and-dates")
TOLD = [
    *(file for file in sorted(HERE.parent.glob("facts/keep/*.txt")) if file.stem not in MAY_BE_ERRANDS),
    *(HERE.parent / f"facts/skip/{name}.txt" for name in ("happenings", "moments", "others")),
]
TOLD_TAUGHT, TOLD_TRIED = 1800, 600
REMARKED_WEIGHT = 0.3
# Weights that are whole multiples of this compress well.
WEIGHT_STEP = 1 / 256


def lines(path):
    return path.read_text(encoding="utf-8").splitlines()


def rows_of(texts):
    print(f"Embedding {len(texts)} messages", flush=True)
    return vstack([csr_matrix(features(encoder(), text)) for text in texts], format="csr")


def with_remarks(texts):
    """Each text with small talk before or after it, which must not change its errand."""
    remarks, chance = lines(HERE / "remarks.txt"), random.Random(0)
    for text in texts:
        remark = " ".join(chance.sample(remarks, chance.choice([1, 1, 2])))
        yield f"{remark} {text}" if chance.random() < 0.65 else f"{text.rstrip('.')}. {remark}"


def fit(rows, remarked, truth):
    # Half-way to balanced: talk is common in use, and a wrong change costs more than a missed one.
    counts = np.bincount(truth)
    weight = np.sqrt(counts.mean() / counts)[truth]
    model = LogisticRegression(C=20, max_iter=150)
    model.fit(vstack([rows, remarked]), np.tile(truth, 2), np.concatenate([weight, weight * REMARKED_WEIGHT]))
    return model.coef_.T, model.intercept_


def calibration(scores, truth):
    """The factor on the scores that makes their probabilities truest."""
    return max(np.arange(0.5, 2.5, 0.05), key=lambda by: log_softmax(scores * by, 1)[range(len(truth)), truth].sum())


def report(title, scores, truth):
    ranked, sureness = np.argsort(-scores), softmax(scores, 1).max(1)
    wanted, given = LABELS[truth], LABELS[ranked[:, 0]]
    right, changes, harmless = wanted == given, np.isin(given, CHANGING), ~np.isin(wanted, CHANGING)
    two, three = ((ranked[:, :count] == truth[:, None]).any(1).mean() for count in (2, 3))
    print(f"{title}, {len(truth)} messages: first right {right.mean():.1%}, in two {two:.1%}, in three {three:.1%}")
    print(f"  talk left alone {right[wanted == 'talk'].mean():.1%}")
    for least in (0.5, 0.7, 0.8, 0.9):
        sure = sureness >= least
        print(
            f"  p >= {least}: {sure.mean():.1%} of messages, {right[sure].mean():.1%} of them right;"
            f" talk and questions given to a changing errand {(sure & changes)[harmless].mean():.1%}"
        )


def print_misses(scores, truth, texts):
    for odds, wanted, text in zip(softmax(scores, 1), truth, texts, strict=True):
        if odds.argmax() != wanted:
            print(f"  {LABELS[wanted]} as {LABELS[odds.argmax()]} ({odds.max():.2f}): {text}")


def main():
    told = random.Random(0).sample(sorted({line for file in TOLD for line in lines(file)}), TOLD_TAUGHT + TOLD_TRIED)
    examples = [(file.stem, line) for file in FILES for line in lines(file)]
    labels, texts = zip(*examples, *(("talk", line) for line in told[:TOLD_TAUGHT]), strict=True)
    truth, rows, remarked = np.searchsorted(LABELS, labels), rows_of(texts), rows_of(list(with_remarks(texts)))
    scores, remarked_scores = np.zeros((2, len(truth), len(LABELS)))
    for taught, tried in StratifiedKFold(5, shuffle=True, random_state=0).split(rows, truth):
        weights, biases = fit(rows[taught], remarked[taught], truth[taught])
        scores[tried], remarked_scores[tried] = rows[tried] @ weights + biases, remarked[tried] @ weights + biases
    factor = calibration(scores, truth)
    report("Five folds", scores * factor, truth)
    report("Five folds, with remarks added", remarked_scores * factor, truth)
    confused = Counter(pair for pair in zip(labels, LABELS[scores.argmax(1)], strict=True) if pair[0] != pair[1])
    print("Most confused: " + ", ".join(f"{a} as {b} {count}" for (a, b), count in confused.most_common(15)))

    weights, biases = fit(rows, remarked, truth)
    weights, biases = np.round(weights * factor / WEIGHT_STEP) * WEIGHT_STEP, biases * factor
    Head(list(LABELS), [(weights, biases)]).save(HEAD_PATH)

    changing = softmax(rows_of(told[TOLD_TAUGHT:]) @ weights + biases, 1)[:, np.isin(LABELS, CHANGING)].sum(1)
    print(f"Held-out statements taken for a changing errand: {np.sum(changing >= 0.6)} of {TOLD_TRIED}")

    labels, texts = zip(*(line.split("\t") for line in lines(HERE / "held-out.txt")), strict=True)
    truth, scores = np.searchsorted(LABELS, labels), rows_of(texts) @ weights + biases
    report("Held out", scores, truth)
    print_misses(scores, truth, texts)


if __name__ == "__main__":
    main()
