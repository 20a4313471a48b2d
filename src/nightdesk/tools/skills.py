"""Skills: skills/NAME/SKILL.md. One that fits a message is named in the prompt, and its text loads on use."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from nightdesk.embedding import LoadEncoder
from nightdesk.errors import NightdeskError
from nightdesk.language.text import clip
from nightdesk.language.words import content_words
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, Origin, as_written, kept_private, with_labels
from nightdesk.store.documents import Entry
from nightdesk.store.markup import split_marks
from nightdesk.store.mind import Mind
from nightdesk.tools.paths import inside, page_of, text_of
from nightdesk.tools.skill_files import Skill, load_skills
from nightdesk.tools.tool import Context, Tool, text_spec

_MOST_NAMED = 3
_ALIKE = 0.45


def _labelled(classifier: Classifier, skill: Skill, text: str) -> Labelled:
    marked = skill.document.private or split_marks(text)[1] or None
    sources = [ref for entry in skill.document.entries for ref in entry.sources]
    whole = Entry(
        skill.document.path, 1, 1, text, meta={"from": ",".join(sources), "origin": "assistant"}, marked=marked
    )
    guesses = (label for label in map(as_written, skill.document.entries) if label.guessed)
    return with_labels(classifier.judge_entry(whole).on(text, Origin.ASSISTANT, sources), *guesses)


def fitting_skills(mind: Mind, load_encoder: LoadEncoder, text: str) -> list[Skill]:
    """By name, or by sharing words and meaning with the description."""
    words, scored = content_words(text[:1000]), []
    for skill in load_skills(mind):
        shared = words & content_words(skill.description)
        if (named := content_words(skill.name)) and named <= words:
            scored.append((1.0, skill))
        elif shared:
            model = load_encoder()
            alike = float(model.embed(text[:1000]) @ model.embed(skill.description)) if model else 0.3
            scored.append((alike + 0.05 * min(len(shared) - 1, 4), skill))
    return [skill for score, skill in sorted(scored, key=lambda pair: -pair[0])[:_MOST_NAMED] if score >= _ALIKE]


def skill_cues(classifier: Classifier, skills: list[Skill], can_load: bool) -> list[Labelled]:
    """A model that cannot call tools is given the best one's text outright."""
    if not can_load:
        return [
            _labelled(classifier, skill, f"Skill {skill.name}: {clip(skill.document.body, 1200)}")
            for skill in skills[:1]
        ]
    return [
        _labelled(classifier, skill, f"Skill {skill.name}, for use_skill: {clip(skill.description, 200)}")
        for skill in skills
    ]


def _page(classifier: Classifier, skill: Skill, whole: str, arguments: Mapping[str, Any]) -> Labelled:
    """A #private mark holds for every page of its file."""
    page = _labelled(classifier, skill, page_of(whole, arguments))
    return kept_private(page, split_marks(whole)[1])


def _use(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    mind, classifier = context.desk.mind, context.desk.classifier
    skills = load_skills(mind)
    skill = next((s for s in skills if arguments["name"] in (s.name, s.document.header.get("name"))), None)
    if skill is None:
        raise NightdeskError("There is no such skill. Use a name that you were given.")
    folder = (mind.root / skill.document.path).parent.resolve()
    if arguments.get("file"):
        return _page(classifier, skill, text_of(inside(folder, arguments["file"])), arguments)
    beside = [
        f.relative_to(folder).as_posix()
        for f in sorted(folder.rglob("[!.]*"))
        if f.is_file() and f.name.lower() != "skill.md"
    ]
    text = _page(classifier, skill, skill.document.body, arguments)
    return replace(
        text, text=text.text + (f"\nFiles beside it, in {folder}: {', '.join(beside[:40])}" if beside else "")
    )


USE_SKILL = Tool(
    text_spec("use_skill", "Load a skill, or a file beside it.", name="", file="?", start="?"),
    _use,
)
