"""Time to classify a message, and to forget in a mind with a year of logs: python benchmarks/privacy.py [DAYS]"""

import statistics
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.forget.erase import erase
from nightdesk.forget.plan import find
from nightdesk.store.starter import make_mind

HELD_OUT = Path(__file__).parents[1] / "training/privacy/held-out"
LINES_A_DAY = 30


def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def live(mind, texts, days):
    """One commit a day. The word to forget comes up every thirtieth day."""
    for day in range(days):
        said = [texts[(day * LINES_A_DAY + n) % len(texts)] for n in range(LINES_A_DAY)]
        said[0] += " Ask Quillfeather." * (day % 30 == 0)
        log = "".join(f"- 09:{minute:02} you: {text}\n" for minute, text in enumerate(said))
        with mind.change("Chat") as change:
            change.write(f"memory/{date(2025, 1, 1) + timedelta(day)}.md", log)


def main(days):
    texts = [line for file in sorted(HELD_OUT.glob("*.txt")) for line in file.read_text(encoding="utf-8").splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        desk = Desk(make_mind(Path(folder) / "mind")[0])
        desk.classifier.judge("Warm up")
        times = [seconds(desk.classifier.judge, text) * 1000 for text in texts]
        print(f"classify, warm: median {statistics.median(times):.1f} ms over {len(texts)} messages")
        live(desk.mind, texts, days)
        desk.recall.count()
        for name, purge in (("forget", False), ("forget --purge", True)):
            taken = seconds(
                lambda purge: erase(desk, find(desk.mind, desk.recall, "Quillfeather", purge), purge), purge
            )
            print(f"{name}: {taken:.1f} s, with {days * LINES_A_DAY:,} entries in {days} commits")
        desk.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 365)
