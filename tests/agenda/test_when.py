"""Reminder requests as people type them. Now is Tuesday 13 October 2026, 11:20 in London; the clocks go back on the 25th."""

from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nightdesk.agenda.when.questions import Unclear
from nightdesk.agenda.when.requests import read_request

LONDON = ZoneInfo("Europe/London")
NOW = datetime(2026, 10, 13, 11, 20, 5, tzinfo=LONDON)


def times(text, now=NOW, chosen=()):
    upcoming = read_request(text, now, chosen).schedule.upcoming(now, now)
    return ", ".join(f"{moment.astimezone(LONDON):%y-%m-%d %H:%M}".removeprefix("26-") for moment in upcoming)


def table(text):
    return [tuple(cell.strip() for cell in line.split("|")) for line in text.strip().splitlines()]


PHRASES = table("""
in 20 minutes | 10-13 11:40
in twenty-five mins | 10-13 11:45
in an hour and a half | 10-13 12:50
in one and a half hours | 10-13 12:50
in 2.5 hours | 10-13 13:50
in half an hour | 10-13 11:50
in a half hour | 10-13 11:50
in a quarter of an hour | 10-13 11:35
in three quarters of an hour | 10-13 12:05
in an hour and a quarter | 10-13 12:35
in 2 hours and 10 minutes | 10-13 13:30
in 1h30 | 10-13 12:50
in 1h 15m | 10-13 12:35
in 45m | 10-13 12:05
in a couple of hours | 10-13 13:20
in ninety minutes | 10-13 12:50
40 minutes from now | 10-13 12:00
in 3 days | 10-16 11:20
in three days' time at 4pm | 10-16 16:00
in two weeks | 10-27 11:20
in 336 hours | 10-27 10:20
in a fortnight at noon | 10-27 12:00
in 2 months | 12-13 11:20
in 4 working days at 10am | 10-19 10:00
at 5 | 10-13 17:00
at 8 | 10-13 20:00
at 8am | 10-14 08:00
at 09:15 | 10-14 09:15
at 3:45 | 10-13 15:45
at 11:45 | 10-13 11:45
at 4.15pm | 10-13 16:15
at 7 p.m. | 10-13 19:00
@ 1730 | 10-13 17:30
at 18h30 | 10-13 18:30
at noon | 10-13 12:00
at 12am | 10-14 00:00
at midnight | 10-14 00:00
at midnight tonight | 10-14 00:00
tonight at quarter to midnight | 10-13 23:45
at ten to midnight | 10-13 23:50
tonight at 1 | 10-14 01:00
tonight at 9 | 10-13 21:00
tonight at 11:30 | 10-13 23:30
tonight | 10-13 20:00
today at 9 | 10-13 21:00
this afternoon at quarter to four | 10-13 15:45
at quarter to one | 10-13 12:45
at ten of five | 10-13 16:50
at twenty after three | 10-13 15:20
at twenty-five past two | 10-13 14:25
at five thirty | 10-13 17:30
at six oh five pm | 10-13 18:05
at seven forty-five tomorrow morning | 10-14 07:45
at four o'clock sharp | 10-13 16:00
tomorrow | 10-14 09:00
tmrw 8am | 10-14 08:00
tomorrow morning at half seven | 10-14 07:30
tomorrow at 7 in the evening | 10-14 19:00
tomorrow evening | 10-14 18:00
tomorrow at lunchtime | 10-14 12:00
this time tomorrow | 10-14 11:20
the day after tomorrow at 2 | 10-15 14:00
Thursday half past six | 10-15 18:30
on Thursday at 9 | 10-15 09:00
thurs 9 | 10-15 09:00
Fri. 16:00 | 10-16 16:00
at 10 on Sunday | 10-18 10:00
Saturday night at 10 | 10-17 22:00
Friday night at midnight | 10-17 00:00
this Friday at noon | 10-16 12:00
next Monday at 8:30 | 10-19 08:30
next Tuesday at 3pm | 10-20 15:00
Tuesday at 9am | 10-20 09:00
Friday next week at 1 | 10-23 13:00
next week on Wednesday at 10 | 10-21 10:00
a week today at 9 | 10-20 09:00
a week from tomorrow at 9 | 10-21 09:00
a week on Friday at 5pm | 10-23 17:00
two weeks from Thursday at 9 | 10-29 09:00
Friday week at 5pm | 10-23 17:00
on 3 November at 14:00 | 11-03 14:00
November 3rd, 2pm | 11-03 14:00
on the third of November at two | 11-03 14:00
on Nov 3 at 2 | 11-03 14:00
Tuesday 3 Nov 2026 9:00 | 11-03 09:00
on the twenty-first at 8am | 10-21 08:00
on the 2nd at 8am | 11-02 08:00
Friday the 23rd at 10 | 10-23 10:00
on 5 January | 27-01-05 09:00
on May 5 2028 at 6pm | 28-05-05 18:00
on 2026-12-01 at 07:00 | 12-01 07:00
2026-12-01T07:00 | 12-01 07:00
on 24.12. at 18:00 | 12-24 18:00
on 25/12 at 8am | 12-25 08:00
on 12/25/2026 at 8am | 12-25 08:00
on Christmas Eve at 4pm | 12-24 16:00
on New Year's Eve at 11pm | 12-31 23:00
on the last day of the month at 5pm | 10-31 17:00
at the end of next month | 11-30 09:00
on the 1st of next month at 9 | 11-01 09:00
on the first Monday of December at 10 | 12-07 10:00
on the last Friday of this month at 4pm | 10-30 16:00
15 minutes before 3pm | 10-13 14:45
tomorrow at 9am New York time | 10-14 14:00
at 3pm ET | 10-13 20:00
on 28 October at 9am Pacific time | 10-28 16:00
on Friday at 6pm in Tokyo | 10-16 10:00
at 15:00 UTC | 10-13 16:00
at 15:00 UTC+2 | 10-13 14:00
tomorrow at noon (Sao Paulo time) | 10-14 16:00
every day at 7am | 10-14 07:00, 10-15 07:00, 10-16 07:00
daily at 21:15 | 10-13 21:15, 10-14 21:15, 10-15 21:15
every night at 10 | 10-13 22:00, 10-14 22:00, 10-15 22:00
each morning at quarter past six | 10-14 06:15, 10-15 06:15, 10-16 06:15
every day at midnight | 10-14 00:00, 10-15 00:00, 10-16 00:00
every day at 8am and 8pm | 10-13 20:00, 10-14 08:00, 10-14 20:00
twice a day at 9 and 9 | 10-13 21:00, 10-14 09:00, 10-14 21:00
every weekday at 7:30 | 10-14 07:30, 10-15 07:30, 10-16 07:30
weekdays at 5pm | 10-13 17:00, 10-14 17:00, 10-15 17:00
every weekday morning at 6 | 10-14 06:00, 10-15 06:00, 10-16 06:00
on weekends at 10 | 10-17 10:00, 10-18 10:00, 10-24 10:00
every Saturday and Sunday at 10 | 10-17 10:00, 10-18 10:00, 10-24 10:00
Mondays at 9 | 10-19 09:00, 10-26 09:00, 11-02 09:00
every Sunday evening at 7 | 10-18 19:00, 10-25 19:00, 11-01 19:00
every Mon, Wed and Fri at 6pm | 10-14 18:00, 10-16 18:00, 10-19 18:00
every tue/thu 8am | 10-15 08:00, 10-20 08:00, 10-22 08:00
Monday through Wednesday at 8 | 10-14 08:00, 10-19 08:00, 10-20 08:00
every Fri-Mon at 8 | 10-16 08:00, 10-17 08:00, 10-18 08:00
every day except Wednesday and Friday at 8 | 10-15 08:00, 10-17 08:00, 10-18 08:00
weekly on Thursday at 4 | 10-15 16:00, 10-22 16:00, 10-29 16:00
every other Friday at 5pm | 10-16 17:00, 10-30 17:00, 11-13 17:00
every two weeks on Monday at 9 starting 26 October | 10-26 09:00, 11-09 09:00, 11-23 09:00
every other day at 8am starting tomorrow | 10-14 08:00, 10-16 08:00, 10-18 08:00
every 10 days starting Friday at 7pm | 10-16 19:00, 10-26 19:00, 11-05 19:00
every 2 hours | 10-13 13:20, 10-13 15:20, 10-13 17:20
every half hour | 10-13 11:50, 10-13 12:20, 10-13 12:50
every 45 minutes starting at 2pm | 10-13 14:00, 10-13 14:45, 10-13 15:30
every hour on the hour | 10-13 12:00, 10-13 13:00, 10-13 14:00
every 3 hours from 9 to 5 on weekdays | 10-13 12:00, 10-13 15:00, 10-14 09:00
every 30 minutes between 2pm and 4pm | 10-13 14:00, 10-13 14:30, 10-13 15:00
on the 1st of every month at 9 | 11-01 09:00, 12-01 09:00, 27-01-01 09:00
monthly on the 15th at noon | 10-15 12:00, 11-15 12:00, 12-15 12:00
on the 1st and 15th of each month | 10-15 09:00, 11-01 09:00, 11-15 09:00
every 20th at 9 | 10-20 09:00, 11-20 09:00, 12-20 09:00
on the last day of every month at 18:00 | 10-31 18:00, 11-30 18:00, 12-31 18:00
every last day of the month at 6pm | 10-31 18:00, 11-30 18:00, 12-31 18:00
on the last working day of each month at 3pm | 10-30 15:00, 11-30 15:00, 12-31 15:00
on the first Monday of every month at 10 | 11-02 10:00, 12-07 10:00, 27-01-04 10:00
every second Thursday of the month at 7pm | 11-12 19:00, 12-10 19:00, 27-01-14 19:00
every last Friday at 4pm | 10-30 16:00, 11-27 16:00, 12-25 16:00
at 8 on the evening of the 20th | 10-20 20:00
17.30 tomorrow | 10-14 17:30
first thing tomorrow at 5 | 10-14 05:00
every 3 months on the 5th at 9 starting in November | 11-05 09:00, 27-02-05 09:00, 27-05-05 09:00
every year on 2 June at 8am | 27-06-02 08:00, 28-06-02 08:00, 29-06-02 08:00
every March 3rd | 27-03-03 09:00, 28-03-03 09:00, 29-03-03 09:00
every day at 8am until Thursday | 10-14 08:00, 10-15 08:00
every day at 9 from Monday | 10-19 09:00, 10-20 09:00, 10-21 09:00
every day at 8pm for 2 days | 10-13 20:00, 10-14 20:00
every day at 9 starting next Monday | 10-19 09:00, 10-20 09:00, 10-21 09:00
in like 10 mins | 10-13 11:30
in an hr 15 | 10-13 12:35
2nite at 9 | 10-13 21:00
tomorrow am at 8 | 10-14 08:00
Friday at lunch | 10-16 12:00
the 28th at 3pm | 10-28 15:00
on 15.11 at 9am | 11-15 09:00
on 15-Nov-2026 at 9am | 11-15 09:00
on Christmas morning at 8 | 12-25 08:00
same time next week | 10-20 11:20
in 2 weeks on Friday at 4pm | 10-30 16:00
at 14:00Z | 10-13 15:00
M-F at 8am | 10-14 08:00, 10-15 08:00, 10-16 08:00
biweekly on Friday at 9 | 10-16 09:00, 10-30 09:00, 11-13 09:00
every Christmas Eve at 5pm | 12-24 17:00, 27-12-24 17:00, 28-12-24 17:00
every 6 months on the 1st at 9am from December | 12-01 09:00, 27-06-01 09:00, 27-12-01 09:00
every Friday at 9am New York time | 10-16 14:00, 10-23 14:00, 10-30 13:00
""")


@pytest.mark.parametrize(("phrase", "expected"), PHRASES)
def test_a_time_means_the_same_before_the_task_after_it_or_first_of_all(phrase, expected):
    requests = [f"remind me {phrase} to oil the gate", f"{phrase}, please remind me to oil the gate."]
    for request in requests + [f"Remind me to oil the gate {phrase}"] * ("in Tokyo" not in phrase):
        assert (times(request), read_request(request, NOW).task) == (expected, "oil the gate"), request


@pytest.mark.parametrize(
    ("text", "task", "expected"),
    table("""
remind me at 5 to book a table for 8pm | book a table for 8pm | 10-13 17:00
remind me to buy 2 tickets at 4pm | buy 2 tickets | 10-13 16:00
remind me to take 2 pills in 4 hours | take 2 pills | 10-13 15:20
remind me in 10 minutes to stir it for 5 minutes | stir it for 5 minutes | 10-13 11:30
remind me to stretch for 10 minutes at 3pm | stretch for 10 minutes | 10-13 15:00
remind me tomorrow at 9 that the play is on Friday at 7 | the play is on Friday at 7 | 10-14 09:00
remind me at 4pm to prepare Friday's slides | prepare Friday's slides | 10-13 16:00
remind me at 4pm to prepare for the Monday meeting | prepare for the Monday meeting | 10-13 16:00
remind me to pay the March invoice on Friday at 10 | pay the March invoice | 10-16 10:00
remind me to send the weekly report on Friday at 10 | send the weekly report | 10-16 10:00
remind me to write weekly notes on Friday at 10 | write weekly notes | 10-16 10:00
remind me to look at 3 flats tomorrow at 2 | look at 3 flats | 10-14 14:00
remind me tomorrow to ring May at 3pm | ring May | 10-14 15:00
remind me at 5pm to ring Dad tomorrow | ring Dad | 10-14 17:00
remind me to ring Dad at 5 about the 2 boxes | ring Dad about the 2 boxes | 10-13 17:00
remind me at ten to ring Dad tomorrow | ring Dad | 10-14 10:00
remind me at 9pm to take my tablets every day | take my tablets | 10-13 21:00, 10-14 21:00, 10-15 21:00
remind me tomorrow at 6 to wake Jo | wake Jo | 10-14 06:00
remind me about the vet on Friday at 3 | the vet | 10-16 15:00
remind me 2 hours before my flight on Friday at 6pm | my flight | 10-16 16:00
Could you set a reminder for tomorrow at 8: bins, thanks! | bins | 10-14 08:00
don't let me forget to move the car by 2pm | move the car | 10-13 14:00
remind me every day at 7am to run for 30 minutes | run for 30 minutes | 10-14 07:00, 10-15 07:00, 10-16 07:00
remind me to turn the oven to 180 in 15 minutes | turn the oven to 180 | 10-13 11:35
remind me at 4pm to ask about next week | ask about next week | 10-13 16:00
remind me when it is 9am in New York to ring Kit | ring Kit | 10-13 14:00
remind me to run 30 minutes tomorrow at 7am | run 30 minutes | 10-14 07:00
remind me to swim 40 minutes on Sunday at 7pm | swim 40 minutes | 10-18 19:00
remind me to leave for the 18:05 train at 17:30 | leave for the 18:05 train | 10-13 17:30
remind me at 6pm to cancel tomorrow's 9am lesson | cancel tomorrow's 9am lesson | 10-13 18:00
remind me at 5pm to get seats for Saturday | get seats for Saturday | 10-13 17:00
remind me in 10 to drain the rice | drain the rice | 10-13 11:30
remind me 11/15 9am file the forms | file the forms | 11-15 09:00
the shop shuts at 6pm, remind me at 5pm | the shop shuts at 6pm | 10-13 17:00
need to ring the vet, remind me tomorrow at 10 | need to ring the vet | 10-14 10:00
don't forget to remind me at 5pm to leave | leave | 10-13 17:00
set a timer for 10 minutes | Time is up | 10-13 11:30
set an alarm for 7am tomorrow | Alarm | 10-14 07:00
wake me up at 6:30 tomorrow | Wake up | 10-14 06:30
Monday 9am SGT standup | standup | 10-19 02:00
remind me at 4pm for the board call | the board call | 10-13 16:00
tomorrow at 9 dentist | dentist | 10-14 09:00
remind me to sit in the sun at 2pm | sit in the sun | 10-13 14:00
remind me to watch "Friday Night Dinner" at 9pm | watch "Friday Night Dinner" | 10-13 21:00
"""),
)
def test_numbers_and_days_in_the_task_stay_in_the_task(text, task, expected):
    assert (read_request(text, NOW).task, times(text)) == (task, expected)


@pytest.mark.parametrize(
    "phrase",
    """later; soon; today; next week; this weekend; next Friday at 9; on Tuesday at 3pm; on 3/4 at 9; at 25:00; at 9:75;
    on 31 November at 9; on 30 February; on Monday 3 November; yesterday at 9; today at 8am; on 1 March 2020; at 9:30;
    tomorrow at 6:30; Friday at midnight; tomorrow after lunch; at 5 on payday; when I get home; in a few hours;
    tomorrow morning at 8pm; on Monday and Thursday at 9; every week; every month; twice a day; biweekly at 9;
    every 5 months on the 1st; every 10 seconds; every day at 8:15 and 17:40; at 3pm Narnia time; on wendesday at 5pm;
    tomorow at 9 or 10; at 5pm next weekend; every weekday at 9 except holidays; in 2 hours at 5pm; at 3pm their time;
    at 9 on the first working day of every month; in March; early tomorrow; between 2 and 4;
    in 3 weeks on Monday at 4pm; on the last day of term at 9am; on the last day of the year at 9am; at 9am all week;
    on the second last Friday of every month at 9am; at 9am on Jo's birthday; at 9am in 2028; nxt Fri at 9am""".split(
        ";"
    ),
)
def test_what_could_mean_two_times_or_none_is_a_question(phrase):
    for request in (f"remind me {phrase.strip()} to oil the gate", f"remind me to oil the gate {phrase.strip()}"):
        with pytest.raises(Unclear):
            pytest.fail(f"{request!r} gave {times(request)}")


@pytest.mark.parametrize(
    "text",
    [
        "remind me tomorrow to book a table for 8pm",
        "remind me at 5 that the play is on Friday",
        "remind me tomorrow to ring Dad on Friday",
        "remind me tomorrow at 8 to start dinner",
        "remind me at 5pm to move the lesson to Friday",
        "remind me tomorrow at 9 to stretch, and again at 5",
        "remind me every quarter on the 1st to file the return",
        "remind me to pay the fine before Friday",
        "remind me at 5pm to pay the fine by Friday",
        "remind me to ring Kit at 3pm in Tokyo",
        "remind me on Friday at 9am to start running every day",
        "remind me at 5pm to leave 10 minutes before the others",
        "remind me on Friday at 7 about the party",
        "remind me on Saturday at 4 to leave for the airport",
        "remind me tomorrow at 5pm to ring Kit, actually make it 6",
        "remind me to ring Kit at 9am (Chicago)",
        "Monday 9am Helsinki standup",
        "tomorrow 8 evening walk",
        "9am the 28th dentist",
        "at 8pm set an alarm for 6am",
        "remind me " + "in 1 hour " * 200,
    ],
)
def test_a_time_that_may_belong_to_the_task_is_a_question(text):
    with pytest.raises(Unclear):
        times(text)


@pytest.mark.parametrize(("text", "allowed"), table(Path(__file__).with_name("reminder_traps.txt").read_text("utf-8")))
def test_a_request_made_to_mislead_gives_the_right_time_or_a_question(text, allowed):
    """The answers are model-labelled. "?" stands for a question."""
    try:
        found = times(text)
    except Unclear:
        found = "?"
    assert found in allowed.split(" or ")


def test_an_answer_settles_the_question():
    with pytest.raises(Unclear) as asked:
        times("next Friday at 9 to oil the gate")
    assert asked.value.options == ["Friday 16 October 2026", "Friday 23 October 2026"]
    with pytest.raises(Unclear, match="Friday 30 October"):
        times("the Friday after next at 9 to oil the gate")
    assert times("next Friday at 9 to oil the gate", chosen=[1]) == "10-23 09:00"


def test_tomorrow_said_after_midnight_is_a_question():
    with pytest.raises(Unclear, match="past midnight"):
        times("tomorrow at 9 to oil the gate", now=NOW.replace(hour=0))


WORDS = sorted({word for phrase, _ in PHRASES for word in phrase.split()} | {"to", "İ", "0", "9999", "until", "for"})


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS), max_size=8))
def test_any_jumble_of_time_words_gives_a_future_time_or_a_question(words):
    try:
        schedule = read_request(" ".join(words), NOW).schedule
    except Unclear:
        return
    assert schedule.upcoming(NOW, NOW)[0] > NOW
