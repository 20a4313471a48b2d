"""Gathers and formats what the `self` command shows."""

from collections import Counter
from typing import Any

from nightdesk.inner.awareness import introspection, record
from nightdesk.inner.dream_files import NOTES
from nightdesk.inner.feelings.feelings import mood, strongest
from nightdesk.inner.lessons import dispositions, how_tos
from nightdesk.language.text import clip
from nightdesk.memory.promises import RECORD, open_promises, under_heading
from nightdesk.store.mind import Mind

_WORTH_A_SKILL = 2


def overview(mind: Mind) -> dict[str, Any]:
    history = mind.git.run("log", "-6", "--date=short", "--format=%ad %s%n%b%x00", "--", "memory/self")
    return {
        "mood": round(mood(mind), 2),
        "state": [
            {
                "text": f.entry.text.partition("\n")[0],
                "valence": f.valence,
                "intensity": f.intensity,
                "felt": round(f.strength, 2),
            }
            for f in strongest(mind)
        ],
        "slot": [entry.text for entry in mind.document(introspection.PATH).entries],
        "dispositions": [
            {"text": d.entry.text, "weight": d.weight, "history": [[day, weight] for day, weight in d.history]}
            for d in dispositions.dispositions(mind.document(dispositions.PATH).entries)
        ],
        "how_tos": [
            {"problem": how_tos.problem(entry), "worked": how_tos.times_worked(entry)}
            for entry in mind.document(how_tos.PATH).entries
        ],
        "notes": [entry.text for entry in mind.document(NOTES).entries],
        "promises": [entry.text for entry in open_promises(mind)],
        "errors": [entry.text for entry in under_heading(mind.document(RECORD).entries, record.ERRORS)],
        "changes": [_change(commit) for commit in history.split("\0")[:-1]],
    }


def described(view: dict[str, Any]) -> str:
    sections = {
        f"Feelings (simulated; mood {view['mood']:+.2f})": [f"{f['felt']:.2f}  {f['text']}" for f in view["state"]],
        "Slot": view["slot"],
        "Dispositions": [
            f"{d['weight']:.2f}  {clip(d['text'], 400)}{_course(d['history'])}" for d in view["dispositions"]
        ],
        "How-tos": [f"{n}. {h['problem']}{_proposal(n, h['worked'])}" for n, h in enumerate(view["how_tos"], 1)],
        "Notes from dreams": view["notes"],
        "Open promises (`self done N` closes one)": [f"{n}. {text}" for n, text in enumerate(view["promises"], 1)],
        "Latest errors": view["errors"][-3:],
        "Latest changes": view["changes"],
    }
    shown = ["\n  ".join([title, *lines]) for title, lines in sections.items() if lines]
    return "\n\n".join(shown) or "Nothing has formed yet. It comes from conversations, and is kept in memory/self/."


def _change(commit: str) -> str:
    subject, *notes = filter(None, commit.splitlines())
    counted = [note if times == 1 else f"{note} (x{times})" for note, times in Counter(notes).items()]
    return clip(" ".join([f"{subject}.", *counted]), 300)


def _course(history: list[list[str]]) -> str:
    return "\n        " + " -> ".join(f"{weight} on {day}" for day, weight in history) if history else ""


def _proposal(number: int, worked: int) -> str:
    return f" (worked {worked} times; `self skill {number} NAME` makes it a skill)" if worked >= _WORTH_A_SKILL else ""
