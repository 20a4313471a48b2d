"""Tending memory, and the owner's say over it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import UsageError
from nightdesk.privacy.telling import verdict_in_words, verdict_json
from nightdesk.stopping import Stopped

if TYPE_CHECKING:
    from nightdesk.sleep.report import SleepReport
    from nightdesk.sleep.review import ReviewItem, Verdict
    from nightdesk.sleep.tracing import FactTrace
    from nightdesk.store.records import Entry


def register(commands: Commands) -> None:
    parser = commands.add("garden", "Move what lasts from the logs into MEMORY.md", garden)
    parser.add_argument("--again", action="store_true", help="reread old logs, and offer what is found in `review`")
    parser.add_argument("--since", metavar="DAY", help="with --again: the first day to read, as YYYY-MM-DD")
    parser.add_argument("--until", metavar="DAY", help="with --again: the last day to read")
    parser = commands.add("sleep", "Consolidate memory now", sleep)
    parser.add_argument("--quick", action="store_true", help="only the quick pass")
    parser = commands.add(
        "review", "Accept, edit or reject recent changes to memory, and answer open questions", review
    )
    parser.add_argument("--list", action="store_true", help="show them and ask nothing")
    parser.add_argument("--all", action="store_true", help="older changes too")
    verdict = parser.add_mutually_exclusive_group()
    verdict.add_argument("--accept", metavar="KEY", nargs="+", help="accept these; `offered` or `marked` is all such")
    verdict.add_argument("--reject", metavar="KEY", nargs="+", help="reject these; `offered` or `marked` is all such")
    verdict.add_argument("--edit", metavar=("KEY", "TEXT"), nargs=2, help="reword one fact")
    parser = commands.add("why", "Trace a memory to its source line and commits", why)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="some of its words, or its id")
    parser = commands.add("thaw", "Bring a fact back from the archive, or a specialist from retirement", thaw)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="some of its words, its id, or a specialist's name")
    commands.add(
        "good",
        "Say that the last reply was good, to strengthen the memories behind it",
        lambda call: _judge(call, True),
    )
    commands.add(
        "bad", "Say that the last reply was bad, to weaken the memories behind it", lambda call: _judge(call, False)
    )


def garden(call: Call) -> None:
    from nightdesk.sleep import gardener

    if call.args.again:
        return _garden_again(call)
    if call.args.since or call.args.until:
        raise UsageError("--since and --until bound a rereading of old logs. Add --again.")
    report = latest = gardener.garden(call.desk)
    commits = [report.commit]
    while latest.left and latest.commit:
        latest = gardener.garden(call.desk)
        commits.append(latest.commit)
        report.counts.update(latest.counts)
        report.commit = latest.commit or report.commit
    return _report(call, report, commits)


def _garden_again(call: Call) -> None:
    from nightdesk.notices import warn
    from nightdesk.sleep.again import garden_again

    since, until, token = _day("--since", call.args.since), _day("--until", call.args.until), call.stop_token
    if since and until and since > until:
        raise UsageError(f"--since {since} is after --until {until}. Swap them.")
    try:
        report = garden_again(call.desk, since, until, lambda: bool(token and token.is_stopped))
        if token:
            token.check()
    except (KeyboardInterrupt, Stopped):
        warn("What was found so far is in `nightdesk review`. The same command goes on from here.")
        raise
    if report.counts["offered"] or report.counts["rewordings"]:
        report.remarks.append("`nightdesk review` shows them, and `nightdesk review --accept offered` takes them all.")
    else:
        report.remarks.append("There is nothing new to offer.")
    _report(call, report, [])


def _day(flag: str, given: str | None) -> date | None:
    try:
        return date.fromisoformat(given) if given else None
    except ValueError:
        raise UsageError(f"{flag} {given!r} is not a day. Write it as YYYY-MM-DD, such as 2026-03-01.") from None


def sleep(call: Call) -> None:
    from nightdesk.sleep import night

    report = night.quick_pass(call.desk) if call.args.quick else night.sleep(call.desk)
    _report(call, report, [report.commit])


def _report(call: Call, report: SleepReport, commits: Sequence[str | None]) -> None:
    """The counts, then in words whatever the run did to facts that were there before."""
    from nightdesk.memory.effects import effects

    told = [line for commit in commits for line in effects(call.mind, commit, to_known_facts=True)]
    call.emit(report.to_json() | {"effects": told}, "\n  ".join([report.summary, *told]))


def review(call: Call) -> None:
    from nightdesk.sleep.review import EVERY_MARK, EVERY_OFFER, pending

    args = call.args
    if args.edit:
        return _decide(call, args.edit[:1], "edit", args.edit[1])
    if args.accept or args.reject:
        return _decide(call, args.accept or args.reject, "accept" if args.accept else "reject")
    items = pending(call.mind, args.all, call.desk.classifier)
    if args.list or args.json or not call.interactive or not items:
        listing = [f"[{item.key}] {_described(call, item)}" for item in items]
        if (offered := sum(item.kind == "offered" for item in items)) > 1:
            listing.append(f"`nightdesk review --accept {EVERY_OFFER}` accepts all {offered} offers.")
        if (marked := sum(item.kind == "marked" for item in items)) > 1:
            listing.append(f"`nightdesk review --accept {EVERY_MARK}` releases all {marked}; `--reject` keeps them.")
        shown = [item.to_json() | (_privacy(call, item.entries[0]) if item.entries else {}) for item in items]
        return call.emit({"items": shown}, "\n\n".join(listing) or "Nothing to review.")
    for number, item in enumerate(items, 1):
        # An earlier answer may have settled this one too.
        judge = call.desk.classifier if item.kind == "marked" else None
        waiting = {(fresh.key, fresh.kind): fresh for fresh in pending(call.mind, args.all, judge)}
        offers = [later.key for later in items[number - 1 :] if (later.key, item.kind) in waiting]
        current = waiting.get((item.key, item.kind))
        if current and not _walk(call, current, f"{number} of {len(items)}", offers):
            break
    return None


def _walk(call: Call, item: ReviewItem, position: str, offers: Sequence[str]) -> bool:
    """Asks about one item, and gives False to quit. `offers` are the keys of those not yet answered or skipped."""
    call.emit(None, f"\n{position}. {_described(call, item)}")
    many = item.kind in ("offered", "marked") and len(offers) > 1
    options = ("accept", *["edit"] * item.can_be_edited, "reject", *["take-all"] * many, "quit", "skip")
    question = f"Accept to {item.accept}; reject to {item.reject}."
    choice = call.choose(question + f" Take-all accepts the {len(offers)} offers that are left." * many, options)
    if choice == "edit" and (text := call.read_line("New wording (Enter keeps it): ")):
        _decide(call, [item.key], "edit", text)
        return item.kind != "question" or _walk(call, replace(item, texts=(text, *item.texts[1:])), position, offers)
    if choice in ("accept", "reject", "take-all"):
        _decide(call, offers if choice == "take-all" else [item.key], "reject" if choice == "reject" else "accept")
    return choice != "quit"


def _decide(call: Call, keys: Sequence[str], verdict: Verdict, text: str = "") -> None:
    from nightdesk.memory.effects import effects
    from nightdesk.sleep.review import decide

    commit = decide(call.desk, keys, verdict, text)
    told = effects(call.mind, commit)
    call.emit(
        {"key": keys[0], "keys": keys, "commit": commit, "effects": told},
        "\n".join(told) or "Noted. No fact was changed.",
    )


def _described(call: Call, item: ReviewItem) -> str:
    verdicts = map(call.desk.classifier.judge_entry, item.entries[:1])
    labels = [f"[{verdict_in_words(verdict)}]" for verdict in verdicts if verdict.private]
    return "\n".join([item.title, *("  " + text.replace("\n", "\n  ") for text in (*item.texts, *labels))])


def _privacy(call: Call, entry: Entry) -> dict[str, object]:
    return verdict_json(call.desk.classifier.judge_entry(entry))


def why(call: Call) -> None:
    from nightdesk.sleep.tracing import trace

    for text in call.texts(call.args.text):
        call.mind.commit_hand_edits()
        traces = trace(call.mind, lambda: call.desk.recall, text)
        call.emit(
            {"memories": [_trace_json(call, found) for found in traces]},
            "\n\n".join(_story(call, found) for found in traces),
        )


def _place(entry: Entry) -> dict[str, object]:
    return {"id": entry.ref, "path": entry.path, "line": entry.line, "text": entry.text}


def _trace_json(call: Call, found: FactTrace) -> dict[str, object]:
    strength, entry = call.desk.strength, found.entry
    linked = {
        name: list(map(_place, getattr(found, name))) for name in ("sources", "replaces", "replaced_by", "related")
    }
    figures = {
        "uses": strength.uses(entry),
        "usefulness": round(strength.usefulness(entry), 3),
        "success": strength.usage(entry.ref).success,
    }
    past = {"source_forgotten": found.source_forgotten, "commits": [asdict(commit) for commit in found.commits]}
    return _place(entry) | _privacy(call, entry) | linked | figures | past


def _story(call: Call, found: FactTrace) -> str:
    from nightdesk.memory.strength import importance_of

    strength, entry = call.desk.strength, found.entry
    figures = (
        f"importance {importance_of(entry)}, uses {strength.uses(entry)}, usefulness {strength.usefulness(entry):.2f}"
    )
    rows = [("Where", f"{entry.place}, id {entry.ref}"), ("Strength", figures)]
    rows.append(("Privacy", verdict_in_words(call.desk.classifier.judge_entry(entry))))
    if "why" in entry.meta:
        rows.append(
            ("Archived", entry.meta["why"] + (f", true until {entry.meta['until']}" if "until" in entry.meta else ""))
        )
    rows += [("From", f"{source.place}  {source.text}") for source in found.sources]
    if found.source_forgotten:
        rows.append(("From", "a source that was forgotten at your request"))
    elif not found.sources and not entry.speaker:
        rows.append(
            (
                "From",
                "a line that has since been changed or removed"
                if entry.sources
                else "written directly, not taken from a log",
            )
        )
    for title, entries in (("Replaces", found.replaces), ("Now", found.replaced_by), ("Related", found.related)):
        rows += [(title, other.text) for other in entries]
    rows += [("Commit", f"{commit.id} {commit.date} {commit.author}: {commit.subject}") for commit in found.commits]
    return "\n".join([entry.text, *(f"  {title:<9}{' '.join(text.split())}" for title, text in rows)])


def thaw(call: Call) -> None:
    from nightdesk.sleep import tracing

    for text in call.texts(call.args.text):
        words, path, commit = tracing.thaw(call.mind, call.desk.strength, text)
        call.emit({"text": words, "path": path, "commit": commit}, f"Back in {path}: {words}")


def _judge(call: Call, good: bool) -> None:
    from nightdesk.conversations.conversation import editing
    from nightdesk.memory.outcomes import judge_last_reply

    with editing(call.mind) as conversation:
        refs = judge_last_reply(call.desk.strength, conversation.last_reply, float(good))
    done = f"Noted. The {'memory' if len(refs) == 1 else f'{len(refs)} memories'} behind the last reply will count for {'more' if good else 'less'}."
    call.emit({"memories": refs}, done if refs else "The last reply drew on no memory, so nothing changes.")
