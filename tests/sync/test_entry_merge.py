"""The three-way merge of one file."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.store.documents import parse
from nightdesk.sync.entry_merge import EntryMerge
from nightdesk.sync.pieces import split_front


def merge(base, ours, theirs, path="MEMORY.md", forgotten=()):
    return EntryMerge(forgotten).merge(path, split_front(theirs)[0], base, ours, theirs)


def entries(text):
    return parse("MEMORY.md", text).entries


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "merged"),
    [
        ("## A\n- a\n", "## A\n- a\n- b\n", "## A\n- a\n- c\n", "## A\n- a\n- c\n- b\n"),
        ("- a\n- b\n", "- b\n", "- a\n", ""),
        (
            "- tea is hot\n- sky is blue\n",
            "- tea is cold\n- sky is blue\n",
            "- tea is hot\n- sky is grey\n",
            "- tea is cold\n- sky is grey\n",
        ),
        ("- a\n- b\n- c\n", "- a\n- b\n- c\n- d\n", "- c\n- a\n- b\n", "- c\n- d\n- a\n- b\n"),
        ("## A\n- a\n", "", "## A\n- a\n- b\n", "## A\n- b\n"),
        ("## A\n- x is 1\n## B\n", "## A\n## B\n- x is 1\n", "## A\n- x is 2\n## B\n", "## A\n## B\n- x is 2\n"),
        ("## A\n", "## A\n### Sub\n- s\n", "## A\n## B\n- b\n", "## A\n### Sub\n- s\n\n## B\n- b\n"),
        ("|k|\n|-|\n|1|\n", "|k|\n|-|\n|1|\n|2|\n", "|k|\n|-|\n|1|\n\nText.\n", "|k|\n|-|\n|1|\n|2|\n\nText.\n"),
        (
            "- a <!-- id:k -->\n",
            "- a <!-- id:k importance:5 -->\n",
            "- b <!-- id:k -->\n",
            "- b <!-- id:k importance:5 -->\n",
        ),
        ("- a <!-- id:k -->\n", "- a <!-- id:k again:2026-01-01 -->\n", "", ""),
    ],
)
def test_changes_that_do_not_collide(base, ours, theirs, merged):
    assert merge(base, ours, theirs) == merged


def test_logs_interleave_by_time_and_keep_like_replies():
    def log(*said):
        return "# 2026-03-02\n\n" + "".join(f"- {line}\n" for line in said)

    ours = ["09:00 you: one", "09:00 nightdesk: Ok. <!-- from:a -->", "11:00 you: three"]
    theirs = ["09:00 nightdesk: Ok. <!-- from:b -->", "10:00 you: two"]
    merged = merge("", log(*ours), log(*theirs), "memory/2026-03-02.md")
    assert [entry.text for entry in entries(merged) if entry.speaker == "you"] == ["one", "two", "three"]
    assert merged.count("Ok.") == 2
    assert merged.count("# 2026") == 1


def test_one_fact_from_two_gardeners_becomes_one():
    merging = EntryMerge()
    ours, theirs = (
        "## Pets\n- Has a cat. <!-- id:a since:2026-01-01 from:x -->\n",
        "## Home\n- Has a cat <!-- id:b since:2026-01-02 from:y -->\n",
    )
    (fact,) = entries(merging.merge("MEMORY.md", "", "", ours, theirs))
    assert (fact.ref, fact.sources, str(fact.date), merging.new_ids) == ("b", ("y", "x"), "2026-01-01", {"a": "b"})


@pytest.mark.parametrize("comment", ["", " <!-- id:k -->"])
def test_a_true_conflict_keeps_both_sides(comment):
    first, second = entries(merge(*(f"- Ana lives in {city}{comment}\n" for city in ("Porto", "Faro", "Braga"))))
    assert (first.text, second.text) == ("Ana lives in Faro", "Ana lives in Braga")
    assert first.meta["conflict"] == second.meta["conflict"]


def test_a_rewording_outlives_a_deletion_but_not_a_forget():
    base, ours = "- Ana lives in Porto\n", "- Ana lives in Faro\n"
    assert "conflict" in entries(merge(base, ours, ""))[0].meta
    assert merge(base, ours, "", forgotten={entries(base)[0].ref}) == ""


@pytest.mark.parametrize(
    ("base", "ours", "theirs"),
    [
        ("## A #private\n", "## A\n", "## A #private\n- secret\n"),
        ("## A\n", "## A #private\n", "## A\n- secret\n"),
        ("## A\n- secret\n## B\n", "## A #private\n- secret\n## B\n", "## A\n## B\n- secret\n"),
        ("- the secret one\n", "- the secret one #private\n", "- the secret two\n"),
        ("- the old one #private\n", "- the old one\n", "- the secret one #private\n"),
        ("", "- secret #public\n", "- secret #private\n"),
        ("---\nprivate: true\n---\n- a\n", "---\nprivate: true\n---\n- a\n- secret\n", "- a\n"),
    ],
)
def test_a_merge_never_exposes_private_text(base, ours, theirs):
    for sides in ((ours, theirs), (theirs, ours)):
        assert [entry.marked for entry in entries(merge(base, *sides)) if "secret" in entry.text] == [True]


SHAPES = ["- {}\n", "* {}\n  - child\n", "\n{}.\n\n", "\n```\n{}\n```\n", "- {0} <!-- id:{0} -->\n"]
HEADINGS = ["# Memory\n", "## A\n", "### B\n", "## C\n", "#### D\n", "\n---\n\n", "<!-- a remark -->\n"]


@st.composite
def histories(draw):
    def items(side):
        shapes = draw(st.lists(st.sampled_from(SHAPES + HEADINGS), max_size=7))
        return [shape.format(f"{side}{number}x") for number, shape in enumerate(shapes)]

    def edited(side):
        kept = [item for item in base if draw(st.integers(0, 4))]
        for item in items(side):
            kept.insert(draw(st.integers(0, len(kept))), item)
        return "Intro\n\n" + "".join(kept)

    base = items("base")
    return "Intro\n\n" + "".join(base), edited("ours"), edited("theirs")


@settings(max_examples=300)
@given(histories())
def test_no_entry_is_lost_or_doubled(texts):
    base, ours, theirs = ({entry.text for entry in entries(text)} for text in texts)
    merged = [entry.text for entry in entries(merge(*texts))]
    assert len(merged) == len(set(merged))
    assert set(merged) == (ours & theirs) | (ours - base) | (theirs - base)
    assert merge(texts[0], texts[1], texts[0]).split() == texts[1].split()
