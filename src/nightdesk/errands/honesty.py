"""Finds what a reply claims to have done without a receipt, and puts it right."""

from collections.abc import Collection, Sequence

from nightdesk.errands.claims import Claim

_AGENDA = {"remind", "routine", "edit_reminder", "edit_calendar"}
_NOTES = {"remember", "correct", "edit_list", "note", "write_file"}
# For each kind of claim: the tools that make it true, the errands worth a try, and the correction.
# Those errands only add: a false claim must never be what cancels or changes something.
_KINDS = {
    "reminder": (_AGENDA, ("remind", "routine"), "set or changed any reminder"),
    "event": (_AGENDA, ("event_add",), "changed your calendar"),
    "list": (_NOTES, ("list_add",), "changed any list"),
    "memory": (_AGENDA | _NOTES, ("remember",), "saved that to memory"),
    "file": (_NOTES, ("write_file",), "saved any file"),
    "sent": (set(), (), "sent, booked or ordered anything"),
    "other": (_AGENDA | _NOTES, (), "changed anything"),
}


def unbacked(claims: Sequence[Claim], acted: Collection[str], earlier: Collection[str]) -> list[Claim]:
    """`acted` are the tools that acted in this turn, and `earlier` those whose receipts the reply may be recalling."""
    if set(acted) - _AGENDA - _NOTES:  # a command, the desktop or a server's tool may have done anything
        return []
    return [claim for claim in claims if _KINDS[claim.kind][0].isdisjoint([*acted, *earlier])]


def errands_behind(claims: Sequence[Claim]) -> set[str]:
    return {name for claim in claims for name in _KINDS[claim.kind][1]}


def correction(claims: Sequence[Claim]) -> str:
    return f"To be clear: I have not {' or '.join(dict.fromkeys(_KINDS[claim.kind][2] for claim in claims))}."


def without(reply: str, claims: Sequence[Claim]) -> str:
    for claim in claims:
        reply = reply.replace(claim.sentence, "", 1)
    return reply.strip()
