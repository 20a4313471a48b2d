"""Decides what a newer statement does to an older one. Embeddings only ever support a rule; they never decide."""

import re
from enum import Enum

from nightdesk.language.languages import ENGLISH, load
from nightdesk.language.statements import names, statement_words, term_of, terms
from nightdesk.language.words import bare_words, content_words, is_negated, negations
from nightdesk.memory.vocabulary import DIET
from nightdesk.sleep.change import cues
from nightdesk.sleep.change.figures import Figure, changes, without_figures
from nightdesk.sleep.change.parts import SOMEONE
from nightdesk.sleep.change.slots import SHARED, WEIGHTY, Subject, names_a_partner, slots_of
from nightdesk.sleep.change.statement import COMMON_TERMS, Statement

_SAME_FRAME = 0.55
_REWORDED = 0.75
_ALL_BUT_THE_SAME = 0.85
_SEVERAL = re.compile(rf"\b{SOMEONE}\b", re.I)
_IS_THE_ONE = re.compile(r"(?:the|my|our) [\w' :-]+?(?: is| are|'s) ", re.I)
_FEELING = terms("like hate stand bear fan big off")
_GATHERINGS = terms(" ".join(ENGLISH.words("gatherings")))


class Relation(Enum):
    APART = "apart"
    REPEATS = "repeats"
    REPLACES = "replaces"
    UNSURE = "unsure"


def may_concern(new: Statement, old: Statement) -> bool:
    """A cheap first look, which spares most pairs an embedding."""
    if new.terms & old.terms or (new.hints and new.hints & old.hints) or names_a_partner(old.text):
        return True
    return cues.tells_of_a_swap(new.text) and bool(names(new.text) and names(old.text))


def repeats(new: Statement, old: Statement) -> bool:
    """All that `new` says, `old` says too."""
    if not (new.is_english and old.is_english):
        return bare_words(new.text) == bare_words(old.text)
    return (
        bool(new.terms)
        and bool(new.ended) <= bool(old.ended)
        and new.terms <= old.held | frozenset().union(*new.ended)
        and new.terms <= old.terms
        and bool(negations(new.text)) == bool(negations(old.text))
        and (new.subject.may_be(old.subject) or (new.terms == old.terms and Subject() in (new.subject, old.subject)))
        and _shared_order(new, old)
        and (new.terms == old.terms or new.similarity(old) >= 0.6)
    )


def rewords(new: Statement, old: Statement) -> bool:
    """The same liking, or the same of a name but for one word: "I work at Norvik", "I'm employed by Norvik"."""
    if not (new.is_english and old.is_english):
        return False
    if new.liking and new.liking == old.liking and new.subject == old.subject:
        return new.terms - _FEELING == old.terms - _FEELING and _shared_order(new, old)
    one_matter = new.slots & old.slots or (names_a_partner(new.text) and names_a_partner(old.text))
    return (
        bool(one_matter and names(new.text))
        and names(new.text) == names(old.text)
        and len(new.terms - old.terms) == len(old.terms - new.terms) == 1
        and [figure.value for figure in new.figures] == [figure.value for figure in old.figures]
        and not (new.ended or old.ended or negations(new.text) or negations(old.text) or cues.is_not_yet(new.text))
        and (new.subject.may_be(old.subject) or not new.slots & old.slots)
        and new.similarity(old) >= _REWORDED
    )


def _may_reword(new: Statement, old: Statement, similarity: float) -> bool:
    """Enough for a question only, as the embedding puts "buy" as near to "sell" as "scared" to "afraid"."""
    return (
        similarity >= _ALL_BUT_THE_SAME
        and all(0 < len(own) <= 2 for own in (new.terms - old.terms, old.terms - new.terms))
        and names(new.text) == names(old.text)
        and not (new.figures or old.figures or new.terms & terms("allergy") or cues.says_in_addition(new.text))
        and not rewords(new, old)
    )


def compare(new: Statement, old: Statement, message: str = "") -> Relation:
    """`message` is all that the owner wrote around the new statement, where a cue may stand."""
    if repeats(new, old):
        return Relation.REPEATS
    if not (new.is_english and old.is_english):
        return _in_another_language(new, old)
    if cues.is_history(old.text) or cues.is_one_off(message or new.text):
        return Relation.APART
    if (by_figures := _by_figures(new, old, message)) is not None:
        return by_figures
    relation, similarity = _about_a_partner(new, old), new.similarity(old)
    if relation is Relation.APART and _renames(new, old):
        return Relation.UNSURE
    if relation is Relation.APART and _same_subject(new, old):
        relation = _by_ending(new, old, similarity, message)
        if (
            relation is not Relation.REPLACES
            and _competes(new, old, similarity)
            and not cues.says_in_addition(new.text)
        ):
            changed = cues.says_changed(new.text) or cues.says_changed(message)
            sure = changed and not (_is_in_a_list(new, old) or _may_have_both(new, old) or _on_a_guess(new, old))
            relation = Relation.REPLACES if sure else Relation.UNSURE
        elif relation is Relation.APART and (_may_compete(new, old) or _may_reword(new, old, similarity)):
            relation = Relation.UNSURE
    doubt = cues.is_not_yet(new.text) or cues.may_be_a_visit(new.text, message) or _holds_more(new, old)
    return Relation.UNSURE if relation is Relation.REPLACES and doubt else relation


def _in_another_language(new: Statement, old: Statement) -> Relation:
    """The cues of a change are English words, so here the most that is done is to ask."""
    one_slot = new.prediction.slot and new.prediction.slot == old.prediction.slot
    language = load(new.head.other_language(new.text) or ENGLISH.code)
    one, other = (
        content_words(said.text, language) - content_words(" ".join(language.negations), language)
        for said in (new, old)
    )
    denies = is_negated(new.text, language) != is_negated(old.text, language) and one & other in (one, other)
    return Relation.UNSURE if one_slot or denies or new.similarity(old) >= _ALL_BUT_THE_SAME else Relation.APART


def on_one_matter(new: Statement, old: Statement) -> bool:
    """All that one is about, the other is too. "Pottery" is "the pottery class", but a class is no meeting."""
    one, other = new.gist, old.gist
    if not (one & _GATHERINGS and other & _GATHERINGS):
        one, other = one - _GATHERINGS, other - _GATHERINGS
    return bool(one & other) and (one <= other or other <= one)


def _by_figures(new: Statement, old: Statement, message: str) -> Relation | None:
    """Another day, time, price or count in an otherwise like statement. None if that is not what sets them apart."""
    shared = new.gist & old.gist
    if not (shared and new.figures and old.figures and _may_share_figures(new, old)):
        return None
    if _is_denied(new) != _is_denied(old) and on_one_matter(new, old):
        return _by_denied_days(new, old)
    if (changed := changes(new.figures, old.figures)) == {}:
        return None
    kinds = {figure.kind for figure in changed or old.figures}
    told, switched = cues.says_changed(new.text) or cues.says_changed(message), cues.says_switched(new.text)
    if kinds == {"date"} and not cues.tells_of_a_swap(new.text):
        return None  # two events, each with its date
    if cues.says_in_addition(new.text) or (cues.is_history(new.text) and not new.ended):
        return Relation.APART
    if not on_one_matter(new, old):
        if "number" in kinds or kinds == {"part"}:
            return Relation.UNSURE if switched and not new.slots & old.slots else None
        return Relation.UNSURE if told and shared - _GATHERINGS - _persons(old) else None
    if "number" in kinds and not _counts_the_same(new, old, changed or {}):
        return None
    # What "the meeting is" has one value, but one may swim on several days and have several sons.
    if "day" in kinds and re.match(r"(?:i|we)\b", new.text, re.I) and not switched:
        told = cues.says_nowadays(new.text) and old.gist - _GATHERINGS <= new.gist
    elif new.gist == old.gist and _IS_THE_ONE.match(new.text) and not _SEVERAL.search(new.text):
        told = True
    vague = new.gist - shared and not shared - _GATHERINGS  # "the meeting", and then "the budget meeting"
    doubt = vague or ("number" in kinds and len(kinds) > 1) or cues.is_not_yet(new.text)
    return Relation.REPLACES if changed and told and not doubt else Relation.UNSURE


def _is_denied(said: Statement) -> bool:
    """In "on Thursday, not Tuesday" it is only the old day that is."""
    return bool(
        negations(said.text.partition(", not ")[0]) or re.search(r"\b(?:stopped|quit|g[ai]ven? up)\b", said.text)
    )


def _by_denied_days(new: Statement, old: Statement) -> Relation | None:
    """No more swimming on Fridays leaves Tuesdays as they were."""
    now, was = ({figure.value for figure in side.figures if figure.kind == "day"} for side in (new, old))
    if not now or was <= now:
        return None
    return Relation.UNSURE if now & was else Relation.APART


def _may_share_figures(new: Statement, old: Statement) -> bool:
    """ "Choir has moved" and "Freya is 8" may be about anyone's choir and anyone's Freya."""
    if new.subject.may_be(old.subject) or terms(old.subject.name) & new.terms:
        return True
    speaks_for_someone = new.subject.relation or re.search(r"\b(?:i|my)\b", new.text, re.I)
    return not speaks_for_someone and terms(new.subject.name) <= old.terms


def _counts_the_same(new: Statement, old: Statement, changed: dict[Figure, Figure]) -> bool:
    if new.matter <= _persons(old):
        return old.matter - terms("years") <= _persons(old)
    return new.matter <= old.matter or all(was.unit and was.unit == now.unit for was, now in changed.items())


def _persons(said: Statement) -> frozenset[str]:
    return terms(" ".join((said.subject.name, *_SEVERAL.findall(said.text))))


def _renames(new: Statement, old: Statement) -> bool:
    """ "My dog is called Waffle now" may be a new name or a new dog."""
    both_name = all(re.search(r"\bis (?:now |actually )?(?:called|named)\b", side.text) for side in (new, old))
    return both_name and new.subject == old.subject != Subject() and cues.says_changed(new.text)


def _same_subject(new: Statement, old: Statement) -> bool:
    leaves = any(terms(old.subject.name) == thing for thing in new.ended)  # "Jules moved out"
    return new.subject.may_be(old.subject) or leaves


def _shared_order(new: Statement, old: Statement) -> bool:
    """In "tea over coffee" the order is the meaning."""
    if not re.search(r"\b(?:over|than|instead|prefers?|from|not)\b", new.text):
        return True
    first, second = ([s for s in map(term_of, statement_words(side.text)) if s in new.terms] for side in (new, old))
    return list(dict.fromkeys(first)) == list(dict.fromkeys(second))


def _about_a_partner(new: Statement, old: Statement) -> Relation:
    if not names_a_partner(old.text) or cues.says_separated(old.text):
        return Relation.APART
    known = names(old.text) | terms(old.subject.name)
    if cues.says_separated(new.text) and re.search(r"\b(?:i|we|me|my divorce)\b", new.text, re.I):
        return Relation.REPLACES if known & new.terms or old.subject.relation in new.terms else Relation.UNSURE
    newcomer = re.search(r"\b(?:new (?:girl|boy)friend|new partner|dating|seeing someone)\b", new.text, re.I)
    return Relation.UNSURE if newcomer and not known & new.terms else Relation.APART


def _by_ending(new: Statement, old: Statement, similarity: float, message: str) -> Relation:
    """The owner names the very thing that is over."""
    if cues.is_history(new.text) and not new.ended:
        return Relation.APART
    same_kind = new.slots & old.slots or (new.subject.relation and new.subject.relation == old.subject.relation)
    nearby = [thing for thing in cues.ended_things(message) if same_kind or thing <= names(old.text)]
    for thing in new.ended + nearby:
        if not (thing <= old.held or thing & old.held & names(old.text)) or (
            negations(old.text) and not new.slots & old.slots and not old.subject.name
        ):
            continue
        if not terms(without_figures(" ".join(thing))):
            continue  # "not Tuesday" ends nothing else that happens on a Tuesday
        if slots_of(new.text) and slots_of(old.text) and not new.slots & old.slots:
            continue
        if new.slots & old.slots or similarity >= 0.3:
            sure = (bool(new.slots & old.slots) or not slots_of(new.text) & WEIGHTY) and not _is_in_a_list(new, old)
            return Relation.REPLACES if sure else Relation.UNSURE
    return Relation.APART


def _competes(new: Statement, old: Statement, similarity: float) -> bool:
    """Both fill the same place, with different things."""
    if cues.is_history(new.text) and not new.ended:
        return False
    if new.liking * old.liking < 0:
        return bool(new.terms - _FEELING) and (old.terms - _FEELING <= new.terms or new.terms - _FEELING <= old.terms)
    if new.terms == old.terms:
        return True  # the same words, yet no repeat: one denies or reverses the other
    if new.slots & old.slots & SHARED and not cues.tells_of_a_swap(new.text):
        return False
    if new.slots & old.slots or (new.attribute and new.attribute == old.attribute):
        if "diet" in new.slots & old.slots and not re.search(DIET, new.text, re.I):
            return not negations(new.text)
        return bool(new.values and old.values) and not (
            old.values & new.held and (new.values <= old.held or old.values <= new.held)
        )
    return similarity >= 0.3 and _swaps_a_value(new, old)


def _on_a_guess(new: Statement, old: Statement) -> bool:
    """Nothing but a doubtful slot says that they are about one thing."""
    linked = new.matter & old.matter - COMMON_TERMS or new.ended
    return bool(new.slots & old.slots) and (new.slot_is_a_guess or old.slot_is_a_guess) and not linked


def _may_have_both(new: Statement, old: Statement) -> bool:
    """A new medicine never retires another on a guess."""
    shared = new.slots & old.slots & SHARED
    return "medication" in shared or bool(shared and not cues.says_switched(new.text))


def _may_compete(new: Statement, old: Statement) -> bool:
    """Enough for a question: word of a change, another name, and what seems to be the same matter."""
    now, was = names(new.text) - terms(new.subject.name), names(old.text) - terms(old.subject.name)
    if not (now and was) or now & was or cues.says_in_addition(new.text) or cues.is_history(new.text):
        return False
    if (new.hints & old.hints) - SHARED:
        return cues.says_changed(new.text)
    if not cues.tells_of_a_swap(new.text) or (new.slots and old.slots):
        return False
    return float(new.head.vector(new.frame) @ new.head.vector(old.frame)) >= _SAME_FRAME


def _swaps_a_value(new: Statement, old: Statement) -> bool:
    """For what has no slot: both are about one matter, and a name or a preference has changed."""
    was = names(old.text)
    matter = (new.matter & old.matter) - COMMON_TERMS - _GATHERINGS - was - _persons(old)
    if not matter or not cues.says_changed(new.text):
        return False
    if "prefer" in matter:
        return len(matter) > 1 and cues.says_nowadays(new.text) and not old.terms <= new.terms
    # "My photos are in X now" is a swap; "I'm learning French now" need not be.
    owned = matter & terms(" ".join(re.findall(r"(?i)\b(?:my|our|the|for) (\w+)", f"{new.text} {old.text}")))
    swapped = cues.says_switched(new.text) or (owned and cues.says_nowadays(new.text))
    return bool(
        swapped
        and not (new.slots and old.slots)
        and was
        and names(new.text)
        and not was & new.terms
        and len(old.terms - COMMON_TERMS - was - matter) <= 2
    )


def _is_in_a_list(new: Statement, old: Statement) -> bool:
    """Giving up tennis does not end "I play tennis and squash"."""
    pairs = re.findall(r"(?=\b(\w+)(?: and | or )(?:an? |the )?(\w+))", old.text)
    ended = frozenset[str]().union(*new.ended)
    return any(
        (term_of(a) in ended) != (term_of(b) in ended)
        and terms(a)
        and terms(b)
        and {term_of(a), term_of(b)} - new.terms
        for a, b in pairs
    )


def _holds_more(new: Statement, old: Statement) -> bool:
    return bool(new.slots & old.slots and (old.slots - new.slots) & WEIGHTY) or (
        bool(re.search(r"\ballerg", old.text, re.I)) and not re.search(r"\ballerg", new.text, re.I)
    )
