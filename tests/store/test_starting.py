"""Making and finding a mind, and reading its settings."""

import platform
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from nightdesk.store import starter
from nightdesk.store.layout import FOLDERS, STARTER_FILES

CHECKOUT = Path(__file__).parents[2]


def test_init_adopts_a_folder_inside_another_repository(run, tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path / "outer"], check=True)
    folder = tmp_path / "outer" / "my notes"
    folder.mkdir()
    (folder / "MEMORY.md").write_bytes(b"- mine\r\n")
    assert "MEMORY.md" not in run("init", folder, "--json").json["added"]
    assert (folder / "MEMORY.md").read_bytes() == b"- mine\r\n"
    assert all((folder / name).exists() for name in (*STARTER_FILES, *FOLDERS, ".git"))
    assert (folder / ".nightdesk").stat().st_mode & 0o777 == 0o700
    assert run("init", folder, "--json").json["added"] == []


def test_the_first_run_makes_a_mind_in_the_home_folder(run, tmp_path, monkeypatch):
    monkeypatch.delenv("NIGHTDESK_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert f"Made a new mind in {tmp_path / 'nightdesk'}" in run("log").err


def test_a_folder_of_other_things_is_not_taken_over(run, tmp_path):
    (tmp_path / "photos").mkdir()
    (tmp_path / "photos/a.jpg").touch()
    result = run("log", "--home", tmp_path / "photos")
    assert result.code == 1 and "nightdesk init" in result.err
    assert [path.name for path in (tmp_path / "photos").iterdir()] == ["a.jpg"]


def test_a_minds_launcher_runs_the_recorded_installation_on_that_mind(home, monkeypatch, tmp_path):
    monkeypatch.delenv("NIGHTDESK_HOME")
    monkeypatch.setenv("HOME", str(tmp_path))
    result = subprocess.run([sys.executable, home / "agent.py", "log"], capture_output=True, text=True, cwd=tmp_path)
    assert "Start the mind" in result.stdout
    assert not (home / ".venv").exists() and not (tmp_path / "nightdesk").exists()


@pytest.mark.parametrize(
    ("system", "machine", "version", "named"),
    [
        ("darwin", "x86_64", "15.1", "Apple silicon"),
        ("darwin", "arm64", "13.6", "macOS 14"),
        ("darwin", "arm64", "14.0", None),
        ("linux", "x86_64", "2.17", "glibc 2.28"),
        ("linux", "armv7l", "2.36", "64-bit"),
        ("linux", "aarch64", "2.36", None),
    ],
)
def test_set_up_says_at_once_what_a_system_lacks(monkeypatch, system, machine, version, named):
    unmet_need = runpy.run_path(str(CHECKOUT / "agent.py"))["unmet_need"]
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    monkeypatch.setattr(platform, "mac_ver", lambda: (version, (), machine))
    monkeypatch.setattr(platform, "libc_ver", lambda: ("glibc", version))
    assert named in unmet_need() if named else unmet_need() is None


def test_an_adopted_checkout_does_not_seed_other_minds_with_its_memories(run, tmp_path, monkeypatch):
    fork = tmp_path / "fork"
    subprocess.run(["git", "clone", "-q", CHECKOUT, fork], check=True)
    monkeypatch.setattr(starter, "_PACKAGE", fork / "src" / "nightdesk")
    run("init", fork)
    run("remember", "My dog is called Biscuit", "--home", fork)
    run("init", tmp_path / "second")
    assert (tmp_path / "second/MEMORY.md").read_text().startswith("# Memory")
    assert "Biscuit" not in (tmp_path / "second/MEMORY.md").read_text()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (
            "format: 1\nprivacy:\n  term: [x]\n",
            "nightdesk.yaml:3: `privacy.term` is not a setting. Did you mean `terms`?",
        ),
        ("tools:\n  steps: many\n", "nightdesk.yaml:2: `tools.steps` is 'many'. Write a whole number"),
        ("cloud:\n  mode: always\n", "Choose one of: off, auto, prefer"),
        ("tools: [\n", "nightdesk.yaml:2:"),
        ("timezone: Mars/Olympus\n", "is not a time zone"),
        ("format: 99\nnovelty: 1\n", "Upgrade Nightdesk"),
    ],
)
def test_a_mistake_in_the_settings_is_named(run, home, settings, message):
    (home / "nightdesk.yaml").write_text(settings)
    result = run("remember", "I like tea")
    assert result.code and message in result.err


def test_settings_saved_by_a_windows_editor_are_read(run, home):
    (home / "nightdesk.yaml").write_bytes("timezone: Asia/Tokyo\r\ncloud:\r\n\tmode: Off\r\n".encode("utf-16"))
    run("remember", "I like tea", now="2026-03-02T23:30+01:00")
    assert "since:2026-03-03" in (home / "MEMORY.md").read_text()
