import subprocess
import sys
from pathlib import Path

RUN = Path(__file__).parents[2] / "benchmarks/lives/run.py"


def test_the_benchmark_tells_the_conditions_apart_and_replays_a_call(local, tmp_path):
    def run(*args):
        return subprocess.run([sys.executable, RUN, tmp_path, *args], capture_output=True, text=True, check=True).stdout

    local.reply = lambda request: "200 g" if "for requests like" in str(request) else "2 cups"
    rows = run("--life", "correction", "--chatbot").splitlines()[1:]
    assert [row[-6:] for row in rows] == ["3 of 3", "0 of 3", "0 of 3"]
    asked = len(local.requests)
    assert run("--life", "correction").splitlines()[1:] == rows[:2]
    assert len(local.requests) == asked, "a recorded call was made again"
    assert "Recorded: 200 g\nNow: 200 g" in run("--replay", "2")
