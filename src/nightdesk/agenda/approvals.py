"""The one way to ask the owner's leave: once, always or no. With nobody there, the request waits in the inbox."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

from nightdesk.agenda.inbox import Inbox
from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.mind import Mind

Answer = Literal["once", "always", "no"]
_STATE = "approvals"


@dataclass(frozen=True)
class Action:
    kind: str  # a verb phrase: "run a command"
    detail: str  # exactly what would be done; "always" covers this very detail and no other
    sources: tuple[str, ...] = ()
    repeatable: bool = True  # false where "always" is not on offer
    items: tuple[str, ...] = ()  # the parts of it that the owner may leave out
    unticked: set[int] = field(default_factory=set, compare=False)  # their numbers, from 1, which the asker may change
    private: bool = True

    @property
    def in_full(self) -> str:
        rows = (f"[{' ' if n in self.unticked else 'x'}] {n:>2}  {item}" for n, item in enumerate(self.items, 1))
        return "\n".join([*rows, self.detail]).rstrip() if self.items else self.detail

    @property
    def key(self) -> str:
        return hashlib.sha256("\0".join((self.kind, self.detail, *self.items)).encode(errors="replace")).hexdigest()


def spelt_out(detail: str) -> str:
    """Nothing in what is approved may be invisible."""
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in detail)


Asker = Callable[[Action], Answer]


class Approvals:
    def __init__(self, mind: Mind, inbox: Inbox) -> None:
        self._state, self._inbox = mind.state, inbox

    def allow(self, action: Action, asker: Asker | None) -> bool:
        if asker and not action.repeatable:
            return asker(action) != "no"
        with self._state.edit(_STATE, list[dict[str, Any]]()) as records:
            known = next((record for record in records if record["key"] == action.key), None)
            if known and known["answer"] in ("once", "always"):
                if known["answer"] == "once":
                    records.remove(known)
                return True
        if asker is None:
            if not known:
                self._record(action, "waiting")
                others = ", `always` or `no`" if action.repeatable else " or `no`"
                text = f"May I {action.kind}?\n{spelt_out(action.detail)}\nAnswer with `approvals {action.key[:6]} once`{others}."
                self._inbox.deliver("approval", Labelled(text, action.private, Origin.ASSISTANT, action.sources))
            return False
        answer = asker(action)
        if answer == "always":
            self._record(action, answer)
        elif known:
            with self._state.edit(_STATE, list[dict[str, Any]]()) as records:  # It waits no longer.
                records[:] = [record for record in records if record["key"] != action.key]
        return answer != "no"

    def listed(self) -> list[dict[str, str]]:
        """What waits for an answer, and what has been allowed."""
        records = self._state.read(_STATE, list[dict[str, Any]]())
        return [
            {"id": r["key"][:6], "kind": r["kind"], "detail": spelt_out(r["text"]), "answer": r["answer"]}
            for r in records
        ]

    def answer(self, request_id: str, answer: Answer) -> None:
        """`once` lets the next attempt through. `no` also withdraws an earlier `always`."""
        with self._state.edit(_STATE, list[dict[str, Any]]()) as records:
            record = next((record for record in records if record["key"][:6] == request_id), None)
            if record is None:
                raise UsageError(f"No request has the id {request_id!r}. `approvals` lists them.")
            if answer == "always" and not record.get("repeatable", True):
                raise UsageError("That cannot be allowed for always. Answer once or no.")
            if answer == "no":
                records.remove(record)
            record["answer"] = answer

    def _record(self, action: Action, answer: str) -> None:
        with self._state.edit(_STATE, list[dict[str, Any]]()) as records:
            records[:] = [record for record in records if record["key"] != action.key]
            records.append(
                {
                    "key": action.key,
                    "kind": action.kind,
                    "text": action.detail,
                    "answer": answer,
                    "repeatable": action.repeatable,
                    "sources": list(action.sources),
                }
            )
