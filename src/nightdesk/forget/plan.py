"""Finds what a forget would erase: whole entries with the words, and all that was made from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from nightdesk.errors import UsageError
from nightdesk.forget import history, reach, tombstones
from nightdesk.forget.abridging import Abridger
from nightdesk.forget.documents import search_documents
from nightdesk.forget.local_state import already_sent, state_with_it
from nightdesk.forget.messages import divide
from nightdesk.forget.objects import open_objects
from nightdesk.forget.redact import (
    Redaction,
    entries_to_erase,
    is_erasable,
    is_markdown,
    redact,
    says,
    text_of,
)
from nightdesk.forget.remains import remains
from nightdesk.forget.target import Target
from nightdesk.language.words import content_words
from nightdesk.notices import progress
from nightdesk.privacy.corrections import wording
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.recall.search import Recall
from nightdesk.sources import provenance
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.store import layout
from nightdesk.store.documents import Document, Entry
from nightdesk.store.git import is_in_own_repository
from nightdesk.store.history import commits
from nightdesk.store.mind import Mind


@dataclass(frozen=True)
class Match:
    path: str
    line: int  # 0: the whole file
    text: str
    derived: bool = False  # it lacks the words, but belongs with something that has them


@dataclass(frozen=True)
class Plan:
    target: Target
    files: dict[str, Redaction]
    state: list[str]  # files in .nightdesk/
    old_versions: int  # in git; counted only when history was searched
    sent: list[str]
    left: list[str]  # files with the words that forget cannot or may not edit
    pages: dict[str, str] = field(default_factory=dict)  # where in a document they are
    in_git: list[str] = field(default_factory=list)  # messages and the like; searched only if nothing else has it
    untracked: list[str] = field(default_factory=list)  # those of `files` that are in a linked folder or a submodule

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.state or self.old_versions or self.in_git)

    @property
    def matches(self) -> list[Match]:
        found = []
        for path, cut in self.files.items():
            found += [Match(path, 0, "the whole file")] if cut.content is None else []
            found += [Match(path, e.line, e.text, not says(self.target, e)) for e in cut.entries]
            found += [Match(path, number, line) for number, line in cut.lines]
        return sorted(found, key=lambda match: (match.path, match.line))

    @property
    def other_facts(self) -> list[Entry]:
        """What stays though the message that it came from goes."""
        return [e for cut in self.files.values() for e in cut.outliving if e.ref not in self.target.unticked]


def find(mind: Mind, recall: Recall, text: str, in_history: bool = False) -> Plan:
    target = Target(text.strip())
    letters = "".join(target.tokens)
    if len(letters) < 2 and letters.isascii():
        raise UsageError("Say what to forget: a name, a number or a few words, as they were written.")
    holders, unread = search_documents(mind, recall, target)
    plan = survey(mind, target, in_history)
    named = {*plan.files, *plan.left}
    left = [*plan.left, *(path for path in holders if path not in named)]
    left += [f"{path} (not searched in full: `nightdesk index` says why)" for path in unread if path not in named]
    in_git = remains(mind, target) if in_history and plan.is_empty else []
    left += [remnant.place for remnant in in_git if not remnant.purgeable]
    return replace(plan, left=left, pages=holders, in_git=[remnant.place for remnant in in_git if remnant.purgeable])


def find_reworded(mind: Mind, text: str) -> Plan:
    """For a sentence that stands nowhere as it was typed: the owner's entries that have all of its main words."""
    wanted = content_words(text)
    entries = [entry for path in mind.markdown_files() for entry in mind.document(path).entries]
    alike = [e for e in entries if origin_of(e) is Origin.OWNER and len(wanted) > 1 and wanted <= content_words(e.text)]
    target = Target(refs={entry.ref for entry in alike})
    for line in filter(_is_message, alike):
        target.messages[line.ref] = divide(line.text, text, lambda clause: wanted <= content_words(clause))
    for fact in filter(_is_fact, alike):
        _add_origins(target, fact, entries)
    return survey(mind, target, False)


def find_refs(mind: Mind, refs: Iterable[str], in_history: bool = False) -> Plan:
    """For entries that are known already: the last message, or another machine's tombstones."""
    return survey(mind, Target(refs=set(refs)), in_history)


def survey(mind: Mind, target: Target, in_history: bool) -> Plan:
    """Follows sources until nothing more is found. `target` grows with what is."""
    paths = reach.files(mind)
    documents = [mind.document(path) for path in paths if is_erasable(path) and is_markdown(path)]
    target.long_gone = tombstones.forgotten(mind.read(tombstones.PATH))
    target.survivors = {e.ref for d in documents for e in d.entries if any(map(tombstones.is_stand_in, e.sources))}
    _follow(target, documents)
    old_versions = _follow_history(mind, target, documents) if in_history else 0
    # A stock reply that also stands elsewhere is no trace of what is forgotten.
    target.quotes -= {wording(e.text) for document in documents for e in document.entries if e.ref not in target.refs}
    files, left = {}, _claim_written_files(mind, target)
    for path in paths:
        try:
            too_big = (mind.root / path).stat().st_size > layout.MAX_FILE_BYTES
            content = b"\0" if too_big else (mind.root / path).read_bytes()
        except OSError as error:
            left.append(f"{path} (not searched: {error.strerror})")
            continue
        if is_erasable(path) and (redaction := redact(target, path, content)):
            files[path] = redaction
        elif too_big and not (path.startswith("workspace/") and has_suffix(path, BINARY)):  # the index has those
            left.append(f"{path} (not searched: over {layout.MAX_FILE_BYTES // 2**20} MB)")
        elif _is_beyond_reach(target, path, content):
            left.append(path)
    untracked = [path for path in files if not is_in_own_repository(mind.root, path)]
    state, sent = state_with_it(mind, target), already_sent(mind, target)
    return Plan(target, files, state, old_versions, sent, left, untracked=untracked)


def _claim_written_files(mind: Mind, target: Target) -> list[str]:
    """A workspace file that a model made from it goes too. Returns those that are also the owner's work, and stay."""
    shared = []
    for entry in mind.document(provenance.PATH).entries:
        path = entry.text
        if target.refs.isdisjoint(entry.sources) or not path.startswith("workspace/") or target.spares(entry):
            continue
        writers = {commit.by_owner for commit in commits(mind, -1, "--", path)}
        if writers == {False} and not mind.git.changed([path]):
            target.files.add(path)
        elif (mind.root / path).is_file():
            target.files.discard(path)
            shared.append(f"{path} (a model wrote in it with this in view, and so did you)")
    return shared


def _is_beyond_reach(target: Target, path: str, content: bytes) -> bool:
    text = text_of(content)
    if text is None:
        return target.is_in(content.decode("ascii", "replace"))
    return not is_erasable(path) and path != tombstones.PATH and target.is_in(text)


def _follow(target: Target, documents: list[Document]) -> None:
    entries = [entry for document in documents for entry in document.entries]
    made_from: dict[str, list[Entry]] = {}
    for entry in entries:
        for source in entry.sources:
            made_from.setdefault(source, []).append(entry)
    known = -1
    while known != len(target.refs):
        known = len(target.refs)
        found = [entry for document in documents for entry in entries_to_erase(target, document)]
        refs = target.refs | target.unticked.keys() | {entry.ref for entry in found}
        for entry in found:
            _note_parts(target, entry)
            if _is_fact(entry) and refs.isdisjoint(entry.sources) and says(target, entry):
                _add_origins(target, entry, entries)
        while found:
            entry = found.pop()
            _take(target, entry)
            found += [e for e in made_from.pop(entry.ref, []) if target.is_source_of(e) and not target.spares(e)]


def _add_origins(target: Target, fact: Entry, entries: list[Entry]) -> None:
    """A fact restates what the owner said, perhaps in other words. Left behind, that would be promoted again."""
    for ref in (ref for ref in fact.sources if not tombstones.is_stand_in(ref)):
        line = next((entry for entry in entries if entry.ref == ref), None)
        if line is None or _is_message(line):
            its, _ = target.messages.get(ref, ([], None))
            about = " ".join((fact.text, *its))
            parts = divide(line.text, about, lambda _: False) if line else (sorted(content_words(about)), None)
            target.messages[ref] = parts
        target.refs.add(ref)


def _note_parts(target: Target, entry: Entry) -> None:
    if _is_message(entry) and entry.ref not in target.messages and target.is_in(entry.text):
        target.messages[entry.ref] = divide(entry.text, target.text, target.is_in)


def _is_message(entry: Entry) -> bool:
    return bool(entry.speaker) and origin_of(entry) is Origin.OWNER


def _is_fact(entry: Entry) -> bool:
    return entry.path.startswith((layout.MEMORY, layout.OFFERS, "memory/archive/")) and not entry.speaker


def _take(target: Target, entry: Entry) -> None:
    if entry.ref in target.unticked:  # only this version of it goes
        return
    _note_parts(target, entry)
    target.refs.add(entry.ref)
    if entry.marked:
        target.marked.add(entry.ref)
    target.quotes.add(wording(entry.text))
    if entry.path.startswith("cron/"):  # what a job produced names the job as its source
        target.refs.add(f"job:{PurePosixPath(entry.path).stem}")
    if (attachment := entry.meta.get("media", "")).startswith("memory/media/"):
        target.files.add(attachment)


def _follow_history(mind: Mind, target: Target, documents: list[Document]) -> int:
    """An entry that was edited or deleted long ago may be the only link to a paraphrase."""
    with open_objects(mind) as objects:
        versions = history.versions(mind, objects)
        present = set(reach.files(mind))
        affected: set[tuple[str, str]] = set()
        known = -1
        while known != len(target.refs):
            known, abridger = len(target.refs), Abridger(target)
            with progress("Searching history", len(versions)) as advance:
                for path, blob in versions:
                    if redaction := abridger.redact(path, objects.read(blob)[1]):
                        affected.add((path, blob))
                        for entry in redaction.entries:
                            attachment = entry.meta.get("media", "")
                            if entry.ref in target.long_gone and not target.text and attachment in present:
                                target.unticked_files.add(attachment)
                            _take(target, entry)
                    advance(1)
            _follow(target, documents)
    return len(affected)
