import os
from pathlib import Path

import pytest

from marked_notes import MARKED_NOTES
from nightdesk.store.documents import parse

UNMARKED_NOTES = [
    "FACT\n\nThe beach is private.\n",
    "FACT\n\n#private-equity #finance\n",
    "FACT\n\n[[Private equity]]\n",
    "FACT\n\n- Private\n- Corporal\n",
    "FACT\n\n- a bank #private\n",
    "FACT\n\n- a bank\n  #private\n",
    "FACT\n\n```\n#private\n```\n",
    "FACT\n\nprivate:: false\n",
    "FACT\n\n## Health\n#private\n- asthma\n",
    "## Health\n#private\n- asthma\n\n## Food\nFACT\n",
    "---\ntitle: A private view\n---\nFACT\n",
]


@pytest.mark.parametrize("note", MARKED_NOTES + UNMARKED_NOTES)
def test_a_mark_reaches_the_text_that_it_may_be_meant_for(note):
    (entry,) = (entry for entry in parse("memory/a.md", note).entries if "FACT" in entry.text)
    assert bool(entry.marked) == (note in MARKED_NOTES)


@pytest.mark.parametrize("place", ["{home}/memory/diary", "~/{name}/memory/diary/", "./memory/diary", "{link}/*.md"])
def test_a_private_path_may_be_written_from_anywhere(place, run, home, tmp_path):
    (home / "memory/diary").mkdir(parents=True)
    (home / "memory/diary/may.md").write_text("We rowed to the island.\n")
    (tmp_path / "link").symlink_to(home / "memory/diary")
    pattern = place.format(home=home, name=os.path.relpath(home, Path.home()), link=tmp_path / "link")
    (home / "nightdesk.yaml").write_text(f'format: 1\nprivacy:\n  paths: ["{pattern}"]\n')
    assert run("search", "rowed to the island", "--json").json["hits"][0]["private"]


def test_doctor_reports_settings_that_match_nothing(run, home):
    (home / "nightdesk.yaml").write_text("format: 1\nprivacy:\n  paths: [memory/dairy, MEMORY.md]\n  terms: [Zorn]\n")
    report = run("doctor").out
    assert "`memory/dairy` under privacy.paths" in report and "`MEMORY.md` under" not in report
    assert "Term 1 under privacy.terms" in report and "Zorn" not in report


@pytest.mark.parametrize(
    ("note", "cut"),
    [
        ("We rowed.\n\n#island #private\n", "#island #private\n"),
        ("## Island #private\n- We rowed. <!-- id:abc -->\n", "## Island #private\n"),
        ("We rowed.\nTo the island. #private\n", "To the island. #private\n"),
    ],
)
def test_an_edit_that_cuts_the_mark_leaves_the_rest_private(note, cut, desk):
    mind = desk.mind
    (mind.root / "memory/a.md").write_text(note)
    with mind.change("Cut a line") as change:
        change.edit("memory/a.md", lambda old: old.replace(cut, ""))
    assert [(entry.text, entry.marked) for entry in mind.document("memory/a.md").entries] == [("We rowed.", True)]
