"""Chat from a phone: pairing a channel, and its health."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, UsageError
from nightdesk.notices import warn

if TYPE_CHECKING:
    from nightdesk.desk import Desk


def register(commands: Commands) -> None:
    parser = commands.add("channel", "Pair a phone's messenger, show its health, or remove it", channel)
    parser.add_argument("action", nargs="?", choices=("list", "add", "remove"), default="list")
    parser.add_argument("name", metavar="NAME", nargs="?", help="telegram or matrix")


def channel(call: Call) -> None:
    if call.args.action == "list":
        return _list(call)
    from nightdesk.channels.pairing import unpair

    name, known = (call.args.name or "").lower(), call.mind.settings.channels.sections
    if name not in known:
        raise UsageError(f"Name the channel to {call.args.action}: {' or '.join(known)}.")
    if call.args.action == "add":
        return _add(call, name)
    unpair(call.mind, name)
    return call.emit({"channel": name, "owner": None}, f"Nobody is let in on {name}, and its saved token is deleted.")


def _list(call: Call) -> None:
    from dataclasses import asdict

    from nightdesk.agenda.channel_health import channel_health

    rows = channel_health(call.mind)
    text = "\n".join(row.text for row in rows) or "No channel is set up. `nightdesk channel add telegram` pairs one."
    call.emit({"channels": list(map(asdict, rows))}, text)


def _add(call: Call, name: str) -> None:
    import getpass
    import sys

    from nightdesk.agenda.presence import daemon_is_running
    from nightdesk.channels.pairing import pair
    from nightdesk.channels.protocol import Dialogue

    def ask_secret(question: str) -> str:
        at_a_terminal = call.interactive and call.streams.input is sys.stdin
        return getpass.getpass(question).strip() if at_a_terminal else call.read_line(question)

    was_paired = name in call.mind.settings.channels.paired
    pair(call.mind, name, Dialogue(warn, call.read_line, ask_secret))
    section = call.mind.settings.channels.sections[name]
    lines = [f"Paired with user {section.owner}."]
    if was_paired:
        lines = [f"The token works, and is saved. To pair anew, first run `nightdesk channel remove {name}`."]
    if not getattr(section, "trusted", True):
        lines.append(
            f"{name.title()} can read what passes, so private replies and reminders stay on this machine. "
            f"To have them sent too, set `channels.{name}.trusted: true`."
        )
    if not daemon_is_running(call.mind):
        lines.append("It answers once the daemon runs: `nightdesk service install` keeps one running.")
    call.emit({"channel": name, "owner": section.owner}, "\n".join(lines))


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.agenda.channel_health import channel_health

    return [Finding(row.ok, row.text) for row in channel_health(desk.mind)]
