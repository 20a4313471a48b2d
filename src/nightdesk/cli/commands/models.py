"""The models in use, and the record of what has left this machine."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, NightdeskError, UsageError

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.privacy.gate import ledger


def register(commands: Commands) -> None:
    parser = commands.add("models", "Show the models in use, or fetch the local one ahead of time", models)
    parser.add_argument("--fetch", action="store_true", help="download or pull the local model now")
    parser = commands.add("outbound", "List every call that left this machine", outbound)
    parser.add_argument("id", metavar="ID", nargs="?", help="show exactly what this call held (`last` for the newest)")
    parser.add_argument("-n", type=int, metavar="N", help="only the newest N calls")
    parser.add_argument("--payload", action="store_true", help="show what each call held")


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.models.health import examine

    return examine(desk.models)


def models(call: Call) -> int:
    if call.args.fetch:
        _fetch(call.desk)
    found = findings(call.desk)
    call.emit({"findings": [asdict(finding) for finding in found]}, "\n".join(finding.text for finding in found))
    return 0 if all(finding.ok for finding in found) else 1


def _fetch(desk: Desk) -> None:
    from nightdesk.models import first_download
    from nightdesk.models.embedded import files
    from nightdesk.models.finding import find_served
    from nightdesk.store.lock import locked

    settings = desk.mind.settings.models
    if settings.engine == "none":
        raise NightdeskError("There is nothing to fetch: models.local (or NIGHTDESK_LOCAL) is none.")
    with locked(first_download.lock_file()):
        if not find_served(desk.gate):
            files.obtain(settings.embedded, desk.mind.root, ask_again=True)
    first_download.answer_file().unlink(missing_ok=True)
    desk.models.unload()


def outbound(call: Call) -> None:
    gate = call.desk.gate
    calls = _chosen(gate.ledger.calls(), call.args.id, call.args.n)
    show_payloads = call.args.payload or call.args.id
    payloads = gate.ledger.payloads() if show_payloads else {}
    listed, lines = [], []
    for sent in calls:
        listed.append(asdict(sent) | ({"payload": payloads.get(sent.id)} if show_payloads else {}))
        lines.append(_line(sent))
        if show_payloads:
            lines += [payloads.get(sent.id, "(no longer kept: it expired or was forgotten)"), ""]
    spent, caps = gate.budget.spent(), call.mind.settings.cloud
    if not calls:
        lines.append("Nothing has left this machine.")
    elif not call.args.id:
        lines.append(
            f"Today: {spent.tokens:,} of {caps.daily_tokens:,} tokens, ${spent.dollars:.2f} of ${caps.daily_dollars:.2f}."
        )
    call.emit({"calls": listed, "today": asdict(spent)}, "\n".join(lines).rstrip())


def _chosen(calls: list[ledger.OutboundCall], wanted: str | None, newest: int | None) -> list[ledger.OutboundCall]:
    if newest is not None and newest < 1:
        raise UsageError("-n takes a number from 1 up.")
    if wanted is None:
        return calls[-newest:] if newest else calls
    if not (found := calls[-1:] if wanted == "last" else [sent for sent in calls if sent.id == wanted]):
        raise UsageError(f"There is no call {wanted!r}. `nightdesk outbound` lists them.")
    return found


def _line(sent: ledger.OutboundCall) -> str:
    amount = f"{sent.tokens:,} tokens, ${sent.dollars:.4f}" if sent.tokens else f"{sent.size:,} bytes"
    return f"{sent.id}  {sent.when[:16].replace('T', ' ')}  {sent.where}  {sent.why}  {amount}"
