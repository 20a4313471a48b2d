"""Reading the archive, bringing a fact back from it, and each month's summary."""

from collections import defaultdict

from nightdesk.language.dates import is_calendar_word
from nightdesk.language.statements import statement_words
from nightdesk.memory.categories import category_for
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.facts import ARCHIVE, restore_fact
from nightdesk.privacy.labels import Labelled, as_written, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

_SUMMARY = "summary.md"
_KEYWORDS = 6


def archived(mind: Mind) -> list[Entry]:
    paths = (path for path in mind.markdown_files(ARCHIVE) if not path.endswith(f"/{_SUMMARY}"))
    return [entry for path in paths for entry in mind.document(path).entries if "why" in entry.meta]


def bring_back(change: Change, entry: Entry) -> None:
    if restore_fact(change, entry):
        summarise(change, entry.path)


def summarise(change: Change, path: str) -> None:
    """Brings the summary beside this archive file up to date: one line for each topic."""
    summary = f"{path.rpartition('/')[0]}/{_SUMMARY}"
    topics: dict[str, list[Entry]] = defaultdict(list)
    for entry in change.document(path).entries:
        topics[category_for(entry.text)[0]].append(entry)
    wanted = {line.text: line for line in (_summary_line(topic, entries) for topic, entries in topics.items())}
    for old in change.document(summary).entries:
        if "summary" in old.meta and not wanted.pop(old.text, None):
            remove_entry(change, old)
    for line in wanted.values():
        change.edit(summary, lambda old: old or "# Archive summary\n")
        add_entry(change, summary, line, meta={"summary": "yes"})


def _summary_line(topic: str, entries: list[Entry]) -> Labelled:
    keywords = dict.fromkeys(_keyword(entry.text) or topic for entry in entries)
    text = f"{topic}: {len(entries)} put away ({', '.join(list(keywords)[:_KEYWORDS])})."
    return derive(text, *map(as_written, entries))


def _keyword(text: str) -> str:
    """A name or a long word. The first is usually the verb, which tells least."""
    words = [word for word in statement_words(text) if word.isalpha() and not is_calendar_word(word)]
    return max(words[1:] or words, key=lambda word: len(word) + 5 * word[0].isupper(), default="")
