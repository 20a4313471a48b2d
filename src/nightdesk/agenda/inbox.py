"""What jobs have to tell the owner, kept until it is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import uuid4

from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import Labelled
from nightdesk.store.files import stamp
from nightdesk.store.mind import Mind
from nightdesk.store.settings.channels import ChannelSettings

_STATE = "inbox"
_READ_MESSAGES_KEPT = 500


@dataclass(frozen=True)
class Delivery:
    key: str
    job: str
    text: Labelled
    due: datetime
    delivered: datetime
    late: bool
    reminder: bool
    read: bool
    channels: tuple[str, ...]  # those that have yet to carry it
    conversation: str = ""  # of the group that it is for, if it is not for the owner

    def to_json(self) -> dict[str, Any]:
        due = self.due.isoformat(timespec="seconds")
        return {"job": self.job, "due": due, "late": self.late, "text": self.text.text, "read": self.read}

    def __str__(self) -> str:
        when = f"{self.due:%a} {self.due.day} {self.due:%b %H:%M}{', late' if self.late else ''}"
        is_routine = self.job.startswith("routine-")  # such a name is made by code, and says nothing
        return f"{'Reminder' if self.reminder else 'Routine' if is_routine else self.job} ({when}): {self.text.text}"


class Inbox:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def deliver(
        self,
        job: str,
        text: Labelled,
        due: datetime | None = None,
        late: bool = False,
        key: str | None = None,
        *,
        reminder: bool = False,
        silent: bool = False,
        conversation: str = "",
    ) -> bool:
        """False if this key was delivered before. A `silent` message is filed as already read.

        One with a group's `conversation` is carried to that group, and nowhere else.
        """
        now = self._mind.clock.now()
        record = text.to_json() | {
            "key": key or uuid4().hex,
            "job": job,
            "due": (due or now).isoformat(),
            "delivered": now.isoformat(),
            "late": late,
            "reminder": reminder,
            "read": silent,
            "channels": [] if silent else self._channels(conversation),
            "conversation": conversation,
        }
        with self._mind.state.edit(_STATE, []) as records:
            if any(other["key"] == record["key"] for other in records):
                return False
            records.append(record)
            records[:-_READ_MESSAGES_KEPT] = [old for old in records[:-_READ_MESSAGES_KEPT] if not old["read"]]
        return True

    def all(self) -> list[Delivery]:
        return [self._delivery(record) for record in self._records()]

    def unread(self) -> list[Delivery]:
        return [self._delivery(record) for record in self._records() if not record["read"]]

    def unsent(self) -> list[Delivery]:
        return [self._delivery(record) for record in self._records() if record["channels"]]

    def get(self, key: str) -> Delivery | None:
        return next((self._delivery(record) for record in self._records() if record["key"] == key), None)

    def mark_read(self, shown: Sequence[Delivery]) -> None:
        """Only what was shown, so that a message arriving meanwhile stays unread."""
        keys = {message.key for message in shown}
        with self._mind.state.edit(_STATE, []) as records:
            for record in records:
                record["read"] |= record["key"] in keys

    def mark_sent(self, sent: Sequence[Delivery], channel: str) -> None:
        if not (keys := {message.key for message in sent}):
            return
        with self._mind.state.edit(_STATE, []) as records:
            for record in records:
                if record["key"] in keys and channel in record["channels"]:
                    record["channels"].remove(channel)

    def version(self) -> object:
        """Changes whenever the inbox does, and costs next to nothing."""
        return stamp(self._mind.state_dir / f"{_STATE}.json")

    def _channels(self, conversation: str) -> list[str]:
        known = list(ChannelSettings().sections)
        if conversation:
            return [name for name in known if conversation.startswith(f"{name}-")]
        try:
            settings, paired = self._mind.settings.rhythm, self._mind.settings.channels.paired
        except NightdeskError:  # a typo in the settings must not hold up a running daemon's reminders
            return ["desktop", "apprise", *known]
        return ["desktop"] * settings.desktop_notifications + ["apprise"] * bool(settings.notify) + paired

    def _records(self) -> list[dict[str, Any]]:
        return self._mind.state.read(_STATE, [])

    def _delivery(self, record: dict[str, Any]) -> Delivery:
        due, delivered = (
            datetime.fromisoformat(record[name]).astimezone(self._mind.clock.zone) for name in ("due", "delivered")
        )
        flags = {name: record[name] for name in ("late", "reminder", "read")}
        text, channels = Labelled.from_json(record), tuple(record["channels"])
        flags["conversation"] = record.get("conversation", "")
        return Delivery(record["key"], record["job"], text, due, delivered, channels=channels, **flags)
