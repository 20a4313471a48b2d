"""Every entry of the mind as plain records."""

from collections.abc import Iterator

from nightdesk.notices import progress, warn
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import origin_of
from nightdesk.store.mind import Mind


def entry_records(mind: Mind, classifier: Classifier) -> Iterator[dict[str, object]]:
    """One file is in memory at a time."""
    paths = mind.markdown_files()
    with progress("Exporting", len(paths)) as advance:
        for path in paths:
            document = mind.document(path)
            for problem in document.problems:
                warn(str(problem))
            for entry in document.entries:
                verdict = classifier.judge_entry(entry)
                yield {
                    "ref": entry.ref,
                    "path": entry.path,
                    "line": entry.line,
                    "text": entry.text,
                    "headings": list(entry.headings),
                    "date": entry.date and entry.date.isoformat(),
                    "time": entry.time,
                    "speaker": entry.speaker,
                    "private": verdict.private,
                    "guessed": verdict.guessed,
                    "reasons": list(verdict.reasons),
                    "origin": origin_of(entry).value,
                    "sources": list(entry.sources),
                    "meta": dict(entry.meta),
                }
            advance(1)
