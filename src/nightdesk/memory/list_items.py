"""Cuts what the owner asked to add into items, and tells tasks from things."""

import re

from nightdesk.store.blocks import BULLET

VERBS = frozenset(
    "answer apply arrange ask bake book bring buy call cancel change charge chase check choose clean clear collect "
    "confirm contact cook cut declutter defrost deliver descale do draft drop email e-mail empty feed fetch fill find "
    "finish fix follow get give go hang hoover install invite learn look mail make meet mend message move mow order "
    "organise organize pack pay phone pick plan post practise practice prepare print prune put read rebook register "
    "remove renew repair replace reply repot reschedule research reserve return review revise ring schedule see sell "
    "send set sign sort speak start study submit sweep take talk tell text thank tidy transfer unpack update upload "
    "vacuum visit walk wash write".split()
)
# These open a task only before "the", "my" and the like: "water the ferns", but "water filter".
_ALSO_THINGS = frozenset("water paint oil iron file dust plant wrap polish back scan test service trim weed".split())
_DETERMINERS = frozenset("the my our his her their up out".split())
_ONE_THING = frozenset(
    "salt vinegar|mac cheese|macaroni cheese|fish chips|cheese onion|sweet sour|half half|gin tonic|black white|"
    "fruit nut|cookies cream|cream onion|cream chive|ben jerry's|ben jerrys|head shoulders|pork beans|oil vinegar|"
    "rum raisin|steak kidney|steak ale|chicken mushroom|lemon lime|lemon ginger|honey mustard|surf turf|"
    "tomato basil|leek potato|garlic herb|sage onion|spinach ricotta|nuts bolts|hook loop|arm hammer".split("|")
)
_QUOTED = re.compile(r'"[^"\n]+"|“[^”\n]+”|\([^)\n]*\)')
_JOINT = re.compile(r"(\s*[,;](?!\d)\s*(?:and |& |plus )?|\s+(?:and|&|plus|as well as)\s+)(?:also |then )?", re.I)
_LEAD_IN = re.compile(r"^(?:(?:and|also|some more|some|more|(?:i|we) (?:need|have|must|should)(?: to)?) )+", re.I)


def is_task(text: str) -> bool:
    first, second = [*text.lower().split(), "", ""][:2]
    return bool(second) and (first in VERBS or (first in _ALSO_THINGS and second in _DETERMINERS))


def split_items(text: str, titles: bool = False) -> list[str]:
    """One item to a line, or "a, b and c". With `titles`, "War and Peace" is one."""
    lines = [line for line in text.splitlines() if line.strip()]
    parts = lines if len(lines) > 1 else _split_line("".join(lines), titles)
    return [item for part in parts if (item := _cleaned(part))]


def _split_line(line: str, titles: bool) -> list[str]:
    masked = _QUOTED.sub(lambda quoted: "Q" * len(quoted[0]), line)
    joints = list(_JOINT.finditer(masked))
    parts: list[str] = []
    start = 0
    for joint, end in zip(joints, [*(later.start() for later in joints[1:]), len(line)], strict=False):
        before, after = _cleaned(masked[start : joint.start()]), masked[joint.end() : end]
        ends_a_series = bool(parts) and joint is joints[-1]
        if not before or not after or _parts_two(before, joint[1].strip(), after, titles and not ends_a_series):
            parts.append(line[start : joint.start()])
            start = joint.end()
    return [*parts, line[start:]]


def _parts_two(before: str, joint: str, after: str, titles: bool) -> bool:
    if is_task(before) and not before.lower().startswith(("buy ", "get ")):
        # "call Mum and Dad" is one task, and so is "wash and iron the shirts".
        return is_task(after) or (joint in (",", ";") and after[0].islower())
    if joint[0] in ",;":
        return True
    if before.lower() in VERBS and is_task(after):
        return False
    if f"{before.split()[-1]} {after.split()[0]}".lower().replace("’", "'") in _ONE_THING:
        return False
    capitals = before.split()[-1].istitle() and after.removeprefix("the ").split()[0].istitle()
    return not (titles and capitals and (after.startswith("the ") or " " not in before + after.strip()))


def _cleaned(part: str) -> str:
    part = part[found.end() :] if (found := BULLET.match(part)) else part
    part = _LEAD_IN.sub("", re.sub(r"^\[[ xX]?\] ", "", " ".join(part.split()))).rstrip(".,;! ")
    return part[1:-1].strip() if part[:1] + part[-1:] in ('""', "“”", "''") else part
