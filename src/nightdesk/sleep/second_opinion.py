"""A model's second opinion on the gardener's picks. It can mend grammar and vouch for a doubtful one, never drop or add."""

import re
from dataclasses import replace

from nightdesk.language.statements import adds_only_grammar, statement_words, term_of, terms
from nightdesk.language.text import plain
from nightdesk.language.words import negations
from nightdesk.privacy.labels import fixed
from nightdesk.sleep.change.compare import statement
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.filing import FactCandidate
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.model_questions import ask_about_list, has_model, skip_until_tomorrow
from nightdesk.sleep.picking.picker import KEEP_FROM

_BATCH = 4
# Put among the real lines. A model that takes one for a fact cannot judge the doubtful ones either.
_DECOYS = (fixed("I'm the emperor of this sofa."), fixed("My hands are cold."))


def second_opinion(editor: FactEditor, candidates: list[FactCandidate]) -> tuple[list[FactCandidate], set[str]]:
    """The candidates as revised, and the refs of the lines for which the model gave nothing usable."""
    wanted = [place for place, candidate in enumerate(candidates) if _could_gain(candidate)]
    if not wanted or not has_model(editor.desk.mind, editor.desk.models):
        return candidates, set()
    wanted.sort(key=lambda place: abs(candidates[place].pick.score - KEEP_FROM))
    wanted = wanted[: _BATCH * editor.desk.mind.settings.sleep.model_calls]
    revised, failed = list(candidates), set[str]()
    for start in range(0, len(wanted), _BATCH):
        places = wanted[start : start + _BATCH]
        if (answers := _revise(editor, [candidates[place] for place in places])) is None:
            failed.update(candidates[place].line.ref for place in places)
        for place, answer in zip(places, answers or (), strict=False):
            revised[place] = answer
    return revised, failed


def _could_gain(candidate: FactCandidate) -> bool:
    hurried = candidate.line.text[0].islower() or not re.match(r"(?:I|My|We|Our)\b", candidate.pick.text)
    return hurried or candidate.pick.score < KEEP_FROM


def _revise(editor: FactEditor, batch: list[FactCandidate]) -> list[FactCandidate] | None:
    mind, models, classifier = editor.desk.mind, editor.desk.models, editor.desk.classifier
    quotes = [replace(classifier.label_entry(item.line), text=item.pick.text) for item in batch]
    chosen = ask_about_list(mind, models, "tidy", [_DECOYS[0], *quotes, _DECOYS[1]], {"statement": {"type": "string"}})
    if chosen is None:
        return None
    said = {place - 1: plain(line["statement"]) for place, line in chosen.items() if 1 <= place <= len(batch)}
    if said and not any(terms(text) & terms(batch[place].pick.text) for place, text in said.items()):
        skip_until_tomorrow(mind, "tidy")
        return None
    sure = {place for place, item in enumerate(batch) if item.pick.score >= KEEP_FROM}
    discerning = len(said) == len(chosen) and sure <= set(said)
    return [
        replace(item, pick=replace(item.pick, text=said[place].rstrip(".") + "."), vouched=discerning, tidied=True)
        if place in said and _is_faithful(said[place], item.pick.text, editor.head)
        else item
        for place, item in enumerate(batch)
    ]


def _is_faithful(tidied: str, quote: str, head: Head) -> bool:
    """The same meaningful words in the same order, about the same person, with as many negations."""
    new, old = statement(tidied, head), statement(quote, head)
    return (
        tidied[:1].isupper()
        and list(map(term_of, statement_words(tidied))) == list(map(term_of, statement_words(quote)))
        and adds_only_grammar(tidied, quote)
        and negations(tidied) == negations(quote)
        and (new.subject.relation, new.slots, new.ended) == (old.subject.relation, old.slots, old.ended)
    )
