"""Notices edits to the mind's files. An event is only a hint: whoever is told reads the disk afresh."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from nightdesk.store.layout import FOLDERS

# Reading a file is an event too, and would set off an endless round.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class Watcher(events.FileSystemEventHandler):
    def __init__(self, root: Path, on_change: Callable[[], None]) -> None:
        self._root, self._on_change = root, on_change
        self._observer: BaseObserver | None = None
        self._watched: list[tuple[Path, int]] = []

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        self._on_change()

    def renew(self) -> bool:
        """Starts watching, or starts again if a folder was replaced. True if edits may have gone unseen."""
        # The top folder is watched without its children, which keeps .git and .nightdesk out.
        folders = [self._root, *(self._root / name for name in FOLDERS if (self._root / name).is_dir())]
        wanted = [(folder, folder.stat().st_ino) for folder in folders]
        observer = self._observer
        if observer and wanted == self._watched and all(emitter.is_alive() for emitter in observer.emitters):
            return False
        self.stop()
        with suppress(OSError):  # out of watches: then every beat looks for edits
            self._observer = Observer()
            self._observer.start()
            for folder in folders:
                self._observer.schedule(self, str(folder), recursive=folder != self._root, event_filter=_CHANGES)
            self._watched = wanted
        return True

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
        self._observer, self._watched = None, []
