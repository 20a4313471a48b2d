"""The figures behind the plots: how memory has grown, how it fades, and how feelings run their course."""

import re
from collections import Counter
from datetime import date, timedelta

from nightdesk.agenda.presence import log_paths
from nightdesk.inner.feelings.fading import felt
from nightdesk.inner.feelings.feelings import NOTICEABLE, Feeling, feelings
from nightdesk.memory.entry_meta import days_since, number
from nightdesk.memory.strength import HALF_LIFE_DAYS, usefulness
from nightdesk.sleep.archive import archived
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.shared_json import entry_json

_MOST_STEPS = 90
_MOST_DOTS = 300
_MOST_FEELINGS = 6
_DAYS_BACK, _DAYS_AHEAD, _STEPS_A_DAY = 21, 7, 4
_LOG_LINE = re.compile(r"^- ", re.M)


def plots(request: ApiRequest) -> Json:
    return {"growth": _growth(request.mind), "fading": _fading(request), "feelings": _feelings(request.mind)}


def _growth(mind: Mind) -> list[Json]:
    """Running totals by the day that each entry dates from. A fact with no date counts from the start."""
    today = mind.clock.now().date()
    series = {
        "facts": Counter(entry.date or date.min for entry in mind.document(MEMORY).entries),
        "archived": Counter(entry.date or date.min for entry in archived(mind)),
        "lines": Counter(
            {day_in(path) or date.min: len(_LOG_LINE.findall(mind.read(path))) for path in log_paths(mind)}
        ),
    }
    if not any(series.values()):
        return []
    first = min((day for counts in series.values() for day in counts if date(1970, 1, 1) < day < today), default=today)
    span = (today - first).days + 1
    days = sorted({today - timedelta(span * step // _MOST_STEPS) for step in range(_MOST_STEPS + 1)})
    return [
        {"day": day} | {name: sum(n for at, n in counts.items() if at <= day) for name, counts in series.items()}
        for day in days
    ]


def _fading(request: ApiRequest) -> Json:
    strength, facts = request.desk.strength, request.mind.document(MEMORY).entries
    sample = facts[:: len(facts) // _MOST_DOTS + 1]
    dots = [
        entry_json(fact) | {"idle": strength.idle_days(fact), "usefulness": strength.usefulness(fact)}
        for fact in sample
    ]
    longest = max(30.0, *(dot["idle"] for dot in dots), 0.0)
    days = (longest * (step / _MOST_STEPS) ** 2 for step in range(_MOST_STEPS + 1))
    curve = [(idle, usefulness(1, idle, 3)) for idle in days]
    return {"dots": dots, "total": len(facts), "curve": curve, "half_life": HALF_LIFE_DAYS}


def _feelings(mind: Mind) -> Json:
    strongest = feelings(mind)[:_MOST_FEELINGS]
    return {
        "noticeable": NOTICEABLE,
        "courses": [
            entry_json(feeling.entry)
            | {"name": feeling.name, "episode": feeling.episode, "valence": feeling.valence, "now": feeling.strength}
            | {"points": _course(mind, feeling)}
            for feeling in strongest
        ],
    }


def _course(mind: Mind, feeling: Feeling) -> list[tuple[float, float]]:
    """Its strength by days from now. Only its last rekindling is on record."""
    if feeling.age is None:
        return [(0, feeling.strength), (_DAYS_AHEAD, feeling.strength)]
    age, recalled = feeling.age, days_since(feeling.entry, mind.clock.now(), "recalled")

    def strength(day: float) -> float:
        if recalled is not None and day >= -recalled:
            return felt(feeling.intensity, feeling.valence, recalled + day, number(feeling.entry, "level", 0, 0, 1))
        return felt(feeling.intensity, feeling.valence, age + day)

    steps = (step / _STEPS_A_DAY for step in range(-_DAYS_BACK * _STEPS_A_DAY, _DAYS_AHEAD * _STEPS_A_DAY + 1))
    return [(day, strength(day)) for day in (max(-age, -_DAYS_BACK), *(day for day in steps if day > -age))]
