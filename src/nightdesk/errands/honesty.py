"""Finds what a reply claims to have done without a receipt, and puts it right."""

from collections.abc import Collection, Sequence

from nightdesk.errands.claims import Claim, claims_in

_AGENDA = {"remind", "routine", "edit_reminder", "edit_calendar"}
_NOTES = {"remember", "correct", "edit_list", "note", "write_file"}
# For each kind of claim: the tools that make it true, the errands that would, and the correction.
_KINDS = {
    "reminder": (_AGENDA, ("remind", "routine", "move", "cancel", "pause", "resume"), "set or changed any reminder"),
    "event": (_AGENDA, ("event_add", "move", "cancel"), "changed your calendar"),
    "list": (_NOTES, ("list_add", "list_done", "list_remove"), "changed any list"),
    "memory": (_AGENDA | _NOTES, ("remember", "correct"), "saved that to memory"),
    "file": (_NOTES, ("write_file",), "saved any file"),
    "sent": (set(), (), "sent, booked or ordered anything"),
    "other": (_AGENDA | _NOTES, (), "changed anything"),
}


def unbacked_claims(reply: str, tools_that_acted: Collection[str]) -> list[Claim]:
    """A command, the desktop or a server's tool may have done anything, so after one of those no claim is doubted."""
    if set(tools_that_acted) - _AGENDA - _NOTES:
        return []
    return [claim for claim in claims_in(reply) if _KINDS[claim.kind][0].isdisjoint(tools_that_acted)]


def errands_behind(claims: Sequence[Claim]) -> set[str]:
    return {name for claim in claims for name in _KINDS[claim.kind][1]}


def correction(claims: Sequence[Claim]) -> str:
    return f"To be clear: I have not {' or '.join(dict.fromkeys(_KINDS[claim.kind][2] for claim in claims))}."


def without(reply: str, claims: Sequence[Claim]) -> str:
    for claim in claims:
        reply = reply.replace(claim.sentence, "", 1)
    return reply.strip()
