"""The first run asks before it downloads a model, and works meanwhile."""

from types import SimpleNamespace

import pytest

from nightdesk.models import first_download
from nightdesk.models.embedded import files


@pytest.fixture(autouse=True)
def started(monkeypatch, tmp_path, environment):
    """The commands that would have been left running."""
    commands = []
    spawner = SimpleNamespace(Popen=lambda command, **_: commands.append(command), DEVNULL=None)
    monkeypatch.setattr(first_download, "subprocess", spawner)
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(files, "cached", lambda *_: None)
    monkeypatch.setattr(files, "_prepare", lambda *_: pytest.fail("a model was downloaded"))
    monkeypatch.setenv("NIGHTDESK_LOCAL", "embedded")
    return commands


def test_no_means_no_download_and_no_second_question(run, home, started):
    first = run("ask", "remember that the key is under the fern", typed="no\n")
    assert "2.5 GB" in first.err and "seconds for an answer" in first.err
    assert "under the fern" in (home / "MEMORY.md").read_text()
    second = run("ask", "write me a limerick", typed="")
    assert "Download it" not in second.err
    assert "models --fetch" in second.out + second.err
    assert not started


def test_yes_downloads_in_the_background_and_a_turn_does_not_wait(run, started, monkeypatch):
    assert "oat milk" in run("ask", "add oat milk to the shopping list", typed="yes\n").out
    assert len(started) == 1
    (files.cache_folder() / "fetch.log").write_text("Getting it [###   ] 12%\nGetting it [##### ] 81%\n")
    monkeypatch.setattr(first_download, "is_running", lambda: True)
    waiting = run("ask", "write me a limerick", typed="")
    assert "81%" in waiting.out + waiting.err
    assert "your message is logged" in run("ask", "my rash is back #private", typed="").out
    assert len(started) == 1


def test_a_download_that_was_cut_off_is_taken_up_again_without_a_question(run, started):
    first_download.record(first_download.AGREED)
    assert "Download it" not in run("ask", "remember that I like tea", typed="").err
    assert len(started) == 1


def test_fetching_ends_the_wait(run, monkeypatch):
    first_download.record(first_download.DECLINED)
    monkeypatch.setattr(files, "obtain", lambda *_, **__: None)
    run("models", "--fetch")
    assert first_download.answer() is None
