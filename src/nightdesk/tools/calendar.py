"""The calendar's two tools, and the plainest requests in chat. The work is imported only when it is needed."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from nightdesk.errors import UsageError
from nightdesk.language.courtesy import POLITE
from nightdesk.privacy.labels import Labelled, derive, with_labels
from nightdesk.tools.tool import Context, Tool, Topic, text_spec

if TYPE_CHECKING:
    from nightdesk.tools.calendar_viewing import ForPhone

_CALENDAR = r"(?:my|the|our) (?:calendar|diary|agenda|schedule)"
_LOOK = re.compile(
    rf"{POLITE}(?:what(?:['’]?s| is)(?: on| (?:on|in) {_CALENDAR})?|what (?:have i got|do i have)(?: on| planned| (?:on|in) {_CALENDAR})?"
    rf"|(?:am i|are we) (?:free|busy|available)|(?:show|check)(?: me)? {_CALENDAR})(?: for)?(?:,? please)?[ ?.!]*",
    re.I,
)
_MAY_BE_A_LOOK = re.compile(rf"{POLITE}(?:what(?:['’]?s| is) [oi]n|what (?:have|do) i|am i|are we|show|check)\b", re.I)
_ADD = re.compile(
    rf"{POLITE}(?:add|put) (?!(?:it|that|this|them) ).+? (?:to|on|in|into) (?:my|the|our) (?:calendar|diary)\b[^.?!;]*(?:\.\d\d[^.?!;]*)?[?.!]*",
    re.I,
)
_LONGEST_PLAIN = 200


def handle(context: Context) -> str | None:
    """The reply, or None unless the message is plainly a look at a period or a new event with its day."""
    text = context.message.text.strip()
    if len(text) > _LONGEST_PLAIN or not (_MAY_BE_A_LOOK.match(text) or _ADD.fullmatch(text)):
        return None
    if not _ADD.fullmatch(text) and not any(_LOOK.fullmatch(text[: gap.start()]) for gap in re.finditer(r" |$", text)):
        return None
    from nightdesk.agenda.periods import find_period

    period = find_period(text, context.desk.mind.clock.now(), "ahead")
    if (
        period
        and _ADD.fullmatch(period.rest)
        and re.search(r"(?i)(?:calendar|diary)(?: for)?(?:,? please)?\W*$", period.rest)
    ):
        try:
            _edit(context, {"action": "add", "title": text})
        except UsageError:
            return None  # something has to be asked
        return ""
    if not _LOOK.fullmatch(period.rest if period else text) or not (period or re.search(_CALENDAR, text, re.I)):
        return None
    shown = _look(context, {"when": text})
    context.view.seen.append(shown)  # so that the reply is logged with its label
    context.view.results.append(shown)
    return shown.text


def _look(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.agenda.calendars.diary import Diary
    from nightdesk.tools.calendar_viewing import view

    diary = Diary(context.desk.mind, context.desk.gate, context.change)
    asked = context.message.text if context.by_owner else ""
    when, title = _text(arguments, "when"), _text(arguments, "title")
    shown = view(diary, lambda: context.desk.encoder, when, title, asked, _topic(context), for_phone=_judge(context))
    if len(uids := {event.uid for event in shown.events if event.source}) == 1:
        context.conversation.topic = Topic("event", uids.pop())
    return shown.text


def _edit(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.agenda.when.questions import Answers
    from nightdesk.tools.calendar_editing import Editor

    desk = context.desk
    answers, label = Answers(context.chosen), partial(_label, context)
    editor = Editor(
        desk.mind, desk.gate, lambda: desk.encoder, context.change, answers, label, _topic(context), _judge(context)
    )
    action, title, when, on = (_text(arguments, key) for key in ("action", "title", "when", "on"))
    event, receipt = editor.edit(action.lower(), title, when, on)
    context.conversation.topic = Topic("event", event.uid)
    return context.did(derive(receipt.text, receipt, context.derived(""), origin=receipt.origin))


def _judge(context: Context) -> "ForPhone":
    from nightdesk.tools.calendar_judging import EventJudge

    return EventJudge(context.desk, context.message.sources) if context.view.discreet else None


def _label(context: Context, title: str) -> Labelled:
    """Words from the owner's message carry nothing else that the model has read."""
    words, said = (set(re.findall(r"\w+", text.casefold())) for text in (title, context.message.text))
    if context.by_owner and words <= said:
        return replace(context.message, text=title)
    made = context.derived(title)
    return with_labels(made, context.desk.classifier.label(title, made.origin))


def _text(arguments: Mapping[str, Any], key: str) -> str:
    return " ".join(str(arguments.get(key) or "").split())


def _topic(context: Context) -> str:
    return context.conversation.topic_name("event") or ""


def _in_words(arguments: Mapping[str, Any]) -> str:
    when = f" ({_text(arguments, 'when')})" if arguments.get("when") else ""
    on = f", {_text(arguments, 'on')}" if arguments.get("on") else ""
    return f"{_text(arguments, 'action')} the event “{_text(arguments, 'title')}”{on}{when}"


CALENDAR = Tool(
    text_spec(
        "calendar",
        "Show events in a period, free time, or when an event is.",
        when="day, time or period?",
        title="event to find?",
    ),
    _look,
)
EDIT_CALENDAR = Tool(
    text_spec(
        "edit_calendar",
        "Add, move or cancel an event.",
        action=("add", "move", "cancel"),
        title="",
        when="new time, in plain words?",
        on="its old day, or: all, all from DAY?",
    ),
    _edit,
    effect="changes",
    in_words=_in_words,
)
