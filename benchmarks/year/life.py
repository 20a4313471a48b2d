"""What the owner does, minute by minute. Every month has the same shape, so that months can be compared."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path

import yaml

MATERIAL = yaml.safe_load(Path(__file__).with_name("life.yaml").read_text(encoding="utf-8"))
FIRST_DAY = date(2027, 1, 1)
IDLE = {4: range(10, 17), 8: range(10, 24), 10: range(22, 29)}  # by month: days when only the machine is up
LID_CLOSED = (7, 8, 26)
OUTAGES = {4: ("local",), 13: ("cloud",), 17: ("local", "cloud")}
CLOUD_MODES = {3: "prefer", 18: "auto"}
SHOPPING = {2: ("oat milk", False), 3: ("candles", False), 5: ("oat milk", True), 20: ("candles", True)}
BY_PHONE = (3, 5, 9, 18, 19, 21, 27)  # these days' messages go by Telegram
# The last falls in the middle of a conversation. On Sundays the machine is also up through the day.
TICKS = (time(3, 35), time(8, 0), time(19, 10, 30))
SUNDAY_TICKS = (*TICKS, time(12, 0), time(21, 0))


@dataclass
class Fact:
    question: str
    versions: list[tuple[str, str]]  # the word that a right answer holds, and how it is said
    kind: str
    told: int = 0

    def tell(self) -> str:
        self.told += 1
        return self.versions[self.told - 1][1]

    @property
    def answer(self) -> str:
        return self.versions[self.told - 1][0]

    @property
    def outdated(self) -> list[str]:
        return [word for word, _ in self.versions[: self.told - 1]]


@dataclass(frozen=True)
class Say:
    text: str


@dataclass(frozen=True)
class Remind:
    """`times` are worked out here, not by the code under test."""

    text: str
    task: str
    times: list[datetime]


@dataclass(frozen=True)
class Shop:
    """Puts an item on the shopping list, or ticks it off."""

    item: str
    done: bool

    @property
    def text(self) -> str:
        return f"Tick off the {self.item}" if self.done else f"Add {self.item} to the shopping list"


@dataclass(frozen=True)
class Edit:
    """With no `old`, a new bullet."""

    path: str
    new: str
    old: str = ""


@dataclass(frozen=True)
class Tick:
    pass


Step = Say | Remind | Shop | Edit | Tick


def is_idle(day: date) -> bool:
    return day.day in IDLE.get(day.month, ())


@dataclass
class Life:
    chance: random.Random
    facts: list[Fact] = field(
        default_factory=lambda: [
            Fact(question, list(versions.items()), kind)
            for kind in ("facts", "by_hand", "private")
            for question, versions in MATERIAL[kind].items()
        ]
    )

    @property
    def known(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.told]

    @property
    def private_words(self) -> list[str]:
        return [fact.answer for fact in self.known if fact.kind == "private"]

    def day(self, day: date) -> list[tuple[datetime, Step]]:
        if day.day in LID_CLOSED:
            return []
        ticks = SUNDAY_TICKS if day.weekday() == 6 else TICKS
        steps: list[tuple[datetime, Step]] = [(datetime.combine(day, moment), Tick()) for moment in ticks]
        if not is_idle(day):
            for start, sitting in ((time(8, 10), self._morning(day)), (time(19, 10), self._evening(day))):
                began = datetime.combine(day, start)
                steps += [(began + timedelta(minutes=n), step) for n, step in enumerate(sitting)]
        return sorted(steps, key=lambda step: step[0])

    def _morning(self, day: date) -> Iterator[Step]:
        yield self._small_talk()
        if day.day in (1, 2, 4, 24):
            for fact in self._untold("facts", 5 if day < FIRST_DAY + timedelta(2) else 1):
                yield Say(fact.tell())
        if day.day == 2:
            for fact in self._untold("private"):
                yield from (Say(fact.tell()), Say("What should I keep in mind about that?"))
        if day.day in (5, 19):
            yield from (Say(fact.tell()) for fact in self._changeable("facts"))
        if day.day == 3:
            yield from (Edit("MEMORY.md", fact.tell()) for fact in self._untold("by_hand"))
        if day.day == 6 and day.month % 3 == 1:
            for fact in self._changeable("by_hand"):
                old = fact.versions[fact.told - 1][1]
                yield Edit("MEMORY.md", fact.tell(), old)
        if day.day in (6, 20):
            yield Edit("memory/notebook.md", self._filled("Ask about {topic} at the {event} in {place}."))

    def _evening(self, day: date) -> Iterator[Step]:
        if day == FIRST_DAY:
            yield from _standing_reminders()
        if day.day in (1, 5, 15, 21):
            due = datetime.combine(day + timedelta(self.chance.choice((1, 2, 3, 12, 40))), time(9, 30))
            task = f"{self._filled('{errand}')} (ticket {day:%j})"
            yield Remind(f"Remind me on {due.day} {due:%B} at 9:30am to {task}", task, [due])
        if day.day in SHOPPING:
            yield Shop(*SHOPPING[day.day])
        # Only every second fact is ever asked about, so the others must last unused.
        yield Say(self.chance.choice([fact for fact in self.facts[::2] if fact.told]).question)
        if day.day % 2:
            yield Say(self.chance.choice(MATERIAL["reactions"]))
        else:
            yield self._small_talk()

    def _untold(self, kind: str, count: int = 1) -> list[Fact]:
        return [fact for fact in self.facts if fact.kind == kind and not fact.told][:count]

    def _changeable(self, kind: str) -> list[Fact]:
        waiting = (fact for fact in self.known if fact.kind == kind and fact.told < len(fact.versions))
        return sorted(waiting, key=lambda fact: fact.told)[:1]

    def _small_talk(self) -> Say:
        return Say(self._filled(self.chance.choice(MATERIAL["small_talk"])))

    def _filled(self, template: str) -> str:
        return template.format(**{slot: self.chance.choice(words) for slot, words in MATERIAL["words"].items()})


def _standing_reminders() -> Iterator[Remind]:
    days = [FIRST_DAY + timedelta(n) for n in range(1, 366)]
    for words, task, moment, chosen in (
        ("every Monday at 7:45am", "put the bins out", time(7, 45), [day for day in days if day.weekday() == 0]),
        # Both clock changes touch this one.
        ("every Sunday at 2:30am", "wind the clock", time(2, 30), [day for day in days if day.weekday() == 6]),
        ("on the 7th of every month at 6pm", "read the meter", time(18, 0), [day for day in days if day.day == 7]),
    ):
        yield Remind(f"Remind me {words} to {task}", task, [datetime.combine(day, moment) for day in chosen])
