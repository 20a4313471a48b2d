"""Stopwatches for the speed benchmarks. Only the standard library, so that another tool's Python can import it."""

import os
import statistics
import subprocess
import time


def _processor_seconds():
    """With that of the programs that this one has run, such as git."""
    return time.process_time() + sum(os.times()[2:4])


def milliseconds(work, inputs):
    """The median and 95th percentile by the clock, and the mean processor time, which a busy machine inflates less."""
    spent, processor = [], _processor_seconds()
    for given in inputs:
        start = time.perf_counter()
        work(given)
        spent.append(1000 * (time.perf_counter() - start))
    figures = {
        "median": statistics.median(spent),
        "p95": sorted(spent)[int(0.95 * len(spent))],
        "processor": 1000 * (_processor_seconds() - processor) / len(spent),
    }
    return {name: round(value, 1) for name, value in figures.items()}


def cold_seconds(command, questions, env=None):
    """The median time of a whole command, after one run that fills the disk's cache."""

    def run(question):
        subprocess.run([*command, question], check=True, capture_output=True, env=env)

    run(questions[0])
    return round(milliseconds(run, questions)["median"] / 1000, 2)
