"""The public Python interface: open a mind, ask, remember, search."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.stopping import StopToken
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import OWNER
from nightdesk.store.starter import open_mind

if TYPE_CHECKING:
    from nightdesk.agenda.approvals import Asker
    from nightdesk.recall.search import Hit
    from nightdesk.store.documents import Entry
    from nightdesk.turn.event import Outcome


@dataclass(frozen=True)
class Saved:
    entry: Entry  # as read back from the file
    commit: str | None  # None if it was there already


class Assistant:
    """One open mind. Use it from one thread at a time; any number of processes may open the same mind."""

    def __init__(self, home: str | Path | None = None) -> None:
        """Opens the mind at `home`, or the one in use. An empty or missing folder becomes a new mind."""
        self.desk = Desk(open_mind(home))

    def ask(
        self,
        text: str,
        *,
        new: bool = False,
        private: bool | None = None,
        attachments: Sequence[str | Path] = (),
        on_text: Callable[[str], None] | None = None,
        asker: Asker | None = None,
        conversation: str | None = None,
        speaker: str = OWNER,
        stop: StopToken | None = None,
    ) -> Outcome:
        """One turn. `private` true keeps it on this machine, and false sends it to the cloud.

        `conversation` is the id of one to continue or begin. Another `speaker` than the owner makes it a group's.
        """
        from nightdesk.embedding.encoder import load_meanwhile

        load_meanwhile()
        from nightdesk.conversations.audience import Audience
        from nightdesk.inner.hooks import inner_life
        from nightdesk.sync.returned_entries import erase_returned
        from nightdesk.tools.tool import Listener
        from nightdesk.turn.event import Event
        from nightdesk.turn.turn import take_turn

        erase_returned(self.desk)  # a chat may stay open while the owner uses git
        event = Event(
            text,
            speaker=speaker,
            conversation=conversation,
            audience=None if speaker == OWNER else Audience.GROUP,
            new=new,
            private=private,
            attachments=tuple(Path(path).expanduser() for path in attachments),
        )
        return take_turn(self.desk, event, Listener(on_text, asker, stop or StopToken()), hooks=inner_life(self.desk))

    def remember(
        self, text: str, *, private: bool = False, category: Sequence[str] | None = None, importance: int | None = None
    ) -> Saved:
        """Adds a fact to MEMORY.md, word for word. No language model is loaded."""
        from nightdesk.memory.dictation import check_length, dictate, find, subject_for
        from nightdesk.privacy.labels import Labelled, Origin, kept_private
        from nightdesk.store.markup import split_marks

        check_length(text)
        if importance is not None and not 1 <= importance <= 5:
            raise UsageError(f"An importance of {importance} is out of range. Give 1 to 5.")
        text, marked = split_marks(text)
        public = marked is False and not private
        verdict = self.desk.classifier.judge(text)
        fact = Labelled(text, False, Origin.OWNER) if public else self.desk.classifier.label_to_keep(text, Origin.OWNER)
        fact = kept_private(fact, private or marked)
        subject = subject_for("Remember", Labelled(text, fact.private or verdict.private, Origin.OWNER))
        with self.desk.mind.change(subject) as change:
            ref = dictate(change, fact, category, importance, public)
        if entry := find(self.desk.mind.document(MEMORY), ref):
            return Saved(entry, change.commit)
        raise NightdeskError(
            f"The fact was written, but {MEMORY} no longer holds it. An editor may have saved over it; see `log`."
        )

    def search(self, text: str, k: int = 10) -> list[Hit]:
        """The best `k` entries, ranked as for a turn."""
        return self.desk.recall.search(text, k)

    def close(self) -> None:
        self.desk.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
