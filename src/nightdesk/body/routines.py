"""What the body has learnt, kept in memory/desktop.md: sequences that worked, and steps that did not."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass

from nightdesk.body.commands import ACTS, QUOTED, Command, from_written, quoted
from nightdesk.body.step_errors import StepFailed
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.notices import warn
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.documents import Document, Entry
from nightdesk.store.writing import Change

PATH = "memory/desktop.md"
ROUTINES, FAILURES = "Routines", "Failures"
_TITLE = re.compile(rf"(?:How to|Could not) ({QUOTED})")
_STEP = re.compile(rf"\d+\. (?:in ({QUOTED}): )?(.*?)(?:, icon (\w+))?(?:, then see ({QUOTED}(?: or {QUOTED})*))?")


@dataclass(frozen=True)
class Step:
    command: Command
    program: str = ""  # the program that must have the focus
    signs: tuple[str, ...] = ()  # any of these on screen shows that it worked
    icon: str = ""  # the fingerprint of a target that has no words

    def __str__(self) -> str:
        place = f"in {quoted(self.program)}: " if self.program else ""
        proof = f", then see {' or '.join(map(quoted, self.signs))}" if self.signs else ""
        return f"{place}{self.command}{f', icon {self.icon}' if self.icon else ''}{proof}"


@dataclass(frozen=True)
class Routine:
    entry: Entry
    steps: tuple[Step, ...]

    @property
    def typed_from(self) -> list[str]:
        """Refs of the memories that its text was copied from."""
        return [ref for ref in self.entry.meta.get("typed", "").split(",") if ref]

    @property
    def digest(self) -> str:
        """Of those memories, as they were."""
        return self.entry.meta.get("digest", "")


def numbered(steps: Sequence[Step]) -> str:
    return "\n".join(f"{number}. {step}" for number, step in enumerate(steps, start=1))


def find_routine(document: Document, task: str) -> Routine | None:
    for entry in _about(document, ROUTINES, task):
        try:
            if steps := tuple(_read_step(line.strip()) for line in entry.text.split("\n")[1:] if line.strip()):
                return Routine(entry, steps)
        except (StepFailed, ValueError) as problem:
            warn(f"{entry.place}: this routine is not used, because {problem}. Mend or delete it.")
    return None


def find_failure(document: Document, task: str, command: Command) -> Entry | None:
    return next((entry for entry in _about(document, FAILURES, task) if f"after {command}:" in entry.text), None)


def keep_routine(change: Change, task: Labelled, steps: Sequence[Step], typed_from: Sequence[str], digest: str) -> None:
    _drop(change, ROUTINES, task.text)
    text = _learnt(f"How to {quoted(task.text)} on the desktop:\n{numbered(steps)}", (*task.sources, *typed_from))
    add_entry(change, PATH, text, (ROUTINES,), {"typed": ",".join(typed_from) or None, "digest": digest or None})


def keep_failure(change: Change, task: Labelled, last: Command, reason: str, sources: Sequence[str]) -> None:
    drop_failures(change, task.text)
    text = _learnt(f"Could not {quoted(task.text)} after {last}: {reason}.", (*task.sources, *sources))
    add_entry(change, PATH, text, (FAILURES,))


def drop_failures(change: Change, task: str) -> None:
    _drop(change, FAILURES, task)


def _learnt(text: str, sources: Sequence[str]) -> Labelled:
    """It quotes the screen, so it is private outside text."""
    return Labelled(text, True, Origin.OUTSIDE, tuple(dict.fromkeys(sources)))


def _drop(change: Change, heading: str, task: str) -> None:
    for entry in _about(change.document(PATH), heading, task):
        remove_entry(change, entry)


def _about(document: Document, heading: str, task: str) -> list[Entry]:
    """Only the very same task counts: "pay 15" and "pay 1.5" are not alike enough."""
    wanted = _title(quoted(task))
    titled = [(entry, _TITLE.match(entry.text)) for entry in document.entries if heading in entry.headings]
    return [entry for entry, title in titled if title and _title(title[1]) == wanted]


def _title(task: str) -> str:
    words = " ".join(task[1:-1].split()).removesuffix(".")
    return words[:1].lower() + words[1:]


def _read_step(line: str) -> Step:
    if not (found := _STEP.fullmatch(line)):
        raise StepFailed(f"{line} is not a numbered step")
    command = from_written(found[2])
    if command.verb not in (*ACTS, "wait", "done"):
        raise StepFailed(f"{command.verb} cannot be replayed")
    signs = tuple(json.loads(sign) for sign in re.findall(QUOTED, found[4] or ""))
    return Step(command, json.loads(found[1] or '""'), signs, found[3] or "")
