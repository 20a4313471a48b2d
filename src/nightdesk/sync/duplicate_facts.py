"""Two machines can garden the same fact from one log line. When one retires or deletes its copy, this drops the other."""

from collections.abc import Iterable
from functools import partial

from nightdesk.memory.entries import mark_entry, remove_entry
from nightdesk.memory.facts import ARCHIVE
from nightdesk.store.documents import Entry, parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.git import Git
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.sync.entry_merge import plain_words, with_new_ids
from nightdesk.sync.file_merge import holds_entries


def drop_outlived_duplicates(mind: Mind, published: str) -> None:
    """Looks at each merge since `published`, those made by hand included. Copies that both still stood are one already."""
    git, twins = mind.git, dict[Entry, str]()
    for row in git.run("rev-list", "--merges", "--parents", f"{published}..HEAD").splitlines():
        first, second = row.split()[1:3]
        twins |= _outlived(git, first, second) | _outlived(git, second, first)
    if not twins:
        return
    new_ids = {fact.ref: twin for fact, twin in twins.items()}
    private = {twin for fact, twin in twins.items() if fact.marked}
    with mind.change("Drop facts whose copies another machine has changed or retired") as change:
        for fact in twins:
            remove_entry(change, fact)
        for path in _files_naming(git, {*new_ids, *private}):
            change.edit(path, partial(with_new_ids, new_ids=new_ids))
            for entry in change.document(path).entries:
                if entry.ref in private and not entry.marked:
                    mark_entry(change, entry, True)


def _outlived(git: Git, side: str, other: str) -> dict[Entry, str]:
    """The facts on `side` that `other` made too, and has since retired, reworded or deleted; each with its id there."""
    there = _facts(git, other)
    standing = {*map(plain_words, there), *(fact.ref for fact in there)}
    alone = [fact for fact in _facts(git, side) if fact.sources and standing.isdisjoint((plain_words(fact), fact.ref))]
    if not alone:
        return {}
    versions = [(commit, MEMORY) for commit in git.run("rev-list", f"{side}..{other}", "--", MEMORY).split()]
    # One night can add a fact and retire it, so that no commit's MEMORY.md ever had it.
    archives = git.run("diff", "--name-only", "-z", side, other, "--", ARCHIVE).split("\0")[:-1]
    versions += [(other, path) for path in archives]
    written = (fact for version in versions for fact in _facts(git, *version) if fact.sources)
    made = {(plain_words(fact), fact.sources[0]): fact.ref for fact in written}
    twins = {fact: made.get((plain_words(fact), fact.sources[0]), fact.ref) for fact in alone}
    return {fact: twin for fact, twin in twins.items() if twin != fact.ref}


def _facts(git: Git, commit: str, path: str = MEMORY) -> tuple[Entry, ...]:
    try:
        return parse(path, decode(git.show(commit, path) or b"")).entries
    except NotText:
        return ()


def _files_naming(git: Git, refs: Iterable[str]) -> list[str]:
    listing = git.call("grep", "-lzIF", "-f", "-", input="\n".join(refs).encode()).stdout
    return list(filter(holds_entries, listing.decode(errors="surrogateescape").split("\0")))
