"""Files conversations as daily logs, with their own dates and speakers."""

import json
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from itertools import count

from nightdesk.importing.chat_exports import ASSISTANT, ATTACHMENT, USER, ExportedChat, ExportedMessage, conversations
from nightdesk.importing.json_values import as_dict, as_text, as_time
from nightdesk.importing.pending_import import NOTES, PendingImport
from nightdesk.importing.source import LARGEST_FILE, READ_ERRORS, SourceFile
from nightdesk.privacy.labels import GUESS, Origin, fixed, kept_private, with_labels
from nightdesk.privacy.secrets import mask
from nightdesk.store import markup
from nightdesk.store.records import OWNER, Entry

LONGEST_MESSAGE = 1_000_000
_FULL_LOG_BYTES = 4 * 2**20


def import_chats(pending: PendingImport, file: SourceFile, advance: Callable[[int], None]) -> None:
    for conversation in conversations(file, pending.mind.clock.zone, pending.report, advance):
        pending.report.source = {"chatgpt": "a ChatGPT export", "claude": "a Claude export"}[conversation.service]
        if all(pending.has_seen(conversation.key, said.key) for said in conversation.messages):
            pending.report.known += len(conversation.messages)
        else:
            _file_conversation(pending, file, conversation)


def import_history(pending: PendingImport, file: SourceFile) -> None:
    """nanobot's history.jsonl holds its own summaries, so none of it counts as the owner's words."""
    zone = pending.mind.clock.zone
    try:
        with file.open() as stream:
            for line in iter(lambda: stream.readline(LARGEST_FILE), b""):
                try:
                    record = as_dict(json.loads(line.decode("utf-8-sig", "replace"))) if line.strip() else None
                except (ValueError, RecursionError):
                    record = {}
                if record is None:
                    continue
                text = as_text(record.get("content"))
                if not 0 < len(text) <= LONGEST_MESSAGE:
                    pending.report.skip(file.name, "a line that holds no readable record")
                elif pending.add_if_new("nanobot", record.get("cursor"), record.get("timestamp"), text):
                    when = as_time(record.get("timestamp"), zone) or file.modified
                    marked, meta = pending.mark(pending.classifier.judge(text)), {"origin": Origin.ASSISTANT.value}
                    _log(pending, "nanobot", when, _lines(when, "nanobot", mask(text), marked, meta))
                    pending.report.added["message"] += 1
    except READ_ERRORS as error:
        pending.report.skip(file.name, f"could not be read ({error})")


def _file_conversation(pending: PendingImport, file: SourceFile, conversation: ExportedChat) -> None:
    """A reply is made from all that came before it: it inherits the label, and is forgotten with its sources."""
    service, title = conversation.service, mask(conversation.title)
    so_far, sources, open_day = fixed(""), list[str](), None
    told = ""
    for said in conversation.messages:
        if len(said.text) > LONGEST_MESSAGE:
            pending.report.skip(file.name, f"a message of over {LONGEST_MESSAGE:,} characters")
            continue
        text, new = markup.tidy(mask(said.text, told)), pending.add_if_new(conversation.key, said.key)
        speaker = {USER: OWNER, ASSISTANT: service}.get(said.role, said.role)
        ref = Entry(str(said.when.date()), 0, 0, text, speaker=speaker, time=f"{said.when:%H:%M}").ref
        if said.role == ASSISTANT:
            label = kept_private(so_far, pending.classifier.certain(text))
        else:
            label, told = pending.classifier.label_to_keep(said.text, Origin.OWNER), said.text
            so_far = with_labels(so_far, replace(label, rests_on=(ref,)))
        if new and text:
            lines = [] if open_day == said.when.date() else ["", f"## Conversation at {said.when:%H:%M}", ""]
            if title and said is conversation.messages[0]:
                # As an entry, unlike a heading or a file's name, the title can be labelled and forgotten.
                marked = label.mark or pending.mark(pending.classifier.judge(conversation.title))
                lines += _lines(said.when, service, f"Title: {title}", marked, {"from": ref})
            lines += _lines(said.when, speaker, text, label.mark, {**_lineage(said, sources), GUESS: label.guess or ""})
            _log(pending, service, said.when, lines)
            open_day = said.when.date()
            pending.report.added["message"] += 1
            pending.report.private += label.private
        sources = [ref] if said.role == ASSISTANT else [*sources, ref]
    pending.report.added["conversation"] += open_day is not None


def _lineage(said: ExportedMessage, sources: list[str]) -> dict[str, str]:
    if said.role == ASSISTANT:
        return {"from": ",".join(dict.fromkeys(sources))}
    return {"origin": Origin.OUTSIDE.value} if said.role == ATTACHMENT else {}


def _lines(when: datetime, speaker: str, text: str, marked: bool | None, meta: dict[str, str]) -> list[str]:
    return markup.bullet(text, marked, meta, f"{when:%H:%M} {speaker}: ")


def _log(pending: PendingImport, service: str, when: datetime, lines: list[str]) -> None:
    parts = (f"{NOTES}/{service}/{when.date()}{f'-part{n}' if n > 1 else ''}.md" for n in count(1))
    path, size = next((path, size) for path in parts if (size := pending.size(path)) < _FULL_LOG_BYTES)
    if not size:
        lines = [f"# {when.date()}", *([""] if lines[0] else []), *lines]
    pending.append(path, "".join(f"{line}\n" for line in lines).encode())
