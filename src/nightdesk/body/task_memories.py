"""Recalls the long-term memories that bear on one desktop task."""

import hashlib
from collections.abc import Sequence

from nightdesk.body import routines
from nightdesk.body.commands import CLICKS, Command
from nightdesk.body.eyes.locator import plain
from nightdesk.body.risks import warns_against
from nightdesk.body.routines import Routine
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.recall.search import RELEVANT, Hit, Recall
from nightdesk.store.mind import Mind

FOR_THE_TASK = 3
LATER = 2
SEARCHED = 10


class TaskMemories:
    def __init__(self, mind: Mind, recall: Recall, task: Labelled, public_only: bool) -> None:
        self._mind, self._recall = mind, recall
        self._task, self._public_only = task, public_only
        self._surfaced: list[Hit] = []
        self._for_task: list[Hit] | None = None
        self._asked: set[str] = set()

    @property
    def refs(self) -> list[str]:
        return [hit.entry.ref for hit in self._surfaced]

    @property
    def texts(self) -> list[str]:
        return [hit.text.text for hit in self._surfaced]

    def in_mind(self) -> list[Labelled]:
        """Those that the task itself calls up, and the latest of the rest."""
        if self._for_task is None:
            self._for_task = self._surface(self._task.text, FOR_THE_TASK, RELEVANT)
        later = [hit for hit in self._surfaced if hit not in self._for_task]
        return [hit.text for hit in [*self._for_task, *later[-LATER:]]]

    def call_up(self, cue: str, any_will_do: bool = False) -> bool:
        """Lets the best memory that has not yet surfaced do so. False if there is none."""
        self.in_mind()
        if cue in self._asked and not any_will_do:
            return False
        self._asked.add(cue)
        return bool(self._surface(cue, 1, RELEVANT / 2 if any_will_do else RELEVANT))

    def copied_from(self, text: str) -> list[str]:
        """Refs of the memories that typed text comes from, where the task itself does not hold it."""
        if len(wanted := plain(text)) < 2 or wanted in plain(self._task.text):
            return []
        return [hit.entry.ref for hit in self._surfaced if wanted in plain(hit.text.text)]

    def disclosed_by(self, text: str) -> bool:
        """Whether the text comes only from memories that the screen, and not the owner's task, called up."""
        refs = set(self.copied_from(text))
        return bool(refs) and refs.isdisjoint(hit.entry.ref for hit in self._for_task or ())

    def warning(self, command: Command) -> str | None:
        """A memory of this step going wrong. It is shown to the owner only."""
        if failure := routines.find_failure(self._mind.document(routines.PATH), self._task.text, command):
            return failure.text
        if command.verb not in CLICKS:
            return None
        hits = self._search(f"clicking {command.target} went wrong")
        return next(
            (h.text.text for h in hits if h.text.origin is Origin.OWNER and warns_against(h.text.text, command)), None
        )

    def routine(self) -> Routine | None:
        """The way that worked before, unless a memory that it types from has changed since."""
        routine = routines.find_routine(self._mind.document(routines.PATH), self._task.text)
        return routine if routine and routine.digest == self.digest(routine.typed_from) else None

    def digest(self, refs: Sequence[str]) -> str:
        """Changes when one of these memories is edited, superseded or gone."""
        hits = map(self._recall.by_refs(refs).get, refs)
        texts = [hit.entry.text if hit and "until" not in hit.entry.meta else "" for hit in hits]
        return hashlib.sha256(repr(texts).encode()).hexdigest()[:6] if refs else ""

    def _surface(self, cue: str, count: int, floor: float) -> list[Hit]:
        known = set(self.refs)
        hits = [hit for hit in self._search(cue) if hit.relevance >= floor and hit.entry.ref not in known]
        hits = [hit for hit in hits if not (self._public_only and hit.text.private)][:count]
        self._surfaced += hits
        return hits

    def _search(self, cue: str) -> list[Hit]:
        """Without the log of earlier attempts at this task, which resembles it more than anything useful does."""
        task = plain(self._task.text)
        hits = self._recall.search(cue, SEARCHED)
        said_by_others = [hit for hit in hits if hit.entry.speaker and hit.text.origin is not Origin.OWNER]
        return [hit for hit in hits if hit not in said_by_others and plain(hit.text.text) != task]
