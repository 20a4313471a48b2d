"""Reads a time that was given in another language. The model and a table of words each put it into English.

Only where both come to the same time is it taken without a question.
"""

import json
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.errors import UsageError
from nightdesk.language.detection import languages_in
from nightdesk.language.languages import ENGLISH, Language, load
from nightdesk.language.times import english_time
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.tools.tool import Context

_TAKE_A_TIME = ("remind", "routine", "edit_reminder", "edit_calendar", "calendar", "look_back", "search_memory")
_DOUBTED = "doubted times"  # an argument of ours, which waits with the call for the owner's answer
_AGAIN = "Please say the whole request again, with the day and the hour in digits, such as 18:30."
_SCHEMA = shape(when={"type": "string"})
_EXAMPLES = {
    "ricordami venerdì alle 7 di sera di chiamare Luca": "on Friday at 7 in the evening",
    "zeg over 10 minuten dat de thee klaar is": "in 10 minutes",
    "påminn mig varje tisdag klockan 16:15 om simningen": "every Tuesday at 16:15",
    "herinner me morgen om half acht aan de vuilnis": "tomorrow at 7:30",
    "sposta il dentista al 12 giugno alle 10": "on 12 June at 10",
    "przypomnij mi o kwiatach": "",
}


def spoken_language(context: Context) -> Language | None:
    """That of the owner's message, or None for English. One that is not listed has no words."""
    if not (listed := context.desk.mind.settings.other_languages) or not context.in_chat:
        return None
    code = next(iter(languages_in(context.message.text, listed)), "unlisted")
    return None if code == ENGLISH.code else load(code)


def time_words(context: Context) -> str:
    """The message, or of one in another language its words of time in English. For looking things up."""
    language = spoken_language(context)
    return english_time(context.message.text, language).words if language else context.message.text


def with_english_time(context: Context, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """A call's arguments, with `when` in English. A time that something will be set for is read twice."""
    is_a_move = arguments.get("action") == "move"
    when = arguments.get("when") or (arguments.get("which") if is_a_move else "")
    if tool not in _TAKE_A_TIME or not when or context.chosen or not (language := spoken_language(context)):
        return arguments
    message, now = context.message.text, context.change.clock.now()
    is_quoted = when.casefold() in message.casefold()
    by_table = english_time(when if is_quoted else message, language)
    if tool not in ("remind", "routine") and arguments.get("action") not in ("add", "move"):
        return arguments | {"when": by_table.words if is_quoted else when}
    from nightdesk.agenda.when.replies import as_a_time

    by_model = when if not is_quoted and as_a_time(when) else _translated(context, when)
    readings = [(_spelt(words, now, is_a_move), words) for words in (by_model, by_table.words * by_table.complete)]
    if readings[0][0] and readings[0][0] == readings[1][0]:
        return arguments | {"when": by_table.words}
    if not (found := {shown: words for shown, words in readings if shown}):
        raise UsageError(f"I could not tell when. {_AGAIN}")
    yes, no = language.yes_and_no
    options = {f"{yes}: {shown}" if len(found) == 1 else shown: words for shown, words in found.items()}
    return arguments | {_DOUBTED: options | {no: ""}}


def with_chosen_time(context: Context, arguments: Mapping[str, Any]) -> tuple[Context, Mapping[str, Any]]:
    """Asks which of the doubted times is meant, unless the owner has answered."""
    if not isinstance(options := arguments.get(_DOUBTED), dict):
        return context, arguments
    answers = Answers(context.chosen)
    if not (when := answers.choose("I am not sure of the time. Do you mean this?", options)):
        raise UsageError(f"Nothing was set. {_AGAIN}")
    return replace(context, chosen=answers.left), {**arguments, "when": when}


def _translated(context: Context, when: str) -> str:
    examples = [(said, json.dumps({"when": english})) for said, english in _EXAMPLES.items()]
    said = context.derived(when)
    answer = context.desk.models.ask(
        "read a time", prompt(__file__, "time"), [said], _SCHEMA, 40, background=False, examples=examples
    )
    return str(answer.data["when"]).strip() if answer else ""


def _spelt(words: str, now: datetime, is_a_move: bool) -> str:
    """The time in full. The words themselves if the tool will have to ask or add something, and "" if they are no time."""
    from nightdesk.agenda.schedules import spell
    from nightdesk.agenda.when.replies import as_a_time
    from nightdesk.agenda.when.requests import read_said

    try:
        if not words or not (said := as_a_time(words)):
            return ""
        if is_a_move and not said.complete:
            return words.lower().removeprefix("on ")
        schedule = read_said("", said, now, Answers(())).schedule
    except Unclear as question:
        return words.lower().removeprefix("on ") * bool(question.options)
    first = spell(schedule.upcoming(now, now, 1)[0])
    return first if schedule.once else f"{schedule.describe()}, next on {first}"
