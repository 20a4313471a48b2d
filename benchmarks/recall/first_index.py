"""A first index of long entries: python benchmarks/recall/first_index.py LOCOMO.json [--entries 10000]

Each entry is twenty of the talks' sentences, about 1,000 characters. The time takes in reading, vectors, labels and Chroma.
"""

import argparse
import random
import time
from datetime import date, datetime, timedelta

from corpora import Corpus, locomo, opened, years_of_logs


def long_entries(talks, count):
    short = [text.partition(": ")[2] for _, text in years_of_logs(talks, entries=5000).entries()][210:]
    chance, files = random.Random(1), {}
    for number in range(count):
        lines = files.setdefault(f"memory/{date(2015, 1, 1) + timedelta(number // 20)}.md", [])
        lines.append(f"- 09:{len(lines):02} you: {' '.join(chance.sample(short, 10))}")
    return Corpus(files, [], datetime(2025, 1, 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo")
    parser.add_argument("--entries", type=int, default=10_000)
    args = parser.parse_args()
    with opened(long_entries(locomo(args.locomo), args.entries)) as desk:
        import chromadb  # noqa: F401

        desk.classifier.judge("The libraries and the model are loaded before the clock starts.")
        start, processor = time.perf_counter(), time.process_time()
        done = desk.recall.index().embedded
        spent, processor = time.perf_counter() - start, time.process_time() - processor
    print(
        f"{done:,} entries: {spent:.1f} s, {1000 * spent / done:.1f} ms each, processor {1000 * processor / done:.1f}"
    )


if __name__ == "__main__":
    main()
