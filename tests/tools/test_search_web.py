"""Web search, against a stand-in for SearXNG on loopback."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest

from standin import Calls
from tools.results import last_result

RESULTS = {"results": [{"title": "Tide tables", "url": "https://tides.example/a", "content": "High water at noon"}]}


@pytest.fixture
def searxng(home):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.queries.append(parse_qs(urlsplit(self.path).query))
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.body.encode())

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.queries, server.status, server.body = [], 200, json.dumps(RESULTS)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    (home / "nightdesk.yaml").write_text(f"tools:\n  searxng: http://127.0.0.1:{server.server_port}/\n")
    yield server
    server.shutdown()
    server.server_close()


def search(run, local, message="search the web for tide tables", query="tide tables"):
    local.reply = [Calls("search_web", {"query": query}), "Fine."]
    run("ask", message)
    return last_result(local)


def test_results_are_outside_text_and_the_query_is_in_the_ledger(run, local, searxng):
    result = search(run, local)
    assert all(part in result for part in ("Outside text", "Tide tables", "https://tides.example/a", "High water"))
    assert searxng.queries == [{"q": ["tide tables"], "format": ["json"]}]
    assert "SearXNG" in run("outbound").out


def test_a_private_query_is_not_sent_even_to_loopback(run, local, searxng):
    assert "Nothing was sent" in search(run, local, "/private search the web for tide tables")
    assert not searxng.queries


def test_only_the_owners_own_words_escape_a_private_conversation(run, local, searxng):
    run("ask", "/private my boat is called Larkspur")
    assert "Nothing was sent" in search(run, local, query="tide tables Larkspur")
    assert "High water" in search(run, local)
    assert len(searxng.queries) == 1


@pytest.mark.parametrize(
    ("status", "body", "advice"), [(403, "", "search.formats"), (200, "<html>", "tools.searxng"), (500, "", "500")]
)
def test_failures_name_their_remedy(run, local, searxng, status, body, advice):
    searxng.status, searxng.body = status, body
    assert advice in search(run, local)


def test_it_is_not_offered_without_an_address(run, local):
    run("ask", "search the web for tide tables")
    assert local.requests and "search_web" not in json.dumps(local.requests)
