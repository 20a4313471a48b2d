"""What a channel does, and what it is given.

A channel is the module `channels/NAME.py`, with a section NAME in `store/settings/channels.py`. The module has
`open_channel(mind) -> Channel`, and `prepare(mind, dialogue, code)`, which asks for the account, keeps its token with
`tokens.py`, and tells the owner how to send the code, if there is one. The core decides who is let in, stores, splits,
retries and keeps the ledger.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal, Protocol, cast

from nightdesk.errors import NightdeskError
from nightdesk.store.mind import Mind


@dataclass(frozen=True)
class Attachment:
    name: str
    handle: str  # whatever `download` needs
    is_voice: bool = False  # spoken by the sender, and so their message


@dataclass(frozen=True)
class Inbound:
    channel: str
    id: str  # the same whenever this message is received again
    sender: str  # as in the setting `owner`
    chat: str  # as in the setting `groups`
    text: str  # without the mention. A pressed button arrives as its typed form.
    name: str = ""  # what the sender calls themselves, which proves nothing
    direct: bool = True  # nobody but the sender and the assistant is in the chat
    addressed: bool = True  # in a group: it mentions the assistant, or replies to it
    forwarded: bool = False  # its words are somebody else's
    attachments: tuple[Attachment, ...] = ()


@dataclass(frozen=True)
class Button:
    label: str
    typed: str  # the message that does the same, in at most 64 bytes. A channel without buttons shows this.


@dataclass(frozen=True)
class Style:
    kind: Literal["bold", "italic", "strikethrough", "code", "pre", "blockquote"]
    start: int  # indexes into the text
    end: int


@dataclass(frozen=True)
class Outbound:
    id: str  # the same at every attempt
    chat: str
    text: str  # plain, and never to be read as markup
    styles: tuple[Style, ...] = ()
    buttons: tuple[Button, ...] = ()


class Unreachable(NightdeskError):
    """It may work later. The message is shown as the channel's health, so it holds no token and nothing that was said."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Refused(NightdeskError):
    """This chat or file cannot be had until somebody changes something, as when the bot is blocked."""


class Channel(Protocol):
    """One thread receives while others send and download. Each method may raise Unreachable or Refused.

    A channel is healthy for as long as `receive` keeps returning. Only one process has it open.
    """

    limit: int  # of one message, in UTF-16 units

    def receive(self) -> list[Inbound]:
        """Waits under a minute. Gives the same messages again, even after a restart, until they are confirmed."""

    def confirm(self) -> None:
        """What `receive` last gave is stored."""

    def send(self, message: Outbound) -> None: ...

    def typing(self, chat: str) -> None:
        """Shows for about five seconds."""

    def download(self, attachment: Attachment) -> bytes: ...

    def owners_chat(self) -> str | None:
        """Where reminders go, if that is known yet."""

    def may_carry_private(self, chat: str) -> bool:
        """Whether, at this moment, only the chat's members can read it. Asked before each private message."""

    def close(self) -> None: ...


@dataclass(frozen=True)
class Dialogue:
    """The terminal of `channel add`."""

    say: Callable[[str], None]
    ask: Callable[[str], str]
    ask_secret: Callable[[str], str]


class ChannelModule(Protocol):
    def open_channel(self, mind: Mind) -> Channel: ...

    def prepare(self, mind: Mind, dialogue: Dialogue, code: str) -> None: ...


def module_of(channel: str) -> ChannelModule:
    return cast(ChannelModule, import_module(f"nightdesk.channels.{channel}"))
