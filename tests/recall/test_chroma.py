"""Chroma serves the promoted entries of a large mind. Here `chroma_from` makes a small one count as large."""

import socket
import subprocess
import sys
import time
from pathlib import Path

import chromadb
import pytest

from nightdesk.recall import chroma_client, vectors

CANOE = "who borrowed the canoe?"  # shares no word with its answer


@pytest.fixture(autouse=True)
def answers(monkeypatch, write, diary):
    """The number of ids in each of Chroma's answers."""
    write("nightdesk.yaml", "recall:\n  chroma_from: 1\n")
    monkeypatch.setattr(vectors, "_SCANS_BEFORE_CHROMA", 0)
    nearest, answers = chroma_client.Client.nearest, []

    def counted(*args):
        answers.append(len(ids := nearest(*args)))
        return ids

    monkeypatch.setattr(chroma_client.Client, "nearest", counted)
    return answers


@pytest.fixture(scope="module")
def port(tmp_path_factory):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    folder = tmp_path_factory.mktemp("chroma")
    command = [Path(sys.executable).with_name("chroma"), "run", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen([*command, "--path", folder], stdout=subprocess.DEVNULL, cwd=folder) as server:
        while True:
            assert server.poll() is None
            with socket.socket() as probe:
                if not probe.connect_ex(("127.0.0.1", port)):
                    break
            time.sleep(0.1)
        yield port
        server.kill()


@pytest.fixture
def server(port, write, answers, monkeypatch):
    for name in ("http_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    write("nightdesk.yaml", f"recall:\n  chroma_from: 1\n  chroma_server: http://127.0.0.1:{port}\n")
    client = chromadb.HttpClient("127.0.0.1", port)
    for collection in client.list_collections():
        client.delete_collection(collection.name)
    yield client
    client.close()


def test_promotion_changes_no_hit_and_new_entries_are_found_at_once(run, found, write, answers, home):
    before = found(CANOE)
    assert run("index", "--json").json["promoted"] == 60 and not answers
    assert found(CANOE) == before and answers == [60]
    write("memory/2026-01-01.md", ["Ed has the paddle boat"])
    after = found(CANOE)
    assert "Ed has the paddle boat" in after and "kayak" not in str(after)
    assert run("index", "--json").json["promoted"] == 1
    assert found(CANOE) == after and answers[-1] == 56
    stored = b"".join(file.read_bytes() for file in (home / ".nightdesk/index/chroma").rglob("*") if file.is_file())
    assert stored and b"paddle" not in stored


def test_an_unsaved_graph_holds_nothing_of_the_process_memory(run, desk, home, answers):
    def litter():
        return [b"Quillfeather" * 500 for _ in range(500)]

    def stray_bytes():
        folder = next((home / ".nightdesk/index/chroma").glob("*/header.bin")).parent
        return sum(len((folder / name).read_bytes().replace(b"\0", b"")) for name in ("data_level0.bin", "length.bin"))

    litter()
    assert run("index").code == 0 and stray_bytes() == 0
    litter()
    desk.recall.search(CANOE)
    assert answers == [60] and stray_bytes() == 0
    desk.close()
    assert stray_bytes() == 0


def test_a_narrow_filter_is_scanned_without_chroma(run, hits, write, answers):
    write("MEMORY.md", "## Boats\n- The dinghy leaks\n## Cars\n- The van leaks\n")
    run("index")
    for options, count in (
        (("--since", "2026-01-11"), 10),
        (("--category", "Boats"), 1),
        (("--path", "memory/2026-01-0*", "--until", "2026-01-01"), 5),
    ):
        assert len(hits(CANOE, *options, "-k", "50")) == count
    assert "kayak" in hits(CANOE, "--until", "2026-01-04")[0]["text"] and not answers


def test_a_wide_filter_that_leaves_out_all_the_nearest_still_finds_by_meaning(run, found, write, answers, monkeypatch):
    monkeypatch.setattr("nightdesk.recall.search._POOL", 10)
    write("memory/2026-02-01.md", [f"Who borrowed canoe number {n}" for n in range(20)])
    run("index")
    assert "kayak" in found(CANOE, "--until", "2026-01-31")[0] and answers


def test_the_first_searches_of_a_process_scan_and_find_the_same(desk, answers, monkeypatch):
    monkeypatch.setattr(vectors, "_SCANS_BEFORE_CHROMA", 1)
    desk.recall.index()
    scanned = desk.recall.search(CANOE)
    assert not answers and desk.recall.search(CANOE) == scanned and answers == [60]


def test_an_open_reader_sees_what_another_process_promotes(desk, write, answers):
    desk.recall.index()
    desk.recall.search(CANOE)
    write("memory/boat.md", ["Ed has the paddle boat"])
    subprocess.run([sys.executable, "-m", "nightdesk", "index"], check=True, capture_output=True)
    assert "Ed has the paddle boat" in [hit.entry.text for hit in desk.recall.search(CANOE)] and answers == [60, 61]


@pytest.mark.parametrize("content", [b"", b"not a database" * 500])
def test_a_damaged_store_is_done_without_and_then_refilled(run, found, home, answers, content):
    run("index")
    before = found(CANOE)
    (home / ".nightdesk/index/chroma/chroma.sqlite3").write_bytes(content)
    result = run("search", CANOE, "--json")
    assert [hit["text"] for hit in result.json["hits"]] == before and "Chroma index was damaged" in result.err
    assert run("index", "--json").json["promoted"] == 60
    assert found(CANOE) == before and answers == [60, 60]


def test_a_torn_graph_file_is_noticed(run, home, monkeypatch):
    monkeypatch.setitem(chroma_client._GRAPH["hnsw"], "sync_threshold", 10)
    run("index")
    assert run("search", CANOE).err == run("index").err == ""
    (graph,) = (home / ".nightdesk/index").glob("chroma/*/data_level0.bin")
    graph.write_bytes(graph.read_bytes()[: graph.stat().st_size // 2])
    result = run("search", CANOE, "-k", "1")
    assert "kayak" in result.out and "Chroma index was damaged" in result.err


def test_many_copies_of_a_line_hide_nothing_and_are_still_found(run, hits, write):
    for day in range(1, 29):
        write(f"memory/2026-02-{day:02}.md", [f"note {n % 20}" for n in range(70)])
    assert run("index", "--json").json["promoted"] == 80
    assert "kayak" in hits(CANOE)[0]["text"]
    assert hits("memo", "--since", "2026-02-28")[0]["text"].startswith("note")


def test_a_promotion_that_was_cut_off_is_not_trusted(run, found, write, answers, monkeypatch):
    run("index")
    write("memory/boat.md", ["Ed has the paddle boat"])

    def interrupted(_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        counts = iter([chroma_client.Client.count, interrupted])
        patch.setattr(chroma_client.Client, "count", lambda client: next(counts)(client))
        with pytest.raises(KeyboardInterrupt):
            run("index")
    assert "Ed has the paddle boat" in found(CANOE) and not answers
    assert run("index", "--json").json["promoted"] == 61


def test_a_server_replaces_the_embedded_store(server, run, found, home, answers):
    assert run("index", "--json").json["promoted"] == server.list_collections()[0].count() == 60
    assert "kayak" in found(CANOE)[0] and answers == [60]
    assert not (home / ".nightdesk/index/chroma").exists()
    server.delete_collection(server.list_collections()[0].name)
    result = run("search", CANOE, "-k", "1")
    assert "kayak" in result.out and "scans every vector" in result.err
    assert run("index", "--json").json["promoted"] == 60


def test_a_server_that_may_be_elsewhere_is_behind_the_gate(server, port, run, found, write, answers, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{port}")  # a proxy could lead anywhere; this one is the server
    write("MEMORY.md", ["The surprise party is at the boathouse #private"])
    public = sum(not hit["private"] for hit in run("search", "x", "-k", "99", "--json").json["hits"])
    assert run("index", "--json").json["promoted"] == server.list_collections()[0].count() == public < 61
    assert "boathouse" in found("where is the celebration?")[0] and len(answers) == 1
    assert found("my HIV test came back positive") and len(answers) == 1
    assert f"Chroma at http://127.0.0.1:{port}" in run("outbound").out


def test_a_server_that_is_down_is_a_clear_error_and_search_goes_on(run, write, found):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        write("nightdesk.yaml", f"recall:\n  chroma_server: http://127.0.0.1:{silent.getsockname()[1]}\n")
        result = run("index")
    assert result.code == 1 and "Start it, or empty recall.chroma_server" in result.err
    assert "kayak" in found(CANOE)[0]


def test_a_rebuild_gives_the_same_hits_through_chroma(desk, diary, answers):
    rounds = []
    for rebuild in (False, True):
        desk.recall.index(rebuild)
        rounds.append([[hit.entry.place for hit in desk.recall.search(question)] for question in diary])
    assert rounds[0] == rounds[1] and answers == [60] * 24
