import json

import pytest

from forgetting import left, put
from nightdesk.forget import tombstones
from nightdesk.forget.target import Target

NOTES = {
    "MEMORY.md": "# Memory\n\n## Things\n\n- My kettle is green\n- Applying to Quillfeather <!-- id:job -->\n",
    "dreams/2026-03-01.md": "- A door in Marrowgate <!-- id:door from:job -->\n- A tide pool <!-- id:pool from:x -->\n",
    "memory/self/notes.md": "- Thinking of Ombersley <!-- id:far from:pool,door -->\n",
}


def commit(desk, files, message):
    put(desk.mind.root, files)
    desk.mind.git.run("add", "-A")
    desk.mind.git.run("commit", "--allow-empty", "-m", message)


@pytest.mark.parametrize(
    ("words", "text", "found"),
    [
        ("Ana", "ANA's bike", True),
        ("Ana", "a banana, an analysis", False),
        ("Zoe", "with Zoë", True),
        ("Zoë", json.dumps("with\nZoë"), True),
        ("blue door", "the Blue-Doors", True),
        ("Quill", "QuillCorp quill_notes", True),
        ("41111111", "4111 1111", True),
        ("4111", "941112", False),
        ("C++", "vitamin C", False),
        ("a.*b", "a long way to b", False),
        ("東京", "明日東京へ", True),
    ],
)
def test_words_are_found_however_they_are_written(words, text, found):
    assert Target(words).is_in(text) is found


def test_it_shows_asks_and_takes_no_for_an_answer(run, home, desk):
    put(home, NOTES)
    result = run("forget", "quillfeather", typed="\n")
    assert "MEMORY.md:6  Applying to Quillfeather" in result.err
    assert "memory/self/notes.md:1 (linked)" in result.err
    assert run("forget", "quillfeather").code == 2
    assert len(run("forget", "quillfeather", "--dry-run", "--json").json["matches"]) == 3
    assert len(left(desk)) == 3


def test_whole_entries_go_with_all_that_was_made_from_them(run, home, desk):
    put(home, NOTES)
    assert run("search", "Quillfeather", "--json").json["hits"]
    result = run("forget", "quillfeather", typed="y\n")
    assert "3 entries" in result.out and "git history still has it" in result.out
    assert left(desk) == []
    assert desk.mind.read("MEMORY.md") == "# Memory\n\n## Things\n\n- My kettle is green\n"
    assert "tide pool" in desk.mind.read("dreams/2026-03-01.md")
    assert tombstones.forgotten(desk.mind.read(tombstones.PATH)) == {"job", "door", "far"}
    assert desk.mind.git.run("status", "--porcelain") == ""


def test_every_kind_of_file(run, home, desk):
    put(
        home,
        {
            "memory/old.md": b"- caf\xe9 stays\r\n- Quillfeather goes\r\n  - Marrowgate\r\n- so does this stay\r\n",
            "memory/wide.md": "---\nprivate: true\nwith:\n  - Quillfeather\n---\n- stays\n".encode("utf-16"),
            "memory/sections.md": "## Quillfeather\n- Marrowgate\n### Ombersley\n- more\n## Else\n- stays\n",
            "memory/chat.md": "user: about Quillfeather\nassistant: try Marrowgate\nuser: stays\n",
            "memory/photo.md": "- Quillfeather's gate <!-- id:pic media:memory/media/a1.png -->\n",
            "memory/media/a1.png": b"\0Marrowgate",
            "memory/.conflicts/k/MEMORY.md": "- Quillfeather again\n",
            "memory/specialists/work.md": "# Ombersley\n- Guidance <!-- from:pic -->\n",
            "cron/call.md": "---\nat: 2026-04-01 09:00\n---\nMarrowgate\n\nRing Quillfeather\n",
            "memory/out.md": "- Ombersley <!-- from:job:call -->\n",
            "dreams/seeds.jsonl": '{"text": "Ombersley", "sources": ["pic"]}\n{"text": "stays"}\n',
            "workspace/quillfeather/cv.txt": "Marrowgate",
            "workspace/list.csv": "a,stays\nb,Quillfeather\n",
            "workspace/data.json": '{"firms": ["Quillfeather", "stays"]}',
        },
    )
    assert run("forget", "Quillfeather", "--yes", "--purge").code == 0
    assert left(desk, in_git=True) == []
    assert (home / "memory/old.md").read_bytes() == b"- caf\xe9 stays\r\n- so does this stay\r\n"
    assert desk.mind.read("memory/wide.md") == "---\nprivate: true\nwith:\n---\n- stays\n"
    assert desk.mind.read("memory/sections.md") == "## Else\n- stays\n"
    assert desk.mind.read("memory/chat.md") == "user: stays\n"
    assert desk.mind.read("dreams/seeds.jsonl") == '{"text": "stays"}\n'
    assert desk.mind.read("workspace/list.csv") == "a,stays\n"
    assert json.loads(desk.mind.read("workspace/data.json")) == {"firms": ["stays"]}


def test_what_it_cannot_edit_is_named(run, home):
    put(home, NOTES | {"workspace/a.pdf": b"\0\1Quillfeather", "nightdesk.yaml": "privacy:\n  terms: [Quillfeather]\n"})
    assert run("forget", "Quillfeather", "--yes", "--json").json["left"] == ["nightdesk.yaml", "workspace/a.pdf"]


def test_a_fact_takes_the_words_that_it_restates(run, home, desk):
    log = "- 09:00 you: I applied to that place in Marrowgate <!-- id:said -->\n"
    put(
        home, {"memory/2026-03-01.md": log, "MEMORY.md": "## Ombersley\n- Applied to Quillfeather <!-- from:said -->\n"}
    )
    run("forget", "Quillfeather", "--yes")
    assert left(desk) == []


def test_run_state_and_the_ledger(run, home, desk):
    put(home, NOTES | {".nightdesk/index/traces/1.png": "Marrowgate", ".nightdesk/daemon.log": "ok\nQuillfeather\n"})
    state, kept = desk.mind.state, {"text": "stays", "sources": ["pool"]}
    state.write("talk", {"at": 1, "turns": [{"reply": {"text": "Marrowgate", "sources": ["door"]}}, {"reply": kept}]})
    state.append("history", {"text": "/forget quillfeather"})
    state.append("history", {"text": "hello"})
    call = {"id": "a", "when": "2026-03-01T09:00:00+01:00", "where": "api.anthropic.com"}
    state.append("outbound", call | {"why": "job quillfeather", "size": 9})
    state.append("outbound-payloads", call | {"text": "Ombersley", "sources": ["far"]})
    assert "api.anthropic.com at 2026-03-01T09:00" in run("forget", "Quillfeather", "--yes").out
    assert left(desk) == []
    assert state.read("talk", {}) == {"at": 1, "turns": [{"reply": kept}]}
    assert state.records("history") == [{"text": "hello"}]
    assert state.records("outbound") == [call | {"why": "(forgotten)", "size": 9}]


def test_a_conversation_is_forgotten_with_the_models_paraphrase(run, desk, local):
    local.reply = lambda request: "Enjoy Marrowgate." if "Quillfeather" in str(request) else "Noted."
    run("remember", "My kettle is green")
    assert "Marrowgate" in run("ask", "Help me write to Quillfeather").out
    assert run("forget", "Quillfeather", "--yes", "--purge").code == 0
    assert left(desk, in_git=True) == []
    assert run("ask", "What were we just doing?").out.startswith("Noted.")
    assert "kettle" in run("search", "kettle").out


def test_purge_rewrites_only_what_it_must(run, desk, tmp_path):
    git = desk.mind.git
    commit(desk, {"memory/a.md": "- early\n"}, "Before it all")
    untouched = git.head()
    commit(desk, NOTES, "Note the Ombersley plan")
    git.run("tag", "-a", "v1", "-m", "Quillfeather day")
    git.run("checkout", "-b", "side")
    commit(desk, {"memory/side.md": "- Quillfeather aside\n- side stays\n"}, "Aside")
    git.run("checkout", "-")
    commit(desk, {"memory/a.md": "- early\n- late\n"}, "After it all")
    git.run("merge", "side", "-m", "Merge")
    commit(desk, {}, "Only the message says Quillfeather")
    git.run("init", "--bare", str(tmp_path / "remote"))
    git.run("remote", "add", "origin", str(tmp_path / "remote"))
    git.run("push", "origin", "HEAD")
    git.run("gc")
    # By now the owner has deleted the entry itself, so only history links it to the paraphrases.
    commit(desk, {"MEMORY.md": "- My kettle is green\n"}, "Tidy")

    assert "pushed to origin is still there" in run("forget", "Quillfeather", "--yes", "--purge").out
    assert left(desk, in_git=True) == []
    assert git.run("log", "--format=%H", "--grep=Before it all").strip() == untouched
    assert "After it all" in git.run("log", "--format=%s", "-Slate")
    assert git.show("side", "memory/side.md") == b"- side stays\n"
    assert b"kettle" in git.show("v1", "MEMORY.md")
    assert git.run("rev-list", "--merges", "--count", "HEAD") == "1\n"
    assert git.run("fsck", "--strict") == git.run("status", "--porcelain") == ""
    assert len(tombstones.purges(desk.mind.read(tombstones.PATH))) == 1


@pytest.mark.parametrize("words", [["Quillfeather"], []])
def test_a_purge_can_follow_later(run, desk, words):
    commit(desk, NOTES, "Notes")
    run("forget", "Quillfeather", "--yes")
    assert left(desk, in_git=True) == ["objects"]
    assert run("forget", *words, "--yes", "--purge").code == 0
    assert left(desk, in_git=True) == []
    assert "Nothing to forget" in run("forget", *words, "--yes", "--purge").out


@pytest.mark.parametrize(
    "step", ["erase._erase_from_files", "history.Rewriter.successor", "purge.drop_unreachable", "erase.scrub_state"]
)
def test_an_interrupted_purge_is_finished_by_the_next_forget(run, desk, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    commit(desk, NOTES, "Notes")
    desk.mind.state.write("talk", [{"text": "Marrowgate", "sources": ["door"]}])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"nightdesk.forget.{step}", interrupt)
        run("forget", "Quillfeather", "--yes", "--purge")
    assert run("remember", "My kite is red").code == 0
    assert "forget was interrupted" in run("doctor").out
    assert run("forget").code == 0
    assert left(desk, in_git=True) == []
    assert "kettle" in desk.mind.read("MEMORY.md") and "kite" in desk.mind.read("MEMORY.md")
    assert desk.mind.git.run("fsck") == ""


def test_a_purge_that_would_lose_a_stash_changes_nothing(run, home, desk):
    commit(desk, NOTES, "Notes")
    put(home, {"MEMORY.md": "- half done\n"})
    desk.mind.git.run("stash")
    result = run("forget", "Quillfeather", "--yes", "--purge")
    assert result.code == 1 and "git stash list" in result.err
    assert len(left(desk)) == 3


@pytest.mark.parametrize("words", [[], [""], ["*"], ["a"]])
def test_too_little_to_go_by_is_refused(run, words):
    assert run("forget", *words, "--yes").code == 2
