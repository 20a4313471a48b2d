"""Whatever state the owner leaves git and the folder in, a command works rightly or refuses and says why."""

import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.forget import reach
from nightdesk.store import line_edits
from nightdesk.store.files import stamp
from nightdesk.store.machines import this_machine
from nightdesk.store.mind import Mind
from owner import Owner


@pytest.fixture
def owner(home):
    for job in (home / "cron").glob("*.md"):
        job.unlink()
    owner = Owner(home)
    owner.commit({"nightdesk.yaml": "recall:\n  embedding: none\nrhythm:\n  desktop_notifications: false\n"})
    return owner


@pytest.fixture
def arrivals(run):
    def arrivals(*times):
        for moment in times:
            assert run("tick", now=moment if "T" in moment else f"2026-03-02T{moment}").code == 0
        return [message["text"] for message in run("inbox", "--json").json["messages"]]

    return arrivals


@pytest.fixture
def bare(owner, tmp_path):
    owner.git("init", "--bare", "-b", "main", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.mark.parametrize(
    ("command", "ending"),
    [("merge", "finish"), ("merge", "--abort"), ("rebase", "finish"), ("rebase", "--abort"), ("rebase", "--skip")],
)
def test_changes_and_later_hand_edits_survive_the_end_of_the_owners_command(run, owner, arrivals, command, ending):
    run("remind", "at 15:00 to feed the hens")
    owner.part_ways()
    owner.begin(command)
    for fact in ("I hike with Vexmoor", "I row on Sundays"):
        assert "unfinished" in run("remember", fact).err
    for words in (["remind", "at 15:10 to call the bank"], ["remind", "at 15:20 to stretch"], ["cancel", "bank"]):
        run(*words)
    assert run("cancel", "hens").code == 0 and "unfinished" in run("undo").err
    owner.edit("Vexmoor", "Vexmoor and Ana #private")
    owner.edit(".*Sundays.*\n", "")
    if ending == "finish":
        owner.finish(command)
    else:
        run("log")
        owner.git("add", "-A")
        owner.git(command, ending)
    assert arrivals("15:30") == ["stretch"]
    committed = owner.git("show", "HEAD:MEMORY.md")
    assert committed.count("Vexmoor") == committed.count("Vexmoor and Ana #private") == 1 and "Sundays" not in committed
    assert not owner.git("status", "--porcelain")


@pytest.mark.parametrize("ending", ["abort", "take theirs"])
def test_a_fact_written_into_the_file_in_conflict_is_kept(run, owner, ending):
    owner.part_ways(path="MEMORY.md")
    owner.begin("merge")
    run("remember", "I like tea")
    if ending == "abort":
        owner.git("merge", "--abort")
    else:
        owner.git("checkout", "--theirs", "MEMORY.md")
        owner.finish("merge")
    assert "put back" in run("search", "tea").err
    text = owner.git("show", "HEAD:MEMORY.md")
    assert [text.count(part) for part in ("I like tea", " says ", "<<<", "===")] == [1, 1, 0, 0]


def test_the_conflict_of_a_squash_is_left_to_the_owner(run, owner):
    owner.part_ways()
    owner.git("merge", "--squash", "side", check=False)
    assert "unfinished" in run("remember", "I like tea").err and owner.conflicts()
    owner.git("reset", "--hard")
    run("log")
    assert "I like tea" in owner.git("show", "HEAD:MEMORY.md")


def test_on_a_detached_head_it_reads_and_reminds_but_saves_nothing(run, owner, arrivals, local):
    run("remember", "I like tea")
    run("remind", "at 15:00 to stretch")
    owner.git("switch", "--detach")
    head, asked = owner.git("rev-parse", "HEAD"), len(local.requests)
    for words in (["remember", "I like figs"], ["ask", "Hello"], ["forget", "tea", "--yes"], ["cancel", "stretch"]):
        assert (result := run(*words)).code == 1 and "git switch main" in result.err
    assert "I like tea" in run("search", "tea").out and arrivals("15:00") == ["stretch"]
    assert (owner.git("rev-parse", "HEAD"), owner.git("status", "--porcelain")) == (head, "")
    assert len(local.requests) == asked


def test_reminders_hold_whichever_branch_is_out(run, owner, arrivals):
    run("remind", "at 15:00 to feed the hens")
    owner.git("branch", "old")
    run("remind", "at 15:00 to stretch")
    run("cancel", "hens")
    owner.git("switch", "old")
    assert "main lacks it" in run("remind", "at 16:00 to ring Ana").err
    assert "git branch main" in run("cron", "list").out
    assert arrivals("14:30", "15:00") == ["stretch"]
    owner.git("switch", "main")
    assert arrivals("15:30", "16:00", "16:30") == ["ring Ana"]
    owner.git("switch", "old")
    run("init")
    assert "lacks it" not in run("remember", "I like tea").err and arrivals("17:00") == []


def test_a_forget_holds_on_a_branch_that_is_checked_out_later_until_it_is_undone(run, owner):
    run("remember", "I am applying to Quillfeather")
    owner.git("switch", "-c", "side")
    run("forget", "Quillfeather", "--yes")
    owner.git("switch", "main")
    assert "Quillfeather" not in run("search", "applying").out + owner.read()
    run("undo")
    assert "Quillfeather" in run("search", "applying").out


def test_a_version_from_before_the_mind_is_not_made_a_second_mind(run, owner):
    owner.git("switch", "--orphan", "empty")
    assert "switch back" in run("remember", "I like tea").err
    owner.git("switch", "main")


def test_a_clock_that_is_set_back_and_forward_brings_no_reminder_early(run, owner, arrivals):
    run("remind", "every Monday at 9 to water the ferns")
    assert arrivals("14:01", "2026-02-25T14:00", "2026-03-02T14:05") == []
    assert arrivals("2026-03-09T09:00") == ["water the ferns"]


@pytest.mark.parametrize("name", ["{}.sync-conflict-20260302-140100-ABCDEFG", "{} 2", "Copy of {}"])
def test_a_copy_of_a_job_is_not_run(run, owner, arrivals, home, name):
    for words in ("at 15:00 to stretch", "at 15:10 to call the bank"):
        job = home / run("remind", words, "--json").json["path"]
        shutil.copy(job, job.with_stem(name.format(job.stem)))
    assert "is a copy of" in run("cron", "list").out and run("cancel", "bank").code == 0
    assert arrivals("14:30", "15:00", "15:01", "15:30") == ["stretch"]


def test_a_cherry_pick_in_a_reftable_repository_is_noticed(run, owner, home):
    owner.git("refs", "migrate", "--ref-format=reftable", check=False)
    if not (home / ".git/reftable").exists():
        pytest.skip("this git has no reftable")
    owner.part_ways()
    owner.begin("cherry-pick")
    assert "cherry-pick is unfinished" in run("remember", "I like tea").err
    owner.git("add", "-A")
    owner.git("cherry-pick", "--abort")
    (home / ".git/reftable/tables.list.lock").touch()
    assert run("log").code == 0 and "I like tea" in owner.git("show", "HEAD:MEMORY.md")


def test_a_copied_folder_is_another_machine_and_a_moved_one_is_not(run, owner, bare, home, tmp_path):
    run("sync", bare, "--yes")
    name = this_machine(Mind(home))
    shutil.copytree(home, copy := tmp_path / "copy")
    assert this_machine(Mind(copy)) != name
    run("tick", "--home", copy)
    assert "--take-jobs" in run("inbox", "--home", copy).out
    assert this_machine(Mind(home.rename(tmp_path / "moved"))) == name


ODD_SETTINGS = """
[core]
excludesFile = {folder}/ignore
ignoreStat = true
[grep]
patternType = extended
[color]
grep = always
diff = always
[log]
showRoot = false
[i18n]
logOutputEncoding = UTF-16
[branch "main"]
mergeOptions = --squash
"""


def test_the_owners_global_settings_change_nothing(run, owner, bare, tmp_path, monkeypatch):
    (tmp_path / "ignore").write_text(".*\n*.md\n*.pem\n")
    (tmp_path / "config").write_text(ODD_SETTINGS.format(folder=tmp_path))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    monkeypatch.setenv("NIGHTDESK_HOME", str(home := tmp_path / "second"))
    run("init")
    assert "nothing to undo" in run("undo").err
    shutil.copy(owner.home / "nightdesk.yaml", home)
    (home / "workspace/key.pem").write_text("secret")
    (home / "memory/kiln.md").write_text("- Cone 6\n")
    (home / "MEMORY.md").write_text("<<<<<<< HEAD\n- I like tea\n=======\n- I like figs\n>>>>>>> other\n")
    run("remember", "I am applying to Quillfeather")
    run("sync", bare, "--yes")
    run("forget", "Quillfeather", "--yes", "--purge")
    assert run("sync", "--replace-history").code == 0 and "Edit" in run("log").out
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    history = Owner(bare).git("log", "-p", "--all")
    assert "Cone 6" in history and "Quillfeather" not in history and "key.pem" not in history
    assert "<<<" not in (home / "MEMORY.md").read_text()


def test_undo_never_takes_back_the_start_or_the_edge_of_a_shallow_clone(run, owner, home, tmp_path):
    (home / "HEARTBEAT.md").unlink()
    run("log")
    run("init")
    assert run("undo").code == 2 and run("undo", "HEAD").code == 2 and (home / "HEARTBEAT.md").exists()
    run("remember", "I like tea")
    owner.git("clone", "--depth", "1", home.as_uri(), tmp_path / "shallow")
    assert "--unshallow" in run("undo", "--home", tmp_path / "shallow").err


def test_search_export_forget_and_sync_agree_on_the_notes(run, owner, bare, home, tmp_path):
    notes = {"memory/vault/a.md", "memory/b.MD", "memory/b (Pat's conflicted copy 2026-03-02).markdown"}
    for folder in ("memory/vault", "workspace/disk"):
        (tmp_path / folder).mkdir(parents=True)
        (home / folder).symlink_to(tmp_path / folder)
    for number, path in enumerate((*notes, "memory/vault/.hidden.md", "workspace/disk/c.md")):
        (home / path).write_text(f"- Quillfeather has {number} offices\n")
    assert {line["path"] for line in run("export").json_lines if "Quillfeather" in line["text"]} == notes
    assert {hit["path"] for hit in run("search", "Quillfeather", "--json").json["hits"]} == notes
    assert {path for path in reach.files(Mind(home)) if "Quillfeather" in owner.read(path)} == notes
    assert ": memory/vault. Carry" in run("sync", bare, "--yes").err


@pytest.mark.parametrize("name", ["jobs", "inbox", "presence", "journal", "bulletin"])
def test_a_state_file_of_the_wrong_shape_is_named_and_set_aside(run, owner, home, name):
    run("remind", "at 14:30 to feed the hens")
    run("remind", "at 15:00 to stretch")
    run("tick", now="2026-03-02T14:30")
    file = home / f".nightdesk/{name}.json"
    value = json.loads(file.read_text()) if file.exists() else {"edited": 1}
    file.write_text(damaged := json.dumps([*value, {"x": 1}] if isinstance(value, list) else dict.fromkeys(value, "x")))
    results = [run("tick", now="2026-03-02T15:01"), run("inbox", "--json")]
    assert f"{name}.json was damaged" in results[0].err and file.with_suffix(".damaged.log").read_text() == damaged
    assert [message["text"] for message in results[1].json["messages"]] == ["feed the hens", "stretch"]


def test_an_edit_shows_where_ctime_is_the_time_of_creation(tmp_path, monkeypatch):
    def stamp_at(changed):
        status = os.stat_result((0, 7, 0, 0, 0, 0, 9, 0, 0, 0), {"st_ctime_ns": 1, "st_mtime_ns": changed})
        with monkeypatch.context() as windows:
            windows.setattr(type(tmp_path), "stat", lambda _: status)
            return stamp(tmp_path)

    assert stamp_at(5) != stamp_at(6)


@given(st.lists(st.sampled_from(["both", "old", "new", "later", "blank"]), max_size=40))
def test_a_step_is_taken_back_and_made_again_around_later_lines(kinds):
    def lines(*wanted):
        return [
            "" if kind == "blank" else f"- {n}" for n, kind in enumerate(kinds) if kind in ("both", "blank", *wanted)
        ]

    def words(found):
        return sorted(filter(None, found))

    old, new, before, after = lines("old"), lines("new"), lines("old", "later"), lines("new", "later")
    assert words(line_edits.taken_back(old, new, after, keep_headings=True, strict=True)) == words(before)
    assert words(line_edits.made_again(old, new, before)) == words(after)
    assert line_edits.made_again(old, new, after) == after
