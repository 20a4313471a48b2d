"""Works out which list a name, or a whole message, means."""

import re
from collections.abc import Sequence

from nightdesk.language.words import content_words

SHOPPING, TO_DO, SCRATCH = "shopping", "to-do", "scratchpad"
# Names that mean one list, unless the owner keeps a list under each.
_KINDS = {
    SHOPPING: content_words("shopping shop groceries grocery buy supermarket store food"),
    TO_DO: content_words("todo todos task chores errands jobs"),
    SCRATCH: content_words("scratchpad scratch pad goals"),
    "packing": content_words("packing suitcase"),
    "reading": content_words("reading books"),
    "watch": content_words("watch watchlist films movies"),
    "gifts": content_words("gifts presents"),
}
_EVERYDAY = _KINDS[SHOPPING] | _KINDS[TO_DO]
_SAYS_NOTHING = content_words("list lists checklist things stuff items new whole entire current same other usual md")
_HINTS = {
    SHOPPING: re.compile(
        r"\b(?:out of|low on|pick(?:ing)? up|to get(?! done| on)|market|(?:we|i)(?: still| also)? need(?! to))\b"
    ),
    TO_DO: re.compile(
        r"\b(?:outstanding|pending|plate|get done|getting done|unfinished|due|overdue|need to|have to)\b"
    ),
}
_WORD = r"(?!(?:the|my|our|to(?![ -](?:do|buy|read|watch|pack)\b)|on|onto|off|from|in|of|is|and)\b)[\w'’&-]+"
_NAMED = re.compile(
    rf"\b(?:the|my|our|a|your|to|on|onto|off|from) (?P<before>(?:{_WORD} ){{0,4}}?)(?:check)?list\b"
    rf"(?: (?:for|of|called|named) (?:the |my |our )?(?P<after>{_WORD}(?: {_WORD}){{0,3}}))?",
    re.I,
)
_NOT_PART_OF_A_NAME = re.compile(
    r"(?:^| )(?:me|us|please|pls|thanks|too|as well|with|by|now|later|today|tonight|tomorrow|this|next|so|because"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b.*",
    re.I,
)


def name_words(name: str) -> set[str]:
    joined = re.sub(r"\bto[\s_-]*do(?:['’]?s)?\b", "todo", name.lower())
    return content_words(joined) - _SAYS_NOTHING


def kind_of(name: str) -> str | None:
    """The usual list that this is nothing but a name for."""
    words = name_words(name)
    return next((kind for kind, names in _KINDS.items() if words and words <= names), None)


def name_in(message: str) -> str | None:
    """The name in "the packing list" or "my list for the hardware store"."""
    for found in reversed(list(_NAMED.finditer(message))):
        before, after = found["before"].strip(), _NOT_PART_OF_A_NAME.sub("", found["after"] or "")
        if name_words(name := f"{after} {before}" if not kind_of(before) else before):
            return name.strip()
    return None


def bare_name(name: str) -> str:
    """A name without "my" or "list" around it."""
    return name_in(f"the {name}") or re.sub(r"(?i)^(?:the|my|our) |\.md$", "", name.strip())


def fitting_name(name: str, names: Sequence[str]) -> list[int]:
    """The indexes of the lists that go by this name."""
    wanted, kind, owned = name_words(name), kind_of(name), [name_words(own) for own in names]
    if not wanted:
        return []
    same = [at for at, own in enumerate(owned) if own == wanted]
    akin = [at for at, own in enumerate(names) if kind and kind_of(own) == kind]
    # "Christmas shopping" is not the shopping list, but "hardware" is the hardware store's.
    wider = _KINDS[kind] if kind else wanted
    partly = [
        at for at, own in enumerate(owned) if (own & wider) - _EVERYDAY and (kind or own <= wanted or wanted <= own)
    ]
    return same[:1] or akin[:1] or partly


def spoken_of(message: str, names: Sequence[str]) -> list[str]:
    """The lists that a message speaks of without the word "list": some of `names`, or else a usual list's name."""
    words = name_words(message)
    shares = [len(words & (own - _EVERYDAY)) / (len(own - _EVERYDAY) or 1) for own in map(name_words, names)]
    if shares and (best := max(shares)):
        return [name for name, share in zip(names, shares, strict=True) if share == best]
    if exact := [name for name in names if name_words(name) and name_words(name) <= words]:
        return exact
    kinds = [kind for kind, own in _KINDS.items() if own & words]
    kinds = [kind for kind in kinds if kind in (SHOPPING, TO_DO, SCRATCH) or fitting_name(kind, names)]
    rarer = [kind for kind in kinds if kind not in (SHOPPING, TO_DO)]
    return (rarer or kinds or [kind for kind, hint in _HINTS.items() if hint.search(message.lower())])[:1]
