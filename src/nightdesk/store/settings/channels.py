"""Settings for chat from a phone: one section for each channel."""

import hashlib
import re
from dataclasses import dataclass, field, fields
from typing import ClassVar

from nightdesk.store.settings import setting

MATRIX_USER = r"@[^\s:]+:[\w.:\[\]-]+"


@dataclass(frozen=True)
class Admission:
    """What every channel's section has."""

    TOKEN: ClassVar[str]  # the variable that holds its token

    owner: str = setting(
        "", "Your own user id there, which `channel add` fills in. While it is empty, nobody is let in."
    )
    groups: tuple[str, ...] = setting((), "The ids of the groups in which it answers when it is addressed.")


@dataclass(frozen=True)
class TelegramSettings(Admission):
    TOKEN = "TELEGRAM_BOT_TOKEN"

    trusted: bool = setting(False, "Whether private text may be sent to you there, though Telegram can read it.")
    api: str = setting("https://api.telegram.org", "The Bot API's server. The token is in TELEGRAM_BOT_TOKEN.")

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[0-9]*", self.owner):
            raise ValueError("`owner` is your numeric user id, not your name. `channel add telegram` finds it.")
        if not all(re.fullmatch(r"-[0-9]+", group) for group in self.groups):
            raise ValueError("`groups` lists negative numbers, such as [-1001234]. Say /allow in a group to add it.")


@dataclass(frozen=True)
class MatrixSettings(Admission):
    TOKEN = ""  # none, since a token is of no use without the keys that were made with it

    homeserver: str = setting("", "The server of the assistant's own account, which `channel add matrix` fills in.")

    def __post_init__(self) -> None:
        if self.owner and not re.fullmatch(MATRIX_USER, self.owner):
            raise ValueError('`owner` is your whole Matrix id, in quotes, such as "@ada:example.org".')
        if not all(re.fullmatch(r"!\S+", group) for group in self.groups):
            raise ValueError('`groups` lists ids of rooms, in quotes, such as ["!abc:example.org"]. !allow adds one.')


@dataclass(frozen=True)
class ChannelSettings:
    telegram: TelegramSettings = field(default_factory=TelegramSettings)
    matrix: MatrixSettings = field(default_factory=MatrixSettings)

    @property
    def sections(self) -> dict[str, Admission]:
        return {spec.name: getattr(self, spec.name) for spec in fields(self)}

    @property
    def paired(self) -> list[str]:
        """The names of the channels that have an owner."""
        return [name for name, section in self.sections.items() if section.owner]

    def group_of(self, conversation: str) -> tuple[str, str] | None:
        """The channel and chat of a group's conversation, while that group is allowed."""
        allowed = ((name, chat) for name in self.paired for chat in self.sections[name].groups)
        return next((group for group in allowed if group_conversation(*group) == conversation), None)


def group_conversation(channel: str, chat: str) -> str:
    """The id of a group's conversation, such as telegram-group-500. A chat's id that is no number is hashed."""
    number = re.fullmatch(r"-([0-9]{1,20})", chat)
    return f"{channel}-group-{number[1] if number else hashlib.sha256(chat.encode()).hexdigest()[:16]}"
