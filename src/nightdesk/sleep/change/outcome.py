"""What a newer statement retires of an older one, and what of that still holds."""

import re
from dataclasses import dataclass

from nightdesk.language.statements import names, terms
from nightdesk.sleep.change import cues
from nightdesk.sleep.change.compare import Relation, compare, on_one_matter, repeats
from nightdesk.sleep.change.figures import changes, rivals, with_changes
from nightdesk.sleep.change.parts import SOMEONE, apart_from_the_company, apart_from_the_place, introductions, parts_of
from nightdesk.sleep.change.statement import Statement, statement

_NAMES_A_TRADE = re.compile(r"\b(?:as|i'?m(?: now)?|i am|is(?: now)?) (?:an?|the) |\bas \w+|\bpromoted\b", re.I)
_COMPANY = re.compile(rf"\bwith (?:[\w-]+ ){{0,3}}?{SOMEONE}\b|\balone\b|\bon my own\b|\bin with\b", re.I)
_SIDE_CLAUSE = re.compile(r"\b(?:where|while|because) (?:i|we|my|our)\b", re.I)


@dataclass(frozen=True)
class Outcome:
    relation: Relation
    kept: tuple[str, ...] = ()  # what the old fact says besides, and is still true
    amended: str = ""  # the old wording with the new figures, where it says more than the new statement


def outcome(new: Statement, old: Statement, message: str = "") -> Outcome:
    """Where the rest of the old fact cannot be saved, the owner is asked."""
    if repeats(new, old):
        return Outcome(Relation.REPEATS)
    if not (new.is_english and old.is_english):
        return Outcome(compare(new, old))
    parts = [statement(part, old.head) for part in parts_of(old.text)]
    if len(parts) == 1:
        return _of_one_thing(new, old, message)
    found = {part: _of_one_thing(new, part, message) for part in parts}
    touched = [one for one in found.values() if one.relation in (Relation.REPLACES, Relation.UNSURE)]
    if not touched:
        return Outcome(Relation.APART if compare(new, old, message) is Relation.APART else Relation.UNSURE)
    rest = [part for part, one in found.items() if one.relation is Relation.APART and not part.ended]
    if any(re.search(r"\b(?:t?here|it)\b", part.text) for part in rest):
        return Outcome(Relation.UNSURE)  # "and cycle there" means nothing alone
    told = new.terms.union(*(part.terms for part in rest))
    kept = (*(part.text for part in rest), *(text for one in touched for text in one.kept if not terms(text) <= told))
    if any(one.relation is Relation.UNSURE or (one.amended and len(touched) > 1) for one in touched):
        return Outcome(Relation.UNSURE, kept)
    return Outcome(Relation.REPLACES, kept, touched[0].amended)


def _of_one_thing(new: Statement, old: Statement, message: str) -> Outcome:
    relation = compare(new, old, message)
    if relation not in (Relation.REPLACES, Relation.UNSURE):
        return Outcome(relation)
    kept = _outlasting(new, old)
    if kept and terms(kept[0]) == old.terms:
        return Outcome(Relation.APART)  # it never named the place
    if relation is Relation.UNSURE:
        return Outcome(relation, tuple(kept))
    if amended := _amended(new, old):
        return Outcome(relation, amended=amended)
    told = new.terms.union(*map(terms, kept))
    is_over = cues.says_separated(new.text) or any(thing & names(old.text) & _people(old) for thing in new.ended)
    kept += [] if is_over else introductions(old.text, told)
    unsaved = _SIDE_CLAUSE.search(old.text) or (not is_over and _people(old) - told.union(*map(terms, kept)))
    return Outcome(Relation.UNSURE) if unsaved and new.slots & {"home", "employer"} else Outcome(relation, tuple(kept))


def _outlasting(new: Statement, old: Statement) -> list[str]:
    """A move leaves the household, a parting leaves the home, and a new employer leaves the trade."""
    ended = frozenset[str]().union(*new.ended)
    if cues.says_separated(new.text) or ended & _people(old):
        return [rest] if "home" not in new.slots and (rest := apart_from_the_company(old.text)) else []
    for slot, restated in (("home", _COMPANY), ("employer", _NAMES_A_TRADE)):
        rest = apart_from_the_place(old.text, slot) if slot in old.hints and not restated.search(new.text) else None
        if rest and (slot in new.hints or ended & names(old.text)) and not ended & terms(rest):
            return [rest]
    return []


def _people(said: Statement) -> frozenset[str]:
    found = re.findall(rf"\b({SOMEONE})\b(?:,? (?:called |named )?((?-i:[A-Z])\w+))?", said.text, re.I)
    return terms(" ".join(name or relation for relation, name in found))


def _amended(new: Statement, old: Statement) -> str:
    changed = changes(new.figures, old.figures)
    if not changed or not on_one_matter(new, old):
        return ""
    untouched = [one for one in old.figures if one not in changed and one.value not in {f.value for f in new.figures}]
    return with_changes(old.text, changed) if untouched or old.matter - new.matter else ""


def says_it_all(amended: Statement, new: Statement) -> bool:
    """Whether the amended fact makes the statement that changed it needless."""
    placed = all(figure.kind == "date" or rivals(figure, amended.figures) for figure in new.figures)
    return bool(new.figures and new.matter) and new.matter <= amended.matter and placed
