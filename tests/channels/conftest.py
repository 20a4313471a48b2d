"""A paired Telegram on loopback."""

import pytest

from pocket import Phone
from telegram_standin import GROUP, OWNER, TOKEN, ScriptedTelegram


@pytest.fixture
def configure(home, request):
    def configure(**values):
        values = {"api": request.getfixturevalue("server").url, "owner": OWNER, "groups": [GROUP]} | values
        lines = "".join(f"    {name}: {value}\n" for name, value in values.items())
        others = "rhythm:\n  desktop_notifications: false\ndesktop:\n  speech_language: en\n"
        (home / "nightdesk.yaml").write_text(f"{others}channels:\n  telegram:\n{lines}")

    return configure


@pytest.fixture
def server():
    server = ScriptedTelegram()
    yield server
    server.close()


@pytest.fixture
def telegram(server, configure, monkeypatch):
    monkeypatch.setenv("TELEGRAM_BOT_TOKEN", TOKEN)
    configure()
    return server


@pytest.fixture
def phone(telegram, local, desk):
    return Phone(desk, telegram)


@pytest.fixture
def files_with(home):
    """The files of the mind and its run state that hold a text."""

    def files_with(text):
        files = (file for file in home.rglob("*") if file.is_file())
        return [file.relative_to(home).as_posix() for file in files if text.encode() in file.read_bytes()]

    return files_with
