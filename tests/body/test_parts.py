"""The body's small rules, which need no display."""

import io
import subprocess
import sys
from importlib import metadata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from nightdesk.body import extras
from nightdesk.body.commands import VERBS, Command, from_reply, from_written, quoted
from nightdesk.body.eyes.locator import locate
from nightdesk.body.eyes.ocr import ScreenPhrase, TextReader, Word
from nightdesk.body.eyes.shapes import find_shapes
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.geometry import Box, Placement
from nightdesk.body.hands.keys import chord
from nightdesk.body.risks import alarm, risk
from nightdesk.body.step_errors import StepFailed


def screen(*lines):
    boxes = [Box(10, 30 * row, 300, 30 * row + 16) for row in range(len(lines))]
    phrases = [
        ScreenPhrase(tuple(Word(w, box) for w in line.split()), box, 95) for line, box in zip(lines, boxes, strict=True)
    ]
    return Sight(Image.new("RGB", (400, 400)), phrases, [], [], [])


@pytest.mark.parametrize(
    ("name", "lines", "found"),
    [
        ("Save", ["Save", "Save your work often"], ["Save"]),
        ("save as", ["Save As…", "Save"], ["Save As…"]),
        ("Zoë's café", ["Zoe's cafe"], ["Zoe's cafe"]),
        ("Preferences", ["Prefernces"], ["Prefernces"]),
        ("Invoice 12", ["Invoice 13"], []),
        ("Subscribe", ["Unsubscribe"], []),
        ("Enable sync", ["Disable sync"], []),
        ("Mark as read", ["Mark as unread"], []),
        ("Edit", ["Exit"], []),
        ("Open", ["Open", "Close", "Open"], ["Open", "Open"]),
    ],
)
def test_names_match_what_a_person_would_mean(name, lines, found):
    assert [target.label for target in locate(screen(*lines), name)] == found


@pytest.mark.parametrize(
    ("command", "lines", "asks"),
    [
        (Command("click", "account"), ["Delete account"], True),
        (Command("click", "Resend"), ["Resend"], True),
        (Command("click", "Löschen"), ["Löschen"], True),
        (Command("click", "Get it"), ["Get it for $4.99"], True),
        (Command("click", "OK"), ["These files will be removed.", "OK"], True),
        (Command("click", "Cancel"), ["Delete these files?", "Cancel"], False),
        (Command("click", "Book now"), ["Book now"], True),
        (Command("click", "Address book"), ["Address book"], False),
        (Command("click", "Settings"), ["Delete", "Settings"], False),
        (Command("write", "Send", "hi"), ["Send"], True),
        (Command("write", "", "ls\n"), [], True),
        (Command("key", "", "shift+delete"), [], True),
        (Command("key", "", "space"), [], True),
        (Command("key", "", "ctrl+s"), [], False),
    ],
)
def test_risk_goes_by_the_screen(command, lines, asks):
    sight = screen(*lines)
    assert bool(risk(command, locate(sight, command.target), sight)) == asks


def test_an_error_with_buttons_alarms_and_one_in_an_article_does_not():
    assert "Upload failed" in alarm(screen("Photos"), screen("Photos", "Upload failed", "Retry"), None)
    assert alarm(screen("News"), screen("News", "Why the harvest failed"), None) is None


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("Page_Down", ("pagedown",)),
        ("page-up", ("pageup",)),
        ("Shift + Control + T", ("ctrl", "shift", "t")),
        ("ctrl-s", ("ctrl", "s")),
        ("ctrl++", ("ctrl", "+")),
    ],
)
def test_key_names(text, keys):
    assert chord(text) == keys


@settings(max_examples=200)
@given(st.sampled_from(VERBS), st.text(), st.text())
def test_any_reply_is_a_miss_or_a_command_that_reads_back(verb, target, text):
    try:
        command = from_reply(f'{{"command": "{verb}", "target": {quoted(target)}, "text": {quoted(text)}}}')
    except StepFailed:
        return
    assert from_written(str(command)) == command


def test_only_what_has_changed_is_read_again(needs, monkeypatch):
    needs("tesseract")
    pages, run = [], subprocess.run

    def counting(command, **options):
        pages.append(Image.open(io.BytesIO(options["input"])).n_frames)
        return run(command, **options)

    def read(top, *lines):
        picture = Image.new("L", (300, 200), 255)
        for row, line in enumerate(lines):
            ImageDraw.Draw(picture).text((20, top + 40 * row), line, fill=0, font_size=18)
        grey = np.asarray(picture)
        return [phrase.text for phrase in reader.read(grey, find_shapes(grey))[0]]

    monkeypatch.setattr(subprocess, "run", counting)
    reader = TextReader("eng")
    read(10, "Harbour", "Lantern", "Meadow")
    assert read(25, "Harbour", "Orchard", "Meadow") == ["Harbour", "Orchard", "Meadow"]
    assert pages == [3, 1]


def test_a_retina_monitor_left_of_the_first_maps_both_ways():
    placement = Placement(Box(-1440, 100, 0, 1000), pixels_per_unit=2.0)
    assert placement.to_desktop((200, 60)) == (-1340, 130)
    assert placement.to_picture((-1340, 130)) == (200, 60)


@pytest.mark.parametrize(
    "message",
    [
        "Click rates are down this week",
        "Fill in this form: Name ___",
        "What is on my desktop calendar?",
        "Type theory is hard",
    ],
)
def test_ordinary_messages_stay_with_the_model(run, local, message):
    assert run("ask", message, "--json").json["reply"] == "Noted."


def test_a_missing_extra_is_offered_by_its_requirements_names(run, local, monkeypatch, tmp_path):
    version = metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "" if name == "soundcard" else version(name))
    refused = run("listen", "memo.wav", typed="no\n")
    assert refused.code == 1 and "Install them now?" in refused.err
    assert "pip install" in refused.err and "soundcard<1" in refused.err.splitlines()[-1]

    record = f"import sys; open({str(tmp_path / 'asked')!r}, 'w').write(' '.join(sys.argv[1:]))"
    monkeypatch.setattr(extras, "installer", lambda wanted: [sys.executable, "-c", record, *wanted])
    run("listen", "memo.wav", typed="yes\n")
    assert (tmp_path / "asked").read_text() == "soundcard<1,>=0.4.6"
    assert "Speech: not installed" in run("doctor").out
