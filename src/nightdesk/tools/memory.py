"""Tools that save and correct facts. A model proposes the words; code checks them against what the owner said."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.language.text import clip, sentences
from nightdesk.language.words import content_words, is_negated
from nightdesk.memory.amending import amended
from nightdesk.memory.dictation import confirmation, dictate, find
from nightdesk.memory.facts import retire_fact
from nightdesk.privacy.labels import Labelled, Origin, derive, with_labels
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import Entry
from nightdesk.tools.tool import Context, NothingFits, Tool, Topic, text_spec


def _quoted_from(fact: str, said: Sequence[Labelled], asked_to_keep: bool) -> list[Labelled]:
    """The texts that between them state all of the fact; none if they do not. A question states nothing."""
    wanted = content_words(fact)
    statements = [
        (sentence, part)
        for part in said
        for sentence in sentences(part.text)
        if (not sentence.endswith("?") or (asked_to_keep and part is said[0])) and content_words(sentence) & wanted
    ]
    if not statements:
        return []
    closest = max(statements, key=lambda statement: len(content_words(statement[0]) & wanted))
    clause = max(re.split(r"[,;:]| but ", closest[0]), key=lambda clause: len(content_words(clause) & wanted))
    missing, quoted = wanted, list[Labelled]()
    for sentence, part in [closest, *statements]:
        if missing & content_words(sentence):
            missing, quoted = missing - content_words(sentence), [*quoted, part]
    return quoted if not missing and is_negated(clause) == is_negated(fact) else []


def _in_the_owners_words(context: Context, fact: str) -> Labelled:
    """An owner who asks for something to be kept may mean what the assistant has just proposed."""
    said = [
        part for part in (context.message, *reversed(context.view.seen)) if part.origin is Origin.OWNER and part.sources
    ]
    last, label_fact = context.conversation.last_exchange, context.desk.classifier.label_fact
    adopted = [last.reply] if context.asked_to_keep and last and not context.has_read_outside else []
    if quoted := _quoted_from(fact, said, context.asked_to_keep):
        return label_fact(fact, *quoted)
    if adopted and (quoted := _quoted_from(fact, [*said, *adopted], True)):
        return label_fact(fact, context.message, *quoted)
    if context.needs_approval:  # so the owner has approved these very words
        return replace(label_fact(fact, context.derived(fact)), origin=Origin.OUTSIDE)
    raise NothingFits(
        f"Nothing was saved: the owner has not said that. {_use_own_words(fact, *(p.text for p in said))}"
    )


def _use_own_words(text: str, *said: str) -> str:
    """Names the words at fault, so that the second try need not be a guess."""
    known = content_words(" ".join(said))
    unsaid = [word.strip(".,;:!?") for word in text.split() if content_words(word) - known]
    return "Use the owner's own words." + f" These are not: {clip(', '.join(unsaid), 200)}." * bool(unsaid)


def save_fact(context: Context, fact: Labelled, public: bool = False, like: Entry | None = None) -> Entry:
    """`like` is a fact whose headings and importance it takes."""
    ref = dictate(context.change, fact, like.headings if like else None, like.importance if like else None, public)
    entry = find(context.change.document(MEMORY), ref)
    assert entry
    context.conversation.topic = Topic("fact", ref)
    return entry


def keep(context: Context, fact: Labelled, public: bool = False) -> Labelled:
    entry = save_fact(context, fact, public)
    return context.did(
        derive(confirmation(entry), replace(fact, sources=(entry.ref, *fact.sources), rests_on=(entry.ref,)))
    )


def _remember(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    return keep(context, _in_the_owners_words(context, arguments["fact"]))


def _quoted_fact(facts: Sequence[Entry], quote: str) -> Entry:
    wanted = content_words(quote)
    fitting = [fact for fact in facts if wanted and wanted <= content_words(fact.text)]
    fitting = [fact for fact in fitting if content_words(fact.text) == wanted] or fitting
    if not fitting:
        raise NothingFits("No fact in MEMORY.md says that. Use `remember`.")
    if len(fitting) > 1:
        raise NightdeskError("Several records fit `old`; quote more of it.")
    return fitting[0]


def _correct(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    old = _quoted_fact(context.change.document(MEMORY).entries, arguments["old"])
    if (text := amended(old.text, arguments["old"], arguments["new"])) is None:
        raise NothingFits(f"Nothing was changed: `new` must keep the rest of this fact: {clip(old.text, 400)}")
    gained = content_words(text) - content_words(old.text)
    turned = is_negated(text) != is_negated(old.text)
    # After a "yes", it is the message before that holds the correction.
    last = context.conversation.last_exchange
    said = last.said if last and context.conversation.waiting else context.message
    told = gained <= content_words(said.text) and (not turned or is_negated(said.text) or gained)
    if len(gained) > 1 and old.text.rstrip(".").casefold() in text.casefold():
        raise NothingFits("Nothing was changed: `new` keeps the old fact whole. To add to it, use `remember`.")
    if not (gained or turned) or not (told or context.needs_approval):
        advice = _use_own_words(arguments["new"], old.text, said.text)
        raise NothingFits(f"Nothing was changed: the owner's message does not correct that. {advice}")
    before = context.desk.classifier.label_entry(old)
    new = context.desk.classifier.label_fact(text, said if told else context.derived(text))
    new = with_labels(replace(new, origin=Origin.OWNER if told else Origin.OUTSIDE), before)
    new = replace(new, sources=(*new.sources, *old.sources))  # what is kept of the old fact still comes from there
    ref = save_fact(context, new, like=old).ref
    retire_fact(context.change, old, "corrected", replaced_by=ref)
    saved = find(context.change.document(MEMORY), ref)
    assert saved
    return context.did(derive(f"{confirmation(saved)}\nMoved to the archive: {clip(old.text, 200)}", new, before))


REMEMBER = Tool(
    text_spec("remember", "Save a lasting fact or decision.", fact="in the owner's words"),
    _remember,
    effect="changes",
    in_words=lambda call: f"Remember: {call['fact']}",
)
CORRECT = Tool(
    text_spec("correct", "Mend a saved fact.", old="quote it", new="the whole fact, mended"),
    _correct,
    effect="changes",
    in_words=lambda call: f"Change “{call['old']}” to “{call['new']}” in memory",
)
