"""What goes wrong on real machines. Each fault gets a clear message, and loses nothing."""

import json
import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

KILLS = Path(__file__).parents[1] / "benchmarks/kills.py"

ON_A_SMALL_DISK = """
mount -t tmpfs -o size=4m tmpfs "$DISK" || exit 77
export NIGHTDESK_HOME="$DISK/mind"
try() { "$PYTHON" -m nightdesk "$@" 2>&1 | tail -n 1; }
try remember I like tea
echo "- I like rain" >> "$NIGHTDESK_HOME/MEMORY.md"
cat /dev/zero > "$DISK/filler" 2>/dev/null
try remember I like figs
try ask I keep bees
rm "$DISK/filler"
mount -o remount,ro "$DISK"
try remember I like figs
mount -o remount,rw "$DISK"
try remember I like plums
git -C "$NIGHTDESK_HOME" grep -h "I like" HEAD -- MEMORY.md
"""


def test_kills_in_turns_and_jobs_lose_nothing():
    storm = subprocess.run([sys.executable, KILLS, "--kills", "50"], capture_output=True, text=True)
    assert storm.returncode == 0, storm.stdout + storm.stderr
    assert "'fact'" in storm.stdout or "'message'" in storm.stdout


def test_a_full_disk_and_a_read_only_one(tmp_path, needs):
    if subprocess.run([needs("unshare"), "-rm", "true"]).returncode:
        pytest.skip("this kernel allows no private mounts")
    env = os.environ | {"DISK": str(tmp_path), "PYTHON": sys.executable}
    played = subprocess.run(["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK], env=env, capture_output=True, text=True)
    _, full, also_full, read_only, saved, *committed = played.stdout.splitlines()
    assert all(str(tmp_path) in said and "Free some space" in said for said in (full, also_full))
    assert str(tmp_path) in read_only and "Make its disk writable" in read_only
    assert saved.startswith("Saved")
    assert sorted(line.split()[3] for line in committed) == ["plums", "rain", "tea"]


def test_a_clock_set_back_loses_and_repeats_nothing(run, home, local):
    run("remind", "in 20 minutes to turn the compost", now="2026-03-05T10:00")
    run("ask", "I keep three hives of bees on the roof.")
    run("tick", now="2026-03-05T11:00")
    run("garden")
    for now in ("2026-03-03T09:00", "2026-03-05T10:10"):
        assert run("ask", f"My sister Ana lives in Porto, as of {now}.", now=now).code == run("tick").code == 0
    run("tick", now="2026-03-05T11:30")
    run("garden")
    assert run("inbox", "--all").out.count("turn the compost") == 1
    assert "bees" in (home / "MEMORY.md").read_text() and "Porto" in (home / "MEMORY.md").read_text()


def wrong_inside(file):
    """Valid JSON with the same outermost type and keys."""
    value = json.loads(file.read_text()) if file.suffix == ".json" else {"x": 1}
    return json.dumps({key: [[]] for key in value} if isinstance(value, dict) else [{"x": 1}]).encode() + b"\n"


@pytest.mark.parametrize("damage", [b"", b'{"at": ', b"\xff\x00\x17" * 50, b"[]", "wrong inside"])
def test_damaged_state_and_index_files_are_made_again(run, home, local, damage):
    day = (
        ["ask", "I keep three hives of bees on the roof."],
        ["remind", "tomorrow at 9 to stretch"],
        ["tick"],
        ["garden"],
        ["sleep"],
    )
    for command in (*day, ["dream"], ["index"]):
        run(*command)
    state = home / ".nightdesk"
    for file in [*state.glob("*.json*"), *state.glob("index/*.*")]:
        file.write_bytes(wrong_inside(file) if damage == "wrong inside" else damage)
    for command in (["ask", "Where are my bees?"], *day[1:], ["dream"], ["inbox"], ["self"], ["outbound"], ["review"]):
        assert (result := run(*command, now="2026-03-02T16:00")).code == 0, (command, result.err)
    assert local.saw("on the roof") and "roof" in run("search", "bees").out
    assert (home / "MEMORY.md").read_text().count("bees") == 1


def test_an_unforeseen_failure_is_told_without_a_traceback(home):
    with_a_bug = "from nightdesk.scheduler import tick; tick.tick = None; from nightdesk.cli.main import main; main()"
    ticked = subprocess.run([sys.executable, "-c", with_a_bug, "tick"], capture_output=True, text=True)
    assert ticked.returncode == 1 and ".nightdesk/" in ticked.stderr and "Traceback" not in ticked.stderr


def test_a_model_that_hangs_is_given_up_on(run, home, local):
    (home / "nightdesk.yaml").write_text("models:\n  timeout: 0.3\n")
    over = threading.Event()
    local.reply = lambda _: over.wait(60) and ""
    result = run("ask", "Suggest a board game")
    over.set()
    assert result.code == 1 and "models.timeout" in result.err
    assert "Suggest a board game" in run("log").out


def test_a_typo_in_the_settings_is_named_with_its_line(run, home):
    (home / "nightdesk.yaml").write_text("format: 1\nmodels:\n  contxt: 4096\n")
    result = run("ask", "hello")
    assert result.code and all(word in result.err for word in ("nightdesk.yaml:3", "contxt", "context"))


@pytest.mark.parametrize("verb", ["ask", "remember", "remind"])
def test_a_ten_megabyte_paste_is_refused_with_its_limit(run, home, verb):
    before = run("log").out
    result = run(verb, "all work and no play " * 500_000)
    assert result.code == 2 and "characters" in result.err and len(result.err) < 500
    assert run("log").out == before
