"""What the owner's switch did: in words, and to the labels that run state has copied."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass

from nightdesk.language.text import clip, counted
from nightdesk.privacy.labels import GUESS
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

_MOST_QUOTED = 5


@dataclass(frozen=True)
class Switched:
    private: bool
    chosen: Sequence[Entry]
    lines: Sequence[Entry]  # the log lines that the chosen facts came from, switched with them
    made: Sequence[Entry]  # what was made from either, switched with them
    kept: Sequence[Entry] = ()  # made from them, and still private for another reason
    kept_lines: Sequence[Entry] = ()  # that the facts came from, and still private since they say more

    @property
    def refs(self) -> set[str]:
        return {entry.ref for entry in (*self.chosen, *self.lines, *self.made)}

    @property
    def receipt(self) -> str:
        """It quotes nothing that stays private after a release."""
        now = "private" if self.private else "not private"
        texts = list(dict.fromkeys(clip(entry.text, 120) for entry in self.chosen))
        told = [f"Now {now}: “{text}”" for text in texts[:_MOST_QUOTED]]
        told += [f"And {len(texts) - _MOST_QUOTED} more."] * (len(texts) > _MOST_QUOTED)
        told += [f"Also {now}: {counted(len(self.lines), 'log line')} that it came from."] * bool(self.lines)
        facts = [entry for entry in self.made if entry.path == MEMORY]
        told += [f"Also {now}: the fact “{clip(fact.text, 120)}”" for fact in facts[:_MOST_QUOTED]]
        if rest := [entry for entry in self.made if entry not in facts[:_MOST_QUOTED]]:
            told.append(f"Also {now}: {counted(len(rest), 'entry', 'entries')} made from it.")
        if self.kept:
            told.append(
                f"Still private for another reason: {counted(len(self.kept), 'entry', 'entries')} made from it."
            )
        for line in self.kept_lines[:_MOST_QUOTED]:
            told.append(
                f"Still private: the log line that it came from, which says more ({line.place}, id {line.ref})."
            )
        if self.private and any(entry.meta.get("route") == "cloud" for entry in self.made):
            told.append("Claude has already seen it, and that cannot be called back.")
        return "\n".join(told)

    def to_json(self) -> dict[str, object]:
        groups = {"ids": self.chosen, "also": [*self.lines, *self.made], "kept": [*self.kept, *self.kept_lines]}
        ids = {name: [entry.ref for entry in entries] for name, entries in groups.items()}
        return {"private": self.private, **ids, "said": self.receipt}


def mark_state(mind: Mind, refs: set[str]) -> None:
    """Conversations and the inbox keep their own copy of each label."""
    for file in mind.state_dir.glob("*.json"):
        with mind.state.lock(file.stem):
            saved = mind.state.read(file.stem, None)
            relabel_saved(marked := deepcopy(saved), refs, refs, True)
            if marked != saved:
                mind.state.write(file.stem, marked)


def relabel_saved(saved: object, switched: set[str], free: set[str], private: bool) -> None:
    """Switches the labels in some JSON that cite one of `switched`. To be released, one must cite only what is `free`."""
    if isinstance(saved, dict) and "private" in saved:
        sources = {*saved.get("sources", ()), *saved.get(GUESS, ())}
        if sources & switched and (private or sources <= free):
            saved["private"] = private
            saved.pop(GUESS, None)
    for inner in saved.values() if isinstance(saved, dict) else saved if isinstance(saved, list) else ():
        relabel_saved(inner, switched, free, private)
