"""What a run did. It holds counts and ids only, so it may go into a commit message or a notification."""

from collections import Counter
from dataclasses import dataclass, field

from nightdesk.store.writing import Change

_WORDING = {
    "read": "read {n} log line{s}",
    "added": "added {n} fact{s}",
    "promoted": "promoted {n} much-used line{s}",
    "strengthened": "strengthened {n}",
    "reworded": "reworded {n}",
    "superseded": "superseded {n}",
    "merged": "merged {n}",
    "expired": "expired {n}",
    "archived": "archived {n} unused fact{s}",
    "rescored": "rescored {n}",
    "related": "linked {n} pair{s}",
    "mended": "mended {n} link{s}",
    "spawned": "wrote {n} specialist{s}",
    "grown": "gave {n} specialist{s} new members",
    "retired": "retired {n} specialist{s}",
    "offered": "offered {n} fact{s} for review",
    "rewordings": "offered {n} new wording{s}",
    "withdrawn": "withdrew {n} outdated offer{s}",
    "asked": "left {n} question{s} for `nightdesk review`",
}


@dataclass
class SleepReport:
    counts: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    commit: str | None = None
    left: int = 0  # log lines beyond this run's cap

    def record(self, change: Change, what: str, detail: str) -> None:
        self.counts[what] += 1
        change.note(f"{what} {detail}")

    @property
    def summary(self) -> str:
        done = ", ".join(
            wording.format(n=n, s="s" * (n != 1)) for what, wording in _WORDING.items() if (n := self.counts[what])
        )
        return " ".join([f"{done[0].upper()}{done[1:]}." if done else "Nothing to change.", *self.remarks])

    def to_json(self) -> dict[str, object]:
        return {"summary": self.summary, "commit": self.commit, **+self.counts}
