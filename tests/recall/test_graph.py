"""Entities, relations and hops, through `graph` and `search`."""

import networkx as nx
import pytest

from nightdesk.recall.hits import RELEVANT

FACTS = [
    "Ana is my sister.",
    "Ana is married to Rui.",
    "Rui works at Navigator Bank.",
    "My manager is Priya Nair.",
    "Priya lives in Utrecht.",
    "I work on Heron.",
    "Heron depends on Kestrel and uses Redis.",
    "Kestrel is written in Kotlin.",
    "**Landlord:** Mr Okafor",
    "Mr Okafor's phone number is 555 0199.",
]


@pytest.fixture
def crowd(write):
    """The facts among many of the same shape, so that likeness alone cannot find the right one."""
    names = "Bruno Carla Dieter Elke Farid Gina Hugo Ines Jonas Katja Luis Mira".split()
    others = ["Olga's sister works in a bakery.", "Sven's husband is a nurse and works nights."]
    for n, name in enumerate(names):
        others += [
            f"{name} works at {('Bosch', 'Ikea', 'Nokia')[n % 3]}.",
            f"{name} lives in {('Bonn', 'Graz')[n % 2]}.",
        ]
        others += [f"{name} is married to {names[n - 1]}.", f"{name}'s phone number is 555 01{n:02}."][n % 2 :]
    write("MEMORY.md", FACTS + others)


def test_recall_follows_two_hops(crowd, hits):
    for question, answer, within in (
        ("where does my sister's husband work?", "Rui works", 1),
        ("Where does Ana's husband work?", "Rui works", 1),
        ("where does my brother-in-law work?", "Rui works", 1),
        ("where does my boss live?", "Priya lives", 1),
        ("What's my landlord's phone number?", "Mr Okafor's", 1),
        ("what language is the thing Heron depends on written in?", "Kestrel is", 3),
        ("who is Ana married to and where does he work?", "Rui works", 3),
    ):
        reached = [hit for hit in hits(question)[:within] if hit["text"].startswith(answer)]
        assert reached and reached[0]["signals"]["graph"] > 0 and reached[0]["relevance"] >= RELEVANT, question


def test_the_model_gets_the_whole_chain(crowd, run, local):
    run("ask", "Where does my sister's husband work?")
    assert all(local.saw(fact) for fact in FACTS[:3])


def test_hops_need_no_embedding_model(crowd, write, found):
    write("nightdesk.yaml", "recall:\n  embedding: none\n")
    assert found("where does my sister's husband work?")[0] == "Rui works at Navigator Bank."


def test_a_place_beside_my_sister_is_not_her_name(write, hits):
    write("MEMORY.md", ["I met my sister in Porto.", "Porto works well for a weekend."])
    assert not any("graph" in hit["signals"] and hit["line"] == 2 for hit in hits("how old is my sister?"))


def test_an_explicit_association_comes_along(write, hits):
    write(
        "MEMORY.md",
        ["The cellar floods in spring <!-- id:wet related:pump -->", "Model TX4 is on loan <!-- id:pump -->"],
    )
    assert [hit["relevance"] >= RELEVANT for hit in hits("does the cellar flood?")] == [True, True]


def test_neighbours_have_kinds_types_and_places(write, run):
    write("MEMORY.md", FACTS)
    heron = run("graph", "heron", "--json").json
    assert {(link["source"], link["type"], link["target"]) for link in heron["neighbours"]} == {
        ("me", "works_on", "Heron"),
        ("Heron", "depends_on", "Kestrel"),
        ("Heron", "uses", "Redis"),
    }
    kinds = {entity["name"]: entity["kind"] for entity in run("graph", "--json").json["entities"]}
    assert [kinds[name] for name in ("Rui", "Utrecht", "Navigator Bank", "Heron", "Redis")] == [
        *("person", "place", "organisation", "project", "technology")
    ]
    assert "Ana related_to Rui (married to)  MEMORY.md:2" in run("graph", "Ana").out


def test_paths_join_a_first_name_to_the_full_one(write, run):
    write("MEMORY.md", [*FACTS, "Zed lives in Oslo."])
    path = run("graph", "Utrecht", "Rui", "--json").json["path"]
    assert [link["place"] for link in path] == [f"MEMORY.md:{line}" for line in (5, 4, 1, 2)]
    assert "Nothing in your notes connects" in run("graph", "Oslo", "Rui").out


def test_wiki_links_join_notes_and_an_edit_counts_at_once(write, run):
    write("memory/allotment.md", "Rented from the [[town council|council]].\n")
    assert "allotment related_to town council (links to)" in run("graph", "allotment").out
    write("memory/allotment.md", "Rented from [[Greta]].\n")
    assert run("graph", "town council").code == 2
    assert "Did you mean Greta?" in run("graph", "Gretta").err


def test_replies_are_no_evidence(write, run):
    write("memory/2026-02-01.md", ["09:00 you: Ana lives in Porto", "09:00 nightdesk: Ana lives in Madrid"])
    assert [link["target"] for link in run("graph", "Ana", "--json").json["neighbours"]] == ["Porto"]


def test_graphml_reads_back_and_overwrites_nothing(write, run, tmp_path):
    write("MEMORY.md", [*FACTS, "I use [[R&D <tools>\x01]]"])
    file = tmp_path / "mind.graphml"
    assert run("graph", "--export", file).code == 0
    graph = nx.read_graphml(file)
    assert graph.nodes["rui"]["kind"] == "person" and graph.has_edge("ana", "rui") and "r&d <tools>" in graph
    assert "exists already" in run("graph", "--export", file).err
    missing = run("graph", "--export", tmp_path / "no folder" / "mind.graphml")
    assert missing.code and "no folder" in missing.err


def test_one_thing_is_one_name_in_its_usual_spelling(write, run):
    write("MEMORY.md", ["Lunch with Ana Silva", "Ana is married to Rui", "I work on Heron", "Heron uses Redis"])
    write("memory/heron.md", "Needs [[Osprey]].\n")
    names = {entity["name"]: entity["mentions"] for entity in run("graph", "--json").json["entities"]}
    assert (names["Ana Silva"], names["Heron"]) == (2, 3) and "Ana" not in names
    assert "Both names mean Ana Silva" in run("graph", "Ana", "Ana Silva").err


def test_a_capital_alone_makes_no_name(write, run):
    said = [
        "Wendeline wants the trailer back",
        "dropped it off, wendeline was out",
        "HUGE relief, the roof held in Ludlow",
        "show the oven in Celsius",
        "npm ERR! missing script",
        "Turnips are in season",
    ]
    write("memory/2026-02-01.md", [f"09:0{n} you: {line}" for n, line in enumerate(said)])
    listed = {each["name"]: (each["kind"], each["mentions"]) for each in run("graph", "--json").json["entities"]}
    assert listed == {"me": ("person", 0), "Wendeline": ("person", 2), "Ludlow": ("place", 1)}
    assert "me related_to Wendeline  memory/2026-02-01.md:1" in run("graph", "Wendeline").out


def test_a_name_is_found_in_lower_case_and_in_a_line_that_is_out_of_date(write, run):
    write("memory/2026-02-01.md", ["09:00 you: My boss is Osric <!-- id:2026-02-01#a -->", "09:01 you: rang tilda"])
    write(
        "memory/archive/2026/02/facts.md",
        ["My boss is Osric <!-- from:2026-02-01#a until:2026-02-10 why:superseded -->"],
    )
    assert run("graph", "--json").json["entities"] == []
    assert [run("graph", name, "--json").json["mentions"] for name in ("Osric", "Tilda")] == [1, 1]
