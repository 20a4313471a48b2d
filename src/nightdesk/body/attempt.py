"""One try at a task: replay what worked before, or look, remember, choose, act and verify."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from nightdesk.body.acting import act
from nightdesk.body.aiming import Aim
from nightdesk.body.commands import ACTS, THOUGHTS, Command, quoted
from nightdesk.body.decider import Decider
from nightdesk.body.eyes.locator import ScreenTarget, locate, plain, whereabouts
from nightdesk.body.eyes.sight import Sight
from nightdesk.body.routines import Routine, Step
from nightdesk.body.short_term import ShortTerm
from nightdesk.body.step_errors import StepFailed, TaskHalted
from nightdesk.body.supervisor import Supervisor
from nightdesk.body.task_memories import TaskMemories
from nightdesk.body.task_record import TaskRecord
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.privacy.secrets import mask

STALLED, HOPELESS = 3, 6  # steps in a row without progress
SIGNS = 3


class Attempt:
    def __init__(
        self,
        supervisor: Supervisor,
        memories: TaskMemories,
        decider: Callable[[], Decider],
        trace: TaskRecord,
        max_steps: int,
    ) -> None:
        self._supervisor, self._memories, self._make_decider = supervisor, memories, decider
        self.trace, self._steps_left = trace, max_steps
        self._aim = Aim(supervisor, memories, self._find_icon)
        self._short_term = ShortTerm()
        self._first_sight = supervisor.sight
        self._before_last: Sight | None = None  # the screen before the last act, until its signs are noted
        self._states: set[frozenset[str]] = set()
        self._idle = 0
        self.goal = supervisor.task
        self.steps: list[Step] = []
        self.story: list[str] = []
        self.replayed: bool | None = None  # whether the routine held, once that is known
        self.halt: TaskHalted | None = None

    @property
    def proof(self) -> str:
        """The words on screen that showed the task to be done. What a model found there at the start shows nothing."""
        words = next((step.command.target for step in self.steps if step.command.verb == "done"), "")
        return words if self.replayed or not locate(self._first_sight, words) else ""

    def run(self, routine: Routine | None, dry_run: bool) -> None:
        """However it ends, what was done by then stays on record."""
        try:
            if routine:
                self.replayed = self._replay(routine)
            if dry_run:
                self._preview()
            elif not self.replayed:
                self._think()
        except TaskHalted as halt:
            self.halt = halt
        except NightdeskError as error:
            self.halt = TaskHalted(str(error).strip().rstrip("."))
        except KeyboardInterrupt:
            self.halt = TaskHalted("you pressed Ctrl-C")

    @cached_property
    def _decider(self) -> Decider:
        return self._make_decider()

    def masked(self, text: str) -> str:
        """Without the passwords that the task or a memory holds."""
        return mask(text, seen_in="\n".join([self.goal.text, *self._memories.texts]))

    def _replay(self, routine: Routine) -> bool:
        """False as soon as a step does not go as it did before."""
        try:
            for step in routine.steps:
                self._spend_step()
                self._replay_step(step)
        except StepFailed as miss:
            self._tell(f"The routine stopped at {step.command}: {miss}")
            return False
        return True

    def _think(self) -> None:
        """Returns when the task is done; otherwise it ends with a Halt."""
        while True:
            self._spend_step()
            command = None
            try:
                command = self._choose()
                self._carry_out(command, self._supervisor.sight)
                if command.verb == "done":
                    return
            except StepFailed as miss:
                self._tell(f"Could not {command or 'use the reply'}: {miss}")
                self._idle += 1
            self._notice_stall()

    def _preview(self) -> None:
        """The first command, and what would come of it."""
        try:
            command = self._choose()
        except StepFailed as miss:
            raise TaskHalted(f"the model gave no usable command: {miss}") from None
        self._tell(f"Would {command}. {self._consequences(command)}")

    def _choose(self) -> Command:
        sight = self._supervisor.look()
        if sight.focused and sight.focused.title:
            self._memories.call_up(f"{self.goal.text} in {sight.focused.title}")
        focus = self._supervisor.body.hands.pointer
        return self._decider.next_command(self.goal, self._memories.in_mind(), self._short_term.lines(), sight, focus)

    def _replay_step(self, step: Step) -> None:
        until = self._supervisor.until
        if step.program and not until(lambda sight: sight.focused and sight.focused.program == step.program):
            raise StepFailed(f"{step.program} does not have the keyboard")
        self._carry_out(step.command, None, step.icon)
        if step.signs and not until(lambda sight: any(locate(sight, sign) for sign in step.signs)):
            raise StepFailed(f"{quoted(step.signs[0])} did not appear")

    def _carry_out(self, command: Command, decided_on: Sight | None, icon: str = "") -> None:
        if command.verb in ACTS:
            self._act(command, decided_on, icon)
        elif command.verb in THOUGHTS:
            self._tell(f"{command}: {self._ponder(command)}")
            self._idle += 1
        elif command.verb == "give_up":
            raise TaskHalted(f"the model gave up ({command.text[:200] or 'no reason given'})", failed=True)
        else:
            self._watch(command)

    def _act(self, command: Command, decided_on: Sight | None, icon: str) -> None:
        written = [self.masked(step.command.text) for step in self.steps if step.command.verb == "write"]
        targets = self._aim.take(command, decided_on, written, icon)
        self._note_signs()
        before = self._supervisor.sight
        changed = act(self._supervisor, command, targets)
        program = before.focused.program if before.focused and command.types_blindly else ""
        icon = before.fingerprint(targets[0].box) if targets and not targets[0].label else ""
        self.steps.append(Step(command, program, icon=icon))
        self._before_last = before
        # An alarm can end the task at the next look, and this step must be on record by then.
        after = self._supervisor.body.eyes.look()
        new = ", ".join(quoted(phrase.text[:40]) for phrase in after.new_since(before)[:SIGNS])
        outcome = f"now showing {new}" if new else "the screen changed" if changed else "nothing changed"
        self._tell(f"Did {command}: {outcome}", command, after)
        state = frozenset([str(command), *(plain(phrase.text) for phrase in after.phrases)])
        self._idle = 0 if changed and state not in self._states else self._idle + 1
        self._states.add(state)

    def _watch(self, command: Command) -> None:
        """`wait` and `done`. The model's word that a task is done is not enough."""
        if command.target and not self._supervisor.until(lambda sight: locate(sight, command.target)):
            raise StepFailed(f'"{command.target}" is not on the screen')
        if command.verb == "done" and not command.target and not self.steps:
            raise StepFailed("nothing has been done yet")
        if command.verb == "wait" and not command.target:
            self._supervisor.body.eyes.settle(self._supervisor.sight.picture, 2, self._supervisor.check)
            self._idle += 1
        self._supervisor.look()
        self._note_signs()
        if command.target:
            self.steps.append(Step(command))
        self._tell(f"Saw {quoted(command.target)}" if command.target else command.verb.capitalize())

    def _note_signs(self) -> None:
        """What the last act brought up. Noted late, once the program has had all the time it needs."""
        if self._before_last:
            new = self._supervisor.sight.new_since(self._before_last)
            # Numbers are times, counts and prices, which will differ next time.
            steady = [
                p.text for p in new if p.confidence >= 75 and len(p.text) > 2 and not any(map(str.isdigit, p.text))
            ]
            self.steps[-1] = replace(self.steps[-1], signs=tuple(sorted(steady, key=len, reverse=True)[:SIGNS]))
        self._before_last = None

    def _ponder(self, command: Command) -> str:
        if command.verb == "where_was_i":
            window = self._supervisor.sight.focused
            done = ", ".join(f"{step.command.verb} {step.command.target[:16]}".strip() for step in self.steps)
            return f"in {quoted(window.title[:40]) if window else 'no window'}, having done: {done or 'nothing'}"
        if command.verb == "consequences":
            return self._consequences(Command("click", command.target))
        if command.verb == "recall":
            return (
                "see From memory" if self._memories.call_up(command.text, any_will_do=True) else "nothing more is known"
            )
        if not self._supervisor.ask("change the task", f"From: {self.goal.text}\nTo: {command.text}"):
            return "the owner did not agree; keep to the task"
        self.goal = replace(self.goal, text=command.text)
        return "the owner agreed"

    def _consequences(self, command: Command) -> str:
        sight = self._supervisor.sight
        found = locate(sight, command.target) if command.target else []
        if command.target and len(found) != 1:
            return f"That is on the screen {len(found)} times."
        place = f"It is {whereabouts(sight, found[0])}. " if found else ""
        past = "It has gone wrong before. " if self._memories.warning(command) else ""
        reason = self._aim.reason_to_ask(command, found)
        return place + past + (f"{reason} That needs approval." if reason else "That needs no approval.")

    def _find_icon(self, name: str) -> ScreenTarget | None:
        return self._decider.find_icon(name, self._supervisor.sight, self._supervisor.body.hands.pointer)

    def _notice_stall(self) -> None:
        if self._idle >= HOPELESS:
            raise TaskHalted(f"{HOPELESS} steps in a row made no progress", failed=True)
        if self._idle == STALLED:
            screen = " ".join(phrase.text for phrase in self._supervisor.sight.phrases[:12])
            idea = self._memories.call_up(f"{self.goal.text} {screen}", any_will_do=True)
            self._tell("Stuck. " + ("The last line under From memory may help." if idea else "Try another way."))

    def _spend_step(self) -> None:
        if not self._steps_left:
            raise TaskHalted("the limit on steps (desktop.max_steps) was reached", failed=True)
        self._steps_left -= 1

    def _tell(self, text: str, done: Command | None = None, sight: Sight | None = None) -> None:
        self._short_term.hold(text, done)
        text = self.masked(text)
        self.story.append(text)
        warn(f"  {text}")
        self.trace.record(text, sight or self._supervisor.sight, self._supervisor.body.hands.pointer)
