"""Teaches one mind every correction in corrections.yaml, and counts which of them later requests are shown.

It needs no language model: python benchmarks/lives/fit.py
"""

import os
from datetime import date, timedelta
from pathlib import Path

import yaml
from run import newborn

from nightdesk.inner.lessons.dispositions import fitting
from nightdesk.inner.likeness import comparer
from nightdesk.inner.reflection import learn_from_logs

ROWS = yaml.safe_load(Path(__file__).with_name("corrections.yaml").read_bytes())


def main():
    os.environ["NIGHTDESK_LOCAL"] = "none"
    with newborn() as assistant:
        mind = assistant.desk.mind
        for n, (request, correction, *_) in enumerate(ROWS):
            log = f"- 10:00 you: {request}\n- 10:00 nightdesk: Here it is.\n- 10:01 you: {correction}\n"
            (mind.root / f"memory/{date(2026, 1, 1) + timedelta(days=n)}.md").write_text(log, encoding="utf-8")
        learn_from_logs(assistant.desk)
        compare = comparer(mind, lambda: assistant.desk.encoder)
        trials = [(row[1], [d.action for d in fitting(mind, compare, later)]) for row in ROWS for later in row[2:]]
    right = sum(wanted in shown for wanted, shown in trials)
    stray = sum(len(shown) for _, shown in trials) - right
    print(f"Like requests shown their correction: {right} of {len(trials)}")
    print(f"Unlike pairs shown: {stray} of {len(trials) * (len(ROWS) - 1)}")


if __name__ == "__main__":
    main()
