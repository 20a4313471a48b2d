"""Who speaks in a conversation, and who hears it."""

import re
from dataclasses import replace
from enum import StrEnum

from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Labelled, Origin, origin_of
from nightdesk.store.records import OWNER, Entry


class Audience(StrEnum):
    OWNER = "owner"  # alone, so the whole mind may be drawn on
    GROUP = "group"  # others hear too, so nothing of the owner's is, but the lists that they have shared


def with_speaker(speaker: str, said: Labelled) -> Labelled:
    """A group's message as a model reads it. Every line is named, so that none can pass for someone else's."""
    name = "Your owner" if speaker == OWNER else speaker
    return replace(said, text="\n".join(f"{name}: {line}" for line in said.text.splitlines() if line.strip()))


def check_speaker(name: str) -> None:
    """Anyone but the owner needs a name that no log line could be mistaken by."""
    is_outsider = origin_of(Entry("", 0, 0, "", speaker=name)) is Origin.OUTSIDE
    if name != OWNER and not (is_outsider and re.fullmatch(r"[^\W\d][\w.-]{0,39}", name)):
        raise UsageError(f"{name!r} cannot be a speaker's name. Give one word that is the person's own name.")
