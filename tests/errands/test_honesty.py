"""No reply is left claiming what was not done."""

from standin import Calls

CLAIM = "Of course. I've set a reminder for tomorrow at 9."
ASKED = "could I get a poke about the parcel first thing"


def reminders(home):
    return list((home / "cron").glob("remind-*.md"))


def test_a_claim_with_no_receipt_is_tried_again(run, home, local):
    local.reply = [CLAIM, Calls("remind", {"when": "tomorrow at 9am", "task": "the parcel"}), CLAIM]
    answer = run("ask", ASKED, "--json").json
    assert answer["reply"] == CLAIM and len(reminders(home)) == 1 and "parcel" in answer["notes"][0]


def test_a_claim_that_stays_untrue_is_corrected_on_screen_and_in_the_log(run, home, local):
    local.reply = CLAIM
    assert run("ask", ASKED).out.strip().endswith("I have not set or changed any reminder.")
    log = (home / "memory/2026-03-02.md").read_text()
    assert "I have not set" in log and "I've set" not in log and not reminders(home)


def test_a_receipt_for_one_thing_does_not_cover_another(run, local):
    local.reply = [Calls("write_file", {"path": "a.md", "content": "Hi"}), *["I have sent the email to Jo."] * 2]
    assert "I have not sent" in run("ask", "write to Jo and mail it", "--json").json["reply"]


def test_an_earlier_receipt_answers_a_question_about_it(run, local):
    run("ask", "remind me tomorrow at 9am to fetch the parcel")
    local.reply = CLAIM
    assert run("ask", "are you sure that worked?", "--json").json["reply"] == CLAIM and len(local.requests) == 1


def test_a_jobs_reply_is_held_to_its_receipts_too(run, home, local):
    (home / "cron/nag.md").write_text("---\nevery: 7d\ndo: prompt\n---\nChase the builder.\n")
    local.reply = "I have sent an email to the builder."
    run("cron", "run", "nag")
    assert "I have not sent" in run("inbox", "--all").out


def test_a_receipt_is_shown_though_the_model_then_fails(run, home, local):
    def call_and_fail(_):
        local.status = 500
        return Calls("remind", {"when": "tomorrow at 9am", "task": "the parcel"})

    local.reply = call_and_fail
    assert "parcel" in run("ask", ASKED, "--json").json["reply"] and len(reminders(home)) == 1


def test_remember_that_keeps_the_answer_to_a_question(run, home, local):
    local.reply = "A dry Riesling goes well with trout."
    run("ask", "what wine goes with trout?")
    run("ask", "remember that")
    assert "Riesling" in (memory := (home / "MEMORY.md").read_text()) and "what wine" not in memory
