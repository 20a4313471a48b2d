"""Creates a specialist for a cluster of memories, adds new members to it, and retires it when unused."""

from nightdesk.language.statements import terms
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, new_id, remove_entry
from nightdesk.models.prompts import prompt
from nightdesk.privacy.labels import Origin, derive, origin_of
from nightdesk.recall.specialists import (
    FOLDER,
    GUIDANCE,
    MEMBERS,
    TRIGGERS,
    Specialist,
    centroid,
    specialists,
    vectors_of,
)
from nightdesk.sleep.clusters import BELONGS_FROM, clusters, marking_words
from nightdesk.sleep.entry_history import ever_written
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.recent_lines import RecentLines
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import day_in

RETIRED = f"{FOLDER}/retired"
_MAX_MEMBERS = 24
_MAX_SPECIALISTS = 24
_SAME_TOPIC = 0.65
_MEMBER_CHARACTERS = 160


def grow(editor: FactEditor, recent: RecentLines) -> None:
    mind = editor.desk.mind
    if not mind.settings.sleep.specialists:
        return
    memories = _memories(editor, recent)
    # A memory joins once. So a specialist that was deleted or retired, or a member that was struck out, stays away.
    taken = {ref for entry in ever_written(mind, FOLDER) for ref in entry.sources}
    free = [memory for memory in memories if taken.isdisjoint((memory.ref, *memory.sources))]
    living = [specialist for specialist in specialists(mind) if editor.change.read(specialist.document.path)]
    centres = [vectors_of(mind, editor.head.encoder, specialist)[0] for specialist in living] if free else []
    for specialist, centre in zip(living, centres, strict=False):
        closeness = editor.vectors(free) @ centre if free else []
        joining = [
            m
            for m, near in zip(free, closeness, strict=True)
            if near >= BELONGS_FROM - 0.25 * specialist.is_triggered_by(m.text)
        ]
        _admit(editor, specialist, joining)
        free = [memory for memory in free if memory not in joining]
    if len(free) < mind.settings.sleep.specialist_members:
        return
    vectors = editor.vectors(free)
    for rows in clusters(vectors, mind.settings.sleep.specialist_members):
        members, centre = [free[row] for row in rows], centroid(vectors[rows])
        words = marking_words([member.text for member in members], [memory.text for memory in memories])
        if words and len(centres) < _MAX_SPECIALISTS and all(other @ centre < _SAME_TOPIC for other in centres):
            _create(editor, members[:_MAX_MEMBERS], words)
            centres.append(centre)


def mend(editor: FactEditor) -> None:
    """Drops the members that have been superseded, archived or rejected since they joined."""
    living = specialists(editor.desk.mind)
    outdated = _outdated(editor) if living else set()
    for specialist in living:
        for member in specialist.members:
            if member.sources[0] in outdated and remove_entry(editor.change, member):
                editor.report.record(editor.change, "mended", f"specialist {specialist.key}")


def retire(editor: FactEditor) -> None:
    mind = editor.desk.mind
    limit = mind.settings.sleep.specialist_retires_after_days
    for specialist in specialists(mind):
        created, path = day_in(str(specialist.document.header.get("created"))), specialist.document.path
        if not (specialist.key and created) or (editor.today - created).days < limit:
            continue
        if specialist.key not in editor.desk.strength.used_within(limit):
            editor.change.write(_unused_path(editor, RETIRED, specialist.name), (mind.root / path).read_bytes())
            editor.change.delete(path)
            editor.report.record(editor.change, "retired", f"specialist {specialist.key}")


def _outdated(editor: FactEditor) -> set[str]:
    current = {ref for fact in editor.facts for ref in (fact.ref, *fact.sources)}
    gone = (*editor.archive, *editor.rejected, *editor.desk.mind.document(MEMORY).entries)
    return {ref for entry in gone for ref in (entry.ref, *entry.sources)} - current


def _memories(editor: FactEditor, recent: RecentLines) -> list[Entry]:
    """The facts, and the owner's recent lines that became none. The same words count once."""
    spent = {ref for fact in editor.facts for ref in fact.sources} | _outdated(editor)
    lines = [line for line in recent.buffer if line.ref not in spent and len(terms(line.text)) >= 2]
    facts = [fact for fact in editor.facts if origin_of(fact) is Origin.OWNER]
    return list({terms(memory.text): memory for memory in (*lines, *facts)}.values())


def _create(editor: FactEditor, members: list[Entry], words: list[str]) -> None:
    labels = [editor.desk.classifier.label_entry(member) for member in members]
    key = new_id()
    # A file's name shows where its text does not: in git's log, and on the bulletin.
    path = _unused_path(editor, FOLDER, f"topic-{key}" if any(label.private for label in labels) else words[0][:40])
    editor.change.write(path, f"---\nid: {key}\ncreated: {editor.today}\n---\n")
    add_entry(editor.change, path, derive(prompt(__file__, "specialist").format(topic=words[0]), *labels), (GUIDANCE,))
    add_entry(editor.change, path, derive(", ".join(words), *labels), (TRIGGERS,))
    _add_members(editor, path, members)
    editor.report.record(editor.change, "spawned", f"specialist {key}")


def _admit(editor: FactEditor, specialist: Specialist, joining: list[Entry]) -> None:
    if not joining or not specialist.key:
        return
    joining = joining[:_MAX_MEMBERS]
    for oldest in specialist.members[: max(0, len(specialist.members) + len(joining) - _MAX_MEMBERS)]:
        remove_entry(editor.change, oldest)
    _add_members(editor, specialist.document.path, joining)
    editor.report.record(editor.change, "grown", f"specialist {specialist.key}")


def _add_members(editor: FactEditor, path: str, members: list[Entry]) -> None:
    for member in sorted(members, key=lambda entry: (str(entry.date), entry.time or "")):
        copy = clip(member.text, _MEMBER_CHARACTERS)
        add_entry(editor.change, path, derive(copy, editor.desk.classifier.label_entry(member)), (MEMBERS,))


def _unused_path(editor: FactEditor, folder: str, name: str) -> str:
    path = f"{folder}/{name}.md"
    return f"{folder}/{name}-{new_id()}.md" if editor.change.read(path) else path
