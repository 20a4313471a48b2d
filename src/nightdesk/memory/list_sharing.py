"""Which groups a list is shared with. The list's own front matter says so, as `shared_with: [ID, ...]`."""

import re
from collections.abc import Sequence

from nightdesk.errors import UsageError
from nightdesk.memory.lists import ListFile, owners_notes
from nightdesk.store.frontmatter import read_front_matter
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

KEY = "shared_with"


def groups_in(text: str) -> list[str]:
    """The ids of their conversations. Front matter that is damaged shares nothing."""
    if KEY not in text or (matter := read_front_matter(text.split("\n"))).damage:
        return []
    given = matter.values.get(KEY, [])
    names = given if isinstance(given, list) else given.split(",") if isinstance(given, str) else []
    return [name.strip() for name in names if isinstance(name, str) and name.strip()]


def shared_lists(mind: Mind, group: str) -> list[ListFile]:
    return [file for file in owners_notes(mind) if group in groups_in(mind.read(file.path))]


def set_shared(change: Change, file: ListFile, group: str, shared: bool) -> None:
    def edit(old: str) -> str:
        before = groups_in(old)
        groups = list(dict.fromkeys([*before, group])) if shared else [name for name in before if name != group]
        new = _with_groups(old if old.strip() or not shared else file.heading, groups)
        if groups_in(new) != groups or read_front_matter(new.split("\n")).damage:
            raise UsageError(f"I cannot edit the front matter of {file.path}. Mend it, or set `{KEY}` there by hand.")
        return old if groups == before else new

    change.edit(file.path, edit)


def _with_groups(text: str, groups: Sequence[str]) -> str:
    """No other line changes."""
    lines, field = text.split("\n"), [f"{KEY}: [{', '.join(groups)}]"] * bool(groups)
    if not (matter := read_front_matter(lines)).length:
        return "\n".join(["---", *field, "---", *lines]) if field and not matter.damage else text
    head, rest = "\n".join(lines[: matter.length - 1]), lines[matter.length - 1 :]
    kept = re.sub(rf"\n{KEY}\s*:.*(?:\n[ \t-].*)*", "", head).split("\n")
    return "\n".join([*kept, *field, *rest] if field or len(kept) > 1 else rest[1:])
