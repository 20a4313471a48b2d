"""The write path: one commit, the owner's edits first, and nothing lost to a kill."""

import errno
import os
import subprocess
import sys

import pytest

from nightdesk.store import journal


def git(home, *args):
    identity = ["-c", "user.name=Pat", "-c", "user.email=pat@example.org"]
    return subprocess.run(["git", "-C", home, *identity, *args], capture_output=True, text=True).stdout


def test_a_hand_edit_is_committed_first_as_the_owners(run, home):
    (home / "MEMORY.md").write_bytes(b"# Memory\r\n\r\n- Caf\xe9 on Fridays\r\n")
    saved = run("remember", "My dog is called Biscuit", "--json").json
    assert git(home, "log", "-2", "--format=%an: %s").splitlines() == [
        "Nightdesk: Remember: My dog is called Biscuit",
        "Owner: Edit MEMORY.md by hand",
    ]
    content = (home / "MEMORY.md").read_bytes()
    assert content.startswith(b"# Memory\r\n\r\n- Caf\xe9 on Fridays\r\n")
    assert b"Biscuit" in content.split(b"\r\n")[saved["line"] - 1]
    assert saved["commit"] == git(home, "rev-parse", "HEAD").strip()


def test_an_edit_made_during_a_turn_survives_it(run, home, local):
    def edit_while_thinking(_):
        (home / "memory/2026-03-02.md").write_text("- typed by hand meanwhile\n")
        return "Hello."

    local.reply = edit_while_thinking
    run("ask", "hi")
    assert (home / "memory/2026-03-02.md").read_text().startswith("- typed by hand meanwhile\n- 14:00 you: hi ")
    assert not git(home, "status", "--porcelain")


@pytest.mark.parametrize("moment", ["fsync", "replace"])
def test_an_editor_that_saves_during_our_write_loses_nothing(run, home, monkeypatch, moment):
    real, typed = getattr(os, moment), []

    def save_first(*args):
        if not typed and (home / ".nightdesk/journal.json").exists():
            with (home / "MEMORY.md").open("a") as file:
                typed.append(file.write("- I like rain\n"))
        return real(*args)

    monkeypatch.setattr(os, moment, save_first)
    assert run("remember", "I like tea").code == 0 and typed
    committed = git(home, "show", "HEAD:MEMORY.md")
    assert committed.count("I like rain") == committed.count("I like tea") == 1


def test_the_history_is_packed_as_it_grows(run, home):
    for number in range(2500):
        (home / f"workspace/{number}.txt").write_text(str(number))
    run("remember", "I like tea")
    assert int(git(home, "count-objects").split()[0]) < 10
    assert "I like tea" in git(home, "show", "HEAD:MEMORY.md")


def test_only_our_own_paths_are_committed(run, home):
    (home / "thesis.tex").write_text("draft")
    git(home, "add", "thesis.tex")
    (home / "memory/.MEMORY.md.swp").write_text("x")
    run("remember", "I like tea")
    assert git(home, "status", "--porcelain").splitlines() == ["A  thesis.tex", "?? memory/.MEMORY.md.swp"]


@pytest.mark.parametrize("lock", ["index.lock", "HEAD.lock", "refs/heads/main.lock"])
def test_a_stale_git_lock_is_cleared(run, home, lock):
    (home / ".git" / lock).touch()
    assert run("remember", "I like tea").code == 0
    assert "I like tea" in git(home, "show", "HEAD:MEMORY.md")


DIE_BETWEEN_FILES = """
import os
from nightdesk.store import journal, starter
put = journal.Journal._put
journal.Journal._put = lambda self, path, *rest: os._exit(9) if path == "memory/b.md" else put(self, path, *rest)
with starter.open_mind().change("Write both") as change:
    change.write("memory/a.md", "- first\\n")
    change.write("memory/b.md", "- second\\n")
"""


def test_a_change_that_was_killed_halfway_is_finished_by_the_next_command(run, home):
    assert subprocess.run([sys.executable, "-c", DIE_BETWEEN_FILES]).returncode == 9
    assert not (home / "memory/b.md").exists()
    assert "Write both" in run("log").out
    assert git(home, "show", "--format=", "--name-only").split() == ["memory/a.md", "memory/b.md"]


def test_finishing_it_survives_a_draft_that_is_gone_once_listed(run, home):
    assert subprocess.run([sys.executable, "-c", DIE_BETWEEN_FILES]).returncode == 9
    (home / ".nightdesk/tmp/.#draft-1-1").symlink_to("gone")
    result = run("remember", "The attic holds maps")
    assert result.code == 0 and "Cannot use" not in result.err and (home / "memory/b.md").exists()


def test_writers_in_several_processes_lose_nothing(home):
    writers = [
        subprocess.Popen([sys.executable, "-m", "nightdesk", "remember", f"Shelf {n} holds maps"]) for n in range(4)
    ]
    assert [writer.wait() for writer in writers] == [0] * 4
    committed = git(home, "show", "HEAD:MEMORY.md")
    assert [committed.count(f"Shelf {n} ") for n in range(4)] == [1] * 4


def test_a_full_disk_changes_nothing_and_says_so(run, home, monkeypatch):
    write = journal.write_atomically

    def full(path, *args, **options):
        if path.name == "MEMORY.md":
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        write(path, *args, **options)

    monkeypatch.setattr(journal, "write_atomically", full)
    result = run("ask", "remember that I like tea")
    assert result.code == 1 and "MEMORY.md" in result.err and "No space" in result.err and "Saved" not in result.out
    assert not git(home, "status", "--porcelain")


def test_what_is_written_during_a_rebase_survives_its_abort(run, home):
    for branch in ("other", "main"):
        git(home, "checkout", "-B", branch, git(home, "rev-list", "--max-parents=0", "HEAD").strip())
        (home / "MEMORY.md").write_text(f"- written on {branch}\n")
        git(home, "commit", "-am", branch)
    git(home, "rebase", "other")
    assert "unfinished" in run("remember", "I like tea").err
    git(home, "rebase", "--abort")
    run("log")
    assert "I like tea" in git(home, "show", "HEAD:MEMORY.md")


def test_a_damaged_state_file_starts_afresh(run, home, local):
    run("ask", "hi")
    (home / ".nightdesk/latest-conversation.json").write_text('{"at": ')
    result = run("ask", "hello again")
    assert result.code == 0 and "conversation.json was damaged" in result.err


def test_undo_takes_back_one_change_and_keeps_later_ones(run, home):
    first = run("remember", "My dog is called Biscuit", "--json").json
    run("remember", "My cat is called Pepper")
    assert "+- My dog is called Biscuit" in run("diff", first["commit"]).out
    undone = run("undo", first["commit"], "--json").json
    memory = (home / "MEMORY.md").read_text()
    assert "Biscuit" not in memory and "Pepper" in memory
    run("undo", undone["commit"])
    assert (home / "MEMORY.md").read_text().count("Biscuit") == 1


def test_repeated_undo_walks_back_and_leaves_hand_edits(run, home):
    run("remember", "I like tea")
    run("ask", "remember that I like figs")
    (home / "MEMORY.md").write_text((home / "MEMORY.md").read_text() + "- I like rain\n")
    assert [run("undo").code for _ in range(3)] == [0, 0, 2]
    assert [line for line in (home / "MEMORY.md").read_text().splitlines() if line.startswith("-")] == ["- I like rain"]


def test_undo_refuses_when_the_same_line_has_changed_since(run, home):
    saved = run("remember", "I like tea", "--json").json
    (home / "MEMORY.md").write_text((home / "MEMORY.md").read_text().replace("tea", "green tea"))
    result = run("undo", saved["commit"])
    assert result.code == 1 and "MEMORY.md has changed since" in result.err
    assert run("undo", saved["id"]).code == 0
    assert "tea" not in (home / "MEMORY.md").read_text()


def test_a_loss_noticed_by_a_script_waits_in_the_inbox(run, home):
    run("remember", "The boiler was serviced in May, and the next service is due in a year. " * 5)
    (home / "MEMORY.md").write_text("# Memory\n")
    assert "has shrunk" in run("log").err
    assert "has shrunk" in run("inbox").out
