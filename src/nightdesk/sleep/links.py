"""The `related:` links between facts, which recall follows."""

from nightdesk.language.statements import names
from nightdesk.memory.entries import set_meta
from nightdesk.sleep.fact_editor import FactEditor, is_ours
from nightdesk.store.documents import Entry

_MAX_LINKS = 3
_CLOSE = 0.6
_SAME_NAME = 0.25
_USED_TOGETHER = 0.15


def links_of(fact: Entry) -> list[str]:
    return [ref for ref in fact.meta.get("related", "").split(",") if ref]


def link(editor: FactEditor, one: Entry, other: Entry) -> None:
    """The link is written on one side only, and never on a line of the owner's."""
    sides = [side for ref in (one.ref, other.ref) if (side := editor.fact(ref))]
    if len(sides) < 2 or other.ref in links_of(sides[0]) or one.ref in links_of(sides[1]):
        return
    for holder, target in (sides, sides[::-1]):
        if (
            is_ours(holder)
            and len(links_of(holder)) < _MAX_LINKS
            and not editor.decisions.has("linked", holder.ref, target.ref)
        ):
            set_meta(editor.change, holder, related=",".join([*links_of(holder), target.ref]))
            editor.decisions.add(editor.change, "linked", holder.ref, target.ref)
            editor.report.record(editor.change, "related", f"{holder.ref} to {target.ref}")
            return


def relate(editor: FactEditor) -> None:
    """Relations are facts close in meaning or naming the same thing; associations, those that served one good reply."""
    facts = editor.facts
    if not any(map(is_ours, facts)):
        return
    similarities = editor.vectors(facts) @ editor.vectors(facts).T
    named = [names(fact.text) for fact in facts]
    usages = [editor.desk.strength.usage(fact.ref) for fact in facts]
    for at, fact in enumerate(facts):
        if not is_ours(fact):
            continue
        for near in (-similarities[at]).argsort()[1 : 4 * _MAX_LINKS]:
            together = usages[at].last == usages[near].last != 0 and min(usages[at].success, usages[near].success) > 0.5
            floor = _USED_TOGETHER if together else _SAME_NAME if named[at] & named[near] else _CLOSE
            if (
                near != at
                and similarities[at, near] >= floor
                and not editor.decisions.has("linked", facts[near].ref, fact.ref)
            ):
                link(editor, fact, facts[near])


def mend(editor: FactEditor) -> None:
    """A link to a replaced fact moves to its successor. One to a fact that is gone is dropped."""
    present = {fact.ref for fact in editor.facts}
    successors = {entry.ref: entry.meta.get("by", "") for entry in editor.archive} | editor.successors

    def current(ref: str) -> str:
        for _ in successors:
            if ref in present or ref not in successors:
                break
            ref = successors[ref]
        return ref

    for fact in editor.facts:
        mended = list(dict.fromkeys(ref for ref in map(current, links_of(fact)) if ref in present and ref != fact.ref))
        if mended != links_of(fact):
            set_meta(editor.change, fact, related=",".join(mended) or None)
            editor.report.record(editor.change, "mended", fact.ref)
