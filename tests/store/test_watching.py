"""A process that stays open looks only at the files that changed, and still misses no hand edit."""

import os
import shutil
import subprocess
import sys

import pytest

from nightdesk.store import watch
from nightdesk.store.git import Git

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux is watched")
NOTE, OLD, NEW = "memory/house/keys.md", "- The key is under the pot\n", "- The key is under the mat\n"


def git(home, *args):
    identity = ["-c", "user.name=Pat", "-c", "user.email=pat@example.org"]
    return subprocess.run(["git", "-C", home, *identity, *args], capture_output=True, text=True, check=True).stdout


def write_and_search(desk, times=1):
    for _ in range(times):
        with desk.mind.change("Log a line") as change:
            change.edit("memory/log.md", lambda text: f"{text}- A line\n")
        found = [hit.entry.text for hit in desk.recall.search("key")]
    return found


@pytest.fixture
def warm(desk, home):
    (home / "nightdesk.yaml").write_text("recall:\n  embedding: none\n")
    (home / NOTE).parent.mkdir()
    (home / NOTE).write_text(OLD)
    write_and_search(desk, 4)
    return desk


@pytest.fixture
def git_commands(monkeypatch):
    call, commands = Git.call, []

    def noted(git, *args, **more):
        commands.append(args[2] if args[0] == "-c" else args[0])
        return call(git, *args, **more)

    monkeypatch.setattr(Git, "call", noted)
    return commands


@linux
def test_a_warm_write_and_search_look_at_no_other_file(warm, git_commands, monkeypatch):
    monkeypatch.setattr(os, "scandir", None)
    assert write_and_search(warm) == ["The key is under the pot"]
    assert git_commands == ["update-index", "write-tree", "commit-tree", "update-ref"]


def in_place(note, elsewhere):
    before = note.stat()
    note.write_text(NEW)
    os.utime(note, ns=(before.st_atime_ns, before.st_mtime_ns + 10**9))


def by_renaming(note, elsewhere):
    (elsewhere / "draft").write_text(NEW)
    (elsewhere / "draft").replace(note)


def through_a_new_hard_link(note, elsewhere):
    os.link(note, elsewhere / "link")
    in_place(elsewhere / "link", elsewhere)


def by_swapping_its_folder(note, elsewhere):
    note.parent.rename(elsewhere / "old")
    (elsewhere / "new").mkdir()
    (elsewhere / "new" / note.name).write_text(NEW)
    (elsewhere / "new").rename(note.parent)


def after_more_events_than_the_system_keeps(note, elsewhere):
    for _ in range(9000):
        os.utime(note.parent.parent / "log.md")
    by_renaming(note, elsewhere)


EDITS = [
    in_place,
    by_renaming,
    through_a_new_hard_link,
    by_swapping_its_folder,
    after_more_events_than_the_system_keeps,
]


@pytest.mark.parametrize("edit", EDITS)
def test_a_hand_edit_is_found_and_committed_first(warm, home, tmp_path_factory, edit):
    edit(home / NOTE, tmp_path_factory.mktemp("elsewhere"))
    assert write_and_search(warm) == ["The key is under the mat"]
    assert git(home, "log", "-1", "--skip=1", "--format=%s") == f"Edit {NOTE} by hand\n"
    write_and_search(warm, 2)
    (home / NOTE).write_text("- The key is lost\n")  # the new file is watched in its turn
    assert write_and_search(warm) == ["The key is lost"] and not git(home, "status", "--porcelain")


def test_an_edit_of_the_file_that_we_just_wrote_is_the_owners(warm, home):
    with (home / "memory/log.md").open("a") as log:
        log.write("- Typed by hand\n")
    write_and_search(warm)
    assert git(home, "log", "-2", "--format=%s").splitlines() == ["Log a line", "Edit memory/log.md by hand"]


@pytest.mark.parametrize("linked", ["shelf", "shelf/spare.md"])
def test_a_link_that_comes_to_lead_elsewhere_is_followed(warm, home, tmp_path_factory, linked):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    (elsewhere / "now/shelf").mkdir(parents=True)
    (elsewhere / "now/shelf/spare.md").write_text("- A spare key is with Ann\n")
    (home / "memory" / linked.rpartition("/")[2]).symlink_to(elsewhere / "now" / linked)
    assert "A spare key is with Ann" in write_and_search(warm, 2)
    (elsewhere / "now").rename(elsewhere / "before")
    assert "A spare key is with Ann" not in write_and_search(warm, 2)
    shutil.copytree(elsewhere / "before", elsewhere / "now")
    assert "A spare key is with Ann" in write_and_search(warm, 2)
    (elsewhere / "now/shelf/spare.md").write_text("- A spare key is with Bea\n")
    assert "A spare key is with Bea" in write_and_search(warm)


def test_what_the_owner_does_with_git_between_two_writes_is_respected(warm, home):
    (home / "theirs.txt").write_text("staged, and not ours to commit")
    git(home, "add", "theirs.txt")
    write_and_search(warm, 2)
    assert git(home, "status", "--porcelain") == "A  theirs.txt\n"
    git(home, "commit", "-qm", "Mine")
    write_and_search(warm, 2)
    (home / ".git/info/exclude").write_text("memory/log.md\n")
    git(home, "rm", "-q", "--cached", "memory/log.md")
    git(home, "commit", "-qm", "Keep the log out")
    write_and_search(warm, 2)
    assert not git(home, "ls-files", "memory/log.md") and git(home, "log", "-1", "--format=%s") == "Keep the log out\n"


@pytest.mark.parametrize(("name", "value"), [("_LOCAL", {}), ("_SHARE_OF_THE_USERS_WATCHES", 2**40)])
def test_every_file_is_looked_at_where_a_watch_cannot_be_trusted(request, home, git_commands, monkeypatch, name, value):
    monkeypatch.setattr(watch, name, value)
    warm = request.getfixturevalue("warm")
    git_commands.clear()
    write_and_search(warm)
    assert "status" in git_commands
    by_renaming(home / NOTE, home)
    assert write_and_search(warm) == ["The key is under the mat"]
