"""Markdown becomes styles, long text becomes parts, and nothing is lost on the way."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.channels.protocol import Button, Outbound, Style
from nightdesk.channels.splitting import split, units
from nightdesk.channels.styling import styled


@pytest.mark.parametrize(
    "text",
    [
        "2*3*4 is 24",
        "<b>x</b> & a_b_c &amp;",
        r"C:\temp\_x",
        "see __init__.py",
        "[1]: https://example.com",
        "a\nb\n\nc",
    ],
)
def test_what_is_no_markup_stays(text):
    assert styled(text) == (text, ())


def test_markdown_becomes_styles_and_a_link_shows_its_address():
    text, styles = styled("# Plan\n\n3. **go** to [it](https://example.com/a)\n   - `x*y`\n\n```py\na < b\n```")
    assert text == "Plan\n\n3. go to it (https://example.com/a)\n   • x*y\n\na < b"
    shown = [(style.kind, text[style.start : style.end]) for style in styles]
    assert shown == [("bold", "Plan"), ("bold", "go"), ("code", "x*y"), ("pre", "a < b")]


@settings(max_examples=100)
@given(st.text("a .\n😀*`#>-[]()", max_size=80), st.integers(2, 30))
def test_parts_fit_and_lose_nothing(markdown, limit):
    text, _ = styled(markdown)
    assert text.count("😀") >= markdown.count("😀") or "```" in markdown  # a fence's language is dropped
    parts = split(Outbound("m", "1", text, (Style("bold", 0, len(text)),), (Button("Done", "/done"),)), limit)
    assert "".join("".join(part.text for part in parts).split()) == "".join(text.split())
    assert all(units(part.text) <= limit and part.styles == (Style("bold", 0, len(part.text)),) for part in parts)
    assert [bool(part.buttons) for part in parts] == [part is parts[-1] for part in parts]


def test_a_long_reply_arrives_whole_with_its_styles_in_place(phone, local):
    local.reply = "😀 **Start** " + "Many words follow here. " * 200 + "The `end`."
    phone.ask("Tell me a long story about a lighthouse")
    first, last = phone.server.sent
    assert first["entities"] == [{"type": "bold", "offset": 3, "length": 5}] and first["text"].endswith("here. ")
    assert last["text"].endswith("The end.") and last["entities"][0]["type"] == "code"
