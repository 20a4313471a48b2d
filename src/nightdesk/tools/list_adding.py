"""Adds items to a list. The receipt is made from what the file then says."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime

from nightdesk.errors import UsageError
from nightdesk.language.words import content_words, stem
from nightdesk.memory import lists
from nightdesk.memory.list_items import is_task, split_items
from nightdesk.memory.list_names import SHOPPING, TO_DO, kind_of
from nightdesk.memory.lists import ListFile
from nightdesk.privacy.labels import Labelled, derive, kept_private
from nightdesk.privacy.secrets import mask
from nightdesk.store.markup import split_marks, tidy
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.list_view import Lists
from nightdesk.tools.tool import Context, NothingFits, Topic

MOST_ITEMS, LONGEST_ITEM = 100, 500
POINTS_BACK = re.compile(r"\b(?:it|that|this|them|those|these)\b(?: one| too)?", re.I)
_DEADLINE = re.compile(r"(?:^|,? \(?)(?:due(?: by| on)?:?|by|before|(?<!for )(?=(?:today|tomorrow)$))\b ?", re.I)
_TO_BUY = re.compile(r"(?:buy|get|pick up) (?:some |more )*(?!rid |back |the .* \w+ed$)", re.I)


def due_day(words: str, now: datetime, only: bool = False) -> date | None:
    """The last day of the period that the words name. With `only`, they may hold nothing else."""
    from nightdesk.agenda.periods import find_period

    period = find_period(re.sub(r"(?i)^(?:(?:due|by|before|for|until) )+", "", words.strip()), now, "ahead")
    return period.last_day if period and not (only and content_words(period.rest)) else None


def _with_deadline(text: str, now: datetime) -> tuple[str, date | None]:
    for found in _DEADLINE.finditer(text):
        if day := due_day(text[found.end() :].rstrip(")"), now, only=True):
            return text[: found.start()], day
    return text, None


def _key(text: str) -> list[str]:
    words = re.findall(r"[^\W_]+", text.casefold())
    return [stem(word) for word in words if word not in ("a", "an", "the", "some", "my")] or [text]


def listed(texts: Sequence[str]) -> str:
    joint = "; " if any("," in text for text in texts) else ", "
    return joint.join(texts)


def add(context: Context, words: str, where: str | ListFile = "", due: date | None = None) -> Labelled:
    """`where` is a list, its name, a message that may name one, or nothing."""
    view, now = Lists(context), context.change.clock.now()
    if len(words) > MOST_ITEMS * LONGEST_ITEM:
        raise UsageError(f"Nothing was added: give at most {MOST_ITEMS} items, of {LONGEST_ITEM} characters each.")
    words, marked = split_marks(mask(tidy(words)))
    name = view.name_from(where, split_items(words)) if isinstance(where, str) and where.strip() else None
    target = where if isinstance(where, ListFile) else view.called_or_new(name) if name else None
    titles = target is not None and kind_of(target.name) in ("reading", "watch", None)
    wanted: list[tuple[str, date | None]] = []
    for part in split_items(words, titles):
        text, day = _with_deadline(part, now)
        if not text and wanted:  # "call the bank, by Friday"
            wanted[-1] = (wanted[-1][0], day)
        elif any(map(str.isalnum, text)) and not POINTS_BACK.fullmatch(text):
            wanted.append((text, day or due))
    if not wanted:
        raise NothingFits("What should I add? Name the items.")
    if len(wanted) > MOST_ITEMS or any(len(text) > LONGEST_ITEM for text, _ in wanted):
        raise UsageError(f"Nothing was added: give at most {MOST_ITEMS} items, of {LONGEST_ITEM} characters each.")
    files = [target or _home_for(view, text) for text, _ in wanted]
    if context.group:
        _check_room(context, view, files)
    outcomes: dict[tuple[str, ListFile], list[list[str]]] = {}
    for file, (text, day) in zip(files, wanted, strict=True):
        if kind_of(file.name) == SHOPPING and (verb := _TO_BUY.match(text)):
            text = text[verb.end() :]
        label = _label(context, text)
        outcome = _put(context, view, file, kept_private(label, marked), day)
        if not any(_key(text) in keys for (_, other), keys in outcomes.items() if other == file):
            outcomes.setdefault((outcome, file), []).append(_key(text))
    context.conversation.topic = Topic("list", files[-1].name)
    parts = []
    for (outcome, file), keys in outcomes.items():
        there = {tuple(_key(item.text)): item for item in view.items(file) if not item.done}
        items = [there[tuple(key)] for key in keys if tuple(key) in there]
        texts = [item.text + item.due_note(now.date()) for item in items]
        # An outsider's item can be hidden from them by the place where it lands.
        said = f"{outcome} {file.title}: {listed(texts)}." if texts else f"{outcome} {file.title}."
        parts.append(view.labelled(said, [file], items))
    return context.did(derive(" ".join(part.text for part in parts), *parts))


def _check_room(context: Context, view: Lists, files: Sequence[ListFile]) -> None:
    """`files` has one entry for each new item."""
    most = context.desk.mind.settings.groups.list_items
    for file in set(files):
        if sum(not item.done for item in view.items(file)) + files.count(file) > most:
            raise NotInAGroup(f"Nothing was added: {file.title} may hold {most} open items. Tick some off first.")


def _home_for(view: Lists, text: str) -> ListFile:
    if view.is_a_groups and len(view.kept) == 1:
        return view.kept[0]
    topic, task = view.topic, is_task(text) and not _TO_BUY.match(text)
    if topic and not (task and kind_of(topic.name) == SHOPPING):
        return topic
    return view.called_or_new(TO_DO if task else SHOPPING)


def _label(context: Context, text: str) -> Labelled:
    """Words from the message carry nothing else that the model has read."""
    typed = set(re.findall(r"\w+", text.casefold())) <= set(re.findall(r"\w+", context.message.text.casefold()))
    return replace(context.message, text=text) if typed else context.derived(text)


def _put(context: Context, view: Lists, file: ListFile, text: Labelled, due: date | None) -> str:
    same = sorted((item for item in view.items(file) if _key(item.text) == _key(text.text)), key=lambda i: i.done)
    if not same:
        lists.add_item(context.change, file, text, due)
        return "Added to"
    item = same[0]
    redated = due != item.due and bool(due or item.done)
    if redated:
        lists.set_due(context.change, item, due)
    if item.done:
        lists.set_done(context.change, item, False)
    return "Added back to" if item.done else "Changed the date on" if redated else "Already on"
