"""One import, from recognising the source to its single commit."""

import shutil
from pathlib import Path

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.layouts import gather
from nightdesk.importing.pending_import import PendingImport
from nightdesk.importing.source import open_source
from nightdesk.notices import progress
from nightdesk.privacy.classifier import Classifier
from nightdesk.store.layout import is_mind
from nightdesk.store.mind import Mind


def import_path(mind: Mind, classifier: Classifier, given: Path, dry_run: bool = False) -> ImportReport:
    path, report = given.expanduser().resolve(), ImportReport()
    if path == mind.root or path.is_relative_to(mind.root / "memory"):
        raise UsageError(f"{path} is already part of this mind, so there is nothing to import.")
    if is_mind(path):
        raise UsageError(f"{path} is a Nightdesk mind. Join the two with `nightdesk sync`, which keeps their history.")
    spool = mind.state_dir / "tmp" / "import"
    with mind.lock("import"), open_source(path, mind.root, report) as files:
        mind.commit_hand_edits()  # also finishes an import that was killed while saving, before its spool goes
        shutil.rmtree(spool, ignore_errors=True)
        spool.mkdir()
        pending = PendingImport(mind, classifier, spool, report, path)
        try:
            with progress("Importing", sum(file.size for file in files.values())) as advance:
                known = gather(pending, path, files, advance)
            if not known:
                raise NightdeskError(
                    f"{path} holds nothing that can be imported. Give an OpenClaw, nanobot or Hermes folder, "
                    "a ChatGPT or Claude export, markdown notes, or documents (PDF, docx, xlsx, csv, html, txt)."
                )
        except BaseException:
            shutil.rmtree(spool)
            raise
        report.languages = pending.languages()
        if not dry_run:
            report.commit = pending.save(f"Import from {report.source}")
        shutil.rmtree(spool)
    return report
