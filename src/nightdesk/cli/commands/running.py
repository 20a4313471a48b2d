"""Keeping jobs running, and the brief, the digest and `where` on request."""

from nightdesk.cli.call import Call, Commands
from nightdesk.notices import warn


def register(commands: Commands) -> None:
    commands.add("brief", "Show today's events, open promises and what the night changed", brief)
    commands.add("digest", "Show the past week and the next", digest)
    commands.add("where", "Show where you left off, from the log and your recent work", where)
    commands.add("tick", "Run what is due, once, and exit", tick)
    parser = commands.add(
        "daemon", "Keep running jobs and channels, committing hand edits and serving commands", daemon
    )
    parser.add_argument("--variables", metavar="FILE", help="take keys from its NAME=VALUE lines, if it exists")
    parser = commands.add("service", "Have systemd or launchd keep the daemon running", service)
    parser.add_argument("action", choices=("install", "status", "uninstall"))
    parser = commands.add("event", "Report a system event from another program", event)
    parser.add_argument("text", metavar="TEXT", nargs="+")


def brief(call: Call) -> None:
    from nightdesk.agenda import calendars
    from nightdesk.prompting.brief import morning_brief

    if calendars.stale(call.mind):
        calendars.refresh(call.mind, call.desk.gate)
    for problem in calendars.problems(call.mind):
        warn(problem)
    text = found.text if (found := morning_brief(call.desk)) else ""
    call.emit({"text": text}, text or "Nothing is planned for the rest of today, and nothing changed overnight.")


def digest(call: Call) -> None:
    from nightdesk.prompting.digest import weekly_digest

    text = found.text if (found := weekly_digest(call.desk)) else ""
    call.emit({"text": text}, text or "Nothing happened this week, and nothing is planned for the next.")


def where(call: Call) -> None:
    from nightdesk.agenda.presence import last_contact
    from nightdesk.prompting.archaeology import dig
    from nightdesk.prompting.wake import left_off

    contact, timeline = last_contact(call.mind), dig(call.mind)
    said = [part.text for part in left_off(call.desk, contact)] if contact else []
    call.emit(timeline.to_json() | {"left_off": "".join(said)}, "\n".join([*said, str(timeline)]))


def tick(call: Call) -> None:
    """Prints only to a terminal, or with --json: system cron mails whatever it is shown."""
    from dataclasses import asdict

    from nightdesk.agenda.presence import note
    from nightdesk.scheduler.tick import tick

    note(call.mind, "tick")
    ticked = tick(call.desk)
    lines = [*map(str, ticked.ran), *(f"Problem: {problem}" for problem in ticked.problems)]
    data = {"ran": [asdict(ran) for ran in ticked.ran], "problems": [asdict(problem) for problem in ticked.problems]}
    call.emit(data, ("\n".join(lines) or "Nothing was due.") if call.interactive else "")


def daemon(call: Call) -> None:
    import signal
    import threading
    from contextlib import suppress

    from nightdesk.channels.running import running_channels
    from nightdesk.cli.remote_worker import keep_worker, listening
    from nightdesk.errors import UsageError
    from nightdesk.scheduler.daemon import as_daemon, sole_daemon

    if call.opened or threading.current_thread() is not threading.main_thread():
        raise UsageError("An open chat already runs the jobs. For a daemon, run `nightdesk daemon` in a shell.")
    if call.args.variables:
        from dotenv import load_dotenv

        load_dotenv(call.path(call.args.variables), interpolate=False)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        sole_daemon(call.mind),
        listening(call.mind) as listener,
        as_daemon(call.desk),
        running_channels(call.mind),
    ):
        call.emit({"home": str(call.mind.root)}, f"Minding {call.mind.root}. Ctrl-C stops.")
        keep_worker(listener, call.mind)


def service(call: Call) -> None:
    from nightdesk.agenda.presence import daemon_is_running
    from nightdesk.channels.tokens import keep_tokens_for_service
    from nightdesk.scheduler.service import Service

    unit = Service(call.mind)
    if call.args.action == "install":
        keep_tokens_for_service(call.mind)
        unit.install()
        text = f"Installed and started {unit.file}."
    elif call.args.action == "uninstall":
        text = f"Stopped and removed {unit.file}." if unit.uninstall() else "The service was not installed."
    else:
        text = f"The service is installed as {unit.file}." if unit.file.exists() else "The service is not installed."
        text += " A daemon is running." if daemon_is_running(call.mind) else " No daemon is running."
    call.emit({"installed": unit.file.exists(), "running": daemon_is_running(call.mind), "path": str(unit.file)}, text)


def event(call: Call) -> None:
    from nightdesk.scheduler.delivery import announce
    from nightdesk.scheduler.unattended import report_event

    for text in filter(str.strip, call.texts(call.args.text)):
        told = report_event(call.desk, text, call.stop_token)
        announce(call.desk)
        call.emit({"delivered": bool(told), "text": told.text if told else ""}, "Delivered." if told else "Logged.")
