"""The things of which a person has one at a time, and whom a statement is about."""

import re
from dataclasses import dataclass

from nightdesk.language.dates import WEEKDAY
from nightdesk.language.statements import statement_words, term_of, terms
from nightdesk.memory.vocabulary import COMPANION, DIET, KIN, PARTNER, PET, ROLE

_NOT_A_PLACE = (
    rf"(?!(?:{WEEKDAY})|\d|the (?:\w+ )?(?:team|floor|office|desk|morning|evening)|an? (?:new )?(?:team|role|gym|bank))"
)
_DWELLING = r"flat|apartment|house|home|place|condo|studio|cottage|bungalow|\w+-bed(?:room)?"
_ADVERBS = r"(?:(?:have|has|'ve|just|finally|now|all|officially|recently|actually|are|am) )*"
_SLOTS = {
    "home": rf"\b(?:liv(?:e|es|ing)|based|settled|settling|renting)(?: \w+){{0,2}}? (?:in|at|near|outside|on)\b|\baddress is|\bnew address"
    rf"|(?:^|^\w+ |\b(?:i|we|i've|we've|ive|i'm|we're|and|{KIN}) (?:\w+ )?){_ADVERBS}(?:moved?|moving|relocat\w+)(?: house| back| over| here)?(?: from [\w ]+?)? (?:to|into|in) (?=(?:the )?(?-i:[A-Z])|(?:[\w-]+ ){{1,3}}(?:{_DWELLING})\b){_NOT_A_PLACE}(?!\w+ for (?:all|my|our|\w+ing)\b(?! (?:new )?job))"
    rf"|\b(?:my|our|new|an?|^the)(?: \w+){{0,2}} (?:{_DWELLING})(?: is|'s)? (?:in|on|at) (?!the (?:\w+ )?floor)|\bhome is\b|\bis (?:now )?home\b|\blived here\b|^(?:i'?m|i am|we're|we are)(?: now| up| down| over| out)? in (?-i:[A-Z])|\bresident of\b|\bthe move to\b",
    "employer": r"\b(?:work|works|working|employed|teach|teaches)(?: \w+){0,5}? (?:at|for) (?!home|night|\d|the weekend)|\b(?:job|role|position|offer)(?: is)? (?:at|with|from)\b"
    r"|\bnew (?:job|employer|company)\b|\b(?:changed|switched) jobs\b|\bemployer\b|\b(?:started|start|starting|first (?:day|week))(?: work)? at (?!\d)|\bhired\b|\b(?:signed with|i transferred to)\b|\bbeen (?:at|with) (?-i:[A-Z])[\w &]+ (?:for \w+ years|since)"
    r"|\b(?:i'?m|i am)(?: now)? (?:an?|the) (?!member|regular)(?:[\w-]+ ){1,4}(?:at|for|with) (?!home|heart|night|\d|an? \w+ (?:of|for))|\bjoined .* as an?\b",
    "occupation": r"\bwork(?:s|ing)? as\b|\bpromoted to\b|\b(?:job )?title is\b|\bretrained as\b|^(?:i'?m|i am) an? (?:junior|senior|trainee|lead|assistant)\b",
    "car": r"\bdriv(?:e|es|ing) (?:an?|the|my|our)\b|\b(?:my|our|new|the) (?:car|truck|van)(?: is|'s|,)? (?:now )?(?:an?|it's)\b|\bnew car\b",
    "bike": r"\b(?:my|new) (?:bike|bicycle) is\b|\bnew (?:bike|bicycle)\b|\brides? an?\b",
    "phone": r"\b(?:my|new) phone(?: is|'s|,)? (?:now )?(?:an?|it's)\b|\bnew phone\b|\bmy phone now\b|\b(?:switched|changed) phones\b",
    "computer": r"\b(?:my|new)(?: \w+)? (?:laptop|computer) is\b|\bnew (?:laptop|computer)\b",
    "system": r"\b(?:ubuntu|fedora|debian|arch|nixos|macos|linux|windows 1\d)\b",
    "editor": r"\b(?:neovim|vim|emacs|vs ?code|zed|helix|sublime|intellij|pycharm)\b",
    "browser": r"\b(?:firefox|chrome|safari|vivaldi|browser)\b",
    "notes": r"\b(?:obsidian|notion|logseq|evernote|onenote|joplin|roam|notes app)\b",
    "music": r"\b(?:spotify|tidal|deezer|apple music|qobuz)\b",
    "diet": rf"\b(?:{DIET})\b(?! (?:food|recipe|restaurant|place|option))|\b(?:eat|eats|eating) (?:meat|fish|chicken)\b",
    "drink": r"\b(?:coffee order|usual order|(?:take|drink|have) my (?:coffee|tea)|go-to (?:drink|coffee)|morning (?:drink|coffee))\b",
    "gym": r"\b(?:my|new|a) (?:climbing )?gym(?: is|[,:]| called| now)|\bgyms\b|\b(?:train|work out|lift|climb|member) (?:at|of)\b|\b(?:go to|joined|use|switched to)(?! the gym) .*\b(?:gym|fitness)\b",
    "bank": r"\bbanks? with\b|\b(?:my|our|new) bank\b|\b(?:account|accounts|banking|savings) (?:is |are )?(?:over )?(?:to|with)\b|\b(?:switched|changed) banks\b|\b(?:current|checking) account\b",
    "internet": r"\b(?:internet|broadband|fib(?:re|er))(?: provider)? (?:is|to|with|from)\b|\bfor (?:our |the )?(?:internet|broadband)\b",
    "commute": r"\bcommut\w+|\b(?:cycle|bike|walk|drive|ride|bus|train|tram|metro|subway|cycling|walking|driving)\b.*\bto (?:work|the office)\b",
    "school": r"\b(?:(?:goes|go|moved) to|start(?:ed|s)(?: at)?) .*\b(?:school|primary|academy|college|nursery)\b|\b(?:changed|switched|new) schools?\b",
    "waking": r"\b(?:get|wake|getting|waking) up at\b|\balarm is\b",
    "name": r"\bmy name is\b|\bcall me\b|\bi go by\b",
    "age": r"\b(?:i'?m|i am|turned) \d\d\b(?! ?(?:%|cm|kg|min|week|month|hour|foot))",
}
_COMPILED = {name: re.compile(pattern, re.I) for name, pattern in _SLOTS.items()}
_PARTNER = re.compile(
    rf"\b(?:my|new) (?:{PARTNER})\b|\b(?:dating|seeing someone|engaged to|married to|going out with)\b", re.I
)
_ROLE = re.compile(
    rf"\b(?:my|our|new|the|(?:found|got|have|with) an?) (?P<kind>(?!new\b)\w+ (?=teacher|tutor|coach))?(?:\w+ )?(?P<role>{ROLE})\b(?!'s (?!name))|\b(?:switched|changed) (?P<plural>{ROLE})s?\b|\b(?P<report>report(?:ing)? to)\b|\b(?P<supervised>supervis(?:es|ing) me)\b",
    re.I,
)
_ATTRIBUTE = re.compile(
    r"(?:(?:these days|nowadays|now|lately|actually|oh|btw|by the way|update|correction)[,:]? )*"
    r"(?:(?:my|our|the) |(?=\w+ is [$£€]?\d))(?:new |current )?((?:[\w'-]+ ){1,3}?)(?:is|are|has changed|changed|went (?:up|down)|has gone up)\b",
    re.I,
)
_SOMEONE = re.compile(rf"\b(?:{KIN}|{COMPANION}|{PET})\b", re.I)
_ABOUT_SOMEONE = re.compile(
    rf"(?:(?-i:(?P<first>[A-Z][^\W\d_]+)), )?(?:(?:my|our|the) (?:[\w-]+ ){{0,2}}?)?(?P<relation>{KIN}|{COMPANION}|{PET})\b(?:,? (?-i:(?P<name>[A-Z][^\W\d_]+)))?(?! and i\b)",
    re.I,
)
_ABOUT_NAMED = re.compile(
    r"(?!(?:The|Owner|User|My|Our|We|It|This|That|Now|Still|Also|Just|Have|Then|Already|Work|Every\w+|\w{4,}(?<!ber)ly)\b)([A-Z][^\W\d_]+)(?:'s(?= (?:first|new)\b))? (?:now |just )?(?:(?<='s )(?:first|new)|lives|works|drives|moved|has|is (?:an?|allergic|vegan|vegetarian)|got|goes|loves|likes|hates|quit|no longer)\b"
)
# Two people, a family or a full name: "Ana and Rui have moved", "The Okafors live", "Ana Reis works".
_ABOUT_OTHERS = re.compile(
    r"(?!(?:I|We|My|Our|Me)\b)(?P<who>[A-Z][^\W\d_]+(?:,?(?: and| &)? (?:[A-Z][^\W\d_]+|(?:his|her|their) \w+))+)"
    r" (?:are|is|have|has|now|just|both|got|[a-z]{2,}ed|(?:live|work|drive)s?)\b"
)
# An entry that also holds one of these is not retired for the sake of something else.
WEIGHTY = frozenset({"home", "employer", "car", "diet", "name"})
# One may have several of these, so only word of a change sets two against each other.
SHARED = frozenset({"medication", "streaming", "groceries"})


@dataclass(frozen=True)
class Subject:
    """Both are empty for the owner."""

    relation: str = ""
    name: str = ""

    def may_be(self, other: "Subject") -> bool:
        if self.name and other.name:
            return self.name == other.name
        return self == other or (bool(self.relation) and self.relation == other.relation)


def subject_of(text: str) -> Subject:
    if re.search(r"\b(?:gave|given|got|bought|handed|sold) me\b|\bas my\b", text, re.I):
        return Subject()
    if gift := re.match(rf"(?:i|we) (?:got|bought|gave) (?:my|our) ({KIN}) an?\b", text, re.I):
        return Subject(term_of(gift[1]))
    if found := _ABOUT_SOMEONE.match(text):
        if not re.match(r"\W*(?:\w+ )?and i\b", text[found.end() :], re.I):
            return Subject(term_of(found["relation"]), (found["name"] or found["first"] or "").lower())
    elif found := _ABOUT_NAMED.match(text):
        return Subject(name=found[1].lower())
    elif (found := _ABOUT_OTHERS.match(text)) and not re.search(r"\b(?:i|me|my|we|us|our)\b", text, re.I):
        return Subject(name=found["who"].lower())
    return Subject()


def slots_of(text: str) -> frozenset[str]:
    found = {name for name, pattern in _COMPILED.items() if pattern.search(text)}
    for role in _ROLE.finditer(text):
        if role["role"] and re.match(r" \w+(?: \w+)? (?:me|us)\b", text[role.end() :]):
            continue  # "my doctor put me on X" does not say who the doctor is
        title = role["role"] or role["plural"] or ("supervisor" if role["supervised"] else "manager")
        found.add("role " + " ".join(sorted(terms(f"{role['kind'] or ''} {title}"))))
    if any(slot.startswith("role") for slot in found) and not re.search(
        r"\b(?:i|we)(?: \w+)? (?:live|work)\b", text, re.I
    ):
        found -= {"home", "employer"}  # "I moved to a new dentist"
    if found & {"system", "editor", "browser", "notes", "music", "gym", "bank", "phone"} and not re.search(
        r"\bliv", text
    ):
        found -= {"home"}  # "I moved to Firefox"
    if (thing := re.match(r"(?i)(?:all )?(?:my|our|the) (?:\w+ ){1,3}?lives? ", text)) and not _SOMEONE.search(
        thing[0]
    ):
        found -= set() if re.search(r"family lives", thing[0]) else {"home"}  # "our calendar lives in Outlook"
    if found & {"gym", "school"} and not re.search(r"\b(?:work|teach|job)", text, re.I):
        found -= {"employer"}
    return frozenset(found)


def attribute_of(text: str) -> frozenset[str]:
    """What "my ... is" names: the rent, a favourite film. Not a person or a pet, of which one may have several."""
    found = _ATTRIBUTE.match(re.sub(r"'s (?=[$£€]?\d)", " is ", text))
    if not found or (_SOMEONE.search(found[1]) and "'s" not in found[1]):
        return frozenset()
    return frozenset(map(term_of, statement_words(found[1])))


def names_a_partner(text: str) -> bool:
    return bool(_PARTNER.search(text))
