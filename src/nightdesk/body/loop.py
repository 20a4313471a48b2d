"""Runs a desktop task: gets the owner's approval, makes the attempt, and stores what was learnt."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from nightdesk.agenda.approvals import Action, Approvals, Asker
from nightdesk.body import extras, routines
from nightdesk.body.commands import ACTS
from nightdesk.body.display import display_problem
from nightdesk.body.routines import Routine
from nightdesk.body.task_memories import TaskMemories
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.memory.strength import Strength
from nightdesk.models.protocol import Model, ModelError
from nightdesk.models.registry import Models
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.privacy.secrets import mask
from nightdesk.store.lock import Busy
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.body.attempt import Attempt

Status = Literal["done", "failed", "stopped", "planned"]


@dataclass(frozen=True)
class Options:
    approved: bool = False  # the owner has already said to start
    dry_run: bool = False
    cloud: bool = False
    fresh: bool = False  # think it through, even if a routine is known


@dataclass(frozen=True)
class Result:
    status: Status
    summary: Labelled  # private outside text, since it may quote the screen
    steps: tuple[str, ...] = ()
    replayed: bool = False
    trace: Path | None = None


def perform(desk: Desk, change: Change, task: Labelled, asker: Asker | None, options: Options) -> Result:
    """`task` has its log line as a source. What is learnt is staged in `change`."""
    if problem := display_problem():
        raise NightdeskError(problem)
    extras.require("desktop")
    memories = TaskMemories(desk.mind, desk.recall, task, public_only=options.cloud)
    # A routine is private, and a cloud model that took over from it would be told its steps.
    routine = None if options.fresh or options.cloud else memories.routine()
    if routine and options.dry_run:
        return Result("planned", _about(task, f"Would replay:\n{routines.numbered(routine.steps)}"), replayed=True)
    if not routine:
        _model(desk.models, task, options)  # Fails before the owner is asked anything.
    if not _may_start(desk.approvals, task, asker, options, routine):
        waiting = "" if asker else " The request waits in the inbox; `do --yes` starts without asking."
        return Result("stopped", _about(task, f"Not started: it was not approved.{waiting}"))
    try:
        with desk.mind.lock("desktop", wait=False):
            attempt = _attempt(desk, task, asker, options, memories, routine)
    except Busy:
        raise NightdeskError("Another desktop task is running. Let it finish, or move the mouse to stop it.") from None
    status, text = _verdict(attempt, options)
    attempt.trace.close(text)
    if not options.dry_run:
        _learn(desk.strength, change, attempt, memories, routine, status)
    summary = _about(task, text, *memories.refs)
    return Result(status, summary, tuple(attempt.story), bool(attempt.replayed), attempt.trace.path)


def _model(models: Models, task: Labelled, options: Options) -> Model:
    if options.cloud and task.private:
        raise PrivacyRefusal("The task itself is private, so it cannot go to the cloud. Leave out --cloud.")
    if model := models.cloud() if options.cloud else models.local():
        return model
    if options.cloud:
        raise ModelError(f"Claude cannot be asked: {models.cloud_problem()}. See `nightdesk doctor`.")
    cause = models.local_problem or "`nightdesk doctor` says how to get one."
    raise ModelError(f"Working the desktop needs a local model, and there is none. {cause}")


def _may_start(
    approvals: Approvals, task: Labelled, asker: Asker | None, options: Options, routine: Routine | None
) -> bool:
    if options.cloud:
        action = Action("show the screen, with all that is on it, to Claude for this task", task.text, repeatable=False)
        if not options.approved and not (asker and asker(action) != "no"):
            return False
    detail = mask(task.text) + (f"\nAs last time:\n{routines.numbered(routine.steps)}" if routine else "")
    action = Action("use the mouse and keyboard", detail, (*task.sources, *([routine.entry.ref] if routine else [])))
    return options.approved or options.dry_run or approvals.allow(action, asker)


def _attempt(
    desk: Desk, task: Labelled, asker: Asker | None, options: Options, memories: TaskMemories, routine: Routine | None
) -> Attempt:
    # These need the extra, which has been checked for by now.
    from nightdesk.body.attempt import Attempt
    from nightdesk.body.body import open_body
    from nightdesk.body.decider import Decider
    from nightdesk.body.supervisor import Supervisor
    from nightdesk.body.task_record import TaskRecord

    def decider() -> Decider:
        return Decider(_model(desk.models, task, options), screen_is_private=not options.cloud)

    settings = desk.mind.settings.desktop
    with open_body(settings) as body:
        supervisor = Supervisor(body, settings, task, desk.approvals, asker)
        attempt = Attempt(supervisor, memories, decider, TaskRecord(desk.mind, mask(task.text)), settings.max_steps)
        attempt.run(routine, options.dry_run)
    return attempt


def _verdict(attempt: Attempt, options: Options) -> tuple[Status, str]:
    if halt := attempt.halt:
        return ("failed", f"Failed: {halt}.") if halt.failed else ("stopped", f"Stopped: {halt}.")
    if options.dry_run:
        return "planned", "That was a dry run: nothing was touched."
    how = "Done, as last time" if attempt.replayed else "Done"
    if attempt.proof:
        return "done", f'{how}. The screen shows "{attempt.proof}".'
    return "done", f"{how}, by the model's account. It named nothing new on screen that shows it, so please check."


def _learn(
    strength: Strength,
    change: Change,
    attempt: Attempt,
    memories: TaskMemories,
    routine: Routine | None,
    status: Status,
) -> None:
    task = attempt.goal
    strength.used([*memories.refs, *([routine.entry.ref] if routine else [])])
    if routine and attempt.replayed is not None:
        strength.judge([routine.entry.ref, *routine.typed_from], float(attempt.replayed))
    if status == "stopped":
        return
    strength.judge(memories.refs, float(status == "done"))
    acts = [step.command for step in attempt.steps if step.command.verb in ACTS]
    typed_from = list(
        dict.fromkeys(ref for act in acts if act.verb == "write" for ref in memories.copied_from(act.text))
    )
    if routine:
        typed_from += [ref for ref in routine.typed_from if ref not in typed_from]
    if mask(task.text) != task.text or any(attempt.masked(act.text) != act.text for act in acts):
        return  # A routine would hold the password in plain text.
    if status == "failed" and acts:
        routines.keep_failure(change, task, acts[-1], str(attempt.halt), typed_from)
    elif status == "done":
        routines.drop_failures(change, task.text)
        if acts and attempt.proof and not attempt.replayed:
            routines.keep_routine(change, task, attempt.steps, typed_from, memories.digest(typed_from))


def _about(task: Labelled, text: str, *sources: str) -> Labelled:
    return Labelled(mask(text, seen_in=task.text), True, Origin.OUTSIDE, (*task.sources, *sources))
