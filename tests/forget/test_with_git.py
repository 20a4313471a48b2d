"""Forgetting under the owner's own git habits: links, submodules, copies, merges and long histories."""

import random
import subprocess

import pytest

from forgetting import left, put
from nightdesk.assistant import Assistant
from nightdesk.forget import abridging
from nightdesk.forget.redact import redact
from nightdesk.forget.target import Target

FACT = "- Applying to Quillfeather <!-- id:job -->\n"
KETTLE = "- My kettle is green\n"


def git(folder, *args, check=True):
    settings = ["-c", "user.name=Me", "-c", "user.email=me@localhost", "-c", "protocol.file.allow=always"]
    done = subprocess.run(["git", *settings, *map(str, args)], cwd=folder, capture_output=True, text=True)
    assert not (check and done.returncode), done.stderr
    return done.stdout


def commit(folder, files, message="Notes"):
    put(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "--allow-empty", "-m", message)


def purge(run):
    """The places that it names."""
    return run("forget", "Quillfeather", "--yes", "--purge", "--json").json["left"]


@pytest.fixture
def vault(tmp_path):
    git(tmp_path, "init", "vault")
    commit(tmp_path / "vault", {"notes/n.md": FACT + KETTLE})
    return tmp_path / "vault"


def test_a_linked_folder_is_reached_as_search_reaches_it(run, home, vault):
    put(vault, {"notes/code.py": "Quillfeather = 1\n"})
    put(home, {"memory/real/a.md": FACT + KETTLE})
    for name, place in {"vault": vault / "notes", "alias": home / "memory/real", "up": home}.items():
        (home / "memory" / name).symlink_to(place)
    listed = run("forget", "Quillfeather", "--dry-run").out
    assert "cannot bring it back: memory/vault/n.md" in listed and "alias" not in listed
    assert purge(run) == ["memory/vault (in its own git history, which a purge does not rewrite)"]
    assert (vault / "notes/n.md").read_text() == (home / "memory/real/a.md").read_text() == KETTLE
    assert (vault / "notes/code.py").read_text() and "Quillfeather" not in run("search", "Quillfeather").out


def test_a_submodule_keeps_its_link_and_is_named_even_once_removed(run, home, vault):
    git(home, "submodule", "add", vault, "memory/vault")
    commit(home, {})
    assert purge(run) == ["memory/vault (in its own git history, which a purge does not rewrite)"]
    assert git(home, "ls-tree", "HEAD", "memory/vault").startswith("160000")
    assert (home / "memory/vault/notes/n.md").read_text() == KETTLE
    git(home, "rm", "-f", "memory/vault")
    commit(home, {})
    assert purge(run) == [".git/modules/memory/vault (in its own git history, which a purge does not rewrite)"]


def test_deleted_conflict_copies_are_purged(run, home, desk):
    copies = ["MEMORY (Ana's conflicted copy).md", "MEMORY.sync-conflict-20260301-ABC.md", "MEMORY.md.orig"]
    commit(home, dict.fromkeys(copies, FACT + KETTLE))
    git(home, "rm", *copies)
    commit(home, {})
    assert purge(run) == [] and left(desk, in_git=True) == []
    assert git(home, "show", f"HEAD~2:{copies[0]}") == KETTLE


def test_every_place_that_it_does_not_rewrite_is_named(run, home):
    wide = "Dear Quillfeather".encode("utf-16")
    commit(home, {"MEMORY.md": FACT, "drafts/letter.txt": wide, "Quillfeather.txt": "-", "workspace/cv.pdf": b"\0\1"})
    git(home, "branch", "quillfeather-plans")
    git(home, "rm", "-r", "drafts", "Quillfeather.txt", "workspace/cv.pdf")
    commit(home, {".git/info/todo": "Ring Quillfeather"})
    git(home, "notes", "add", "-m", "On Quillfeather")
    *named, note = sorted((place.partition(" (")[0] for place in purge(run)), key=str.isalnum)
    assert len(note) == 40
    expected = {".git/info/todo", "drafts/letter.txt", "refs/heads/quillfeather-plans", "workspace/cv.pdf"}
    assert set(named) == expected | {"Quillfeather.txt"}


@pytest.mark.parametrize("amended", [False, True])
def test_words_that_are_only_in_a_message_or_the_reflog_are_purged(run, home, desk, amended):
    commit(home, {}, "After Quillfeather rang")
    if amended:
        git(home, "commit", "--amend", "--allow-empty", "-m", "Notes")
    assert purge(run) == [] and left(desk, in_git=True) == []


def test_a_reftable_keeps_no_reflog(run, home, desk):
    git(home, "refs", "migrate", "--ref-format=reftable", "--no-reflog", check=False)
    if not (home / ".git/reftable").is_dir():
        pytest.skip("this git has no reftable")
    commit(home, {"MEMORY.md": FACT + KETTLE}, "Note Quillfeather")
    git(home, "reset", "--hard", "HEAD")
    assert purge(run) == [] and left(desk, in_git=True) == []
    assert "Quillfeather" not in git(home, "reflog", "--all") and git(home, "fsck") == ""


def test_a_shallow_clone_is_refused_until_it_is_whole(run, home, tmp_path):
    commit(home, {"MEMORY.md": FACT + KETTLE})
    git(home, "clone", "--depth=1", home.as_uri(), tmp_path / "clone")
    command = ("forget", "Quillfeather", "--yes", "--purge", "--home", tmp_path / "clone")
    assert "git fetch --unshallow" in run(*command).err and FACT in (tmp_path / "clone/MEMORY.md").read_text()
    git(tmp_path / "clone", "fetch", "--unshallow")
    assert run(*command).code == 0 and "Quillfeather" not in git(tmp_path / "clone", "log", "-p", "--all")


def part_ways(home):
    commit(home, {"MEMORY.md": FACT})
    git(home, "checkout", "-b", "other")
    commit(home, {"MEMORY.md": FACT + KETTLE, "dreams/a.md": "- Marrowgate <!-- id:door from:job -->\n"})
    git(home, "checkout", "-")
    commit(home, {"MEMORY.md": FACT + "- My kite is red\n"})


@pytest.mark.parametrize("command", ["merge", "rebase"])
def test_a_forget_that_an_abort_would_undo_is_refused(run, home, desk, command):
    part_ways(home)
    git(home, command, "other", check=False)
    before = desk.mind.read("MEMORY.md")
    assert f"{command} is unfinished" in run("forget", "Quillfeather", "--yes").err
    assert f"{command} is unfinished" in "".join(
        vars(run("ask", "forget about Quillfeather", typed="y\n")).get(s) for s in ("out", "err")
    )
    assert desk.mind.read("MEMORY.md") == before
    git(home, command, "--abort")
    assert run("forget", "Quillfeather", "--yes").code == 0 and left(desk) == []


@pytest.mark.parametrize(
    "command", [("merge", "-X", "theirs"), ("rebase", "-X", "ours"), ("cherry-pick", "-X", "theirs")]
)
def test_what_the_owners_git_brings_back_is_erased_again(run, home, desk, command):
    part_ways(home)
    run("forget", "Quillfeather", "--yes")
    git(home, *command, "other")
    assert left(desk)
    found = run("search", "Quillfeather Marrowgate kettle")
    assert "erased again" in found.err and "kettle" in found.out and left(desk) == []
    assert "erased again" not in run("log").err


def test_an_open_chat_notices_it_too(run, home, local):
    part_ways(home)
    run("forget", "Quillfeather", "--yes")
    with Assistant(home) as assistant:
        git(home, "merge", "-X", "theirs", "other")
        assistant.ask("Where am I applying?")
        assert left(assistant.desk) == []


def test_reverting_a_forget_with_git_is_respected(run, home, desk):
    commit(home, {"MEMORY.md": FACT})
    run("forget", "Quillfeather", "--yes")
    git(home, "revert", "--no-edit", "HEAD")
    assert "Quillfeather" in run("search", "Quillfeather").out


LINES = (
    *("- Fern {n}", "- Moss {n} <!-- id:m{n} -->", "* Café {n} #private", "Plain words {n}.", "", "") * 4,
    *("- Quillfeather {n}", "- Made of it {n} <!-- from:job -->", "  - child {n}", "  Quillfeather below", "x"),
    *("## Topic {n}", "## Quillfeather", "### Open #public", "#quillfeather #private", "- #private", "```", "---"),
    *(
        "- 09:00 you: Quillfeather?",
        "- 09:01 nightdesk: Yes {n}",
        "- 09:02 you: Tea {n}",
        "<!--",
        "-->",
        "a | b",
        "-|-",
    ),
)


def test_an_abridged_version_is_redacted_as_the_whole_would_be(monkeypatch):
    monkeypatch.setattr(abridging, "_SMALL", 0)
    chance, target = random.Random(1), Target("Quillfeather", {"job", "m7"})
    abridger = abridging.Abridger(target)

    def outcome(redaction):
        return redaction and (redaction.content, [e.ref for e in redaction.entries], [t for _, t in redaction.lines])

    for _ in range(400):
        lines = [chance.choice(LINES).format(n=n) for n in range(chance.randrange(25))]
        content = chance.choice(["\n", "\r\n"]).join([*lines, ""]).encode()
        assert outcome(abridger.redact("MEMORY.md", content)) == outcome(redact(target, "MEMORY.md", content)), lines


def test_a_purge_reads_each_line_a_few_times_however_many_versions_have_it(run, home, desk, monkeypatch):
    from nightdesk.store import documents

    text, stream, read = FACT, "", []
    for n in range(150):
        text += f"- Box {n} holds {'string and ' * 20}tape <!-- id:box{n} -->\n"
        stream += f"commit refs/heads/long\ncommitter A <a@localhost> 0 +0000\ndata 0\nM 644 inline MEMORY.md\ndata {len(text)}\n{text}\n"
    desk.mind.git.run("fast-import", "--quiet", input=stream.encode())
    entry = documents._entry
    monkeypatch.setattr(documents, "_entry", lambda *args: read.append(1) or entry(*args))
    assert purge(run) == [] and left(desk, in_git=True) == []
    assert git(home, "show", "long:MEMORY.md") == text.removeprefix(FACT)
    assert len(read) < 150 * 10  # reading each version once would be 75 times 150
