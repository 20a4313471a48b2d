"""Trains the privacy head on examples/, and measures it by cross-validation and on held-out/.

Run `python training/privacy/train.py`. The examples are model-written and model-labelled: a file's name is its label.
The head is a support vector machine. Its support vectors are saved as the landmarks, and its weights as one layer.
"""

import random
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.privacy.disclosure import LANDMARKS, PRIVATE, WEIGHTS
from nightdesk.privacy.disclosure import read as reading
from nightdesk.privacy.features import Chart, Landmarks, wording

HERE = Path(__file__).parent
HARMLESS = "harmless"
# The line is put where cross-validation shows this share of false alarms. A third of the harmless examples are
# written to look private, so everyday text has fewer.
FALSE_ALARMS = 0.12
PADDED_SHARE = 0.3
AXES = 192
EMPHASIS = 0.7


def read(folder):
    return [
        (line, file.stem.partition("-")[0])
        for file in sorted((HERE / folder).glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
    ]


def with_padding(examples):
    """Text, label and fold. Some examples come again beside a harmless one of their fold, as in real messages."""
    chance, rows, padded = random.Random(0), [], []
    folds = StratifiedKFold(10, shuffle=True, random_state=0).split(examples, [kind for _, kind in examples])
    for fold, (_, members) in enumerate(folds):
        own = [examples[n] for n in members]
        fillers = [text for text, kind in own if kind == HARMLESS]
        rows += [(text, kind, fold) for text, kind in own]
        for text, kind in chance.sample(own, int(len(own) * PADDED_SHARE)):
            padded.append((" ".join(chance.sample([text, chance.choice(fillers)], 2)), kind, fold))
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
        margins[~seen] = fit(kernel[seen][:, seen], private[seen]).decision_function(kernel[~seen][:, seen])
    return margins


def main():
    model, examples = encoder(), read("examples")
    texts, kinds, folds = map(np.array, zip(*with_padding(examples), strict=True))
    private, bare = kinds != HARMLESS, np.arange(len(texts)) < len(examples)
    vectors = np.array([model.embed(text) for text in texts.tolist()])
    chart = chart_of(vectors[bare])
    points = np.array([chart.point(text, vector) for text, vector in zip(texts, vectors, strict=True)])
    words = csr_array(np.array([wording(text) for text in texts]))
    everywhere = Landmarks(chart, points)
    nearness = np.array([everywhere.nearness(place) for place in points])
    kernel = nearness + (words @ words.T).toarray()

    margins = cross_validated(kernel, private, folds)
    line = np.quantile(margins[bare & ~private], 1 - FALSE_ALARMS)
    slope = LogisticRegression().fit(margins[:, None], private).coef_[0, 0]
    print(f"{len(examples)} examples, {np.sum(private & bare)} of them private")
    print(f"cross-validation: caught {np.mean(margins[bare & private] >= line):.3f} at {FALSE_ALARMS} false alarms")

    machine = fit(kernel, private)
    support, pulls = machine.support_, machine.dual_coef_[0]
    # The other outputs only name the subject of a text that is private.
    subjects = sorted(set(kinds[private].tolist()))
    namer = Ridge(0.5).fit(nearness[private][:, support], kinds[private, None] == np.array(subjects))
    weights = np.zeros((len(support) + words.shape[1], 1 + len(subjects)))
    weights[:, 0] = slope * np.concatenate([pulls, pulls @ words[support]])
    weights[: len(support), 1:] = namer.coef_.T
    biases = np.array([slope * (machine.intercept_[0] - line), *namer.intercept_])
    Head([PRIVATE, *subjects], [(weights, biases)]).save(WEIGHTS)
    Landmarks(chart, points[support]).save(LANDMARKS)

    for kind in (PRIVATE, HARMLESS):
        flagged = [reading(text, model).subject is not None for text, label in read("held-out") if label == kind]
        print(f"held-out, {kind}: {sum(flagged)} of {len(flagged)} flagged")


if __name__ == "__main__":
    main()
