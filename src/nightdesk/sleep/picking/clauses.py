"""Cuts a sentence into clauses, and tells statements from requests, guesses and hearsay."""

import re
from dataclasses import dataclass, replace

from nightdesk.memory.vocabulary import CARER, COMPANION, KIN, PET, ROLE

_SELF = r"(?:i|im|ive|my|we|our)\b"
_THIRD = r"(?:she|he|they|her|his|their|it|its|shes|hes|that'?s|this is)\b"
_ASKS = (
    r"(?:(?:what|how|where|when|why|which|who)(?:'?s| (?:is|are|do|does|did|can|could|should|would|will|much|many|long|to|about|time|kind))"
    r"|(?:what|which|how) (?:\w+ ){1,3}(?:should|do|can|would|could) (?:i|we|you)"
    r"|(?:can|could|would|will|do|did|have|are) (?:you|u)|(?:can|could|should|shall|do|did|am) (?:i|we)|is (?:it|there|that)"
    r"|any (?:ideas?|tips|suggestions|advice|thoughts|recs|recommendations|good)|(?<!always )(?<!never )(?<!to )(?<!you )(?<!please )(?:please|pls|(?:give|tell|show|help|find|remind) me))\b"
)
_COMMAND = (
    r"(?:write|draft|make|give|tell|show|help|find|list|suggest|recommend|explain|plan|book|add|set|send|check|look|search"
    r"|translate|summari[sz]e|convert|compare|calculate|create|put|pick|fix|rewrite|remind|forget|keep|bear|skip|leave|avoid"
    r"|(?!\w+(?:s|ed|ing)\b|for|to|with|like|unlike|not|and|but|just|even|trust|believe|lucky|poor|call)\w+(?= (?:me|this list|these)\b)"
    r"|sort(?! of)|include|quiz|swap|update|try|use|let|note|factor|take|work out|need|want|looking|wondering|adjust|don'?t (?:suggest|include|put))\b"
)
_REQUEST = re.compile(
    rf"{_ASKS}|{_COMMAND}|(?:what|how|why|which|where|any|anything|nothing with|is|are|does|should|would|could|can(?!'t)|please)\b"
    r"|(?:have|was|were|will|may|must) (?:i|we|you)\b|(?:when|who|whose) (?:is|was|has|did|do|does|will)\b"
    r"|(?:i|we) (?:want|wish|have|must|gotta)(?: to)? (?:know|find out|check|see if)\b|(?:i|we) (?:require|should like)\b"
    r"|(?:\w+ ){0,2}(?:ideas?|tips|recs|suggestions|recommendations|thoughts|advice)\b(?! (?:is|was|are))(?<!in tips)"
    r"|(?:i|we)(?: just| really| also)?(?: need|'d like| would like| wonder| was wondering|'?m looking for| am looking for|'m after)\b",
    re.I,
)
_STANDING_ORDER = re.compile(
    r"^(?:please |pls )?(?:always|never|stop \w+ing|call me|(?:write|speak|talk|reply) to me in|don'?t ever|note to self)\b|\b(?:from now on|in (?:the )?future|going forward|by default"
    r"|from here on|as a rule|whenever you|every time you)\b|, (?:always|ever)\W*$"
    r"|^(?:please )?(?:give me|put) (?:everything|all \w+) in\b",
    re.I,
)
_LINK = r"because|'?cause|cos|coz|bc|since|as|so|but|and|though|although|plus|given(?: that)?|now that|seeing as|considering|btw|fyi"
_CUT = re.compile(
    rf"(?!\s+as my (?:new )?(?:{ROLE})\b)(,(?!\d)\s*|\s*[;—]\s*|\s+[-–]+\s+|:\s+|\s*[()]\s*|\s+(?!since (?:i|we) (?:was|were)\b)(?=(?:{_LINK})\s+(?:{_SELF}|{_THIRD}))"
    rf"|(?<!\bis)(?<!\bam)(?<!'[ms])(?<!\bim)(?<!\bwas)(?<!\bare)(?<!\bnot)(?<!\bfeel)(?<!\bor)\s+(?=so (?!much|many|far|long|often|on\b))|\s+(?={_ASKS})|\s+(?=and (?:live|work|drive)\b))",
    re.I,
)
_TOLD_TO_KEEP = (
    r"(?:please |pls |just )?(?:remember|(?:keep|bear) in mind|don'?t forget|(?:make a )?note|for (?:the record|future reference))"
    r"(?: that| this)?(?! (?:to|when|what|how|if|the time)\b)"
)
_KEEP_THAT = re.compile(
    r"\W*(?:(?:please|pls|just|so|and|can you|could you) )*(?:(?:remember|note|save|don'?t forget) (?:that|this|it)|(?:keep|bear) (?:that|this|it) in mind)"
    r"(?:,? (?:if|for|when|in case|next|please|down|ok)\b(?: [\w']+){0,4})?\W*$",
    re.I,
)
_FILLER = re.compile(
    rf"(?:\W*\b(?:{_TOLD_TO_KEEP}|{_LINK}|oh|ok|okay|well|also|anyway|anyways|actually|honestly|hey|hi|hello|yeah|yes|yep|nope|ugh|um|hmm|lol|haha"
    r"|by the way|just so you know|just fyi|jsyk|for (?:context|reference|background|info)|heads[ -]up|as you know|you know|tbh|ps|p\.s"
    r"|(?:quick |small |life |little )?update|(?:big|good|bad|great|some|sad|exciting) news|in (?:\w+ )?news|guess what|correction|thanks|sorry|no(?=,)"
    r"|if it (?:helps|matters)|in case it (?:helps|matters)|(?:did i mention|i forgot to (?:say|mention)|i should mention|you should know)(?: that)?"
    r"|it'?s official|fun fact|confession|turns out(?: that)?|good (?:morning|evening)|reminder that)(?![\w'-])(?<!\bas)(?<!\bsince)|\W*\b(?:as|since)(?= (?:i|im|my|we|our|she|he)\b))*\W*",
    re.I,
)
_TRAILER = re.compile(
    r"(?:\W+(?:btw|by the way|fyi|lol|haha+|tbh|though|tho|thanks|please|just so you know|if that (?:helps|matters)|remember))*[^\w%+#\"'€£$]*$",
    re.I,
)
_UNREAL = re.compile(
    r"^(?:if|unless|whether|were i|when i(?:'m| am) (?:rich|old|in charge|\w+$))\b|(?:\bwould(?:n'?t)?|\b(?:i|we)'d)(?! (?:always |much )?(?:rather|prefer))(?<!said i'd)(?<!promised i'd)\b"
    r"|\b(?:might|maybe|perhaps|i wish|some ?day|one day|thinking (?:of|about)|considering|toying with|tempted|not sure|i could)\b",
    re.I,
)
_INTENDS = re.compile(r"\b(?:going to|gonna|want to|should|will|shall|time to)\b|'ll\b", re.I)
_AIM = re.compile(r"(?:that )?(?:\w+ ){1,3}(?:can|could)\b(?!'t)", re.I)
_PROMISE = re.compile(r"\b(?:promised|agreed|told \w+|said)\b.*\b(?:i|we)(?:'d| would|'ll| will)\b", re.I)
_HEARSAY = re.compile(
    r"(?<!\bi )(?<!\bwe )\b(?:says|said|(?<!\bin )claims?|claimed|reckons|thinks|believes|insists|swears|tells me|told (?:me|us|his|her|their|everyone)|(?:was|is) saying|keeps (?:saying|telling)|is convinced|is adamant|argues|informed me)\b"
    r"|\b(?:according to|per my|i (?:heard|read (?:that|somewhere|online))|rumou?r|supposedly|allegedly|word is|people say|they say)\b",
    re.I,
)
_QUALIFIED = re.compile(rf"\b(?:{CARER}|vet|dr|doc)\b", re.I)
_BARE_SUBJECT = re.compile(
    rf"(?:(?:my|our) (?:[\w'-]+ ){{0,2}}(?:{KIN}|{COMPANION}|{PET}|{ROLE})(?: \w+)?|(?-i:[A-Z])[\w-]+)$", re.I
)


@dataclass(frozen=True)
class Clause:
    """`joint` is what stood between it and the clause before; `told` means that the owner asked for it to be kept."""

    text: str
    joint: str
    states: bool
    told: bool = False

    @property
    def leans_back(self) -> bool:
        """It opens with a pronoun, and means nothing without what came before."""
        return bool(re.match(_THIRD, self.text, re.I))


def is_hearsay(text: str) -> bool:
    """What a doctor or a vet told the owner is not mere talk."""
    found = _HEARSAY.search(text)
    return bool(found and not _QUALIFIED.search(text[: found.start()]) and not _PROMISE.search(text))


def asks_to_keep_the_last(sentence: str) -> bool:
    """ "Remember that if I ever ask" holds no fact, and vouches for the one before it."""
    return bool(_KEEP_THAT.match(sentence))


def clauses(sentence: str) -> list[Clause]:
    found: list[Clause] = []
    parts, joint, doubtful = _CUT.split(sentence), "", False
    for cut, part in zip(["", *parts[1::2]], parts[::2], strict=True):
        filler = _FILLER.match(part)
        assert filler
        joint, text = joint + cut + filler[0], part[filler.end() :]
        if not text:
            continue
        if joint.strip().lower() == "and" and re.match(r"(?:live|work|drive)\b", text) and found:
            text = f"I {text}" if found[-1].states and not _INTENDS.search(found[-1].text) else text
        doubtful |= is_hearsay(text) or (
            bool(re.match(r"if\b", text, re.I)) and bool(re.search(r"'d\b|\bwould", sentence))
        )
        consequence = (
            bool(found)
            and bool(re.search(r"\bso\b", joint, re.I))
            and not re.match(rf"{_SELF}|{_THIRD}|there's|(?:\w+ ){{1,2}}(?:is|are)\b", text, re.I)
        )
        asks = (consequence or bool(_REQUEST.match(text))) and not _STANDING_ORDER.search(text)
        if found and _continues(found[-1], joint, text, asks):
            whole = found[-1].text + joint + text
            found[-1] = replace(found[-1], text=whole, states=found[-1].states and not doubtful)
        else:
            unreal = _UNREAL.search(text) and not _PROMISE.search(text)
            told = bool(re.search(rf"\b{_TOLD_TO_KEEP}\b", joint, re.I))
            found.append(Clause(text, joint, not (asks or doubtful or unreal), told))
        joint = ""
    if len(found) > 1 and found[-1].joint.strip(", ") == "and" and _names_a_relation(found[-1].text):
        last = found.pop()  # "with Tom and our two cats": no verb has come
        found[-1] = replace(found[-1], text=found[-1].text + last.joint + last.text)
    if found and sentence.endswith("?") and not any(_REQUEST.match(clause.text) for clause in found):
        found[-1] = _without_the_question(found[-1])
    return [replace(one, text=_closed(_TRAILER.sub("", one.text))) for one in found if one.text.lower() != "please"]


def _continues(before: Clause, joint: str, text: str, asks: bool) -> bool:
    """Whether this is a list item, a name or the like, which belongs to the clause before."""
    if re.search(r"\bso\b", joint, re.I) and _AIM.match(text) and not _REQUEST.match(text):
        return True  # "so I can swim" is what it is for, and not yet true
    if _BARE_SUBJECT.match(before.text) and not asks:
        return before.states and (joint.strip() == "and" or not re.match(r"(?:i|im|we)\b", text, re.I))
    if re.fullmatch(
        r"from now on|going forward|in (?:the )?future|note to self|(?:when(?:ever)?|every time) you [^,]*",
        before.text,
        re.I,
    ):
        return True
    if re.match(r"who(?:'s| is)? (?!is\b)", text, re.I):
        return True
    if re.search(r"\b[A-Z]\w+$", before.text) and joint.strip() in (",", "(") and _names_a_relation(text):
        return True  # "a present for Ana, my niece"
    if asks or re.match(rf"{_SELF}|{_THIRD}", text, re.I):
        return False
    return before.states or len(text.split()) < 4 or bool(re.match(r"about|for|to|with|and|or|that|saying", text))


def _names_a_relation(text: str) -> bool:
    relation = rf"(?:{KIN}|{COMPANION}|{PET}|{ROLE})s?(?:,? (?-i:[A-Z])[\w-]+)?"
    return bool(re.fullmatch(rf"(?:my|our) (?:[\w'-]+ ){{0,2}}{relation}\W*", text, re.I))


def _without_the_question(clause: Clause) -> Clause:
    """In "I'm vegan, ideas?" only the end asks."""
    statement = clause.text.rpartition(", ")[0]
    return replace(clause, text=statement) if statement else replace(clause, states=False)


def _closed(text: str) -> str:
    return text + ")" * (text.count("(") > text.count(")"))
