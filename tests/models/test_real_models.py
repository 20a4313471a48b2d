"""Conversations with a real 135M model: embedded, on Ollama, and through the anthropic client."""

import psutil
import pytest

from nightdesk.models.embedded.prompt_cache import folder_of
from nightdesk.models.protocol import Message, ModelError, Request, ToolSpec
from nightdesk.privacy.labels import fixed

COLOUR = {
    "type": "object",
    "properties": {"colour": {"type": "string", "enum": ["red", "green"]}},
    "required": ["colour"],
}


PAINT = {"tools": (ToolSpec("paint", "Paints it.", COLOUR),), "must_call": True}


def asking(text, **options):
    return Request("test", (Message("user", fixed(text)),), **options)


@pytest.fixture
def on_ollama(real_ollama, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_LOCAL", "ollama:tiny")
    monkeypatch.setenv("OLLAMA_HOST", real_ollama)


@pytest.fixture(params=["embedded", "on_ollama"])
def engine(request):
    request.getfixturevalue(request.param)


def test_a_conversation_answers_from_memory(engine, run, home):
    run("remember", "My dog is called Biscuit")
    first = run("ask", "What is my dog's name?", "--json").json
    second = run("ask", "Say his name again.", "--json").json
    assert (first["route"], second["route"]) == ("local", "local")
    assert "biscuit" in first["reply"].lower()
    assert second["reply"].split()[0] in (home / "memory/2026-03-02.md").read_text()
    assert run("outbound", "--json").json["calls"] == []


def test_it_streams_fills_a_schema_and_never_truncates(engine, desk):
    model, pieces = desk.models.local(), []
    assert not model.can_use_tools

    reply = model.complete(asking("Tell me a long story.", max_tokens=8), pieces.append)
    assert len(pieces) > 1
    assert "".join(pieces) == reply.message.content.text
    assert (reply.stop, reply.usage.output_tokens) == ("cut", 8)

    answer = desk.models.ask("test", "Name the colour, as JSON.", [fixed("Grass is green.")], COLOUR)
    assert answer.data["colour"] in ("red", "green")

    with pytest.raises(ModelError, match="context"):
        model.complete(asking("word " * 9000))


def test_a_model_without_tools_can_be_made_to_call_one(engine, desk):
    (call,) = desk.models.local().complete(asking("Paint it like grass.", **PAINT)).message.tool_calls
    assert (call.name, call.arguments["colour"] in ("red", "green")) == ("paint", True)


def test_a_call_is_begun_in_the_models_own_format(embedded, tiny_model, desk, tmp_path, monkeypatch):
    (tmp_path / "SmolLM3-like.gguf").symlink_to(tiny_model)
    (desk.mind.root / "nightdesk.yaml").write_text(f"models:\n  embedded: {tmp_path}/SmolLM3-like.gguf\n")
    monkeypatch.delenv("NIGHTDESK_EMBEDDED")
    model, sent = desk.models.local(), []
    stream = model.link.stream
    model.link.stream = lambda path, body, *rest: sent.append(body) or stream(path, body, *rest)
    (call,) = model.complete(asking("Paint it like grass.", **PAINT)).message.tool_calls
    assert call.arguments["colour"] in ("red", "green")
    assert sent[-1]["prompt"].endswith('<tool_call>\n{"name": "paint", "arguments":')


def test_the_anthropic_client_holds_a_conversation_with_ollama(real_ollama, run, configure, monkeypatch):
    configure(cloud={"mode": "prefer", "model": "terse", "base_url": f"http://{real_ollama}"})
    monkeypatch.setenv("ANTHROPIC_API_KEY", "unused")
    replies = [run("ask", text, "--json").json for text in ("What is the capital of France?", "And of Italy?")]
    assert [reply["route"] for reply in replies] == ["cloud", "cloud"]
    assert all(reply["reply"].strip() for reply in replies)
    calls = run("outbound", "--json", "--payload").json["calls"]
    assert all(call["tokens"] > 20 for call in calls)
    assert "capital of France" in calls[1]["payload"]


def test_auto_finds_a_running_ollama(real_ollama, run, configure, monkeypatch):
    configure(models={"ollama_model": "tiny", "ollama_host": real_ollama})
    monkeypatch.setenv("NIGHTDESK_LOCAL", "auto")
    assert f"tiny:latest on Ollama at {real_ollama}" in run("models").out


def test_the_embedded_engine_opens_no_port_and_leaves_no_socket(embedded, desk):
    def listening():
        return {c.laddr for c in psutil.Process().net_connections("inet") if c.status == psutil.CONN_LISTEN}

    before = listening()
    engine_socket = desk.models.local().link.target
    assert listening() <= before
    assert engine_socket.parent.stat().st_mode & 0o077 == 0
    desk.models.unload()
    assert not engine_socket.parent.exists()


def test_a_cold_engine_does_not_read_the_conversation_again(embedded, desk):
    request = asking("Here is a list of birds: " + "wren, owl, finch, " * 10, max_tokens=1)
    desk.models.local().complete(request)
    desk.models.local().complete(asking("Paint it like grass.", **PAINT))
    desk.models.ask("test", "Name the colour, as JSON.", [fixed("Grass is green.")], COLOUR)
    desk.models.unload()

    model = desk.models.local()
    parse, events = model.link.parse, []
    model.link.parse = lambda data: events.append(parse(data)) or events[-1]
    model.complete(request)
    usage = next(event["usage"] for event in events if event.get("usage"))
    assert usage["prompt_tokens_details"]["cached_tokens"] >= usage["prompt_tokens"] - 1


def test_forgetting_removes_the_saved_prompt(embedded, desk, run):
    run("remember", "The spare key is under the Thornwick gnome")
    desk.models.local().complete(asking("The spare key is under the Thornwick gnome", max_tokens=1))
    assert list(folder_of(desk.mind).glob("*"))
    assert run("forget", "Thornwick", "--yes").code == 0
    assert not list(folder_of(desk.mind).glob("*"))


def test_an_interrupted_reply_leaves_the_engine_usable(embedded, desk):
    def interrupt(text):
        raise KeyboardInterrupt

    model = desk.models.local()
    with pytest.raises(KeyboardInterrupt):
        model.complete(asking("Tell me a long story."), interrupt)
    assert "Paris" in model.complete(asking("What is the capital of France?", max_tokens=12)).message.content.text


def test_a_damaged_model_file_is_explained(tiny_model, desk, tmp_path, monkeypatch):
    with tiny_model.open("rb") as whole:
        (tmp_path / "half.gguf").write_bytes(whole.read(5_000_000))
    monkeypatch.setenv("NIGHTDESK_LOCAL", "embedded")
    (desk.mind.root / "nightdesk.yaml").write_text(f"models:\n  embedded: {tmp_path}/half.gguf\n")
    assert desk.models.local() is None
    assert "half.gguf: it is damaged" in desk.models.local_problem
