"""Forgetting, asked for in chat. The request itself is never logged: it names the very thing."""

import re
from dataclasses import replace

from nightdesk.agenda.approvals import Asker
from nightdesk.agenda.presence import log_paths
from nightdesk.desk import Desk
from nightdesk.store.mind import Mind
from nightdesk.store.records import OWNER

_TOLD = r"(?:said|told you|mentioned|wrote)"
_FORGET = re.compile(
    r"(?:(?:ok(?:ay)?|oh|oops|sorry|and|also|actually|now|just|please)\W+)*"
    r"(?:(?:can|could|would|will) you (?:please )?|i (?:want|need|would like) you to )?forget "
    rf"(?:(?P<last>that|this|what i (?:just )?{_TOLD}|(?:that )?i (?:ever |just )?{_TOLD} (?:that|this|it|anything)"
    r"|(?:my|that|the) last message)"
    rf"|(?!(?:(?:all )?about )?(?:it|that|this)\W*$|it\b)(?:(?:(?:everything|anything|all|what)(?: that)?"
    rf"(?: i(?:'ve| have)? {_TOLD}| you know)? about|about|(?:that )?i (?:ever )?{_TOLD}(?: about| that)?|that) (?P<what>.+?)"
    r"|(?:my |the )?(?P<name>[^\s,]+(?: [^\s,]+){0,3}?)))(?:,? please)?[\s.!?]*",
    re.I | re.S,
)
_ARTICLE = re.compile(r"^(?:the|an?|my|our|that|this|those|these) ", re.I)


def asks_to_forget(text: str) -> bool:
    return len(text) < 500 and bool(_FORGET.fullmatch(text.strip()))


def forget_in_chat(desk: Desk, text: str, asker: Asker | None) -> str:
    """Shows what would go, asks, and returns the reply."""
    from nightdesk.forget.documents import with_pages
    from nightdesk.forget.erase import erase
    from nightdesk.forget.listing import question, without
    from nightdesk.forget.plan import find, find_refs, find_reworded
    from nightdesk.forget.purge import check_forgettable

    asked = _FORGET.fullmatch(text.strip())
    assert asked
    if words := asked["what"] or asked["name"]:
        plan = find(desk.mind, desk.recall, words)
        if plan.is_empty and (bare := _ARTICLE.sub("", words)) != words:  # "the kayak" was "a kayak" when it was said
            plan = find(desk.mind, desk.recall, bare)
        plan = replace(find_reworded(desk.mind, words), left=plan.left, pages=plan.pages) if plan.is_empty else plan
    elif last := _last_message(desk.mind):
        plan = find_refs(desk.mind, [last])
    else:
        return "Forget what? Say: forget about NAME."
    if plan.is_empty and plan.left:
        return "\n  ".join(
            ["There is nothing that I can erase. Look at these yourself:", *with_pages(plan.left, plan.pages)]
        )
    if plan.is_empty:
        return "I hold nothing with those words. Try one distinctive word: forget about NAME."
    check_forgettable(desk.mind)
    action = question(plan, "erase all this")
    if asker is None:
        return (
            f"This would go:\n{action.in_full}\nNothing was erased, as I cannot ask you here. Use `forget TEXT --yes`."
        )
    if not desk.approvals.allow(action, asker):
        return "Nothing was erased."
    plan = without(desk.mind, plan, action.unticked)
    return "Nothing was erased." if action.unticked and not plan.matches else erase(desk, plan).summary


def _last_message(mind: Mind) -> str | None:
    """From the log, which also has a message that was refused and so never joined the conversation."""
    entries = (entry for path in log_paths(mind)[:2] for entry in reversed(mind.document(path).entries))
    return next((entry.ref for entry in entries if entry.speaker == OWNER), None)
