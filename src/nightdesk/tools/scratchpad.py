"""The tool that keeps goals and tasks on the scratchpad."""

from collections.abc import Mapping
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.language.text import clip
from nightdesk.language.words import content_words
from nightdesk.memory.entries import remove_entry
from nightdesk.memory.scratchpad import add_note, open_notes
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.tools.tool import Context, Tool, text_spec


def _note(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    receipts = []
    if done := arguments.get("done", "").strip():
        notes = open_notes(context.desk.mind)
        fitting = [note for note in notes if content_words(done) <= content_words(note.text)]
        if len(fitting) != 1:
            raise NightdeskError(f"{len(fitting)} notes fit `done`. Quote one note.")
        remove_entry(context.change, fitting[0])
        gone = context.desk.classifier.label_entry(fitting[0])
        receipts.append(context.did(derive(f"Taken off the scratchpad: {clip(gone.text, 200)}", gone)))
    if text := arguments.get("add", "").strip():
        add_note(context.change, note := context.derived(text))
        receipts.append(context.did(derive(f"Added to the scratchpad: {clip(text, 200)}", note)))
    if not receipts:
        raise NightdeskError("Give `add` or `done`.")
    return fixed("The scratchpad is updated.")


def _in_words(arguments: Mapping[str, Any]) -> str:
    deeds = {"done": "take “{}” off the scratchpad", "add": "add “{}” to the scratchpad"}
    return " and ".join(deed.format(arguments[name]) for name, deed in deeds.items() if arguments.get(name))


NOTE = Tool(
    text_spec(
        "note", "Keep a goal or task on the scratchpad, or take one off.", add="a new note?", done="a finished note?"
    ),
    _note,
    effect="changes",
    in_words=_in_words,
)
