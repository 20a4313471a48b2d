"""Decides, from the head's reading of a message, which errand to run for a small model."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from nightdesk.errands import actions, lookups
from nightdesk.errands.choice import TAKE_AWAY, likely_errands
from nightdesk.errands.lookups import NO_GUESSING, Briefing, Lookup
from nightdesk.errors import UsageError
from nightdesk.language.courtesy import asks, is_small_talk
from nightdesk.language.follow_ups import is_follow_up
from nightdesk.language.text import sentences
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled
from nightdesk.tools.groups import GROUP_TOOLS
from nightdesk.tools.loop import labelled_error
from nightdesk.tools.tool import Context, NotApproved, NothingFits

_SURE, _WORTH_TRYING = 0.6, 0.15
# A message that names an existing reminder, event or item is this many times likelier to be about it.
_NAMES_ONE = 5
# The head reads "Sam might cancel" and "don't cancel" as it reads "cancel".
_NO_ORDER = re.compile(
    r"\b(?:might|maybe|perhaps|whether|what if|in case|should (?:i|we)|thinking (?:of|about)"
    r"|(?:don['’]?t|do not|didn['’]?t|not|never)(?: \w+)?(?: to)? (?:cancel|delet|remov|mov|paus|tick|scrap|drop|chang)\w*)\b",
    re.I,
)
_UNABLE = "You cannot send, phone, book or buy anything. Say so, and offer what you can, such as a draft."
_ON_NEWS = "Reply to these next words alone, as a friend would, in one or two short sentences."
_LONGEST_NEWS = 300
_LISTINGS = ("calendar_show", "list_show", "reminders_show")
_ON_ITEMS = ("list_done", "list_remove")
_ON_PLANS = ("move", "cancel", "pause", "resume", "calendar_find")


@dataclass(frozen=True)
class Errand:
    tool: str
    run: Lookup | None = None  # None: the model calls the tool itself, with the conversation in view
    changes: bool = False
    may_be_a_remark: bool = False  # if nothing fits, it was only talk


ERRANDS = {
    "list_add": Errand("edit_list", actions.add_to_list, True),
    "list_done": Errand("edit_list", actions.tick_off, True, may_be_a_remark=True),
    "list_remove": Errand("edit_list", actions.take_off_list, True),
    "remind": Errand("remind", actions.remind, True),
    "routine": Errand("routine", actions.start_routine, True),
    "move": Errand("edit_reminder", actions.move, True),
    "cancel": Errand("edit_reminder", actions.cancel, True),
    "pause": Errand("edit_reminder", actions.pause, True),
    "resume": Errand("edit_reminder", actions.resume, True),
    "event_add": Errand("edit_calendar", actions.add_event, True),
    "remember": Errand("remember", actions.remember, True),
    "correct": Errand("correct", actions.correct, True, may_be_a_remark=True),
    "list_show": Errand("show_list", lookups.show_list),
    "reminders_show": Errand("reminders", lookups.show_reminders),
    "calendar_show": Errand("calendar", lookups.show_calendar),
    "calendar_find": Errand("calendar", lookups.find_event),
    "recall": Errand("search_memory", lookups.question),
    "past_day": Errand("look_back", lookups.what_happened),
    "past_before": Errand("search_memory", lookups.what_held_before),
    "past_count": Errand("search_memory", lookups.how_often),
    "about": Errand("look_back", lookups.all_about),
    "open_note": Errand("read_file", lookups.open_note),
    "list_files": Errand("list_files", lookups.show_files),
    "write_file": Errand("write_file", changes=True),
    "web_search": Errand("search_web"),
    "read_page": Errand("read_page"),
    "run_command": Errand("run_command", changes=True),
    "desktop": Errand("desktop", changes=True),
    "read_self": Errand("read_self"),
}
ABOUT_THEIR_LIFE = ("recall", "calendar_find", "past_day", "past_before", "past_count", "about")


def asks_about_their_life(likely: Mapping[str, float]) -> bool:
    return sum(likely.get(name, 0) for name in ABOUT_THEIR_LIFE) >= 0.5


def in_a_group(likely: Mapping[str, float]) -> dict[str, float]:
    """The same reading, in which an errand that a group does not have counts as talk."""
    barred = [name for name in likely if name in ERRANDS and ERRANDS[name].tool not in GROUP_TOOLS]
    talk = sum(likely.get(name, 0) for name in ("talk", *barred))
    return {name: 0 if name in barred else chance for name, chance in likely.items()} | {"talk": talk} if likely else {}


def asks_for_a_change(likely: Mapping[str, float]) -> float:
    return sum(chance for name, chance in likely.items() if name in ERRANDS and ERRANDS[name].changes)


def run_errand(context: Context, model: Model | None, likely: Mapping[str, float]) -> Labelled | Briefing:
    """The reply, or what the model needs to give one.

    The head often confuses two errands of a kind, such as ticking off and cancelling. So it need only be sure
    that the message asks for a change, or for a reading; the files then show which errand fits.
    """
    likely = _with_the_files_say(context, likely)
    chances = {errand: likely.get(name, 0) for name, errand in ERRANDS.items()}
    worth_trying = sorted((errand for errand in chances if chances[errand] >= _WORTH_TRYING), key=lambda e: -chances[e])
    changes = [errand for errand in worth_trying if errand.changes]
    if _NO_ORDER.search(context.message.text):
        changes = [errand for errand in changes if errand not in map(ERRANDS.get, TAKE_AWAY)]
    if asks_for_a_change(likely) >= _SURE:
        return try_errands(context, model, changes)
    if likely.get("unable", 0) >= _SURE:
        return Briefing(advice=_UNABLE)
    readings = [errand for errand in worth_trying if not errand.changes]
    if readings and chances[readings[0]] >= max(likely.get("talk", 1), _SURE / 2):
        found = try_errands(context, model, readings)
        # In doubt a listing is no whole answer, so the model reads it beside the records.
        in_doubt = likely.get("recall", 0) + likely.get("talk", 0) >= _SURE / 2 and not context.doings.waiting
        return Briefing([found], NO_GUESSING) if in_doubt and isinstance(found, Labelled) else found
    offered = [
        errand.tool for errand in worth_trying if chances[errand] >= _SURE / 2 and errand.tool != "search_memory"
    ]
    return Briefing(tools=list(dict.fromkeys(offered))) if offered else _for_talk(context)


def listing_for_a_job(context: Context, tools: Sequence[str]) -> Labelled | None:
    """What a routine plainly asks to be shown. A small model picks the wrong day, or garbles the listing."""
    likely = likely_errands(context.desk.encoder, context.message.text)
    for name in _LISTINGS:
        if likely.get(name, 0) >= _SURE and ERRANDS[name].tool in tools:
            found = try_errands(context, None, [ERRANDS[name]])
            return found if isinstance(found, Labelled) else None
    return None


def _for_talk(context: Context) -> Briefing:
    """Told some news, a small model introduces itself, or holds forth on the records."""
    said = context.message.text
    tells = len(said) <= _LONGEST_NEWS and not any(asks(part) for line in sentences(said) for part in line.split(", "))
    is_news = tells and not (is_follow_up(said) or is_small_talk(said))
    return Briefing(advice=_ON_NEWS, without_talk=True) if is_news else Briefing()


def _with_the_files_say(context: Context, likely: Mapping[str, float]) -> dict[str, float]:
    weights = dict(likely)
    looks: dict[tuple[str, ...], Callable[[], bool]] = {
        _ON_PLANS: lambda: any(actions.words_shared(context)),
        _ON_ITEMS: lambda: actions.names_an_item(context),
    }
    for errands, names_one in looks.items():
        if sum(likely.get(name, 0) for name in errands) * _NAMES_ONE >= _WORTH_TRYING and names_one():
            weights |= {name: likely[name] * _NAMES_ONE for name in errands}
    names_an_event = "event" in actions.kinds_named(context.message.text)
    if weights.get("event_add", 0) >= _WORTH_TRYING and not names_an_event and actions.names_two_days(context):
        weights |= {"talk": weights["talk"] + weights["event_add"], "event_add": 0}  # it is news, and no booking
    if weights.get("remind", 0) >= _WORTH_TRYING and not names_an_event:
        # Taken for an event, a reminder would be missed. The other way round, it is still in the day's view.
        weights |= {"remind": weights["remind"] + weights["event_add"], "event_add": 0}
    return {name: weights[name] / sum(weights.values()) for name in sorted(weights, key=lambda name: -weights[name])}


def try_errands(context: Context, model: Model | None, errands: list[Errand]) -> Labelled | Briefing:
    """The first that fits. If none does, the reply says why the likeliest did not."""
    refusal = NothingFits("I could not tell what to do, so nothing was changed.")
    for errand in errands:
        if errand.run is None:
            if errand is errands[0]:
                return Briefing(tools=[errand.tool], must_call=True)
            continue
        try:
            return errand.run(context, model)
        except NothingFits as error:
            refusal = error if errand is errands[0] else refusal
        except NotApproved:
            return context.derived("")
        except UsageError as error:
            return labelled_error(context, error)
    if not errands or not errands[0].changes:
        return Briefing(advice=NO_GUESSING if errands else "")
    return Briefing() if errands[0].may_be_a_remark or not model else labelled_error(context, refusal)
