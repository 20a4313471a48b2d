"""Who is let in, and under what name."""

import hashlib
import re

from nightdesk.channels.protocol import Inbound
from nightdesk.store.records import OWNER
from nightdesk.store.settings.channels import Admission


def is_let_in(settings: Admission, message: Inbound) -> bool:
    """The owner in a direct chat, and anybody who addresses the assistant in an allowed group."""
    if not settings.owner:
        return False
    if message.direct:
        return message.sender == settings.owner
    is_heard = message.chat in settings.groups and message.addressed and not message.forwarded
    return is_heard or allows_its_group(settings, message)


def allows_its_group(settings: Admission, message: Inbound) -> bool:
    return not (message.direct or message.forwarded) and message.sender == settings.owner and message.text == "/allow"


def speaker_of(settings: Admission, message: Inbound) -> str:
    """A guest's name ends in a digest of their id, so that no chosen name passes for the owner or another guest."""
    if message.sender == settings.owner:
        return OWNER
    name = re.search(r"[^\W\d_][^\W_]{0,19}", message.name)
    return f"{name[0] if name else 'guest'}-{hashlib.sha256(message.sender.encode()).hexdigest()[:4]}"
