"""Takes one mind through the owner's days, and notes all that goes wrong."""

import re
import resource
import shutil
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from pathlib import Path

import life as owner
from parrot import prompt_of

from nightdesk.assistant import Assistant
from nightdesk.errors import NightdeskError
from nightdesk.models.protocol import estimate_tokens
from nightdesk.scheduler.tick import tick
from nightdesk.store.starter import make_mind
from pocket import Phone
from standin import ScriptedModel
from telegram_standin import OWNER, ScriptedTelegram


@dataclass
class Month:
    name: str
    facts: int = 0
    retained: int = 0
    stale: int = 0
    memory_bytes: int = 0
    repository_bytes: int = 0
    model_calls: int = 0
    cloud_calls: int = 0
    idle_calls: int = 0
    reminders: int = 0
    tokens: list[int] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)
    cpu_seconds: list[float] = field(default_factory=list)
    tick_cpu_seconds: float = 0

    @property
    def figures(self) -> dict[str, float]:
        return {
            "facts told": self.facts,
            "facts retained": self.retained,
            "stale answers": self.stale,
            "MEMORY.md, kB": self.memory_bytes / 1000,
            "prompt tokens": statistics.mean(self.tokens),
            "turn, ms": 1000 * statistics.median(self.seconds),
            "turn CPU, ms": 1000 * statistics.median(self.cpu_seconds),
            "model calls": self.model_calls,
            "cloud calls": self.cloud_calls,
            "calls when idle": self.idle_calls,
            "reminders": self.reminders,
            "jobs CPU, s": self.tick_cpu_seconds,
            "repository, MB": self.repository_bytes / 10**6,
        }


def cpu_time() -> float:
    """Ours and git's."""
    return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


class Player:
    def __init__(
        self, home: Path, life: owner.Life, local: ScriptedModel, cloud: ScriptedModel, telegram: ScriptedTelegram
    ) -> None:
        self._telegram, self._to_buy = telegram, set[str]()
        self.home, self.life, self.models = make_mind(home)[0].root, life, {"local": local, "cloud": cloud}
        self.months: list[Month] = []
        self.faults: list[str] = []
        self.remarks: list[str] = []
        self._now = datetime.combine(owner.FIRST_DAY, datetime.min.time())
        self._owed: list[tuple[datetime, str]] = []
        self._delivered: set[tuple[str, datetime]] = set()
        self._set_cloud("auto")
        self._assistant = Assistant(self.home)

    def close(self) -> None:
        self._assistant.close()

    def play(self, day: date) -> None:
        if day.day == 1:
            self.months.append(Month(f"{day:%b}"))
        for name, model in self.models.items():
            model.status = 500 if name in owner.OUTAGES.get(day.day, ()) else 200
        if mode := owner.CLOUD_MODES.get(day.day):
            self._set_cloud(mode)
        if day.day == owner.LID_CLOSED[0]:
            self._assistant.close()
            self._assistant = Assistant(self.home)
        for moment, step in self.life.day(day):
            self._now = moment
            self._assistant.desk.mind.clock.set(moment)
            if isinstance(step, owner.Tick):
                self._tick()
            elif isinstance(step, owner.Edit):
                self._edit(step)
            else:
                self._say(step)
            if isinstance(step, owner.Shop):
                self._check_list(step)
            self._count_calls()
            self._read_phone()

    def examine(self) -> None:
        """Asks a copy of the mind about every fact, so that being examined teaches the mind nothing."""
        month, local = self.months[-1], self.models["local"]
        month.memory_bytes = (self.home / "MEMORY.md").stat().st_size
        month.repository_bytes = sum(file.stat().st_blocks * 512 for file in (self.home / ".git").rglob("*"))
        local.status = 200
        with (
            tempfile.TemporaryDirectory() as folder,
            Assistant(shutil.copytree(self.home, Path(folder, "copy"))) as examined,
        ):
            examined.desk.mind.clock.set(self._now)
            for fact in self.life.known:
                recalled = [entry.text for entry in examined.ask(fact.question, new=True, private=True).sources]
                self._mark(month, fact, recalled, prompt_of(local.requests.pop()))

    def _mark(self, month: Month, fact: owner.Fact, recalled: list[str], prompt: str) -> None:
        """The answer is the best memory that has any version of the fact, or else such a line of the prompt."""
        versions = (fact.answer, *fact.outdated)
        lines = [line for line in (*recalled, *prompt.splitlines()) if any(word in line for word in versions)]
        month.facts += 1
        if fact.answer in prompt:
            month.retained += 1
        else:
            self._fault(f"fact lost: “{fact.question}” brings up nothing with “{fact.answer}”")
        if lines and fact.answer not in lines[0]:
            month.stale += 1
            self.remarks.append(f"{self._now:%Y-%m-%d} stale answer: “{fact.question}” brings up {lines[0]}")

    def _say(self, step: owner.Say | owner.Remind | owner.Shop) -> None:
        month, began, cpu = self.months[-1], time.perf_counter(), cpu_time()
        if isinstance(step, owner.Remind):
            self._owed += [(due, step.task) for due in step.times]
        if self._now.day in owner.BY_PHONE:
            self._text(step.text)
            return
        try:
            outcome = self._assistant.ask(step.text)
        except NightdeskError as error:
            if self._now.day not in owner.OUTAGES:
                self._fault(f"turn failed: “{step.text}”: {error}")
            return
        if outcome.route in self.models:
            month.seconds.append(time.perf_counter() - began)
            month.cpu_seconds.append(cpu_time() - cpu)
            month.tokens.append(estimate_tokens(prompt_of(self.models[outcome.route].requests[-1])))

    def _text(self, text: str) -> None:
        phone = Phone(self._assistant.desk, self._telegram)
        phone.run()
        self._telegram.say(OWNER, text)
        if len(replies := phone.run()) != 1:
            self._fault(f"{len(replies)} replies on the phone to “{text}”")

    def _check_list(self, step: owner.Shop) -> None:
        (self._to_buy.discard if step.done else self._to_buy.add)(step.item)
        file = self.home / "workspace/lists/shopping.md"
        found = re.findall(
            r"(?m)^- \[ \] (.+?)(?: <!--.*)?$", file.read_text(encoding="utf-8") if file.exists() else ""
        )
        if sorted(found) != sorted(self._to_buy):
            self._fault(f"list wrong: {found} after “{step.text}”")

    def _read_phone(self) -> None:
        for word in self.life.private_words:
            if any(word.lower() in text.lower() for text in self._telegram.texts()):
                self._fault(f"private word out: “{word}” reached Telegram")
        self._telegram.sent.clear()

    def _tick(self) -> None:
        """A reminder is owed at the first tick after its time; once, however many of its times have passed."""
        desk, cpu = self._assistant.desk, cpu_time()
        for ran in tick(desk).ran:
            if ran.outcome == "failed" and self._now.day not in owner.OUTAGES:
                self._fault(f"job failed: {ran}")
        self.months[-1].tick_cpu_seconds += cpu_time() - cpu
        owed = Counter({task for due, task in self._owed if due <= self._now})
        self._owed = [(due, task) for due, task in self._owed if due > self._now]
        new = [m for m in desk.inbox.all() if m.reminder and (m.key, m.delivered) not in self._delivered]
        self._delivered |= {(message.key, message.delivered) for message in new}
        self.months[-1].reminders += len(new)
        came = Counter(message.text.text for message in new)
        Phone(desk, self._telegram).run()
        if (rang := sum("/snooze" in str(sent.get("reply_markup")) for sent in self._telegram.sent)) != len(new):
            self._fault(f"{len(new)} reminders came, and {rang} reached the phone")
        for kind, tasks in (("missed", owed - came), ("doubled", came - owed)):
            for task in tasks:
                self._fault(f"reminder {kind}: {task}")

    def _edit(self, step: owner.Edit) -> None:
        file = self.home / step.path
        text = file.read_text(encoding="utf-8") if file.exists() else ""
        if step.old:
            text = text.replace(step.old, step.new)
        elif "## House\n\n" in text:
            text = text.replace("## House\n\n", f"## House\n\n- {step.new}\n")
        else:
            text += f"\n## House\n\n- {step.new}\n"
        file.write_text(text, encoding="utf-8")

    def _count_calls(self) -> None:
        month, today = self.months[-1], self._now.date()
        for request in self.models["cloud"].requests:
            month.cloud_calls += 1
            for word in self.life.private_words:
                if word.lower() in prompt_of(request).lower():
                    self._fault(f"private word out: “{word}” reached the cloud")
        for model in self.models.values():
            month.model_calls += len(model.requests)
            # The first night away still has the last day's work.
            if owner.is_idle(today) and owner.is_idle(today - timedelta(1)):
                month.idle_calls += len(model.requests)
            model.requests.clear()

    def _set_cloud(self, mode: str) -> None:
        settings = f"cloud:\n  mode: {mode}\nrhythm:\n  desktop_notifications: false\n"
        settings += f"channels:\n  telegram:\n    api: {self._telegram.url}\n    owner: {OWNER}\n"
        (self.home / "nightdesk.yaml").write_text(settings, encoding="utf-8")

    def _fault(self, text: str) -> None:
        self.faults.append(f"{self._now:%Y-%m-%d %H:%M} {text}")
