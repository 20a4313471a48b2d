"""Merges two commits into a tree without touching the owner's files, so a merge is never left half done."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from nightdesk.notices import progress
from nightdesk.store.git import Git
from nightdesk.sync.file_merge import FileMerge, Versions, holds_entries

_PLAIN_FILE = "100644"


class Blob(NamedTuple):
    mode: str
    id: str


Tree = dict[str, Blob]


def read_tree(git: Git, commit: str) -> Tree:
    rows = (row.partition("\t") for row in git.run("ls-tree", "-rz", commit).split("\0") if row)
    return {path: Blob(about.split()[0], about.split()[2]) for about, _, path in rows}


def common_start(git: Git, ours: str, theirs: str) -> Tree:
    """For minds that began apart: the files that both began with, which are the starter's."""
    first, second = (
        read_tree(git, git.run("rev-list", "--max-parents=0", side).split()[-1]) for side in (ours, theirs)
    )
    return {path: blob for path, blob in first.items() if second.get(path) == blob}


def merged_tree(git: Git, files: FileMerge, base: Tree, ours: Tree, theirs: Tree) -> str:
    """The new tree's id."""
    merged = {path: blob for path, blob in ours.items() if blob != base.get(path)}
    both = []
    for path in sorted({*base, *theirs}):
        if ours.get(path) in (base.get(path), theirs.get(path)):
            merged |= {path: theirs[path]} if path in theirs else {}
        elif theirs.get(path) != base.get(path):
            both.append(path)
    with progress("Merging", len(both)) as advance:
        for path in both:
            blobs = [side.get(path) for side in (base, ours, theirs)]
            mode = (blobs[1] or theirs[path]).mode
            merged.pop(path, None)
            for name, content in files.merge(path, Versions(*(_read(git, blob) for blob in blobs))).items():
                if content is not None:
                    merged[name] = Blob(mode if name == path else _PLAIN_FILE, _write(git, content))
            advance(1)
    if files.entries.new_ids:
        for path, blob in merged.items():
            if blob != theirs.get(path) and holds_entries(path):
                merged[path] = Blob(blob.mode, _write(git, files.with_new_ids(_read(git, blob) or b"")))
    return _write_tree(git, merged)


def _read(git: Git, blob: Blob | None) -> bytes | None:
    return blob and git.run("cat-file", "blob", blob.id).encode(errors="surrogateescape")


def _write(git: Git, content: bytes) -> str:
    return git.run("hash-object", "-w", "--stdin", input=content).strip()


def _write_tree(git: Git, tree: Tree) -> str:
    folders = {str(folder) for path in tree for folder in Path(path).parents}
    # A file on one machine may have the name of a folder on the other.
    rows = b"".join(
        os.fsencode(f"{blob.mode} {blob.id}\t{path}{'.file' if path in folders else ''}\0")
        for path, blob in tree.items()
    )
    with tempfile.TemporaryDirectory() as folder:
        index = {"GIT_INDEX_FILE": str(Path(folder, "index"))}
        git.run("update-index", "-z", "--index-info", input=rows, env=index)
        return git.run("write-tree", env=index).strip()
