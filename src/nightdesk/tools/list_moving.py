"""Moves items to another list, with their dates and labels. To move them all is to rename the list."""

from dataclasses import replace

from nightdesk.errors import UsageError
from nightdesk.memory import lists
from nightdesk.memory.list_names import bare_name
from nightdesk.memory.lists import Item, ListFile
from nightdesk.privacy.labels import OWN_WORDS, Labelled, Origin, derive, guessed_from, origin_of
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.list_adding import listed
from nightdesk.tools.list_ticking import choose
from nightdesk.tools.list_view import Lists
from nightdesk.tools.tool import Context, Topic


def move(context: Context, words: str, where: str, to: str) -> Labelled:
    if context.group:
        raise NotInAGroup("I cannot move items to another list in a group.")
    view, change = Lists(context), context.change
    if not (name := view.name_from(to)):
        raise UsageError("Nothing was moved: `to` must name the other list.")
    chosen, unknown = choose(context, view, words, where, remove=True)
    sources, target = list(dict.fromkeys(file for file, _ in chosen)), view.called_or_new(name)
    if target in sources:  # "hardware store" fits "hardware", but is meant as its new name
        target = ListFile.new(bare_name(name))
    if target in sources:
        raise UsageError(f"Nothing was moved: that is on {target.title} already.")
    is_new, parts = not change.read(target.path), []
    for file in sources:
        picked = [item for own, item in chosen if own == file]
        items = [item for item in view.items(file) if any(_is_within(item, each) for each in picked)]
        said = f"Moved from {file.title} to {target.title}: {listed([item.text for item in items])}."
        receipt = view.labelled(said, [file, target], items)
        for item, label in [(item, _label(view, file, item)) for item in items]:
            _put(context, target, item, label)
        for item in reversed(picked):
            lists.remove_item(change, item)
        is_bare = change.read(file.path).strip().casefold() == file.heading.strip().casefold()
        if is_new and is_bare and file.path.startswith(f"{lists.FOLDER}/"):
            change.delete(file.path)
            receipt = replace(receipt, text=f"{said} The old list is gone.")
        parts.append(receipt)
    parts += [context.derived(f"Not found: {listed(unknown)}.")] * bool(unknown)
    context.conversation.topic = Topic("list", target.name)
    return context.did(derive(" ".join(part.text for part in parts), *parts))


def _is_within(item: Item, parent: Item) -> bool:
    return item.entry.path == parent.entry.path and parent.start <= item.start < parent.stop


def _label(view: Lists, file: ListFile, item: Item) -> Labelled:
    """What its old place gave it is written beside it, and it comes from what the old line came from."""
    label, entry = view.labelled(item.text, [file], [item]), item.entry
    origin = Origin.OUTSIDE if label.origin is Origin.OUTSIDE else origin_of(entry)
    sources = (*entry.sources, *(ref for ref in label.sources if ref != entry.ref))
    return replace(
        label,
        origin=origin,
        sources=sources or (entry.ref,) * (origin is not Origin.OWNER),
        rests_on=(guessed_from(entry) or (OWN_WORDS,)) * label.guessed,
    )


def _put(context: Context, file: ListFile, item: Item, label: Labelled) -> None:
    def same() -> list[Item]:
        return [each for each in lists.read_items(file.path, context.change.read(file.path)) if each.text == item.text]

    if not any((each.done, each.due) == (item.done, item.due) for each in same()):
        lists.add_item(context.change, file, label, item.due)
        if item.done:
            lists.set_done(context.change, same()[-1], True)
