"""Puts a prompt together: the fixed prefix, the conversation as it was sent before, then the newest message."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from nightdesk.conversations.focus import Focus
from nightdesk.desk import Desk
from nightdesk.errors import UsageError
from nightdesk.language.detection import languages_in
from nightdesk.language.follow_ups import is_about_the_talk, is_follow_up
from nightdesk.language.text import clip
from nightdesk.models.fitting import fitted
from nightdesk.models.protocol import Image, Message, Model, ToolSpec, estimate_tokens
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed, for_the_phone
from nightdesk.prompting.prefix import build_prefix
from nightdesk.prompting.recollection import FEW_RECORDS, MANY_RECORDS, Recollection
from nightdesk.recall.quoting import as_record
from nightdesk.recall.search import Hit
from nightdesk.store.settings.languages import NAMES

REPLY_TOKENS = 1024
# A long conversation is paid for again on every turn, however much the model could hold.
_MOST_HISTORY_TOKENS = 6000
_SHORT_CUE = 100
# Always the same words: even a count or a kind would say something of what stayed behind.
_WITHHELD = fixed("Something private was withheld from you. If your answer could depend on it, call hand_back.")


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    background: tuple[Labelled, ...]  # the prefix and the cues
    context_lines: tuple[Labelled, ...]
    hits: tuple[Hit, ...]
    withheld: frozenset[str]  # what was kept from the cloud, each by its first source or else its text


@dataclass(frozen=True)
class Material:
    """All that a turn could put in its prompt."""

    message: Labelled
    focus: Focus
    recollection: Recollection
    cues: Sequence[Labelled]
    images: tuple[Image, ...] = ()
    looked_up: Sequence[Labelled] = ()  # what code has already fetched for this message
    advice: str = ""  # how to answer it
    standing: Sequence[Labelled] = ()  # more lines for the prefix
    personal: bool = True  # false where others listen
    discreet: bool = False  # private parts are left out even for a local model, so that its reply may leave


def _cost(parts: Iterable[Labelled]) -> int:
    return sum(estimate_tokens(part.text) + 1 for part in parts)


def _within(parts: Iterable[Labelled], tokens: int) -> list[Labelled]:
    kept = []
    for part in parts:
        if (cost := _cost([part])) <= tokens:
            tokens -= cost
            kept.append(part)
    return kept


def _with_context(context_lines: Sequence[Labelled], message: Labelled) -> Labelled:
    """One paragraph, so that no context_line can pass for the owner's message. Small models would copy tags or brackets."""
    lines = [line for context_line in context_lines for line in context_line.text.splitlines() if line.strip()]
    text = "\n".join([*lines, "", message.text]) if lines else message.text
    return derive(text, *context_lines, message, origin=message.origin)


def _language_to_answer_in(text: str, listed: tuple[str, ...]) -> list[Labelled]:
    """With English all around a message, and records in any language, a small model has to be told."""
    if not listed or not any(map(str.isalpha, text)):
        return []
    name = next((NAMES[code] for code in languages_in(text, listed)), "the language of the message")
    return [fixed(f"Answer in {name}, unless asked for another language.")]


def assemble(desk: Desk, material: Material, model: Model, tools: Sequence[ToolSpec], for_cloud: bool) -> Prompt:
    withheld: set[str] = set()
    withholds = for_cloud or material.discreet

    def noted(part: Labelled, goes: bool) -> bool:
        if not goes:
            withheld.add(part.sources[0] if part.sources else part.text)
        return goes

    def may_go(part: Labelled) -> bool:
        if part == _WITHHELD:
            return for_cloud
        return not withholds or noted(part, not desk.gate.objection(part if for_cloud else for_the_phone(part)))

    def may_still_go(part: Labelled) -> bool:
        """The owner may have marked one of its sources since it was said."""
        return may_go(part) and noted(part, now_private.isdisjoint(part.sources))

    message, focus = material.message, material.focus
    cited = [ref for part in focus.parts() for ref in part.sources] if withholds else []
    now_private = {ref for ref, hit in desk.recall.by_refs(cited).items() if hit.text.private} if cited else set()
    room = model.context_tokens - min(REPLY_TOKENS, model.context_tokens // 4) - _cost([message]) - 60
    room -= sum(estimate_tokens(json.dumps([tool.name, tool.description, tool.parameters])) + 20 for tool in tools)
    if room < 200:
        raise UsageError(
            f"That message is too long for {model.name}, which reads {model.context_tokens} tokens. It is in today's log. "
            "Send it in parts, or raise the model's context in nightdesk.yaml."
        )
    prefix = _within(filter(may_go, build_prefix(desk, model, material.standing, material.personal).parts), room // 2)
    room -= _cost(prefix)

    looked_up = [fitted(part, room // 2) for part in material.looked_up if may_go(part)]
    room -= _cost(looked_up)
    recalled = material.recollection.records(MANY_RECORDS if model.capable else FEW_RECORDS)
    offered = [hit for hit in recalled if may_go(hit.text)]
    records = _within(map(as_record, offered), room // 2)
    hits = [hit for hit in offered if as_record(hit) in records]
    cues = _within(filter(may_go, [*material.cues, *material.recollection.guidance]), room // 4)
    focus.fold_to(min(_MOST_HISTORY_TOKENS, room - _cost([*records, *cues])), material.personal)

    history, in_view = [], set()
    seen_to: list[Labelled] = []
    for exchange in focus.exchanges:
        if not (may_still_go(exchange.said) and may_still_go(exchange.reply)):
            continue
        if not exchange.reply.text:
            # It rides with the next message. Shown a reply such as "Done.", a small model gives it to everything.
            said, who = exchange.said, "Your owner" if material.personal else "Someone"
            seen_to.append(derive(f'{who} just said this, and it is seen to: "{clip(said.text, 300)}"', said))
            if model.capable:
                seen_to += filter(may_still_go, exchange.receipts)
        else:
            seen_to = []
            went_with = [context_line for context_line in exchange.context_lines if may_still_go(context_line)]
            in_view |= {context_line.text for context_line in went_with}
            history += [
                Message("user", _with_context(went_with, exchange.said)),
                Message("assistant", exchange.reply),
            ]
    summary = list(filter(may_still_go, focus.summary))

    # Short cues and the best record are repeated even if in view: small models lose what is not next to the question.
    context_lines = [
        # A sentence: when the message opens like a form, small models recite all of it.
        fixed(f"Today is {desk.mind.clock.now():%A %Y-%m-%d, and the time is %H:%M}."),
        # Unless the message builds on them, a small model answers these in its place.
        *(seen_to if model.capable or is_follow_up(message.text) or is_about_the_talk(message.text) else []),
        *(cue for cue in cues if len(cue.text) < _SHORT_CUE or cue.text not in in_view),
        *([fixed("These records may help:")] if records else []),
        *records[:1],
        *(record for record in records[1:] if record.text not in in_view),
        *looked_up,
        *([_WITHHELD] if withheld and for_cloud else []),
        *([fixed(material.advice)] if material.advice else []),
        *_language_to_answer_in(message.text, desk.mind.settings.other_languages),
    ]
    system = [*prefix, *([fixed("\nEarlier in this conversation:"), *summary] if summary else [])]
    messages = (
        Message("system", derive("\n".join(part.text for part in system), *system, origin=Origin.OWNER)),
        *history,
        Message("user", _with_context(context_lines, message), material.images if model.can_see else ()),
    )
    return Prompt(messages, (*prefix, *cues), tuple(context_lines), tuple(hits), frozenset(withheld))
