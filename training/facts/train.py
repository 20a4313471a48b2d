"""Trains the gardener's head: `python training/facts/train.py`.

keep/ holds statements that last and skip/ those that do not. Each file in slots/ holds lasting statements that fill
the slot that it is named after. All are model-written and model-labelled, one to a line.
"""

import re
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVC

from nightdesk.embedding.encoder import encoder
from nightdesk.sleep.change.slots import slots_of
from nightdesk.sleep.head.features import meaning, wording
from nightdesk.sleep.head.kernel_machine import KernelMachine, likeness
from nightdesk.sleep.head.prediction import LASTING, WEIGHTS, Head
from nightdesk.sleep.picking.clauses import clauses
from nightdesk.sleep.picking.prose import own_sentences

HERE = Path(__file__).parent
AXES = 128


def voices(text: str) -> list[str]:
    """As written, and as someone in a hurry would type it."""
    hurried = re.sub(r"^i (?=\w+ed |got |had |have )", "", text.lower().replace("'", ""))
    return list(dict.fromkeys([text.rstrip("."), hurried.rstrip(".")]))


def passes_the_rules(text: str) -> bool:
    """The head never meets what the rules have already thrown out, so it is not trained on that."""
    return any(clause.states for sentence in own_sentences(text) for clause in clauses(sentence))


def labels_of(text: str, path: Path) -> set[str]:
    if path.parent.name == "skip":
        return set()
    return {LASTING, *([path.stem.replace("-", " ")] if path.parent.name == "slots" else slots_of(text))}


def main() -> None:
    examples = [
        (line, labels_of(line, path))
        for path in sorted(HERE.glob("*/*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
    ]
    rows = [
        (voice, labels, number)
        for number, (text, labels) in enumerate(examples)
        for voice in voices(text)
        if labels or passes_the_rules(voice)
    ]
    model = Head(encoder).encoder
    meanings = np.array([meaning(text, model) for text, _, _ in rows])
    axes = np.linalg.eigh(meanings.T @ meanings)[1].T[-AXES:]
    meanings, wordings = meanings @ axes.T, csr_matrix(np.array([wording(text) for text, _, _ in rows]))
    kernel = likeness(meanings @ meanings.T, (wordings @ wordings.T).toarray()).astype(float)

    names = [LASTING, *sorted(path.stem.replace("-", " ") for path in HERE.glob("slots/*.txt"))]
    wanted = np.array([[name in labels for name in names] for _, labels, _ in rows])
    classifier, lasts = SVC(kernel="precomputed", C=5), wanted[:, 0]
    kept = cross_val_predict(classifier, kernel, lasts, groups=[number for *_, number in rows], cv=GroupKFold(5))
    print(
        f"{len(examples)} examples. In 5 folds: {kept[lasts].mean():.3f} of facts kept, {kept[~lasts].mean():.3f} of the rest"
    )

    votes, biases = np.zeros(wanted.shape), np.zeros(len(names))
    for column in range(len(names)):
        classifier.fit(kernel, wanted[:, column])
        votes[classifier.support_, column], biases[column] = classifier.dual_coef_[0], classifier.intercept_[0]
    voting = votes.any(axis=1)
    sparse = wordings[voting]
    wording_parts = sparse.indptr[:-1], sparse.indices.astype(np.uint16), sparse.data
    KernelMachine(np.array(names), votes[voting], biases, axes, meanings[voting], *wording_parts).save(WEIGHTS)


if __name__ == "__main__":
    main()
