"""What `doctor` looks at: git, the files and the prompt here, and whatever each group of commands adds."""

import os
from collections.abc import Iterator

from nightdesk.cli.parser import command_modules
from nightdesk.desk import Desk
from nightdesk.errors import Finding, NightdeskError
from nightdesk.prompting.prefix import build_prefix
from nightdesk.store.layout import STARTER_FILES
from nightdesk.store.mind import Mind
from nightdesk.store.notes import is_conflict_copy

_MOST_PROBLEMS = 20


def _commit_and_check_git(mind: Mind) -> Iterator[Finding]:
    mind.commit_hand_edits()
    if command := mind.git.unfinished():
        yield Finding(
            False,
            f"A git {command} is unfinished, so nothing is committed. Finish it, or run `git {command} --abort` in the mind.",
        )
    elif obstacle := mind.branches.obstacle():
        yield Finding(False, f"Nothing can be saved: {obstacle}")
    elif damage := mind.git.call("fsck", "--connectivity-only", "--no-dangling").returncode:
        yield Finding(
            False,
            f"`git fsck` fails (status {damage}). Your files are intact: restore .git from a clone, or move it away and run `init`.",
        )
    else:
        yield Finding(
            True, f"The mind is {mind.root}, with {mind.git.run('rev-list', '--count', 'HEAD').strip()} commits."
        )


def _files(mind: Mind) -> Iterator[Finding]:
    if missing := [name for name in STARTER_FILES if not (mind.root / name).exists()]:
        yield Finding(False, f"Missing: {', '.join(missing)}. `init` adds them again.")
    for copy in filter(is_conflict_copy, (*sorted(os.listdir(mind.root)), *mind.markdown_files("memory", "workspace"))):
        yield Finding(
            False, f"{copy} is a sync program's conflict copy. Move what you need to the original, and delete it."
        )
    paths = [path for path in mind.markdown_files() if not path.startswith(("workspace/", "cron/"))]
    problems = [problem for path in paths for problem in mind.document(path).problems]
    yield from (Finding(False, str(problem)) for problem in problems[:_MOST_PROBLEMS])
    if len(problems) > _MOST_PROBLEMS:
        yield Finding(
            False, f"{len(problems) - _MOST_PROBLEMS} more problems in files. Mend those above and run this again."
        )
    if not problems:
        yield Finding(True, f"All {len(paths)} markdown files read cleanly.")


def _prompt(desk: Desk) -> Iterator[Finding]:
    prefix = build_prefix(desk)
    if private := sum(part.private for part in prefix.parts):
        yield Finding(
            True,
            f"{private} standing lines of the prompt are private: the cloud is not sent them, and local replies inherit the label.",
        )
    for path, count in prefix.left_out.items():
        if path in ("SOUL.md", "SCRATCHPAD.md"):
            yield Finding(
                False,
                f"{count} entries of {path} do not fit the prompt. Shorten it, or move them to MEMORY.md, where they are found by search.",
            )
        else:
            yield Finding(
                True,
                f"{count} entries of {path} do not fit the fixed prompt. They stay searchable, and are recalled when they matter.",
            )


def examine(desk: Desk) -> list[Finding]:
    findings: list[Finding] = []
    for look in (
        lambda desk: _commit_and_check_git(desk.mind),
        lambda desk: _files(desk.mind),
        _prompt,
        *(module.findings for module in command_modules() if hasattr(module, "findings")),
    ):
        try:
            findings += look(desk)
        except NightdeskError as error:
            findings.append(Finding(False, str(error)))
    return findings
