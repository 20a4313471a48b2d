"""Where a turn or a side call goes, and why."""

import pytest

from nightdesk.embedding.encoder import encoder
from nightdesk.models.demands import Demand, demand_of
from nightdesk.models.protocol import Image
from nightdesk.privacy.labels import Labelled, Origin, fixed

PRIVATE = "My IBAN is GB29 NWBK 6016 1331 9268 19"
SIMPLE = "Write a haiku about rain"
HARD = "Prove that the square root of two is irrational"
RESEARCH = "What is the latest news about the James Webb telescope?"
COUNT = {"type": "object", "properties": {"n": {"type": "integer", "maximum": 5}}, "required": ["n"]}


@pytest.mark.parametrize(
    ("mode", "text", "place", "reason"),
    [
        ("off", HARD, "local", "the cloud is off"),
        ("auto", SIMPLE, "local", "simple"),
        ("auto", HARD, "cloud", "hard reasoning"),
        ("auto", RESEARCH, "cloud", "research"),
        ("auto", f"{HARD}. {PRIVATE}", "local", "private"),
        ("prefer", SIMPLE, "cloud", "prefer"),
        ("prefer", PRIVATE, "local", "private"),
    ],
)
def test_routes(run, local, cloud, monkeypatch, mode, text, place, reason):
    monkeypatch.setenv("NIGHTDESK_CLOUD", mode)
    answer = run("ask", text, "--json").json
    assert answer["route"] == place
    assert reason in answer["reason"]
    assert (bool(local.requests), bool(cloud.requests)) == (place == "local", place == "cloud")
    assert cloud.saw("web_search_") == (text == RESEARCH)


def test_the_owners_search_tool_replaces_claudes(run, cloud, configure):
    configure(cloud={"search_tool": "kagi"})
    assert run("ask", RESEARCH, "--json").json["route"] == "cloud"
    assert not cloud.saw("web_search_")


@pytest.mark.parametrize("fault", ["fails", "is down", "is not set"])
def test_private_text_is_refused_when_the_local_model(run, local, cloud, dead_address, monkeypatch, fault):
    local.status = 500
    if fault == "is down":
        monkeypatch.setenv("OLLAMA_HOST", dead_address)
    if fault == "is not set":
        monkeypatch.setenv("NIGHTDESK_LOCAL", "none")
    assert run("ask", PRIVATE).code == 3
    assert cloud.requests == []


def test_with_no_model_and_no_cloud_private_text_is_no_failure(run):
    assert run("ask", PRIVATE, "--json").json["route"] == "none"


def test_simple_work_overflows_unless_forbidden(run, local, cloud, configure, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_CLOUD", "auto")
    local.status = 500
    assert run("ask", SIMPLE, "--json").json["route"] == "cloud"
    configure(cloud={"overflow": False})
    assert run("ask", SIMPLE).code == 1
    assert len(cloud.requests) == 1


def test_a_failing_cloud_falls_back_to_the_local_model(run, local, cloud):
    cloud.status = 500
    assert run("ask", HARD, "--json").json["route"] == "local"


def test_a_missing_key_is_named(run, local, cloud, monkeypatch):
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    assert "ANTHROPIC_API_KEY" in run("ask", HARD, "--json").json["reason"]
    assert run("models").code == 1


def test_a_side_call_is_local_first_and_inherits_label_and_sources(local, cloud, desk):
    local.reply = {"n": 3}
    inputs = [fixed("a"), Labelled("b", True, Origin.OWNER, ("k3f9",))]
    answer = desk.models.ask("count", "Count.", inputs, COUNT)
    assert (answer.data, answer.text.private, answer.text.sources) == ({"n": 3}, True, ("k3f9",))
    assert desk.models.ask("count", "Count.", [fixed("a")], COUNT)
    assert cloud.requests == []


def test_only_a_harmless_side_call_overflows(local, cloud, desk):
    local.status, cloud.reply = 500, {"n": 3}
    assert desk.models.ask("count", "Count.", [Labelled("b", True, Origin.OWNER)], COUNT) is None
    assert desk.models.ask("count", "Count.", [fixed("a")], COUNT, images=[Image(b"png")]) is None
    assert cloud.requests == []
    assert desk.models.ask("count", "Count.", [fixed("a")], COUNT).data == {"n": 3}
    assert cloud.requests[0]["output_config"]["format"]["schema"]["additionalProperties"] is False


@pytest.mark.parametrize("reply", ["", "three", '{"n": 9}', '{"n": NaN}', "{}", "[]", "[" * 5000], ids=lambda r: r[:10])
def test_a_side_answer_outside_its_schema_is_no_answer(local, desk, reply):
    local.reply = reply
    assert desk.models.ask("count", "Count.", [fixed("a")], COUNT) is None


def test_a_cut_side_answer_is_no_answer(local, desk):
    local.cut = True
    assert desk.models.ask("sum", "Sum up.", [fixed("a")]) is None


DEMANDS = {
    Demand.SIMPLE: [
        "hi",
        "What should I cook tonight?",
        "Why is the sky blue?",
        "Google is a big company",
        "My research is going well",
        "What did I say about the latest release?",
        "Look up my sister's birthday",
        "The weather was lovely",
    ],
    Demand.BULK: ["Summarise this proof that there are infinitely many primes: ...", "Please translate: good night"],
    Demand.HARD: [
        "Compare optimistic and pessimistic locking for a distributed queue",
        "Can you debug this? It deadlocks under load",
        "Write a Python function that merges overlapping intervals",
        "What are the pros and cons of a heat pump?",
        "Solve 3x + 4 = x^2",
        "Think hard: which of the two boxes should one open?",
    ],
    Demand.RESEARCH: [
        "Search the web for quiet dishwashers",
        "What’s the weather in Lisbon tomorrow?",
        "Who won the match last night?",
        "Please research night trains to Vienna",
        "What is the newest version of Python?",
    ],
}


@pytest.mark.parametrize(("text", "demand"), [(text, demand) for demand, texts in DEMANDS.items() for text in texts])
def test_what_a_message_demands(text, demand):
    assert demand_of(text, encoder) is demand
