"""Errands that change something. Each gives its receipt, or raises NothingFits."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from nightdesk.agenda import calendars
from nightdesk.agenda.calendars.diary import Diary
from nightdesk.agenda.period_days import DAY_FACTS
from nightdesk.agenda.periods import find_period
from nightdesk.agenda.when.questions import Unclear
from nightdesk.errands import forms
from nightdesk.errands.choice import errands_named
from nightdesk.errands.forms import fill
from nightdesk.language.follow_ups import is_follow_up
from nightdesk.language.text import clip
from nightdesk.language.words import bare_words, content_words
from nightdesk.memory.list_items import split_items
from nightdesk.memory.list_names import kind_of
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.recall.search import RELEVANT, Filters
from nightdesk.store.layout import MEMORY
from nightdesk.tools.catalogue import built_in
from nightdesk.tools.list_view import Lists
from nightdesk.tools.loop import call_tool
from nightdesk.tools.memory import keep
from nightdesk.tools.other_languages import spoken_language
from nightdesk.tools.reminder_choice import jobs_in_view, naming_words
from nightdesk.tools.tool import Context, NothingFits

_DEADLINE = re.compile(r"\b(?:by|before|due|deadline)\b(?P<when>[^,.;]+)", re.I)
_NAMES_A_THING = re.compile(r"\b(?:[Tt]he|[Mm]y|[Oo]ur) (?!\d|morning|afternoon|evening|day|week)\w|\w's \w+ to\b")
_SUBJECT = re.compile(r"[^,.;!?]+?(?= (?:is|are|was|were|has|have|had|got|moved|starts?)\b)", re.I)
_KIND_WORDS = {"reminder": "reminder remind alarm timer routine", "event": "event calendar diary appointment"}


def use(context: Context, tool: str, **arguments: str) -> Labelled:
    """The arguments come from the owner's message alone, so they need no approval."""
    return call_tool(replace(context, on_owners_word=True), built_in(tool), arguments)


def _copied(context: Context, words: str) -> str:
    """What a model fills in must come from the message."""
    if not (wanted := content_words(words)) or len(wanted - content_words(context.message.text)) > len(wanted) // 3:
        raise NothingFits("I could not work out the details. Please say it another way.")
    return words


def _named(context: Context, model: Model | None, form: forms.Form, field: str) -> str:
    """What a message in another language is about. The whole of it, if a model does not keep to its words."""
    with suppress(NothingFits):
        return _copied(context, fill(context, model, form, [context.message])[field])
    return context.message.text


def add_to_list(context: Context, model: Model | None) -> Labelled:
    said = context.message.text
    filled = fill(context, model, forms.LIST_ITEMS, [context.message])
    # The model's name for the list counts only as a kind: it would start a list called "next shop".
    follows_on = context.conversation.topic and context.conversation.topic.kind == "list"
    kind = filled["list"] if kind_of(filled["list"]) and not follows_on else ""
    deadline = _DEADLINE.search(said) if not _DEADLINE.search(filled["items"]) else None
    due = deadline["when"] if deadline and find_period(deadline["when"], context.change.clock.now(), "ahead") else ""
    items = _copied(context, filled["items"])
    names_one = Lists(context).name_from(said, split_items(items))
    return use(context, "edit_list", action="add", items=items, list=said if names_one else kind, due=due)


def _items_named(context: Context) -> str:
    """The message, or of one in another language the open item that it spells out, if there is just one."""
    said = context.message.text
    if not (language := spoken_language(context)):
        return said
    lists = Lists(context)
    items = (item.text for file in lists.every() for item in lists.items(file) if not item.done)
    named = {text for text in items if set() < set(bare_words(text)) - language.stop_words <= set(bare_words(said))}
    return named.pop() if len(named) == 1 else said


def tick_off(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_list", action="tick", items=_items_named(context))


def take_off_list(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_list", action="remove", items=_items_named(context))


def remind(context: Context, model: Model | None) -> Labelled:
    from nightdesk.tools.reminder_requests import time_and_rest

    message = context.message
    if spoken_language(context):
        return use(context, "remind", when=message.text, task=_named(context, model, forms.REMINDER_TASK, "task"))
    found = time_and_rest(message.text, context.change.clock.now())
    if found and found[0] != message.text:
        task = fill(context, model, forms.REMINDER_TASK, [replace(message, text=found[1] or message.text)])["task"]
        return use(context, "remind", when=found[0], task=_copied(context, task))
    hits = [] if context.group else context.desk.recall.search(message.text, 2, floor=RELEVANT)
    records = [
        replace(hit.text, text=f"Record: {clip(hit.text.text, 200)}") for hit in hits if hit.text.origin is Origin.OWNER
    ]
    filled = fill(context, model, forms.REMINDER, [*records, message])
    # Only a date from a record is taken from the model. Any other doubt about the time is put to the owner.
    looked_up = content_words(filled["when"]) - content_words(message.text)
    if sources := [record for record in records if looked_up and looked_up <= content_words(record.text)]:
        context.view.seen += sources[:1]
    return use(
        context, "remind", when=filled["when"] if sources else message.text, task=_copied(context, filled["task"])
    )


def start_routine(context: Context, _: Model | None) -> Labelled:
    return use(context, "routine", when=context.message.text, request=context.message.text)


def kinds_named(said: str) -> set[str]:
    return {kind for kind, words in _KIND_WORDS.items() if content_words(words) & content_words(said)}


def names_an_item(context: Context) -> bool:
    lists, wanted = Lists(context), naming_words(context.message.text)
    items = (item for file in lists.every() for item in lists.items(file) if not item.done)
    return any(wanted & content_words(item.text) for item in items)


def words_shared(context: Context) -> tuple[int, int]:
    """How many of the message's words name one of the owner's reminders, and how many one of their events."""
    desk, wanted = context.desk, naming_words(context.message.text)

    def fit(names: Iterable[str]) -> int:
        return max((len(wanted & content_words(name)) for name in names), default=0)

    events = () if context.group else Diary(desk.mind, desk.gate, context.change, ask_server=False).names()
    return fit(job.text for job in jobs_in_view(context)), fit(events)


def _names_a_thing(said: str) -> bool:
    """By its article, or by being what a clause is about, as in "yoga has moved"."""
    return bool(_NAMES_A_THING.search(said)) or any(map(naming_words, _SUBJECT.findall(said)))


def _change_reminder_or_event(context: Context, action: str) -> Labelled:
    said, (as_reminder, as_event) = context.message.text, words_shared(context)
    named_kind = kinds_named(said)
    if len(named_kind) == 1:
        kind = next(iter(named_kind))
    elif as_reminder != as_event:
        kind = "reminder" if as_reminder > as_event else "event"
    elif context.conversation.topic or not as_event:
        kind = context.conversation.topic.kind if context.conversation.topic else "reminder"
    else:
        raise Unclear("Both a reminder and an event fit. Please say it again, with “reminder” or “event”.")
    tries = [("edit_reminder", {"which": said}), ("edit_calendar", {"title": said})]
    tries = (tries[::-1] if kind == "event" else tries)[: 1 if len(named_kind) == 1 else 2]
    for tool, which in tries:
        with suppress(NothingFits):
            return use(context, tool, action=action, **which, **({"when": said} if action == "move" else {}))
    # In "drat, half four would suit better" no word is a thing's name, so it is about what was just set.
    last = context.conversation.last_exchange
    if action == "move" and last and last.receipts and not _names_a_thing(said):
        for tool, which in tries:
            with suppress(NothingFits):
                return use(context, tool, action=action, **dict.fromkeys(which, "that"), when=said)
    unread = [] if context.group else calendars.problems(context.desk.mind)
    missing = f"I found no reminder or event to {action} by those words, so nothing was changed."
    raise NothingFits(" ".join([missing, *unread]))


def move(context: Context, _: Model | None) -> Labelled:
    return _change_reminder_or_event(context, "move")


def cancel(context: Context, _: Model | None) -> Labelled:
    return _change_reminder_or_event(context, "cancel")


def pause(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_reminder", action="pause", which=context.message.text)


def resume(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_reminder", action="resume", which=context.message.text)


def names_two_days(context: Context) -> bool:
    """Apart from each other, and not as the two ends of one period."""
    now = context.change.clock.now()
    first = find_period(context.message.text, now, "ahead")
    second = find_period(first.rest, now, "ahead") if first else None
    return bool(first and second and DAY_FACTS & second.facts.keys() and second.last_day != first.last_day)


def add_event(context: Context, model: Model | None) -> Labelled:
    if spoken_language(context):
        title = _named(context, model, forms.EVENT_TITLE, "title")
        return use(context, "edit_calendar", action="add", title=title, when=context.message.text)
    if not (period := find_period(context.message.text, context.change.clock.now(), "ahead")):
        raise NothingFits("When is it? Say it with the day: “add lunch with Sam on Friday at 1 to my calendar”.")
    if names_two_days(context):
        raise NothingFits("That names two days, so I added nothing. Please say it with the day of the event alone.")
    title = fill(context, model, forms.EVENT_TITLE, [replace(context.message, text=period.rest)])["title"]
    return use(context, "edit_calendar", action="add", title=_copied(context, title), when=context.message.text)


def remember(context: Context, model: Model | None) -> Labelled:
    """If the model's wording cannot be trusted, the owner's own is kept, unless that only points at a proposal."""
    message, last = context.message, context.conversation.last_exchange
    if not model and (language := spoken_language(context)) and "remember" in errands_named(message.text, language):
        return keep(context, message)  # as the pattern does in English
    proposed = []
    if last and last.reply.text and not context.has_read_outside:
        proposed = [replace(last.reply, text=f"Proposed: {clip(last.reply.text, 600)}")]
    fact = fill(context, model, forms.FACT, [*proposed, message])["fact"]
    if not (proposed and content_words(fact) == content_words(message.text)):
        with suppress(NothingFits):
            return use(replace(context, asked_to_keep=True), "remember", fact=fact)
    if proposed and is_follow_up(message.text):
        raise NothingFits("I am not sure what to keep, so I have saved nothing. Say: remember that ...")
    return keep(context, message)


def correct(context: Context, model: Model | None) -> Labelled:
    message, last = context.message, context.conversation.last_exchange
    about = f"{message.text} {clip(last.reply.text, 200)}" if last else message.text
    hits = context.desk.recall.search(about, 1, filters=Filters(path=MEMORY), floor=RELEVANT)
    if not hits:
        raise NothingFits("I hold no fact on that, so nothing was changed. To keep one, say: remember that ...")
    old = hits[0].text
    shown = [derive(f"Saved: {old.text}", old), message]
    with suppress(NothingFits):
        return use(context, "correct", old=old.text, new=fill(context, model, forms.CORRECTION, shown)["fact"])
    swap = fill(context, model, forms.SWAP, shown)
    with suppress(NothingFits):
        return use(context, "correct", old=old.text, new=old.text.replace(swap["wrong"] or "\0", swap["right"], 1))
    raise NothingFits("I could not tell what to change, so I changed nothing. Say: remember that ...")
