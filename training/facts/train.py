"""Trains the gardener's head: `python training/facts/train.py [-v]`. `-v` lists the examples that it doubts most.

keep/ holds statements that last and skip/ those that do not; plain commands among the errands' examples join the latter.
Each file in slots/ holds lasting statements that fill the slot that it is named after. questions/ holds examples for
and against two narrow questions: whether words are a name, and whether they are a mere remark beside a fact.
All are model-written and model-labelled, one to a line.
"""

import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.sparse import csr_matrix, vstack
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVC

from nightdesk.embedding.encoder import Vector, encoder
from nightdesk.memory.categories import FALLBACK, category_for
from nightdesk.notices import progress
from nightdesk.sleep.change.slots import slots_of
from nightdesk.sleep.head.features import meaning, wording
from nightdesk.sleep.head.kernel_machine import KernelMachine, likeness
from nightdesk.sleep.head.prediction import LASTING, NAME, REMARK, TOPIC, WEIGHTS, Head, as_introduction
from nightdesk.sleep.picking.clauses import clauses
from nightdesk.sleep.picking.prose import own_sentences

HERE = Path(__file__).parent
AXES = 256
# Errands of these kinds often state a fact on the way.
TELLING_ERRANDS = {"remember", "correct", "event_add", "move", "remind", "routine"}
# The heading for a file's examples where their words show none.
TOPICS = {
    "about": FALLBACK,
    "origins-and-past": FALLBACK,
    "family-and-friends": "People",
    "others-by-name": "People",
    "people": "People",
    "food": "Food and drink",
    "health": "Health",
    "home": "Home",
    "routines": "Routines and hobbies",
    "tools": "Tools",
    "trades-and-studies": "Work",
    "work": "Work",
}
Answers = dict[str, bool]  # a label that is absent is not learnt from that example


def lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def voices(text: str) -> list[str]:
    """As written, and as someone in a hurry would type it."""
    hurried = re.sub(r"^i (?=\w+ed |got |had |have )", "", text.lower().replace("'", ""))
    return list(dict.fromkeys([text.rstrip("."), hurried.rstrip(".")]))


def stated(text: str) -> list[str]:
    """The head never meets what the rules have already thrown out, so it is not trained on that."""
    return [clause.text for sentence in own_sentences(text) for clause in clauses(sentence) if clause.states]


def examples() -> Iterator[tuple[list[str], Answers]]:
    """Each example's wordings, and what is true of it."""
    slots = [path.stem.replace("-", " ") for path in sorted(HERE.glob("slots/*.txt"))]
    topics = {category_for(line)[0] for path in HERE.glob("keep/*.txt") for line in lines(path)}
    for path in sorted([*HERE.glob("keep/*.txt"), *HERE.glob("slots/*.txt")]):
        for line in lines(path):
            filled = {path.stem.replace("-", " ")} if path.parent.name == "slots" else slots_of(line)
            answers = {LASTING: True} | {slot: slot in filled for slot in slots}
            (worded,) = category_for(line)
            if topic := TOPICS.get(path.stem) if worded == FALLBACK else worded:
                answers |= {TOPIC + other: other == topic for other in sorted(topics)}
            yield voices(line), answers
    for path in sorted(HERE.glob("skip/*.txt")):
        for line in lines(path):
            yield list(filter(stated, voices(line))), dict.fromkeys([LASTING, *slots], False)
    for path in sorted(HERE.parent.glob("errands/examples/*.txt")):
        for line in lines(path) if path.stem not in TELLING_ERRANDS else ():
            if stated(line) == [line.rstrip(".")] and not re.search(r"(?i)^(?:my|our)\b|\b(?:i|im|we)\b", line):
                yield [line.rstrip(".")], {LASTING: False}
    for answer in ("yes", "no"):
        for line in lines(HERE / f"questions/name-{answer}.txt"):
            yield [as_introduction(line)], {NAME: answer == "yes"}
        for line in lines(HERE / f"questions/remark-{answer}.txt"):
            yield [line.lower()], {REMARK: answer == "yes"}


def meanings_of(texts: list[str]) -> Vector:
    """Kept in the temporary folder between runs, under a probe's vector, which changes with the encoder and the features."""
    model = Head(encoder).encoder
    folder = Path(tempfile.gettempdir()) / f"nightdesk-facts-{abs(meaning('a probe', model)).sum():.4f}"
    folder.mkdir(exist_ok=True)
    file = folder / "meanings.npz"
    known = dict(zip(*np.load(file).values(), strict=True)) if file.exists() else {}
    missing = set(texts) - known.keys()
    with progress("Embedding", len(missing)) as advance:
        for text in missing:
            known[text] = meaning(text, model)
            advance(1)
    np.savez(file, list(known), list(known.values()))
    return np.array([known[text] for text in texts])


def main() -> None:
    rows = [(text, answers, number) for number, (texts, answers) in enumerate(examples()) for text in texts]
    texts, groups = np.array([row[0] for row in rows]), np.array([row[2] for row in rows])
    meanings = meanings_of(texts.tolist())
    axes = np.linalg.eigh(meanings.T @ meanings)[1].T[-AXES:]
    meanings, wordings = meanings @ axes.T, vstack([csr_matrix(wording(text)) for text in texts.tolist()], "csr")
    kernel = likeness(meanings @ meanings.T, (wordings @ wordings.T).toarray())

    labels = sorted({label for _, answers, _ in rows for label in answers})
    votes, biases = np.zeros((len(rows), len(labels))), np.zeros(len(labels))
    classifier, among = SVC(kernel="precomputed", C=5), np.array([])
    for column, label in enumerate(labels):
        judged = np.flatnonzero([label in answers for _, answers, _ in rows])
        if not np.array_equal(judged, among):
            among, part = judged, kernel[np.ix_(judged, judged)].astype(float)
        wanted = np.array([rows[at][1][label] for at in among])
        if label in (LASTING, NAME, REMARK):
            margins = cross_val_predict(
                classifier, part, wanted, groups=groups[among], cv=GroupKFold(5), method="decision_function"
            )
            report(label, texts[among], wanted, margins)
        classifier.fit(part, wanted)
        votes[among[classifier.support_], column], biases[column] = classifier.dual_coef_[0], classifier.intercept_[0]
    voting = votes.any(axis=1)
    sparse = wordings[voting]
    wording_parts = sparse.indptr[:-1], sparse.indices.astype(np.uint16), sparse.data
    KernelMachine(np.array(labels), votes[voting], biases, axes, meanings[voting], *wording_parts).save(WEIGHTS)


def report(label: str, texts: np.ndarray, wanted: np.ndarray, margins: np.ndarray) -> None:
    print(f"{label}: {wanted.sum()} for and {(~wanted).sum()} against. In 5 folds, the share of each above a margin:")
    for least in (-0.75, -0.5, -0.25, 0, 0.15, 0.3, 0.45):
        print(f"  {least:5}: {(margins[wanted] > least).mean():.3f} {(margins[~wanted] > least).mean():.3f}")
    for at in np.argsort(np.where(wanted, margins, -margins))[: 50 * ("-v" in sys.argv)]:
        print(f"  {margins[at]:5.2f} {texts[at]}")


if __name__ == "__main__":
    main()
