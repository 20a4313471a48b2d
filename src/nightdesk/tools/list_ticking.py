"""Ticks items off a list, or removes them, by the owner's loose words."""

import re
from collections.abc import Sequence

from nightdesk.memory import lists
from nightdesk.memory.list_matching import Named, named_items
from nightdesk.memory.list_names import name_in
from nightdesk.memory.lists import Item, ListFile
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.list_adding import POINTS_BACK, listed
from nightdesk.tools.list_view import Lists
from nightdesk.tools.tool import Context, NothingFits, Topic

_MOST_OPTIONS = 9


def candidates(view: Lists, files: Sequence[ListFile], done: bool = False) -> list[tuple[ListFile, Item]]:
    return [(file, item) for file in files for item in view.items(file) if item.done == done]


def finish(context: Context, words: str, where: str = "", remove: bool = False) -> Labelled:
    """Ticks off or removes the items that the words name, in the list that `where` or the words name, or in any."""
    if remove and context.by_guest:
        raise NotInAGroup("Only my owner can remove items. You can tick them off.")
    view = Lists(context)
    chosen, unknown = choose(context, view, words, where, remove)
    for _, item in chosen:
        if remove:
            lists.remove_item(context.change, item)
        else:
            lists.set_done(context.change, item, True)
    context.conversation.topic = Topic("list", chosen[-1][0].name)
    parts = []
    for each in dict.fromkeys(own for own, _ in chosen):
        items = [item for own, item in chosen if own == each]
        said = f"{'Removed from' if remove else 'Ticked off'} {each.title}: {listed([item.text for item in items])}."
        parts.append(view.labelled(said, [each], items))
    if unknown and words != context.message.text:
        parts.append(context.derived(f"Not found: {listed(unknown)}."))
    return context.did(derive(" ".join(part.text for part in parts), *parts))


def choose(
    context: Context, view: Lists, words: str, where: str, remove: bool
) -> tuple[list[tuple[ListFile, Item]], list[str]]:
    """The items that the words name, and the words that name none."""
    words = words[:5000]
    name = view.name_from(where) if where.strip() else None
    file = view.called(name) if name else _spoken_of(view, words)
    pool = candidates(view, [file] if file else view.every())
    named = _named(context, words, file, pool, remove)
    if not named.found and file and not named.everything and not named.finished_ones and not _is_explicit(context):
        named = _named(
            context, words, None, pool := candidates(view, view.every()), remove
        )  # the list was only a guess
    if named.found and not (named.everything and not named.unknown):
        chosen = [_one_of(context, view, [pool[at] for at in tied]) for tied in named.found]
    elif name and not file:
        raise NothingFits("There is no list of that name.")
    else:
        chosen = _unnamed(context, view, file, words, remove)
        named.unknown = []
    return list(dict.fromkeys(chosen)), named.unknown


def _is_explicit(context: Context) -> bool:
    """A small model may name any list, but the owner or a program means the one that they name."""
    return not context.in_chat or name_in(context.message.text) is not None


def _spoken_of(view: Lists, words: str) -> ListFile | None:
    return view.called(name) if (name := name_in(words)) else None


def _named(
    context: Context, words: str, file: ListFile | None, pool: Sequence[tuple[ListFile, Item]], remove: bool
) -> Named:
    return named_items(without_list(words, file), [item.text for _, item in pool], remove, lambda: context.desk.encoder)


def without_list(words: str, file: ListFile | None) -> str:
    """The words without "off the shopping list", whose name may be a word of some item too."""
    own = re.escape(file.name) + "|" if file else ""
    usual = rf"(?:{own}shopping|groceries|to[ -]?dos?|tasks|scratchpad)(?=\W*$)"
    return re.sub(
        rf"(?i)\b(?:the|my|our) (?:(?:(?!off |from |on )[\w'-]+ ){{0,3}}list\b(?: for [\w ]+$)?|{usual})", "", words
    )


def _one_of(context: Context, view: Lists, tied: Sequence[tuple[ListFile, Item]]) -> tuple[ListFile, Item]:
    if len({file for file, _ in tied}) > 1:
        tied = [pair for pair in tied if pair[0] == view.topic] or tied
    options = {f"{item.text} ({file.name})": (file, item) for file, item in tied}
    if len(options) > _MOST_OPTIONS:
        raise NothingFits("Several items fit. Name the one that you mean.")
    if len(options) > 1:  # the question quotes them
        context.view.seen.append(view.labelled("", [file for file, _ in tied], [item for _, item in tied]))
    return view.answers.choose("Which one?", options)


def _unnamed(
    context: Context, view: Lists, file: ListFile | None, words: str, remove: bool
) -> list[tuple[ListFile, Item]]:
    """For words that name no open item: "everything", "the ticked ones", "that", or an item that is ticked already."""
    file = file or (view.called(name) if (name := view.name_from(f"what {words}?")) else None)
    done, home = candidates(view, [file] if file else view.every(), done=True), file or view.topic
    pool = candidates(view, [home] if home else [])
    named = _named(context, words, home, pool, remove)
    if remove and named.finished_ones and not named.unknown and not named.spared:
        if chosen := [pair for pair in done if pair[0] == home or not home]:
            return chosen
        raise NothingFits("Nothing is ticked off there.")
    if named.everything and not named.unknown:
        chosen = [pair for at, pair in enumerate(pool) if at not in named.spared]
        if named.unclear_exception:
            raise NothingFits("I could not tell which items should stay, so nothing was changed.")
        if chosen := chosen + [pair for pair in done if remove and pair[0] == home]:
            return chosen
        raise NothingFits("That list has no open items." if home else "Which list? Say its name.")
    if found := _named(context, words, file, done, remove).found:
        if remove:
            return [_one_of(context, view, [done[at] for at in tied]) for tied in found]
        raise NothingFits("That is ticked off already.")
    if pool and named.sure and not named.unknown and POINTS_BACK.search(words):
        return [_one_of(context, view, pool)]
    raise NothingFits("No open item fits that, so nothing was changed.")
