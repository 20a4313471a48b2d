"""Typing at the prompt: history, multi-line paste and completion of slash commands."""

from collections.abc import Iterable, Iterator, Mapping

from prompt_toolkit import PromptSession
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.history import History
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.patch_stdout import patch_stdout

from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.privacy.secrets import mask
from nightdesk.store.mind import Mind

_STATE = "history"
_KEPT_LINES = 1000


class _MindHistory(History):
    """Kept in the run state, where `forget` reaches it."""

    def __init__(self, mind: Mind) -> None:
        super().__init__()
        self._state = mind.state

    def load_history_strings(self) -> Iterable[str]:
        if len(records := self._state.records(_STATE)) > 2 * _KEPT_LINES:
            self._state.rewrite(_STATE, lambda records: records[-_KEPT_LINES:])
        return [record.get("text", "") for record in reversed(records)]

    def store_string(self, string: str) -> None:
        if len(string) < 10_000 and not _forgets(string):
            self._state.append(_STATE, {"text": mask(string), "sources": []})


def _forgets(line: str) -> bool:
    return line.startswith("/forget") or asks_to_forget(line)


class _SlashCompleter(Completer):
    def __init__(self, commands: Mapping[str, str]) -> None:
        self._commands = commands

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        typed = document.text_before_cursor
        if typed.startswith("/") and " " not in typed:
            for name, about in self._commands.items():
                if name.startswith(typed[1:]):
                    yield Completion(f"/{name}", -len(typed), display_meta=about)


def typed_lines(mind: Mind, commands: Mapping[str, str]) -> Iterator[str]:
    """Until Ctrl-D. Ctrl-C drops the line, and Alt-Enter starts another within it."""
    keys = KeyBindings()

    @keys.add("escape", "enter")
    def new_line(event: KeyPressEvent) -> None:
        event.current_buffer.insert_text("\n")

    history = _MindHistory(mind)
    while True:
        session: PromptSession[str] = PromptSession(
            history=history, completer=_SlashCompleter(commands), key_bindings=keys, reserve_space_for_menu=4
        )
        try:
            # Reminders arrive from another thread, and are printed above the prompt.
            with patch_stdout():
                line = session.prompt([("bold", "you> ")], prompt_continuation="     ")
        except KeyboardInterrupt:
            continue
        except EOFError:
            return
        yield line
        if _forgets(line):
            history = _MindHistory(mind)
