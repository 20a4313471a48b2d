"""The index stays fresh, does little work, and mends itself."""

import os
import random
import shutil
import sqlite3
from contextlib import closing

import pytest

from nightdesk.embedding.encoder import DEFAULT_MODEL, encoder
from nightdesk.embedding.hub import fetch
from nightdesk.recall import index, meaning
from nightdesk.recall.vector_cache import cached_vectors
from nightdesk.store.records import PROGRAM

BORROWED = "Lent the kayak"


@pytest.fixture
def database(home):
    return home / ".nightdesk/index/recall.sqlite"


def test_an_edit_counts_at_the_next_query_even_with_the_same_size_and_time(desk, write, home):
    write("memory/keys.md", ["The key is under the pot"])
    assert desk.recall.search("key")[0].entry.text.endswith("pot")
    before = (home / "memory/keys.md").stat()
    write("memory/keys.md", ["The key is under the mat"])
    os.utime(home / "memory/keys.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [hit.entry.text for hit in desk.recall.search("key")] == ["The key is under the mat"]
    (home / "memory/keys.md").unlink()
    assert desk.recall.search("key") == []


def test_searches_share_one_look_at_the_files_only_inside_the_block(desk, write, monkeypatch):
    monkeypatch.setattr("nightdesk.recall.search._LOOK_LASTS_SECONDS", 3600)
    with desk.recall.one_look():
        before = desk.recall.count()
        write("memory/keys.md", ["The key is under the pot"])
        assert desk.recall.count() == before
    with desk.recall.one_look():
        assert desk.recall.count() == before + 1


def test_only_what_changed_is_embedded_again(run, home, diary, hits):
    assert run("index", "--json").json["embedded"] == 60
    log = home / "memory/2026-01-01.md"
    log.write_text("\n\n" + log.read_text().replace("Repaired", "Varnished"))
    (home / "memory/2026-01-02.md").rename(home / "memory/2025-01-02.md")
    assert run("index", "--json").json["embedded"] == 1
    assert hits("lent kayak")[0]["line"] == 3
    assert run("index", "--json").json["embedded"] == 0


def test_a_rebuild_gives_the_same_hits(run, home, diary, write):
    def first_ten():
        lines = run("search", "-", "--json", stdin="\n".join(diary)).json_lines
        return [[(hit["path"], hit["line"]) for hit in line["hits"]] for line in lines]

    first_ten()
    write("memory/2025-12-31.md", ["09:00 you: Bought a kayak", "09:01 you: And a tent"])
    before = first_ten()
    assert run("index", "--rebuild", "--json").json["embedded"] == 62
    assert first_ten() == before and all(len(places) == 10 for places in before)


def test_a_first_index_resumes_and_keywords_answer_meanwhile(run, diary, write, monkeypatch):
    monkeypatch.setattr(index, "_WHILE_ONE_WAITS", 20)
    monkeypatch.setattr(index, "_AT_ONCE", 8)
    monkeypatch.setattr("nightdesk.notices._QUIET_SECONDS", 0)
    embed, allowance = meaning.Meaning.of_entry, iter(range(20))

    def until_interrupted(self, entry):
        if next(allowance, None) is None:
            raise KeyboardInterrupt
        return embed(self, entry)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(meaning.Meaning, "of_entry", until_interrupted)
        run("index")
    meanwhile = run("search", "lent kayak", "-k", "1")
    assert BORROWED in meanwhile.out and "44 entries are found by keyword only" in meanwhile.err
    resumed = run("index", "--json")
    assert resumed.json["embedded"] == 44 - index._NEWEST and "Embedding [" in resumed.err


@pytest.mark.parametrize("model", ["none", "/no/such/model"])
def test_without_the_embedding_model_keywords_work_and_it_says_so(run, write, diary, model):
    write("nightdesk.yaml", f"recall:\n  embedding: {model}\n")
    result = run("search", "lent kayak", "-k", "1")
    assert BORROWED in result.out and ("by keyword only" in result.err or model == "none")
    assert "by keyword only" in run("index").out and "by keyword only" in run("doctor").out


def test_a_change_of_embedding_model_rebuilds_even_while_running(desk, write, diary, tmp_path):
    for name in ("tokenizer.json", "onnx/model_quantized.onnx"):
        (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(fetch(DEFAULT_MODEL, name), tmp_path / "model" / name)
    assert desk.recall.index().promoted == 60
    write("nightdesk.yaml", f"recall:\n  embedding: {tmp_path / 'model'}\n  chroma_from: 1\n")
    done = desk.recall.index()
    assert (done.embedded, done.promoted) == (60, 60)
    assert "trumpet" in desk.recall.search("a brass instrument")[0].entry.text


def change(database, sql):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(sql)


DAMAGE = {
    "noise": lambda file: file.write_bytes(random.Random(1).randbytes(50_000)),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:30_000]),
    "zeroed": lambda file: file.write_bytes(file.read_bytes()[:8192].ljust(file.stat().st_size, b"\0")),
    "table gone": lambda file: change(file, "DROP TABLE words"),
    "rows": lambda file: change(file, "UPDATE files SET rows = substr(rows, 3)"),
    "ids": lambda file: change(file, f"UPDATE files SET rows = x'{'7f' * 44}'"),
    "records": lambda file: change(file, "UPDATE entries SET record = '[1]'"),
    "vectors": lambda file: change(file, f"UPDATE vectors SET vector = x'{'ff' * 768}'"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_rebuilds_itself(run, write, database, damage):
    write("memory/2026-01-01.md", [f"{BORROWED} to Ed", "Repaired the tent"])
    before = run("search", "who borrowed the canoe?").out
    damage(database)
    result = run("search", "who borrowed the canoe?")
    assert result.out == before and "being rebuilt" in result.err


def test_an_index_that_cannot_be_opened_is_a_clear_error(run, database):
    database.unlink(missing_ok=True)
    database.mkdir()
    result = run("search", "kayak")
    assert result.code == 1 and "safe to delete" in result.err


def test_cached_vectors_are_made_once_and_again_after_damage(desk, monkeypatch):
    model, asked = encoder(), []
    embed = model.embed
    monkeypatch.setattr(model, "embed", lambda text: asked.append(text) or embed(text))
    cached_vectors(desk.mind, model, "boats", ["kayak", "canoe", "kayak"])
    rows = cached_vectors(desk.mind, model, "boats", ["raft", "kayak"])
    assert asked == ["kayak", "canoe", "raft"] and (rows[1] == embed("kayak")).all()
    next((desk.mind.index_dir / "vectors").iterdir()).write_bytes(b"noise")
    assert (cached_vectors(desk.mind, model, "boats", ["raft", "kayak"]) == rows).all()


def test_receipts_in_a_log_are_not_recalled(desk, home):
    (home / "memory/2026-03-01.md").write_text(
        f"- 09:00 you: We need leeks\n- 09:00 {PROGRAM}: Added leeks to Shopping.\n- 09:01 you: Leeks for the soup\n"
    )
    assert sorted(hit.entry.line for hit in desk.recall.search("leeks") if "eeks" in hit.entry.text) == [1, 3]


def test_an_open_index_takes_in_edits_as_a_fresh_one_would(desk, write, home):
    def seen():
        places = desk.recall.using(lambda open_: open_.table.entries(range(len(open_.table))))
        return [(entry.place, entry.text) for entry in places.values()]

    chance = random.Random(3)
    for step in range(25):
        for name in chance.sample("abcdef", chance.randint(1, 3)):
            write(f"memory/{name}.md", [f"Line {step} {n}" for n in range(chance.randint(0, 3))])
            if chance.random() < 0.3:
                (home / f"memory/{name}.md").unlink()
        notes = [desk.mind.document(path) for path in desk.mind.markdown_files("memory")]
        written = [(entry.place, entry.text) for note in notes for entry in note.entries]
        assert [line for line in seen() if line[0].startswith("memory/")] == written
