"""Asking and correcting what is private, and forgetting."""

from __future__ import annotations

from dataclasses import asdict
from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, UsageError
from nightdesk.notices import warn
from nightdesk.privacy.telling import verdict_in_words, verdict_json

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.forget.plan import Plan
    from nightdesk.privacy.classifier import Verdict
    from nightdesk.store.records import Entry


def register(commands: Commands) -> None:
    parser = commands.add("classify", "Say whether a text is private and why, or correct its label", classify)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="the text, or - for each line of standard input")
    label = parser.add_mutually_exclusive_group()
    label.add_argument("--private", action="store_true", help="from now on this text, and any very like it, is private")
    label.add_argument("--public", action="store_true", help="from now on this very text is not private")

    parser = commands.add("forget", "Erase every entry with these words, and all that was made from it", forget)
    parser.add_argument("text", metavar="TEXT", nargs="*", help="a name, number or phrase; - reads standard input")
    parser.add_argument("--yes", action="store_true", help="do not ask")
    parser.add_argument("--purge", action="store_true", help="from git history too; with no TEXT, all forgotten so far")
    parser.add_argument("--dry-run", action="store_true", help="only show what would go")
    parser.add_argument(
        "--keep",
        metavar="ITEM",
        action="append",
        default=[],
        help="untick a number, FILE:LINE or FILE; may be repeated",
    )


def classify(call: Call) -> None:
    """A text that is stored, or an id, gets the verdict of that entry."""
    from nightdesk.memory.naming import Wordings

    desk, stored = call.desk, None
    for text in call.texts(call.args.text):
        note = ""
        if call.args.private or call.args.public:
            from nightdesk.memory.marking import Switch
            from nightdesk.memory.relabel import relabel

            switch, stored = Switch(desk.mind, desk.classifier, lambda: desk.encoder), None
            marked = relabel(desk.mind, switch, text, call.args.private)
            note = f". Stored entries marked: {marked}" if marked else ""
        stored = stored or Wordings(desk.mind)
        judged: list[tuple[Verdict, Entry | None]]
        judged = [(desk.classifier.judge_entry(entry), entry) for entry in stored.entries(text)]
        verdict, entry = max(
            judged or [(desk.classifier.judge_message(text), None)], key=lambda one: (one[0].private, one[0].by_owner)
        )
        where = f", at {entry.place}" if entry else ""
        shown = asdict(verdict) | verdict_json(verdict) | ({"id": entry.ref} if entry else {})
        call.emit(shown, verdict_in_words(verdict) + where + note)


def forget(call: Call) -> None:
    from nightdesk.forget import tombstones
    from nightdesk.forget.erase import finish_interrupted
    from nightdesk.forget.plan import find, find_refs
    from nightdesk.forget.purge import check_forgettable, check_purgeable

    args = call.args
    if args.text == ["-"] and not (args.yes or args.dry_run):
        raise UsageError("Standard input cannot give both the text and the answer. Add --yes or --dry-run.")
    if not args.dry_run:
        (check_purgeable if args.purge else check_forgettable)(call.mind)
    finished = None if args.dry_run else finish_interrupted(call.desk)
    if finished and args.text:
        warn(f"First finished a forget that was interrupted.\n{finished.summary}")
    if args.text:
        for text in call.texts(args.text):
            _offer(call, find(call.mind, call.desk.recall, text, args.purge))
    elif finished:
        call.emit(asdict(finished), finished.summary)
    elif args.purge:
        _offer(call, find_refs(call.mind, tombstones.forgotten(call.mind.read(tombstones.PATH)), in_history=True))
    else:
        raise UsageError("Say what to forget, as in `nightdesk forget Ana`.")


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.cli.privacy_health import idle_settings
    from nightdesk.forget.erase import is_interrupted

    advice = "A forget was interrupted, so some of it may remain. Run `nightdesk forget` to finish it."
    return [*[Finding(False, advice)] * is_interrupted(desk.mind), *idle_settings(desk.mind)]


def _offer(call: Call, plan: Plan) -> None:
    from nightdesk.forget import listing
    from nightdesk.forget.erase import erase

    def shown(plan: Plan) -> dict[str, object]:
        return {"matches": [asdict(match) for match in plan.matches], "erased": False, "left": plan.left}

    args = call.args
    if plan.is_empty:
        hint = "Try one distinctive word" + ("." if args.purge else ", or --purge to search git history too.")
        left = f"\nNot changed, so look at these yourself: {', '.join(plan.left)}" if plan.left else ""
        return call.emit(shown(plan), f"Nothing to forget. {hint if args.text else ''}".strip() + left)
    action = listing.question(plan, "erase all this", listing.numbers_of(plan, args.keep))
    question = "Erase all this, from git history too? It cannot be undone." if args.purge else "Erase all this?"
    if args.yes and not args.dry_run:
        warn(action.in_full)
    agreed = not args.dry_run and (args.yes or call.confirm_ticked(question, action))
    plan = listing.without(call.mind, plan, action.unticked, args.purge)
    if agreed and (plan.matches or plan.old_versions or not action.unticked):
        report = erase(call.desk, plan, args.purge)
        return call.emit(shown(plan) | asdict(report) | {"erased": True}, report.summary)
    return call.emit(shown(plan), action.in_full if args.dry_run else "Nothing was erased.")
