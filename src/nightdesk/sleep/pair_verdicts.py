"""Asks a model whether a new fact and its nearest neighbour are related, the same or in conflict. Code checks each verdict."""

from dataclasses import replace

from nightdesk.language.statements import adds_only_grammar
from nightdesk.language.text import plain
from nightdesk.language.words import negations
from nightdesk.memory.entries import replace_entry
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.sleep.fact_editor import FactEditor, checksum, is_ours
from nightdesk.sleep.links import link
from nightdesk.sleep.model_questions import ask_about_list, has_model
from nightdesk.store.documents import Entry

_PAIRS = 4
_WORTH_ASKING = 0.4
_MAY_CONFLICT = 0.7
_FIELDS = {
    "verdict": {"type": "string", "enum": ["unrelated", "related", "same", "conflict"]},
    "merged": {"type": "string"},
}


def judge_pairs(editor: FactEditor) -> None:
    new = [fact for fact in editor.facts if is_ours(fact) and not editor.decisions.has("weighed", fact.ref)]
    pairs = _closest_pairs(editor, new)
    if not pairs or not has_model(editor.desk.mind, editor.desk.models):
        return
    label = editor.desk.classifier.label_entry
    items = [derive(f"{one.text} | {other.text}", label(one), label(other)) for _, one, other in pairs]
    if (verdicts := ask_about_list(editor.desk.mind, editor.desk.models, "weigh", items, _FIELDS)) is None:
        return
    for place, said in verdicts.items():
        similarity, one, other = pairs[place]
        if said["verdict"] == "related":
            link(editor, one, other)
        elif said["verdict"] == "same" and similarity >= editor.desk.mind.settings.sleep.merge_similarity:
            _merge(
                editor,
                one,
                other,
                replace(items[place], text=plain(said["merged"]), origin=Origin.OWNER, sources=one.sources),
            )
        elif (
            said["verdict"] == "conflict"
            and similarity >= _MAY_CONFLICT
            and editor.statement(one.text).subject.may_be(editor.statement(other.text).subject)
        ):
            editor.ask(*((one.ref, other.ref) if str(one.date) >= str(other.date) else (other.ref, one.ref)))
    for fact in new:
        editor.decisions.add(editor.change, "weighed", fact.ref)


def _closest_pairs(editor: FactEditor, new: list[Entry]) -> list[tuple[float, Entry, Entry]]:
    facts, pairs = editor.facts, {}
    if not new or len(facts) < 2:
        return []
    for fact, similarities in zip(new, editor.vectors(new) @ editor.vectors(facts).T, strict=True):
        near = next((at for at in (-similarities).argsort() if facts[at].ref != fact.ref), None)
        if (
            near is not None
            and similarities[near] >= _WORTH_ASKING
            and not editor.decisions.knows_pair(fact.ref, facts[near].ref)
        ):
            pairs[frozenset((fact.ref, facts[near].ref))] = (float(similarities[near]), fact, facts[near])
    return sorted(pairs.values(), key=lambda pair: -pair[0])[:_PAIRS]


def _merge(editor: FactEditor, one: Entry, other: Entry, merged: Labelled) -> None:
    """The wording must hold every meaningful word of both facts and no other, so a wrong verdict loses nothing."""
    first, second, both = editor.statement(one.text), editor.statement(other.text), editor.statement(merged.text)
    lossless = both.terms == first.terms | second.terms and adds_only_grammar(merged.text, one.text, other.text)
    agreed = (
        negations(merged.text) == negations(one.text) == negations(other.text)
        and first.subject == second.subject == both.subject
    )
    free = all(
        is_ours(side) and editor.fact(side.ref) and not editor.was_brought_back(side) and "until" not in side.meta
        for side in (one, other)
    )
    if lossless and agreed and free and not (first.slots & second.slots and first.values != second.values):
        replace_entry(editor.change, one, merged, {"sum": checksum(merged.text)})
        if keeper := editor.fact(one.ref):
            editor.absorb(keeper, other)
