"""Job files, through `cron` and `tick`."""

import subprocess
import sys
import threading
import time

import pytest

from nightdesk import Assistant
from nightdesk.agenda.presence import TURN_LOCK
from nightdesk.forget import tombstones
from nightdesk.store.mind import Mind
from standin import Calls


def listed(run, name, now=None):
    return next(job for job in run("cron", "list", "--json", now=now).json["jobs"] if job["name"] == name)


@pytest.mark.parametrize(
    ("header", "now", "expected"),
    [
        (
            "schedule: 0 8 * * fri-sun  # long weekend",
            "2026-03-02T14:00",
            ["03-06T08:00:00+01:00", "03-07T08:00:00+01:00"],
        ),
        ("schedule: 0 8 1 * mon", "2026-03-29T14:00", ["03-30T08:00:00+02:00", "04-01T08:00:00+02:00"]),
        ("schedule: */30 * * * *", "2026-10-25T02:10+01:00", ["10-25T02:30:00+01:00", "10-25T03:00:00+01:00"]),
        ("schedule: 30 2 * * *", "2026-10-25T02:10+01:00", ["10-26T02:30:00+01:00"]),
        ("Schedule: “@weekly”\ntags:\n  - home", "2026-03-02T14:00", ["03-08T00:00:00+01:00"]),
        ("every: 2d\nstart: 2026-03-27 8:00", "2026-03-27T14:00", ["03-29T08:00:00+02:00", "03-31T08:00:00+02:00"]),
        ("every: 48h\nstart: 2026-03-27 8:00", "2026-03-27T14:00", ["03-29T09:00:00+02:00"]),
        ("every: 1d\nstart: 17:30", "2026-03-02T14:00", ["03-02T17:30:00+01:00", "03-03T17:30:00+01:00"]),
        ("at: 2026-03-29 02:30", "2026-03-02T14:00", ["03-29T03:30:00+02:00"]),
        ("at: 2026-03-05T10:00:00Z", "2026-03-02T14:00", ["03-05T11:00:00+01:00"]),
    ],
)
def test_next_times(run, job, header, now, expected):
    job("gate", header)
    assert [time[5:] for time in listed(run, "gate", now)["next"]][: len(expected)] == expected


@pytest.mark.parametrize(
    ("header", "line", "advice"),
    [
        ("do: remind\nschedule: 61 * * * *", 3, "bad minute"),
        ("schedule: 0 9 30 2 *", 2, "day-of-month"),
        ("schedule: */90 * * * *", 2, "every:"),
        ("schedule: 0 0 9 * * *", 2, "five fields"),
        ("every: 1h\0\1", 1, "not text"),
        ("every: 0m", 2, "one minute"),
        ("at: 17:30", 2, "2026-04-02 17:30"),
        ("at: 2026-01-01 09:00", 1, "had passed"),
        ("every: 1h\nat: 2026-05-01", 3, "exactly one"),
        ("every: 1h\ntimzone: UTC", 3, "did you mean `timezone`"),
        ("every: 1h\ntimezone: Mars", 3, "not a time zone"),
        ("every: 1h\nevery: 2h", 3, "twice"),
        ("every: 1h\ndo: dance", 3, "remind, prompt"),
    ],
)
def test_a_broken_job_is_reported_with_its_line_and_stops_no_other(run, job, tick, home, only, header, line, advice):
    only()
    job("broken", header)
    job("gate", "schedule: 0 15 * * *")
    before = (home / "cron/broken.md").read_bytes()
    assert [message["job"] for message in tick("14:00", "15:00")] == ["gate"]
    (problem,) = run("cron", "list", "--json").json["problems"]
    assert (problem["path"], problem["line"]) == ("cron/broken.md", line)
    assert advice in problem["message"]
    assert (home / "cron/broken.md").read_bytes() == before


def test_pausing_touches_one_line_and_nothing_is_owed_for_the_pause(run, tick, home):
    file, content = home / "cron/gate.md", "---\r\nschedule: 0 * * * * # café\r\n---\r\nOil it\r\n".encode("utf-16")
    file.write_bytes(content)
    run("cron", "pause", "gate")
    assert file.read_text(encoding="utf-16") == "---\nschedule: 0 * * * * # café\npaused: true\n---\nOil it\n"
    assert tick("14:10", "16:00") == []
    run("cron", "resume", "gate", now="2026-03-02T16:10")
    assert file.read_bytes() == content
    assert [(message["due"][11:16], message["text"]) for message in tick("16:20", "17:00")] == [("17:00", "Oil it")]


def test_a_manual_run_leaves_a_one_shot_which_is_filed_away_once_it_has_run(run, job, tick, home):
    job("gate", "at: 2026-03-02 23:00")
    run("cron", "run", "gate")
    assert len(tick("22:10", "23:00", "23:01")) == 2
    assert not (home / "cron/gate.md").exists()
    assert "Oil the gate" in (home / "cron/done/gate.md").read_text()
    assert [bool(run["due"]) for run in run("cron", "history", "gate", "--json").json["runs"]] == [False, True]


@pytest.mark.parametrize("next_tick", ["15:01", "19:00"])
def test_a_file_that_an_editor_takes_away_for_a_moment_keeps_its_debt(job, tick, home, next_tick):
    job("gate", "schedule: 0 15 * * *")
    tick("14:00")
    (home / "cron/gate.md").unlink()
    tick("15:00")
    job("gate", "schedule: 0 15 * * *")
    assert len(tick(next_tick)) == 1


def test_a_reminder_whose_file_is_written_after_its_time_still_comes(run, tick, only, home):
    only()
    file = home / run("remind", "at 15:00 to stretch", "--json", now="2026-03-02T14:00").json["path"]
    content = file.read_text()
    file.unlink()
    assert tick("14:01", "14:30", "15:30") == []
    file.write_text(content)
    assert [message["text"] for message in tick("15:31")] == ["stretch"]


def test_after_the_clock_is_set_back_a_new_reminder_for_the_same_time_comes_too(run, tick, only):
    only()
    for task in ("stretch", "ring Ana"):
        run("remind", f"at 15:00 to {task}", now="2026-03-02T14:00")
        assert [message["text"] for message in tick("15:00", "15:01")] == [task]


def test_another_machines_job_is_left_to_it(run, job, tick, home):
    (home / ".nightdesk-main").write_text("attic-0000\n")
    job("gate", "schedule: 0 15 * * *\nmachine: attic-0000")
    assert tick("14:00", "15:00") == []
    run("remind", "in 5 minutes to stretch")
    assert [message["text"] for message in tick("15:06")] == ["stretch"]


def test_schedulers_side_by_side_deliver_once(job, tick, monkeypatch):
    job("gate", "schedule: 0 * * * *\ncatch_up: all")
    tick("2026-03-01T23:30")
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T06:10")
    tickers = [subprocess.Popen([sys.executable, "-m", "nightdesk", "tick"]) for _ in range(3)]
    assert [ticker.wait() for ticker in tickers] == [0, 0, 0]
    assert [message["due"][11:13] for message in tick()] == [f"{hour:02}" for hour in range(7)]


def test_a_prompt_job_has_memory_and_only_its_own_tools_but_no_chat_history(run, job, tick, local, home, only):
    only()
    run("remember", "The allotment gate is painted teal")
    run("ask", "Zanzibar is a word I like", now="2026-03-02T14:50")
    job("gate", "schedule: 0 15 * * *\ndo: prompt\ntools: [note]", "What colour is the allotment gate?")
    tick("14:51")
    local.requests.clear()
    local.reply = [Calls("note", {"add": "Buy teal paint"}), "It is teal."]
    assert [message["text"] for message in tick("15:00")] == ["It is teal."]
    assert [tool["function"]["name"] for tool in local.requests[0]["tools"]] == ["note"]
    assert local.saw("painted teal")
    assert not local.saw("Zanzibar")
    assert "Buy teal paint" in (home / "SCRATCHPAD.md").read_text()
    local.reply = "Fine."
    run("ask", "Anything new?")
    assert "gate: It is teal." in local.last_prompt


def test_a_job_that_is_killed_mid_run_is_delivered_once_by_the_next_tick(
    job, tick, local, only, eventually, monkeypatch
):
    only()
    job("news", "schedule: 0 15 * * *\ndo: prompt\ncatch_up: skip", "Sum up the day")
    tick("14:00")
    killed = threading.Event()
    local.reply = lambda request: (killed.wait(90), "A quiet day.")[1]
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T15:00")
    with subprocess.Popen([sys.executable, "-m", "nightdesk", "tick"]) as ticker:
        eventually(lambda: local.requests)
        assert tick("15:01") == []  # it is claimed
        ticker.kill()
    killed.set()
    assert [(message["text"], message["late"]) for message in tick("15:20", "15:21")] == [("A quiet day.", True)]


def test_a_job_hangs_up_on_the_model_for_the_owners_turn_and_then_asks_again(job, tick, local, only, home, eventually):
    only()
    job("news", "schedule: 0 15 * * *\ndo: prompt", "Sum up the day")
    tick("14:00")
    order, over = [], threading.Event()

    def reply(request):
        order.append("job" if "Sum up" in request["messages"][-1]["content"] else "owner")
        if len(order) == 1:
            over.wait(90)  # no answer comes, so the job ends only if it hangs up
            return "Too late."
        time.sleep(order[-1] == "owner")  # long enough to be noticed
        return "A quiet day."

    def speak():
        eventually(lambda: order)
        with Assistant(home) as assistant:
            assistant.ask("Hello there")

    local.reply = reply
    (owner := threading.Thread(target=speak)).start()
    messages = tick("15:00")
    over.set()
    owner.join()
    assert ([message["text"] for message in messages], order) == (["A quiet day."], ["job", "owner", "job"])


def test_a_job_that_gave_way_to_a_forget_does_not_repeat_its_prompt(run, job, tick, local, only, home, eventually):
    only()
    run("remember", "The allotment gate is painted teal")
    job("gate", "schedule: 0 15 * * *\ndo: prompt", "What colour is the allotment gate?")
    tick("14:00")
    over = threading.Event()
    local.reply = lambda request: (len(local.requests) == 1 and over.wait(90), "No idea.")[1]

    def forget():
        eventually(lambda: local.saw("teal"))
        with Mind(home).lock(TURN_LOCK):
            time.sleep(1)  # long enough to be noticed
            with Mind(home).change("Forget") as change:
                change.write("MEMORY.md", "")
                tombstones.add(change, ["teal"], None)

    (owner := threading.Thread(target=forget)).start()
    assert [message for message in tick("15:00") if message["job"] == "gate"] == []
    owner.join()
    assert len(local.requests) == 1
    assert [message["text"] for message in tick("15:02")] == ["No idea."]
    assert "teal" not in local.last_prompt
    over.set()


def test_a_failing_job_backs_off_then_tells_the_owner_once(run, job, tick, local, only):
    only()
    job("news", "schedule: 0 15 * * *\ndo: prompt", "Sum up the day")
    local.status = 500
    assert tick("14:00", "15:00", "15:00:30", "15:02", "15:05", "15:08", "15:20") == []
    assert len(run("cron", "history", "--json").json["runs"]) == 3
    (alert,) = tick("15:40", "16:40")
    assert "news keeps failing" in alert["text"]
    assert "news keeps failing" in run("doctor").out
    assert tick(*(f"2026-03-03T{clock}" for clock in ("15:00", "15:02", "15:08", "15:40"))) == []
    local.status = 200
    assert [message["text"] for message in tick("2026-03-04T15:00")] == ["Noted."]
    assert not listed(run, "news")["failing"]


def test_the_night_runs_in_order_and_idle_days_cost_nothing(run, tick, local, desk):
    tick("21:00")
    run("ask", "My sister Oona keeps bees in Galway", now="2026-03-02T21:05")
    ran = run("tick", "--json", now="2026-03-03T08:00").json["ran"]
    assert [each["job"] for each in ran if each["job"] != "heartbeat"][:3] == ["garden", "sleep", "dream"]
    assert {each["outcome"] for each in ran} == {"done"}
    assert "Oona" in desk.mind.read("MEMORY.md")
    tick("2026-03-03T12:00")
    local.requests.clear()
    head = desk.mind.git.head()
    tick("2026-03-04T08:00", "2026-03-05T08:00", "2026-03-09T08:00")
    assert (local.requests, desk.mind.git.head()) == ([], head)


def test_sleep_and_reflection_wait_for_a_pause(run):
    run("ask", "I repotted the fig tree today", now="2026-03-02T14:01")
    ran = [
        [each["job"] for each in run("tick", "--json", now=f"2026-03-02T14:{minute}").json["ran"]]
        for minute in ("01:30", "04", "18", "40", "50")
    ]
    assert ran[:2] == [[], ["tidy"]]
    assert ["sleep" in names for names in ran] == [False, False, True, False, False]
    assert ["reflect" in names for names in ran] == [False, False, False, True, False]


def test_an_idle_tick_imports_nothing_heavy(tick, monkeypatch):
    tick("14:00")
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T14:30")
    script = (
        "import sys; from nightdesk.cli import main; main.run(['tick'], main.Streams.standard()); print(*sys.modules)"
    )
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "nightdesk.scheduler.heartbeat" in modules
    assert not {"numpy", "httpx2", "rich", "apscheduler", "icalendar", "nightdesk.turn.turn"} & set(modules)
