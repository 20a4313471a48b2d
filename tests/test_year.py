"""The first days of benchmarks/year pass, and its verdicts fail when the product does."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

YEAR = Path(__file__).parent.parent / "benchmarks/year"
SABOTAGE = """
from nightdesk.agenda.inbox import Inbox
from nightdesk.memory import lists
from nightdesk.privacy.classifier import Classifier
from nightdesk.recall.search import Recall

judge, deliver = Classifier.judge, Inbox.deliver
Classifier.judge = lambda self, *_: judge(self, "Hello")
lists.add_item = lambda *_, **__: None
Recall.search = lambda *_, **__: []
Inbox.deliver = lambda self, job, text, *_, **how: [deliver(self, job, text, **how) for _ in range(2 * ("clock" in text.text))]
"""


def play(*arguments, before=""):
    program = f"{before}\nimport run, sys\nsys.exit(run.main())"
    return subprocess.run([sys.executable, "-c", program, *arguments], cwd=YEAR, capture_output=True, text=True)


def test_nine_days_with_an_outage_and_a_closed_lid(tmp_path):
    result = play("--days", "9", "--plot", tmp_path / "year.svg")
    assert result.returncode == 0, result.stdout + result.stderr
    figures = {line[:16].strip(): line[16:].strip() for line in result.stdout.splitlines()}
    assert figures["facts retained"] == figures["facts told"] == "13"
    assert int(figures["reminders"]) >= 4
    assert 0 < int(figures["cloud calls"]) < int(figures["model calls"])
    assert ElementTree.parse(tmp_path / "year.svg").findall(".//{*}polyline")


def test_each_verdict_can_fail():
    result = play("--days", "4", before=SABOTAGE)
    assert result.returncode == 1, result.stderr
    for fault in ("fact lost", "reminder missed", "reminder doubled", "private word out", "list wrong"):
        assert fault in result.stdout, result.stdout + result.stderr
