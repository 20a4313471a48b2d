"""The daemon, its socket, an open chat and the service. These run on the real clock."""

import json
import os
import plistlib
import stat
import subprocess
import sys
import threading
from contextlib import suppress

import psutil
import pytest

from nightdesk.agenda.presence import daemon_is_running
from nightdesk.scheduler.daemon import showing_deliveries
from standin import Calls

NIGHTDESK = [sys.executable, "-m", "nightdesk"]


@pytest.fixture
def daemon(home, only, monkeypatch, eventually):
    only()
    monkeypatch.delenv("NIGHTDESK_NOW")
    with subprocess.Popen([*NIGHTDESK, "daemon"]) as process:
        try:
            eventually((home / ".nightdesk/daemon.sock").exists)
            yield process
        finally:
            process.terminate()


def workers(daemon):
    found = []
    for child in psutil.Process(daemon.pid).children():
        with suppress(psutil.NoSuchProcess):
            found += [child] * ("nightdesk.cli.remote_worker" in child.cmdline())
    return found


def test_the_daemon_commits_edits_and_runs_jobs_and_stays_light(local, daemon, run, home, desk, job, eventually):
    (home / "memory/kiln.md").write_text("- Cone 6\n")
    eventually(lambda: desk.mind.git.show("HEAD", "memory/kiln.md"))
    assert run("remind", "in 1 second to oil the gate").err == ""
    eventually(desk.inbox.unread)
    job("news", "every: 1h\ndo: prompt", "Sum up the day")
    eventually(lambda: "cron/news.md" in desk.mind.state.read("jobs", {}))
    with desk.mind.state.edit("jobs", {}) as known:
        known["cron/news.md"] |= {key: known["cron/news.md"][key] - 3700 for key in ("first_seen", "settled")}
    (home / "memory/kiln.md").write_text("- Cone 7\n")
    eventually(lambda: len(desk.inbox.all()) == 2)
    assert [message.text.text for message in desk.inbox.all()] == ["oil the gate", "Noted."]
    assert psutil.Process(daemon.pid).memory_info().rss < 80 * 2**20
    second = subprocess.run([*NIGHTDESK, "daemon"], capture_output=True, text=True)
    assert (second.returncode, "already running" in second.stderr) == (1, True)
    daemon.terminate()
    assert daemon.wait() == 0
    assert not (home / ".nightdesk/daemon.sock").exists()


def test_the_daemon_takes_keys_from_a_file(home, only, monkeypatch, tmp_path):
    only()
    monkeypatch.delenv("NIGHTDESK_NOW")
    (tmp_path / "keys").write_text('# mine\nANTHROPIC_API_KEY="a$b"\n')
    show = "import os, sys; from nightdesk.cli import main, remote_worker as worker"
    show += "; worker.keep_worker = lambda *_: print(os.environ['ANTHROPIC_API_KEY']); main.main()"
    command = [sys.executable, "-c", show, "daemon", "--variables", tmp_path / "keys"]
    assert subprocess.run(command, capture_output=True, text=True).stdout.endswith("a$b\n")


def test_a_daemon_whose_mind_is_moved_stops_and_makes_no_other(daemon, home, desk, eventually):
    (home / "memory/kiln.md").write_text("- Cone 6\n")
    eventually(lambda: desk.mind.git.show("HEAD", "memory/kiln.md"))
    moved = home.rename(home.with_name("moved"))
    assert subprocess.run([*NIGHTDESK, "remember", "The shed is green", "--home", moved]).returncode == 0
    assert "The shed is green" in (moved / "MEMORY.md").read_text()
    assert daemon.wait(90) == 1 and not home.exists()


def test_commands_share_one_worker_which_exits_when_idle(daemon, local, home, configure, eventually):
    def command(*args, **options):
        return subprocess.run([*NIGHTDESK, *args], capture_output=True, text=True, **options)

    assert stat.S_IMODE((home / ".nightdesk/daemon.sock").stat().st_mode) == 0o600
    # The daemon was started with no model: the caller's environment decides.
    assert json.loads(command("ask", "Hello there", "--json").stdout)["reply"] == "Noted."
    (worker,) = workers(daemon)
    assert len(command("search", "-", "--json", input="hello\nthere\n").stdout.splitlines()) == 2
    assert command("search").returncode == 2

    (home / "MEMORY.md").write_text("- The kiln is in the shed\n" * 40)
    assert command("remember", "The shed is green").returncode == 0
    (home / "MEMORY.md").write_text("")
    assert "has shrunk" in command("search", "kiln").stderr

    asked, released = threading.Event(), threading.Event()
    local.reply = lambda request: (asked.set(), released.wait(90), "Too late.")[-1]
    with subprocess.Popen([*NIGHTDESK, "ask", "Tell me a long story"], stdout=subprocess.PIPE, text=True) as slow:
        eventually(asked.is_set)
        slow.send_signal(2)
        assert "Too late" not in slow.communicate(timeout=90)[0]
    released.set()
    assert "long story" in "".join(log.read_text() for log in (home / "memory").glob("*.md"))
    assert workers(daemon) == [worker]

    configure(unload_after_minutes=0)
    assert command("search", "hello").returncode == 0
    eventually(lambda: not workers(daemon))
    daemon.kill()
    daemon.wait()
    assert "Hello there" in command("search", "hello").stdout


def test_the_worker_uses_each_callers_folder_and_environment(daemon, local, tmp_path):
    def ask(*args, cwd=None, **variables):
        command = [*NIGHTDESK, "ask", "--new", "--json", *args]
        done = subprocess.run(command, cwd=cwd, env=os.environ | variables, capture_output=True, text=True)
        return json.loads(done.stdout)

    for colour in ("crimson", "ochre"):
        (folder := tmp_path / colour).mkdir()
        (folder / "glaze.txt").write_text(f"The glaze is {colour}.")
        ask("What does this say?", "--attach", "glaze.txt", cwd=folder, TERMINAL_TAB=colour)
        assert f"The glaze is {colour}" in json.dumps(local.requests[-1])
    (worker,) = workers(daemon)
    # A variable that shapes no result did not restart it.
    assert worker.environ()["TERMINAL_TAB"] == "crimson"
    assert ask("Hello there", NIGHTDESK_LOCAL="none")["route"] == "none"
    assert worker.environ()["NIGHTDESK_LOCAL"] == "none"
    assert ask("Hello there")["reply"] == "Noted."


def test_a_shell_command_gets_the_callers_environment(daemon, local, home):
    subprocess.run([*NIGHTDESK, "search", "kiln"], env=os.environ | {"GLAZE": "crimson"}, capture_output=True)
    local.reply = [Calls("run_command", {"command": "echo $GLAZE > glaze.txt"}), "Done."]
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"yes\n")
    command = [*NIGHTDESK, "ask", "run it"]
    subprocess.run(command, env=os.environ | {"GLAZE": "ochre"}, stdin=terminal, capture_output=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (home / "workspace/glaze.txt").read_text() == "ochre\n"
    assert workers(daemon)[0].environ()["GLAZE"] == "crimson"


def test_an_open_chat_shows_what_waited_and_runs_jobs_itself(run, desk, only, eventually):
    only()
    run("event", "the backup finished")
    shown = []
    with showing_deliveries(desk.mind, shown.append):
        run("remind", "in 2 seconds to oil the gate")
        eventually(lambda: len(shown) == 2)
    assert [text.rpartition(": ")[2] for text in shown] == ["the backup finished", "oil the gate"]
    assert (desk.inbox.unread(), daemon_is_running(desk.mind)) == ([], False)


def test_a_long_write_holds_up_no_reminder_and_a_broken_setting_no_commit(run, desk, home, only, eventually):
    only()
    run("remind", "in 1 second to oil the gate")
    run("remind", "in 3 seconds to shut the gate")
    shown = []
    with showing_deliveries(desk.mind, shown.append):
        with desk.mind.lock("write"):
            (home / "memory/kiln.md").write_text("- Cone 6\n")
            eventually(lambda: len(shown) == 2)
        eventually(lambda: desk.mind.git.show("HEAD", "memory/kiln.md"))
        (home / "nightdesk.yaml").write_text("rhythm: [\n")
        eventually(lambda: desk.mind.git.show("HEAD", "nightdesk.yaml") == b"rhythm: [\n")
        eventually(lambda: any("nightdesk.yaml" in text for text in shown))


@pytest.fixture
def owner(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "owner"))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "not-for-unit-files")
    return tmp_path / "owner"


def test_a_systemd_unit(run, home, owner, program, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    calls = program("systemctl")
    run("service", "install")
    (unit,) = owner.glob(".config/systemd/user/*")
    assert f'"daemon" "--home" "{home}"' in unit.read_text()
    assert "not-for-unit-files" not in unit.read_text()
    assert f"--user enable {unit.name}" in calls()
    assert run("service", "status", "--json").json["installed"]
    run("service", "uninstall")
    assert (unit.exists(), f"--user disable --now {unit.name}" in calls()) == (False, True)
    program("systemctl", "echo Failed to connect to bus >&2; exit 1")
    refused = run("service", "install")
    assert (refused.code, "nightdesk tick" in refused.err, unit.exists()) == (1, True, False)


def test_a_launchd_agent(run, home, owner, program, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    calls = program("launchctl")
    run("service", "install")
    (agent,) = owner.glob("Library/LaunchAgents/*")
    keys = str(owner / ".config/nightdesk/environment")
    assert plistlib.loads(agent.read_bytes())["ProgramArguments"][-5:] == [
        "daemon",
        "--variables",
        keys,
        "--home",
        str(home),
    ]
    assert calls()[-1].startswith("bootstrap gui/")
    run("service", "uninstall")
    assert not agent.exists()
