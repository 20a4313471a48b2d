"""The heartbeat, through `tick`."""

import pytest

from nightdesk.agenda.schedules import Every
from nightdesk.scheduler.heartbeat_items import read_items
from standin import Calls


@pytest.fixture
def items(home, only, local, tick):
    only("heartbeat")
    local.reply = "HEARTBEAT_OK"
    tick("06:40")
    return (home / "HEARTBEAT.md").write_text


def asked_about(local, tick, *times):
    """For each beat, which of the test's subjects went to the model."""
    asked = []
    for moment in times:
        local.requests.clear()
        tick(moment)
        requests = [request["messages"][-1]["content"] for request in local.requests]
        text = "".join(request.partition("HEARTBEAT_OK")[2] for request in requests)
        asked.append(" ".join(word for word in ("kiln", "pond", "loft", "shed") if word in text))
    return asked


def test_only_what_is_due_goes_to_the_model_and_only_in_active_hours(items, local, tick):
    items(
        "- [ ] Check the kiln (every\u00a02h)\n- [x] Check the shed\n\nEvery Tuesday at 10, look at the pond.\n\n## Paused\n- the loft\n"
    )
    times = ("07:00", "07:30", "09:00", "23:00", "2026-03-03T09:30", "2026-03-03T10:00")
    assert asked_about(local, tick, *times) == ["kiln pond", "", "kiln", "", "kiln", "pond"]


def test_a_list_of_tasks_with_intervals(items, local, tick):
    items(
        "# keep this short\ntasks:\n\n- name: a\n  interval: 30m\n  prompt: the kiln\n- name: b\n  interval: 1h\n  prompt: the pond\n"
    )
    assert asked_about(local, tick, "07:00", "07:30", "08:00") == ["kiln pond", "kiln", "kiln pond"]


def test_an_item_waits_for_its_file_or_else_for_the_owner(items, local, tick, home, run):
    items("- Look at the loft plan when `workspace/a plan.md` changes\n- Is the pond still on my mind?\n")
    assert asked_about(local, tick, "07:00", "07:30") == ["pond", ""]
    (home / "workspace/a plan.md").write_text("Insulate")
    assert asked_about(local, tick, "08:00", "08:30") == ["loft", ""]
    run("ask", "Hello there", now="2026-03-02T08:40")
    assert asked_about(local, tick, "09:00", "09:30") == ["pond", ""]


@pytest.mark.parametrize(
    "reply",
    [
        "HEARTBEAT_OK",
        "All is well. **HEARTBEAT_OK**",
        "heartbeat_ok, nothing to add",
        "All good. Nothing to report today.",
        "NO_REPLY",
        "I checked the kiln. The kiln looks fine; no issues found.\n\nHEARTBEAT_OK",
    ],
)
def test_all_is_well_reaches_nobody_and_leaves_no_commit(items, local, tick, desk, reply):
    items("- Check the kiln hourly\n")
    local.reply, head = reply, desk.mind.git.head()
    assert tick("07:00") == []
    assert (len(local.requests), desk.mind.git.head()) == (1, head)


@pytest.mark.parametrize(
    "alert", ["The kiln is not fine.", "No kiln.", "The kiln is due.", "All good, but no reply from the potter."]
)
def test_an_alert_beside_the_word_for_silence_arrives(items, local, tick, alert):
    items("- Check the kiln hourly\n")
    local.reply = f"{alert} HEARTBEAT_OK"
    assert [message["text"] for message in tick("07:00")] == [alert]


@pytest.mark.parametrize(
    ("item", "cadence"),
    [
        ("Look at the kiln. Do NOT check it every 30 minutes.", None),
        ("The kiln shouldn’t be opened every morning", None),
        ("Never ping me every hour; once a day is enough", "1d"),
        ("Every 5 minutes is too often, so look every 2h", "2h"),
        ("Look at the kiln daily rather than every 10 minutes", "1d"),
        ("Look at the kiln, not every hour but every 3h", "3h"),
        ("Don't look more than once a day", "1d"),
        ("Don't forget to look at the kiln every 2h", "2h"),
        ("List the bills that don't have a date every 2h", "2h"),
        ("Don't wake me (every 2h)", "2h"),
    ],
)
def test_a_forbidden_cadence_is_not_kept(home, desk, item, cadence):
    (home / "HEARTBEAT.md").write_text(f"- {item}\n")
    assert [each.cadence for each in read_items(desk.mind)] == [cadence and Every.parse(cadence)]


def test_an_alert_is_told_once_until_it_changes_or_has_cleared(items, local, tick):
    items("- Check the kiln (every 30m)\n")
    hot = "The kiln has been at 900 degrees for a while"
    local.reply = [hot, f"{hot} now.", hot, hot.replace("900", "990"), "HEARTBEAT_OK", hot]
    days = ("03-02T07:00", "03-02T07:30", "03-03T07:00", "03-03T07:30", "03-04T07:00", "03-05T07:00")
    assert [len(tick(f"2026-{day}")) for day in days] == [1, 0, 0, 1, 0, 1]


def test_it_reads_and_writes_the_scratchpad(items, local, tick, home):
    items("- Check the kiln hourly\n")
    local.reply = [Calls("note", {"add": "Kiln was lit at dawn"}), "HEARTBEAT_OK", "HEARTBEAT_OK"]
    tick("07:00")
    assert "Kiln was lit at dawn" in (home / "SCRATCHPAD.md").read_text()
    tick("08:00")
    assert "Kiln was lit at dawn" in local.requests[-1]["messages"][0]["content"]


def test_a_failed_beat_marks_nothing_as_checked(items, local, tick):
    items("- Check the kiln daily\n")
    local.status = 500
    tick("07:00")
    local.status, local.reply = 200, "All is well, but the kiln is cold."
    assert [message["text"] for message in tick("07:02")] == ["All is well, but the kiln is cold."]


def test_health_alerts_need_no_model_call(items, local, tick, job, monkeypatch):
    job("broken", "every: never")
    monkeypatch.setattr("nightdesk.scheduler.alerts.LEAST_FREE_BYTES", 2**70)
    local.listing = {"remote_host": "https://models.example"}
    texts = " ".join(message["text"] for message in tick("07:00"))
    assert all(words in texts for words in ("cron/broken.md:2", "disk", "model is down"))
    assert (tick("07:30", "12:00"), local.requests) == ([], [])


def test_a_heartbeat_file_that_is_not_text_is_reported(items, tick):
    items("- Check the kiln\0\1\n")
    assert ["HEARTBEAT.md" in message["text"] for message in tick("07:00", "07:30")] == [True]


def test_an_event_is_weighed_by_the_model_or_else_passed_on(run, local, tick, desk):
    local.reply = ["HEARTBEAT_OK", "The backup failed."]
    run("event", "-", stdin="backup started\nbackup exited with status 3\n")
    local.status = 500
    run("event", "the cellar is flooding")
    assert [message["text"] for message in tick()] == ["The backup failed.", "the cellar is flooding"]
    assert "event: backup started" in desk.mind.read("memory/2026-03-02.md")
