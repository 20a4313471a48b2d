"""Skills: skills/NAME/SKILL.md. One that fits a message is named in the prompt, and its text loads on use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.memory.words import clip, content_words
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.documents import Entry
from nightdesk.store.markup import split_marks
from nightdesk.tools.paths import inside, page_of, text_of
from nightdesk.tools.skill_files import Skill, load_skills
from nightdesk.tools.tool import Context, Tool, text_spec

_MOST_NAMED = 3
_ALIKE = 0.45


def _labelled(desk: Desk, skill: Skill, text: str) -> Labelled:
    marked = skill.document.private or split_marks(text)[1] or None
    private = desk.classifier.judge_entry(Entry(skill.document.path, 1, 1, text, marked=marked)).private
    return Labelled(
        text, private, Origin.ASSISTANT, tuple(ref for entry in skill.document.entries for ref in entry.sources)
    )


def fitting_skills(desk: Desk, text: str) -> list[Skill]:
    """By name, or by sharing words and meaning with the description."""
    from nightdesk.embedding.encoder import encoder

    words, scored = content_words(text[:1000]), []
    for skill in load_skills(desk.mind):
        shared = words & content_words(skill.description)
        if (named := content_words(skill.name)) and named <= words:
            scored.append((1.0, skill))
        elif shared:
            model = encoder()
            alike = float(model.embed(text[:1000]) @ model.embed(skill.description)) if model else 0.3
            scored.append((alike + 0.05 * min(len(shared) - 1, 4), skill))
    return [skill for score, skill in sorted(scored, key=lambda pair: -pair[0])[:_MOST_NAMED] if score >= _ALIKE]


def skill_cues(desk: Desk, skills: list[Skill], can_load: bool) -> list[Labelled]:
    """A model that cannot call tools is given the best one's text outright."""
    if not can_load:
        return [
            _labelled(desk, skill, f"Skill {skill.name}: {clip(skill.document.body, 1200)}") for skill in skills[:1]
        ]
    return [
        _labelled(desk, skill, f"Skill {skill.name}, for use_skill: {clip(skill.description, 200)}") for skill in skills
    ]


def _page(desk: Desk, skill: Skill, whole: str, arguments: Mapping[str, Any]) -> Labelled:
    """A #private mark holds for every page of its file."""
    page = _labelled(desk, skill, page_of(whole, arguments))
    return replace(page, private=page.private or bool(split_marks(whole)[1]))


def _use(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    desk, skills = context.desk, load_skills(context.desk.mind)
    skill = next((s for s in skills if arguments["name"] in (s.name, s.document.header.get("name"))), None)
    if skill is None:
        raise NightdeskError("There is no such skill. Use a name that you were given.")
    folder = (desk.mind.root / skill.document.path).parent.resolve()
    if arguments.get("file"):
        return _page(desk, skill, text_of(inside(folder, arguments["file"])), arguments)
    beside = [
        f.relative_to(folder).as_posix()
        for f in sorted(folder.rglob("[!.]*"))
        if f.is_file() and f.name.lower() != "skill.md"
    ]
    text = _page(desk, skill, skill.document.body, arguments)
    return replace(
        text, text=text.text + (f"\nFiles beside it, in {folder}: {', '.join(beside[:40])}" if beside else "")
    )


USE_SKILL = Tool(
    text_spec("use_skill", "Load a skill, or a file beside it.", name="", file="?", start="?"),
    _use,
)
