"""Trains the tone head on the model-written examples beside this file, and prints cross-validated figures.

Run from the repository's top: python training/tone/train.py
"""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.inner.tone.scoring import HEAD_PATH, STRATEGIES, features
from nightdesk.inner.tone.signs import DIMENSIONS
from nightdesk.language.text import own_words

# The signs and the examples have one author, so the signs look better here than they will in use.
# Shrinking them raises their penalty, so that one word does not make the head certain.
EMBEDDING_SCALE, SIGN_SCALE = 1.8, 0.2


def examples():
    """Pairs of text and labels. A line such as `[frustration urgency]` labels the lines below it."""
    for path in sorted(Path(__file__).with_name("examples").glob("*.txt")):
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                labels = line.strip("[]").split()
            else:
                yield own_words(line), labels


def fit(rows, truth, dimension):
    """Weights over all features, and a bias. A dimension reads the embedding and its own signs only."""
    own_signs = [SIGN_SCALE * (name == dimension) for name in DIMENSIONS]
    scale = np.array([EMBEDDING_SCALE] * (rows.shape[1] - len(DIMENSIONS)) + own_signs)
    model = LogisticRegression(C=1.0, class_weight={False: 1, True: 1.5}, max_iter=2000).fit(rows * scale, truth)
    return model.coef_[0] * scale, model.intercept_[0]


def held_out_scores(rows, truth, dimension):
    scores = np.zeros(len(rows))
    for train, test in StratifiedKFold(5, shuffle=True, random_state=0).split(rows, truth):
        weights, bias = fit(rows[train], truth[train], dimension)
        scores[test] = 1 / (1 + np.exp(-(rows[test] @ weights + bias)))
    return scores


def main():
    texts, labels = zip(*examples(), strict=True)
    rows = np.array([features(encoder().embed(text), text) for text in texts])
    thresholds = {dimension: over for dimension, over, _, _ in STRATEGIES}
    fitted = []
    print(f"{len(texts)} examples, five folds")
    for dimension in DIMENSIONS:
        truth = np.array([dimension in given for given in labels])
        scores, over = held_out_scores(rows, truth, dimension), thresholds.get(dimension, 0.5)
        print(
            f"{dimension:12} n={truth.sum():3}  AUC {roc_auc_score(truth, scores):.3f}  over {over}: "
            f"precision {precision_score(truth, scores > over):.2f}, recall {recall_score(truth, scores > over):.2f}"
        )
        fitted.append(fit(rows, truth, dimension))
    weights, biases = (np.array(part, dtype=np.float32) for part in zip(*fitted, strict=True))
    Head(DIMENSIONS, [(weights.T, biases)]).save(HEAD_PATH)


if __name__ == "__main__":
    main()
