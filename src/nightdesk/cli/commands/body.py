"""`do` and `listen`: the desktop, and speech."""

from __future__ import annotations

import shutil
from dataclasses import replace
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, NightdeskError, UsageError
from nightdesk.notices import warn

if TYPE_CHECKING:
    from nightdesk.body.ears.hearing import Heard
    from nightdesk.desk import Desk

LONGEST_TASK = 2000


def register(commands: Commands) -> None:
    parser = commands.add("do", "Do a task on the desktop, with mouse and keyboard", do)
    parser.add_argument("task", nargs="+", metavar="TASK", help='such as "fill in the form with my address"')
    parser.add_argument("--yes", action="store_true", help="start without asking; risky steps still ask")
    parser.add_argument("--dry-run", action="store_true", help="say what it would do first, and touch nothing")
    parser.add_argument("--cloud", action="store_true", help="let Claude see the screen, for this task only")
    parser.add_argument("--fresh", action="store_true", help="work it out again, even if a routine is known")

    parser = commands.add("listen", "Take speech from the microphone or a file, as messages", listen)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help="a recording; without it, the microphone")
    source.add_argument("--system", action="store_true", help="hear what the computer plays; implies --overheard")
    parser.add_argument("--overheard", action="store_true", help="the voice is not yours: log it, never obey it")
    parser.add_argument("--seconds", type=float, metavar="N", help="stop recording after this long")
    parser.add_argument("--transcript", action="store_true", help="only print the words; keep nothing")


def do(call: Call) -> int:
    from nightdesk.body.display import display_problem
    from nightdesk.body.loop import Options, perform
    from nightdesk.memory.logs import OWNER, log
    from nightdesk.privacy.labels import Origin
    from nightdesk.privacy.secrets import mask

    args, desk, status = call.args, call.desk, 0
    if problem := display_problem():
        raise NightdeskError(problem)
    _offer_extra(call, "desktop")
    options = Options(approved=args.yes, dry_run=args.dry_run, cloud=args.cloud, fresh=args.fresh)
    for text in call.texts(args.task):
        if not 0 < len(text := " ".join(text.split())) <= LONGEST_TASK:
            raise UsageError(f'Give a task of up to {LONGEST_TASK:,} characters, as in: do "close the settings window"')
        task = desk.classifier.label(text, Origin.OWNER)
        with desk.mind.change("Do a task on the desktop") as change:
            if not args.dry_run:
                task = replace(task, sources=(log(change, OWNER, replace(task, text=mask(text))),))
            result = perform(desk, change, task, call.asker, options)
            if not args.dry_run:
                log(change, "desktop", result.summary)
                change.note(f"Outcome: {result.status}")
        data = {
            "status": result.status,
            "summary": result.summary.text,
            "steps": result.steps,
            "replayed": result.replayed,
            "trace": result.trace and result.trace.relative_to(desk.mind.root).as_posix(),
        }
        call.emit(data, result.summary.text + (f"\nTrace: {result.trace}" if result.trace else ""))
        if result.status not in ("done", "planned"):
            status = 1
    return status


def listen(call: Call) -> int:
    args = call.args
    if args.seconds is not None and (args.file or not args.seconds > 0):
        raise UsageError("--seconds limits a live recording. Give it a number above 0, and no file.")
    _offer_extra(call, "ears")
    from nightdesk.body.ears.hearing import Ears
    from nightdesk.body.ears.sources import from_device, from_file

    sound = from_file(call.path(args.file)) if args.file else from_device(args.system, args.seconds)
    answered = [_answer(call, heard) for heard in Ears(call.mind.settings.desktop).hear(sound)]
    if not answered:
        warn("No speech was heard.")
    return 0 if all(answered) else 1


def _answer(call: Call, heard: Heard) -> bool:
    from nightdesk.inner.hooks import inner_life
    from nightdesk.tools.tool import Listener
    from nightdesk.turn.event import Event
    from nightdesk.turn.turn import take_turn

    data = {"heard": heard.text, "start": heard.start}
    if call.args.transcript:
        call.emit(data, heard.text)
        return True
    overheard = call.args.system or call.args.overheard
    event = Event(heard.text, "system" if overheard else "message", name="listen", private=True)
    shown = f"{'overheard' if overheard else 'you'}: {heard.text}"
    try:
        outcome = take_turn(call.desk, event, Listener(asker=call.asker), hooks=inner_life(call.desk))
    except NightdeskError as error:  # The words are in the log; the rest of the recording must get there too.
        call.emit({**data, "error": str(error)}, shown)
        warn(str(error))
        return False
    lines = [shown, *(greeting.text for greeting in outcome.greetings), outcome.reply.text, *outcome.notes]
    call.emit({**data, **outcome.to_json()}, "\n".join(filter(None, lines)))
    return True


def _offer_extra(call: Call, extra: str) -> None:
    from nightdesk.body import extras

    wanted = extras.missing(extra)
    if wanted and call.interactive and call.confirm(f"This needs {', '.join(wanted)}. Install them now?"):
        extras.install(wanted)
    extras.require(extra)


def findings(desk: Desk) -> list[Finding]:
    """Both parts are optional, so the only fault is one that is installed by half."""
    from nightdesk.body import extras
    from nightdesk.body.display import display_problem

    if extras.missing("desktop"):
        desktop = Finding(True, "Desktop: not installed. `do` offers to install it.")
    elif problem := display_problem():
        desktop = Finding(True, f"Desktop: not usable from here. {problem}")
    elif not shutil.which("tesseract"):
        desktop = Finding(
            False, "Desktop: Tesseract is missing. Run `apt install tesseract-ocr` or `brew install tesseract`."
        )
    else:
        desktop = Finding(True, "Desktop: ready.")
    model = desk.mind.settings.desktop.speech_model
    ears = "not installed. `listen` offers to install it." if extras.missing("ears") else f"installed, set to {model}."
    return [desktop, Finding(True, f"Speech: {ears}")]
