"""Search in a ten-year mind: python benchmarks/recall/scale.py LOCOMO.json [--keep DIR] [--stand-in]

100,000 log lines in 3,650 files. The first index takes about a quarter of an hour; with --keep it is made once.
The timed searches run in a fresh process, and each includes the comparison with the files.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from datetime import date
from functools import cache
from pathlib import Path

from corpora import Corpus, locomo, opened, years_of_logs
from timing import cold_seconds, milliseconds

from nightdesk.embedding.encoder import unit
from nightdesk.memory.logs import OWNER, log
from nightdesk.privacy.classifier import Verdict
from nightdesk.privacy.labels import Origin
from nightdesk.recall.database import packed
from nightdesk.recall.hits import Filters

FILTERS = {
    "one year": Filters(date(2015, 1, 1), date(2015, 12, 31)),
    "five years' files": Filters(path="memory/201*"),
    "all but one year": Filters(date(2016, 1, 1)),
    "one category": Filters(category="Topic 3"),
}


def stand_in_vectors(desk):
    """Gives each waiting line the sum of its sentences' vectors, and calls every line harmless.

    The lines are drawn from a few thousand sentences, so this takes seconds, and the vectors lie much as real ones do.
    """

    def fill(index):
        database, embed = index.database, cache(index.meaning.encoder.embed)
        waiting = database.execute("SELECT id, record ->> 0 FROM unembedded JOIN entries ON id = entry").fetchall()
        vectors = [(n, packed(unit(sum(map(embed, re.split(r"(?<=[.!?]) ", text)))))) for n, text in waiting]
        with database.writing():
            database.executemany("INSERT INTO vectors (entry, vector) VALUES (?, ?)", vectors)
            database.execute("DELETE FROM unembedded")
            index.labels.keep(dict.fromkeys(database.column("SELECT id FROM entries"), Verdict(False)))

    desk.recall.using(fill)


def append(desk):
    with desk.mind.change("Log a line") as change:
        log(change, OWNER, desk.classifier.label(f"The gas meter reads {time.time_ns() % 99_991}", Origin.OWNER))


def appending(desk):
    for _ in range(3):
        append(desk)
    return milliseconds(lambda _: append(desk), range(30))


def embedded_after_an_edit(desk):
    """Changes the first line of an old log, and puts it back."""
    file = desk.mind.root / "memory" / "2015-01-01.md"
    before = file.read_bytes()
    file.write_bytes(before.replace(b"\n", b" And one more thing.\n", 1))
    waiting = desk.recall.summary().unembedded
    file.write_bytes(before)
    return waiting


def peak_mebibytes():
    if (status := Path("/proc/self/status")).exists():  # on Linux, getrusage would count the parent's peak too
        return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) // 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 2**20


def measure(desk, questions):
    search = desk.recall.search
    yield "entries", desk.recall.count()
    command = [sys.executable, "-m", "nightdesk", "--home", desk.mind.root, "search"]
    yield "cold search, s", cold_seconds(command, questions[:3])
    for _ in range(5):  # by then it has started to watch the files, and has opened Chroma
        search("warming up")
    yield "warm search, ms", milliseconds(search, questions)
    for name, filters in FILTERS.items():
        yield (
            f"warm search in {name}, ms",
            milliseconds(lambda text, f=filters: search(text, filters=f), questions[:40]),
        )
    yield "entries embedded after one is edited", embedded_after_an_edit(desk)
    yield "append and commit, ms", appending(desk)
    with opened(Corpus({}, [], desk.mind.clock.now())) as new:
        yield "the same on day one, ms", appending(new)
    after = [append(desk) or milliseconds(search, [text])["median"] for text in questions[:11]]
    yield "search just after an append, ms", sorted(after)[5]
    yield "peak memory, MiB", peak_mebibytes()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("locomo")
    parser.add_argument("--keep", metavar="DIR", help="keep the mind here, and reuse it")
    parser.add_argument("--stand-in", action="store_true", help="make the first index from stand-in vectors")
    parser.add_argument("--timed", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    corpus = years_of_logs(locomo(args.locomo), entries=0 if args.timed else 100_000)
    questions = [question for question, _ in corpus.questions]
    with tempfile.TemporaryDirectory() as scratch, opened(corpus, args.keep or scratch) as desk:
        if args.timed:
            for name, figure in measure(desk, questions):
                print(f"{name}: {json.dumps(figure)}", flush=True)
            return
        if args.stand_in:
            stand_in_vectors(desk)
        desk.recall.index()
        for question in (
            () if args.stand_in else questions
        ):  # a mind kept from an earlier privacy classifier judges its hits once more
            desk.recall.search(question)
        desk.close()
        subprocess.run([sys.executable, __file__, args.locomo, "--timed", "--keep", desk.mind.root], check=True)


if __name__ == "__main__":
    main()
