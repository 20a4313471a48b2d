"""What an import brought in and what it left behind."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class ImportReport:
    """`added` counts by kind; `skipped` maps each reason to the places that it applied to."""

    source: str = ""
    added: Counter[str] = field(default_factory=Counter)
    skipped: dict[str, Counter[str]] = field(default_factory=dict)
    private: int = 0
    known: int = 0
    damaged: bool = False  # a list of conversations or jobs could not be read to its end
    languages: list[str] = field(default_factory=list)  # empty where all could be read
    commit: str | None = None

    def skip(self, where: str, reason: str) -> None:
        self.skipped.setdefault(reason, Counter())[where] += 1

    @property
    def summary(self) -> str:
        counts = [f"{n} {kind}{'' if n == 1 else 's'}" for kind, n in self.added.items() if n]
        return ", ".join(counts) or "nothing new"
