"""What guests may do in a group."""

from dataclasses import dataclass

from nightdesk.store.settings import setting


@dataclass(frozen=True)
class GroupSettings:
    reminders: int = setting(20, "The most reminders that one group may have waiting.")
    list_items: int = setting(200, "A group can add nothing to a shared list in which it sees this many open items.")
