"""Moving changes only what was said. Now is Tuesday 13 October 2026, 11:20."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from nightdesk.agenda.when.moving import moved_schedule, read_move
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.requests import read_request

NOW = datetime(2026, 10, 13, 11, 20, tzinfo=ZoneInfo("Europe/London"))
MOVES = """
at 4pm | actually make that 5:30 | 10-13 17:30
at 4pm | make it 10 | 10-13 22:00
at 4pm | make it ten to five | 10-13 16:50
at 4pm | move it to quarter to five | 10-13 16:45
at 4pm | change it from 4 to 5 | 10-13 17:00
at 4pm | it should be at 6, not 4 | 10-13 18:00
at 4pm | move it to 5, I have a meeting at 4 | 10-13 17:00
at 4pm | tomorrow | 10-14 16:00
at 4pm | to tomorrow morning | 10-14 09:00
at 4pm | to tomorrow afternoon | 10-14 16:00
at 4pm | to this evening | 10-13 18:00
at 4pm | in 20 minutes | 10-13 11:40
at 4pm | to next week | 10-20 16:00
at 4pm | move it to the 20th | 10-20 16:00
at 4pm | an hour later | 10-13 17:00
at 4pm | delay it by an hour and a half | 10-13 17:30
at 4pm | postpone it 2 days | 10-15 16:00
at 4pm | bring it forward 15 minutes | 10-13 15:45
at 4pm | push it back two weeks | 10-27 16:00
at 4pm | 2026-11-03T08:15 | 11-03 08:15
at 4pm | make it every day | 10-13 16:00, 10-14 16:00
at 4pm | move it by an hour | ?
at 4pm | a day earlier | ?
at 4pm | move it to Friday and make it 6 | ?
at 4pm | move it to Friday, say 6 | ?
tomorrow at 10am | move the one at 10 to 5 | 10-14 17:00
tomorrow at 9am | make it 10 | 10-14 10:00
tomorrow at 7am | make it 6:30 | 10-14 06:30
tomorrow at 7pm | make it 8 | 10-14 20:00
tomorrow at 6pm | to Saturday at 10 | 10-17 10:00
tomorrow at 3pm | make it 8 | ?
on Friday at 9am | move it to Thursday | 10-15 09:00
on Friday at 9am | move it to Tuesday | 10-20 09:00
on 28 October at 9am | push it to Friday | 10-30 09:00
on 28 October at 9am | move it to Friday | ?
every weekday at 7:30am | to 8 | 10-14 08:00, 10-15 08:00
every weekday at 7:30am | half an hour earlier | 10-14 07:00, 10-15 07:00
every weekday at 7:30am | to Sunday | ?
every weekday at 7:30am | to every Sunday | 10-18 07:30, 10-25 07:30
every Monday at 6pm | to Thursday | 10-15 18:00, 10-22 18:00
every Monday at 6pm | a day later | 10-13 18:00, 10-20 18:00
on the 1st of every month at 9am | to the 3rd | 11-03 09:00, 12-03 09:00
every other Friday at 5pm | to 6 | 10-16 18:00, 10-30 18:00
every day at 8am and 8pm | to 9 | ?
"""


@pytest.mark.parametrize(("old", "words", "expected"), [line.split(" | ") for line in MOVES.strip().splitlines()])
def test_a_move_changes_only_what_was_said(old, words, expected):
    schedule = read_request(f"remind me {old} to oil the gate", NOW).schedule
    try:
        new = moved_schedule(
            schedule, schedule.upcoming(NOW, NOW)[0], read_move(words), "oil the gate", NOW, Answers([])
        )
        found = ", ".join(f"{moment:%m-%d %H:%M}" for moment in new.upcoming(NOW, NOW, 2))
    except Unclear:
        found = "?"
    assert found == expected
