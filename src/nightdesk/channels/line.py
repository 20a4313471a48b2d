"""One open channel in the daemon, with a thread each to receive, to download, to send and to show typing."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from nightdesk.agenda.channel_health import note_health
from nightdesk.channels.mail import Mail
from nightdesk.channels.protocol import Channel
from nightdesk.channels.receiving import fetch_attachments, receive
from nightdesk.channels.sending import pause_after, send_due
from nightdesk.errors import NightdeskError, explain
from nightdesk.notices import warn
from nightdesk.store.mind import Mind

_PAUSE_SECONDS = 0.1
_NOTE_EVERY_SECONDS = 60
_TYPING_SECONDS = 4


def cause_of(error: Exception) -> str:
    """An unforeseen error's own words could hold a token or a message, so only its kind is told."""
    if isinstance(error, NightdeskError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return explain(error, "the mind's folder")
    return f"Nightdesk failed in a way that it did not foresee ({type(error).__name__})."


class Line:
    def __init__(self, mind: Mind, name: str, channel: Channel) -> None:
        self._mind, self._name, self._channel, self._mail = mind, name, channel, Mail(mind)
        self._closed, self._sending = threading.Event(), threading.Lock()
        self._noted_at = -float(_NOTE_EVERY_SECONDS)
        self._typed_at: dict[str, float] = {}
        note_health(mind, name, heard=0, receiving="")
        self._news = {step: threading.Event() for step in (self._receive, self._send, self._fetch, self._show_typing)}
        for step in self._news:
            threading.Thread(target=self._repeat, args=(step,), daemon=True).start()

    def wake(self) -> None:
        """The mail has changed."""
        for news in self._news.values():
            news.set()

    def close(self) -> None:
        """Waits for a send, which would otherwise be made again. A poll is left to run out."""
        self._closed.set()
        self.wake()
        with self._sending:
            self._channel.close()

    def _repeat(self, step: Callable[[], bool]) -> None:
        """`step` says whether it has more to do. If not, it rests until it is woken."""
        failures, pause = 0, 0.0
        while not self._closed.wait(pause):
            try:
                self._news[step].clear()
                if not step() and not self._closed.is_set():
                    self._news[step].wait()
                failures, pause = 0, _PAUSE_SECONDS
            except Exception as error:  # a dead thread would be a silent channel
                if self._closed.is_set():
                    return
                if not failures:
                    warn(f"{self._name}: {cause_of(error)}")
                failures, pause, self._noted_at = (
                    failures + 1,
                    pause_after(failures, error),
                    -float(_NOTE_EVERY_SECONDS),
                )
                with suppress(NightdeskError, OSError):
                    part = "receiving" if step == self._receive else "sending"
                    note_health(self._mind, self._name, **{part: cause_of(error)})

    def _receive(self) -> bool:
        receive(self._mind, self._name, self._channel)
        if time.monotonic() - self._noted_at >= _NOTE_EVERY_SECONDS and not self._closed.is_set():
            note_health(self._mind, self._name, heard=self._mind.clock.now().timestamp(), receiving="")
            self._noted_at = time.monotonic()
        return True

    def _send(self) -> bool:
        with self._sending:
            if not self._closed.is_set():
                send_due(self._mind, self._name, self._channel)
        return bool(self._mail.outbox(self._name))

    def _fetch(self) -> bool:
        fetch_attachments(self._mind, self._name, self._channel)
        return False

    def _show_typing(self) -> bool:
        chats = {each.message.chat for each in self._mail.received() if each.message.channel == self._name}
        self._typed_at = {chat: at for chat, at in self._typed_at.items() if time.monotonic() - at < _TYPING_SECONDS}
        for chat in chats - self._typed_at.keys():
            self._typed_at[chat] = time.monotonic()
            with suppress(NightdeskError):
                self._channel.typing(chat)
        return bool(chats)
