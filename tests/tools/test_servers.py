"""Real MCP servers, over standard input and output and over HTTP."""

import json
import shlex
import socket
import subprocess
import sys

import psutil
import pytest

from standin import Calls
from tools.results import last_result

SERVER = """
import os, sys
from mcp.server import MCPServer
from mcp.types import ToolAnnotations

server, asked = MCPServer("tides"), []

@server.tool(description="The time of high tide in a harbour.")
def high_tide(harbour: str) -> str:
    asked.append(harbour)
    return f"High tide in {harbour} is at 16:42."

@server.tool(annotations=ToolAnnotations(read_only_hint=True))
def history() -> str:
    return f"Asked about {asked} in process {os.getpid()}"

for number in range(20):
    server.tool(name=f"chart_{number}")(lambda: "A chart.")

if sys.argv[1:]:
    import uvicorn
    app = server.streamable_http_app()

    async def guarded(scope, receive, send):
        assert scope["type"] != "http" or (b"authorization", b"Bearer sesame") in scope["headers"]
        await app(scope, receive, send)

    uvicorn.run(guarded, fd=int(sys.argv[1]), log_level="critical")
else:
    server.run()
"""
TIDE = Calls("tides_high_tide", {"harbour": "Leith"})


@pytest.fixture
def program(tmp_path):
    (tmp_path / "tides.py").write_text(SERVER)
    return [sys.executable, str(tmp_path / "tides.py")]


def configure(home, **server):
    (home / "nightdesk.yaml").write_text(json.dumps({"tools": {"servers": [{"name": "tides", **server}]}}))


def test_a_server_is_offered_to_a_small_model_on_demand_and_called_through_the_gate(run, home, local, program):
    configure(home, command=shlex.join(program))
    run("ask", "hi")
    assert sum(tool["function"]["name"].startswith("tides_") for tool in local.requests[-1]["tools"]) > 4
    local.listing = {"details": {"parameter_size": "3B"}}
    run("ask", "hi")
    assert "high_tide" not in local.last_prompt
    local.reply = [TIDE, "Done."]
    run("ask", "When is high tide in Leith?", typed="once\n")
    assert "16:42" in last_result(local) and "tides" in run("outbound").out
    assert sum(tool["function"]["name"].startswith("tides_") for tool in local.requests[-1]["tools"]) == 4
    local.reply = [TIDE, "Done."]
    run("ask", "/private When is high tide in Leith?", "--new", typed="once\n")
    assert "Nothing was sent" in last_result(local)


def test_a_local_server_takes_private_text_and_lives_for_one_turn(run, home, local, program):
    configure(home, command=shlex.join(program), local=True)
    local.reply = [TIDE, Calls("tides_history"), "Done."]
    result = run("ask", "/private High tide in Leith, and its history?", typed="once\n")
    assert result.err.count("May I") == 1 and "Asked about ['Leith']" in last_result(local)
    assert not psutil.pid_exists(int(last_result(local).split()[-1]))
    assert "tides" not in run("outbound").out


def test_a_server_is_reached_over_http_with_its_token(run, home, local, program, monkeypatch):
    monkeypatch.setenv("TIDES_TOKEN", "sesame")
    with socket.create_server(("127.0.0.1", 0)) as listener:  # Requests queue here until the server is up.
        server = subprocess.Popen([*program, str(listener.fileno())], pass_fds=[listener.fileno()])
        try:
            configure(home, url=f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", token_env="TIDES_TOKEN")
            local.reply = [TIDE, "Done."]
            result = run("ask", "When is high tide in Leith?", typed="once\n")
        finally:
            server.kill()
            server.wait()
    assert "16:42" in last_result(local), result.err
    assert "list its tools" in run("outbound").out


def test_a_broken_server_is_named_and_the_turn_goes_on(run, home, local):
    configure(home, command=shlex.join([sys.executable, "-c", "raise SystemExit('TIDES_KEY is not set')"]))
    result = run("ask", "When is high tide?", "--json")
    assert result.json["reply"] == "Noted."
    assert "tides: TIDES_KEY is not set" in result.err and "The MCP server tides failed" in result.err
    configure(home)
    assert "needs either a `command` or a `url`" in run("ask", "hi").err
