"""Helpers for writing jobs and reading what they deliver."""

import os
import time

import pytest


@pytest.fixture
def job(home):
    def job(name, header, text="Oil the gate"):
        (home / "cron" / f"{name}.md").write_text(f"---\n{header}\n---\n{text}\n", encoding="utf-8")

    return job


@pytest.fixture
def only(home):
    """Removes the starter's jobs, but for those named."""

    def only(*names):
        for file in (home / "cron").glob("*.md"):
            if file.stem not in names:
                file.unlink()

    return only


@pytest.fixture
def configure(home):
    def configure(**values):
        lines = [f"  {name}: {value}" for name, value in values.items()]
        (home / "nightdesk.yaml").write_text("\n".join(["rhythm:", *lines, ""]), encoding="utf-8")

    return configure


@pytest.fixture
def tick(run):
    """Ticks at each of these times (on 2 March 2026 unless a date is given), and gives what arrived."""

    def tick(*times):
        for moment in times:
            result = run("tick", now=moment if "T" in moment else f"2026-03-02T{moment}")
            assert result.code == 0, result.err
        return run("inbox", "--json").json["messages"]

    return tick


@pytest.fixture(autouse=True)
def program(tmp_path, monkeypatch):
    """Puts a stand-in for a system program on the path, and gives a function that lists its calls."""
    folder = tmp_path / "bin"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def program(name, ending=""):
        log = folder / f"{name}.calls"
        log.touch()
        (folder / name).write_text(f'#!/bin/sh\nprintf "%s\\n" "$*" >> "{log}"\n{ending}\n')
        (folder / name).chmod(0o755)
        return lambda: log.read_text().splitlines()

    for name in ("notify-send", "osascript"):  # no test may reach the real desktop
        program(name)
    return program


@pytest.fixture
def eventually():
    def eventually(condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.05)
        return result

    return eventually
