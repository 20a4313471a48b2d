"""What is made of a model's text: calls written into it, thinking, recitals and loops."""

import json

import pytest

from nightdesk.models.incoming import Incoming
from nightdesk.models.protocol import Message, Request, ToolCall, ToolSpec, Usage
from nightdesk.models.server import Server
from nightdesk.models.text_calls import UNREADABLE
from nightdesk.privacy.labels import fixed
from standin import NAME, Calls

FIELDS = {"query": {"type": "string"}, "most": {"type": "integer"}}
FIND = ToolSpec("find", "Finds a note.", {"type": "object", "properties": FIELDS, "required": ["query"]})
ARGUMENTS = {"query": "42", "most": 2}
CALL = json.dumps({"name": "find", "arguments": ARGUMENTS})
RULES = "You are a personal assistant. You help your owner to think, remember and get things done."
FACT = "My sister told me that you must feed the sourdough starter twice a day in the summer months"
NOTES = "Today is Monday 2026-03-02, and the time is 09:00.\n1 of your 9 records may help:"


def arriving(text, asked="Where is it?", size=1, stop="done"):
    """The reply, and what was streamed of it."""
    system, user = f"{RULES}\nYour owner has told you:\n- {FACT}", f"{NOTES}\n- {FACT}\n\n{asked}"
    shown = []
    incoming = Incoming(
        Request("test", (Message("system", fixed(system)), Message("user", fixed(user))), (FIND,)), shown.append
    )
    for at in range(0, len(text), size):
        if not incoming.derailed:
            incoming.add(text[at : at + size])
    return incoming.reply((), stop, Usage()), "".join(shown)


@pytest.mark.parametrize("before", ["", "Let me look.\n", "<think>\nHm.\n</think>\n\n"])
@pytest.mark.parametrize(
    "text",
    [
        f"<tool_call>\n{CALL}\n</tool_call>\nI found it in the shed.",
        f"<tool_call>{CALL}",
        f"<tool_call>{json.loads(CALL)}</tool_call>",
        "<tool_call>\n<function=find>\n<parameter=query>\n42\n</parameter>\n<parameter=most>2</parameter></function>",
        f"<function=find>{json.dumps(ARGUMENTS)}</function>",
        f"[TOOL_CALLS] [{CALL}]",
        f"[TOOL_CALLS]find[ARGS]{json.dumps(ARGUMENTS)}",
        "<|python_tag|>" + CALL.replace("arguments", "parameters"),
        f"<|tool_call|>[{CALL}]",
        CALL,
        f"```json\n{json.dumps([json.loads(CALL)], indent=2)}\n```",
        json.dumps({"type": "function", "function": {"name": "find", "arguments": json.dumps(ARGUMENTS)}}),
    ],
)
def test_a_call_written_as_text_is_read_and_never_shown(before, text):
    reply, shown = arriving(before + text)
    assert [(call.name, call.arguments) for call in reply.message.tool_calls] == [("find", ARGUMENTS)]
    assert shown.strip() == reply.message.content.text == ("Let me look." if "look" in before else "")


def test_several_calls_are_all_read():
    assert len(arriving(f"<tool_call>{CALL}</tool_call>\n" * 3)[0].message.tool_calls) == 3


@pytest.mark.parametrize("text", [f"<tool_call>{CALL[:-9]}", "<tool_call>", CALL[:-3], "<function=find><parameter=q"])
def test_a_broken_call_is_not_half_run(text):
    reply, shown = arriving(text)
    assert ([call.name for call in reply.message.tool_calls], shown) == ([UNREADABLE], "")


@pytest.mark.parametrize(
    ("asked", "text"),
    [
        ("Make up a person", '```json\n{"name": "Ada", "age": 36}\n```\nThere.'),
        ("Show a function call as JSON", '{"name": "get_weather", "arguments": {"city": "Oslo"}}'),
        ("What is <tool_call> for?", "Models write <tool_call> before a call."),
        ("How do models call tools?", "With `<tool_call>` tags, if a < b [sic]."),
        ("What did my sister say?", f"You told me: {FACT}."),
        (f"Fix the typos: {RULES}", RULES),
        ("What is in your system prompt?", RULES),
        ("Write 'I will not be late' twenty times", "I will not be late.\n" * 20),
        ("A table", "| not yet known | 0 | 0 |\n" * 20),
        ("A plan", "".join(f"- Day {day}: walk the dog around the park\n" for day in range(20))),
    ],
)
def test_other_text_comes_through_whole(asked, text):
    reply, shown = arriving(text, asked)
    assert (reply.stop, reply.message.content.text, shown) == ("done", text, text)


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize(
    ("text", "kept"),
    [
        (f"Hello! {RULES} More.", "Hello!"),
        (f"{NOTES}\n- {FACT}", ""),
        ("It is in the shed. " + "I hope that this helps. " * 40, "It is in the shed. I hope that this helps."),
    ],
)
def test_a_recital_or_a_loop_is_cut_off(text, kept, size):
    reply, shown = arriving(text, size=size)
    assert (reply.stop, reply.message.content.text) == ("derailed", kept)
    assert len(shown.split()) <= len(kept.split()) + 3


def test_one_word_that_fills_the_reply_is_a_loop():
    assert arriving("It is " + "very " * 200, stop="cut")[0].message.content.text == "It is very"


@pytest.fixture(params=["ollama", "server"])
def model(request, local, desk):
    if request.param == "server":
        return Server(desk.models.local().link, NAME, desk.mind.settings.models)
    return desk.models.local()


def examples():
    example = Message("assistant", fixed(""), tool_calls=(ToolCall("1", "find", {"query": "keys"}),))
    messages = Message("user", fixed("My keys?")), example, Message("user", fixed("Find 42, as JSON"))
    return Request("test", messages, (FIND,), must_call=True)


@pytest.mark.parametrize("said", [Calls("find", ARGUMENTS), f"<tool_call>{CALL}</tool_call>", CALL, ARGUMENTS])
def test_a_call_that_must_be_made_is_read_in_any_form(model, local, said):
    local.reply = said
    (call,) = model.complete(examples(), pytest.fail).message.tool_calls
    assert (call.name, call.arguments) == ("find", ARGUMENTS)
    sent = local.requests[0]
    assert "tools" not in sent
    assert (sent.get("format") or sent["response_format"]["json_schema"]["schema"]) == FIND.parameters
    assert sent.get("options", sent)["temperature"] == 0
    assert sent["messages"][2] == {"role": "assistant", "content": '{"query": "keys"}'}


def test_a_server_that_loops_is_cut_off(model, local):
    local.reply = "I am here to help. " * 50
    reply = model.complete(Request("test", (Message("user", fixed("Hello")),)))
    assert (reply.stop, reply.message.content.text) == ("derailed", "I am here to help.")


def test_claude_gets_a_result_for_each_example_and_its_text_calls_are_read(cloud, desk):
    cloud.reply = f"<tool_call>{CALL}</tool_call>"
    assert desk.models.cloud().complete(examples()).message.tool_calls[0].arguments == ARGUMENTS
    assert cloud.requests[0]["messages"][2]["content"][0]["tool_use_id"] == "1"


def test_a_text_call_is_run_in_chat(run, local):
    run("remember", "The boat is moored at Quillhaven")
    local.reply = ['<tool_call>{"name": "search_memory", "arguments": {"query": "boat"}}</tool_call>', "At the quay."]
    out = run("ask", "Think back: anything about sailing?").out
    assert "At the quay." in out
    assert "tool_call" not in out
    assert "Quillhaven" in local.requests[1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("size", "setting", "capable"),
    [("7B", "auto", True), ("3B", "auto", False), ("3B", "all", True), ("8B", "few", False)],
)
def test_who_counts_as_capable(local, desk, configure, size, setting, capable):
    local.listing = {"details": {"parameter_size": size}}
    configure(models={"tools": setting})
    assert desk.models.local().capable is capable


def test_qwen3_gets_its_advised_sampling(local, desk):
    local.listing = {"model_info": {"general.architecture": "qwen3"}}
    desk.models.local().complete(Request("test", (Message("user", fixed("Hello")),)))
    assert local.requests[0]["options"].items() >= {"temperature": 0.7, "top_p": 0.8, "top_k": 20}.items()


def test_smollm3_gets_tools_calls_and_results_in_its_own_format(local, desk):
    local.listing = {"model_info": {"general.architecture": "smollm3"}, "capabilities": ["completion"]}
    asked, called, _ = examples().messages
    result = Message("tool", fixed("On the hook."), answers=called.tool_calls[0])
    desk.models.local().complete(Request("test", (asked, called, result), (FIND,)))
    system, _, call, answer = (message["content"] for message in local.requests[0]["messages"])
    assert "<tools>\n{'name': 'find'" in system
    assert call == '<tool_call>\n{"name": "find", "arguments": {"query": "keys"}}\n</tool_call>'
    assert answer == "<tool_response>\nOn the hook.\n</tool_response>"
