"""The conversation: in a pipe, and in a real terminal."""

import os
import subprocess
import sys
import threading
import time

import pytest


def test_a_piped_conversation_with_slash_commands(run, home, local):
    typed = "/remember my sister's cat is called Pepper\n/search sister's cat -k 1\n/nonsense\nhi\n/new\nhello\n/quit\nunheard\n"
    result = run(stdin=typed)
    assert result.code == 0 and "\x1b" not in result.out
    assert result.out.count("my sister's cat is called Pepper") == 2 and result.out.count("Noted.") == 2
    assert "There is no command /nonsense" in result.err
    assert len(local.requests[1]["messages"]) == 2 and not local.saw("unheard")


def test_forget_that_asks_and_erases_the_last_exchange(run, home, local):
    local.reply = "Good luck at the docks."
    run("ask", "I am thinking of buying the Marigold")
    assert "Nothing was erased" in run("ask", "forget that", typed="no\n").out
    assert "Marigold" in run("ask", "forget that", typed="yes\n").err
    kept = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file() and ".git" not in path.parts)
    assert b"Marigold" not in kept and b"the docks" not in kept


def test_each_line_of_input_gets_one_line_of_output(run, local):
    answers = run("ask", "-", "--json", stdin="hi\n\nhello\n").json_lines
    assert [answer.get("reply") for answer in answers] == ["Noted.", None, "Noted."]


def test_help_imports_nothing_heavy():
    code = "import sys; from nightdesk.cli.parser import build_parser; build_parser(); print(*sys.modules)"
    loaded = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert "argparse" in loaded and not loaded & {
        "numpy",
        "yaml",
        "rich",
        "httpx2",
        "chromadb",
        "anthropic",
        "onnxruntime",
    }


class Terminal:
    def __init__(self, *args):
        pty = pytest.importorskip("pty")
        self.master, slave = pty.openpty()
        take_terminal = (
            "import fcntl, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); from nightdesk.cli.main import main; main()"
        )
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "100", "NO_COLOR": "1", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", take_terminal, *args],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
            start_new_session=True,
        )
        os.close(slave)
        self.shown, self.read_to = "", 0
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        try:
            while chunk := os.read(self.master, 4096):
                self.shown += chunk.decode(errors="replace")
        except OSError:
            return

    def type(self, keys):
        os.write(self.master, keys.encode())

    def wait_for(self, *texts):
        for text in texts:
            deadline = time.monotonic() + 120
            while (at := self.shown.find(text, self.read_to)) < 0:
                assert time.monotonic() < deadline, f"{text!r} never showed: {self.shown[-1500:]!r}"
                time.sleep(0.02)
            self.read_to = at + len(text)


def test_a_terminal_takes_a_paste_and_ctrl_c_loses_nothing(home, local):
    thinking, release = threading.Event(), threading.Event()

    def hang(_):
        thinking.set()
        release.wait(120)
        return "Too late."

    local.reply = ["**Bold** [/notes] <b>tag</b>", hang]
    terminal = Terminal()
    try:
        terminal.wait_for("you>")
        terminal.type("\x1b[200~first line\rsecond line\x1b[201~\r")
        terminal.wait_for("[/notes] <b>tag</b>", "[local", "you>")
        terminal.type("a slow question\r")
        assert thinking.wait(120)
        terminal.type("\x03")
        terminal.wait_for("Stopped", "you>")
        terminal.type("\x04")
        assert terminal.process.wait(120) == 0
    finally:
        release.set()
        terminal.process.kill()
    log = (home / "memory/2026-03-02.md").read_text()
    assert "you: first line\n  second line" in log and "you: a slow question" in log
    assert "**Bold**" not in terminal.shown and "Traceback" not in terminal.shown
