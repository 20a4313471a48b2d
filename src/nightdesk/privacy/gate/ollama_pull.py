"""Has an Ollama server download a model."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

from nightdesk.notices import progress
from nightdesk.privacy.gate.link import Link, LinkError

SILENCE_SECONDS = 300
MEGABYTE = 1_000_000


def pull(link: Link, name: str) -> None:
    """Ollama keeps the layers of a broken download, so pulling again resumes it."""
    try:
        with closing(link.lines("/api/pull", {"model": name, "stream": True}, SILENCE_SECONDS)) as lines:
            for total, layer in groupby(map(link.parse, lines), lambda report: report.get("total") or 0):
                if total >= MEGABYTE:
                    _show(name, total, (report.get("completed") or 0 for report in layer))
    except (LinkError, TypeError) as error:
        raise LinkError(f"Ollama could not pull {name}: {error}") from error


def _show(name: str, total: int, completed: Iterator[int]) -> None:
    with progress(f"Pulling {name} ({total // MEGABYTE:,} MB)", total) as advance:
        shown = 0
        for done in completed:
            advance(done - shown)
            shown = done
