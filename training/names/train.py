"""Trains the names head on the model-written examples beside this file, and prints its figures on held-out.txt.

Ordinary words that open a sentence, or are shouted, are taken from the other heads' examples.
Run from the repository's top: python training/names/train.py
"""

import random
import re
from collections import Counter
from pathlib import Path

import numpy as np
import yaml
from sklearn.linear_model import LogisticRegression

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.recall.name_kinds import HEAD_PATH, NO_NAME, features, kind_of

HERE = Path(__file__).parent
OPENERS, SHOUTED, INVENTED = 650, 250, 5
draw = random.Random(0)


def framed(group, kind, neutral=(), each=2):
    names = group["names"].split(", ")
    for name in names:
        frames = draw.sample(group["frames"], max(each, min(5, 120 // len(names)) if neutral else 0))
        for frame in frames + ([draw.choice(neutral)] if neutral and kind not in ("pet", "project") else []):
            yield frame.replace("{}", name), frame.index("{}"), frame.index("{}") + len(name), kind


def invented(group, kind):
    """Names that tell nothing, so that the head learns to read the words around them."""
    for frame in group["frames"] * INVENTED:
        name = "".join(draw.choice("bdfghjklmnprstvz") + draw.choice("aeiou") for _ in range(draw.choice((2, 3))))
        name = name.capitalize() + draw.choice(("", "", "n", "s", "l", "th"))
        yield frame.replace("{}", name), frame.index("{}"), frame.index("{}") + len(name), kind


def ordinary_words():
    """A word is ordinary if the examples have it in lower case more often than with a capital inside a sentence."""
    files = sorted([*HERE.parent.glob("privacy/examples/*"), *HERE.parent.glob("tone/examples/*")])
    lines = [line for file in files for line in file.read_text(encoding="utf-8").splitlines() if line[:1].isalpha()]
    inside = Counter(word for line in lines for word in re.findall(r"(?<=[\w,] )[A-Za-z]{2,}", line))
    draw.shuffle(lines)

    def is_ordinary(word):
        return inside[word.lower()] > 2 * inside[word.capitalize()]

    openers = {found[0].lower(): line for line in lines if (found := re.match(r"[A-Za-z]{2,}\b", line))}
    for word in [word for word in openers if is_ordinary(word)][:OPENERS]:
        yield word.capitalize() + openers[word][len(word) :], 0, len(word), NO_NAME
    for number, line in enumerate(lines[: 2 * SHOUTED]):
        if words := [word for word in re.finditer(r"\b[a-z]{3,}\b", line) if is_ordinary(word[0])]:
            if number % 2:
                word = draw.choice(words)
                yield line[: word.start()] + word[0].upper() + line[word.end() :], *word.span(), NO_NAME
            else:  # a note that begins in the middle, as notes do
                word = max(words, key=lambda word: len(word[0]))
                yield word[0].capitalize() + line[word.end() :], 0, len(word[0]), NO_NAME


def examples():
    kinds = yaml.safe_load((HERE / "examples.yaml").read_text(encoding="utf-8"))
    neutral = kinds.pop("any")
    for group in kinds.pop(NO_NAME):
        yield from framed(group, NO_NAME, each=3)
    for kind, group in kinds.items():
        yield from framed(group, kind, neutral)
        yield from invented(group, kind)
    yield from ordinary_words()


def held_out():
    marked = re.compile(r"\[([^|]+)\|(\w+)\]")
    for line in (HERE / "held-out.txt").read_text(encoding="utf-8").splitlines()[1:]:
        for found in marked.finditer(line):
            start = len(marked.sub(r"\1", line[: found.start()]))
            yield (marked.sub(r"\1", line), start, start + len(found[1])), found[2]


def main():
    model, rows = encoder(), list(examples())
    # A missing friend is worse than a stray word, and most names in a life are people's.
    weights = {NO_NAME: 0.5, "person": 1.5, "project": 0.5}
    fitted = LogisticRegression(C=10, max_iter=1000, class_weight=weights).fit(
        np.array([features(model, *row[:3]) for row in rows]), [row[3] for row in rows]
    )
    Head(list(fitted.classes_), [(fitted.coef_.T, fitted.intercept_)]).save(HEAD_PATH)
    judged = [(kind, kind_of(model, [use])) for use, kind in held_out()]
    names = [(kind, given) for kind, given in judged if kind != NO_NAME]
    others = [given for kind, given in judged if kind == NO_NAME]
    print(f"{len(rows)} examples")
    print(f"Names kept: {sum(given != NO_NAME for _, given in names)} of {len(names)}")
    print(f"With the right kind: {sum(kind == given for kind, given in names)}")
    print(f"Other words left out: {others.count(NO_NAME)} of {len(others)}")


if __name__ == "__main__":
    main()
