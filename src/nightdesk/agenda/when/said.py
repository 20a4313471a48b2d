"""What a sentence says of time, gathered from its phrases."""

from dataclasses import dataclass, field

from nightdesk.agenda.when.phrases import Facts, Phrase

REPEATS = {"repeat", "habit", "skipped"}
DATE_FACTS = {"day", "weekdays", "monthdays", "figures", "nth", "repeat", "offset", "week"}


@dataclass
class Said:
    """What the sentence says of time: in the main, after "starting" and after "until"."""

    main: Facts = field(default_factory=dict)
    start: Facts = field(default_factory=dict)
    until: Facts = field(default_factory=dict)

    @property
    def has_hour(self) -> bool:
        counted = self.main.get("offset") or self.main.get("repeat")
        return "clocks" in self.main or "clocks" in self.start or bool(counted and counted.seconds)

    @property
    def has_time_of_day(self) -> bool:
        return self.has_hour or "part" in self.main

    @property
    def complete(self) -> bool:
        return self.has_hour and bool(DATE_FACTS & self.main.keys())

    def plus(self, run: list[Phrase]) -> "Said | None":
        """None if the run says again something that is said already."""
        said = Said(dict(self.main), dict(self.start), dict(self.until))
        target = said.main
        for phrase in run:
            if marker := phrase.facts.get("marker"):
                target = getattr(said, marker)
                continue
            if {"repeat", "habit", "skipped", "lasting"} & phrase.facts.keys():
                target = said.main
            for key, value in phrase.facts.items():
                hour_of_each = key in ("clocks", "part") and target is said.until and not said.has_hour
                place = said.main if hour_of_each or key in ("zone", "place", "impossible") else target
                if place.setdefault(key, value) != value:
                    return None
        return said
