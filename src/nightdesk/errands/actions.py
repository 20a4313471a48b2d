"""Errands that change something. Each gives its receipt, or raises NothingFits."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace

from nightdesk.agenda.calendars.diary import Diary
from nightdesk.agenda.periods import find_period
from nightdesk.agenda.when.questions import Unclear
from nightdesk.errands import forms
from nightdesk.errands.forms import fill
from nightdesk.memory.list_names import kind_of, name_in
from nightdesk.memory.words import clip, content_words
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.recall.search import RELEVANT, Filters
from nightdesk.store.layout import MEMORY
from nightdesk.tools.catalogue import built_in
from nightdesk.tools.loop import call_tool
from nightdesk.tools.memory import keep
from nightdesk.tools.reminder_choice import naming_words, owners_jobs
from nightdesk.tools.tool import Context, NothingFits

Action = Callable[[Context, Model | None], Labelled]
_DEADLINE = re.compile(r"\b(?:by|before|due|deadline)\b(?P<when>[^,.;]+)", re.I)
_KIND_WORDS = {"reminder": "reminder remind alarm timer routine", "event": "event calendar diary appointment"}


def use(context: Context, tool: str, **arguments: str) -> Labelled:
    return call_tool(context, built_in(tool), arguments)


def _copied(context: Context, words: str) -> str:
    """What a model fills in must come from the message."""
    if not (wanted := content_words(words)) or len(wanted - content_words(context.message.text)) > len(wanted) // 3:
        raise NothingFits("I could not work out the details. Please say it another way.")
    return words


def add_to_list(context: Context, model: Model | None) -> Labelled:
    said = context.message.text
    filled = fill(model, forms.LIST_ITEMS, [context.message])
    # The model's name for the list counts only as a kind: it would start a list called "next shop".
    follows_on = context.conversation.topic and context.conversation.topic.kind == "list"
    kind = filled["list"] if kind_of(filled["list"]) and not follows_on else ""
    deadline = _DEADLINE.search(said) if not _DEADLINE.search(filled["items"]) else None
    due = deadline["when"] if deadline and find_period(deadline["when"], context.change.clock.now(), "ahead") else ""
    items = _copied(context, filled["items"])
    return use(context, "edit_list", action="add", items=items, list=said if name_in(said) else kind, due=due)


def tick_off(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_list", action="tick", items=context.message.text)


def take_off_list(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_list", action="remove", items=context.message.text)


def remind(context: Context, model: Model | None) -> Labelled:
    from nightdesk.tools.reminder_requests import time_and_rest

    message = context.message
    found = time_and_rest(message.text, context.change.clock.now())
    if found and found[0] != message.text:
        task = fill(model, forms.REMINDER_TASK, [replace(message, text=found[1] or message.text)])["task"]
        return use(context, "remind", when=found[0], task=_copied(context, task))
    hits = context.desk.recall.search(message.text, 2, floor=RELEVANT)
    records = [
        replace(hit.text, text=f"Record: {clip(hit.text.text, 200)}") for hit in hits if hit.text.origin is Origin.OWNER
    ]
    filled = fill(model, forms.REMINDER, [*records, message])
    # Only a date from a record is taken from the model. Any other doubt about the time is put to the owner.
    looked_up = content_words(filled["when"]) - content_words(message.text)
    if sources := [record for record in records if looked_up and looked_up <= content_words(record.text)]:
        context.view.seen += sources[:1]
    return use(
        context, "remind", when=filled["when"] if sources else message.text, task=_copied(context, filled["task"])
    )


def start_routine(context: Context, _: Model | None) -> Labelled:
    return use(context, "routine", when=context.message.text, request=context.message.text)


def words_shared(context: Context) -> tuple[int, int]:
    """How many of the message's words name one of the owner's reminders, and how many one of their events."""
    desk, wanted = context.desk, naming_words(context.message.text)

    def fit(names: Iterable[str]) -> int:
        return max((len(wanted & content_words(name)) for name in names), default=0)

    return fit(job.text for job in owners_jobs(desk.mind)), fit(Diary(desk.mind, desk.gate, context.change).names())


def _change_reminder_or_event(context: Context, action: str) -> Labelled:
    said, (as_reminder, as_event) = context.message.text, words_shared(context)
    named_kind = {kind for kind, words in _KIND_WORDS.items() if content_words(words) & content_words(said)}
    if len(named_kind) == 1:
        kind = named_kind.pop()
    elif as_reminder != as_event:
        kind = "reminder" if as_reminder > as_event else "event"
    elif context.conversation.topic or not as_event:
        kind = context.conversation.topic.kind if context.conversation.topic else "reminder"
    else:
        raise Unclear("Both a reminder and an event fit. Please say it again, with “reminder” or “event”.")
    tries = [("edit_reminder", {"which": said}), ("edit_calendar", {"title": said})]
    for tool, which in reversed(tries) if kind == "event" else tries:
        with suppress(NothingFits):
            return use(context, tool, action=action, **which, **({"when": said} if action == "move" else {}))
    if action == "move" and context.conversation.topic and (clause := _only_a_new_time(said)):
        for tool, which in tries:
            with suppress(NothingFits):
                return use(context, tool, action=action, **dict.fromkeys(which, "that"), when=clause)
    raise NothingFits(f"I found no reminder or event to {action} by those words, so nothing was changed.")


def _only_a_new_time(said: str) -> str | None:
    """The last clause of "drat, too early, make it noon": the remarks before it name nothing."""
    last = re.split(r"[,;!]|\. ", said.rstrip(".!? "))[-1]
    return None if naming_words(last) else last


def move(context: Context, _: Model | None) -> Labelled:
    return _change_reminder_or_event(context, "move")


def cancel(context: Context, _: Model | None) -> Labelled:
    return _change_reminder_or_event(context, "cancel")


def pause(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_reminder", action="pause", which=context.message.text)


def resume(context: Context, _: Model | None) -> Labelled:
    return use(context, "edit_reminder", action="resume", which=context.message.text)


def add_event(context: Context, model: Model | None) -> Labelled:
    if not (period := find_period(context.message.text, context.change.clock.now(), "ahead")):
        raise NothingFits("When is it? Say it with the day: “add lunch with Sam on Friday at 1 to my calendar”.")
    title = fill(model, forms.EVENT_TITLE, [replace(context.message, text=period.rest)])["title"]
    return use(context, "edit_calendar", action="add", title=_copied(context, title), when=context.message.text)


def remember(context: Context, model: Model | None) -> Labelled:
    """If the model's wording cannot be trusted, the owner's own is kept."""
    message, last = context.message, context.last_reply
    proposed = [replace(last, text=f"Proposed: {clip(last.text, 600)}")] if last and last.text else []
    context.asked_to_keep = True
    fact = fill(model, forms.FACT, [*proposed, message])["fact"]
    with suppress(NothingFits):
        return use(context, "remember", fact=fact)
    if proposed and content_words(fact) & content_words(proposed[0].text) - content_words(message.text):
        raise NothingFits("I am not sure what to keep, so I have saved nothing. Say: remember that ...")
    return keep(context, message)


def correct(context: Context, model: Model | None) -> Labelled:
    message, last = context.message, context.last_reply
    about = f"{message.text} {clip(last.text, 200)}" if last else message.text
    hits = context.desk.recall.search(about, 1, filters=Filters(path=MEMORY), floor=RELEVANT)
    if not hits:
        raise NothingFits("I hold no fact on that, so nothing was changed. To keep one, say: remember that ...")
    old = hits[0].text
    shown = [derive(f"Saved: {old.text}", old), message]
    with suppress(NothingFits):
        return use(context, "correct", old=old.text, new=fill(model, forms.CORRECTION, shown)["fact"])
    swap = fill(model, forms.SWAP, shown)
    with suppress(NothingFits):
        return use(context, "correct", old=old.text, new=old.text.replace(swap["wrong"] or "\0", swap["right"], 1))
    raise NothingFits("I could not tell what to change, so I changed nothing. Say: remember that ...")
