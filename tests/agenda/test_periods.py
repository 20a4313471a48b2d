"""Periods as people name them, seen from Wednesday 4 March 2026 at 14:00."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.agenda.periods import find_period

NOW = datetime(2026, 3, 4, 14, tzinfo=ZoneInfo("Europe/Berlin"))
AHEAD = """
what's on today? | 03-04 | 03-05
tonight | 03-04T17 | 03-05
tomorrow morning | 03-05 | 03-05T12
tomorrow's meetings | 03-05 | 03-06
next week, am I free on Monday? | 03-09 | 03-10
the weekend | 03-07 | 03-09
next month | 04-01 | 05-01
the 14th | 03-14 | 03-15
May 3rd | 05-03 | 05-04
the next 10 days | 03-04 | 03-15
between Monday and Wednesday | 03-09 | 03-12
30 March to 2 April | 03-30 | 04-03
from 3 to 5 May | 05-03 | 05-06
the rest of the week | 03-04T14 | 03-09
Wednesday at 11 | 03-11T11 | 03-11T12
am I free at 3 on Friday | 03-06T15 | 03-06T16
Friday after 3 | 03-06T15 | 03-07
2-4pm | 03-04T14 | 03-04T16
tomorrow from 11 to 1 | 03-05T11 | 03-05T13
dinner on Saturday at 8 for 2 hours | 03-07T20 | 03-07T22
2026-04-21T09:00:00+00:00 | 04-21T11 | 04-21T12
2026-04-21T14:00-15:30 | 04-21T14 | 04-21T15:30
2026-04-21/2026-04-23 | 04-21 | 04-24
"""
BACK = """
yesterday evening | 03-03T17 | 03-04
the day before yesterday | 03-02 | 03-03
last Friday | 02-27 | 02-28
Thursday last week | 02-26 | 02-27
at the weekend | 02-28 | 03-02
last month | 02-01 | 03-01
in May | 2025-05-01 | 2025-06-01
March 2025 | 2025-03-01 | 2025-04-01
in 2024 | 2024-01-01 | 2025-01-01
the 14th | 02-14 | 02-15
three days ago | 03-01 | 03-02
two weeks ago | 02-15 | 02-22
since Monday | 03-02 | 03-05
from Monday to Wednesday last week | 02-23 | 02-26
last summer | 2025-06-01 | 2025-09-01
"""


@pytest.mark.parametrize(
    ("looking", "row"),
    [(looking, row) for looking, rows in (("ahead", AHEAD), ("back", BACK)) for row in rows.strip().split("\n")],
)
def test_a_period_is_found(looking, row):
    text, *ends = row.split(" | ")
    start, end = (datetime.fromisoformat(each if each[2] != "-" else f"2026-{each}") for each in ends)
    period = find_period(text, NOW, looking)
    assert (period.start, period.end) == (start.replace(tzinfo=NOW.tzinfo), end.replace(tzinfo=NOW.tzinfo))


@pytest.mark.parametrize("text", ["when is the parents' evening?", "I sat at 5 Elm Street", "may I ask", "31 June", ""])
def test_other_words_name_none(text):
    assert find_period(text, NOW, "ahead") is None


def test_the_rest_keeps_the_other_words():
    period = find_period("Did I ring Åsa last Friday?", NOW, "back")
    assert (period.rest, str(period)) == ("Did I ring Åsa?", "Friday 27 February 2026")


WORDS = "from to and since until last next the 31st 3 9999 12:30 2-4pm days years ago in May Friday week night at 0 for"


@settings(max_examples=300)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=7), st.sampled_from(["back", "ahead"]))
def test_any_jumble_of_time_words_gives_a_real_period_or_none(words, looking):
    period = find_period(" ".join(words), NOW, looking)
    assert period is None or (period.start < period.end and str(period))
