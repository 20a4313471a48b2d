"""Random messages from the owner, guests and strangers, through kills, 429s and outages."""

import json
import random
import re
from contextlib import suppress

import pytest

from nightdesk.channels.mail import Mail
from nightdesk.channels.protocol import Unreachable
from nightdesk.store.state import State
from telegram_standin import GROUP, GUEST, OTHER_GROUP, OWNER, STRANGER, Refusal

PERSONAL = ("Zandripe", "Vexmoor", "Plimsor")
# Sender, chat, text, and the chat in which it is to be answered.
KINDS = (
    (OWNER, None, "Tell me of Plimsor, question {}", OWNER),
    (OWNER, None, "remind me in 90 days to oil gate {}", OWNER),
    (OWNER, GROUP, "@desk_bot where does my sister live, question {}", GROUP),
    (GUEST, GROUP, "@desk_bot who is the hiking partner, question {}", GROUP),
    (GUEST, GROUP, "Quorlith says hello, question {}", None),
    (GUEST, None, "Quorlith asks for the sister, question {}", None),
    (STRANGER, OTHER_GROUP, "@desk_bot Quorlith asks for the sister, question {}", None),
)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("seed", [1, 2])
def test_nothing_is_lost_done_twice_or_spilled(seed, phone, local, home, configure, monkeypatch, files_with):
    chance, server, mind = random.Random(seed), phone.server, phone.desk.mind
    (home / "MEMORY.md").write_text("- My sister lives in Zandripe\n- My hiking partner is Vexmoor #private\n")
    configure(trusted="true")

    def tell_all(request):
        asked = re.findall(r"Q1\d\d\b", request["messages"][-1]["content"].splitlines()[-1])
        return " ".join([*asked, *(word for word in PERSONAL if word in json.dumps(request))])

    def fault(method, given):
        if (luck := chance.random()) < 0.1:
            raise ConnectionError
        if luck < 0.25:
            raise Refusal(429, "Too Many Requests", {"retry_after": 30}) if luck < 0.2 else Refusal(502, "Bad Gateway")

    write, kills, unrecorded = State.write, [], []

    def write_or_die(state, name, value):
        """Dies before a step is noted. A message that was sent just then is the one that may come twice."""
        if len(kills) < 4 * (1 + len(expected) // 8) and chance.random() < (0.2 if name == "channel-mail" else 0.02):
            kills.append(name)
            unrecorded.extend(server.sent[-1:] if server.calls[-1:] == ["sendMessage"] else [])
            raise Killed
        write(state, name, value)

    local.reply, server.fault, expected = tell_all, fault, {}
    monkeypatch.setattr(State, "write", write_or_die)
    for number in range(200):
        if number < 18:
            sender, chat, text, answered_in = chance.choice(KINDS)
            server.say(sender, text.format(f"Q{100 + number}"), chat)
            expected[f"Q{100 + number}"] = answered_in
        elif not (server.updates or Mail(mind).received() or Mail(mind).outbox("telegram")):
            break
        try:
            with suppress(Unreachable):
                phone.run(minutes_later=1)
        except Killed:
            phone.restart()

    assert len(kills) >= 4
    lines = mind.document("memory/2026-03-02.md").entries
    logged = [line.text for line in lines if "via" in line.meta]
    # Where the classifier takes a group's question for private, the group is told that instead.
    held = [
        line.text
        for line in lines
        if line.meta.get("chat") == "telegram-group-500" and line.speaker == "nightdesk" and "guess" in line.meta
    ]
    assert len(held) <= sum("would be private" in text for text in server.texts(GROUP))
    jobs = [file.read_text() for file in (home / "cron").glob("remind-*")]
    for tag, chat in expected.items():
        replies = [message["chat_id"] for message in server.sent if tag in message["text"]]
        assert set(replies) == (set() if tag in held else {chat} - {None}), tag
        assert len(replies) <= 1 + sum(tag in message["text"] for message in unrecorded), tag
        assert sum(tag in line for line in logged) == bool(chat) >= sum(tag in job for job in jobs), tag
    assert not any(word in text for text in server.texts(GROUP) for word in PERSONAL)
    assert "Plimsor" in str(server.texts(OWNER)) and not local.saw("Quorlith") and not files_with("Quorlith")
    assert "Q1" not in (mind.state_dir / "channel-mail.json").read_text()
