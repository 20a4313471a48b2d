"""Works out who "my sister's husband" is, a step at a time, and finds what the notes say of him."""

import re
from typing import NamedTuple

import numpy as np

from nightdesk.language.search import SEARCH_STOP_WORDS, index_words, search_words
from nightdesk.recall import rows
from nightdesk.recall.evidence import Evidence
from nightdesk.recall.table import Positions
from nightdesk.recall.vectors import best

_NOUN = r"[^\W\d_]+(?:-in-law)?"
_WHICH = r"(?:(?:older|elder|younger|eldest|youngest|little|big|best|new|old) )?"
_WHOSE = r"(?i:my|our)|(?!(?:What|Who|Where|When|How|That|There|It)['’])(?P<name>[A-ZÀ-Þ]\w+)['’]s"
_CHAIN = re.compile(rf"\b(?:{_WHOSE}) {_WHICH}(?P<first>{_NOUN})(?:['’]s {_WHICH}(?P<second>{_NOUN}))?")
_SPOUSES = ("husband", "wife")
_ALSO_CALLED = {
    "husband": ("married", "spouse"),
    "wife": ("married", "spouse"),
    "spouse": ("married", *_SPOUSES),
    "partner": ("married", "boyfriend", "girlfriend", *_SPOUSES),
    "boss": ("manager",),
    "manager": ("boss",),
    "doctor": ("gp",),
    **dict.fromkeys(("mother", "mum", "mom"), ("mother", "mum", "mom")),
    **dict.fromkeys(("father", "dad"), ("father", "dad")),
    **dict.fromkeys(("neighbour", "neighbor"), ("neighbour", "neighbor")),
}
_TWO_STEPS = {
    "brother-in-law": (("sister", "husband"), ("spouse", "brother")),
    "sister-in-law": (("brother", "wife"), ("spouse", "sister")),
    "mother-in-law": (("spouse", "mother"),),
    "father-in-law": (("spouse", "father"),),
    "son-in-law": (("daughter", "husband"),),
    "daughter-in-law": (("son", "wife"),),
}
_IS = r"(?:['’]s name)?(?:[,:]| is| \(| -)?(?: (?:to|called|named))? ?"
_MOST_CHAINS = _MOST_PEOPLE = _MOST_ANSWERS = 2
_MOST_READ = _MOST_WEIGHED = 50
_ANSWERS = 0.55


class Person(NamedTuple):
    """Or a pet, or a thing with a name. The speaker has no name."""

    name: str = ""
    known_from: tuple[int, ...] = ()


def _naming(evidence: Evidence, name: str) -> Positions:
    """People with two names often go by the first."""
    parts = [word for word in search_words(name) if word not in ("mr", "mrs", "ms", "dr", "prof")]
    return evidence.firsthand(evidence.table.with_words(parts[0])) if parts else np.zeros(0, np.intp)


def _facts_then_newest(evidence: Evidence, at: Positions, count: int) -> Positions:
    return at[np.lexsort((-at, -evidence.table.days[at], evidence.table.flags[at] & rows.FACT == 0))[:count]]


def _ties(text: str, owner: str, noun: str, name: str) -> bool:
    """Whether the text says that `name` is the owner's `noun`."""
    text, owner, name = re.sub(r"\*\*|\[\[|\]\]", "", text), re.escape(owner.partition(" ")[0]), re.escape(name)
    if noun == "married":
        one = owner or "(?:I|I['’]m)"
        between = r"\b[^.;A-Z]{0,30}\bmarried (?:to )?"
        return bool(re.search(rf"\b{one}{between}{name}|\b{name}{between}{owner or 'me'}\b", text))
    whose = rf"(?:{owner}(?: \w+)?['’]s|her|his|their)" if owner else "(?:my|our)"
    opening = "" if owner else "|^"  # as in "Sister: Ana"
    role = rf"(?:\b{whose} (?:\w+ )?{opening}){re.escape(noun)}"
    return bool(re.search(rf"{role}{_IS}{name}|{name}(?:,| is| \(| -|:) ?{role}\b(?!['’]s)", text, re.I))


def _step(evidence: Evidence, owner: Person, noun: str) -> list[Person]:
    table, found = evidence.table, dict[str, Person]()
    for word in dict.fromkeys((noun, *_ALSO_CALLED.get(noun, ()))):
        at = evidence.firsthand(table.with_words(*index_words(word)))
        if owner.name:
            at = np.intersect1d(at, _naming(evidence, owner.name))
        else:
            at = at[evidence.speaker[at] == 1] if evidence.query.speakers else at[table.rows["speaker"][at] == 0]
        names = table.names(_facts_then_newest(evidence, at, 10 * _MOST_READ))
        for position, entry in table.entries(list(names)[:_MOST_READ]).items():
            for name in names[position]:
                if name != owner.name and _ties(entry.text, owner.name, word, name):
                    found.setdefault(name.partition(" ")[0], Person(name, (*owner.known_from, position)))
    return list(found.values())[:_MOST_PEOPLE]


def _people(evidence: Evidence, chain: re.Match[str]) -> tuple[list[Person], int]:
    """Who the chain's longest known part means, and where that part ends."""
    people, end = [Person(chain["name"] or "")], 0
    for part in ("first", "second"):
        if not (noun := (chain[part] or "").lower()) or noun in SEARCH_STOP_WORDS:
            break
        reached = [other for person in people for other in _step(evidence, person, noun)]
        for one, two in () if reached else _TWO_STEPS.get(noun, ()):
            between = [other for person in people for other in _step(evidence, person, one)]
            reached += [other for person in between for other in _step(evidence, person, two)]
        if not reached:
            break
        people, end = reached[:_MOST_PEOPLE], chain.end(part)
    return people if end else [], end


def resolve(evidence: Evidence) -> list[int]:
    """The entries that answer the query once its people are named, and those that say who they are."""
    for chain in list(_CHAIN.finditer(evidence.query.text))[:_MOST_CHAINS]:
        people, end = _people(evidence, chain)
        if people:
            return _about(evidence, people, chain.string[: chain.start()], chain.string[end:])
    return []


def _about(evidence: Evidence, people: list[Person], before: str, after: str) -> list[int]:
    found: list[int] = []
    rest = evidence.keywords.bits_of(search_words(f"{before} {after}"))
    for person in people:
        at = np.setdiff1d(_naming(evidence, person.name), person.known_from)
        at = _facts_then_newest(evidence, at, len(at))
        covered = evidence.keywords.share(evidence.keywords.bits[at] & rest) / evidence.keywords.share(rest).clip(1e-6)
        kept = np.argsort(-covered, kind="stable")[:_MOST_WEIGHED]
        at = at[kept]
        fit = evidence.similarity_to(f"{before}{person.name}{after}", at) + 0.3 * covered[kept]
        answers = sorted(best(fit, _MOST_ANSWERS).tolist(), key=lambda n: -fit[n])
        found += [int(at[n]) for n in answers if fit[n] >= max(_ANSWERS, fit.max() - 0.15)]
        found += reversed(person.known_from)
    return list(dict.fromkeys(found))
