"""`tone`, `self` and `dream`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, TypeVar

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import NightdeskError, UsageError

if TYPE_CHECKING:
    from nightdesk.inner.tone.scoring import Tone

Item = TypeVar("Item")


def register(commands: Commands) -> None:
    parser = commands.add("tone", "Show how your tone is read, or correct the reading", tone)
    parser.add_argument("text", nargs="*", metavar="TEXT", help="read this alone; - reads each line of input")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="overrule a dimension for two hours, as in fatigue=0",
    )
    parser.add_argument("--reset", action="store_true", help="drop the present reading and your corrections")

    parser = commands.add("self", "Show its feelings, slot, dispositions and promises, and how they changed", show_self)
    parser.add_argument(
        "action",
        nargs="?",
        choices=("skill", "done"),
        help="`skill N NAME` makes how-to N a skill; `done N` closes promise N",
    )
    parser.add_argument("number", nargs="?", type=int, metavar="N")
    parser.add_argument("name", nargs="?", metavar="NAME")

    parser = commands.add("dream", "Dream now on what is new, or look at the last dream", dream)
    parser.add_argument(
        "action",
        nargs="?",
        choices=("show", "keep", "react"),
        help="`show [DATE]` the last dream, or that day's; `keep N [DATE]` puts its idea N in MEMORY.md; `react TEXT` answers the last portrait",
    )
    parser.add_argument("words", nargs="*", metavar="N|DATE|TEXT")


def tone(call: Call) -> None:
    from nightdesk.conversations.conversation import editing, latest
    from nightdesk.inner.tone import troubles, window

    mind, args = call.mind, call.args
    if args.text:
        if args.set or args.reset:
            raise UsageError("Give either TEXT to read, or --set and --reset to correct the present reading.")
        for text in call.texts(args.text):
            _show_tone(call, window.alone(call.desk.encoder, text, mind.clock.now()))
        return
    values = dict(_correction(given, window.NAMES) for given in args.set)
    if not mind.settings.inner.tone:
        raise NightdeskError("Tone is not being read. Set `inner.tone` to true in nightdesk.yaml.")
    if args.reset:
        with editing(mind) as conversation:
            window.reset(mind, conversation.tone)
    if args.reset or values.get("frustration", 1) < 0.5:
        troubles.dismiss(mind)
    window.correct(mind, values)
    _show_tone(call, window.current(mind, latest(mind).tone))


def _correction(given: str, names: Sequence[str]) -> tuple[str, float]:
    name, _, value = (part.strip() for part in given.lower().partition("="))
    if name not in names or not re.fullmatch(r"0?\.\d+|0|1(?:\.0*)?", value):
        raise UsageError(f"--set {given!r}: write NAME=VALUE, with a value from 0 to 1 and one of: {', '.join(names)}.")
    return name, float(value)


def _show_tone(call: Call, reading: Tone) -> None:
    values = {name: round(value, 4) for name, value in asdict(reading).items()}
    plain = ", ".join(f"{name} {value:.2f}" for name, value in values.items())
    call.emit(values | {"strategy": reading.strategy}, f"{plain}; strategy: {reading.strategy}")


def show_self(call: Call) -> None:
    from nightdesk.inner.lessons import how_tos
    from nightdesk.inner.overview import described, overview
    from nightdesk.memory.entries import remove_entry
    from nightdesk.memory.promises import open_promises

    mind, args = call.mind, call.args
    if args.action == "skill":
        how_to = _numbered(mind.document(how_tos.PATH).entries, args.number, "how-to")
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]{0,63}", args.name or ""):
            raise UsageError("Name the skill with a-z, 0-9 and hyphens, as in `self skill 1 clear-printer-queue`.")
        path = how_tos.make_skill(mind, call.desk.classifier, how_to, args.name)
        call.emit({"path": path}, f"Wrote {path}.")
    elif args.action == "done":
        promise = _numbered(open_promises(mind), args.number, "open promise")
        with mind.change("Close a promise") as change:
            remove_entry(change, promise)
        call.emit({"closed": promise.text}, f"Closed: {promise.text}")
    else:
        view = overview(mind)
        call.emit(view, described(view))


def _numbered(items: Sequence[Item], number: int | None, what: str) -> Item:
    if not items:
        raise UsageError(f"There is no {what}. `self` shows what there is.")
    if number is None or not 1 <= number <= len(items):
        raise UsageError(f"Give the {what}'s number, as `self` lists it. The highest is {len(items)}.")
    return items[number - 1]


def dream(call: Call) -> None:
    from nightdesk.sleep.dreams import dream as dreaming
    from nightdesk.sleep.dreams import dream_journal, keeping, portrait

    action, words = call.args.action, call.args.words
    if action is None:
        report = dreaming.dream(call.desk, insist=True)
        _show_dream(call, report.summary, report.path)
    elif action == "react":
        if not (text := "\n".join(call.texts(words)).strip()):
            raise UsageError('Say what you make of the portrait, as in `dream react "too gloomy"`.')
        portrait.react(call.mind, call.desk.classifier, text)
        call.emit({"path": portrait.REACTIONS}, "Noted for the next dream.")
    elif action == "show":
        path = dream_journal.journal_of(call.mind, " ".join(words))
        _show_dream(call, path, path)
    elif not words or not re.fullmatch(r"[0-9]{1,6}", words[0]):
        raise UsageError("Give the idea's number, as in `dream keep 1`. `dream show` lists them.")
    else:
        text = keeping.keep_idea(
            call.mind, call.desk.classifier, dream_journal.journal_of(call.mind, " ".join(words[1:])), int(words[0])
        )
        call.emit({"path": "MEMORY.md", "text": text}, f"In MEMORY.md: {text}")


def _show_dream(call: Call, summary: str, path: str | None) -> None:
    from itertools import groupby

    from nightdesk.memory.dreamt import journals
    from nightdesk.sleep.dreams.dream_journal import ideas

    found, lines = ideas(call.mind, path) if path else [], [summary]
    for headings, entries in groupby(call.mind.document(path).entries if path else (), lambda entry: entry.headings):
        lines += ["", " / ".join(headings)]
        for entry in entries:
            lines.append(f"  {found.index(entry) + 1}. {entry.text}" if entry in found else f"  -  {entry.text}")
            lines += [f"     from {', '.join(entry.sources)}"] * bool(entry.sources)
    if path and found:
        day = "" if path == journals(call.mind)[-1] else f" {PurePosixPath(path).stem}"
        lines += ["", f"`dream keep N{day}` puts an idea in MEMORY.md."]
    call.emit({"summary": summary, "path": path, "ideas": [idea.text for idea in found]}, "\n".join(lines))
