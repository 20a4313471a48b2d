"""Our commands and the owner's git commands, in a seeded random order. After each step, every promise is checked."""

import random
from collections import Counter
from datetime import datetime, timedelta

import pytest

from nightdesk.agenda.inbox import Inbox
from nightdesk.store.mind import Mind
from owner import Owner

STEPS = 30


class Days:
    """Each step does nothing where it makes no sense."""

    def __init__(self, run, owner, dice):
        self._run, self._owner, self._dice = run, owner, dice
        self._now = datetime(2026, 3, 2, 8)
        self._facts, self._gone, self._due = [], [], {}
        self._parted = None  # a branch that conflicts with main
        self._away = None  # merge, rebase, cherry-pick, detached or branch

    def remember(self):
        if self._say("remember", f"Shelf {(name := self._name())} holds maps"):
            self._facts.append(name)

    def forget(self):
        if self._facts and self._say("forget", name := self._dice.choice(self._facts), "--yes"):
            self._facts.remove(name)
            self._gone.append(name)

    def remind(self):
        minutes = self._dice.choice([15, 45, 75])
        if self._say("remind", f"in {minutes} minutes to ring {(name := self._name())}"):
            self._due[name] = self._now + timedelta(minutes=minutes)

    def cancel(self):
        coming = [name for name, due in self._due.items() if due > self._now]
        if coming and self._say("cancel", name := self._dice.choice(coming)):
            del self._due[name]

    def part_ways(self):
        if not self._away and not self._parted:
            self._parted = self._name()
            self._owner.part_ways(self._parted)

    def leave(self):
        if self._away:
            return
        self._away = self._dice.choice(["merge", "rebase", "rebase", "cherry-pick", "detached", "branch"])
        if self._away == "detached":
            self._owner.git("switch", "--detach", f"HEAD~{self._dice.randrange(2)}")
        elif self._away == "branch":
            self._owner.git("switch", "-C", "elsewhere")
        else:
            self._parted = self._parted or self._owner.part_ways(name := self._name()) or name
            self._owner.begin(self._away, self._parted)

    def come_back(self):
        away, self._away, git = self._away, None, self._owner.git
        if away in ("detached", "branch"):
            git("switch", "main")
            if away == "branch":
                git("merge", "elsewhere")
        elif away and self._dice.random() < 0.5:
            git(*self._dice.choice([("add", "-A"), ("status",)]))
            git(away, "--abort")
        elif away:
            self._owner.finish(away)
            self._parted = None

    def _name(self):
        return "Zq" + "".join(self._dice.choices("bcdfghjklmnpqrstvw", k=8))

    def _say(self, *words):
        """Whether it was acknowledged. Only the owner's git is a reason to refuse."""
        result = self._run(*words, now=self._now.isoformat())
        assert result.code == 0 or (self._away not in (None, "branch") and result.err), result.err
        return result.code == 0

    def check(self):
        self._now += timedelta(minutes=10)
        assert self._run("tick", now=self._now.isoformat()).code == 0
        inbox = Inbox(Mind(self._owner.home)).all()
        came = Counter(message.text.text.split()[-1] for message in inbox if message.reminder)
        assert came == Counter(name for name, due in self._due.items() if due <= self._now)
        if self._away not in ("rebase", "detached"):  # those show an earlier version
            text = self._owner.read() if self._away else self._owner.git("show", "HEAD:MEMORY.md")
            assert [text.count(name) for name in self._facts] == [1] * len(self._facts)
            assert not [name for name in self._gone if name in text]


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_is_lost_brought_back_or_doubled(run, home, seed):
    for job in (home / "cron").glob("*.md"):
        job.unlink()
    owner, dice = Owner(home), random.Random(seed)
    owner.commit({"nightdesk.yaml": "recall:\n  embedding: none\nrhythm:\n  desktop_notifications: false\n"})
    days = Days(run, owner, dice)
    weights = {"remember": 3, "forget": 1, "remind": 3, "cancel": 1, "part_ways": 1, "leave": 3, "come_back": 2}
    for step in (*dice.choices(list(weights), list(weights.values()), k=STEPS), "come_back"):
        print(step)  # shown on a failure
        getattr(days, step)()
        days.check()
