"""What the words and punctuation of one message show, as log-odds for each dimension."""

import re
from functools import cache

DIMENSIONS = ("frustration", "playfulness", "urgency", "curiosity", "fatigue")

_ASKS = r"(?:what|why|how|where|who|when|which)"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|would|will|should|has|have|any\w*)"

# Weights are log-odds: about 4 settles the matter alone, about 1 is a hint. Words match whole.
_WORDS: dict[str, tuple[tuple[float, str], ...]] = {
    "frustration": (
        (4.2, r"frustrat\w+|annoy\w+|irritat\w+|infuriat\w+|furious|livid|fuming|piss(?:ed|es|ing)?"
              r"|fed up|(?:sick|tired) (?:and tired )?of|ugh+|ar+gh+|gr{2,}|ffs|stfu|gtfo|maddening"
              r"|shut (?:the \w+ )?up|(?:fuck|screw) (?:you|this|that|off|it|him|her|them|th[eo]se)"
              r"|for (?:\w+'?s? sake|crying out loud|the last time)|waste of|how dare|(?:god ?)?damn? ?[mn]?it"
              r"|driv\w+ me (?:crazy|mad|nuts|insane|up the wall)|how many times|thanks for nothing"
              r"|not what i (?:asked|said|meant|wanted)|i (?:already|just) (?:told|said)"),
        (3.2, r"idiot\w*|moron\w*|stupid\w*|dumb\w*|useless|bullshit|ass ?holes?|arseholes?|jerks?|scum\w*"
              r"|pathetic|ridiculous|hate (?:this|that|it|you|when|how|these|those|people)|angry|anger\w+|outrag\w+|bastards?|bitch\w*"
              r"|douche\w*|jackass|dick(?:head)?s?|pricks?|incompeten\w+|obnoxious|insufferable|wtf"
              r"|(?:what|why|how|who) the (?:hell|fuck|heck)|can'?t stand|i give up|i told you|so done"
              r"|still (?:not|no|broken|wrong|fail\w*|won'?t|doesn'?t|isn'?t|can'?t)|piece of (?:shit|crap|junk)"
              r"|(?:fail\w*|broke\w*|crash\w*|wrong|down|stuck|not this \w+)[,.]? again|losing my mind"),
        (2.2, r"fuck\w*|f\*+\w*|shit\w*|crap\w*|suck(?:s|ed)?|garbage(?! collect)|rubbish|nonsense|losers?"
              r"|hypocri\w+|liars?|fools?|clowns?|creeps?|cowards?|ignorant|arrogan\w+|selfish|rude\w*|mad"
              r"|disgrace\w*|disgust\w+|insult\w*|whin(?:e|ing|y)|toxic|bother(?:s|ed)|bugs me|irks?|entitled"
              r"|(?:doesn'?t|does not|didn'?t|won'?t|isn'?t|not|never|nothing) (?:even |ever )?work\w*"
              r"|you (?:keep|never|always|ignored|people)|(?:nobody|no one) (?:cares|asked|wants)|made it worse"
              r"|(?:third|fourth|fifth|\d+th) time|makes no sense|(?:that'?s|you'?re|is) wrong|leave me alone"
              r"|keeps? (?:fail|crash|break|freez|dropp)ing|(?:fight|wrestl|struggl|battl)\w+ (?:with|th\w+)"
              r"|tried everything|no matter what i|wits?'?s? end|(?:great|perfect|wonderful)[,.] (?:just|another|now it)"),
        (1.2, r"hat(?:e|es|ed|ing)(?! to)|despise|damn\w*|hell|bloody|ass|trash|worst|terrible|awful|horrible|lazy|pointless|ruin\w*|stop|quit"
              r"|seriously|unbelievable|wast(?:ed|ing)|broken|wrong|racists?|lies|lying|nasty|blame|greedy"
              r"|absurd|screw\w+|freaking|jesus|come on|enough|smh|kill (?:you|him|her|them|me)|excuses?|childish|bully\w*"),
        (-1.5, r"thanks?(?! for nothing)|love\w*|awesome|amazing|beautiful|glad|congrat\w+|impressive"
               r"|happy|(?:hell|fuck) ye(?:ah?|s)|works now|sorry"),
    ),
    "playfulness": (
        (5.0, r"l+o+l+(?:o+l+)*[sz]?|lmf?a+o+|rofl\w*|a?(?:b|mw|mu)?a?(?:ha+){2,}h?|hah+|(?:he){2,}h?|teehee"
              r"|hilari\w+|hysterical|crack(?:s|ed|ing) (?:me )?up|(?:just|only) (?:kidding|joking|messing)"),
        (3.8, r"funn(?:y|ier|iest|ily)|laugh\w*|giggl\w+|chuckl\w+|cackl\w+|amus\w+|ha|heh|jk|xd|knock knock"),
        (2.6, r"jok(?:e|es|ing)|puns?|(?<!a )(?<!some )fun|comed\w+|humou?r\w*|banter|limerick|entertaining|wheezing|roast (?:me|my)"),
        (1.3, r"sill(?:y|iest)|goofy|cheeky|daft|kidding|prank\w*|memes?|plot twist|behold|iron(?:y|ic)|pretend"),
    ),
    "urgency": (
        (4.4, r"urgent\w*|asap|hurry|immediately|right away|straight away|this instant|time[- ]sensitive"
              r"|in a (?:rush|hurry)|running (?:late|out of time)|no time to|drop everything|as (?:fast|soon) as"
              r"|(?:an|is) emergency(?! \w)|^emergency\b(?! \w)|(?:prod\w*|site|server) is (?:down|on fire)|^quick(?:ly)?(?=[,:!])"),
        (2.6, r"(?:in|within|got|have) (?:\d\d?|an?|the|two|three|five|ten|fifteen|twenty|half an) (?:min\w*|hour|sec)"
              r"|need \w+(?: \w+){0,3} (?:now|fast|today|tonight)|quickly|i'?m late|top priority|outage"
              r"|(?:needs?|must|has to|due)(?: \w+){0,4} (?:by|before) (?:noon|midnight|lunch|tonight|eod|\d\w*)"),
        (1.3, r"right now|deadline|due|quick|fast|critical|about to|tonight|waiting|boarding|help"),
        (-3.0, r"no (?:rush|hurry)|take your time|whenever|remind me|next (?:week|month|year)"),
    ),
    "curiosity": (
        (4.0, r"curious|curiosity|wonder(?:ing|ed|s)?|intrigu\w+|tell me more|out of interest|eli5"
              r"|(?:want|wanted|like|love|need|dying) to (?:know|understand|learn|find out|hear)"),
        (1.6, r"fascinat\w+|interest(?:ing|ed)|explain|elaborate|teach me|how come|what if|questions?"
              r"|any(?:one|body) (?:know|else)|any idea|tell me (?:how|why|about)"
              r"|trying to (?:figure|find|understand|work) \w+|(?:like|love|want) to see|let me know|looking for"),
        (0.6, rf"{_ASKS}|whether|ask(?:ing)?|source|hm+|strange|weird|odd|myster\w+|guess|thoughts|advice|learn"),
    ),
    "fatigue": (
        (4.4, r"exhausted|tired(?! of)|sleepy|drained|knackered|shattered|worn out|wiped out|burn(?:t|ed) out"
              r"|(?:barely|hardly|haven'?t|not) slept|(?:no|didn'?t|couldn'?t|can'?t) sleep|all[- ]nighter|yawn\w*"
              r"|on fumes|half asleep|nodding off|eyes open|weary|z{3,}|i'?m (?:beat|spent|fried|flagging)"),
        (2.6, r"long (?:day|week|night)|no energy|can'?t (?:focus|think|concentrate)|brain is|jet ?lag\w*"
              r"|up (?:all|half the) night|need (?:a nap|a break|sleep|to lie down)|insomnia|sluggish|hours of sleep"),
        (1.0, r"sigh|bed|so late|foggy|asleep|zombie"),
    ),
}  # fmt: skip

_MARKS: dict[str, tuple[tuple[float, str], ...]] = {
    "frustration": ((3.0, "[😠😡🤬😤🙄🖕]"), (1.0, r"\?!|!\?|\?{3}"), (0.7, r"^(?:no|nope)[,.!]")),
    "playfulness": ((3.6, "[😂🤣😆😹😜😝😛🤪]"), (1.8, r"[😄😁😅😉💀🙃😏]|(?<!\w)[:;]-?[dp](?!\w)|;-?\)|(?<!\S)/s\b")),
    "urgency": ((2.0, "[🚨⏰🆘]"), (0.6, "!!")),
    "curiosity": (
        (3.0, r"\?"),
        (1.6, rf"(?:^|[.!?,] ){_ASKS}(?:'?[sd]| {_AUXILIARY}| (?:much|many|long|kind|happen\w*))\b"),
        (1.2, rf"(?:^|[.!?,] ){_AUXILIARY} (?:you|it|this|that|there|they|he|she|we|any\w*)\b"),
        (-1.0, r"\b(?:right|eh|huh|really|n't (?:it|you|they))\?"),
        (1.5, "[🤔🧐]"),
        (-2.5, r"^(?:can|could|would|will) you (?:please )?(?:add|make|send|remind|set|write|put|fix)\b"),
    ),
    "fatigue": ((3.6, "[😴🥱💤]"), (1.2, "[😩😫]")),
}

_DENIED = re.compile(
    r"(?:\bnot|n't|\bnever|\bnothing|\bno longer) (?:(?:so|that|very|too|really|even|at all|feel\w*) )?$"
)
# A mood that is someone else's, or that an errand asks for, is not the owner's.
_OF_ANOTHER = re.compile(
    r"(?:\b(?:he|she|(?:my|our|the) (?:\w+ )?\w+)(?:'s| is| was| are| were| gets?| got| seem\w+| look\w+) "
    r"(?:(?:so|very|really|too|a bit) )?(?=tired|exhaust|sleepy|drained|worn|furious|livid|angry|annoyed|frustrated|mad)"
    r"|\b(?:write|draft|with|to|for|about) (?:an?|some) (?=angry|annoy|furious|frustrated|rude|tired|urgent))"
)
_SHOUTED = re.compile(r"\b[A-Z]{2,}\b(?:\W+[A-Z]{2,}\b){2}|\b(?:AGAIN|STILL|NOT?|STOP|WHY)\b")


def signs(words: str) -> list[float]:
    """Evidence for each of DIMENSIONS in the result of `own_words`; 0 means none either way."""
    lowered = words.lower()
    found = {name: _evidence(name, lowered) for name in DIMENSIONS}
    if _SHOUTED.search(words):
        found["frustration"] += 1.0
    # Swearing with a laugh is milder, and a question in anger is seldom a wish to learn.
    found["curiosity"] -= 0.3 * max(0.0, found["frustration"])
    found["frustration"] -= 0.3 * max(0.0, found["playfulness"])
    return [found[name] for name in DIMENSIONS]


def _evidence(dimension: str, text: str) -> float:
    weights = [weight for weight, mark in _MARKS[dimension] if re.search(mark, text)]
    others = {match.end() for match in _OF_ANOTHER.finditer(text)}
    for weight, pattern in _word_patterns(dimension):
        matches = (match for match in pattern.finditer(text) if match.start() not in others)
        said = {m[0] for m in matches if not _DENIED.search(text[max(0, m.start() - 24) : m.start()])}
        weights += [weight] * len(said)
    towards = sorted((weight for weight in weights if weight > 0), reverse=True)
    # Each further sign adds less, so that length alone never makes a message heated.
    return sum(weight * 0.6**rank for rank, weight in enumerate(towards)) + min([0.0, *weights])


@cache
def _word_patterns(dimension: str) -> list[tuple[float, re.Pattern[str]]]:
    return [(weight, re.compile(rf"\b(?:{words})\b")) for weight, words in _WORDS[dimension]]
