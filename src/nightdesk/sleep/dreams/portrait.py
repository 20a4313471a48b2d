"""Portraits in dreams/portraits/, and the owner's reactions to them."""

import subprocess
from datetime import date, timedelta
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.errors import NightdeskError
from nightdesk.inner.feelings.feelings import feelings, mood
from nightdesk.inner.lessons import dispositions
from nightdesk.language.text import clip
from nightdesk.memory.dreamt import journals
from nightdesk.memory.entries import add_entry
from nightdesk.memory.entry_meta import stamp
from nightdesk.memory.logs import log_path
from nightdesk.memory.unread import log_files
from nightdesk.models.protocol import Image
from nightdesk.notices import warn
from nightdesk.privacy.labels import Origin
from nightdesk.sleep.dreams.drawing import PortraitData, image_prompt, png, svg
from nightdesk.sleep.dreams.dream_journal import PORTRAIT, DreamJournal
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MAX_FILE_BYTES, MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.models.registry import Models
    from nightdesk.privacy.classifier import Classifier

FOLDER, REACTIONS = "dreams/portraits", "dreams/reactions.md"
_EVERY = timedelta(days=7)
_TIMELINE_DAYS = 60
_COMMAND_SECONDS = 600
_FORMATS = {"png": b"\x89PNG\r\n\x1a\n", "jpeg": b"\xff\xd8\xff"}


def last_portrait(mind: Mind) -> Path | None:
    return max((mind.root / FOLDER).glob("[0-9]???-??-??.svg"), default=None)


def is_due(mind: Mind, today: date) -> bool:
    last = last_portrait(mind)
    return last is None or today - (day_in(last.name) or date.min) >= _EVERY or bool(unheard(mind))


def paint(desk: "Desk", journal: DreamJournal) -> None:
    """What the owner said of the last one goes to the image command too, unless it is private."""
    data = _portrait_data(desk, journal.day)
    wishes = [wish for wish in map(desk.classifier.label_entry, unheard(desk.mind)) if not wish.private]
    prompt = " ".join(
        [image_prompt(data), *(f'Of the last picture it was said: "{clip(w.text, 160)}"' for w in wishes)]
    )
    files = {"svg": svg(data).encode()} | _commissioned(desk.mind, prompt)
    for suffix in files:
        journal.remark(PORTRAIT, f"![Self-portrait](portraits/{journal.day}.{suffix})")
    if len(files) == 1 and _can_see(desk.models) and find_spec("PIL"):
        files["png"] = png(data)
    for suffix, content in files.items():
        journal.change.write(f"{FOLDER}/{journal.day}.{suffix}", content)
    journal.remark(PORTRAIT, f"Image prompt: {prompt}", *wishes)


def react(mind: Mind, classifier: "Classifier", text: str) -> None:
    if (last := last_portrait(mind)) is None:
        raise NightdeskError(
            "There is no portrait yet. One comes with the first dream: talk a little, then run `dream`."
        )
    with mind.change("Note a reaction to a portrait") as change:
        meta = {"at": stamp(change.clock.now()), "portrait": last.stem}
        add_entry(change, REACTIONS, classifier.label(text, Origin.OWNER), ("Reactions",), meta)


def unheard(mind: Mind) -> list[Entry]:
    """Reactions that no dream has taken in yet."""
    return [entry for entry in mind.document(REACTIONS).entries if "dreamt" not in entry.meta][-3:]


def last_picture(desk: "Desk") -> list[Image]:
    """For the dream after the one that made it, and for a dream that reads a reaction to it."""
    last, dreamt = last_portrait(desk.mind), journals(desk.mind)[-1:]
    if last is None or not _can_see(desk.models) or not (unheard(desk.mind) or dreamt == [f"dreams/{last.stem}.md"]):
        return []
    files = {suffix: last.with_suffix(f".{suffix}") for suffix in _FORMATS}
    return [Image(file.read_bytes(), f"image/{suffix}") for suffix, file in files.items() if file.is_file()][:1]


def _can_see(models: "Models") -> bool:
    """Pictures are private, so only the local model counts."""
    model = models.local()
    return model is not None and model.can_see


def _portrait_data(desk: "Desk", today: date) -> PortraitData:
    mind = desk.mind
    born = day_in(min(log_files(mind).values(), default="")) or today
    days = [today - timedelta(days=ago) for ago in reversed(range(_TIMELINE_DAYS))]
    return PortraitData(
        day=today,
        age_days=max(0, (today - born).days),
        timeline=[len(mind.document(log_path(day)).entries) for day in days],
        memories=len(mind.document(MEMORY).entries),
        lessons=len(mind.document(dispositions.PATH).entries),
        feelings=[(feeling.valence, feeling.strength) for feeling in feelings(mind)],
        mood=mood(desk.mind),
    )


def _commissioned(mind: Mind, prompt: str) -> dict[str, bytes]:
    """The picture from the owner's image command, by its suffix. A failure costs only the picture."""
    if not (command := mind.settings.inner.image_command):
        return {}
    try:
        done = subprocess.run(
            command, input=prompt.encode(), capture_output=True, timeout=_COMMAND_SECONDS, cwd=mind.root
        )
    except (OSError, ValueError, subprocess.TimeoutExpired) as error:
        problem = str(error)
    else:
        suffix = next((suffix for suffix, start in _FORMATS.items() if done.stdout.startswith(start)), None)
        if suffix and not done.returncode and len(done.stdout) <= MAX_FILE_BYTES:
            return {suffix: done.stdout}
        said = done.stderr.decode(errors="replace").strip()[-200:]
        problem = (
            f"it exited with status {done.returncode}. {said}"
            if done.returncode
            else "it printed no PNG or JPEG under 20 MB"
        )
    warn(
        f"`inner.image_command` in nightdesk.yaml gave no picture: {problem}\nWrite it as a list, such as [draw, --stdin]. The SVG was drawn."
    )
    return {}
