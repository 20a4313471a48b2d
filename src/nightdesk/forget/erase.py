"""Carries out a forget, in steps that can each be repeated, so that an interrupted one can be finished."""

import os
import secrets
from dataclasses import dataclass, field, replace
from typing import Any

from nightdesk.desk import Desk
from nightdesk.forget import other_processes, tombstones
from nightdesk.forget.documents import with_pages
from nightdesk.forget.local_state import UNFINISHED, scrub_indexes, scrub_state
from nightdesk.forget.plan import Plan, survey
from nightdesk.forget.purge import check_forgettable, check_purgeable, purge_history
from nightdesk.forget.remains import remains
from nightdesk.forget.staying import keep_file_labels, note_labels
from nightdesk.forget.target import Target
from nightdesk.language.text import counted
from nightdesk.sources import provenance
from nightdesk.store.mind import Mind

# A turn under way could otherwise write a paraphrase after the rest has gone.
_TURN = "turn"


@dataclass(frozen=True)
class ForgetReport:
    entries: int
    files: list[str]
    commit: str | None
    purged: bool
    rewritten: int  # commits
    remotes: list[str]
    sent: list[str]
    left: list[str]
    pages: dict[str, str] = field(default_factory=dict)

    @property
    def summary(self) -> str:
        """It never repeats what was forgotten, since it may be logged."""
        counts = f": {counted(self.entries, 'entry', 'entries')}; {counted(len(self.files), 'file')} changed"
        lines = [f"Forgotten{counts if self.files else ''}."]
        if not self.purged:
            lines.append("git history still has it. `nightdesk forget --purge` removes it from there too.")
        else:
            lines.append(f"Rewrote {counted(self.rewritten, 'commit')}; the rest of the history is kept.")
        if self.remotes:
            lines.append(f"Whatever was pushed to {', '.join(self.remotes)} is still there, and in its other clones.")
        if self.remotes and self.purged:
            lines.append("Replace the remote's history (see `nightdesk sync --help`); its host may keep old copies.")
        if self.sent:
            lines += ["It had already left this machine, and cannot be called back:", *(f"  {s}" for s in self.sent)]
        elif self.purged:
            lines.append("None of the payloads that the ledger still keeps held it.")
        if self.left:
            lines += [
                "Not changed, so look at these yourself:",
                *(f"  {path}" for path in with_pages(self.left, self.pages)),
            ]
        return "\n".join(lines)


def erase(desk: Desk, plan: Plan, purge: bool = False) -> ForgetReport:
    """Also takes whatever has been made from the plan's entries since it was drawn up."""
    finish_interrupted(desk)
    note_labels(plan.target, desk.classifier, (entry for cut in plan.files.values() for entry in cut.outliving))
    report = _carry_out(desk, plan.target, secrets.token_hex(8) if purge else None, [])
    return replace(report, left=list(dict.fromkeys([*plan.left, *report.left])), pages=plan.pages)


def is_interrupted(mind: Mind) -> bool:
    return (mind.state_dir / f"{UNFINISHED}.json").exists()


def finish_interrupted(desk: Desk) -> ForgetReport | None:
    with desk.mind.lock(_TURN):
        begun = desk.mind.state.read(UNFINISHED, dict[str, Any]())
    return _carry_out(desk, Target.from_json(begun["target"]), begun["purge"], begun["sent"]) if begun else None


def _carry_out(desk: Desk, target: Target, purge: str | None, sent: list[str]) -> ForgetReport:
    report, others = _sweep(desk, target, purge, sent)
    if others and other_processes.wait_for(desk.mind, others):
        late, _ = _sweep(desk, target, purge, report.sent, last=True)
        report = replace(
            late,
            entries=report.entries + late.entries,
            files=sorted({*report.files, *late.files}),
            commit=desk.mind.git.head() if report.commit or late.commit else None,
            rewritten=max(report.rewritten, late.rewritten),
        )
    in_git = remains(desk.mind, target) if purge else []
    return replace(report, left=[*report.left, *(remnant.place for remnant in in_git)])


def _sweep(
    desk: Desk, target: Target, purge: str | None, sent: list[str], last: bool = False
) -> tuple[ForgetReport, list[str]]:
    """Erases all that there is now. Also gives the locks of work that may yet add to it."""
    mind = desk.mind
    with mind.lock(_TURN):
        with mind.lock("write"):
            check_forgettable(mind)
            if purge:
                check_purgeable(mind)
            mind.commit_hand_edits()
            plan = survey(mind, target, in_history=bool(purge))
            sent = list(dict.fromkeys([*sent, *plan.sent]))
            mind.state.write(UNFINISHED, {"target": target.to_json(), "purge": purge, "sent": sent})
            commit = _erase_from_files(mind, plan, purge)
            others = [] if last else other_processes.under_way(mind)
            rewritten = purge_history(mind, target) if purge else 0
            mind.state.write(tombstones.LAST_CLEAN, mind.git.head() or "")
        # Outside the write lock, which others take while they hold a state file or an index.
        scrub_state(mind, target)
        scrub_indexes(desk)
        if not others:
            (mind.state_dir / f"{UNFINISHED}.json").unlink()
    entries = sum(len(redaction.entries) for redaction in plan.files.values())
    head, remotes = mind.git.head() if commit else None, mind.git.run("remote").split()
    return ForgetReport(entries, list(plan.files), head, bool(purge), rewritten, remotes, sent, plan.left), others


def _erase_from_files(mind: Mind, plan: Plan, purge: str | None) -> str | None:
    with mind.change(tombstones.SUBJECT) as change:
        for path, redaction in plan.files.items():
            if redaction.content is None:
                change.delete(path)
            else:
                change.write(path, redaction.content)
        if records := plan.files.get(provenance.PATH):
            deleted = {path for path, redaction in plan.files.items() if redaction.content is None}
            staying = [e for e in records.entries if e.text not in deleted and os.path.isfile(mind.root / e.text)]
            keep_file_labels(change, plan.target, staying)
        tombstones.add(change, plan.target.refs, purge)
    for path in plan.files:
        # An emptied folder may bear the name.
        for folder in (mind.root / path).parents[: max(path.count("/") - 1, 0)]:
            if folder.is_dir() and not folder.is_symlink() and not any(folder.iterdir()):
                folder.rmdir()
    return change.commit
