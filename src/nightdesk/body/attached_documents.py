"""An attached document is kept in workspace/attached/, and the turn is given what bears on the message."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.embedding.encoder import Encoder
from nightdesk.errors import NightdeskError
from nightdesk.language.words import content_words
from nightdesk.notices import warn
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.sources import provenance
from nightdesk.sources.formats import Unreadable, has_suffix
from nightdesk.sources.places import ATTACHED
from nightdesk.sources.reader import check_size, extract
from nightdesk.store.files import read_bytes
from nightdesk.store.records import Entry
from nightdesk.store.writing import Change

_SHOWN_CHARACTERS = 3000
_COMPARED_BY_MEANING = 80


def attach_document(desk: Desk, change: Change, path: Path, content: bytes, message: Labelled) -> Labelled:
    kept, settings = _place_for(desk.mind.root, path, content), desk.mind.settings.documents
    try:
        check_size(len(content), settings)
        document = extract(kept, content, settings)
    except Unreadable as why:
        raise NightdeskError(f"{path} cannot be read: {why}") from None
    if not document.entries:
        raise NightdeskError(f"{path} holds no text. Attach another file.")
    for problem in document.problems:
        warn(str(problem))
    # Its copy must not escape a private path that names the original.
    private = message.private or desk.classifier.is_private_path(path.absolute().as_posix())
    change.write(kept, content)
    provenance.record(change, kept, Labelled("", private, Origin.OUTSIDE, message.sources))
    shown = _bearing_on(message.text, document.entries, lambda: desk.encoder)
    lines = [f"Document {kept}."]
    if len(shown) < len(document.entries):
        lines.append(f"[{len(shown)} of its {len(document.entries)} passages follow. The rest is in the file.]")
    part = ""
    for entry in shown:
        lines += [f"[{(part := entry.part)}]", entry.text] if entry.part != part else [entry.text]
    made = provenance.of(change.document(provenance.PATH), kept)
    assert made
    private = made.private or any(desk.classifier.judge_entry(entry).private for entry in shown)
    return Labelled("\n".join(lines), private, Origin.OUTSIDE, (*made.sources, *(entry.ref for entry in shown)))


def _place_for(root: Path, path: Path, content: bytes) -> str:
    """It keeps its name, by which it is searched for, unless another file has that."""
    stem = re.sub(r"[^\w()'+-]+", " ", path.stem)[:60].strip() or "document"
    suffix = path.suffix.lower() if has_suffix(path.name) else ".pdf" if content.startswith(b"%PDF") else ".txt"
    if read_bytes(root / f"{ATTACHED}{stem}{suffix}") not in (None, content):
        stem += f"-{hashlib.sha256(content).hexdigest()[:6]}"
    return f"{ATTACHED}{stem}{suffix}"


def _bearing_on(question: str, entries: Sequence[Entry], load_encoder: Callable[[], Encoder | None]) -> list[Entry]:
    """As many passages as fit, in their order: the opening, and those nearest to the question."""
    if sum(len(entry.text) for entry in entries) <= _SHOWN_CHARACTERS:
        return list(entries)
    wanted = content_words(question)
    shared = [wanted & content_words(entry.text) for entry in entries]
    holders = {word: sum(word in words for words in shared) for word in wanted}
    scores = [0.3 * sum(holders[word] ** -0.5 for word in words) for words in shared]
    order = sorted(range(len(entries)), key=lambda at: -scores[at])[:_COMPARED_BY_MEANING]
    if model := load_encoder():
        asked = model.embed(question)
        order.sort(key=lambda at: -scores[at] - float(asked @ model.embed(entries[at].text)))
    chosen, room = [], _SHOWN_CHARACTERS
    for at in dict.fromkeys([0, *order]):
        if (room := room - len(entries[at].text)) < 0:
            break
        chosen.append(at)
    return [entries[at] for at in sorted(chosen)]
