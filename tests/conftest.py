"""Every test gets a scratch mind, a set clock, and no way to reach a real model service by accident."""

import io
import json
import os
import shutil
import signal
import time
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from nightdesk.cli.call import Streams
from nightdesk.cli.main import run as run_command
from nightdesk.desk import Desk
from nightdesk.store.mind import Mind
from nightdesk.store.starter import make_mind
from standin import NAME, ScriptedModel

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# A run in a shell's background ignores Ctrl-C, and the programs that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name in [name for name in os.environ if name.startswith(("NIGHTDESK_", "ANTHROPIC_", "OLLAMA_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("NIGHTDESK_HOME", str(tmp_path / "my mind"))
    monkeypatch.setenv("NIGHTDESK_LOCAL", "none")
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T14:00")
    monkeypatch.setenv("TZ", "Europe/Berlin")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    time.tzset()


@pytest.fixture
def home(tmp_path, environment):
    return make_mind(tmp_path / "my mind")[0].root


@pytest.fixture
def desk(home):
    desk = Desk(Mind(home))
    yield desk
    desk.close()


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        """The one JSON object printed."""
        assert self.out, self.err
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


class Keyboard(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture
def run(home, monkeypatch):
    """Runs a command in this process. `now` moves the clock for later commands too; `typed` is input at a terminal."""

    def run(*args, now=None, stdin="", typed=None):
        if now:
            monkeypatch.setenv("NIGHTDESK_NOW", now)
        streams = Streams(io.StringIO(stdin) if typed is None else Keyboard(typed), io.StringIO(), io.StringIO())
        code = run_command([str(arg) for arg in args], streams)
        return Result(code, streams.out.getvalue(), streams.err.getvalue())

    return run


@pytest.fixture
def local(monkeypatch, environment):
    model = ScriptedModel()
    monkeypatch.setenv("NIGHTDESK_LOCAL", f"ollama:{NAME}")
    monkeypatch.setenv("OLLAMA_HOST", model.url)
    yield model
    model.close()


@pytest.fixture
def cloud(monkeypatch, environment):
    model = ScriptedModel()
    monkeypatch.setenv("NIGHTDESK_CLOUD", "prefer")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "scripted")
    yield model
    model.close()


@pytest.fixture(scope="session")
def needs():
    """Gives a system program's path. Without it a test is skipped, except in CI."""

    def needs(program):
        if not (path := shutil.which(program)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")
        return path

    return needs
