"""Applies the owner's correction of a label: to that text from now on, and to what is already stored."""

from nightdesk.errors import UsageError
from nightdesk.memory.marking import Switch
from nightdesk.privacy.corrections import correct, wording
from nightdesk.privacy.patterns import plain
from nightdesk.privacy.secrets import find_secrets, mask
from nightdesk.store.mind import Mind


def relabel(mind: Mind, switch: Switch, text: str, private: bool) -> int:
    """Returns how many stored entries were switched."""
    if not (words := wording(plain(text))):
        raise UsageError("Give the text whose label is wrong, as it was written.")
    if not private and find_secrets(text):
        raise UsageError(
            "That holds a password or a key, which a correction would store. Add #public to one message instead."
        )
    same = [entry for entry in switch.entries if wording(plain(entry.text)) == words]
    chosen = [entry for entry in same if not switch.refusal(entry, private)]
    with mind.change(f"Label a text {'private' if private else 'public'}") as change:
        correct(change, mask(text), private)
        return len(switch.turn(change, chosen, private).refs) if chosen else 0
