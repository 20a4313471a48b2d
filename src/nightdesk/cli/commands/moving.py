"""Moving in and out, keeping two machines in step, and serving other programs."""

from __future__ import annotations

import shlex
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, NightdeskError, UsageError

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.importing.import_report import ImportReport
    from nightdesk.sync.run import SyncReport

_PLACES_SHOWN = 3


def register(commands: Commands) -> None:
    parser = commands.add("import", "Bring in another assistant's folder, a chat export or notes", import_)
    parser.add_argument("path", metavar="PATH", help="a folder, a zip or a file; it is only read")
    parser.add_argument("--dry-run", action="store_true", help="say what would be added, and change nothing")

    parser = commands.add("export", "Print every entry, or the training seeds, as JSON Lines", export)
    parser.add_argument("what", nargs="?", choices=("entries", "seeds"), default="entries", help="by default entries")
    parser.add_argument("--private", action="store_true", help="include private seeds; entries always include them")

    parser = commands.add("sync", "Exchange changes with your other machines through a git remote", sync)
    parser.add_argument("remote", metavar="REMOTE", nargs="?", help="a URL, a path or a remote's name; needed once")
    parser.add_argument("--yes", action="store_true", help="confirm that the remote may hold private notes")
    parser.add_argument(
        "--replace-history", action="store_true", help="after a purge, agree to replace the old history"
    )
    parser.add_argument("--take-jobs", action="store_true", help="run all jobs on this machine from now on")

    parser = commands.add("mcp", "Serve memory and reminders to an MCP client over stdio", mcp)
    parser.add_argument(
        "--trusted", action="store_true", help="the client stays on this machine, and may read private text"
    )


def import_(call: Call) -> int:
    from nightdesk.importing.run import import_path
    from nightdesk.notices import warn
    from nightdesk.store.settings.languages import proposal

    report = import_path(call.mind, call.desk.classifier, Path(call.args.path), call.args.dry_run)
    skipped = [
        {"path": path, "reason": reason, "count": count}
        for reason, places in report.skipped.items()
        for path, count in places.items()
    ]
    data = {
        "source": report.source,
        "dry_run": call.args.dry_run,
        "added": dict(+report.added),
        "private": report.private,
    }
    data |= {"known": report.known, "skipped": skipped, "damaged": report.damaged, "commit": report.commit}
    call.emit(data, "\n".join(_told_import(report, call.args.dry_run)))
    if advice := proposal(report.languages, call.mind.settings.other_languages, "Much of this is in"):
        warn(advice)
    return int(report.damaged)


def _told_import(report: ImportReport, dry_run: bool) -> list[str]:
    lines = [f"{'Would import' if dry_run else 'Imported'} {report.summary} from {report.source}."]
    lines += [f"Kept private: {report.private}."] * bool(report.private)
    lines += [f"Already brought in: {report.known}."] * bool(report.known)
    lines += ["Skipped:"] * bool(report.skipped)
    lines += [f"  {_places(places)}: {reason}" for reason, places in report.skipped.items()]
    if report.commit:
        advice = {
            "paused job": "Jobs are paused: see `nightdesk cron list`, and start one with `nightdesk cron resume NAME`.",
            "paused heartbeat item": "To start a heartbeat item, move it out of the Paused section of HEARTBEAT.md.",
            "conversation": "`nightdesk index` makes it searchable now; otherwise the next question waits for that.",
            "character file": "Their SOUL.md and the like are in workspace/imported/; copy what you want into yours.",
        }
        lines += [text for kind, text in advice.items() if report.added[kind]]
        lines.append(f"It is one commit, {report.commit[:7]}, which `nightdesk undo` takes back.")
    return lines


def _places(places: Counter[str]) -> str:
    shown = [name if count == 1 else f"{name} ({count} times)" for name, count in list(places.items())[:_PLACES_SHOWN]]
    more = len(places) - len(shown)
    return ", ".join(shown) + (f" and {more} more (--json lists them)" if more else "")


def export(call: Call) -> None:
    call.args.json = True
    if call.args.what == "seeds":
        from nightdesk.sleep.dreams.seeds import seeds

        for seed in seeds(call.mind, call.desk.classifier, call.args.private):
            call.emit(seed, "")
    else:
        from nightdesk.memory.export import entry_records

        with call.desk.recall.one_look():
            for record in entry_records(call.mind, call.desk.classifier):
                call.emit(record, "")


def sync(call: Call) -> None:
    from nightdesk.sync import run

    def ask(question: str, option: str) -> None:
        if getattr(call.args, option.removeprefix("--").replace("-", "_")):
            return
        if not call.interactive:
            raise UsageError(f"{question}\nNothing was synced. To agree, run it again with {option}.")
        if not call.confirm(question):
            raise NightdeskError("Nothing was synced.")

    result = run.sync(call.desk, call.args.remote, ask, call.args.take_jobs)
    call.emit(asdict(result), "\n".join(_told_sync(result)))


def _told_sync(result: SyncReport) -> list[str]:
    moved = (
        f"Files changed here: {result.received}, there: {result.sent}."
        if result.received or result.sent
        else "Nothing was new."
    )
    lines = [f"In step with {result.remote}. {moved}"]
    if result.was_empty:
        lines.append(f"On another machine: git clone -b {result.branch} {shlex.quote(result.remote)} ~/nightdesk")
    if result.replaced_remote:
        lines.append(
            "Its history is replaced. It may keep the old commits until it runs `git gc --prune=now`, and other machines do until they sync."
        )
    if result.conflicts:
        lines.append(f"Open conflicts: {result.conflicts}. Both sides are kept; choose with `nightdesk review`.")
    if result.main_machine != result.machine:
        lines.append(f"This is {result.machine}. Jobs that name no machine run on {result.main_machine}.")
    return lines


def mcp(call: Call) -> None:
    from nightdesk.mcp_server.server import serve

    if call.interactive:
        raise UsageError(
            "`mcp` is for an MCP client to start. For Claude Code: claude mcp add nightdesk -- nightdesk mcp"
        )
    serve(call.desk, call.args.trusted)


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.memory.conflicts import open_conflicts
    from nightdesk.store.machines import main_machine, this_machine

    if (main := main_machine(desk.mind)) is None:
        return []
    here = this_machine(desk.mind)
    where = "here" if main == here else f"on {main}; `nightdesk sync --take-jobs` moves them here"
    found = [Finding(True, f"Sync: this machine is {here}. Jobs that name no machine run {where}.")]
    if conflicts := open_conflicts(desk.mind):
        found.append(Finding(False, f"Sync left open conflicts: {len(conflicts)}. Choose with `nightdesk review`."))
    return found
