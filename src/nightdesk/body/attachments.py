"""Turns an attached file into text for the turn. A picture or a recording is also stored, with an entry that describes it."""

import hashlib
import io
import re
from dataclasses import dataclass
from pathlib import Path

from nightdesk.body import extras
from nightdesk.body.attached_documents import attach_document
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.memory.entries import add_entry
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Image, Message, ModelError, Request
from nightdesk.models.registry import Models
from nightdesk.notices import warn
from nightdesk.privacy.labels import Labelled, Origin, fixed
from nightdesk.sources.formats import has_suffix
from nightdesk.store.settings.desktop import DesktopSettings
from nightdesk.store.writing import Change

FOLDER = "memory/media"
MOST_BYTES = 50 * 2**20  # It goes into git for good.
LONGEST_SIDE_READ, LONGEST_SIDE_SHOWN = 2600, 1280
_OTHER_OFFICE = (".doc", ".xls", ".ppt", ".pptx", ".odt", ".ods", ".rtf", ".pages", ".numbers")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")
_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftypavif", re.S)


@dataclass(frozen=True)
class Attachment:
    text: Labelled  # outside text, whose first source is the new entry
    image: Image | None


def attach(desk: Desk, change: Change, path: Path | str, message: Labelled) -> Attachment:
    """The file takes the sources of the message that it came with, so that the two are forgotten together."""
    path = Path(path).expanduser()
    content = _read(path)
    if _is_document(path, content):
        return Attachment(attach_document(desk, change, path, content, message), None)
    kind, image = "Recording", None
    if _PICTURE.match(content):
        kind, (words, image) = "Picture", _look_at(desk.mind.settings.desktop, desk.models, path, content)
    else:
        words = _listen_to(desk.mind.settings.desktop, path)
    text = f"{kind} {path.name.encode(errors='replace').decode()}. {words}"
    today = change.clock.now().date()
    suffix = path.suffix.lower() if re.fullmatch(r"\.(?!md|markdown)[a-z0-9]{2,4}", path.suffix.lower()) else ""
    kept = f"{FOLDER}/{today}-{hashlib.sha256(content).hexdigest()[:10]}{suffix}"
    notes = f"{FOLDER}/{today:%Y-%m}.md"
    ref = next((entry.ref for entry in change.document(notes).entries if entry.meta.get("media") == kept), None)
    change.write(kept, content)
    ref = ref or add_entry(
        change, notes, Labelled(text, True, Origin.OUTSIDE, message.sources), meta={"since": today, "media": kept}
    )
    return Attachment(Labelled(text, True, Origin.OUTSIDE, (ref,)), image)


def _is_document(path: Path, content: bytes) -> bool:
    """Any text is, whatever its name."""
    if path.suffix.lower() in _OTHER_OFFICE:
        raise UsageError(f"{path} is in a format that is not read. Save it as PDF, .docx or .xlsx.")
    if has_suffix(path.name) or content.startswith(b"%PDF"):
        return True
    return bool(content) and not _PICTURE.match(content) and not _CONTROL.search(content[:4096])


def _read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise UsageError(f"{path} is not a file. Give the path of a document, a picture or a recording.")
        if path.stat().st_size > MOST_BYTES:
            raise UsageError(
                f"{path} is over {MOST_BYTES // 2**20} MB, too large to keep in git. "
                "`listen FILE` transcribes a recording of any length without keeping it."
            )
        return path.read_bytes()
    except OSError as error:
        raise NightdeskError(f"{path} cannot be read: {error.strerror}.") from None


def _listen_to(settings: DesktopSettings, path: Path) -> str:
    extras.require("ears")
    from nightdesk.body.ears.hearing import Ears
    from nightdesk.body.ears.sources import from_file

    sound = from_file(path)  # First, so that a file of another kind costs no download.
    said = " ".join(heard.text for heard in Ears(settings).hear(sound))
    return f"It says: {said}" if said else "No speech was heard in it."


def _look_at(settings: DesktopSettings, models: Models, path: Path, content: bytes) -> tuple[str, Image]:
    if extras.missing("desktop"):  # Either extra brings what pictures need.
        extras.require("ears")
    from PIL import Image as Pictures
    from PIL import ImageOps

    from nightdesk.body.eyes.ocr import TextReader

    try:
        opened = ImageOps.exif_transpose(Pictures.open(io.BytesIO(content))).convert("RGBA")
    except (OSError, ValueError, SyntaxError, Pictures.DecompressionBombError) as error:
        raise NightdeskError(f"{path} cannot be read as a picture: {error}. Save it again as PNG or JPEG.") from None
    opened.thumbnail((LONGEST_SIDE_READ, LONGEST_SIDE_READ))
    picture = Pictures.alpha_composite(Pictures.new("RGBA", opened.size, "white"), opened).convert("RGB")
    try:
        writing = TextReader(settings.ocr_language).read_picture(picture)
    except NightdeskError as problem:
        writing = ""
        warn(f"The text in {path.name} was not read. {problem}")
    picture.thumbnail((LONGEST_SIDE_SHOWN, LONGEST_SIDE_SHOWN))
    picture.save(encoded := io.BytesIO(), "JPEG", quality=88)
    image = Image(encoded.getvalue(), "image/jpeg")
    words = [_describe(models, image), f"It reads: {writing}" if writing else ""]
    return " ".join(filter(None, words)) or "It has no text, and no model here can describe it.", image


def _describe(models: Models, image: Image) -> str:
    model = models.local()
    if not model or not model.can_see:
        return ""
    question = Message("user", fixed(prompt(__file__, "picture")), (image,))
    try:
        reply = model.complete(Request("describe a picture", (question,), max_tokens=150))
    except ModelError as error:
        warn(f"The picture was not described: {error}")
        return ""
    return " ".join(reply.message.content.text.split()) if reply.stop == "done" else ""
