"""Making a mind: the starter's files are added where they are missing, and no existing file is changed."""

import sys
import uuid
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.store import layout
from nightdesk.store.files import write_atomically
from nightdesk.store.git import Git
from nightdesk.store.history import START
from nightdesk.store.lock import locked
from nightdesk.store.mind import Mind
from nightdesk.store.settings.languages import locale_name, proposal

_PACKAGE = Path(__file__).resolve().parent.parent


def starter_files() -> dict[str, bytes]:
    checkout = _PACKAGE.parent.parent
    source = _PACKAGE / "starter" if (_PACKAGE / "starter").is_dir() else checkout
    if layout.is_mind(source):
        return _starter_before_adoption(Git(source))
    files = [source / name for name in layout.STARTER_FILES]
    files += [file for folder in layout.FOLDERS for file in (source / folder).rglob("*") if file.is_file()]
    return {file.relative_to(source).as_posix(): file.read_bytes() for file in files if not layout.is_litter(file.name)}


def _starter_before_adoption(git: Git) -> dict[str, bytes]:
    """A checkout that became someone's mind must not seed another with their memories."""
    adopted = git.run("log", "--diff-filter=A", "--format=%H", "--", layout.MARKER).split()[-1]
    paths = git.run("ls-tree", "-rz", "--name-only", f"{adopted}^", "--", *layout.STARTER_FILES, *layout.FOLDERS)
    return {path: git.show(f"{adopted}^", path) or b"" for path in paths.split("\0") if path}


def make_mind(root: Path) -> tuple[Mind, list[str]]:
    """The mind, and the paths that were added."""
    if root.exists() and not root.is_dir():
        raise NightdeskError(f"{root} is a file. Name a folder for the mind.")
    root.mkdir(parents=True, exist_ok=True)
    root = root.resolve()
    (root / layout.STATE).mkdir(mode=0o700, exist_ok=True)
    with locked(root / layout.STATE / "locks" / "write.lock"):
        git, files = Git(root), starter_files()
        if not (root / ".git").exists():
            git.run("init", "-q", "--initial-branch=main")
        if layout.is_mind(root):
            # A job or skill that the owner deleted stays deleted.
            files = {
                path: content
                for path, content in files.items()
                if not ("/" in path and (root / path.split("/")[0]).is_dir())
            }
        files[layout.MARKER] = f"{uuid.uuid4()}\n".encode()
        added = [path for path in files if not (root / path).exists() and not (root / path).is_symlink()]
        for path in added:
            write_atomically(root / path, files[path], durable=False)
        mind = Mind(root)
        (mind.state_dir / "installation").write_text(sys.executable, encoding="utf-8")
        if added and git.branch() and not git.unfinished():
            git.commit(git.changed(added), START, mind.clock.now())
        mind.branches.adopt()
        mind.commit_hand_edits()
    if layout.SETTINGS in added and (advice := proposal([locale_name()], (), "This machine is set to")):
        warn(advice)
    return mind, added


def _refuse_version_without_mind(git: Git) -> None:
    """Starting afresh there would make a second mind, and stand in the way of switching back."""
    if git.call("log", "--branches", "-1", "--format=%H", "--", layout.MARKER).stdout:
        raise NightdeskError(
            f"{git.root} has no {layout.MARKER}, though git's history has. If a version from before the mind began is "
            "checked out, switch back to the mind's branch. Otherwise run `nightdesk init`."
        )


def open_mind(home: str | Path | None = None) -> Mind:
    """The mind in use. The first run makes one; a folder that holds other things needs an explicit `init`."""
    root = layout.find_home(home)
    if layout.is_mind(root):
        if not (root / ".git").exists():
            return make_mind(root)[0]
        mind = Mind(root)
        mind.recover_held()
        return mind
    if (root / ".git").exists() and (root / layout.STATE).exists():
        _refuse_version_without_mind(Git(root))
    if root.is_dir() and any(root.iterdir()) and not (root / layout.STATE).exists():
        raise NightdeskError(
            f'{root} is not a mind, and holds other files. Adopt it with `nightdesk init "{root}"`, or choose another folder with --home.'
        )
    mind, _ = make_mind(root)
    warn(f"Made a new mind in {root}. It is a git repository of its own; read and edit it as you like.")
    return mind
