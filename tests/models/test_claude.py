"""What is sent to Claude, what it costs, and the ledger of it."""

import json
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from nightdesk.models.protocol import Message, ModelError, Request, ToolSpec
from nightdesk.privacy.gate.budget import Cost, OverBudget
from nightdesk.privacy.labels import fixed

QUESTION = "Explain how a canal lock works"
HELLO = (Message("user", fixed("Hello")),)


def streamed(blocks, stop, **usage):
    head = {"id": "m", "type": "message", "role": "assistant", "model": "m", "content": []}
    usage = {"input_tokens": 10, "output_tokens": 5} | usage
    events = [{"type": "message_start", "message": head | {"usage": usage}}]
    for index, block in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_stop", "index": index})
    events += [{"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage}, {"type": "message_stop"}]
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return 200, {"Content-Type": "text/event-stream"}, body


@pytest.fixture
def claude(serve, cloud, monkeypatch):
    """Answers with what is put in `.answers`, in order."""
    server = serve({"/v1/messages": lambda request: server.answers.pop(0)})
    monkeypatch.setenv("ANTHROPIC_BASE_URL", server.url)
    return server


def test_a_turn_is_cached_and_holds_nothing_that_claude_rejects(run, cloud):
    run("ask", QUESTION)
    run("ask", "And a boat lift?")
    first, second = cloud.requests
    assert first["system"] == second["system"]
    assert second["cache_control"] == second["system"][-1]["cache_control"] == {"type": "ephemeral"}
    assert [message["role"] for message in second["messages"]] == ["user", "assistant", "user"]
    assert not {"temperature", "top_p", "tool_choice", "thinking"} & second.keys()


def test_outbound_shows_the_call_its_cost_and_the_exact_payload(run, cloud):
    assert "Nothing has left" in run("outbound").out
    run("ask", QUESTION)
    (call,) = run("outbound", "last", "--json").json["calls"]
    assert call["when"].startswith("2026-03-02T14:0")
    assert (call["tokens"], call["dollars"]) == (110, pytest.approx(0.0003))
    assert json.loads(call["payload"]) | {"stream": True} == cloud.requests[0]
    assert call["where"] in run("outbound").out
    assert QUESTION not in run("outbound").out
    assert QUESTION in run("outbound", call["id"]).out
    assert (run("outbound", "nonesuch").code, run("outbound", "-n", "0").code) == (2, 2)


def test_old_payloads_expire_but_their_calls_stay(run, cloud):
    run("ask", QUESTION)
    run("ask", "Name three rivers", now="2026-04-15T09:00")
    calls = run("outbound", "--payload", "--json").json["calls"]
    assert [call["payload"] is None for call in calls] == [True, False]
    assert len(run("outbound", "-n", "1", "--json").json["calls"]) == 1


def test_forgetting_takes_the_payload_and_leaves_the_account(run, cloud):
    run("ask", "Explain how the Thornwick canal lock works")
    run("forget", "Thornwick", "--yes")
    shown = run("outbound", "--payload", "--json").json
    assert (shown["calls"][0]["payload"], shown["today"]["tokens"]) == (None, 110)


@pytest.mark.parametrize("cap", [{"daily_tokens": 2000}, {"daily_dollars": 0.01}, {"daily_dollars": 0}])
def test_a_call_that_could_pass_a_cap_is_not_made(run, local, cloud, configure, cap):
    configure(cloud=cap)
    answer = run("ask", QUESTION, "--json").json
    assert (answer["route"], cloud.requests) == ("local", [])
    assert "budget" in answer["reason"]


def test_spending_adds_up_and_starts_afresh_each_day(run, local, claude, configure):
    configure(cloud={"daily_tokens": 50_000})
    claude.answers = [streamed([{"type": "text", "text": "So."}], "end_turn", cache_read_input_tokens=49_500)] * 2
    routes = [run("ask", QUESTION, "--json", now=f"2026-03-0{day}T15:00").json["route"] for day in (2, 2, 3)]
    assert routes == ["cloud", "local", "cloud"]
    assert run("outbound", "--json").json["today"] == {"tokens": 49_515, "dollars": pytest.approx(0.00997)}


def test_background_work_has_a_lower_cap(cloud, desk, configure):
    configure(cloud={"background_tokens": 1100})
    assert desk.models.ask("sum", "Sum up.", [fixed("a")]) is None
    assert desk.models.ask("sum", "Sum up.", [fixed("a")], background=False)
    assert len(cloud.requests) == 1


def test_calls_at_once_cannot_pass_a_cap_together(desk, configure):
    configure(cloud={"daily_tokens": 350})
    budget = desk.gate.budget

    def admitted(_):
        try:
            return bool(budget.reserve(Cost(100, 0), background=False))
        except OverBudget:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(admitted, range(8))) == 3


def test_thinking_comes_back_unchanged_with_the_tool_result(claude, desk):
    thinking = {"type": "thinking", "thinking": "A sample is GB29 NWBK 6016 1331 9268 19.", "signature": "c2ln"}
    use = {"type": "tool_use", "id": "toolu_1", "name": "clock", "input": {}}
    claude.answers = [streamed([thinking, use], "tool_use"), streamed([{"type": "text", "text": "Noon."}], "end_turn")]
    model, tools = desk.models.cloud(), (ToolSpec("clock", "The time", {"type": "object"}),)
    asked = model.complete(Request("test", HELLO, tools)).message
    result = Message("tool", fixed("12:00"), answers=asked.tool_calls[0])
    assert model.complete(Request("test", (*HELLO, asked, result), tools)).message.content.text == "Noon."
    _, replayed, answered = claude.seen[1].json["messages"]
    assert replayed["content"] == [thinking, use]
    assert answered["content"][0]["tool_use_id"] == "toolu_1"


def test_a_paused_search_is_continued_billed_and_cited(run, claude):
    search = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "locks"}}
    citation = {"type": "web_search_result_location", "url": "https://canals.example/locks", "cited_text": "x"}
    found = {"type": "text", "text": "They lift boats.", "citations": [citation]}
    claude.answers = [
        streamed([search], "pause_turn", server_tool_use={"web_search_requests": 2}),
        streamed([found], "end_turn"),
    ]
    reply = run("ask", "Search the web for canal locks", "--json").json["reply"]
    assert reply == "They lift boats.\n\nSources:\n- https://canals.example/locks"
    assert claude.seen[1].json["messages"][-1] == {"role": "assistant", "content": [search]}
    assert run("outbound", "--json").json["today"]["dollars"] > 0.02


@pytest.mark.parametrize(("stop", "ours"), [("refusal", "refused"), ("max_tokens", "cut"), ("something_new", "cut")])
def test_stop_reasons(claude, desk, stop, ours):
    claude.answers = [streamed([{"type": "text", "text": "Well"}], stop)]
    assert desk.models.cloud().complete(Request("test", HELLO)).stop == ours


@pytest.mark.parametrize(("status", "advice"), [(401, "ANTHROPIC_API_KEY"), (404, "cloud.model"), (500, "status 500")])
def test_a_failure_is_explained_recorded_and_free(run, cloud, status, advice):
    cloud.status = status
    result = run("ask", QUESTION)
    assert (result.code, len(cloud.requests)) == (1, 3 if status == 500 else 1)
    assert advice in result.err
    shown = run("outbound", "--json").json
    assert (len(shown["calls"]), shown["today"]["tokens"]) == (len(cloud.requests), 0)


def overloaded_after(events):
    """A 200 whose stream fails after that many events."""
    status, headers, body = streamed([{"type": "text", "text": ""}], "end_turn")
    delta = {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "Half a"}}
    begun = [*body.split("\n\n")[:2], f"event: content_block_delta\ndata: {json.dumps(delta)}"][:events]
    error = {"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}
    return status, headers, "\n\n".join([*begun, f"event: error\ndata: {json.dumps(error)}", ""])


@pytest.fixture
def waits(monkeypatch):
    """The pauses before each further try, which are not really waited."""
    waits = []
    event = SimpleNamespace(set=lambda: None, wait=waits.append)
    monkeypatch.setattr("nightdesk.privacy.gate.claude_api.threading", SimpleNamespace(Event=lambda: event))
    return waits


@pytest.mark.parametrize(
    ("failure", "wait", "tokens"),
    [
        (overloaded_after(0), 0.5, 15),
        (overloaded_after(1), 0.5, 25),
        ((500, {}, {"type": "error", "error": {"type": "api_error", "message": "Internal"}}), 0.5, 15),
        ((429, {"retry-after": 7}, {"type": "error", "error": {"type": "rate_limit_error", "message": "Slow"}}), 7, 15),
    ],
)
def test_a_passing_failure_is_retried_and_costs_what_it_used(claude, run, waits, failure, wait, tokens):
    claude.answers = [failure, streamed([{"type": "text", "text": "By gates."}], "end_turn")]
    assert run("ask", QUESTION, "--json").json["reply"] == "By gates."
    assert (waits, run("outbound", "--json").json["today"]["tokens"]) == ([wait], tokens)


@pytest.mark.parametrize(
    ("failure", "said", "tries"),
    [
        ((429, {"Retry-After": 3600}, ""), "wait of 3600 s", 1),
        ((503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, ""), "asks for a wait", 1),
        (overloaded_after(3), "Overloaded", 1),
        ((529, {}, ""), "529", 3),
    ],
)
def test_retrying_ends_at_a_long_wait_half_a_reply_or_the_third_try(claude, desk, waits, failure, said, tries):
    claude.answers = [failure] * 4
    with pytest.raises(ModelError, match=said):
        desk.models.cloud().complete(Request("test", HELLO))
    assert len(claude.seen) == tries
    assert desk.gate.budget.spent().tokens < 100


def test_search_is_called_directly_and_no_schema_has_alternatives_at_its_top(claude, desk):
    def as_documented(request):
        for tool in request.json["tools"]:
            in_a_container = tool["name"] == "web_search" and tool.get("allowed_callers") != ["direct"]
            if in_a_container or tool.get("input_schema", {}).keys() & {"anyOf", "oneOf", "allOf"}:
                return 400, {}, {"type": "error", "error": {"type": "invalid_request_error", "message": "Refused"}}
        return streamed([{"type": "text", "text": "Found."}], "end_turn")

    claude.routes["/v1/messages"] = as_documented
    by_name = {"properties": {"by": {"const": "name"}, "name": {"type": "string"}}, "required": ["by", "name"]}
    by_id = {"properties": {"by": {"const": "id"}, "id": {"type": "integer"}}, "required": ["by", "id"]}
    tool = ToolSpec("find", "Finds a boat", {"anyOf": [by_name, {"$ref": "#/$defs/id"}], "$defs": {"id": by_id}})
    assert desk.models.cloud().complete(Request("test", HELLO, (tool,), research=True)).message.content.text == "Found."
    sent = claude.seen[0].json["tools"][0]["input_schema"]
    assert (sent["type"], list(sent["properties"]), sent["required"]) == ("object", ["by", "name", "id"], ["by"])
    assert sent["properties"]["by"] == {"anyOf": [{"const": "name"}, {"const": "id"}]}


@pytest.mark.parametrize("answer", ["<html></html>", streamed([], None)[2][:230]])
def test_an_answer_that_breaks_off_is_an_error_and_stays_charged(claude, desk, answer):
    claude.answers = [answer]
    with pytest.raises(ModelError):
        desk.models.cloud().complete(Request("test", HELLO))
    assert desk.gate.budget.spent().tokens > 0


def test_the_key_follows_no_redirect_and_takes_no_plain_proxy(claude, serve, desk, monkeypatch):
    other = serve({})
    monkeypatch.setenv("HTTP_PROXY", other.url)
    claude.answers = [(307, {"Location": f"{other.url}/v1/messages"}, "")]
    with pytest.raises(ModelError):
        desk.models.cloud().complete(Request("test", HELLO))
    assert (len(claude.seen), other.seen) == (1, [])


def test_the_key_is_not_sent_unencrypted_to_another_machine(run, cloud, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", cloud.url.replace("127.0.0.1", "127.1"))
    assert "unencrypted" in run("ask", QUESTION, "--json").json["reason"]
    assert cloud.requests == []
