"""A year of closed lids and kills, checked against times that are worked out day by day, without cron."""

import random
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from nightdesk.agenda.runs import GRACE
from nightdesk.scheduler.tick import quick_part
from nightdesk.store import state

DAYS = [date(2026, 1, 1) + timedelta(day) for day in range(365)]
JOBS = {
    "in-the-gap": ("schedule: 15 2 * * *", "all", time(2, 15), lambda day: True),
    "in-the-fold": ("schedule: 45 1 * * 0", "all", time(1, 45), lambda day: day.weekday() == 6),
    "weekdays": ("schedule: 30 7 * * 1-5", "once", time(7, 30), lambda day: day.weekday() < 5),
    "midnight": ("schedule: @daily", "skip", time(0), lambda day: day != DAYS[0]),
    "month-end": ("schedule: 0 18 L * *", "once", time(18), lambda day: (day + timedelta(1)).day == 1),
    "fortnight": ("every: 14d\nstart: 2026-01-06 09:00", "all", time(9), lambda day: (day - DAYS[5]).days % 14 == 0),
    "one-shot": ("at: 2026-07-04 12:00", "once", time(12), lambda day: day == date(2026, 7, 4)),
}


class Killed(BaseException):
    pass


def first_real(day, clock, zone):
    """The first pass of a repeated time; the end of the gap for one that is skipped."""
    wall = datetime.combine(day, clock)
    while (moment := wall.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != wall:
        wall += timedelta(minutes=1)
    return moment


def waking_times(dice, every_due):
    now, end = every_due[0] - timedelta(minutes=30), every_due[-1]
    while now < end:
        if dice.random() < 0.55:
            now = next(due for due in every_due if due > now) + timedelta(seconds=dice.choice([1, 20, 150]))
        else:
            now += timedelta(hours=dice.choice([1, 9, 30, 80, 400]), minutes=dice.randrange(60))
            now += timedelta(minutes=7) * any(abs(now - due - GRACE) < timedelta(minutes=2) for due in every_due)
        if not any(timedelta() <= due - now < timedelta(minutes=1) for due in every_due):  # the clock runs on in a tick
            yield now


@pytest.mark.parametrize("zone_name", ["Europe/Berlin", "America/New_York", "Australia/Lord_Howe"])
def test_every_occurrence_is_delivered_as_its_policy_says(zone_name, desk, job, only, configure, monkeypatch):
    zone, dice, clock = ZoneInfo(zone_name), random.Random(zone_name), desk.mind.clock
    only()
    configure(desktop_notifications=False)
    expected = {}
    for name, (header, policy, wall, is_due) in JOBS.items():
        job(name, f"{header}\ncatch_up: {policy}\ntimezone: {zone_name}\nuntil: 2026-12-31")
        expected[name] = [first_real(day, wall, zone) for day in DAYS if is_due(day)]
    clock.set(datetime(2026, 1, 1, 0, 30, tzinfo=zone))
    quick_part(desk)

    write, fuse = state.write_atomically, [0]

    def write_until_killed(path, content, scratch):
        fuse[0] -= 1
        if fuse[0] == 0:
            raise Killed
        write(path, content, scratch, durable=False)

    monkeypatch.setattr(state, "write_atomically", write_until_killed)
    monkeypatch.setattr("nightdesk.agenda.inbox._READ_MESSAGES_KEPT", 40)
    finished, killed, delivered = [], [], {name: [] for name in JOBS}
    times = [*waking_times(dice, sorted(due for dues in expected.values() for due in dues))]
    for now in [*times, times[-1] + timedelta(days=1)]:
        clock.set(now)
        fuse[0] = dice.randrange(1, 8) if dice.random() < 0.3 and now <= times[-1] else -1
        try:
            quick_part(desk)
            finished.append(now)
        except Killed:
            killed.append(now)
        fuse[0] = -1
        for message in desk.inbox.unread():
            delivered[message.job].append(due := message.due.astimezone(UTC))
            assert message.late == (now - due > GRACE)
        desk.inbox.mark_read(desk.inbox.unread())

    assert len(killed) > 15
    for name, (_, policy, _, _) in JOBS.items():

        def owed(ticks, dues=expected[name], policy=policy):
            latest = ((now, max((due for due in dues if due <= now), default=None)) for now in ticks)
            return {due for now, due in latest if due and (policy == "once" or now - due <= GRACE)}

        assert len(delivered[name]) == len(set(delivered[name])) > 0, name
        if policy == "all":
            assert delivered[name] == expected[name], name
        else:
            assert owed(finished) <= set(delivered[name]) <= owed(finished + killed), name
