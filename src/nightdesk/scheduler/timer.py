"""Ticks at the right moments and after hand edits. Anything slow or large is left to a child process."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.scheduler import delivery
from nightdesk.scheduler.file_watcher import Watcher
from nightdesk.scheduler.running_jobs import cause_of
from nightdesk.scheduler.tick import has_slow_work, quick_part
from nightdesk.store.clock import machine_zone
from nightdesk.store.lock import Busy

# A suspended machine's timers stand still, so no wait is longer than this.
BEAT_SECONDS = 30
_SETTLE_SECONDS = 0.4
_LONGEST_RUN_SECONDS = 2 * 3600


class Scheduler:
    """`on_duty` is asked before each beat. A `quiet` scheduler's children print nothing."""

    def __init__(self, desk: Desk, on_duty: Callable[[], bool] = lambda: True, quiet: bool = False) -> None:
        self._desk, self._on_duty, self._quiet = desk, on_duty, quiet
        self._timer = BackgroundScheduler(
            timezone=UTC,
            executors={"default": ThreadPoolExecutor(1)},
            job_defaults={"misfire_grace_time": None, "coalesce": True, "max_instances": 100},
        )
        self._watcher = Watcher(desk.mind.root, self._edited)
        self._children: dict[str, tuple[subprocess.Popen[bytes], float]] = {}
        self._edits_wait = False  # a beat is on its way for them
        self._uncommitted = True
        self._closing = False
        self._trouble = ""

    def start(self) -> None:
        self._timer.add_job(self._beat, "interval", seconds=BEAT_SECONDS, next_run_time=datetime.now(UTC))
        self._timer.start()

    def stop(self, end_children: bool) -> None:
        self._closing = True
        self._timer.pause()
        self._timer.shutdown(wait=False)
        self._watcher.stop()
        for child, _ in self._children.values() if end_children else ():
            child.terminate()  # a run that is cut short loses nothing, and is taken up again
            child.wait()

    def _edited(self) -> None:
        if not self._edits_wait:
            self._edits_wait = True
            self._beat_in("edit", _SETTLE_SECONDS)

    def _beat_in(self, name: str, seconds: float) -> None:
        if not self._closing:
            moment = datetime.now(UTC) + timedelta(seconds=seconds)
            self._timer.add_job(self._beat, "date", run_date=moment, id=name, replace_existing=True)

    def _beat(self) -> None:
        edited, self._edits_wait = self._edits_wait, False
        self._uncommitted |= edited
        if self._closing or not self._on_duty():
            return
        troubles = []
        for step in (self._commit_edits, self._tick):
            try:
                step()
            except Exception as error:  # the other step, and the next beat, may well succeed
                troubles.append(cause_of(error))
        self._report_once(troubles[0] if troubles else "")

    def _commit_edits(self) -> None:
        self._uncommitted |= self._watcher.renew()
        if not self._uncommitted:
            return
        try:
            # Waiting for a long write would hold up the next reminder.
            with self._desk.mind.lock("write", wait=False):
                self._desk.mind.commit_hand_edits()
            self._uncommitted = False
        except Busy:
            self._beat_in("edit", _SETTLE_SECONDS)

    def _tick(self) -> None:
        desk = self._desk
        ticked = quick_part(desk)
        if ticked.next_due is not None:
            self._beat_in("due", ticked.next_due - desk.mind.clock.now().timestamp() + 0.05)
        for ran in () if self._quiet else ticked.ran:
            warn(f"{ran.job}: {ran.outcome}")
        if self._is_free("mail") and delivery.has_mail(desk.mind, desk.inbox):
            self._spawn("mail")
        if self._is_free("work") and has_slow_work(desk.mind, ticked):
            self._spawn("work")
        if not desk.mind.settings.timezone:
            desk.mind.clock.zone = machine_zone()  # a laptop travels

    def _is_free(self, lane: str) -> bool:
        if lane not in self._children:
            return True
        child, began = self._children[lane]
        if time.monotonic() - began > _LONGEST_RUN_SECONDS:
            child.kill()
        return child.poll() is not None

    def _spawn(self, lane: str) -> None:
        mind = self._desk.mind
        simulated_time = {"NIGHTDESK_NOW": mind.clock.now().isoformat()} if os.environ.get("NIGHTDESK_NOW") else {}
        output = subprocess.DEVNULL if self._quiet else None
        child = subprocess.Popen(
            [sys.executable, "-P", "-m", "nightdesk.scheduler.worker", str(mind.root), lane],
            env=os.environ | simulated_time,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            process_group=0,  # out of Ctrl-C's reach; in a session of its own, Linux would ignore its niceness
        )
        self._children[lane] = (child, time.monotonic())

    def _report_once(self, cause: str) -> None:
        told, self._trouble = self._trouble, cause
        if cause and cause != told:
            text = f"The scheduler is held up. {cause}"
            try:
                self._desk.inbox.deliver("health", Labelled(text, True, Origin.ASSISTANT))
            except (NightdeskError, OSError):
                warn(text)
