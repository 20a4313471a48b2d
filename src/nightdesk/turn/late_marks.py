"""A conversation keeps its own copy of each label. This brings in the marks that were made in the files since."""

from nightdesk.conversations.focus import Focus
from nightdesk.desk import Desk
from nightdesk.privacy.labels import kept_private


def catch_up(desk: Desk, focus: Focus) -> None:
    """Only the owner's word counts here. The classifier had its say when each part was new."""
    if not (refs := sorted({ref for part in focus.parts() if not part.mark for ref in part.sources})):
        return
    sources = desk.recall.judged(refs)
    verdicts = desk.classifier.with_sources(sources, desk.recall.judged)
    marked = {
        entry.ref for (entry, _), verdict in zip(sources, verdicts, strict=True) if verdict.private and verdict.by_owner
    }
    if marked:
        focus.relabel(lambda part: kept_private(part, marked.intersection(part.sources)))
