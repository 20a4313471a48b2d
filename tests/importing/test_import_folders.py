"""Other assistants' folders and plain notes, through `import`, `init` and `export`. The fixtures are invented."""

import json
import os
import sqlite3
import stat
import zipfile
from contextlib import closing

import pytest

from nightdesk.agenda.jobs import BUILT_INS, load_jobs

OPENCLAW = {
    "openclaw.json": '{"token": "never-copied"}',
    "cron/jobs.json": json.dumps(
        {
            "jobs": [
                {
                    "name": "Bins",
                    "enabled": True,
                    "schedule": {"kind": "cron", "expr": "0 7 * * 2", "tz": "Europe/Lisbon"},
                    "payload": {"kind": "systemEvent", "text": "Put the bins out"},
                },
                {
                    "jobId": "../x",
                    "schedule": {"kind": "every", "everyMs": 7200000},
                    "payload": {"kind": "agentTurn", "message": "Look at the weather"},
                },
                {"name": "Odd", "schedule": {"kind": "cron", "expr": "61 * * * *"}, "payload": {"text": "Never"}},
            ]
        }
    ),
    "workspace/SOUL.md": "You are Pincer.\n",
    "workspace/USER.md": "# USER.md - About them\n\n- **Name:** Marit\n- **Pronouns:** _(optional)_\n",
    "workspace/MEMORY.md": (
        "# MEMORY.md\n\n## Garden\n- The pear tree was planted by Joost\n- Moths are omens [score=0.91 source=memory/2025-11-02.md]\n\n"
        "## Bills\n- Rent goes to DE89 3704 0044 0532 0130 00\n"
    ),
    "workspace/DREAMS.md": "I dreamt of herons.\n",
    "workspace/memory/dreaming/rem/2025-11-02.md": "- More herons\n",
    "workspace/memory/2025-11-02.md": "# 2025-11-02\n\n- **Shed:** painted it ochre\n\n## REM Sleep\n- The herons own the shed\n",
    "workspace/memory/2025-11-03-0915.md": "user: Where is the ladder?\nassistant: Behind the shed.\n",
    "workspace/HEARTBEAT.md": "# Heartbeat\n\ntasks:\n  - name: frost\n    interval: 6h\n    prompt: Check for frost\n\n- Keep an eye on the compost\n",
    "workspace/skills/Prune Trees/SKILL.md": "---\nname: prune\ndescription: Pruning fruit trees\n---\nCut above a bud.\n",
    "workspace/skills/Prune Trees/scripts/when.py": "print('February')\n",
    "workspace/skills/Prune Trees/.env": "KEY=never-copied\n",
}


def folder(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return root


def snapshot(root):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in root.rglob("*") if path.is_file()}


def exported(run, *options):
    return {record["text"]: record for record in run("export", *options).json_lines}


def jobs(desk):
    found, problems = load_jobs(desk.mind)
    assert not problems
    return {job.text: job for job in found if job.do not in BUILT_INS}


@pytest.mark.parametrize("given", [".", "workspace"])
def test_openclaw(run, desk, home, tmp_path, given):
    source = folder(tmp_path / ".openclaw", OPENCLAW)
    os.utime(source / "workspace/MEMORY.md", (1762000000, 1762000000))
    before, soul, head = snapshot(source), (home / "SOUL.md").read_text(), desk.mind.git.head()

    result = run("import", source / given)

    entries = exported(run)
    pear = entries["The pear tree was planted by Joost"]
    assert (pear["path"], pear["headings"], pear["date"]) == ("MEMORY.md", ["Garden"], "2025-11-01")
    assert entries["**Name:** Marit"]["headings"] == ["About me"]
    assert entries["**Shed:** painted it ochre"]["date"] == "2025-11-02"
    assert [entries[text]["origin"] for text in ("Where is the ladder?", "Behind the shed.")] == ["owner", "assistant"]
    assert entries["Keep an eye on the compost"]["headings"][-1] == "Paused: from OpenClaw"
    assert [(one["private"], one["guessed"]) for text, one in entries.items() if "0130 00" in text] == [(True, True)]
    history = desk.mind.git.run("log", "-p")
    assert not [word for word in ("herons", "REM Sleep", "omens", "never-copied", "Pronouns") if word in history]
    assert "dream output" in result.out
    assert "Odd" in result.out
    assert {text: (job.do, job.paused) for text, job in jobs(desk).items()} == {
        "Put the bins out": ("remind", True),
        "Look at the weather": ("prompt", True),
        "Check for frost": ("prompt", True),
    }
    assert str(jobs(desk)["Put the bins out"].schedule.zone) == "Europe/Lisbon"
    assert (home / "skills/prune-trees/scripts/when.py").is_file()
    assert (home / "SOUL.md").read_text() == soul
    assert (home / "workspace/imported/openclaw/SOUL.md").read_text() == "You are Pincer.\n"
    assert desk.mind.git.run("rev-parse", "HEAD^").strip() == head
    assert "nothing new" in run("import", source / given).out
    assert desk.mind.git.run("rev-parse", "HEAD^").strip() == head
    assert snapshot(source) == before


def test_an_undone_import_can_be_made_again(run, tmp_path):
    source = folder(tmp_path / ".openclaw", OPENCLAW)
    added = run("import", source, "--json").json["added"]
    assert run("undo", typed="yes\n").code == 0
    assert "The pear tree was planted by Joost" not in exported(run)
    assert run("import", source, "--json").json["added"] == added


def test_init_works_in_place_on_an_openclaw_workspace(run, tmp_path):
    workspace = folder(tmp_path / ".openclaw", OPENCLAW) / "workspace"
    before = snapshot(workspace)
    assert run("init", workspace).code == 0
    assert "Joost" in run("search", "who planted the pear tree", "--home", workspace, "--json").json["hits"][0]["text"]
    assert "herons" not in run("search", "herons", "--home", workspace, "--json").out
    assert before.items() <= snapshot(workspace).items()
    folder(workspace.parent, {"extensions/chat/README.md": "- Not a memory\n"})
    assert run("import", workspace.parent, "--home", workspace, "--json").json["added"] == {"paused job": 2}


def test_nanobot(run, desk, tmp_path):
    job = {"name": "ferry", "schedule": {"kind": "at", "atMs": 1775000000000}, "payload": {"message": "Book the ferry"}}
    history = [{"cursor": 1, "timestamp": "2026-01-05 08:30", "content": "They compared two tents."}]
    files = {
        "memory/MEMORY.md": "# Long-term Memory\n\n## Preferences\n\n(Learned over time)\n\n- Likes caf\xe9 au lait\n".encode(
            "cp1252"
        ),
        "memory/history.jsonl": json.dumps(history[0]) + "\n\n{torn",
        "HEARTBEAT.md": "How this file works.\n\n## Active Tasks\n- Watch the tide\n\n## Completed\n- Buy rope\n",
        "cron/jobs.json": json.dumps({"version": 1, "jobs": [job]}),
    }
    report = run("import", folder(tmp_path / "bot", files), "--json").json
    entries = exported(run)
    assert report["source"] == "nanobot"
    assert report["added"] == {"paused heartbeat item": 1, "paused job": 1, "fact": 1, "message": 1}
    assert entries["Likes café au lait"]["headings"] == ["Preferences"]
    summary = entries["They compared two tents."]
    assert (summary["date"], summary["time"], summary["origin"]) == ("2026-01-05", "08:30", "assistant")
    assert "Watch the tide" in entries
    assert jobs(desk)["Book the ferry"].schedule.rule.moment.timestamp() == 1775000000


def test_hermes(run, desk, tmp_path):
    listed = [
        {"name": "a", "prompt": "Skim the news", "schedule": {"kind": "interval", "minutes": 90}},
        {
            "name": "a",
            "prompt": "Renew the permit",
            "schedule": {"kind": "once", "run_at": "2026-06-01T09:00:00+02:00"},
        },
    ]
    files = {
        "memories/MEMORY.md": "The printer jams on card.\n\nFeed it by hand.\n§\nThe NAS is called attic.\n",
        "memories/USER.md": "Prefers short answers.",
        "skills/writing/haiku/SKILL.md": "Five, seven, five.\n",
        "cron/jobs.json": json.dumps({"jobs": listed}),
    }
    assert "from Hermes" in run("import", folder(tmp_path / ".hermes", files)).out
    facts = [entry.text for entry in desk.mind.document("MEMORY.md").entries]
    assert sorted(facts) == [
        "Prefers short answers.",
        "The NAS is called attic.",
        "The printer jams on card.\n\nFeed it by hand.",
    ]
    assert {job.name: job.paused for job in jobs(desk).values()} == {"a": True, "a-2": True}
    assert (desk.mind.root / "skills/haiku/SKILL.md").is_file()


def test_a_vault_keeps_its_bytes_and_later_adds_only_new_entries(run, home, tmp_path):
    soup = "---\r\ntags: [food]\r\n---\r\n# Soup\r\n\r\nUse [[Leeks]].\r\n\r\n- Salt last\r\n".encode("utf-16")
    files = {"Recipes/Soup.md": soup, ".obsidian/app.json": "{}", "photo.png": b"\x89PNG\0", "junk.md": b"\0\0\1\2" * 9}
    vault = folder(tmp_path / "My Vault", files)
    os.utime(vault / "Recipes/Soup.md", (1762000000, 1762000000))
    report = run("import", vault, "--json").json
    copy = home / "memory/imported/my-vault/Recipes/Soup.md"
    assert (copy.read_bytes(), copy.stat().st_mtime) == (soup, 1762000000)
    assert {skip["path"] for skip in report["skipped"]} == {"photo.png", "junk.md", ".obsidian"}

    copy.write_text("# Soup\n\nUse [[Leeks]], thinly cut.\n")
    folder(vault, {"Recipes/Soup.md": soup + "- Serve hot\r\n".encode("utf-16-le")})
    run("import", vault)
    assert copy.read_text() == "# Soup\n\nUse [[Leeks]], thinly cut.\n\n- Serve hot\n"


def facts(desk):
    return sorted(entry.text for entry in desk.mind.document("MEMORY.md").entries)


def skipped(report):
    return {skip["path"]: skip["reason"] for skip in report["skipped"]}


PROFILE = """# Profile

This file holds what is known of the owner.

- **Name**: (what they are called)
- **Town:**
- **Allergies:** (none)
- **Never book a flight unasked.**

## Pace
- [ ] Slow and thorough
- [x] Brisk

## Directives
<!-- observed: 2026-01-05 | status: superseded -->

- Prefer tea

<!-- observed: 2026-02-01 | status: active -->

- Prefer coffee
- ~~Lives in Leeds~~
- Her father is a pilot (retired)
"""


def test_templates_and_retired_entries_are_named_and_stay_out(run, desk, tmp_path):
    files = {"SOUL.md": "Be brief.", "USER.md": PROFILE, "HEARTBEAT.md": "```markdown\n# Leave it empty\n```\n"}
    report = run("import", folder(tmp_path / "bot", files), "--json").json
    assert facts(desk) == [
        "**Allergies:** (none)",
        "**Never book a flight unasked.**",
        "Her father is a pilot (retired)",
        "Pace: Brisk",
        "Prefer coffee",
    ]
    assert skipped(report).keys() == {"HEARTBEAT.md:1", *(f"USER.md:{line}" for line in (3, 5, 6, 11, 17, 22))}
    assert exported(run)["Prefer coffee"]["date"] == "2026-02-01"


def test_a_fact_that_changed_in_the_source_is_archived(run, desk, tmp_path):
    before = "- **Town:** Leeds\n- Prefers tea\n- The shed is ochre\n"
    source = folder(tmp_path / "bot", {"SOUL.md": "Be brief.", "MEMORY.md": before})
    run("import", source)
    folder(source, {"MEMORY.md": "- **Town:** York\n\n<!-- status: superseded -->\n- Prefers tea\n"})
    run("import", source)
    assert facts(desk) == ["**Town:** York", "The shed is ochre"]
    assert all("archive" in exported(run)[text]["path"] for text in ("**Town:** Leeds", "Prefers tea"))
    assert run("import", source, "--json").json["commit"] is None


def test_an_edited_note_replaces_its_old_lines_but_not_ours_or_a_namesakes(run, home, tmp_path):
    first = "# Soup\n\n- Two leeks\n- Salt last\n"
    vault, copy = folder(tmp_path / "vault", {"Soup.md": first}), home / "memory/imported/vault/Soup.md"
    run("import", vault)
    copy.write_text("# Soup\n\n- Two leeks #private\n- Salt last\n- Serve with rye\n")
    report = run("import", folder(vault, {"Soup.md": first.replace("Two", "Three")}), "--json").json
    assert copy.read_text() == "# Soup\n\n- Three leeks #private\n- Salt last\n- Serve with rye\n"
    assert "edited" in skipped(report)["memory/imported/vault/Soup.md:3"]
    run("import", folder(vault, {"Soup.md": first}))
    other = folder(tmp_path / "other/vault", {"Soup.md": "# Soup\n\n- Chill the beetroot\n"})
    for source in (other, other, vault):
        run("import", source)
    assert copy.read_text() == "# Soup\n\n- Two leeks #private\n- Salt last\n- Serve with rye\n- Chill the beetroot\n"


def test_a_graph_comes_with_its_dates_and_without_backups_or_templates(run, tmp_path):
    left_out = [
        "logseq/bak/pages/Pond/2026-01-02T10_00_00.000Z.Desktop.md",
        "logseq/version-files/base/pages/Pond.md",
        "pages/Pond (conflicted copy 2026-01-03).md",
        "pages/Pond.bak.md",
        "backups/Pond.md",
        "Templates/Day.md",
    ]
    files = {"journals/2026_01_05.md": "- Dug the pond\n", "pages/Pond.md": "- ~~Has carp~~\n- Has newts\n"}
    graph = folder(tmp_path / "graph", files | dict.fromkeys(left_out, "- Has frogs\n"))
    assert skipped(run("import", graph, "--json").json).keys() == {*left_out, "pages/Pond.md:1"}
    entries = {text: entry for text, entry in exported(run).items() if "imported" in entry["path"]}
    assert entries.keys() == {"Dug the pond", "Has newts"}
    assert entries["Dug the pond"]["date"] == "2026-01-05"
    assert run("import", graph, "--json").json["commit"] is None


@pytest.mark.parametrize("given", [".", "workspace", "state/openclaw.sqlite"])
def test_a_running_openclaws_jobs_and_heartbeat_come_from_its_database(run, desk, tmp_path, given):
    source = folder(tmp_path / ".openclaw", {"workspace/SOUL.md": "Hi.", "workspace/AGENTS.md": "Hi.", "state/x": ""})
    bins = json.loads(OPENCLAW["cron/jobs.json"])["jobs"][0]
    beat = {"name": "heartbeat-main", "schedule": {"kind": "every", "everyMs": 60000}, "payload": {"kind": "heartbeat"}}
    with closing(sqlite3.connect(source / "state/openclaw.sqlite", isolation_level=None)) as database:
        database.executescript(
            "PRAGMA journal_mode = WAL; CREATE TABLE cron_jobs (job_id, job_json);"
            "CREATE TABLE cron_job_scratch (job_id, content);"
            "INSERT INTO cron_job_scratch VALUES ('b', '- Watch the tide'), ('a', 'cursor 7')"
        )
        rows = [("a", json.dumps(bins)), ("b", json.dumps(beat)), ("torn", "{")]
        database.executemany("INSERT INTO cron_jobs VALUES (?, ?)", rows)
        before = snapshot(source)
        result = run("import", source / given)
        assert snapshot(source) == before
    assert [(text, job.paused) for text, job in jobs(desk).items()] == [("Put the bins out", True)]
    assert exported(run)["Watch the tide"]["headings"][-1] == "Paused: from OpenClaw"
    assert "torn in" in result.out
    (source / "state/openclaw.sqlite").write_text("Not a database")
    assert "openclaw cron list" in run("import", source / given).out


def test_links_and_zip_members_never_escape(run, desk, tmp_path):
    outside = folder(tmp_path / "outside", {"secret.md": "- Kept elsewhere\n"})
    vault = folder(tmp_path / "vault", {"note.md": "- Inside\n"})
    (vault / "link.md").symlink_to(outside / "secret.md")
    (vault / "linked").symlink_to(outside)
    assert {skip["path"] for skip in run("import", vault, "--json").json["skipped"]} == {"link.md", "linked"}

    link = zipfile.ZipInfo("link.md")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(tmp_path / "notes.zip", "w") as archive:
        for name in ("../../../up.md", f"{outside}/abs.md", "..\\..\\back.md", link, "x" * 300 + ".md", "a.md/b.md"):
            archive.writestr(name, "- Kept elsewhere\n")
        archive.writestr("a.md", "- Zipped\n")
    report = run("import", tmp_path / "notes.zip", "--json").json
    assert (report["added"], len(report["skipped"])) == ({"note": 1}, 6)
    assert "Kept elsewhere" not in desk.mind.git.run("log", "-p")
    assert [path.name for path in outside.iterdir()] == ["secret.md"]


def test_what_cannot_be_imported_is_named(run, home, tmp_path):
    folder(tmp_path, {"cut.zip": b"PK\3\4", "photos/a.png": b"\0"})
    for name, cause in {
        "missing": "does not exist",
        "cut.zip": "not a whole zip",
        "photos": "nothing that can be imported",
        home: "already part",
    }.items():
        result = run("import", tmp_path / name)
        assert result.code
        assert str(tmp_path / name) in result.err
        assert cause in result.err


def test_export_gives_every_entry_with_its_label(run, home):
    (home / "MEMORY.md").write_text(
        "# Memory\n\n## Pets\n- Biscuit\u2028barks\n- Hidden #private <!-- id:k3f9 from:a,b -->\n"
    )
    entries = exported(run)
    assert (entries["Biscuit\u2028barks"]["line"], entries["Biscuit\u2028barks"]["headings"]) == (4, ["Pets"])
    assert {key: entries["Hidden"][key] for key in ("ref", "private", "sources")} == {
        "ref": "k3f9",
        "private": True,
        "sources": ["a", "b"],
    }
