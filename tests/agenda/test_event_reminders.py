"""Reminders that are counted back from an event. Now is Monday 2 March 2026, 14:00."""

import pytest


def coming(run):
    jobs = run("cron", "list", "--json").json["jobs"]
    return {job["text"]: job["next"][0][5:16] for job in jobs if job["do"] == "remind"}


@pytest.fixture(autouse=True)
def events(run):
    run("calendar", "add", "Piano tuner on Friday at 3pm")
    run("calendar", "add", "Village fete on 21 March")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("remind me an hour before the piano tuner", {"Piano tuner at 15:00": "03-06T14:00"}),
        ("Remind me 20 mins before the tuner to clear the lid", {"clear the lid": "03-06T14:40"}),
        ("can you remind me two days before the fete to bake", {"bake": "03-19T09:00"}),
        ("remind me an hour before the fete", {}),
        ("remind me a week before the piano tuner", {}),
        ("remind me an hour before the eclipse", {}),
    ],
)
def test_it_is_counted_back_from_the_event_that_is_named(run, said, expected):
    run("ask", said)
    assert coming(run) == expected


def test_it_follows_on_from_an_event_in_the_same_message(run):
    told = run("ask", "put choir in the calendar for Thursday at 7pm and remind me half an hour before")
    assert coming(run) == {"Choir at 19:00": "03-05T18:30"}
    assert "masked" not in told.out + told.err


def test_it_is_as_private_as_the_calendar(run, home):
    run("ask", "remind me an hour before the tuner")
    (job,) = (home / "cron").glob("remind-*.md")
    assert "#private" in job.read_text()
