"""Reads the people, places, organisations, projects and technology in one entry, and how they are related."""

import re
from itertools import pairwise
from typing import NamedTuple

from nightdesk.language.courtesy import pleasantries
from nightdesk.language.dates import MONTHS, WEEKDAYS
from nightdesk.language.lazy_pattern import lazy_pattern
from nightdesk.language.search import fold
from nightdesk.store.records import OWNER, Entry


class Mention(NamedTuple):
    key: str
    name: str
    kind: str  # empty when nothing in the entry says


class Relation(NamedTuple):
    source: str
    type: str
    target: str
    phrase: str


class _Found(NamedTuple):
    start: int
    end: int
    name: str


ME = Mention("me", "me", "person")
_READ_CHARACTERS = 4000
_ROLE = (
    r"(?:sister|brother|mother|mum|mom|father|dad|son|daughter|wife|husband|partner|girlfriend|boyfriend|friend|cousin|aunt"
    r"|uncle|niece|nephew|grand(?:mother|father|ma|pa|son|daughter)|boss|manager|colleague|neighbou?r|landlord|landlady"
    r"|doctor|dentist|therapist|teacher|accountant|lawyer|flatmate|roommate)(?:-in-law)?"
)
_TECHNOLOGY = frozenset(
    """python javascript typescript golang kotlin cplusplus csharp php sql postgres postgresql mysql sqlite redis mongodb
    kafka docker kubernetes terraform linux debian ubuntu macos git github gitlab nginx django fastapi vue svelte aws
    graphql vim neovim emacs ollama pytorch numpy""".split()
)
_ORGANISATION = lazy_pattern(
    r"\b(?:Inc|Ltd|LLC|GmbH|AG|Corp|Bank|University|College|School|Hospital|Clinic|Institute|Labs?|Group|Council)\b"
)
_NOT_NAMES = pleasantries() | {
    *MONTHS,
    *WEEKDAYS,
    *"today tomorrow yesterday last next after before now maybe note todo let pm".split(),
}
_TITLE = r"(?:Dr|Mr|Mrs|Ms|Prof)"
_WORD = lazy_pattern(
    rf"\[\[([^\]\[|#\n]{{1,80}})[^\]\[\n]{{0,80}}\]\]|{_TITLE}\.|[^\W\d_][\w+#]*(?:[-&.][^\W_a-z]\w*|\.js)*"
)
_SENTENCES = lazy_pattern(r"(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!Mrs)(?<!Prof)[.!?;]\s+|\n")
# What the words before a name make of it: its relation to the subject, and its kind.
_LEADS = [
    (lazy_pattern(rf"\b({words})(?: (?:the|a|an|our|my))?[ ,]*$", re.I), relation, kind)
    for words, relation, kind in (
        (r"(?:work(?:s|ed|ing)? on|maintains?|leads?|contributes? to)(?: (?:the )?project)?", "works_on", "project"),
        (r"depend(?:s|ed|ing)? on|rel(?:y|ies) on|requires?|blocked by", "depends_on", ""),
        (r"us(?:es?|ed|ing)|runs? on|(?:built|written) (?:with|in|on)|switched to", "uses", "technology"),
        (
            r"work(?:s|ed|ing)?(?: as [\w ]{3,30})? (?:at|for)|job at|employed (?:at|by)|joined|stud(?:y|ies|ied) at",
            "related_to",
            "organisation",
        ),
        (
            r"(?:liv(?:es?|ed|ing)|based|born|grew up|stay(?:s|ed|ing)?) in|(?:mov(?:es?|ed|ing)|trip|flew|travel(?:l?ed)?|went) to",
            "related_to",
            "place",
        ),
        (
            rf"married(?: to)?|engaged to|met(?: with)?|reports to|{_ROLE}(?: is)?(?: called| named)?",
            "related_to",
            "person",
        ),
        (r"project", "related_to", "project"),
        (r"in|near", "related_to", "place"),
    )
]
_MY_ROLE = lazy_pattern(rf"(?:,| is| \(| -|:) ?(?:my|our) (?:\w+ )?({_ROLE})\b(?!['’]s)", re.I)
_THEIR_ROLE = lazy_pattern(rf"(?:,| is) \w+['’]s ({_ROLE})\b", re.I)
# A capital that opens a sentence proves nothing, unless what follows does.
_AS_SUBJECT = lazy_pattern(
    r"['’]s\b|, (?:my|our|who)\b| \((?:my|our)\b| is (?:my|our|married|\w+['’]s|built|written|based)\b| and I\b"
    r"| (?:lives|lived|moved|works|worked|uses|depends|relies|requires|runs on|married|maintains|leads|joined|studies|said|says|told)\b"
)
_FIRST_PERSON = lazy_pattern(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur)\b")
_LISTING = lazy_pattern(r",? (?:and |or )?$")


def key_of(name: str) -> str:
    return " ".join(fold(name).split())


def _names(sentence: str) -> list[_Found]:
    runs: list[_Found] = []
    for word in _WORD.finditer(sentence):
        text = word[1] or word[0]
        capital = text[0].isupper() and len(text) > 1 and text.lower() not in _NOT_NAMES
        if not (word[1] or capital or text in _TECHNOLOGY):
            continue
        if (
            capital
            and runs
            and sentence[runs[-1].end : word.start()] == " "
            and not word[1]
            and not _is_weak(sentence, runs[-1], True)
        ):
            runs[-1] = _Found(runs[-1].start, word.end(), f"{runs[-1].name} {text}")
        else:
            runs.append(_Found(word.start(), word.end(), text.strip()))
    return [run for run in runs if run.name and len(run.name) <= 80 and not _is_weak(sentence, run, False)]


def _is_weak(sentence: str, run: _Found, before_name: bool) -> bool:
    """Whether it may be an ordinary word that has its capital from opening the sentence."""
    opening = not re.search(r"\w[^:]*$", sentence[max(0, run.start - 12) : run.start])
    if not opening or sentence[run.start] == "[" or not run.name[1:].islower() or key_of(run.name) in _TECHNOLOGY:
        return False
    if before_name:  # "Ana Silva", but not "Called Ana"
        return bool(
            re.fullmatch(
                r"\w{3,}(?:ed|ing)|Met|Saw|Ask|Call|Email|Tell|Told|Visit|Buy|Bought|Uses?|Project|Pay|Paid", run.name
            )
        )
    return not _AS_SUBJECT.match(sentence, run.end)


def _own_kind(name: str, after: str) -> str:
    if key_of(name) in _TECHNOLOGY:
        return "technology"
    if _ORGANISATION.search(name):
        return "organisation"
    if re.match(rf"{_TITLE}\b", name) or _MY_ROLE.match(after) or _THEIR_ROLE.match(after):
        return "person"
    if re.match(rf"['’]s {_ROLE}| (?:lives|works|is married|said|says|told)\b", after):
        return "person"
    return "project" if re.match(r" (?:project|depends|is (?:built|written))\b", after) else ""


def _read_sentence(sentence: str, speaker: Mention) -> tuple[list[Mention], list[Relation]]:
    mentions: list[Mention] = []
    relations: list[Relation] = []
    subject, lead, end = "", None, 0
    for found in _names(sentence):
        between, after = sentence[end : found.start], sentence[found.end : found.end + 60]
        if not (lead and _LISTING.fullmatch(between)):  # "uses Redis and Kafka"
            lead = next(
                ((m[1].lower(), *rest) for pattern, *rest in _LEADS if (m := pattern.search(between[-60:]))), None
            )
        mention = Mention(key_of(found.name), found.name, _own_kind(found.name, after) or (lead[2] if lead else ""))
        role = _MY_ROLE.match(after)
        if not subject and lead and (_FIRST_PERSON.search(between) or between.lower().startswith(lead[0])):
            subject = speaker.key
        if lead and subject:
            relations.append(Relation(subject, lead[1], mention.key, re.sub(r" (?:is|called|named)\b", "", lead[0])))
        if role:
            relations.append(Relation(speaker.key, "related_to", mention.key, role[1].lower()))
        # In "my sister Ana lives in Porto", Ana takes over as the subject.
        if (
            not subject
            or (mention.kind == "person" and re.match(r",? (?:who |is\b|\w+s\b)", after))
            or after.startswith(", which")
        ):
            subject = mention.key
        mentions.append(mention)
        end = found.end
    linked = {frozenset((relation.source, relation.target)) for relation in relations}
    targets = {relation.target for relation in relations}
    for one, other in pairwise(mentions):
        if frozenset((one.key, other.key)) not in linked and other.key not in targets:
            relations.append(Relation(one.key, "related_to", other.key, ""))
    if any(relation.source == speaker.key for relation in relations):
        mentions.append(speaker)
    return mentions, relations


def read_entities(entry: Entry) -> tuple[list[Mention], list[Relation]]:
    if entry.kind == "code":
        return [], []
    speaker = (
        Mention(key_of(entry.speaker), entry.speaker, "person")
        if entry.speaker not in (None, OWNER) and entry.speaker
        else ME
    )
    mentions: dict[str, Mention] = {}
    relations: list[Relation] = []
    for sentence in _SENTENCES.split(entry.text[:_READ_CHARACTERS].replace("**", "")):
        named, related = _read_sentence(sentence, speaker)
        relations += related
        mentions |= {mention.key: mention for mention in named if mention.kind or mention.key not in mentions}
    if "[[" in entry.text and not entry.date:  # a wiki link joins two notes
        title = entry.path.rpartition("/")[2].rpartition(".")[0].encode(errors="replace").decode()
        if entry.path.startswith("memory/"):
            links = [key for key, mention in mentions.items() if f"[[{mention.name}" in entry.text]
            relations += [Relation(key_of(title), "related_to", key, "links to") for key in links]
            mentions.setdefault(key_of(title), Mention(key_of(title), title, ""))
    return list(mentions.values()), [
        relation for relation in dict.fromkeys(relations) if relation.source != relation.target
    ]
