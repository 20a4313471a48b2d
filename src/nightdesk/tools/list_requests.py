"""Answers the usual wordings of list requests at once. Whatever is not plain goes on to a model."""

import re

from nightdesk.errors import UsageError
from nightdesk.language.lazy_pattern import lazy_pattern
from nightdesk.language.words import is_negated
from nightdesk.memory.list_items import is_task, split_items
from nightdesk.memory.list_matching import is_past, named_items
from nightdesk.memory.list_names import SHOPPING, TO_DO, kind_of, name_in, name_words
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.list_adding import add, due_day
from nightdesk.tools.list_ticking import candidates, finish, without_list
from nightdesk.tools.list_view import Lists
from nightdesk.tools.lists import meant, shown
from nightdesk.tools.tool import Context

_LONGEST = 600
_AROUND = lazy_pattern(
    r"^(?:(?:ok(?:ay)?|oh|and|also|hey|hi|btw|right|so|please|pls|just|actually|(?:can|could|would|will) you|you can)\b[ ,]*)+"
    r"|(?:[ ,]+(?:please|pls|thanks|thank you|for me|too|as well|again|now))*[\s.!?]*$",
    re.I,
)
_PUT = r"(?:add|put|stick|pop|throw|chuck|write|jot|note)(?: down)?"
_ONTO = r"(?:down )?(?:to|on|onto|in|into)"
_ADDS = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"(?:i|we)(?: still| also)?(?: need| have to| must|['’]ve got to|(?:['’]re|['’]m| are| am|['’]ve run| ran) (?:out of|low on))"
        rf"(?: to)? (?P<items>[^.!?]+?)\W+(?:(?:so|please|can you|could you) )*{_PUT} (?:it|that|them|those|these|both|some)"
        rf" {_ONTO} (?P<list>.+)",
        r"(?:add|create|make) (?P<list>a (?:new )?(?:task|to-?do))(?::| to| for) (?P<items>(?!(?:the|my|our) ).+)",
        rf"{_PUT} {_ONTO} (?P<list>[^:]+): ?(?P<items>.+)",
        r"(?:start|make|create) (?P<list>an? [^:]*list[^:]*?)(?::| with) (?P<items>[^:]*(?:,| and )[^:]*)",
        rf"{_PUT} (?P<items>.+) {_ONTO} (?P<list>(?:the|my|our|a) .+)",
        rf"{_PUT} (?P<items>.+?) {_ONTO} (?P<list>.+)",
        r"(?P<list>[\w -]{3,30}): (?:add )?(?P<items>[^?]+)",
    )
]
_ADDS_MORE = lazy_pattern(
    r"add (?P<items>(?:(?!(?:to|on|in|for|at|a|an|up|more|another)\b)[^\W\d][\w'’-]*,? ?){1,8})", re.I
)
# A model has to work these items out.
_NOT_SPELT_OUT = lazy_pattern(
    r"\b(?:it|that|this|them|those|these|everything|whatever|what|ingredients|anything|something|all|if|remind|reminder|list)\b",
    re.I,
)
_WHEN = lazy_pattern(r",? (?=(?:due|by|before|for) )", re.I)
_SHOWS = lazy_pattern(
    r"(?:what(?:['’]?s| is| are| do (?:i|we) have| have (?:i|we) got)(?: (?:left|still|currently|there|else))*(?: on| in)?"
    r"|(?:show|read|give|tell|list|display|open|print)(?: out)?(?: me)?(?: what['’]?s on| everything on| all(?: of)?)?"
    r"|(?:is there )?anything (?:left )?on|(?:let me|can i) see)? ?(?P<list>.+)",
    re.I,
)
_SHOWS_A_KIND = lazy_pattern(
    r"what(?:['’]?s| is| do (?:i|we)| else do (?:i|we))(?: (?:still|left|have|need))+ "
    r"(?:to do|to buy|(?:to (?:get|buy) )?(?:from|at) the (?:shops?|store|supermarket|grocery store))",
    re.I,
)
_SHOWS_ALL = lazy_pattern(
    r"(?:what|which) lists (?:do (?:i|we) have|are there)|(?:show|list)(?: me)?(?: all)? my lists", re.I
)
_TICKS = lazy_pattern(
    r"(?:tick|cross|check|strike) (?:off .+|.+ off\b.*)|tick .+|mark .+ (?:done|completed?|bought)\b.*", re.I
)
_REMOVES = lazy_pattern(
    r"(?:(?:remove|delete|drop|scratch) .+ (?:from|off)|take .+ off|take off .+ from|clear|empty)(?: of)? (?P<list>.+)",
    re.I,
)
_CLEARS_TICKED = lazy_pattern(
    r"(?:clear|remove|delete)(?: all| out| the)* (?:ticked|checked|crossed|completed)\b.*", re.I
)
_SUBJECT = lazy_pattern(r"(?:(?:i|we)(?:['’]ve| have)? )?(?:(?:just|already|finally) )?(?P<verb>\w+) ", re.I)


def handle(context: Context) -> str | None:
    """The reply, or None if this is one for a model. An empty reply means that the receipt says it all."""
    message = context.message.text
    if len(message) > _LONGEST or "\n" in message:
        return None
    text, view = _AROUND.sub("", " ".join(message.split())), Lists(context)
    try:
        if _added(context, view, text) or _finished(context, view, text):
            context.view.seen.append(context.doings.receipts[-1])
            return ""
        if words := _asked_for(view, text):
            context.view.seen.append(answer := shown(context, view, meant(view, words)))
            return answer.text
    except NotInAGroup as refusal:
        return str(refusal)
    except UsageError:
        return None  # it may be another errand, or need a "which one?", which the tool asks
    return None


def _is_a_list(view: Lists, words: str, loosely: bool = False) -> bool:
    """Whether the words are nothing but a list's name. `loosely` also takes one of the owner's without "list"."""
    rest = re.sub(r"(?i)^(?:the|my|our|a) (?:new )?", "", words)
    if rest.lower() == "list" or kind_of(rest) in (SHOPPING, TO_DO, "scratchpad"):
        return rest.lower() not in ("store", "shop", "supermarket", "food", "job", "jobs", "pad", "buy")
    if name := name_in(f"the {rest}"):
        return name_words(name) == name_words(rest) and not re.search(r"(?i)\b(?:and|of|wait\w*|mailing)\b", rest)
    return loosely and len(rest.split()) < 5 and any(name_words(file.name) == name_words(rest) for file in view.kept)


def _added(context: Context, view: Lists, text: str) -> bool:
    for pattern in _ADDS:
        if not (found := pattern.fullmatch(text)) or _NOT_SPELT_OUT.search(items := found["items"]):
            continue
        where, due = found["list"], None
        for cut in _WHEN.finditer(where):
            if due := due_day(where[cut.end() :], context.change.clock.now(), only=True):
                where = where[: cut.start()]
                break
        first = items.split()[0].lower()
        labelled_only = pattern is _ADDS[-1]  # "shopping list: eggs, flour"
        if labelled_only and (
            first in ("got", "remove", "tick", "show", "clear") or is_past(first) or is_negated(items)
        ):
            continue
        if labelled_only and not kind_of(where):
            continue
        if _is_a_list(view, where, loosely=not labelled_only):
            add(context, items, re.sub(r"(?i)^an? (?:new )?", "the ", where), due)
            return True
    more = (
        _ADDS_MORE.fullmatch(text) if context.conversation.topic and context.conversation.topic.kind == "list" else None
    )
    if not more or _NOT_SPELT_OUT.search(items := more["items"]):
        return False
    if plain := all(is_task(item) or len(item.split()) < 4 for item in split_items(items)):
        add(context, items)
    return plain


def _finished(context: Context, view: Lists, text: str) -> bool:
    removal = _REMOVES.fullmatch(text)
    if _CLEARS_TICKED.fullmatch(text) or (removal and _is_a_list(view, removal["list"], loosely=True)):
        where = removal["list"] if removal else ""
        return _carry_out(context, view, text, where, remove=True, told=True)
    if _TICKS.fullmatch(text):
        return _carry_out(context, view, text, "", remove=False, told=True)
    opening = _SUBJECT.match(text)
    if opening and is_past(opening["verb"].lower()) and "?" not in context.message.text:
        asks = opening["verb"].lower() == "did" and re.match(r"(?i)did (?:i|we|you|he|she|they)\b", text)
        return not asks and _carry_out(context, view, text, "", remove=False, told=False)
    return False


def _carry_out(context: Context, view: Lists, text: str, where: str, remove: bool, told: bool) -> bool:
    """`told` is for an order. Mere news ticks only items that it plainly names."""
    named = named_items(without_list(text, None), [item.text for _, item in candidates(view, view.every())], remove)
    if not (named.sure and named.found) and not (told and (where or not named.unknown) and not is_negated(text)):
        return False
    if told and named.found and named.unknown and not where:
        return False
    finish(context, text, where, remove)
    return True


def _asked_for(view: Lists, text: str) -> str | None:
    if _SHOWS_ALL.fullmatch(text):
        return "all"
    if _SHOWS_A_KIND.fullmatch(text):
        return text
    found = _SHOWS.fullmatch(text)
    if not found or not _is_a_list(view, words := found["list"]):
        return None
    # "shopping" alone may be the answer to a question, and "what is a task" is one.
    return (
        words
        if re.match(r"(?i)(?:the|my|our) ", words) or (words.lower().endswith(" list") and words[:2] != "a ")
        else None
    )
