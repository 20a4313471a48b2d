"""Two clones and a bare repository on disk, through `sync`."""

import re
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from nightdesk.errors import NightdeskError
from nightdesk.memory.conflicts import open_conflicts, settle
from nightdesk.store.mind import Mind
from nightdesk.sync import forgotten_entries
from nightdesk.sync.remote import Remote


def git(folder, *args, check=True):
    command = ["git", "-c", "user.name=Owner", "-c", "user.email=owner@localhost", *map(str, args)]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True).stdout.decode(errors="replace")


def every_object(folder):
    return git(folder, "cat-file", "--batch-all-objects", "--batch")


@dataclass
class Machine:
    home: Path
    run: object

    def __call__(self, *args, code=0, **options):
        result = self.run(*args, "--home", self.home, **options)
        assert result.code == code, result.err
        return result

    def read(self, path="MEMORY.md"):
        return (self.home / path).read_text()

    def write(self, text, path="MEMORY.md"):
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def replace(self, old, new, path="MEMORY.md"):
        assert old in self.read(path)
        self.write(self.read(path).replace(old, new), path)

    def texts(self, path="MEMORY.md"):
        return [entry.text for entry in Mind(self.home).document(path).entries]


@pytest.fixture
def bare(tmp_path):
    git(tmp_path, "init", "--bare", "-b", "main", "the remote.git")
    return tmp_path / "the remote.git"


@pytest.fixture
def pair(run, home, bare, tmp_path):
    desktop, laptop = Machine(home, run), Machine(tmp_path / "laptop", run)
    desktop.write("# Memory\n\n## Home\n\n- Ana lives in Porto\n- The boiler is in the attic\n")
    desktop("sync", bare, "--yes")
    git(tmp_path, "clone", bare, laptop.home)
    laptop("sync", "--yes")
    return desktop, laptop


def converge(first, second, *options):
    for machine in (first, second, first):
        machine("sync", *options)
    assert git(first.home, "rev-parse", "HEAD") == git(second.home, "rev-parse", "HEAD")
    assert not git(first.home, "status", "--porcelain") + git(second.home, "status", "--porcelain")


def test_clones_that_chat_edit_and_garden_offline_converge(pair, local):
    desktop, laptop = pair
    local.reply = "Noted."
    desktop("ask", "I am allergic to walnuts.", now="2026-03-03T08:00")
    converge(desktop, laptop)
    said = ["My dog is called Biscuit.", "I work as a ferry pilot.", "My brother Tomas lives in Ghent.", "thanks"]
    for minute, text in enumerate(said):
        pair[minute % 2]("ask", text, now=f"2026-03-03T09:0{minute}")
    desktop.replace("attic", "cellar")
    laptop.replace("- Ana lives in Porto\n", "- Ana lives in Porto\n- The meter is by the door\n")
    for machine in pair:
        machine("garden", now="2026-03-04T03:00")
    gardened = {text for machine in pair for text in machine.texts()} - {"The boiler is in the attic"}

    converge(desktop, laptop)

    log = Mind(laptop.home).document("memory/2026-03-03.md").entries
    assert [entry.text for entry in log if entry.speaker == "you"] == ["I am allergic to walnuts.", *said]
    assert [entry.speaker for entry in log] == ["you", "nightdesk"] * 5
    assert Counter(laptop.texts()) == Counter(gardened)
    assert [
        sum(word in text for text in laptop.texts()) for word in ("walnuts", "Biscuit", "ferry", "cellar", "meter")
    ] == [1] * 5
    assert laptop.read("SCRATCHPAD.md").count("## Present") == 1
    assert not open_conflicts(Mind(laptop.home))
    head = git(laptop.home, "rev-parse", "HEAD")
    laptop("garden")
    assert "Nothing was new" in laptop("sync").out
    assert git(laptop.home, "rev-parse", "HEAD") == head


@pytest.mark.parametrize("changer_first", [True, False])
def test_what_one_machine_did_to_a_fact_holds_for_the_others_copy(pair, changer_first):
    desktop, laptop = pair
    for said in ("My sister Ines lives in Ghent.", "My dog is called Biscuit.", "I work as a ferry pilot."):
        desktop("ask", said)
    converge(desktop, laptop)
    laptop("ask", "My sister Ines moved to Faro.", now="2026-03-03T09:00")
    for machine in pair:
        machine("garden")
    laptop.replace("Biscuit", "Waffle")
    laptop.write(re.sub(r".*ferry pilot.*\n", "", laptop.read()))
    desktop.replace("Biscuit.", "Biscuit. #private")
    copy = next(entry.ref for entry in Mind(desktop.home).document("MEMORY.md").entries if "Ghent" in entry.text)
    desktop.write(f"- Trains take two hours <!-- from:{copy} -->\n", "memory/notes.md")

    converge(*(pair[::-1] if changer_first else pair))

    assert sorted(desktop.texts()[2:]) == ["My dog is called Waffle.", "My sister Ines moved to Faro."]
    assert "Waffle. #private" in desktop.read()
    mind = Mind(desktop.home)
    (retired,) = mind.document("memory/archive/2026/03/facts.md").entries
    assert mind.document("memory/notes.md").entries[0].sources == (retired.ref,)


def test_sleep_compares_facts_that_each_machine_learnt_alone(pair):
    for machine, day, said in zip(pair, "34", ("I live in Leiden.", "I moved to Utrecht."), strict=True):
        machine("ask", said, now=f"2026-03-0{day}T09:00")
        machine("garden")
        machine("sleep")
    converge(*pair)
    pair[0]("sleep")
    assert ["Leiden" in pair[0].read(), "Utrecht" in pair[0].read()] == [False, True]


def test_the_remote_is_confirmed_first_and_each_contact_is_in_the_ledger(run, home, desk, bare, tmp_path):
    assert "no git remote" in run("sync").err
    unasked, refused = run("sync", bare), run("sync", bare, typed="no\n")
    assert (unasked.code, refused.code) == (2, 1)
    assert "--yes" in unasked.err
    assert (every_object(bare), git(home, "remote"), desk.gate.ledger.calls()) == ("", "", [])

    assert run("sync", bare, typed="yes\n").code == run("sync").code == 0
    assert [(call.where, call.why) for call in desk.gate.ledger.calls()] == [
        (str(bare), why) for why in ("sync: fetch", "sync: push", "sync: fetch")
    ]
    git(home, "remote", "set-url", "--push", "origin", tmp_path / "elsewhere")
    assert "elsewhere" in run("sync").err
    assert len(desk.gate.ledger.calls()) == 3


def test_a_remote_that_is_away_or_holds_something_else(pair, bare, tmp_path):
    desktop, _ = pair
    bare.rename(tmp_path / "away")
    assert "Nothing is lost" in desktop("sync", code=1).err
    git(tmp_path, "init", "-b", "main", "code")
    git(tmp_path / "code", "commit", "--allow-empty", "-m", "Code")
    assert "other than a mind" in desktop("sync", tmp_path / "code", "--yes", code=1).err


def test_true_conflicts_keep_both_sides_until_reviewed(pair):
    desktop, laptop = pair
    desktop.write("Plan: none\n", "workspace/plan.txt")
    converge(desktop, laptop)
    for machine, city in zip(pair, ("Faro", "Braga"), strict=True):
        machine.replace("Porto", city)
        machine.write(f"Plan: {city}\n", "workspace/plan.txt")
    converge(desktop, laptop)

    assert {"Ana lives in Faro", "Ana lives in Braga"} < set(desktop.texts())
    assert "Braga" in desktop("review").out
    assert "open conflicts: 2" in desktop.run("doctor", "--home", desktop.home).out
    mind = Mind(desktop.home)
    with mind.change("Settle") as change:
        for conflict in open_conflicts(mind):
            settle(change, conflict, next(n for n, side in enumerate(conflict.sides) if "Braga" in side))
    converge(desktop, laptop)
    assert "- Ana lives in Braga\n- The boiler" in laptop.read()
    assert laptop.read("workspace/plan.txt") == "Plan: Braga\n"
    assert not open_conflicts(Mind(laptop.home))


@pytest.mark.parametrize(("style", "committed"), [("diff3", False), ("merge", True)])
def test_it_runs_on_after_a_manual_pull_and_sync_finishes_it(pair, style, committed):
    desktop, laptop = pair
    for machine, name in zip(pair, ("Biscuit", "Pelican"), strict=True):
        machine("ask", f"Remember that the boat is called {name}")
    desktop("sync")
    git(laptop.home, "-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", check=False)
    assert "<<<<<<<" in laptop.read()
    if committed:
        git(laptop.home, "commit", "-am", "Markers and all")
    laptop("remember", "The oars are under the stairs")
    assert "Biscuit" in laptop("search", "Biscuit").out

    converge(laptop, desktop)

    assert [desktop.read().count(word) for word in ("Biscuit", "Pelican", "oars", "<<<", "===")] == [1, 1, 1, 0, 0]
    assert "<<<" not in desktop.read("memory/2026-03-02.md") + desktop.read("SCRATCHPAD.md")


def test_a_push_that_is_overtaken_merges_again(pair, monkeypatch):
    desktop, laptop = pair
    desktop("remember", "The first is red")
    laptop("remember", "The second is blue")
    push = Remote.push

    def overtaken(remote, *args):
        monkeypatch.setattr(Remote, "push", push)
        desktop("sync")
        return push(remote, *args)

    monkeypatch.setattr(Remote, "push", overtaken)
    laptop("sync")
    assert {"The first is red", "The second is blue"} < set(laptop.texts())


def test_minds_that_began_apart_can_be_joined(pair, run, bare, tmp_path):
    third = Machine(tmp_path / "third", run)
    third("init")
    third("remember", "The shed is ochre")
    assert "different mind" in third("sync", bare, typed="yes\nno\n", code=1).err
    third("sync", "--yes")
    converge(pair[0], third)
    assert {"The shed is ochre", "Ana lives in Porto"} < set(pair[0].texts())
    assert git(third.home, "ls-files", "cron") == git(pair[1].home, "ls-files", "cron")


def test_each_job_runs_on_one_machine(pair):
    desktop, laptop = pair

    def delivered(machine, now):
        machine("tick", now=now)
        return sorted(message["text"] for message in machine("inbox", "--json").json["messages"])

    desktop.write("---\nschedule: 0 17 * * *\n---\nfeed the cat\n", "cron/cat.md")
    for machine, task in zip(pair, ("oil the gate", "pump the tyres"), strict=True):
        machine("remind", f"every day at 17:00 to {task}")
    converge(desktop, laptop)
    assert [delivered(machine, "2026-03-02T14:05") for machine in pair] == [[], []]
    assert [delivered(machine, "2026-03-02T17:01") for machine in pair] == [
        ["feed the cat", "oil the gate"],
        ["pump the tyres"],
    ]

    laptop("sync", "--take-jobs")
    converge(laptop, desktop)
    assert [delivered(machine, "2026-03-02T18:05") for machine in pair] == [[], []]
    assert [len(delivered(machine, "2026-03-03T17:01")) for machine in pair] == [0, 3]


def tell_a_secret(desktop, laptop):
    """Both know it, and the laptop has made something of it in other words."""
    desktop("remember", "The safe word is Quillon")
    converge(desktop, laptop)
    ref = next(entry.ref for entry in Mind(laptop.home).document("MEMORY.md").entries if "Quillon" in entry.text)
    laptop.write(f"- It names a crossguard <!-- from:{ref} -->\n- The kettle is new\n", "memory/notes.md")
    laptop("ask", "What is the safe word?")
    laptop("search", "Quillon")


def traces(machine):
    files = (path for path in machine.home.rglob("*") if path.is_file() and ".git" not in path.parts)
    return [path for path in files if any(word in path.read_bytes().lower() for word in (b"quillon", b"crossguard"))]


@pytest.mark.parametrize("forgetter_first", [True, False])
def test_what_one_forgot_does_not_come_back(pair, forgetter_first):
    desktop, laptop = pair
    tell_a_secret(desktop, laptop)
    laptop.replace("is Quillon", "is still Quillon")
    desktop("forget", "Quillon", "--yes")
    converge(*(pair if forgetter_first else pair[::-1]))
    assert traces(desktop) + traces(laptop) == []
    assert desktop.texts("memory/notes.md") == ["The kettle is new"]


def test_words_typed_again_after_a_forget_stay(pair):
    desktop, laptop = pair
    desktop("forget", "boiler", "--yes")
    desktop.write(desktop.read() + "- The boiler is in the attic\n")
    converge(desktop, laptop)
    assert "The boiler is in the attic" in laptop.texts()


@pytest.mark.parametrize("pushed_before", [True, False])
def test_after_a_purge_old_history_is_replaced_only_with_consent(pair, bare, pushed_before):
    desktop, laptop = pair
    tell_a_secret(desktop, laptop)
    if pushed_before:
        laptop("sync")
    laptop("remember", "The oars are under the stairs")
    desktop("forget", "Quillon", "--yes", "--purge")
    theirs = git(bare, "rev-parse", "main")

    assert "--replace-history" in desktop("sync", "--yes", code=2).err
    assert git(bare, "rev-parse", "main") == theirs
    assert "Quillon" not in every_object(desktop.home)
    desktop("sync", typed="yes\n")
    laptop("sync", code=2)
    assert "Quillon" in laptop.read()
    laptop("sync", "--replace-history")
    converge(desktop, laptop)

    git(bare, "gc", "--prune=now")
    for folder in (desktop.home, laptop.home, bare):
        assert not [word for word in ("Quillon", "crossguard") if word in every_object(folder)]
        git(folder, "fsck")
    assert traces(desktop) + traces(laptop) == []
    assert "The oars are under the stairs" in desktop.texts()
    assert desktop.texts("memory/notes.md") == ["The kettle is new"]
    assert "Start the mind" in git(laptop.home, "log")


def test_when_both_purged_neither_history_survives(pair):
    desktop, laptop = pair
    desktop("forget", "Porto", "--yes", "--purge")
    laptop("forget", "boiler", "--yes", "--purge")
    laptop("remember", "The kettle is new")
    converge(desktop, laptop, "--replace-history")
    assert desktop.texts() == ["The kettle is new"]
    assert not [word for word in ("Porto", "boiler") for machine in pair if word in every_object(machine.home)]


def test_an_interrupted_replacement_is_finished_before_anything_is_pushed(pair, bare, monkeypatch):
    desktop, laptop = pair
    tell_a_secret(desktop, laptop)
    desktop("forget", "Quillon", "--yes", "--purge")
    desktop("sync", "--replace-history")

    def interrupt(*_):
        raise NightdeskError("stopped")

    with monkeypatch.context() as patch:
        patch.setattr(forgotten_entries, "erase", interrupt)
        assert laptop.run("sync", "--replace-history", "--home", laptop.home).code
    converge(laptop, desktop)
    assert "Quillon" not in git(bare, "log", "-p") + every_object(laptop.home)
    assert desktop.texts("memory/notes.md") == ["The kettle is new"]


@pytest.mark.parametrize("finished", [False, True])
def test_a_manual_pull_does_not_carry_purged_history_back(pair, bare, finished):
    desktop, laptop = pair
    tell_a_secret(desktop, laptop)
    desktop("forget", "Quillon", "--yes", "--purge")
    desktop("sync", "--replace-history")
    git(laptop.home, "pull", "--no-rebase", "--no-commit", *(["-X", "theirs"] if finished else []), check=False)
    if finished:
        git(laptop.home, "commit", "-am", "Merge")
        laptop("sync", code=2)
    else:
        assert "git merge --abort" in laptop("sync", code=1).err
        git(laptop.home, "merge", "--abort")
    converge(laptop, desktop, "--replace-history")
    assert "Quillon" not in git(bare, "log", "-p", "-m") + every_object(laptop.home)


@pytest.mark.parametrize("sent_first", [False, True])
def test_a_forget_that_was_undone_stays_undone(pair, sent_first):
    desktop, laptop = pair
    desktop("remember", "I owe lunch to Plimsor")
    converge(desktop, laptop)
    desktop("forget", "Plimsor", "--yes")
    if sent_first:
        converge(desktop, laptop)
    desktop("undo", git(desktop.home, "log", "-1", "--format=%H", "--grep=^Forget").strip())
    laptop("remember", "The oars are under the stairs")
    converge(laptop, desktop)
    assert "Plimsor" in laptop.read() and "oars" in desktop.read()


def test_losing_the_run_state_costs_only_a_confirmation(pair):
    desktop, laptop = pair
    shutil.rmtree(desktop.home / ".nightdesk")
    desktop("sync", code=2)
    result = desktop("sync", "--yes", "--json").json
    assert result["machine"] == result["main_machine"] != laptop("sync", "--json").json["machine"]


def test_pulling_the_old_history_by_hand_does_not_undo_a_purge(pair, bare):
    desktop, laptop = pair
    desktop("forget", "Porto", "--yes", "--purge")
    git(desktop.home, "pull", "--no-rebase", "--no-edit", "-X", "theirs", "origin", "main")
    converge(desktop, laptop, "--replace-history")
    assert "Porto" not in git(bare, "log", "-p", "-m") + every_object(desktop.home)
    assert "Start the mind" in git(laptop.home, "log")
