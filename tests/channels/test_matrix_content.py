"""What needs no homeserver: Matrix's HTML, mentions, and what is refused before anything is sent."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import lxml.etree
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.body import extras
from nightdesk.channels.matrix.account import in_words
from nightdesk.channels.matrix.content import as_html, content_of, message_of
from nightdesk.channels.protocol import Inbound, Outbound, Style, Unreachable
from nightdesk.channels.styling import styled
from nightdesk.privacy.gate.matrix_api import Homeserver

ME = "@desk:home.example"
PIECES = ["**", "*", "`", "~~", "\n```\n", "\n> ", "\n", "\n\n", " ", "a", "<img src=x>", "&amp;", "[b](c:d)", "🦀"]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_html_is_well_formed_and_says_only_the_text(markdown):
    text, styles = styled(markdown)
    tree = lxml.etree.fromstring(f"<p>{as_html(text, list(styles)).replace('<br>', '&#10;')}</p>")
    assert "".join(tree.itertext()) == text and not any(tag.attrib for tag in tree.iter())
    assert {tag.tag for tag in tree.iter()} <= {"p", "strong", "em", "del", "code", "pre", "blockquote"}


def test_the_styles_go_where_they_would_make_an_event_too_large():
    content = content_of(Outbound("1", "!a", "語" * 4000, tuple(Style("bold", at, at + 1) for at in range(0, 4000, 2))))
    assert content["body"] == "語" * 4000 and len(json.dumps(content)) < 40_000


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ({"body": f"{ME}: !done 12ab"}, ("/done 12ab", True)),
        ({"body": f"ask {ME}.evil or x{ME}"}, (f"ask {ME}.evil or x{ME}", False)),
        ({"body": "hello", "m.mentions": {"user_ids": [ME]}}, ("hello", True)),
        ({"body": "!!! no", "m.mentions": {"user_ids": ME}, "m.relates_to": 7}, ("!!! no", False)),
        ({"body": f"> <@b:c> ask {ME}\n\nno", "m.relates_to": {"m.in_reply_to": {"event_id": "$1"}}}, ("no", False)),
        ({"body": "geo:1,2", "msgtype": "m.location"}, ("", False)),
        ({"body": "* edited", "m.relates_to": {"rel_type": "m.replace"}}, None),
        ({"body": ME, "msgtype": "m.notice"}, None),
        ({"body": ["no text"]}, None),
    ],
)
def test_what_an_event_says_and_to_whom(content, expected):
    message = message_of({"msgtype": "m.text"} | content, ME, Inbound("matrix", "1", "@a:b", "!c", "", direct=False))
    assert (message and (message.text, message.addressed)) == expected


@pytest.mark.parametrize(
    ("status", "body", "cause", "wait"),
    [
        (429, '{"errcode": "M_LIMIT_EXCEEDED", "error": "SECRET", "retry_after_ms": 7000}', "M_LIMIT_EXCEEDED", 7),
        (500, '{"errcode": "SECRET"}', "status 500", 0),
        (403, "<h1>SECRET</h1>", "does not answer like", 0),
        (307, "", "does not answer like", 0),
        (200, "[]", "does not answer like", 0),
    ],
)
def test_a_servers_trouble_is_tried_again_and_not_quoted(status, body, cause, wait):
    class Troubled(BaseHTTPRequestHandler):
        def do_GET(self):
            self.wfile.write(f"HTTP/1.0 {status} No\r\nLocation: /elsewhere\r\n\r\n{body}".encode())

    with HTTPServer(("127.0.0.1", 0), Troubled) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(Unreachable, match=cause) as raised, in_words(refused=(403,)):
            Homeserver(f"http://127.0.0.1:{server.server_port}", "SECRET").get("sync")
    assert "SECRET" not in str(raised.value) and raised.value.retry_after == wait


def test_bad_answers_and_settings_are_refused_before_a_password_is_asked(run, home, monkeypatch):
    assert "no Matrix id" in run("channel", "add", "matrix", typed="ada\n").err
    refused = run("channel", "add", "matrix", typed="@ada:home.example\nhttp://home.example\n").err
    assert "must begin with https://" in refused and "password" not in refused
    monkeypatch.setattr(extras, "_installed", lambda requirement: False)
    assert "pip install 'matrix-nio[e2e]" in run("channel", "add", "matrix").err
    for wrong in ("owner: ada", "groups: [home]"):
        (home / "nightdesk.yaml").write_text(f"channels:\n  matrix:\n    {wrong}\n")
        assert "in quotes" in run("channel").err
