"""The sentences of a message that are the owner's own and are meant: nothing pasted, quoted, imagined or joked."""

import re

from nightdesk.language.languages import ENGLISH
from nightdesk.language.text import plain

MAX_CHARACTERS = 6000

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)", re.S)
_QUOTED = re.compile(r"[\"“](?:[^\s\"“”]+\s+){3,}[^\"“”]*[\"”]|(?<!\w)['‘](?:I|[Mm]y|[Ww]e)\b[^\n]{10,}?['’](?!\w)")
_MACHINE = re.compile(
    r"^\s*(?:[$>#|{}\[<]|at \S+\(|File \"|\w+(?:Error|Exception)\b|Traceback|(?i:error|warn(?:ing)?|fatal|info|debug)[:\]!]"
    r"|\d{4}-\d\d-\d\d[T ]\d|\d\d:\d\d:\d\d|\w+@[\w.-]+:|[-d][rwx-]{9})|\S {3,}\S|\t|[{};]$|\w=\S|=>|::|(?:/[\w.-]+){3}"
)
_ERROR = re.compile(
    r"\b[A-Z]\w+(?:Error|Exception)\b|\w\(\)|^[A-Z]{5,}\b[^:]{0,20}: |\bERR\b|\b0x[\da-f]{4}|\b(?:errno|exit code|stack ?trace)\b"
)
_LETTER = re.compile(
    r"^\W*(?:(?:from|to|subject|sent|cc|fwd?):|dear \w|forwarded message|original message|on .* wrote:)", re.I
)
_HANDS_OVER = re.compile(
    r"\b(?:translat\w+|proofread|rewrite|reword|rephrase|summari[sz]e|edit|fix|check|correct|improve|shorten|e-?mail|message"
    r"|text|wrote|writes|says?|said|reads?|sent|output|errors?|logs?|this|these|following|below|example|sentence|quote"
    r"|review|letter|post|caption|draft|paste\w*|spam|article|headline|lyrics?|poem|story|reply|got|transcript|fwd|from)\b",
    re.I,
)
_SPEAKS_FOR_SELF = re.compile(
    r"\b(?:remember|note|fyi|about (?:me|myself|us)|record|reference|know|mind|lesson|learn\w+|decision|decided|update|news"
    r"|rule|correction|context|background)\b",
    re.I,
)
_EDIT, _MEND, _TEXT = (
    "|".join(sorted(ENGLISH.words(name))) for name in ("editing_verbs", "mending_verbs", "kinds_of_text")
)
_POINTER = r"(?:this|these|that|it|the (?:following|above|below))"
_ASKS_FOR_EDITING = re.compile(
    r"(?:^|[,;-] |\b(?:please|pls|you|u|me|just|now|and|mind|some|any) )(?:"
    rf"(?:{_EDIT})(?:ing)?(?: {_POINTER}\b| (?:in)?to \w+| for me| please|(?= (?:i|im|we)\b)|(?=\s*(?:$|[^\w\s])))"
    rf"|(?!check (?:my|the) (?:email|message|post|text)\b)(?:{_EDIT}|{_MEND})(?:ing)? (?:up )?(?:(?:{_POINTER}|my|our|the|for) )(?:\w+ ){{0,2}}(?:{_TEXT})\b"
    rf"|(?:{_MEND})(?:ing)? (?:up )?{_POINTER}(?: up| over)?(?: for me| please| a bit)*(?=\s*(?:$|[^\w\s])| i\b)"
    rf"|make (?:{_POINTER}|my (?:{_TEXT}))(?: \w+)? (?:sound|read|flow|more|less|shorter|\w+er)\b"
    rf"|(?:how )?(?:does|is) (?:{_POINTER}|my (?:{_TEXT}))(?: \w+)? (?:read|grammatical\w*|sound (?:natural|professional|rude|polite))\b"
    rf"|(?:put|say) {_POINTER} in(?:to)? (?-i:[A-Z])\w+)",
    re.I,
)
_IMAGINED = re.compile(
    r"(?:^|[,:] )(?:(?:ok|okay|so|now|just|please|let'?s)\W+)*(?:imagine|pretend|suppos(?:e|ing)|assum(?:e|ing)|say (?:i|we|my|that))\b"
    r"|\b(?:hypothetical\w*|role-?play\w*|let'?s say|thought experiment|what if|in (?:a|my) dream|i dream(?:t|ed)|had a \w* ?dream"
    r"|(?:in|for) (?:my|the|this|a) (?:short )?(?:story|screenplay|sketch|scenario)|my (?:main )?(?:character|protagonist)"
    r"|in (?:another|a parallel|an alternate) (?:life|universe)|asking for a friend)\b",
    re.I,
)
_TAKEN_BACK = re.compile(
    r"(?<!not )(?<!no )\b(?:kidding|joking|jk|j/k|sarcasm|as if|yeah,? right|in my dreams|i wish\W*$)|(?<!\S)/s\b|🙄|🙃",
    re.I,
)
_SARCASM = re.compile(
    r"^(?:oh|ah|wow|yeah|yep|well)\W+(?:great|sure|joy|wonderful|fantastic|perfect|brilliant|lovely|good|goody|yes)\b"
    r"|^(?:sure|right),? (?:because|and)\b|\b(?:just|so|absolutely) (?:love|adore) (?:it )?(?:when|how|being|getting)\b"
    r"|\b(?i:i) (?-i:LOVE|ADORE)\b|\bbecause (?:obviously|clearly|of course)\b|^(?:that's it|guess i)\b",
    re.I,
)
_SENTENCE_END = re.compile(
    r"(?<!\b(?:Dr|dr|Mr|mr|Ms|St|vs|Mt))(?<!\b[Mm]rs)(?<!\bProf)(?<!\b[A-Za-z]\.[a-z])(?<!\b[A-Z])([.!?…]+)\s+"
)


def own_sentences(message: str) -> list[str]:
    kept: list[str] = []
    lines = _own_lines(message[:MAX_CHARACTERS])
    sentences = [sentence for line in lines for sentence in _SENTENCE_END.sub("\\1\n", line).split("\n")]
    for place, sentence in enumerate(sentences, 1):
        if request := _ASKS_FOR_EDITING.search(sentence):
            # The text follows the request, unless nothing does and the request points back.
            is_last = place == len(sentences) and len(sentence[request.end() :].split()) < 5 and ":" not in message
            if (
                is_last
                and len(sentence[: request.start()].split()) < 4
                and re.search(rf"\b{_POINTER}\b", request[0], re.I)
                and not _QUOTED.search(message)
            ):
                return []
            return [*kept, before] if (before := sentence[: request.start()].strip()) else kept
        if _IMAGINED.search(sentence):
            return kept
        if _TAKEN_BACK.search(sentence):
            # On its own, "just kidding" takes back the sentence before it.
            kept = kept[:-1] if len(_TAKEN_BACK.split(sentence)[0].split()) < 3 else kept
        elif _SARCASM.search(sentence):
            return kept
        elif not _ERROR.search(sentence):
            kept.append(sentence)
    return kept


def _own_lines(message: str) -> list[str]:
    lines: list[str] = []
    for line in _QUOTED.sub(" ; ", _FENCED.sub("\n", message)).split("\n"):
        if _LETTER.match(line):
            break
        if not line.strip() or _MACHINE.search(line.strip()):
            continue
        line = plain(re.sub(r"^\s*(?:[-*•]|\d+[.)]) ", "", line))
        lead_in, *rest = re.split(r":(?: |$)", line, maxsplit=1)
        last_words = re.split(r"[.!] ", lead_in)[-1]
        if rest and _HANDS_OVER.search(last_words) and not _SPEAKS_FOR_SELF.search(last_words):
            return [*lines, lead_in]
        lines.append(line)
        if _announces_a_paste(line) and not _SPEAKS_FOR_SELF.search(line):
            break
    return lines


def _announces_a_paste(line: str) -> bool:
    return bool(
        re.search(r"\b(?:this|these|below|following)(?: \w+){0,3}[?.]?$|^here(?:'s| is| are)\b", line, re.I)
    ) and not re.search(r"\b(?:this|these) (?:days|week|weekend|month|year|morning|evening)\b", line, re.I)
