"""The reader takes notes as people write them, and any text that we write reads back as itself."""

from datetime import date, datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nightdesk.memory.entries import insert_lines
from nightdesk.memory.logs import log_lines
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store import markup
from nightdesk.store.documents import parse
from nightdesk.store.encoding import decode, encode_like

TRICKS = [
    "\n",
    "\n\n",
    " ",
    "  ",
    "\t",
    "- ",
    "# ",
    "#",
    "#private",
    "#public",
    "<!--",
    "-->",
    "<!-- id:x -->",
    "\\",
    "```",
    "---",
    "===",
    "|",
    "09:15 you: ",
    "- 09:15 nightdesk: ",
    "\r",
    "word",
    "é",
    "日本",
    "user: ",
    "1. ",
    "<",
    "!--",
]
tricky = (
    st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), min_size=1, max_size=12).map("".join).filter(markup.tidy)
)


def texts(source, path="memory/note.md"):
    return [entry.text for entry in parse(path, source).entries]


@given(st.lists(st.tuples(tricky, st.booleans()), min_size=1, max_size=4))
def test_log_lines_read_back(messages):
    when = datetime(2026, 3, 2, 9, 5)
    lines = [
        line for text, private in messages for line in log_lines(when, "you", Labelled(text, private, Origin.OWNER))
    ]
    entries = parse("memory/2026-03-02.md", "\n".join(["# 2026-03-02", "", *lines, ""])).entries
    assert [(e.text, e.marked, e.speaker, e.time, e.meta) for e in entries] == [
        (markup.tidy(text), private or None, "you", "09:05", {}) for text, private in messages
    ]


@given(
    st.lists(
        st.tuples(tricky, st.sampled_from(["People", "Work"]), st.text(min_size=1, max_size=5)), min_size=1, max_size=4
    )
)
def test_facts_read_back_under_their_headings(facts):
    source = "# Memory\n"
    for number, (text, heading, value) in enumerate(facts):
        source = insert_lines(
            "MEMORY.md", source, markup.bullet(text, None, {"id": f"f{number}", "x": value}), [heading]
        )
    read = {e.ref: (e.text, *e.headings, e.meta["x"]) for e in parse("MEMORY.md", source).entries}
    assert read == {
        f"f{number}": (markup.tidy(text), heading, value) for number, (text, heading, value) in enumerate(facts)
    }


@given(st.lists(st.sampled_from(TRICKS) | st.text(max_size=3), max_size=40).map("".join))
def test_any_text_is_read_into_entries_that_do_not_overlap(source):
    spans = [(entry.line, entry.end) for entry in parse("memory/x.md", source).entries]
    assert all(end < next_line for (_, end), (next_line, _) in pairwise(spans))
    assert all(1 <= line <= end <= source.count("\n") + 1 for line, end in spans)


@given(
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    tricky,
)
def test_appending_keeps_every_earlier_byte(codec, line_end, added):
    original = f"# Café notes{line_end}- Søren’s boat{line_end}".encode(codec)
    text = decode(original) + markup.tidy(added) + "\n"
    saved = encode_like(original, text)
    assert saved.startswith(original)
    assert decode(saved) == text


def test_a_file_of_mixed_encodings_and_line_ends_is_read_and_kept():
    original = "- Zoë\r\n".encode() + "- Müller\n".encode("cp1252")
    assert decode(original) == "- Zoë\n- Müller\n"
    assert encode_like(original, "- new\n" + decode(original)) == b"- new\r\n" + original


@pytest.mark.parametrize(
    ("codec", "line"),
    [
        *(("cp1252", line) for line in ("Zoë", "été à Noël", "£5 – “ok…”", "São João, ação", "Hyvää päivää")),
        *(("cp1251", line) for line in ("чай", "Купить молоко", "call Иван tomorrow", "Зустріч з Оленою")),
        ("cp1253", "Αγόρασε γάλα και ψωμί αύριο το πρωί"),
    ],
)
def test_a_short_note_in_a_windows_code_page_is_read_and_can_be_given_any_letter(codec, line):
    original = f"- {line}\r\n".encode(codec)
    assert decode(original) == f"- {line}\n"
    saved = encode_like(original, text := f"- {line}\n- Renée, Юля, 東京\n")
    assert saved.startswith(original)
    assert decode(saved) == text


def test_kinds_of_entry():
    source = "# Trip\n\n## 14:30 Packing\n- tent\n  - pegs\n\nSome prose\nover two lines.\n\n| Item | Where |\n|--|--|\n| Rope | shed |\n\n```\n- code\n```\n"
    entries = parse("memory/2026-02-04-trip.md", source).entries
    assert [(e.kind, e.line, e.text) for e in entries] == [
        ("bullet", 4, "tent\n- pegs"),
        ("paragraph", 7, "Some prose\nover two lines."),
        ("row", 12, "Item: Rope; Where: shed"),
        ("code", 14, "```\n- code\n```"),
    ]
    assert {(e.headings, e.date, e.time) for e in entries} == {(("Trip", "14:30 Packing"), date(2026, 2, 4), "14:30")}


def test_a_rule_at_the_top_is_not_front_matter():
    document = parse("MEMORY.md", "---\n# Memory\nThe spare key is with Orla\n---\n- tea\n")
    assert [entry.text for entry in document.entries] == ["The spare key is with Orla", "tea"]
    assert not document.private and not document.problems


@pytest.mark.parametrize(
    "header",
    [
        "private: true\n---",
        "Private: Yes\n---",
        "private:true\n---",
        "private: true",
        "- private: true\n---",
        "private: true\nprivate: false\n---",
        "tags: [a, private]\n---",
        "title: [oops\n---",
    ],
)
def test_private_or_damaged_front_matter_marks_the_file(header):
    assert parse("memory/x.md", f"---\n{header}\n\n- a note #public\n").entries[-1].marked is True


def test_front_matter_values_stay_text():
    document = parse("cron/x.md", "---\nschedule: */20 * * * *\nat: 17:30\non: no\nalias: @daily\n---\nBody\n")
    assert document.header == {"schedule": "*/20 * * * *", "at": "17:30", "on": "no", "alias": "@daily"}
    assert (document.body, document.problems, document.private) == ("Body\n", (), False)


def test_a_mark_on_a_heading_covers_its_section_only():
    source = "## Health #private\n- a\n### Teeth\n- b\n- c #public\n## Food\n- d\n- see http://x.test/#private\n"
    assert [entry.marked for entry in parse("MEMORY.md", source).entries] == [True, True, False, None, None]


def test_marking_or_moving_a_bare_bullet_keeps_its_ref():
    assert (
        parse("MEMORY.md", "- likes tea").entries[0].ref
        == parse("memory/a.md", "## X\n* likes tea #private").entries[0].ref
    )


def test_both_sides_of_a_conflict_are_read():
    document = parse("MEMORY.md", "<<<<<<< HEAD\n- ours\n=======\n- theirs\n>>>>>>> other\n")
    assert [entry.text for entry in document.entries] == ["ours", "theirs"]
    assert document.problems[0].line == 1


def test_an_unclosed_fence_does_not_swallow_later_lines():
    assert texts("```\ncode\n- 09:00 you: hello\n") == ["```\ncode", "hello"]


def test_a_tag_in_backticks_marks_nothing():
    talked_about, meant = parse("a.md", "- Write `#private` to mark a note\n- Run `ssh`#private\n").entries
    assert (talked_about.marked, talked_about.text) == (None, "Write `#private` to mark a note")
    assert meant.marked


def test_no_break_spaces_from_a_word_processor_are_spaces():
    text = "---\nprivate: true\n---\n## Work\n- 09:14 you: hello <!-- id:k3f9 importance:4 -->\n".replace(" ", "\xa0")
    document = parse("a.md", text)
    (entry,) = document.entries
    assert document.private and not document.problems
    assert (entry.headings, entry.speaker, entry.text, entry.ref) == (("Work",), "you", "hello", "k3f9")


def test_zeros_left_by_a_power_cut_hide_no_note(run, home):
    before = b"# Memory\n\n- The ferry leaves from pier nine\n" + b"\0" * 300 + b"\n"
    (home / "MEMORY.md").write_bytes(before)
    assert run("search", "ferry", "--json").json["hits"][0]["text"] == "The ferry leaves from pier nine"
    assert run("remember", "The bus leaves at six").code == 0
    assert b"pier nine" in (home / "MEMORY.md").read_bytes()


def test_words_typed_after_the_comment_keep_the_entrys_id_and_sources():
    typed, quoted = parse(
        "MEMORY.md",
        "- Ana lives in Porto. <!-- id:k3f9w2a from:2026-03-16#a81c07 --> She has a cat.\n"
        "- Write `<!-- id:abc -->` or <!-- todo:later --> there.\n",
    ).entries
    assert (typed.text, typed.ref) == ("Ana lives in Porto. She has a cat.", "k3f9w2a")
    assert list(typed.sources) == ["2026-03-16#a81c07"]
    assert (quoted.text, quoted.meta) == ("Write `<!-- id:abc -->` or <!-- todo:later --> there.", {})
