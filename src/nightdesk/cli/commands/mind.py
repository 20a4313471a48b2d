"""Making a mind, reading or undoing its history, and checking its health."""

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import UsageError


def register(commands: Commands) -> None:
    parser = commands.add("init", "Make a mind, or adopt a folder without changing its files", init)
    parser.add_argument("folder", metavar="DIR", nargs="?", help="the folder; by default the mind in use")
    parser = commands.add("log", "List the mind's latest changes", log)
    parser.add_argument("path", metavar="PATH", nargs="?", help="only changes to this file or folder")
    parser.add_argument("-n", type=int, default=20, help="how many (20)")
    parser = commands.add("diff", "Show what a change did", diff)
    parser.add_argument("commit", metavar="COMMIT", nargs="?", default="HEAD", help="by default the latest")
    parser = commands.add("undo", "Take back a turn, a job's run or one entry", undo)
    parser.add_argument(
        "target",
        metavar="COMMIT|ID",
        nargs="?",
        help="a commit, or an entry's id; by default the assistant's latest change or your latest verdict",
    )
    commands.add("doctor", "Check models, index, git and files, and say what to do", doctor)


def init(call: Call) -> None:
    from nightdesk.store.layout import find_home
    from nightdesk.store.starter import make_mind

    mind, added = make_mind(find_home(call.args.folder or call.args.home))
    done = f"Added {len(added)} files; none that was there was changed." if added else "Nothing was missing."
    call.emit({"home": str(mind.root), "added": added}, f"{mind.root} is a mind. {done}")


def log(call: Call) -> None:
    from nightdesk.store.history import commits

    call.mind.commit_hand_edits()
    found = commits(call.mind, max(0, call.args.n), *(["--", call.args.path] if call.args.path else []))
    rows = [
        {"commit": c.id, "time": c.time, "by": "you" if c.by_owner else "nightdesk", "subject": c.subject}
        for c in found
    ]
    lines = (
        f"{c.id[:7]}  {c.time:%Y-%m-%d %H:%M}  {'you' if c.by_owner else 'nightdesk':<9}  {c.subject}" for c in found
    )
    call.emit({"commits": rows}, "\n".join(lines) or "No changes.")


def diff(call: Call) -> None:
    from nightdesk.store import history

    call.mind.commit_hand_edits()
    commit = history.named_commit(call.mind, call.args.commit)
    text = history.diff(call.mind, commit)
    call.emit(
        {"commit": commit.id, "subject": commit.subject, "diff": text}, f"{commit.id[:7]}  {commit.subject}\n\n{text}"
    )


def undo(call: Call) -> None:
    from nightdesk.memory.effects import effects
    from nightdesk.memory.facts import withdraw_fact
    from nightdesk.store import history
    from nightdesk.store.layout import MEMORY

    mind, target = call.mind, call.args.target
    mind.commit_hand_edits()
    if entry := next((entry for entry in mind.document(MEMORY).entries if entry.ref == target), None):
        made = withdraw_fact(mind, entry)
        told = effects(mind, made)
        return call.emit({"undone": entry.ref, "commit": made, "effects": told}, "\n".join(told))
    commit = history.find_commit(mind, target) if target else history.last_undoable(mind)
    if commit is None:
        raise UsageError(f"{target!r} is neither a commit nor the id of an entry in {MEMORY}. `log` lists the commits.")
    made = history.undo(mind, commit)
    told = effects(mind, made)
    said = (
        "\n  ".join([f"Undid {commit.id[:7]}: {commit.subject}", *told]) + f"\nTo reverse this: undo {made[:7]}"
        if made
        else "That was already undone."
    )
    return call.emit({"undone": commit.id, "commit": made, "effects": told}, said)


def doctor(call: Call) -> int:
    from nightdesk.cli.health import examine

    findings = examine(call.desk)
    lines = (f"{'ok  ' if finding.ok else 'MEND'}  {finding.text}" for finding in findings)
    call.emit({"findings": [{"ok": finding.ok, "text": finding.text} for finding in findings]}, "\n".join(lines))
    return int(not all(finding.ok for finding in findings))
