"""The limits of a turn in a group: its tools, and what it may be told of a failure."""

from nightdesk.errors import NightdeskError, UsageError, explain
from nightdesk.notices import warn

# Each of these keeps to what the group has: the lists shared with it, and its own reminders.
GROUP_TOOLS = ("show_list", "edit_list", "remind", "reminders", "edit_reminder")


class NotInAGroup(UsageError):
    """The request is plain, and a group may not have it."""


def fit_for_a_group(error: Exception) -> NightdeskError:
    """A fault in the request is the group's own. Any other cause may name the owner's files, models or spending."""
    if isinstance(error, UsageError):
        return error
    warn(f"A turn in a group failed: {explain(error) if isinstance(error, OSError) else error}")
    plain = NightdeskError("I could not do that just now.")
    plain.exit_status = getattr(error, "exit_status", plain.exit_status)
    return plain
