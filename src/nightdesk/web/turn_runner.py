"""Runs the page's turns, each in its own thread. They live in the server, so a reloaded tab finds its turn again."""

import io
import itertools
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from nightdesk.agenda.approvals import Action, Answer
from nightdesk.errors import UsageError
from nightdesk.models.registry import Models
from nightdesk.notices import sent_to
from nightdesk.stopping import Stopped, StopToken
from nightdesk.turn.event import Outcome
from nightdesk.web.assistant_pool import AssistantPool
from nightdesk.web.failures import in_words
from nightdesk.web.uploads import Uploads

# A waiting question holds its conversation, for the terminal too.
_ANSWER_WITHIN_SECONDS = 600
_LONG_POLL_SECONDS = 20
_CLOSE_WITHIN_SECONDS = 10
_MOST_AT_ONCE = 4


@dataclass(frozen=True)
class LiveTurn:
    """How far a turn has got. `version` rises with every change."""

    id: int
    conversation: str
    said: str
    private: bool | None
    uploads: Uploads
    stop_token: StopToken = field(default_factory=StopToken)
    version: int = 0
    streamed: str = ""
    notice: str = ""  # the latest warning or progress line
    question: Action | None = None
    answer: Answer | None = None
    outcome: Outcome | None = None
    failure: str | None = None

    @property
    def done(self) -> bool:
        return self.outcome is not None or self.failure is not None


class _NoticeStream(io.StringIO):
    def __init__(self, show: Callable[[str], None]) -> None:
        super().__init__()
        self._show = show

    def write(self, text: str) -> int:
        if text.strip():
            self._show(text.strip())
        return len(text)


class TurnRunner:
    """At most one turn is under way in each conversation."""

    def __init__(self, assistants: AssistantPool, models: Models) -> None:
        self._assistants, self._models = assistants, models
        self._changed = threading.Condition()
        self._turns: dict[int, LiveTurn] = {}  # the latest of each conversation
        self._ids = itertools.count(1)

    def under_way(self, conversation: str | None = None) -> list[LiveTurn]:
        """In one conversation, or in all."""
        with self._changed:
            return [t for t in self._turns.values() if not t.done and conversation in (None, t.conversation)]

    def begin(
        self, conversation: str, said: str, private: bool | None, uploads: Uploads, on_failure: Callable[[], None]
    ) -> LiveTurn:
        with self._changed:
            self.check_free(conversation)
            self._turns = {key: turn for key, turn in self._turns.items() if turn.conversation != conversation}
            turn = LiveTurn(next(self._ids), conversation, said, private, uploads)
            self._turns[turn.id] = turn
        threading.Thread(target=self._run, args=(turn, on_failure), daemon=True).start()
        return turn

    def check_free(self, conversation: str | None) -> None:
        if self.under_way(conversation):
            raise UsageError("A reply is still under way. Wait for it, or stop it.")
        if len(self.under_way()) >= _MOST_AT_ONCE:
            raise UsageError(f"{_MOST_AT_ONCE} replies are under way in other conversations. Wait for one, or stop it.")

    def follow(self, turn_id: int, seen: int) -> LiveTurn:
        """The turn, once it differs from version `seen`, or after a while."""

        def has_news() -> bool:
            return not (turn := self._turns.get(turn_id)) or turn.done or turn.version != seen

        with self._changed:
            self._changed.wait_for(has_news, _LONG_POLL_SECONDS)
            if turn_id not in self._turns:
                raise UsageError("The conversation has gone on in another tab. Reload to see it.")
            return self._turns[turn_id]

    def answer(self, conversation: str | None, key: str, answer: Answer, unticked: Sequence[str] = ()) -> None:
        """`key` names the action that the owner saw, so that a late click cannot approve the next one."""
        with self._changed:
            asking = [turn for turn in self.under_way(conversation) if turn.question and turn.question.key == key]
            if not asking:
                raise UsageError("That question is no longer open.")
            if question := asking[0].question:
                numbers = {str(number) for number in range(1, len(question.items) + 1)}
                if not numbers.issuperset(unticked):
                    raise UsageError("`unticked` must be numbers of the question's items, with spaces between them.")
                question.unticked.update(map(int, unticked))
            self._update(asking[0].id, question=None, answer=answer)

    def stop(self, conversation: str | None = None) -> None:
        for turn in self.under_way(conversation):
            turn.stop_token.stop()
        with self._changed:
            self._changed.notify_all()

    def close(self) -> None:
        """Stops every turn, and gives each the time to log what was said so far."""
        self.stop()
        with self._changed:
            self._changed.wait_for(lambda: not self.under_way(), _CLOSE_WITHIN_SECONDS)

    def _run(self, turn: LiveTurn, on_failure: Callable[[], None]) -> None:
        outcome, failure = None, "Stopped."
        try:
            outcome = self._take(turn)
        except (Stopped, Exception) as error:  # a fault in one turn must not take the page and its reminders down
            failure = failure if isinstance(error, Stopped) else turn.uploads.by_name(in_words(error))
            on_failure()
        finally:
            turn.uploads.discard()
            self._update(turn.id, question=None, outcome=outcome, failure=None if outcome else failure)

    def _take(self, turn: LiveTurn) -> Outcome:
        if self._models.local_problem:
            self._models.unload()  # look for the model again, as it may be back
        notices = _NoticeStream(lambda notice: self._update(turn.id, notice=notice))
        with self._assistants.borrow() as assistant, sent_to(notices):
            return assistant.ask(
                turn.said,
                conversation=turn.conversation,
                private=turn.private,
                attachments=turn.uploads.files,
                on_text=partial(self._add_text, turn.id),
                asker=partial(self._ask, turn.id),
                stop=turn.stop_token,
            )

    def _add_text(self, turn_id: int, piece: str) -> None:
        self._update(turn_id, streamed=self._turns[turn_id].streamed + piece)

    def _ask(self, turn_id: int, action: Action) -> Answer:
        with self._changed:
            stop_token = self._turns[turn_id].stop_token
            self._update(turn_id, question=action, answer=None)
            self._changed.wait_for(lambda: self._turns[turn_id].answer or stop_token.is_stopped, _ANSWER_WITHIN_SECONDS)
            self._update(turn_id, question=None)
            stop_token.check()
            return self._turns[turn_id].answer or "no"

    def _update(self, turn_id: int, **changes: Any) -> None:
        with self._changed:
            turn = self._turns[turn_id]
            self._turns[turn_id] = replace(turn, version=turn.version + 1, **changes)
            self._changed.notify_all()
