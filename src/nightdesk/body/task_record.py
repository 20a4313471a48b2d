"""A task's record, with pictures. It is private, stays out of git, and may be deleted at any time."""

import html
import shutil
import tempfile
from pathlib import Path

from nightdesk.body.eyes.sight import Sight
from nightdesk.body.geometry import Point
from nightdesk.store.mind import Mind

_FOLDER = "traces"


class TaskRecord:
    def __init__(self, mind: Mind, task: str) -> None:
        traces = mind.index_dir / _FOLDER
        traces.mkdir(parents=True, exist_ok=True)
        earlier = sorted(traces.iterdir(), key=lambda folder: folder.stat().st_mtime, reverse=True)
        for folder in earlier[mind.settings.desktop.traces - 1 :]:
            shutil.rmtree(folder, ignore_errors=True)
        self.path = Path(tempfile.mkdtemp(prefix=f"{mind.clock.now():%Y-%m-%d-%H%M%S}-", dir=traces)) / "trace.md"
        self._count = 0
        self._append(f"# Desktop task\n\n{_verbatim(task)}")

    def record(self, text: str, sight: Sight, focus: Point) -> None:
        self._count += 1
        links = []
        for kind, picture in (("focus", sight.sharp(focus)), ("screen", sight.coarse())):
            (self.path.parent / (name := f"{self._count:02}-{kind}.png")).write_bytes(picture)
            links.append(f"![{kind}]({name})")
        self._append(f"## {self._count}\n\n{_verbatim(text)}\n\n{' '.join(links)}")

    def close(self, outcome: str) -> None:
        self._append(f"## Outcome\n\n{_verbatim(outcome)}")

    def _append(self, text: str) -> None:
        with self.path.open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{text}\n\n")


def _verbatim(text: str) -> str:
    """Screen text must not turn into a link or a picture that a viewer would fetch."""
    return f"<pre>{html.escape(text, quote=False)}</pre>"
