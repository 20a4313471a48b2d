"""The calendar: looking, searching, and adding, moving or cancelling an event."""

from __future__ import annotations

import sys
from dataclasses import replace

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import UsageError

_ACTIONS = ("add", "move", "cancel")


def register(commands: Commands) -> None:
    parser = commands.add("calendar", "Show or search the calendar, or add, move or cancel an event", calendar)
    parser.add_argument(
        "words",
        metavar="WORDS",
        nargs="*",
        help='a period, such as "next week"; or add, move or cancel, then the event and its time',
    )
    parser.add_argument("--find", metavar="WORDS", default="", help="show when the events with these words are")
    parser.add_argument("--when", metavar="TIME", default="", help="the event's time, apart from its name")


def calendar(call: Call) -> None:
    action, *words = call.args.words or [""]
    if action in _ACTIONS:
        _edit(call, action, " ".join(words))
    else:
        _show(call, " ".join([*call.args.words, call.args.when]).strip())


def _show(call: Call, when: str) -> None:
    from nightdesk.agenda.calendars.diary import Diary
    from nightdesk.agenda.periods import find_period
    from nightdesk.tools.calendar_viewing import view

    if when and not find_period(when, call.mind.clock.now(), "ahead"):
        raise UsageError(
            f"“{when}” is not a day or a period. Try “Friday”, “next week” or “3 to 5 May”, or use --find."
        )
    shown = view(Diary(call.mind, call.desk.gate), lambda: call.desk.encoder, when, call.args.find, most=sys.maxsize)
    data = {
        "start": shown.period and shown.period.start,
        "end": shown.period and shown.period.end,
        "events": [event.to_json() for event in shown.events],
        "problems": shown.problems,
    }
    call.emit(data, shown.text.text)


def _edit(call: Call, action: str, title: str) -> None:
    from nightdesk.agenda.when.questions import Answers
    from nightdesk.cli.commands.schedule import _asking
    from nightdesk.privacy.labels import Labelled, Origin
    from nightdesk.tools.calendar_editing import Editor

    if not title:
        raise UsageError(f"Name the event to {action}, as in: nightdesk calendar add Dentist on Friday at 2pm")
    desk = call.desk

    def label(name: str) -> Labelled:
        return replace(desk.classifier.label(title, Origin.OWNER), text=name)

    with call.mind.change(f"{action.title()} an event") as change:
        event, receipt = _asking(
            call,
            lambda chosen: Editor(call.mind, desk.gate, lambda: desk.encoder, change, Answers(chosen), label).edit(
                action, title, call.args.when
            ),
        )
    call.emit({"action": action, "event": event.to_json(), "receipt": receipt.text}, receipt.text)
