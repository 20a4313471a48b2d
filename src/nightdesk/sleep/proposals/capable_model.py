"""Has a capable model read a batch of the owner's messages, each with the line before it and the nearest facts."""

from dataclasses import replace
from string import ascii_uppercase
from typing import Any, get_args

from nightdesk.language.text import clip, plain
from nightdesk.memory.categories import HEADINGS
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Model, shape
from nightdesk.privacy.labels import Labelled, Origin, origin_of
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.picking.prose import own_sentences
from nightdesk.sleep.proposals.proposal import Action, Proposal
from nightdesk.store.documents import Entry

BATCH = 8
_NEAREST = 3  # for each message, so that a batch's facts do not outnumber the letters
_MESSAGE_CHARACTERS = 1000
_CONTEXT_CHARACTERS = 250
_TOKENS_A_MESSAGE = 150


def read_messages(editor: FactEditor, model: Model, lines: list[Entry], is_local: bool) -> list[Proposal] | None:
    """None if no usable answer came. A model elsewhere is shown no private fact and no private reply."""
    label = editor.desk.classifier.label_entry
    near = dict.fromkeys(fact for line in lines for fact in _nearest(editor, line))
    facts = dict(zip(ascii_uppercase, (fact for fact in near if is_local or not label(fact).private), strict=False))
    parts = [
        replace(label(fact), text=f"Fact {letter}: {clip(fact.text, _CONTEXT_CHARACTERS)}")
        for letter, fact in facts.items()
    ]
    asked: dict[int, Labelled] = {}
    for number, line in enumerate(lines, 1):
        if (reply := _reply_before(editor, line)) and (is_local or not label(reply).private):
            asked[number] = replace(label(reply), text=plain(reply.text)[-_CONTEXT_CHARACTERS:])
            parts.append(replace(asked[number], text=f"Assistant: {asked[number].text}"))
        parts.append(replace(label(line), text=f"Message {number}: {_shown(line)}"))
    schema, room = _schema(len(lines), list(facts)), _TOKENS_A_MESSAGE * (len(lines) + 2)
    if not (answer := editor.desk.models.ask("garden", prompt(__file__, "garden"), parts, schema, room, only=model)):
        return None
    return [
        Proposal(
            lines[int(item["message"]) - 1],
            item["quote"],
            plain(item["statement"]),
            item["action"],
            item["heading"],
            None if item["action"] == "add" else facts.get(item["fact"]),
            plain(item["still_true"]),
            asked.get(item["message"]),
        )
        for item in answer.data["proposals"]
    ]


def _shown(line: Entry) -> str:
    return clip(" ".join(own_sentences(line.text)), _MESSAGE_CHARACTERS)


def _nearest(editor: FactEditor, line: Entry) -> list[Entry]:
    if not (facts := editor.facts):
        return []
    closeness = editor.vectors(facts) @ editor.head.vector(_shown(line))
    return [facts[place] for place in (-closeness).argsort()[:_NEAREST]]


def _reply_before(editor: FactEditor, line: Entry) -> Entry | None:
    """The assistant's line directly before it in the same conversation."""
    entries = editor.desk.mind.document(line.path).entries
    earlier = [entry for entry in entries if entry.line < line.line and entry.meta.get("chat") == line.meta.get("chat")]
    return earlier[-1] if earlier and origin_of(earlier[-1]) is Origin.ASSISTANT else None


def _schema(messages: int, letters: list[str]) -> dict[str, Any]:
    fields = {
        "message": {"type": "integer", "enum": list(range(1, messages + 1))},
        "quote": {"type": "string"},
        "statement": {"type": "string"},
        "action": {"type": "string", "enum": list(get_args(Action))},
        "fact": {"type": "string", "enum": ["", *letters]},
        "still_true": {"type": "string"},
        "heading": {"type": "string", "enum": sorted(HEADINGS)},
    }
    return shape(proposals={"type": "array", "items": shape(**fields)})
