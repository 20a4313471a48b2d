"""Messages that wait for an answer, and letters that wait to be sent.

They share one file of run state, so that answering is one atomic step, and `forget` finds both. A text is dropped
as soon as it has been answered or sent; only its key stays.
"""

import hashlib
import shutil
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from nightdesk.agenda.channel_health import MAIL
from nightdesk.channels.protocol import Attachment, Button, Inbound, Style
from nightdesk.privacy.labels import Labelled, kept_private
from nightdesk.store.files import stamp
from nightdesk.store.mind import Mind

_KEYS_KEPT = 1000


@dataclass(frozen=True)
class Received:
    message: Inbound
    secure: bool  # its chat could carry private text when it came
    tries: int = 0  # at answering it
    fetched: bool = True  # its attachments are on disk
    trouble: str = ""  # why they are not

    @property
    def key(self) -> str:
        return key_of(self.message.channel, self.message.id)


@dataclass(frozen=True)
class Letter:
    text: Labelled
    instead: str = ""  # what is sent where the text is private and may not go. It holds nothing of the mind.
    styles: tuple[Style, ...] = ()
    buttons: tuple[Button, ...] = ()
    buttons_need_text: bool = True  # nothing is to be approved unseen
    notice: str = ""  # the key of the inbox message that counts as read once this is sent
    harmless: Labelled | None = None  # a part of a private text, which goes in place of `instead`


@dataclass(frozen=True)
class Posted:
    key: str
    channel: str
    chat: str  # empty for the owner's, wherever that is when it is sent
    letter: Letter
    done: tuple[str, ...] = ()  # the parts that are sent, and what is in the ledger
    failures: int = 0
    retry_at: float = 0
    at: float = 0  # when it was posted
    judged_with: str = ""  # the version of the notes by which it was last judged again


def key_of(channel: str, name: str) -> str:
    return f"{channel}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:12]}"


class Mail:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def version(self) -> object:
        return stamp(self._mind.state_dir / f"{MAIL}.json")

    def store(self, arrivals: Sequence[Received]) -> None:
        """A message that was stored before is passed over."""
        with self._editing() as mail:
            for each in arrivals:
                if _is_new(mail, each.key):
                    mail["received"].append(asdict(each) | self._stamps(each.key, each.message.channel))

    def pass_over(self, messages: Sequence[Inbound]) -> None:
        with self._editing() as mail:
            mail["keys"] += [key_of(message.channel, message.id) for message in messages]

    def received(self) -> list[Received]:
        return [_received(record) for record in self._mind.state.read(MAIL, {}).get("received", [])]

    def answered(self, received: Received, letters: Sequence[Letter]) -> None:
        message = received.message
        with self._editing() as mail:
            mail["received"] = [record for record in mail["received"] if record["key"] != received.key]
            for number, letter in enumerate(letters):
                mail["outbox"].append(
                    self._record(Posted(f"{received.key}-{number}", message.channel, message.chat, letter))
                )
        self.drop_unused_files()

    def post(self, channel: str, chat: str, name: str, letter: Letter) -> None:
        """Once for each name."""
        with self._editing() as mail:
            if _is_new(mail, key := key_of(channel, name)):
                mail["outbox"].append(self._record(Posted(key, channel, chat, letter)))

    def outbox(self, channel: str) -> list[Posted]:
        records = self._mind.state.read(MAIL, {}).get("outbox", [])
        return [_posted(record) for record in records if record["channel"] == channel]

    def update(self, key: str, **fields: object) -> None:
        """Nothing happens if `forget` has taken it meanwhile."""
        with self._editing() as mail:
            for record in (*mail["received"], *mail["outbox"]):
                if record["key"] == key:
                    record.update(fields)

    def withhold(self, key: str) -> None:
        """Makes a waiting letter private."""
        with self._editing() as mail:
            for letter in (record["letter"] for record in mail["outbox"] if record["key"] == key):
                letter.update(text=kept_private(Labelled.from_json(letter["text"])).to_json(), harmless=None)

    def remove(self, posted: Posted) -> None:
        with self._editing() as mail:
            mail["outbox"] = [record for record in mail["outbox"] if record["key"] != posted.key]

    def keep_only(self, channels: Collection[str]) -> None:
        if self.version():
            with self._editing() as mail:
                for box in ("received", "outbox"):
                    mail[box] = [record for record in mail[box] if record["channel"] in channels]
            self.drop_unused_files()

    def files_of(self, received: Received) -> list[Path]:
        """Where its attachments wait. Each has its own folder, so that it can keep its name."""
        names = (
            Path(each.name.replace("\0", "")).name.lstrip(".")[-60:] or "file" for each in received.message.attachments
        )
        return [self.folder_of(received) / str(number) / name for number, name in enumerate(names)]

    def folder_of(self, received: Received) -> Path:
        return self._mind.state_dir / "tmp" / MAIL / received.key

    def drop_unused_files(self) -> None:
        folders = set((self._mind.state_dir / "tmp" / MAIL).glob("*"))
        for folder in folders - set(map(self.folder_of, self.received())):
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _editing(self) -> Iterator[dict[str, list[Any]]]:
        with self._mind.state.edit(MAIL, {}) as mail:
            known = len(mail.setdefault("keys", []))
            mail.setdefault("received", [])
            mail.setdefault("outbox", [])
            yield mail
            del mail["keys"][: min(known, max(0, len(mail["keys"]) - _KEYS_KEPT))]

    def _record(self, posted: Posted) -> dict[str, Any]:
        record: dict[str, Any] = asdict(posted) | self._stamps(posted.key, posted.channel)
        record["letter"]["text"] = posted.letter.text.to_json()
        record["letter"]["harmless"] = posted.letter.harmless and posted.letter.harmless.to_json()
        return record

    def _stamps(self, key: str, channel: str) -> dict[str, object]:
        return {"key": key, "channel": channel, "at": self._mind.clock.now().timestamp()}


def _is_new(mail: dict[str, list[Any]], key: str) -> bool:
    if key in mail["keys"]:
        return False
    mail["keys"].append(key)
    return True


def _received(record: dict[str, Any]) -> Received:
    attachments = tuple(Attachment(**each) for each in record["message"]["attachments"])
    message = replace(Inbound(**record["message"]), attachments=attachments)
    return Received(message, record["secure"], record["tries"], record["fetched"], record["trouble"])


def _posted(record: dict[str, Any]) -> Posted:
    saved = record["letter"]
    letter = replace(
        Letter(**saved),
        text=Labelled.from_json(saved["text"]),
        harmless=Labelled.from_json(saved["harmless"]) if saved.get("harmless") else None,
        styles=tuple(Style(**style) for style in saved["styles"]),
        buttons=tuple(Button(**button) for button in saved["buttons"]),
    )
    return Posted(
        record["key"],
        record["channel"],
        record["chat"],
        letter,
        tuple(record["done"]),
        record["failures"],
        record["retry_at"],
        record["at"],
        record.get("judged_with", ""),
    )
