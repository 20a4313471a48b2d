"""What the assistant is told about itself: its senses and tools, and a change of its model or its files."""

import hashlib
from collections.abc import Sequence
from importlib.util import find_spec

from nightdesk.inner.dream_files import TOMORROW
from nightdesk.models.protocol import Model
from nightdesk.store.git import PROGRAM
from nightdesk.store.layout import SOUL
from nightdesk.store.mind import Mind

_CHANGES = "own-changes"
_RECENT_SECONDS = 3 * 86_400


def abilities_line(model: Model, tools: Sequence[str]) -> str:
    """`tools` are the names of those within reach."""
    abilities = {
        "remember": True,
        "keep lists, reminders and a calendar": "remind" in tools,
        "use files": "read_file" in tools,
        "read web pages": "read_page" in tools,
        "run commands": "run_command" in tools,
        "work the desktop": "desktop" in tools,
        "see pictures": model.can_see,
        "hear recordings": find_spec("faster_whisper") is not None,
        "speak aloud": False,
    }
    can, cannot = ("; ".join(name for name, able in abilities.items() if able == side) for side in (True, False))
    return f"Abilities: {can}. Lacking: {cannot}."


def note_model(mind: Mind, model: Model, in_cloud: bool) -> str | None:
    """Records the model, and says so if it is new. Going between the usual local and cloud models is no news."""
    with mind.state.edit("own-models", dict[str, str]()) as known:
        is_new = bool(known) and model.name not in known.values()
        known["cloud" if in_cloud else "local"] = model.name
    return _news(mind, "You now run on a different language model, with the same memory.") if is_new else None


def note_edits(mind: Mind) -> str | None:
    """Records the state of its own files, and says if the owner edited any. Names may be private, so none is given."""
    places = dict.fromkeys("your soul file" if p == SOUL else "your notes on yourself" for p in _update_digests(mind))
    return _news(mind, f"The owner has edited {' and '.join(places)}.") if places else None


def recent_changes(mind: Mind) -> list[str]:
    now = mind.clock.now().timestamp()
    return [text for text, at in mind.state.read(_CHANGES, dict[str, float]()).items() if now - at < _RECENT_SECONDS]


def _news(mind: Mind, text: str) -> str:
    """Keeps it, in case the owner asks later."""
    with mind.state.edit(_CHANGES, dict[str, float]()) as changes:
        changes[text] = mind.clock.now().timestamp()
    return text


def _update_digests(mind: Mind) -> list[str]:
    """Returns the files edited by hand since the last call. git is consulted only about those that differ."""
    texts = {path: mind.read(path) for path in (SOUL, TOMORROW, *mind.markdown_files("memory/self"))}
    now = {path: hashlib.blake2s(text.encode(errors="replace")).hexdigest() for path, text in texts.items()}
    with mind.state.edit("own-files", dict[str, str]()) as seen:
        before = dict(seen or now)
        seen.clear()
        seen.update(now)
    differing = sorted(path for path in {*before, *now} if before.get(path) != now.get(path))
    unsaved = mind.git.changed(differing) if differing else ()
    return [
        p for p in differing if p in unsaved or mind.git.run("log", "-1", "--format=%ae", "--", p).strip() != PROGRAM[1]
    ]
