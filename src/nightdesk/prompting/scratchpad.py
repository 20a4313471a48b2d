"""SCRATCHPAD.md. The Present section is rebuilt each turn; everything else in the file is left as it is."""

from collections.abc import Sequence

from nightdesk.memory.entries import lineage
from nightdesk.memory.scratchpad import GENERATED_SECTION
from nightdesk.privacy.labels import Labelled
from nightdesk.store import markup
from nightdesk.store.documents import parse
from nightdesk.store.layout import SCRATCHPAD
from nightdesk.store.writing import Change

_WARNING = "<!-- Rebuilt every turn. Write your own lines under Notes. -->"


def show_present(change: Change, lines: Sequence[Labelled]) -> None:
    bullets = [
        row
        for line in lines
        for row in markup.bullet(line.text, line.mark, lineage(SCRATCHPAD, line) | {"origin": None})
    ]
    block = [f"## {GENERATED_SECTION}", "", _WARNING, "", *bullets, ""]

    def rebuild(text: str) -> str:
        rows = text.split("\n")
        for section in parse(SCRATCHPAD, text).sections:
            if section.headings[-1:] == (GENERATED_SECTION,):
                return "\n".join([*rows[: section.line - 1], *block, *rows[section.end :]])
        return "\n".join([text.rstrip("\n") or "# Scratchpad", "", *block])

    change.edit(SCRATCHPAD, rebuild)
