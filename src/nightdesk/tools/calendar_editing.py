"""Adds, moves and cancels events from the owner's loose words, and says what the calendar then holds."""

import re
import uuid
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from nightdesk.agenda.calendars import revising
from nightdesk.agenda.calendars.diary import Diary, own_source
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.saving import check_editable, save
from nightdesk.agenda.calendars.sources import OWN_CALENDAR, server_source
from nightdesk.agenda.calendars.timing import as_a_time, is_a_rule, moved_to, new_slot, split_move, split_onwards
from nightdesk.agenda.period_days import DAY_FACTS
from nightdesk.agenda.periods import Period, find_period
from nightdesk.agenda.when.questions import Answers
from nightdesk.embedding import LoadEncoder
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.privacy.labels import Labelled, Origin, for_the_phone, kept_private
from nightdesk.store.markup import split_marks, tidy
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change
from nightdesk.tools.calendar_matching import is_doubtful, is_general, named, naming_words, of_topic, search
from nightdesk.tools.calendar_viewing import ForPhone, about
from nightdesk.tools.tool import NothingFits

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

LONGEST_REQUEST = 1000
_MOST_OPTIONS = 6
_REQUEST = re.compile(
    r"^(?:(?:ok(?:ay)?|and|also|hey|hi|please|pls|(?:can|could|would|will) you)\W+)*"
    r"(?:(?:add|put|pop|stick|schedule|book(?! club\b)|create|enter|pencil|block)(?: in| out| off| down)?\b:?(?: an?| the| my)? "
    r"|(?:i have|i['’]?ve got|we have) (?:an? )?|$)?(?:(?:new )?(?:calendar )?(?:event|entry)(?: called| for|:)? )?"
    r"|(?:,? (?:please )?(?:add|put) (?:it|that))?\b ?\b(?:to|on|in|into) (?:my|the|our) (?:calendar|diary)\b:?|,? please\W*$",
    re.I,
)
_NAMED = re.compile(r"\b(?:calendar|diary)\b", re.I)
_ONE_AT_A_TIME = (
    "Nothing was moved: a series moves one occurrence at a time. To change its rule, cancel it from a day on "
    "(“all from 1 April”), and add the new series."
)
_WHOLE_SERIES = re.compile(r"\b(?:all(?![ -]day)|every|series|for good|altogether|permanently|from now on)\b", re.I)


class Editor:
    """Nothing is staged or sent until the event and its time are settled.

    `label` judges a new event's title.
    """

    def __init__(
        self,
        mind: Mind,
        gate: "Gate",
        load_encoder: LoadEncoder,
        change: Change,
        answers: Answers,
        label: Callable[[str], Labelled],
        topic: str = "",
        for_phone: ForPhone = None,
    ) -> None:
        self._about = partial(about, for_phone=for_phone)
        self._label, self._marked = label, False
        self._mind, self._gate, self._change, self._answers, self._topic = mind, gate, change, answers, topic
        self._now, self._load_encoder = mind.clock.now(), load_encoder

    def edit(self, action: str, title: str, when: str, on: str = "") -> tuple[Event, Labelled]:
        """The event, and the receipt. Either of `title` and `when` may be the owner's whole message.

        `on` tells which occurrences are meant.
        """
        actions: dict[str, Callable[[str, str], tuple[Event, Labelled]]]
        actions = {"add": self._add, "move": partial(self._move, on=on), "cancel": self._cancel}
        if action not in actions:
            raise UsageError("The action is one of add, move and cancel.")
        if max(len(title), len(when), len(on)) > LONGEST_REQUEST:
            raise UsageError(f"That is over {LONGEST_REQUEST} characters. Give the event's name and its time.")
        if on and not (_WHOLE_SERIES.search(on) or find_period(as_a_time(on), self._now, "ahead")):
            raise UsageError(f"Nothing was changed: “{on}” names no day.")
        if on and action != "move":
            when = on if action == "cancel" else when if on.lower() in when.lower() else f"{on} {when}"
        self._marked = any(split_marks(text)[1] for text in (title, when))
        title, when = (" ".join(split_marks(tidy(text))[0].split()) for text in (title, when))
        return actions[action](title, when)

    def _add(self, title: str, when: str) -> tuple[Event, Labelled]:
        whole = not when or not title or when.lower() in title.lower()
        slot = new_slot((title or when) if whole else as_a_time(when), "" if whole else title, self._now, self._answers)
        if not slot:
            raise NothingFits("When is it? Give a day, and an hour unless it lasts all day: “Friday at 2pm”.")
        # A title that is given apart from its time may well begin with a verb: "Book train".
        is_a_name = not whole and title[0].isupper() and title.lower() not in when.lower() and not _NAMED.search(title)
        name = (title if is_a_name else _REQUEST.sub("", slot.rest if whole else title)).strip(' ,.:;!?"“”')
        name = re.sub(r"(?i)(?: (?:for|on|at|from))+$", "", name)
        if not name or name.lower() in ("it", "that", "this"):
            raise UsageError("What is the event called? Give its name with its time.")
        named_ = Labelled(name[0].upper() + name[1:] if name.split()[0].islower() else name, True, Origin.OWNER)
        source = own_source(self._mind)
        busy = not (slot.all_day and "YEARLY" in slot.rule)
        event = Event(named_, slot.start, slot.end, slot.all_day, busy=busy, uid=str(uuid.uuid4()), source=source)
        for other in self._diary().events(event.start, event.end):
            same = (other.title.text.casefold(), other.start, other.end) == (name.casefold(), event.start, event.end)
            if same and bool(other.occurrence) >= bool(slot.rule):
                return other, self._about(f"It is in the calendar already: {other}.", [other])
        if slot.rule and not _occurs(event, slot.rule):
            raise UsageError("That would end before it begins. Give a later last day.")
        kept_here = self._put(event, slot.rule)
        return self._receipt(event, lambda saved: f"Added to the calendar: {saved}{_repeating(slot.rule)}.{kept_here}")

    def _put(self, event: Event, rule: str) -> str:
        """Saves a new event. Gives the reason, if that is not on the owner's server."""
        reason, title = "", kept_private(self._label(event.title.text), self._marked)
        # A guess about the owner's own words is made again at each use.
        marked = for_the_phone(title).private and not (title.guessed and title.origin is Origin.OWNER)
        event = replace(event, marked=marked, made_from=title.sources)
        if server := server_source(self._mind):
            if title.origin is Origin.OUTSIDE:
                reason = f" Another program asked for it, so it is only in {OWN_CALENDAR}."
            elif not self._mind.settings.caldav.trusted and self._gate.objection(title):
                reason = (
                    f" It is private, so it is only in {OWN_CALENDAR}, and was not sent to the calendar {server}. "
                    "Set `caldav.trusted` to let such events go there."
                )
            else:
                from nightdesk.agenda.calendars.server_saving import create

                create(self._gate, server, replace(event, title=title), revising.added("", event, rule, self._now))
                return ""
        self._revise(event, lambda text: revising.added(text, event, rule, self._now))
        return reason

    def _revise(self, event: Event, revise: Callable[[str], str]) -> None:
        assert event.source
        if event.source.on_server:
            from nightdesk.agenda.calendars.server_saving import change

            change(self._gate, event, revise)
        else:
            save(self._change, event.source, revise)

    def _move(self, title: str, when: str, on: str) -> tuple[Event, Labelled]:
        if _WHOLE_SERIES.search(on) or split_onwards(on, self._now, True):
            raise UsageError(_ONE_AT_A_TIME)
        if on and when:
            return self.move(self._find(title, on), when)
        which, new = split_move(title, self._now)
        if when and when != title:
            bare = find_period(as_a_time(when), self._now, "ahead")
            if bare and not bare.rest and not when.lower().startswith("from "):
                earlier, later = "", when
            else:
                earlier, later = split_move(when, self._now)
            # A time in the title is the old one, unless the title is the whole request.
            is_request = new and (when.lower() in title.lower() or re.search(r"(?i)\b(?:to|until|till) ", title))
            which, new = f"{which if is_request else title} {earlier}", later or new
        event = self._find(which, on)
        is_named = on or find_period(which, self._now, "ahead") or not naming_words(which)
        repeats = is_a_rule(when or title, self._now) and not is_a_rule(event.name, self._now)
        if event.occurrence and (repeats or split_onwards(when or title, self._now, False)):
            raise UsageError(_ONE_AT_A_TIME)
        return self.move(event if is_named else self._occurrence_for(event, new), new)

    def _occurrence_for(self, event: Event, when: str) -> Event:
        """The next one, unless the new day is nearer to a later one, which is then as likely to be meant."""
        if not event.occurrence or not (period := find_period(when, self._now, "ahead")):
            return event
        days = period.facts.keys() & DAY_FACTS
        if not (days & {"monthdays", "exactly"} or days > {"weekdays"}):  # other words count from the event itself
            return event
        series = [each for each in self._series(event) if each.start >= event.start]
        nearest = min(series, key=lambda each: abs(each.start - period.start), default=event)
        return self._answers.choose("Which one do you mean?", {str(each): each for each in (event, nearest)})

    def _series(self, event: Event) -> list[Event]:
        """Its occurrences that have not ended."""
        found = of_topic(self._diary(), event.uid)
        return [each for each in found if each.source == event.source and each.end > self._now]

    def move(self, event: Event, when: str) -> tuple[Event, Labelled]:
        """For an event that is found already."""
        if is_a_rule(when[:LONGEST_REQUEST], self._now):
            raise UsageError(_ONE_AT_A_TIME)
        if not (target := moved_to(event, when[:LONGEST_REQUEST], self._now, self._answers)):
            raise UsageError("When should it be instead? Give the new day or hour, such as “Friday at 2pm”.")
        if (target.start, target.end) == (event.start, event.end):
            return event, self._about(f"It is at that time already: {event}.", [event])
        self._revise(event, lambda text: revising.moved(text, event, target, self._now))
        others = " The rest of the series stays as it was." * bool(event.occurrence)
        return self._receipt(target, lambda saved: f"Moved {saved.name} to {saved.when} (it was {event.when}).{others}")

    def _cancel(self, title: str, when: str) -> tuple[Event, Labelled]:
        words = title if when.lower() in title.lower() else f"{title} {as_a_time(when)}"
        means_all = bool(_WHOLE_SERIES.search(words))
        if (onwards := split_onwards(words, self._now, means_all)) and (event := self._find(onwards[0])).occurrence:
            return self._end(event, *onwards)
        apart = words != title and bool(find_period(as_a_time(when), self._now, "ahead"))
        event = self._find(title, when) if apart else self._find(words)
        period = find_period(as_a_time(when) if apart else words, self._now, "ahead")
        if period and event.occurrence and period.is_whole_days and period.last_day > period.start.date():
            within = [each for each in self._series(event) if each.overlaps(period.start, period.end)]
            if len(within) > 1:
                self._revise(event, lambda text: self._without(text, within))
                days = ", ".join(f"{each.start:%a} {each.start.day} {each.start:%b}" for each in within)
                return event, self._about(f"Cancelled: {event.name} on {days}. The rest of the series stays.", within)
        return self.cancel(event, bool(event.occurrence and means_all and not period))

    def _end(self, event: Event, words: str, first: datetime) -> tuple[Event, Labelled]:
        """Cancels a series from a moment on."""
        series = self._series(event)
        gone = [each for each in series if each.start >= first]
        # One that was moved to before that moment stays, so the rule has to reach it.
        reach = max((str(each.occurrence) for each in series if each.start < first), default="")
        if not (tail := [each for each in gone if str(each.occurrence) > reach]):
            raise UsageError("Nothing was changed: that series has ended by then.")
        named_days = (period := find_period(words, self._now, "ahead")) and period.facts.get("weekdays")
        if named_days and any(each.occurrence and each.occurrence.weekday() not in named_days for each in tail):
            raise UsageError("Nothing was changed: that series has other days too. End it whole, and add those again.")
        last, singles = min(tail, key=lambda each: str(each.occurrence)), [each for each in gone if each not in tail]
        self._revise(gone[0], lambda text: revising.ended(self._without(text, singles), last, self._now))
        return gone[0], self._about(f"Cancelled: {gone[0]}, and all that follow. Earlier ones stay.", gone[:1])

    def _without(self, text: str, events: list[Event]) -> str:
        for event in events:
            text = revising.cancelled(text, event, False, self._now)
        return text

    def cancel(self, event: Event, series: bool) -> tuple[Event, Labelled]:
        """For an event that is found already. With `series`, all of its occurrences go."""
        self._revise(event, lambda text: revising.cancelled(text, event, series, self._now))
        if series:
            return event, self._about(f"Cancelled every {event.name}, the whole series.", [event])
        return event, self._about(
            f"Cancelled: {event}.{' The rest of the series stays.' * bool(event.occurrence)}", [event]
        )

    def _diary(self) -> Diary:
        return Diary(self._mind, self._gate, self._change)

    def _find(self, text: str, on: str = "") -> Event:
        """Of a series, the next occurrence, unless the words or `on` give a day."""
        diary = self._diary()
        period = find_period(re.sub(r"(?i)\bfrom (?=\d)", "at ", text), self._now, "ahead")
        words = naming_words(period.rest if period else text)
        period = find_period(as_a_time(on), self._now, "ahead") if on else period
        if words:
            past, found = search(diary, self._load_encoder, words, with_reminders=False)
            dated = period and named(words, diary.events(period.start, period.end))
            found = found or [event for event in past[-1:] if self._now - event.end < timedelta(7)]
            found = (_at(period, found) or dated or []) if period else found
        else:
            found = of_topic(diary, self._topic)
            found = _at(period, found) if period else found
        if period and not found and is_general(words):
            found = diary.events(period.start, period.end)
        firsts = list({(event.source, event.uid): event for event in reversed(found)}.values())
        options = {str(event): event for event in sorted(firsts, key=lambda event: event.start)[:_MOST_OPTIONS]}
        missing = f"I found no event{f' like “{words}”' * bool(words)}{f' on {period}' * bool(period)} in the calendar."
        if not options:
            raise NothingFits(" ".join([missing, *diary.problems]))
        if len(options) == 1 and words and is_doubtful(words, firsts[0]):
            event = self._answers.choose("Do you mean this event?", {**options, "No, leave it": None})
        else:
            event = self._answers.choose("Which event do you mean?", options)
        if not event:
            raise UsageError("Nothing was changed.")
        assert event.source
        check_editable(event.source)
        return event

    def _receipt(self, event: Event, worded: Callable[[Event], str]) -> tuple[Event, Labelled]:
        diary = self._diary()
        then = diary.events(event.start, max(event.end, event.start + timedelta(minutes=1)))
        saved = next(
            (each for each in then if each.title.text == event.title.text[:200] and each.start == event.start), None
        )
        if not saved:
            raise NightdeskError(" ".join(["The event cannot be read back from the calendar.", *diary.problems]))
        clashes = [each for each in then if each is not saved and each.busy and saved.busy][:_MOST_OPTIONS]
        parts = [worded(saved)]
        parts += [f"It clashes with {'; '.join(f'{each.name}, {each.hours}' for each in clashes)}."] * bool(clashes)
        parts += ["That is in the past."] * (saved.end < self._now)
        if saved.title.origin is Origin.OUTSIDE:
            on_server = saved.source and saved.source.on_server
            parts.append("Your server may tell the others in it." if on_server else "Its organiser has not been told.")
        return saved, self._about(" ".join(parts), [saved, *clashes])


def _at(period: Period, events: list[Event]) -> list[Event]:
    """Those at the time named. A bare weekday or hour may be that of any week or day."""
    facts, days = period.facts, period.facts.keys() & DAY_FACTS
    if exact := [event for event in events if event.overlaps(period.start, period.end)]:
        return exact
    if days == {"weekdays"} and "which" not in facts:
        events = [event for event in events if event.start.weekday() == period.start.weekday()]
    elif days == {"monthdays"}:
        events = [event for event in events if event.start.day == period.start.day]
    elif days:
        events = [event for event in events if period.start.date() <= event.start.date() <= period.last_day]
    return [event for event in events if not period.is_moment or event.start.hour % 12 == period.start.hour % 12]


def _occurs(event: Event, rule: str) -> bool:
    return "UNTIL=" not in rule or rule.partition("UNTIL=")[2][:8] >= f"{event.start:%Y%m%d}"


def _repeating(rule: str) -> str:
    if not rule:
        return ""
    parts = dict(part.split("=") for part in rule.split(";"))
    unit = {"DAILY": "day", "WEEKLY": "week", "MONTHLY": "month", "YEARLY": "year"}[parts["FREQ"]]
    every = f"{parts['INTERVAL']} {unit}s" if "INTERVAL" in parts else unit
    days = f" ({parts['BYDAY'].title().replace(',', ', ')})" if "," in parts.get("BYDAY", "") else ""
    until = f" until {last[:4]}-{last[4:6]}-{last[6:8]}" if (last := parts.get("UNTIL")) else ""
    return f", and then every {every}{days}{until}"
