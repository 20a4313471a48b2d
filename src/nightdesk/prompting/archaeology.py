"""Answers "where was I?" with a timeline of the last stretch of work. It is private, and is never stored."""

from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path

from nightdesk.language.text import clip
from nightdesk.privacy.secrets import mask
from nightdesk.prompting import traces
from nightdesk.prompting.traces import Trace
from nightdesk.store.mind import Mind

_STRETCH_SECONDS = 4 * 3600
_RECENT_SECONDS = 3 * 86400
_MOST_OF_A_KIND = 4
_MOST_REPOSITORIES = 30


@dataclass(frozen=True)
class Timeline:
    steps: list[tuple[datetime, str, str]]  # when, kind of trace, what
    confidence: str
    why: str
    gaps: list[str]

    def to_json(self) -> dict[str, object]:
        steps = [{"at": at.isoformat(timespec="seconds"), "kind": kind, "text": text} for at, kind, text in self.steps]
        return {"timeline": steps, "confidence": self.confidence, "gaps": self.gaps}

    def __str__(self) -> str:
        lines = [f"- {at:%a} {at.day} {at:%b %H:%M} {kind}: {text}" for at, kind, text in self.steps]
        gaps = [f"Gaps: {'; '.join(self.gaps)}."] if self.gaps else []
        return "\n".join(
            [
                *["Your last stretch of work:"] * bool(lines),
                *lines,
                f"Confidence: {self.confidence}, as {self.why}.",
                *gaps,
            ]
        )


def dig(mind: Mind) -> Timeline:
    gaps: list[str] = []
    found = sorted(set(_gather(mind, gaps)))
    if not found:
        return Timeline([], "none", "I found no trace of work", gaps)
    stretch = [trace for trace in found if found[-1].at - trace.at <= _STRETCH_SECONDS]
    kinds = {trace.kind for trace in stretch}
    shown = sorted(trace for kind in kinds for trace in [t for t in stretch if t.kind == kind][-_MOST_OF_A_KIND:])
    steps = [(datetime.fromtimestamp(t.at, mind.clock.zone), t.kind, clip(mask(t.text), 100)) for t in shown]
    if mind.clock.now().timestamp() - found[-1].at > _RECENT_SECONDS:
        return Timeline(steps, "low", "the newest trace is over three days old", gaps)
    if len(kinds) == 1:
        return Timeline(steps, "medium", "it rests on one kind of trace", gaps)
    return Timeline(steps, "high", f"{len(kinds)} kinds of trace fall in the same hours", gaps)


def _gather(mind: Mind, gaps: list[str]) -> list[Trace]:
    settings = mind.settings.rhythm
    found = traces.changed_files(mind.root / "workspace", gaps) + traces.commits(mind.root, "workspace")
    found = [trace for trace in found if not trace.text.endswith(": Start the mind")]
    for name in settings.work_folders:
        if not (folder := mind.root / Path(name).expanduser()).is_dir():
            gaps.append(f"{name} is not a folder")
            continue
        found += traces.changed_files(folder, gaps)
        for marker in islice([*folder.glob(".git"), *folder.glob("*/.git")], _MOST_REPOSITORIES):
            found += traces.commits(marker.parent)
    if not settings.work_folders:
        gaps.append("only workspace/ was searched (`rhythm.work_folders` adds more)")
    for name, read in (("shell_history", traces.shell_commands), ("browser_history", traces.pages_visited)):
        if getattr(settings, name):
            found += read(gaps)
        else:
            gaps.append(f"`rhythm.{name}` is off")
    return found
