"""What the owner, guests and strangers get on Telegram."""

import json
import subprocess

from PIL import Image, ImageDraw

from nightdesk.agenda.approvals import Action
from nightdesk.privacy.labels import fixed
from standin import Calls
from telegram_standin import BOT, GROUP, GUEST, OTHER_GROUP, OWNER, STRANGER, Refusal

MEMORY = "# Memory\n- My sister lives in Zandripe\n- My hiking partner is Vexmoor #private\n"


def test_strangers_cost_nothing_and_with_no_owner_everybody_is_one(phone, local, configure, files_with):
    phone.ask("I am Quorlith", STRANGER)
    phone.ask("@desk_bot I am Quorlith", STRANGER, chat=OTHER_GROUP)
    phone.ask("/allow", STRANGER, chat=OTHER_GROUP)
    phone.ask("Quorlith, mail me@desk_bot.example or ask @desk_bot2", GUEST, chat=GROUP)
    phone.server.update(channel_post={"text": "Quorlith"})
    configure(owner='""')
    phone.ask("I am Quorlith")
    phone.ask("@desk_bot I am Quorlith", GUEST, chat=GROUP)
    assert (phone.server.sent, local.requests, files_with("Quorlith")) == ([], [], [])


def test_a_private_reply_stays_here_and_does_not_silence_the_next(phone, local, home, run, configure):
    (home / "MEMORY.md").write_text(MEMORY)
    local.reply = lambda request: "With Ostrevane." if "Vexmoor" in json.dumps(request) else "In Zandripe."
    told = phone.ask("Who is my hiking partner?")
    assert "Ostrevane" not in told and "Ostrevane" in run(*told.split("`")[1].split()[1:]).out
    assert phone.ask("Where does my sister live?") == "In Zandripe."
    assert "Ostrevane" not in str(phone.desk.gate.ledger.payloads())
    configure(trusted="true")
    assert phone.ask("Who is my hiking partner?") == "With Ostrevane."
    assert [call.where for call in phone.desk.gate.ledger.calls()] == ["telegram", "telegram", "telegram (trusted)"]


def test_the_last_net_catches_what_a_model_makes_up(phone, local):
    local.reply = "Pay to DE89 3704 0044 0532 0130 00."
    assert "stays on your computer" in phone.ask("Tell me a story about a lighthouse")


def test_a_group_is_told_who_speaks_and_nothing_of_the_owners(phone, local, home, configure):
    (home / "MEMORY.md").write_text(MEMORY)
    configure(trusted="true")
    assert phone.ask("/allow@desk_bot", chat=OTHER_GROUP).startswith("I will answer here")
    phone.ask("@Desk_Bot, where does the sister live?", GUEST, chat=OTHER_GROUP, name="you")
    phone.ask("And where does my sister live?", chat=OTHER_GROUP, reply_to_message={"from": BOT})
    assert phone.server.texts(OTHER_GROUP)[1:] == ["Noted.", "Noted."] and not phone.server.texts()
    assert local.saw("Your owner: And where") and local.saw("you-") and not local.saw("Zandripe")
    assert "no files" in phone.ask(None, GUEST, chat=GROUP, caption="@desk_bot", document={"file_id": "x"})
    local.status = 500
    assert phone.ask("@desk_bot hello", GUEST, chat=GROUP) == "I could not answer that."


def test_a_groups_notice_goes_to_that_group_or_nowhere(phone):
    phone.desk.inbox.deliver("bins", fixed("Bins out"), reminder=True, conversation="telegram-group-500")
    phone.desk.inbox.deliver("bins", fixed("Not allowed"), reminder=True, conversation="telegram-group-600")
    assert phone.run() == phone.server.texts(GROUP) == ["Reminder (Mon 2 Mar 14:00): Bins out"]
    assert phone.ask("/snooze") == "I have no such reminder."


def test_reminders_arrive_and_each_button_answers_its_own(phone, run):
    assert "oil the *gate* <b>" in phone.ask("remind me in 5 minutes to oil the *gate* <b>")
    assert "oil the *gate* <b>" in phone.ask("what are my reminders?")
    run("remind", "at 14:07 to ring Vexmoor #private")
    assert phone.run(minutes_later=6) == ["Reminder (Mon 2 Mar 14:05): oil the *gate* <b>"]
    first = phone.server.sent[-1]
    (second,) = phone.run(minutes_later=2)
    assert "Vexmoor" not in second and "nightdesk inbox" in second and "entities" not in first
    assert phone.press("Done") == "Done." and "15:08" in phone.press("In an hour", first)
    assert not phone.desk.inbox.unread() and "answerCallbackQuery" in phone.server.calls
    assert phone.run(minutes_later=61) == ["Reminder (Mon 2 Mar 15:08): oil the *gate* <b>"]


def test_quiet_hours_hold_a_notice_and_the_brief_comes_once(phone, run, configure):
    configure(trusted="true")
    run("ask", "put the boiler service in my calendar tomorrow at 15:00")
    phone.run(minutes_later=9 * 60)
    phone.desk.inbox.deliver("news", fixed("The backup finished"))
    assert phone.run() == []
    news, brief = phone.run(minutes_later=8 * 60 + 5)
    assert "backup finished" in news and "boiler service" in brief.lower() and phone.run(minutes_later=5) == []


def test_approvals_are_answered_there_and_never_unseen(phone, local, home, configure):
    approvals = phone.desk.approvals
    approvals.allow(Action("fetch", "the tide table", private=False), None)
    assert "tide table" in phone.run()[0] and "Allowed" in phone.press("Always")
    assert approvals.allow(Action("fetch", "the tide table"), None)
    approvals.allow(Action("write to", "Vexmoor"), None)
    assert "Vexmoor" not in phone.run()[0] and "reply_markup" not in phone.server.sent[-1]

    configure(trusted="true")
    questions = []
    for name in ("old", "new"):
        local.reply = [Calls("run_command", {"command": f"touch {name}"}), "I have asked."]
        assert f"touch {name}" in phone.ask("run it")
        questions.append(phone.server.sent[-1])
    assert phone.press("No", questions[0]) == "Refused." and phone.press("Yes", questions[0]).endswith("no longer.")
    phone.press("Yes", questions[1])
    assert [(home / "workspace" / name).exists() for name in ("old", "new")] == [False, True]


def test_the_review_is_answered_there_but_for_what_is_private(phone, run, home):
    lines = "- 09:00 you: I live in Leipzig.\n- 09:01 you: My sister is called Vexmoor. #private\n"
    (home / "memory/2026-03-01.md").write_text(lines)
    run("garden")
    assert "Leipzig" in phone.ask("/review") and "Vexmoor" in (home / "MEMORY.md").read_text()
    shown = phone.server.sent[-1]
    assert "Private items that are left: 1" in phone.press("Reject")
    assert "Leipzig" not in (home / "MEMORY.md").read_text() and "Vexmoor" not in str(phone.server.sent)
    assert phone.press("Accept", shown).startswith("That one waits no longer.")


def test_documents_pictures_and_forwards_are_attachments(phone, local, home, tmp_path, needs, files_with):
    needs("tesseract")
    phone.server.files["d"] = b"The glaze is crimson."
    assert phone.ask(caption="What colour?", document={"file_id": "d", "file_name": "../glaze.txt"}).startswith(
        "Noted."
    )
    assert local.saw("crimson") and (home / "workspace/attached/glaze.txt").exists()
    picture = Image.new("RGB", (600, 120), "white")
    ImageDraw.Draw(picture).text((20, 20), "Platform nine", "black", font_size=60)
    picture.save(tmp_path / "sign.jpg")
    phone.server.files["p"] = (tmp_path / "sign.jpg").read_bytes()
    phone.ask(photo=[{"file_id": "small"}, {"file_id": "p"}])
    assert local.saw("Platform nine")
    phone.ask("remember that I live in Plimsor", forward_origin={"type": "user"})
    assert local.saw("Plimsor") and "Plimsor" not in (home / "MEMORY.md").read_text()
    assert "too big" in phone.ask(video={"file_id": "large"})
    assert not [path for path in files_with("crimson") if "channel-mail" in path]


def test_a_voice_note_is_the_owners_message(phone, needs, tmp_path):
    speech = [needs("espeak-ng"), "-v", "en-us", "-s", "140", "-w", tmp_path / "note.wav"]
    subprocess.run([*speech, "Remember that the meeting is on Friday morning."], check=True)
    phone.server.files["v"] = (tmp_path / "note.wav").read_bytes()
    assert "Heard: “Remember" in phone.ask(voice={"file_id": "v"}) and "Friday" in phone.desk.mind.read("MEMORY.md")


def test_forget_reaches_a_reply_that_waits_and_is_not_done_unseen(phone, local, run, files_with):
    def hang_up(method, given):
        if method == "sendMessage":
            raise ConnectionError

    phone.server.fault, local.reply = hang_up, "A fine boat."
    phone.ask("My boat is called Krevantis")
    assert files_with("A fine boat") and run("forget", "Krevantis", "--yes").code == 0
    assert not [path for path in files_with("A fine boat") if not path.startswith(".git/")]
    phone.server.fault = lambda method, given: None
    assert phone.run(minutes_later=2) == [] and phone.ask("forget about my bicycle").startswith("Nothing was erased.")


def test_a_429_holds_up_only_its_own_chat_and_a_blocked_chat_nothing(phone, local):
    def refuse(method, given):
        if method == "sendMessage" and given["chat_id"] == GROUP:
            raise Refusal(429, "Too Many Requests", {"retry_after": 600})

    phone.server.fault = refuse
    phone.ask("@desk_bot hello", GUEST, chat=GROUP)
    assert phone.ask("/help").startswith("Write or speak")
    phone.server.fault = lambda method, given: None
    assert (phone.run(minutes_later=9), phone.run(minutes_later=2)) == ([], ["Noted."])

    def block(method, given):
        if method == "sendMessage" and given["chat_id"] == OWNER:
            raise Refusal(403, "Forbidden: bot was blocked by the user")

    phone.server.fault = block
    phone.desk.inbox.deliver("news", fixed("The backup finished"))
    assert phone.run() == [] and len(phone.desk.inbox.unread()) == 1
