"""Finds the items that a message says are done, or are to go, and leaves alone those that it says are not."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from nightdesk.embedding import LoadEncoder
from nightdesk.language.courtesy import CAN_YOU
from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import bare_words, content_words, has_any, is_negated, stem
from nightdesk.memory.list_items import VERBS, is_task
from nightdesk.memory.matching import best_matches, best_matches_lazily

_IRREGULAR = dict(
    pair.split(":")
    for pair in "got:get bought:buy did:do done:do paid:pay sent:send rang:ring wrote:write took:take made:make "
    "went:go fed:feed found:find gave:give hung:hang met:meet saw:see sold:sell spoke:speak told:tell swept:sweep "
    "brought:bring chose:choose".split()
)
_ANY_DEED = content_words("get buy finish sort complete handle manage pick grab tick cross check mark") | {"do"}
_TALKING = content_words("call ring phone speak talk email mail message text write contact reply tell ask send")
_CHATTER = (
    ENGLISH.stop_words
    | ENGLISH.words("light_in_requests", "contraction_endings")
    | frozenset(
        "ok okay right yes yep so also already finally too both up off out list item items task one some those these "
        "today yesterday earlier morning afternoon evening last night thanks tick cross check mark strike remove delete "
        "forget scrap ditch scratch take get rid drop complete anymore any more longer actually well all everything lot whole rest else".split()
    )
)
_FRAGMENT = re.compile(r"([,;.!?\n]+(?!\d)|\s[-–—]\s|\b(?:and|or|but|though|although|except|apart from|other than)\b)")
_EXCEPTIONS = ("except", "apart from", "other than")
_NOT_NEEDED = re.compile(r"\b(?:(?:don['’]?t|do not|won['’]?t|no longer|no) (?:need|want)(?: to| for)?|never ?mind)\b")
_UNDONE = re.compile(
    r"\b(?:still|yet|forgot|forgotten|out of|sold out|none|keep|leave|left|tomorrow|later|will|need|needs|must|should"
    r"|(?:have|has|got|going|want|tried|meant) to|half|almost|nearly|started|instead of|didnt|couldnt|havent|cant|dont)\b"
    r"|['’]ll\b"
)
_NOT = re.compile(r"\w+n['’]t\b|\b(?:not|no|never|without)\b")
_ORDERS = ("tick", "cross", "check", "mark", "strike", "remove", "off", "complete")
_ASKING = re.compile(rf"\b(?:{CAN_YOU})\b|^no\b(?=,)")
_EVERYTHING = re.compile(r"\b(?:everything|all|the lot|the rest|clear|empty|wipe|reset|whole|entire)\b")
_MARK = "\ue000"  # stands for an item that is quoted word for word


@dataclass
class Named:
    """Each of `found` is the indexes of the items that one phrase fits equally well."""

    found: list[list[int]] = field(default_factory=list)
    spared: set[int] = field(default_factory=set)
    unknown: list[str] = field(default_factory=list)  # phrases that name no item
    everything: bool = False
    finished_ones: bool = False
    unclear_exception: bool = False  # something is to be left alone, and it is not plain what
    sure: bool = True  # every phrase plainly is one item


def is_past(word: str) -> bool:
    return word in _IRREGULAR or (word.endswith("ed") and word not in VERBS and len(word) > 4)


def _stem(word: str) -> str:
    return stem(_IRREGULAR.get(word, word))


def _read(text: str, as_item: bool) -> tuple[set[str], list[str]]:
    """What is done, unless that is any deed at all, and the stems of what it is done to."""
    words = bare_words(text)
    if as_item:
        verbs = words[:1] if is_task(text) else []
        words = words[1:] if len(words) > 1 and words[0].isdigit() else words  # how many
    else:
        telling = [word for word in words if word not in _CHATTER]
        verbs = [w for w in telling if w in _IRREGULAR or (is_past(w) and w in (telling[0], telling[-1]))]
        verbs += telling[:1] if is_task(" ".join(telling)) else []
    things = [_stem(word) for word in words if word not in verbs and word not in _CHATTER]
    return {_stem(verb) for verb in verbs} - _ANY_DEED, things


def _fit(phrase: str, item: str) -> tuple[float, bool]:
    """How well a phrase fits an item, where 0 is not at all, and whether it does so plainly."""
    (did, said), (do, own) = _read(phrase, False), _read(item, True)
    said = [own[near[0]] if w not in own and (near := best_matches(w, own)) else w for w in said]
    if set(said) <= do and said:  # "the vacuuming", for "vacuum the stairs"
        return 0.3, False
    said = [word for word in said if word not in do]
    if not (shared := set(said) & set(own)):
        return (0.3 if did & (do | set(own)) and not said else 0.0), False
    whole, nothing_else = shared == set(own), shared == set(said)
    same_deed = bool(did & (do | set(own)))
    other_deed = bool(did and do) and not same_deed and not (did & _TALKING and do & _TALKING)
    if other_deed and not whole and len(shared) < 2:
        return 0.0, False
    if not whole and not nothing_else:
        # "the gas bill" is not "the water bill".
        first = next(word for word in said if word in shared)
        if (said.index(first) and own.index(first)) or (len(shared) < 2 and ("about" in phrase or not do)):
            return 0.0, False
    plainly = same_deed or (not did and (whole or (not do and own[-1] in shared)))
    return len(shared) + len(shared) / len(own) + same_deed / 2, nothing_else and plainly


def named_items(
    message: str, items: Sequence[str], removing: bool = False, load_encoder: LoadEncoder | None = None
) -> Named:
    text, quoted = _with_quotes_marked(" ".join(message.lower().replace("\n", ", ").split()), items)
    pieces = _FRAGMENT.split(_ASKING.sub("", _NOT_NEEDED.sub("remove", text)))
    named, undone, just_found = Named(), False, 0
    tells_of_a_deed = removing or any(is_past(word) or word in _ORDERS for word in re.findall(r"\w+", "".join(pieces)))
    for joint, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        if not piece.strip():
            continue
        has_verb = any(is_past(word) or word in _ORDERS for word in piece.split())
        carried = undone and joint in ("and", "or", ",") and not has_verb
        excepted = joint in _EXCEPTIONS or (joint == "but" and named.everything and not has_verb)
        undone = carried or excepted or is_negated(piece) or bool(_UNDONE.search(piece))
        phrase = re.sub(f"{_MARK}(\\d+){_MARK}", lambda mark: quoted[int(mark[1])], piece)
        if undone:
            phrase = phrase if _MARK in piece else _NOT.sub("", _UNDONE.sub("", phrase))
        fitting, plainly = _fitting(phrase, [quoted[int(n)] for n in piece.split(_MARK)[1::2]], items)
        if undone:
            named.spared.update(at for tied in fitting for at in tied)
            # "I went for flour, but they had none"
            if not fitting and just_found and (has_any(piece, "of_the_same_item") or not _read(phrase, False)[1]):
                del named.found[-just_found:]
            named.unclear_exception |= not fitting
            named.sure, just_found = False, 0
            continue
        if not plainly and not tells_of_a_deed and _says_more(phrase, fitting, items):
            fitting = []  # "the shed door is broken"
        named.found += fitting
        just_found = len(fitting)
        if fitting:
            named.sure &= plainly
        elif [word for word in _read(_EVERYTHING.sub("", phrase), False)[1] if word not in ("thing", "stuff")]:
            named.unknown.append(phrase.strip())
            named.sure = False
        else:
            named.everything |= bool(_EVERYTHING.search(phrase))
            named.finished_ones |= has_any(phrase, "finished_items")
    named.found = [kept for tied in named.found if (kept := [at for at in tied if at not in named.spared])]
    if named.found and not re.search(r"\b(?:the rest|everything else)\b", text):
        named.everything = False  # "got the eggs, that's all"
    if (
        load_encoder
        and not named.found
        and len(named.unknown) == 1
        and tells_of_a_deed
        and not undone
        and not named.spared
    ):
        named.found = _by_meaning(load_encoder, named.unknown[0], items)
        named.unknown = [] if named.found else named.unknown
    return named


def _says_more(phrase: str, fitting: Sequence[Sequence[int]], items: Sequence[str]) -> bool:
    own = {word for tied in fitting for at in tied for word in _read(items[at], True)[1]}
    return any(not best_matches(word, list(own)) for word in set(_read(phrase, False)[1]) - own)


def _with_quotes_marked(text: str, items: Sequence[str]) -> tuple[str, list[str]]:
    """Hides whole items, so that the "and" or the "not" in one is not read as the message's own."""
    quoted: list[str] = []
    text = text.replace(_MARK, "")
    for item in sorted({item.lower() for item in items}, key=len, reverse=True):
        if item in text and not item.isdigit():
            text = re.sub(rf"(?<!\w){re.escape(item)}(?!\w)", f"{_MARK}{len(quoted)}{_MARK}", text)
            quoted.append(item)
    return text, quoted


def _fitting(phrase: str, quoted: Sequence[str], items: Sequence[str]) -> tuple[list[list[int]], bool]:
    exact = [[at for at, item in enumerate(items) if item.lower() == words] for words in quoted]
    if len(exact) > 1 or (exact and phrase.strip() == quoted[0]):
        return exact, len(exact) == 1
    fits = [_fit(phrase, item) for item in items]
    if not (best := max((score for score, _ in fits), default=0)):
        return exact, False
    tied = [at for at, (score, _) in enumerate(fits) if score == best]
    if not any(set(_read(items[at], True)[1]) <= set(_read(phrase, False)[1]) for at in tied):
        # A shorter item is no likelier to be the one that is meant by a part of it.
        tied = [at for at, (score, _) in enumerate(fits) if score and int(score) == int(best)] or tied
    return [tied], fits[tied[0]][1]


def _by_meaning(load_encoder: LoadEncoder, phrase: str, items: Sequence[str]) -> list[list[int]]:
    """Only among tasks that share no word with it: all groceries are alike in meaning, and so are two bills."""
    said = set(_read(phrase, False)[1])
    if any(said & set(_read(item, True)[1]) for item in items):
        return []
    tasks = [at for at, item in enumerate(items) if is_task(item) and not item.lower().startswith(("buy ", "get "))]
    found = best_matches_lazily(" ".join(phrase.split()), [items[at] for at in tasks], load_encoder)
    return [[tasks[found[0]]]] if found and not content_words(phrase) & content_words(items[tasks[found[0]]]) else []
