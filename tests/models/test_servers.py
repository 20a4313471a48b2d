"""Ollama and OpenAI-compatible servers: pulling, tools, images, and servers that misbehave."""

import json
import threading

import pytest

from nightdesk.models.protocol import Image, Message, ModelError, Request
from nightdesk.privacy.labels import fixed
from standin import NAME, Calls


def events(*deltas, finish="stop"):
    choices = [{"delta": delta} for delta in deltas] + [{"delta": {}, "finish_reason": finish}] * bool(finish)
    return ": ping\n\n" + "".join(f"data: {json.dumps({'choices': [c]})}\n\n" for c in choices) + "data: [DONE]\n\n"


@pytest.fixture
def server(serve, monkeypatch):
    server = serve({"/v1/models": {"data": [{"id": "text-embedder"}, {"id": "chatty", "max_model_len": 4096}]}})
    monkeypatch.setenv("NIGHTDESK_LOCAL", "server")
    monkeypatch.setenv("NIGHTDESK_SERVER_URL", f"{server.url}/v1")
    return server


def test_a_tool_call_in_fragments_is_run_and_answered(run, server, configure, monkeypatch):
    configure(models={"tools": "all"})
    monkeypatch.setenv("NIGHTDESK_SERVER_KEY", "sesame")
    run("remember", "The boat is moored at Quillhaven")
    replies = []

    def chat(request):
        if replies:
            return events({"content": "At "}, {"content": "the quay."})
        replies.append(tool := next(t["function"] for t in request.json["tools"] if "search" in t["function"]["name"]))
        start = {"index": 0, "id": "c1", "function": {"name": tool["name"], "arguments": '{"query": '}}
        rest = {"index": 0, "function": {"arguments": '"boat"}'}}
        return events({"tool_calls": [start]}, {"tool_calls": [rest]}, finish="tool_calls")

    server.routes["/v1/chat/completions"] = chat
    assert run("ask", "Search your memory: where is the boat?", "--json").json["reply"] == "At the quay."
    last = server.seen[-1]
    assert (last.json["model"], last.headers["Authorization"]) == ("chatty", "Bearer sesame")
    assert last.json["messages"][-1]["tool_call_id"] == "c1"
    assert "Quillhaven" in last.json["messages"][-1]["content"]


@pytest.mark.parametrize("knows_none", [True, False])
def test_lm_studio_is_told_not_to_think_and_qwen3_gets_its_sampling(run, server, knows_none):
    def chat(request):
        if "reasoning_effort" in request.json and not knows_none:
            return 400, {}, {"error": {"message": "Invalid 'reasoning_effort' value: 'none'."}}
        if "reasoning_effort" not in request.json and knows_none:
            return events({"reasoning_content": "Let me see"}, finish="length")
        return events({"content": "By gates."})

    listed = {"data": [{"id": "qwen/qwen3-8b", "owned_by": "organization_owner"}]}
    server.routes |= {"/v1/models": listed, "/v1/chat/completions": chat, "*": {"error": "Unexpected endpoint"}}
    assert run("ask", "Explain how a canal lock works", "--json").json["reply"] == "By gates."
    sent = server.seen[-1].json
    assert [sent[name] for name in ("temperature", "top_p", "top_k", "presence_penalty")] == [0.7, 0.8, 20, 1.5]


def test_a_vllm_with_no_tool_parser_gets_the_tools_in_the_prompt(run, server, configure):
    def chat(request):
        if "tools" in request.json:
            said = '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'
            return 400, {}, {"error": {"message": said, "type": "BadRequestError", "code": 400}}
        assert "search_memory" in request.json["messages"][0]["content"]
        if "<tool_response>" in request.json["messages"][-1]["content"]:
            return events({"content": "At the quay."})
        return events({"content": '<tool_call>{"name": "search_memory", "arguments": {"query": "boat"}}</tool_call>'})

    configure(models={"tools": "all"})
    run("remember", "The boat is moored at Quillhaven")
    server.routes |= {"/v1/models": {"data": [{"id": "big", "owned_by": "vllm"}]}, "/v1/chat/completions": chat}
    assert run("ask", "Search your memory: where is the boat?", "--json").json["reply"] == "At the quay."
    assert ["tools" in each.json for each in server.seen if each.json] == [True, False, False]
    assert "Quillhaven" in server.seen[-1].json["messages"][-1]["content"]


def test_the_servers_own_context_limit_is_kept(run, server):
    assert "chatty on the server" in run("models").out
    assert "4,096 tokens" in run("models").out


def test_a_model_that_the_server_lacks_is_explained(run, server, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_LOCAL", "server:other")
    result = run("models")
    assert result.code == 1
    assert "it offers: text-embedder, chatty" in result.out


@pytest.mark.parametrize(
    "answer",
    [
        events({"content": "Half a"}, finish=None),
        "<html>Welcome</html>",
        "data: [1, 2]\n\n",
        'data: {"choices": [7]}\n\n',
        'data: {"error": {"message": "out of memory"}}\n\n',
        (503, {}, "busy"),
    ],
)
def test_a_broken_answer_is_an_error_and_not_a_reply(server, desk, answer):
    server.routes["/v1/chat/completions"] = answer
    with pytest.raises(ModelError, match="chatty"):
        desk.models.local().complete(Request("test", (Message("user", fixed("Hello")),)))


def test_a_silent_server_times_out(server, run, configure):
    configure(models={"timeout": 0.2})
    over = threading.Event()
    server.routes["/v1/chat/completions"] = lambda request: over.wait(60) and ""
    result = run("ask", "Write a haiku about rain")
    over.set()
    assert result.code == 1
    assert "models.timeout" in result.err


def test_a_missing_model_is_pulled_once(run, serve, monkeypatch):
    proxy, have = serve({}), []

    def pull(request):
        have.append({"name": request.json["model"]})
        steps = [{"status": "pulling", "total": 4_000_000, "completed": done} for done in (0, 4_000_000)]
        return "".join(json.dumps(step) + "\n" for step in [{"status": "manifest"}, *steps, {"status": "success"}])

    routes = {"/api/version": {"version": "0.24.0"}, "/api/tags": lambda request: {"models": have}}
    server = serve(routes | {"/api/show": {}, "/api/pull": pull})
    variables = {"NIGHTDESK_LOCAL": "auto", "OLLAMA_HOST": server.url, "OLLAMA_API_KEY": "k", "HTTP_PROXY": proxy.url}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert run("models").code == 1
    assert "Pulling" in run("models", "--fetch").err
    assert run("models", "--fetch").code == 0
    assert (have, proxy.seen) == ([{"name": "qwen3:4b-instruct"}], [])
    assert not any("Authorization" in request.headers for request in server.seen)


def test_auto_uses_an_installed_model_when_the_pull_fails(run, local, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_LOCAL", "auto")
    local.status = 500
    assert f"Using {NAME} instead" in run("models", "--fetch").err


def test_auto_without_ollama_is_the_embedded_engine(run, dead_address, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_LOCAL", "auto")
    monkeypatch.setenv("OLLAMA_HOST", dead_address)
    assert "embedded" in run("models").out


@pytest.mark.parametrize(
    "listing", [{"capabilities": ["completion"]}, {"details": {"parameter_size": "1.7B"}}], ids=["no template", "tiny"]
)
def test_a_model_that_cannot_use_tools_is_offered_none(run, local, listing):
    local.listing = listing
    assert run("ask", "Search your memory for the boat").code == 0
    assert "tools" not in local.requests[0]


def test_a_tool_call_in_a_cut_reply_does_not_count(local, desk):
    local.reply, local.cut = Calls("write_file", {"path": "a.md"}), True
    reply = desk.models.local().complete(Request("test", (Message("user", fixed("Hello")),)))
    assert (reply.stop, reply.message.tool_calls) == ("cut", ())


def test_images_go_only_to_a_model_that_sees(local, desk):
    request = Request("test", (Message("user", fixed("What is this?"), (Image(b"png"),)),))
    with pytest.raises(ModelError, match="cannot see"):
        desk.models.local().complete(request)
    local.capabilities.append("vision")
    desk.models.unload()
    assert desk.models.local().complete(request).message.content.private
    assert local.requests[0]["messages"][0]["images"] == ["cG5n"]


@pytest.mark.parametrize("value", ["olama:x", "embedded:x"])
def test_an_unknown_engine_is_explained(run, monkeypatch, value):
    monkeypatch.setenv("NIGHTDESK_LOCAL", value)
    result = run("models")
    assert result.code == 1
    assert "Choose one of" in result.err
