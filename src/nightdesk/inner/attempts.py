"""Keeps a failing model from being asked about the same lines again and again."""

from collections.abc import Sequence

from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

_STATE = "inner-attempts"
_MOST = 2
_WAIT = 3600


class Attempts:
    """The failures of one job since its newest line arrived. The lines stay unread, and a new one starts afresh."""

    def __init__(self, mind: Mind, job: str, lines: Sequence[Entry]) -> None:
        self._mind, self._job, self._newest = mind, job, lines[-1].ref
        newest, count, at = mind.state.read(_STATE, dict[str, list[str]]()).get(job, ["", "0", "0"])
        self.failures, self._last = (int(count), int(at)) if newest == self._newest else (0, 0)

    @property
    def allowed(self) -> bool:
        return self.failures < _MOST and abs(self._mind.clock.now().timestamp() - self._last) >= _WAIT

    def failed(self) -> None:
        with self._mind.state.edit(_STATE, dict[str, list[str]]()) as jobs:
            jobs[self._job] = [self._newest, str(self.failures + 1), str(int(self._mind.clock.now().timestamp()))]
