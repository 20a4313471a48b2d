"""Decides whether a model's sentence says what the owner said. The steps are the same for every language."""

import re
from dataclasses import dataclass
from enum import Enum

from nightdesk.language.detection import language_of
from nightdesk.language.languages import Language
from nightdesk.language.text import plain, sentences
from nightdesk.language.words import bare_words, base_word, has_any, is_negated, split_words, stem, without_stop_words
from nightdesk.privacy.secrets import MASK, mask
from nightdesk.sleep.picking.prose import own_sentences
from nightdesk.sleep.proposals.proposal import Proposal
from nightdesk.sleep.recent_lines import is_evidence

_MAX_WORDS = 40
_MOST_NEW_WORDS = 2
_PAUSE = re.compile(r"[,;:!()—–](?!\d)| - ")


class Verdict(Enum):
    SOUND = "sound"
    DOUBTFUL = "doubtful"  # it may be a fair paraphrase, which only the owner can tell
    BASELESS = "baseless"


@dataclass(frozen=True)
class _Clause:
    text: str
    sentence: int
    asks: bool


def verify(proposal: Proposal) -> Verdict:
    """The quote must be the owner's own, and the statement must follow from it."""
    source = quoted_passage(proposal.quote, proposal.line.text) if is_evidence(proposal.line) else ""
    if not source:
        return Verdict.BASELESS
    questions = [part for part in sentences(proposal.asked.text if proposal.asked else "") if part.endswith("?")]
    return follows(proposal.statement, source, " ".join(questions), proposal.target.text if proposal.target else "")


def quoted_passage(quote: str, message: str) -> str:
    """The owner's whole sentences that the quote lies in, so that no "not" is cropped off, and the one before them."""
    own = own_sentences(message)
    words = [(word, place) for place, sentence in enumerate(own) for word in bare_words(sentence)]
    wanted = bare_words(quote)
    for start in range(len(words) - len(wanted) + 1 if wanted else 0):
        found = words[start : start + len(wanted)]
        if [word for word, _ in found] == wanted:
            return "\n".join(own[max(0, found[0][1] - 1) : found[-1][1] + 1])
    return ""


def follows(statement: str, source: str, asked: str = "", known: str = "") -> Verdict:
    """Words may also come from `known`, a fact, or from `asked`, the assistant's question, whose names prove nothing."""
    language = language_of(f"{source} {statement}")
    said, given = set(terms_in(statement, language)), set(terms_in(source, language))
    recorded = set(terms_in(known, language))
    new = said - given - recorded
    unheard = new - set(terms_in(asked, language))
    specific = specifics(statement, language)
    holds_a_secret = mask(statement) != statement or MASK in statement
    if not said or holds_a_secret or unheard & specific or len(unheard) > _MOST_NEW_WORDS:
        return Verdict.BASELESS
    if not said & given:
        return Verdict.DOUBTFUL if asked and not unheard else Verdict.BASELESS
    clauses = _clauses(source, language)
    used = _clauses_used(said, clauses, language)
    # A fact lends its words only to a line that speaks of it.
    strays = said & recorded - given and not (recorded & given or _opens_with_another(used[0], language))
    sound = (
        not (unheard or new & specific or strays)
        and _stands_alone(statement, language)
        and not _turns_to_the_listener(statement, source, language)
        and not _was_an_aim(statement, source, language)
        and _keeps_the_sense(statement, used, f"{known} {asked}", language)
        and _keeps_who_does_what(statement, used, clauses, bool(known or asked), language)
    )
    return Verdict.SOUND if sound else Verdict.DOUBTFUL


def terms_in(text: str, language: Language) -> list[str]:
    """The stems of its words of substance, in order."""
    words = without_stop_words(text, "light_in_statements", language)
    skipped = language.negations | language.words("about_oneself", "third_person")
    return [_term(word, language) for word in words if base_word(word) not in skipped]


def specifics(text: str, language: Language) -> set[str]:
    """The stems of its names and numbers."""
    later = (word for sentence in sentences(text) for word in split_words(sentence)[1:])
    counted = language.words("numbers", "tens", "ordinals")
    found = [word for word in later if word != word.lower()]
    found += [word for word in split_words(text) if word[0].isdigit() or word.lower() in counted]
    return set(terms_in(" ".join(found), language))


def clause_texts(text: str, language: Language) -> list[str]:
    return [clause.text for clause in _clauses(text, language)]


def _term(word: str, language: Language) -> str:
    return stem(language.synonyms.get(base_word(word), word), language)


def _clauses(text: str, language: Language) -> list[_Clause]:
    """Cut at punctuation, and at a joining word before a person."""
    joining, person = (
        "|".join(language.words(*lists)) or "(?!)"
        for lists in (["joining"], ["about_oneself", "as_subject", "third_person"])
    )
    joint = re.compile(rf"{_PAUSE.pattern}| (?:{joining}) (?=(?:{person})\b)", re.I)
    found = []
    for place, sentence in enumerate(sentences(text)):
        parts = [part.strip() for part in joint.split(plain(sentence)) if bare_words(part)]
        found += [_Clause(part, place, part.endswith("?")) for part in parts]
    return found


def _clauses_used(said: set[str], clauses: list[_Clause], language: Language) -> list[_Clause]:
    """The fewest clauses that hold the statement's words, in their order. Of two that serve alike, the later."""
    used, left = list[_Clause](), set(said)
    while True:
        best = max(reversed(clauses), key=lambda clause: len(left.intersection(terms_in(clause.text, language))))
        if left.isdisjoint(terms_in(best.text, language)):
            return sorted(used, key=clauses.index)
        used.append(best)
        left.difference_update(terms_in(best.text, language))


def _stands_alone(statement: str, language: Language) -> bool:
    words = bare_words(statement)
    return (
        2 <= len(words) <= _MAX_WORDS
        and len(sentences(statement)) == 1
        and "?" not in statement
        and language.words("pointing_back", "third_person").isdisjoint((words[0], words[-1]))
        and not _points_at_nobody(statement, language)
    )


def _points_at_nobody(statement: str, language: Language) -> bool:
    """As in "Tulips are her favourite", where nobody of the owner's comes before the "her"."""
    words = bare_words(statement)
    at = next((at for at, word in enumerate(words) if word in language.words("third_person")), None)
    if at is None or words[at - 1] not in language.words("being"):
        return False
    return language.words("about_oneself", "family_as_names").isdisjoint(words[:at])


def _turns_to_the_listener(statement: str, source: str, language: Language) -> bool:
    """The order "tell me the news" is not the fact "I tell you the news"."""
    return has_any(statement, "second_person", language) and not has_any(source, "second_person", language)


def _was_an_aim(statement: str, source: str, language: Language) -> bool:
    """In "I take lessons so I can swim", the owner cannot swim yet."""
    opening, said = bare_words(statement)[:3], f" {' '.join(bare_words(source))} "
    is_able = not language.words("able").isdisjoint(opening)
    return is_able and any(f" {link} {' '.join(opening)} " in said for link in language.words("aiming"))


def _keeps_the_sense(statement: str, used: list[_Clause], context: str, language: Language) -> bool:
    """No negation, doubt or tense has come or gone, and nothing that was only asked is now asserted."""
    source = " . ".join(clause.text for clause in used)
    before, after = _qualifiers(source, language), _qualifiers(statement, language)
    past = tuple(language.words("past_endings"))
    forms = {(_term(word, language), word.endswith(past)) for word in bare_words(source)}
    retensed = any(
        (term, not word.endswith(past)) in forms and (term, word.endswith(past)) not in forms
        for word in bare_words(statement)
        for term in terms_in(word, language)
    )
    own = language.words("about_oneself", "as_subject")
    return (
        _denied(statement, language) >= _denied(source, language) & set(terms_in(statement, language))
        and is_negated(source, language) == is_negated(statement, language)
        and before <= after <= before | _qualifiers(context, language)
        and not retensed
        and not any(clause.asks and bare_words(clause.text)[0] not in own for clause in used)
    )


def _qualifiers(text: str, language: Language) -> set[str]:
    said = f" {' '.join(bare_words(text))} "
    return {phrase for phrase in language.words("qualifiers") if f" {phrase} " in said}


def _denied(text: str, language: Language) -> set[str]:
    """The terms that follow a negation in their clause."""
    found: set[str] = set()
    for clause in _clauses(text, language):
        words = split_words(clause.text)
        first = next((at for at, word in enumerate(words) if is_negated(word, language)), len(words))
        found.update(terms_in(" ".join(words[first:]), language))
    return found


def _keeps_who_does_what(
    statement: str, used: list[_Clause], clauses: list[_Clause], has_context: bool, language: Language
) -> bool:
    """What was said of a sister is not now said of the owner, or of a brother in the next clause."""
    said, words = terms_in(statement, language), bare_words(statement)
    of_the_owner = words[0] in language.words("as_subject")
    starts = []
    for clause in used:
        later_points_back = any(_opens_with_another(other, language) for other in used[used.index(clause) + 1 :])
        names_nobody = said[0] in terms_in(clause.text, language) or (of_the_owner and not has_context)
        if _opens_with_another(clause, language) and names_nobody:
            return False
        if not later_points_back and _drops_a_word_on_the_way(said, clause, language):
            return False
        if of_the_owner and _follows_another_subject(clause, used, clauses, language):
            return False
        starts.append(min(said.index(term) for term in terms_in(clause.text, language) if term in said))
    in_order = starts == sorted(starts) or all(len(terms_in(clause.text, language)) == 1 for clause in used[:-1])
    return in_order and not any(_mirrors(words, bare_words(clause.text), language) for clause in used)


def _opens_with_another(clause: _Clause, language: Language) -> bool:
    return bare_words(clause.text)[0] in language.words("third_person")


def _drops_a_word_on_the_way(said: list[str], clause: _Clause, language: Language) -> bool:
    """Words may go from a clause's end, and from before its "I" or "my", but not from what lies between."""
    words = split_words(clause.text)
    terms = [next(iter(terms_in(word, language)), "") for word in words]
    kept = [at for at, term in enumerate(terms) if term in said]
    own = language.words("about_oneself", "as_subject")
    start = max((at for at in range(kept[0]) if base_word(words[at]) in own), default=0)
    filler = set(terms_in(" ".join(language.words("padding", "pleasantries")), language))
    return any(term and term not in said and term not in filler for term in terms[start : kept[-1]])


def _follows_another_subject(clause: _Clause, used: list[_Clause], clauses: list[_Clause], language: Language) -> bool:
    """In "My son, Leo, loves trains" the last clause is about the son."""
    own, subjects = language.words("about_oneself", "as_subject"), language.words("as_subject")
    so_far = [other for other in clauses[: clauses.index(clause) + 1] if other.sentence == clause.sentence]
    for other in reversed(so_far):
        if people := own.intersection(bare_words(other.text)):
            return other not in used and people.isdisjoint(subjects) and bare_words(other.text)[0] in own
    return False


def _mirrors(words: list[str], source: list[str], language: Language) -> bool:
    """Whether "tea over coffee" has become "coffee over tea"."""
    before, after = (set(zip(side, side[1:], side[2:], strict=False)) for side in (source, words))
    either_way = language.words("grammar")
    return any((last, link, first) in before for first, link, last in after - before if link not in either_way)
