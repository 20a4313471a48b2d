"""A read-only view of a folder, a zip or one file, which never reaches outside it."""

import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from nightdesk.errors import NightdeskError
from nightdesk.importing.import_report import ImportReport
from nightdesk.sources.formats import has_suffix

LARGEST_FILE = 20 * 2**20
# RuntimeError is how zipfile refuses an encrypted member or an unknown compression.
READ_ERRORS = (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error)
_CLUTTER = {".git", ".obsidian", ".trash", ".venv", ".nightdesk", "node_modules", "__pycache__", "__MACOSX"}
_CLUTTERED = "a program's own folder"
CHATS = re.compile(r"(?:.+/)?conversations(?:-\d+)?\.json")
_LINK = "a link, which is never followed"


@dataclass(frozen=True)
class SourceFile:
    name: str
    size: int
    modified: datetime
    open: Callable[[], IO[bytes]]

    def read(self, report: ImportReport) -> bytes | None:
        """The whole file, or None with the reason in the report."""
        try:
            with self.open() as stream:
                data = stream.read(LARGEST_FILE + 1)
        except READ_ERRORS as error:
            report.skip(self.name, f"could not be read ({error})")
            return None
        if len(data) > LARGEST_FILE:
            report.skip(self.name, f"larger than {LARGEST_FILE // 2**20} MB")
            return None
        return data


Files = dict[str, SourceFile]


@contextmanager
def open_source(path: Path, mind_root: Path, report: ImportReport) -> Iterator[Files]:
    """The regular files at `path`, by their relative names. An export that is zipped inside it is opened too."""
    with _open_outer(path, mind_root, report) as files, ExitStack() as opened:
        for file in [file for name, file in files.items() if name.lower().endswith(".zip")]:
            try:
                inner = opened.enter_context(zipfile.ZipFile(opened.enter_context(file.open())))
            except (*READ_ERRORS, ValueError) as error:
                report.skip(files.pop(file.name).name, f"not a whole zip ({error}): download it again")
                continue
            if any(map(CHATS.fullmatch, inner.namelist())):
                del files[file.name]
                files |= _by_name(replace(each, name=f"{file.name}/{each.name}") for each in _members(inner, report))
        yield files


@contextmanager
def _open_outer(path: Path, mind_root: Path, report: ImportReport) -> Iterator[Files]:
    if not path.exists():
        raise NightdeskError(f"{path} does not exist. Give a folder, a zip or an exported file.")
    if path.is_dir():
        yield _by_name(_walk(path, mind_root, report))
    elif not path.is_file():
        raise NightdeskError(f"{path} is neither a file nor a folder. Save the export to a file first.")
    elif path.suffix.lower() == ".zip" or (not has_suffix(path.name) and zipfile.is_zipfile(path)):
        try:
            archive = zipfile.ZipFile(path)
        except (*READ_ERRORS, ValueError) as error:
            raise NightdeskError(f"{path} is not a whole zip ({error}). Download it again.") from error
        with archive:
            yield _unwrap(_by_name(_members(archive, report)))
    else:
        yield {path.name: on_disk(path, path.name)}


def on_disk(path: Path, name: str) -> SourceFile:
    status = path.stat()
    return SourceFile(name, status.st_size, datetime.fromtimestamp(status.st_mtime), lambda: path.open("rb"))


def _by_name(files: Iterator[SourceFile]) -> Files:
    return {file.name: file for file in sorted(files, key=lambda file: file.name)}


def _walk(root: Path, mind_root: Path, report: ImportReport) -> Iterator[SourceFile]:
    def unreadable(error: OSError) -> None:
        report.skip(str(error.filename), f"could not be read ({error.strerror})")

    for folder, folders, names in os.walk(root, onerror=unreadable):
        for name in _CLUTTER.intersection(folders):
            report.skip(Path(folder, name).relative_to(root).as_posix(), _CLUTTERED)
        folders[:] = [name for name in folders if name not in _CLUTTER and Path(folder, name) != mind_root]
        for path in (Path(folder, name) for name in folders + names):
            name = os.fsencode(path.relative_to(root).as_posix()).decode(errors="replace")
            if path.is_symlink():
                report.skip(name, _LINK)
            elif path.is_file():
                yield on_disk(path, name)


def _members(archive: zipfile.ZipFile, report: ImportReport) -> Iterator[SourceFile]:
    for member in archive.infolist():
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if not path.parts or member.is_dir():
            continue
        if clutter := next((folder for folder in reversed(path.parents) if folder.name in _CLUTTER), None):
            report.skip(str(clutter), _CLUTTERED)
        elif path.is_absolute() or ".." in path.parts or path.parts[0].endswith(":"):
            report.skip(member.filename, "its name points outside the zip")
        elif stat.S_ISLNK(member.external_attr >> 16):
            report.skip(member.filename, _LINK)
        else:
            yield SourceFile(str(path), member.file_size, _stamp(member), partial(archive.open, member))


def _stamp(member: zipfile.ZipInfo) -> datetime:
    try:
        return datetime(*member.date_time)
    except ValueError:
        return datetime(1980, 1, 1)  # the format's own "no date"


def _unwrap(files: Files) -> Files:
    """Zipping a folder puts its name before every member."""
    tops = {name.partition("/")[:2] for name in files}
    if len(tops) != 1:
        return files
    ((top, slash),) = tops
    if not slash or top in ("memory", "memories", "skills", "cron"):
        return files
    return _by_name(replace(file, name=name.partition("/")[2]) for name, file in files.items())
