"""What another program may do with the mind: it reads through the gate, and writes as an outsider."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nightdesk.agenda import reminders
from nightdesk.agenda.calendars.diary import own_source
from nightdesk.agenda.schedules import spell
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.language.text import clip
from nightdesk.mcp_server.public import PublicRecall, with_public_recall
from nightdesk.mcp_server.shared_tools import CHOICE
from nightdesk.memory.dictation import MAX_FACT_CHARACTERS, dictate
from nightdesk.memory.scratchpad import add_note, open_notes
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.privacy.secrets import mask
from nightdesk.recall.hits import RELEVANT, Hit
from nightdesk.store.markup import tidy
from nightdesk.store.records import OWNER
from nightdesk.store.writing import Change
from nightdesk.tools import files
from nightdesk.tools.audience import OutsidersContext
from nightdesk.tools.tool import Tool

MOST_HITS = 30
_CANDIDATES = 100
_LONGEST_HIT = 2000


class Guest:
    """No answer hints at what was withheld: even a count would tell a client which private topics exist."""

    def __init__(self, desk: Desk, trusted: bool) -> None:
        self._desk, self._trusted = desk, trusted

    def search(self, query: str, limit: int = 8) -> str:
        """Search the owner's memory: saved facts, notes and past conversations. Gives the best matches with dates."""
        hits = self._desk.recall.search(_checked(query), _CANDIDATES)
        shown = [hit for hit in hits if hit.relevance >= RELEVANT and self._may_read(hit.text)]
        return self._sent("search", [_listed(hit) for hit in shown[: max(1, min(limit, MOST_HITS))]]) or "No record."

    def remember(self, fact: str) -> str:
        """Save one lasting fact to the owner's memory, as a sentence that stands alone."""
        with self._desk.mind.change("Remember a fact from an MCP client") as change:
            dictate(change, self._received(fact))
        return "Saved."

    def remind(self, request: str) -> str:
        """Set a reminder. Give the time and the task in plain words: "on Thursday at 9am to call the bank"."""
        mind = self._desk.mind
        with mind.change("Set a reminder from an MCP client") as change:
            planned = reminders.plan_reminder(mind, change, self._received(request))
            reminders.save(mind, change, planned)
        return f"Set for {'; then '.join(map(spell, planned.next))}."

    def read_scratchpad(self) -> str:
        """Read the owner's open goals and tasks."""
        notes = map(self._desk.classifier.label_entry, open_notes(self._desk.mind))
        shown = [derive(f"- {note.text}", note) for note in notes if self._may_read(note)]
        return self._sent("scratchpad", shown) or "No notes."

    def add_to_scratchpad(self, note: str) -> str:
        """Add a goal or a task to the owner's scratchpad."""
        with self._desk.mind.change("Add a note from an MCP client") as change:
            add_note(change, self._received(note))
        return "Added."

    def use(self, tool: Tool, given: Mapping[str, Any]) -> str:
        """Runs one of the assistant's own tools."""
        name, choice = tool.spec.name, given.get(CHOICE, 0)
        required = tool.spec.parameters["required"]
        arguments = {
            key: mask(_checked(text)) for key, text in given.items() if key != CHOICE and (text or key in required)
        }
        message = self._received("\n".join(text for key, text in given.items() if key in arguments) or name)
        desk = self._desk if self._trusted else with_public_recall(self._desk)
        with desk.mind.change(f"Run {name} for an MCP client") as change, self._desk.recall.one_look():
            if tool is files.READ and not self._trusted:
                arguments["path"] = PublicRecall(self._desk.recall, self._desk.gate).file_name(arguments["path"])
            chosen = [choice - 1] if choice > 0 else []
            context = OutsidersContext(desk, change, message, by_owner=False, chosen=chosen, trusted=self._trusted)
            try:
                result = tool.run(context, arguments)
            except (NightdeskError, OSError) as error:
                # A question can quote the mind, so it leaves as a result does.
                said = derive(str(error), *context.view.seen)
                raise UsageError(self._sent(name, [said]) if self._may_read(said) else "Nothing fits that.") from None
            if context.conversation.topic and context.conversation.topic.kind == "event":
                self._sign_new_event(change, context.conversation.topic.name)
        if self._may_read(result):
            return self._sent(name, [result])
        return "No record." if tool.effect == "reads" else "Done."

    def _sign_new_event(self, change: Change, uid: str) -> None:
        """An event that has an organiser is read as outside text."""
        path, line = own_source(self._desk.mind).path, f"UID:{uid}\n"
        if path and not change.is_empty and line not in self._desk.mind.read(path):
            change.edit(path, lambda text: text.replace(line, f"{line}ORGANIZER:urn:nightdesk:mcp-client\n"))

    def _may_read(self, text: Labelled) -> bool:
        return self._trusted or self._desk.gate.objection(text) is None

    def _sent(self, purpose: str, parts: Sequence[Labelled]) -> str:
        text = "\n".join(part.text for part in parts)
        if parts and self._trusted:
            self._desk.gate.ledger.record("a trusted MCP client", purpose, parts, text)
        elif parts:
            self._desk.gate.clear("an MCP client", purpose, parts)
        return text

    def _received(self, text: str) -> Labelled:
        return replace(self._desk.classifier.label_to_keep(_checked(text), Origin.OUTSIDE), text=mask(text))


def _checked(text: str) -> str:
    if len(text) > MAX_FACT_CHARACTERS or not tidy(text):
        raise UsageError(f"Give a text of 1 to {MAX_FACT_CHARACTERS:,} characters.")
    return text


def _listed(hit: Hit) -> Labelled:
    entry = hit.entry
    kind = {Origin.OWNER: "the owner said" if entry.speaker == OWNER else "note", Origin.OUTSIDE: "from outside"}
    about = f"{kind.get(hit.text.origin, 'an assistant wrote')}, {entry.date or 'undated'}"
    return derive(f"- ({about}) {clip(entry.text, _LONGEST_HIT)}", hit.text)
