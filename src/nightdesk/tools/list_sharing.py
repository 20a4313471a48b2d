"""Shares a list with a group, and takes it back. Only the owner's command comes here."""

from dataclasses import replace

from nightdesk.conversations.audience import Audience
from nightdesk.conversations.conversation import Conversation, is_a_groups
from nightdesk.errors import UsageError
from nightdesk.memory.list_sharing import groups_in, set_shared
from nightdesk.memory.lists import SCRATCHPAD_LIST, ListFile, read_items
from nightdesk.store.mind import Mind
from nightdesk.store.settings.channels import group_conversation
from nightdesk.tools.list_view import Lists
from nightdesk.tools.tool import Context


def share(context: Context, name: str, group: str) -> tuple[ListFile, str]:
    """The list, and a receipt that says how much of it the group will not see."""
    desk = context.desk
    file, group = _named(Lists(context), name), _conversation_of(desk.mind, group)
    if not is_a_groups(desk.mind, group):
        known = ", ".join(_allowed(desk.mind).values()) or "none yet. Say /allow in one"
        raise UsageError(f"{group!r} is no group's conversation. The allowed groups are: {known}.")
    view = Lists(replace(context, conversation=Conversation(group, Audience.GROUP)))
    if file == SCRATCHPAD_LIST or view.name_label(file).private:
        raise UsageError(f"{file.path} is private as a whole, so it was not shared. Share another list.")
    set_shared(context.change, file, group, True)
    items = [item for item in read_items(file.path, context.change.read(file.path)) if not item.done]
    hidden = sum(bool(desk.gate.objection(view.labelled(item.text, [], [item]))) for item in items)
    receipt = f"Shared {file.title} ({file.path}) with {group}, who can read it, add to it and tick items off."
    return file, receipt + f" Private items that stay out: {hidden}." * bool(hidden)


def unshare(context: Context, name: str, group: str) -> tuple[ListFile, str]:
    """With no group named, from all of them."""
    file = _named(Lists(context), name)
    groups = groups_in(context.change.read(file.path))
    if group:
        groups = [each for each in groups if each == _conversation_of(context.desk.mind, group)]
    if not groups:
        raise UsageError(f"{file.path} is not shared{f' with {group}' if group else ''}. `list` shows what is.")
    for each in groups:
        set_shared(context.change, file, each, False)
    return file, f"Stopped sharing {file.title} with {', '.join(groups)}."


def _named(view: Lists, name: str) -> ListFile:
    if not (file := view.called(name)):
        raise UsageError("There is no list of that name. Add an item to start one.")
    return file


def _allowed(mind: Mind) -> dict[str, str]:
    """The conversation of each group in the settings, by its chat's id."""
    sections = mind.settings.channels.sections
    return {chat: group_conversation(name, chat) for name in sections for chat in sections[name].groups}


def _conversation_of(mind: Mind, group: str) -> str:
    """`group` is a conversation's id, a chat's id as in the settings, or nothing where there is only one group."""
    allowed = _allowed(mind)
    if not group and len(allowed) != 1:
        raise UsageError(f"Name the group: list share NAME {'|'.join(allowed.values()) or 'GROUP'}")
    return allowed.get(group, group) if group else next(iter(allowed.values()))
