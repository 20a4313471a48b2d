"""The list that the owner is shown before anything is erased, and what follows from unticking some of it."""

from collections.abc import Collection, Iterable
from copy import deepcopy
from dataclasses import replace
from pathlib import PurePosixPath

from nightdesk.agenda.approvals import Action
from nightdesk.errors import UsageError
from nightdesk.forget.documents import with_pages
from nightdesk.forget.plan import Match, Plan, survey
from nightdesk.language.text import clip, counted
from nightdesk.store import layout
from nightdesk.store.mind import Mind

_SHOWN_CHARACTERS = 110


def items(plan: Plan) -> list[Match]:
    """What can be unticked. A file that goes whole is one item, as is a calendar, whose lines are no use singly."""
    firsts = {match.path: match for match in reversed(plan.matches)}
    return [match for match in plan.matches if match == firsts[match.path] or not _is_one_item(plan, match.path)]


def question(plan: Plan, kind: str, unticked: Iterable[int] = ()) -> Action:
    """Its items are numbered from 1, in the order of `items`."""
    rows = [f"{layout.STATE}/{name}  (what it holds of this)" for name in plan.state]
    rows += [f"git history  ({counted(plan.old_versions, 'file version')})"] if plan.old_versions else []
    rows += plan.in_git
    rows += [f"Outside the mind's history, so `undo` cannot bring it back: {path}" for path in plan.untracked]
    rows += [f"Stays: {fact.place}  {clip(fact.text, _SHOWN_CHARACTERS)}" for fact in plan.other_facts]
    rows += [f"Stays: {line}" for line in with_pages(plan.left, plan.pages)]
    listed = tuple(_row(plan, item) for item in items(plan))
    return Action(kind, "\n".join(rows), repeatable=False, items=listed, unticked=set(unticked))


def numbers_of(plan: Plan, wanted: Iterable[str]) -> set[int]:
    """Each is a number in the list, a place such as MEMORY.md:6, or a file."""
    listed, numbers = items(plan), set[int]()
    for name in wanted:
        found = {n for n, item in enumerate(listed, 1) if name in (str(n), item.path, f"{item.path}:{item.line}")}
        if not found:
            raise UsageError(
                f"Nothing was erased: {name!r} is not in the list. Give a number, FILE:LINE or FILE that --dry-run shows."
            )
        numbers |= found
    return numbers


def without(mind: Mind, plan: Plan, numbers: Collection[int], in_history: bool = False) -> Plan:
    """Just these items stay. What was made from them, and is still ticked, goes."""
    if not numbers:
        return plan
    target, listed = deepcopy(plan.target), items(plan)
    for item in (listed[number - 1] for number in numbers):
        cut, whole = plan.files[item.path], _is_one_item(plan, item.path)
        if whole:
            target.unticked_files.add(item.path)
            if item.path.startswith("cron/"):
                target.refs.discard(f"job:{PurePosixPath(item.path).stem}")
        elif (item.line, item.text) in cut.lines:
            target.unticked_lines.setdefault(item.path, []).append(item.text)
        target.unticked |= {entry.ref: entry.text for entry in cut.entries if whole or entry.line == item.line}
    target.refs -= target.unticked.keys()
    return replace(survey(mind, target, in_history), left=plan.left, pages=plan.pages)


def _is_one_item(plan: Plan, path: str) -> bool:
    return plan.files[path].content is None or path.lower().endswith(".ics")


def _row(plan: Plan, item: Match) -> str:
    if _is_one_item(plan, item.path):
        inside = "; ".join(match.text for match in plan.matches if match.path == item.path and match.line)
        what = "the events with it" if item.line else item.text
        return f"{item.path}  ({what})  {clip(inside, _SHOWN_CHARACTERS)}".rstrip()
    note = " (linked)" if item.derived and plan.target.text else ""
    return f"{item.path}:{item.line}{note}  {clip(item.text, _SHOWN_CHARACTERS)}"
