"""Marking and releasing, asked for in chat. Only a whole message of the owner's can ask, and no model is involved."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, time

from nightdesk.agenda.presence import log_paths
from nightdesk.conversations.focus import Focus
from nightdesk.errors import UsageError
from nightdesk.language.courtesy import CAN_YOU, OPENER
from nightdesk.language.languages import ENGLISH
from nightdesk.language.statements import terms
from nightdesk.memory import naming
from nightdesk.memory.logs import SWITCH
from nightdesk.privacy.corrections import wording
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, Entry
from nightdesk.tools.tool import Context

_LONGEST = 300


def _any_of(name: str) -> str:
    return f"(?:{'|'.join(ENGLISH.lists[name])})"


_SECRET, _OPEN = _any_of("means_private"), _any_of("means_public")
_START = rf"(?:(?:{OPENER}|{_any_of('afterthoughts')})\W+)*"
_DO = rf"{_START}(?P<asking>(?:{CAN_YOU}) (?:please )?|i(?: want|'d like| would like) you to )?"
_TREAT = r"(?:keep|make|mark|treat|label|flag|set) (?P<what>.+?) (?:as |to )?"
_IS = r"(?P<what>.+?)(?:'s| is| was| are)"
_FORMS = [
    (private, re.compile(rf"{form}(?:,? (?:{_any_of('closing_words')}))*(?P<end>[\s.!?]*)", re.I))
    for private, form in (
        (False, rf"{_DO}{_TREAT}(?:not {_SECRET}|{_OPEN})"),
        (False, rf"{_DO}(?:(?:you )?(?:don'?t|do not|no) (?:need|have) to keep|stop keeping) (?P<what>.+?) {_SECRET}"),
        (False, rf"{_DO}unmark (?P<what>.+?)(?: as {_SECRET})?"),
        (True, rf"{_DO}{_TREAT}{_SECRET}"),
        (False, rf"{_START}{_IS}(?:n'?t| not| no longer) (?:really |actually )?{_SECRET}"),
        (False, rf"{_START}(?P<what>that|it)s not {_SECRET}"),
        (False, rf"{_START}(?P<what>.+?) (?:doesn'?t|does not) (?:need|have) to (?:be|stay) {_SECRET}"),
        (True, rf"{_START}(?:{_IS}|thats) (?:really |actually )?{_SECRET}"),
        (True, rf"{_START}(?P<what>.+?) (?:should|must) (?:be|stay|remain)(?: kept)? {_SECRET}"),
    )
]
_TOLD = r"(?:said|told you|mentioned|wrote)"
_LAST = re.compile(
    rf"(?:all (?:of )?)?(?:that|this|it)(?: one| fact| message)?|(?:my|that|the) last (?:message|one)|what i (?:just )?{_TOLD}",
    re.I,
)
_STORED = re.compile(
    rf"(?:(?:the|that|my) {_any_of('stored_things')}s?|(?P<every>what i {_TOLD}|what you know|everything|anything))"
    r" (?:about|on|that|where|with) (?P<words>.+)|(?:the )?(?:fact|entry) (?P<id>\S+)",
    re.I,
)


@dataclass(frozen=True)
class Request:
    private: bool
    words: str  # empty for the last message
    found: tuple[Entry, ...] = ()


def switch_request(mind: Mind, text: str) -> Request | None:
    """None for "make this method private", which names nothing stored, and for a question."""
    text = text.replace("’", "'")
    forms = _FORMS if len(text) <= _LONGEST else []
    private, asked = next(
        ((private, asked) for private, form in forms if (asked := form.fullmatch(text))), (False, None)
    )
    if not asked or ("?" in asked["end"] and not asked.groupdict().get("asking")):
        return None
    what = asked["what"] or "that"
    if _LAST.fullmatch(what):
        return Request(private, "")
    if of_stored := _STORED.fullmatch(what):
        words = (of_stored["words"] or of_stored["id"]).strip("\"“”'")
        every = private and bool(of_stored["every"])
        return Request(private, words, tuple(_with_words(naming.stored(mind), words, every)))
    # "My repository is private" tells of the world. An order, or a fact in quotes, is about the mind.
    if "asking" not in asked.groupdict() and what[0] not in '"“':
        return None
    # So is "make my repository public".
    if not private and re.search(rf"\b(?:make|set|keep) .* {_OPEN}\b", text, re.I):
        return None
    found = _with_words(mind.document(MEMORY).entries, what.strip("\"“”'"))
    return Request(private, what, tuple(found)) if found else None


def _with_words(entries: Sequence[Entry], words: str, every: bool = False) -> list[Entry]:
    """Whole words only: "Ann" does not name a fact about planning. Short of `every` one, facts come before the rest."""
    wanted = terms(words)
    own = (entry for entry in entries if entry.speaker not in (ASSISTANT, PROGRAM) and SWITCH not in entry.meta)
    found = [entry for entry in own if wanted and wanted <= terms(entry.text)]
    if not every:
        found = [entry for entry in found if entry.path == MEMORY] or found
        found = [entry for entry in found if wording(entry.text) == wording(words)] or found
    return [entry for entry in entries if entry.ref == words] or found


def switch_in_chat(context: Context, request: Request) -> str:
    """The reply, or "" where the receipt says it all."""
    from nightdesk.memory.marking import Switch
    from nightdesk.memory.switched import relabel_saved

    desk, conversation = context.desk, context.conversation
    chosen = list(request.found) if request.words else _last_said(context)
    if not chosen:
        return (
            "I hold nothing with those words, so nothing was changed. Try one distinctive word."
            if request.words
            else "Which? Nothing has been said here yet. Name it: the fact about NAME is private, or is not private."
        )
    if not (request.private or naming.are_one(chosen)):
        context.view.seen += map(desk.classifier.label_entry, chosen)
        return f"Several fit, so nothing was released. Say: fact ID is not private.{naming.listing(chosen)}"
    try:
        switched = Switch(desk.mind, desk.classifier, lambda: desk.encoder).turn(
            context.change, chosen, request.private
        )
    except UsageError as refusal:
        return str(refusal)
    refs = switched.refs
    if not request.private:
        cited = {ref for part in conversation.focus.parts() for ref in part.sources} - refs
        refs |= {ref for ref, hit in desk.recall.by_refs(sorted(cited)).items() if not hit.text.private}
    saved = conversation.focus.to_json()
    relabel_saved(saved, switched.refs, refs, request.private)
    conversation.focus = Focus.from_json(saved)
    quoted = (*chosen, *(entry for entry in switched.made if entry.path == MEMORY))
    context.did(Labelled(switched.receipt, request.private, Origin.ASSISTANT, tuple(entry.ref for entry in quoted)))
    return ""


def _last_said(context: Context) -> list[Entry]:
    """From the log, which also has a message that was refused and so never began a conversation."""
    mind, conversation = context.desk.mind, context.conversation
    lines = [line for path in log_paths(mind)[:2] for line in reversed(mind.document(path).entries) if line.speaker]
    said = [line for line in lines if line.speaker == OWNER and SWITCH not in line.meta]
    if own := [line for line in said if line.meta.get("chat") == conversation.id]:
        return own[:1]
    if not (said and said[0].date and said[0].time and "audience" not in said[0].meta):
        return []
    last = said[0]
    at = datetime.combine(said[0].date, time.fromisoformat(said[0].time), mind.clock.zone)
    was_answered = any(line.meta.get("chat") == last.meta.get("chat") and "route" in line.meta for line in lines)
    return [] if was_answered or mind.clock.now() - at > CONVERSATION_GAP else [last]
