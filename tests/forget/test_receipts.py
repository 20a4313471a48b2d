"""Forgetting in a log that has receipts, and the lines of two conversations in turn."""

import pytest

from forgetting import put
from nightdesk.store.records import PROGRAM

LOG = "memory/2026-03-01.md"
LINES = """\
- 09:00 you: Remind me to ring Quillfeather <!-- id:m1 chat:kestrel -->
- 09:00 you: Put rye on the list <!-- chat:plover -->
- 09:01 program: Reminder set for noon <!-- chat:kestrel -->
- 09:01 program: Added rye <!-- chat:plover -->
- 09:02 program: One reminder is open <!-- from:m1 chat:kestrel -->
- 09:03 you: What is due? <!-- chat:plover -->
- 09:03 program: At noon: ring Quillfeather <!-- chat:plover -->
- 09:04 bob: I live in Oslo <!-- chat:plover -->
"""


def texts(desk):
    return [entry.text for entry in desk.mind.document(LOG).entries]


def test_a_receipt_goes_with_the_message_that_it_answers_or_when_it_has_the_words(run, desk, home):
    put(home, {LOG: LINES})
    assert run("forget", "Quillfeather", "--yes").code == 0
    assert texts(desk) == ["Put rye on the list", "Added rye", "What is due?", "I live in Oslo"]


@pytest.mark.parametrize("word", ["program", "kestrel"])
def test_the_logs_own_bookkeeping_is_not_text_to_forget(run, desk, home, word):
    put(home, {LOG: LINES})
    run("forget", word, "--yes")
    assert (home / LOG).read_text() == LINES


def test_another_speaker_is_forgotten_by_name(run, desk, home):
    put(home, {LOG: LINES})
    assert run("forget", "bob", "--yes").code == 0
    assert len(texts(desk)) == 7 and "I live in Oslo" not in texts(desk)


def test_the_receipt_of_a_real_turn_goes_though_it_lacks_the_words(run, desk, home):
    run("ask", "Please add rye flour to my shopping list", now="2026-03-01T09:00")
    _, receipt = desk.mind.document(LOG).entries
    assert receipt.speaker == PROGRAM and "please" not in receipt.text.lower()
    assert run("forget", "Please add", "--yes").code == 0
    assert "rye" not in ((home / LOG).read_text() if (home / LOG).exists() else "")
