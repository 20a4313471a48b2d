"""This machine's run state: JSON files under .nightdesk/, outside git."""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from copy import deepcopy
from pathlib import Path
from typing import Any, overload

from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.store.files import read_bytes, write_atomically
from nightdesk.store.json_shapes import fits, sound_part
from nightdesk.store.lock import locked
from nightdesk.store.state_shapes import RECORDS, VALUES

Record = dict[str, Any]
SET_ASIDE = ".damaged.log"
_NOT_JSON = object()


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"


def _parsed(content: bytes) -> Any:
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return _NOT_JSON


class State:
    """`NAME.json` holds one value; `NAME.jsonl` holds records. Both are guarded by the lock `state-NAME`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged: set[str] = set()  # the names of those that this process has set aside

    def lock(self, name: str) -> AbstractContextManager[None]:
        self.check_in_place()
        return locked(self.folder / "locks" / f"state-{name}.lock")

    def check_in_place(self) -> None:
        """Or a process that outlives a move of the mind would make its old folder again."""
        if not self.folder.parent.is_dir():
            raise NightdeskError(
                f"{self.folder.parent} was moved or deleted. Start again, with --home naming its place."
            )

    @overload
    def read(self, name: str, default: Record) -> Record: ...

    @overload
    def read(self, name: str, default: list[Any]) -> list[Any]: ...

    @overload
    def read(self, name: str, default: str | float | None) -> Any: ...

    def read(self, name: str, default: Any) -> Any:
        path, shape = self.folder / f"{name}.json", VALUES.get(name, object if default is None else type(default))
        if (content := read_bytes(path)) is None:
            return deepcopy(default)
        value = _parsed(content)
        if value is _NOT_JSON or not (fits(value, shape) or value == default):  # `forget` may have emptied it
            with self.lock(name):
                if read_bytes(path) == content:
                    self._set_aside(path, content)
                    if sound := sound_part(value, shape):
                        self.write(name, sound)
                    else:
                        path.unlink()
            return self.read(name, default)
        return value

    def write(self, name: str, value: object) -> None:
        with self.lock(name):
            write_atomically(self.folder / f"{name}.json", _encoded(value), self.folder / "tmp")

    @overload
    def edit(self, name: str, default: Record) -> AbstractContextManager[Record]: ...

    @overload
    def edit(self, name: str, default: list[Any]) -> AbstractContextManager[list[Any]]: ...

    def edit(self, name: str, default: Any) -> AbstractContextManager[Any]:
        """Change the list or dict in place; it is saved when the block ends."""
        return self._editing(name, default)

    @contextmanager
    def _editing(self, name: str, default: Any) -> Iterator[Any]:
        with self.lock(name):
            value = self.read(name, default)
            before = _encoded(value)
            yield value
            if _encoded(value) != before:
                self.write(name, value)

    def append(self, name: str, record: Record) -> None:
        with self.lock(name), (self.folder / f"{name}.jsonl").open("a+b") as file:
            torn = False
            if file.tell():
                file.seek(-1, os.SEEK_END)
                torn = file.read(1) != b"\n"
            file.write(b"\n" * torn + _encoded(record))
            file.flush()
            os.fsync(file.fileno())

    def records(self, name: str) -> list[Record]:
        path, shape = self.folder / f"{name}.jsonl", RECORDS.get(name, dict)
        content = read_bytes(path) or b""
        # A line that is not JSON was torn by a kill, so it was never acknowledged.
        records = [record for record in map(_parsed, content.split(b"\n")) if record is not _NOT_JSON]
        if len(sound := sound_part(records, [shape])) < len(records):
            with self.lock(name):
                if read_bytes(path) == content:
                    self._set_aside(path, content)
                    write_atomically(path, b"".join(map(_encoded, sound)), self.folder / "tmp")
        return list(sound)

    def rewrite(self, name: str, revise: Callable[[list[Record]], list[Record]]) -> None:
        with self.lock(name):
            content = b"".join(map(_encoded, revise(self.records(name))))
            write_atomically(self.folder / f"{name}.jsonl", content, self.folder / "tmp")

    def _set_aside(self, path: Path, content: bytes) -> None:
        write_atomically(aside := path.with_suffix(SET_ASIDE), content, self.folder / "tmp")
        self.damaged.add(path.stem)
        warn(
            f"{path} was damaged, so it was set aside as {aside.name}, and what could be read of it was kept. "
            "It held run state only; your notes are not affected."
        )
