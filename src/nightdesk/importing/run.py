"""One import, from recognising the source to its single commit."""

import shutil
from pathlib import Path

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.importing.haul import Haul
from nightdesk.importing.layouts import gather
from nightdesk.importing.report import Report
from nightdesk.importing.source import open_source
from nightdesk.notices import progress
from nightdesk.store.layout import is_mind


def import_path(desk: Desk, given: Path, dry_run: bool = False) -> Report:
    mind, path, report = desk.mind, given.expanduser().resolve(), Report()
    if path == mind.root or path.is_relative_to(mind.root / "memory"):
        raise UsageError(f"{path} is already part of this mind, so there is nothing to import.")
    if is_mind(path):
        raise UsageError(f"{path} is a Nightdesk mind. Join the two with `nightdesk sync`, which keeps their history.")
    spool = mind.state_dir / "tmp" / "import"
    with mind.lock("import"), open_source(path, mind.root, report) as files:
        mind.commit_hand_edits()  # also finishes an import that was killed while saving, before its spool goes
        shutil.rmtree(spool, ignore_errors=True)
        spool.mkdir()
        haul = Haul(desk, spool, report)
        try:
            with progress("Importing", sum(file.size for file in files.values())) as advance:
                known = gather(haul, path, files, advance)
            if not known:
                raise NightdeskError(
                    f"{path} holds nothing that can be imported. Give an OpenClaw, nanobot or Hermes folder, "
                    "a ChatGPT or Claude export, markdown notes, or documents (PDF, docx, xlsx, csv, html, txt)."
                )
        except BaseException:
            shutil.rmtree(spool)
            raise
        if not dry_run:
            report.commit = haul.save(f"Import from {report.source}")
        shutil.rmtree(spool)
    return report
