"""Reading, checking and adding the folders under skills/."""

import re
import stat
from dataclasses import dataclass
from pathlib import Path

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.store.documents import Document, Problem, parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.frontmatter import with_front_matter
from nightdesk.store.layout import MAX_FILE_BYTES, is_litter
from nightdesk.store.mind import Mind

NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")


@dataclass(frozen=True)
class Skill:
    name: str  # the folder's, which is unique; the front matter's may differ
    description: str
    document: Document

    @property
    def problems(self) -> list[Problem]:
        path, given = self.document.path, self.document.header.get("name", self.name)
        advice = []
        if not self.document.header.get("description"):
            advice.append(
                "there is no `description`, so its first paragraph is used. Say there when the skill applies."
            )
        if len(self.description) > 1024:
            advice.append("the description is over 1,024 characters. Shorten it.")
        if not (isinstance(given, str) and NAME.fullmatch(given) and len(given) <= 64):
            advice.append(
                "the name is not 1 to 64 of a-z, 0-9 and hyphens. It works here, but other programs may refuse it."
            )
        if not self.document.body.strip():
            advice.append("it has no instructions. Write them below the front matter.")
        return [*self.document.problems, *(Problem(path, 1, line) for line in advice)]


def load_skills(mind: Mind) -> list[Skill]:
    skills = []
    for file in sorted((mind.root / "skills").glob("*/[Ss][Kk][Ii][Ll][Ll].md")):
        document = mind.document(file.relative_to(mind.root).as_posix())
        described = document.header.get("description") or next((entry.text for entry in document.entries), "")
        skills.append(Skill(file.parent.name, " ".join(str(described).split()), document))
    return skills


def check_skills(mind: Mind) -> list[Problem]:
    skills = load_skills(mind)
    known = {skill.name for skill in skills}
    strays = [
        Problem(
            f"skills/{path.name}", 1, "this is not loaded. A skill is skills/NAME/SKILL.md; `skills add` makes one."
        )
        for path in sorted((mind.root / "skills").glob("[!.]*"))
        if path.name not in known and (path.is_dir() or (path.suffix == ".md" and path.stem.lower() != "readme"))
    ]
    return [*(problem for skill in skills for problem in skill.problems), *strays]


def _files_beside(main: Path) -> dict[str, Path]:
    found = {
        file.relative_to(main.parent).as_posix(): file
        for file in main.parent.rglob("*")
        if file.is_file() and not file.is_symlink()
    }
    return {
        name: file for name, file in found.items() if file != main and not is_litter(name) and "/." not in f"/{name}"
    }


def add_skill(mind: Mind, source: Path) -> str:
    """Copies a skill into the mind, and returns its SKILL.md's path. One with no front matter is given some."""
    main = next(source.glob("[Ss][Kk][Ii][Ll][Ll].md"), source / "SKILL.md") if source.is_dir() else source
    if not main.is_file():
        raise UsageError(f"There is no {main}. Name a folder that holds a SKILL.md, or a markdown file.")
    # A lone file may lie among downloads, which are no part of it.
    beside = _files_beside(main) if source.is_dir() else {}
    if sum(file.stat().st_size for file in (main, *beside.values())) > MAX_FILE_BYTES:
        raise NightdeskError(f"{source} holds over {MAX_FILE_BYTES // 2**20} MB. Put the skill in a folder of its own.")
    content = main.read_bytes()
    try:
        document = parse(main.name, decode(content))
    except NotText:
        raise NightdeskError(f"{main} is not a text file. Save it as UTF-8.") from None
    title = document.header.get("name") or (main.resolve().parent.name if main.stem.lower() == "skill" else main.stem)
    name = "-".join(re.findall(r"[a-z0-9]+", str(title).lower()))[:64].strip("-") or "skill"
    if (mind.root / "skills" / name).exists():
        raise UsageError(f"skills/{name} exists already. Delete that folder first to replace it.")
    if not document.header and not document.problems:
        description = " ".join(next((entry.text for entry in document.entries), name).split())[:1024]
        content = with_front_matter({"name": name, "description": description}, document.body).encode()
    with mind.change(f"Add the skill {name}") as change:
        change.write(f"skills/{name}/SKILL.md", content)
        for relative, file in beside.items():
            change.write(f"skills/{name}/{relative}", file.read_bytes())
    for relative, file in beside.items():
        if file.stat().st_mode & stat.S_IXUSR:
            (mind.root / "skills" / name / relative).chmod(0o755)
    return f"skills/{name}/SKILL.md"
