"""A mind that an earlier release wrote opens whole. Never rewrite these fixtures: add one for a new format.

Each has an invented life with scripted replies: the folder, its run state, and what `export` gave at the time.
"""

import json
import shutil
from pathlib import Path

import pytest

from nightdesk.store.layout import FORMAT

MINDS = Path(__file__).parent / "minds"


@pytest.fixture(params=range(1, FORMAT + 1))
def released(request, tmp_path, monkeypatch):
    folder = MINDS / f"format-{request.param}"
    shutil.copytree(folder / "mind", tmp_path / "old")
    shutil.copytree(folder / "state", tmp_path / "old/.nightdesk")
    monkeypatch.setenv("NIGHTDESK_HOME", str(tmp_path / "old"))
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-05T06:00")
    return folder


def test_every_entry_reads_as_it_did(released, run):
    now = {(entry["path"], entry["ref"], entry["text"]): entry for entry in run("export").json_lines}
    then = [json.loads(line) for line in (released / "entries.jsonl").read_text(encoding="utf-8").splitlines()]
    assert len(then) > 50
    for old in then:
        new = now[old["path"], old["ref"], old["text"]]
        assert all(new[key] == old[key] for key in ("headings", "date", "time", "speaker", "origin", "sources"))
        # A guess that was never written down is judged again. A mark stays, and so does a true disclosure.
        line = (released / "mind" / old["path"]).read_text(encoding="utf-8").splitlines()[old["line"] - 1]
        if old["private"] and ("#private" in line or "penicillin" in line):
            assert new["private"], old["text"]


def test_it_goes_on_where_it_stopped(released, run, local):
    jobs = run("cron", "list", "--json").json
    assert jobs["problems"] == [] and "2026-06-01T09:00:00+02:00" in [time for j in jobs["jobs"] for time in j["next"]]
    assert run("garden", "--json").json["commit"] is None
    assert "Berlin" in run("why", "Hamburg", "--json").json["memories"][0]["replaces"][0]["text"]

    run("ask", "Give me a recipe for waffles")
    assert local.saw("use grams") and local.saw("penicillin")
    ticked = run("tick", now="2026-03-05T07:31")
    assert (ticked.code, ticked.err) == (0, "")
    inbox = run("inbox", "--all").out
    assert inbox.count("water the ferns") == 1 and inbox.count("pack lunch") == 2
