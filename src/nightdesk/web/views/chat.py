"""Chat: the conversation so far, and the turn under way."""

import re

from nightdesk.agenda.approvals import Answer
from nightdesk.agenda.presence import log_paths
from nightdesk.errors import UsageError
from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.prompting.focus import Focus
from nightdesk.web.conversation import Turn
from nightdesk.web.prose import prose
from nightdesk.web.shapes import entry_json, question_json
from nightdesk.web.visit import Json, Visit

ANSWERS: tuple[Answer, ...] = ("once", "always", "no")
_PRIVATE = {"auto": None, "here": True, "cloud": False}
# Taken for a message, "/forget the code" would log the very thing.
_TERMINAL_COMMAND = re.compile(r"/(?!private\b|cloud\b)[a-z]+(?=\s|$)")


def conversation(visit: Visit) -> Json:
    turn, exchanges = visit.conversation.under_way, Focus.resume(visit.mind).exchanges
    return {
        "past": [{"said": each.said.text, "reply": prose(each.reply.text)} for each in exchanges],
        "turn": turn and _turn_json(turn),
        "last_log": next(iter(log_paths(visit.mind)), None),
        "cloud": visit.mind.settings.cloud.mode != "off",
    }


def say(visit: Visit) -> Json:
    text = visit.text("text").strip()
    if command := _TERMINAL_COMMAND.match(text):
        raise UsageError(f"Commands such as {command[0]} work in the terminal. Here, say it in words.")
    return _turn_json(visit.conversation.begin(text, visit.flag("new"), _PRIVATE[visit.choice("where", [*_PRIVATE])]))


def follow(visit: Visit) -> Json:
    return _turn_json(visit.conversation.follow(visit.number("id"), visit.number("seen")))


def answer(visit: Visit) -> None:
    visit.conversation.answer(visit.text("key"), visit.choice("answer", ANSWERS))


def stop(visit: Visit) -> None:
    visit.conversation.stop()


def _turn_json(turn: Turn) -> Json:
    asked, outcome = turn.question, turn.outcome
    return {
        "id": turn.id,
        "version": turn.version,
        "said": turn.said,
        "forgets": asks_to_forget(turn.said),
        "done": turn.done,
        "notice": turn.notice,
        "failure": turn.failure,
        "reply": prose(outcome.reply.text if outcome else turn.streamed),
        "question": asked and question_json(asked.key, asked.kind, asked.detail, asked.repeatable),
        "outcome": outcome and outcome.to_json() | {"sources": list(map(entry_json, outcome.sources))},
    }
