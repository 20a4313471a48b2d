"""A guess is kept apart from a mark, and a label reaches all that was made from its text."""

import pytest

from nightdesk.privacy.classifier import Classifier, Verdict
from nightdesk.store.documents import parse

LOG = "memory/2026-03-02.md"
ILLNESS = "I was diagnosed with epilepsy last year."
SISTER = "My sister Ana lives in Porto."


def verdicts(run, words):
    """Those of the entries with these words, by file."""
    hits = [hit for hit in run("search", words, "--json").json["hits"] if words in hit["text"]]
    return {hit["path"]: hit["private"] for hit in hits}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


def garden(run, home, line):
    (home / LOG).write_text(f"# 2026-03-02\n\n- 09:00 you: {line}\n")
    assert run("garden", now="2026-03-02T23:00").code == 0


def test_a_guess_is_written_as_one_and_is_judged_again(run, home, local, monkeypatch):
    local.reply = lambda request: "Noted, about the zither."
    run("ask", ILLNESS)
    run("garden", now="2026-03-02T23:00")
    for path in (LOG, "MEMORY.md"):
        entries = parse(path, (home / path).read_text()).entries
        assert entries and all("guess" in entry.meta and entry.marked is None for entry in entries)
    assert verdicts(run, "epilepsy") == {LOG: True, "MEMORY.md": True}
    assert verdicts(run, "zither") == {LOG: True}

    monkeypatch.setattr(Classifier, "judge", lambda *_: Verdict(False))
    monkeypatch.setattr(Classifier, "fingerprint", "another classifier")
    assert verdicts(run, "epilepsy") == {LOG: False, "MEMORY.md": False}
    assert verdicts(run, "zither") == {LOG: False}


@pytest.mark.parametrize(("mark", "private"), [("", False), (" #private", True)])
def test_only_a_mark_reaches_the_other_facts_of_a_message(mark, private, run, home):
    garden(run, home, f"{ILLNESS} {SISTER}{mark}")
    assert verdicts(run, "Porto") == {LOG: True, "MEMORY.md": private}


@pytest.mark.parametrize(
    ("message_is_unsure", "fact_is_unsure", "private"), [(True, False, False), (True, True, True), (False, False, True)]
)
def test_a_narrow_guess_spares_a_clearly_harmless_fact(
    message_is_unsure, fact_is_unsure, private, run, home, monkeypatch
):
    def judge(_, text, vector=None):
        return (
            Verdict(True, ("a guess",), unsure=message_is_unsure)
            if "ugh" in text
            else Verdict(False, unsure=fact_is_unsure)
        )

    monkeypatch.setattr(Classifier, "judge", judge)
    garden(run, home, f"ugh, {SISTER}")
    assert verdicts(run, "Porto") == {LOG: True, "MEMORY.md": private}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Porto.", "Porto. #private"),
        ("# 2026-03-02\n", "---\nprivate: true\n---\n"),
        ("Porto.\n", "Porto.\n\n#private\n"),
    ],
)
def test_a_late_mark_reaches_the_fact_for_as_long_as_it_stands(old, new, run, home):
    garden(run, home, SISTER)
    assert verdicts(run, "Porto")["MEMORY.md"] is False
    edit(home / LOG, old, new)
    assert verdicts(run, "Porto")["MEMORY.md"] is True
    edit(home / LOG, new, old)
    assert verdicts(run, "Porto")["MEMORY.md"] is False


def test_a_label_passes_down_a_chain_and_round_a_circle(desk):
    (desk.mind.root / "memory/a.md").write_text(
        "- We rowed. #private <!-- id:aaa -->\n"
        "- A boat. <!-- id:bbb from:aaa,ccc -->\n"
        "- Two oars. <!-- id:ccc from:bbb -->\n"
        "- A lake. #public <!-- id:ddd from:ccc -->\n"
        "- Some reeds. <!-- id:eee from:ddd -->\n"
        "- A jetty. <!-- id:fff guess:gone -->\n"
    )
    judged = [desk.classifier.judge_entry(entry) for entry in desk.mind.document("memory/a.md").entries]
    assert [verdict.private for verdict in judged] == [True, True, True, False, False, True]
    assert [verdict.guessed for verdict in judged] == [False] * 5 + [True]
    assert [hit.text.private for hit in desk.recall.whole_note("memory/a.md")] == [one.private for one in judged]


def test_a_late_mark_reaches_the_next_reply_of_an_open_conversation(run, home, local):
    local.reply = lambda request: "Very well."
    run("ask", SISTER)
    edit(home / LOG, "Porto.", "Porto. #private")
    run("ask", "Write a haiku about rain")
    assert parse(LOG, (home / LOG).read_text()).entries[-1].marked


def test_a_long_entry_is_judged_by_the_time_that_it_is_found(run, home):
    filler = "The fence needs a coat of paint before the autumn, and the gate sticks. " * 7
    (home / "memory/notes.md").write_text(f"- {filler}{ILLNESS}\n- {filler}The shed is green.\n")
    run("index")
    assert (verdicts(run, "epilepsy"), verdicts(run, "shed")) == ({"memory/notes.md": True}, {"memory/notes.md": False})
