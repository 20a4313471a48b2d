"""Our own time in a warm turn, commit included: python benchmarks/turn.py MIND [--profile]

The model is an instant stand-in. The turns are logged in MIND, so use a throw-away one, such as the
100,000 entries that benchmarks/recall/scale.py leaves with --keep. They are a minute apart, on a new day,
and each is followed by the same turn in a new mind.
"""

import argparse
import cProfile
import os
import pstats
import statistics
import sys
import tempfile
import time
from contextlib import nullcontext
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path

from nightdesk import Assistant

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from standin import NAME, ScriptedModel

FORMS = (
    "What did I say about {} last spring?",
    "I spent the afternoon on {} and enjoyed it.",
    "Give me an idea for {} this weekend",
    "Who was with me for {}?",
    "thanks, and what about {}?",
)
TOPICS = "camping pottery painting basketball gardening yoga cooking hiking dancing gaming photography running".split()


def processor_time():
    return sum(os.times()[:4])


def warmed(assistant):
    """Gives the morning after its last log, on which it has by now taken a few turns."""
    mind = assistant.desk.mind
    last_log = max(mind.root.glob("memory/????-??-??.md"), default=None)
    morning = (datetime.fromisoformat(last_log.stem) if last_log else datetime(2026, 3, 1)) + timedelta(1, hours=9)
    mind.clock.set(morning)
    with mind.change("Save the counts of use, as each night does") as change:
        assistant.desk.strength.save(change)
    for text in ("Good morning", "What is on today?", "Where did we go last summer?", "And before?", "Who came along?"):
        assistant.ask(text)
    return morning


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mind")
    parser.add_argument("--profile", action="store_true", help="show where MIND's turns spend their time")
    args, model = parser.parse_args(), ScriptedModel()
    os.environ.update(NIGHTDESK_LOCAL=f"ollama:{NAME}", OLLAMA_HOST=model.url, NIGHTDESK_CLOUD="off")
    profile = cProfile.Profile(time.thread_time)
    with tempfile.TemporaryDirectory() as scratch, Assistant(args.mind) as old, Assistant(scratch) as new:
        mornings = {assistant: warmed(assistant) for assistant in (old, new)}
        times, processor = {old: [], new: []}, {old: 0.0, new: 0.0}
        for number, (topic, form) in enumerate(product(TOPICS, FORMS)):
            for assistant, morning in mornings.items():
                assistant.desk.mind.clock.set(morning + timedelta(minutes=number))
                assistant.desk.encoder.tokens.cache_clear()  # the other mind has just read this message
                began, start = processor_time(), time.perf_counter()
                with profile if args.profile and assistant is old else nullcontext():
                    assistant.ask(form.format(topic), new=number % 10 == 0)
                times[assistant].append(1000 * (time.perf_counter() - start))
                processor[assistant] += processor_time() - began
        for assistant, spent in times.items():
            print(
                f"{assistant.desk.recall.count():,} entries, {len(spent)} turns: median {statistics.median(spent):.0f} ms, "
                f"95th percentile {statistics.quantiles(spent, n=20)[-1]:.0f} ms, "
                f"processor time {1000 * processor[assistant] / len(spent):.0f} ms a turn"
            )
    if args.profile:
        pstats.Stats(profile).sort_stats("cumulative").print_stats("nightdesk", 90)


if __name__ == "__main__":
    main()
