"""Trains the head that tells English from other languages, and measures it on held-out/.

Run `python training/privacy/train_foreign.py`. The examples are model-written and model-labelled.
"""

import random

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from train import HERE, examples_in, lines

from nightdesk.embedding.encoder import encoder
from nightdesk.embedding.head import Head
from nightdesk.privacy.foreign import FOREIGN, WEIGHTS, features, is_foreign

# The line is put where cross-validation shows this share of false alarms on English, most of it short or odd.
FALSE_ALARMS = 0.012


def variants(text, names, chance):
    """The text, a few of its words, and those after a name, which says nothing of the language."""
    words, size = text.split(), chance.randint(2, 3)
    start = chance.randint(0, max(len(words) - size, 0))
    few = " ".join(words[start : start + size])
    return [text, few, f"{chance.choice(names)} {few}"]


def main():
    model, chance = encoder(), random.Random(0)
    foreign, english, names = (lines(HERE / f"languages/{name}.txt") for name in (FOREIGN, "english", "names"))
    usual = [text for text, _ in examples_in("examples")]
    groups = [({*variants(text, names, chance), *variants(text, names, chance)}, True) for text in foreign]
    groups += [({text, f"{text} {chance.choice(names)}"}, False) for text in english + names]
    groups += [({text, *variants(text, names, chance)[1:][: (n % 4 == 0) * 2]}, False) for n, text in enumerate(usual)]
    texts, labels, group = zip(
        *((text, label, n) for n, (own, label) in enumerate(groups) for text in sorted(own)), strict=True
    )
    rows = vstack([csr_array(features(text, model)[None]) for text in texts])
    labels = np.array(labels)

    machine = LogisticRegression(C=30, solver="liblinear", random_state=0)
    margins = cross_val_predict(machine, rows, labels, groups=group, cv=GroupKFold(5), method="decision_function")
    line = np.quantile(margins[~labels], 1 - FALSE_ALARMS)
    print(f"cross-validation: caught {np.mean(margins[labels] >= line):.3f} at {FALSE_ALARMS} false alarms")
    machine.fit(rows, labels)
    Head([FOREIGN], [(machine.coef_.T, machine.intercept_ - line)]).save(WEIGHTS)

    for name in (FOREIGN, "short-english", "texting"):
        flagged = [is_foreign(text, model) for text in lines(HERE / f"held-out/{name}.txt")]
        print(f"held-out, {name}: {sum(flagged)} of {len(flagged)} flagged")
    return texts, labels, margins - line


if __name__ == "__main__":
    main()
