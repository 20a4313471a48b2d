"""Parts a request into its task and its time."""

import re
from dataclasses import dataclass
from typing import Literal

from nightdesk.agenda.when.clauses import is_plain, looks_ahead, report_in
from nightdesk.agenda.when.clocks import PLAIN_CLOCK
from nightdesk.agenda.when.leftovers import DANGLING, TIME_LIKE, check_edges, check_leftovers
from nightdesk.agenda.when.phrases import Phrase, phrase_at
from nightdesk.agenda.when.questions import Unclear
from nightdesk.agenda.when.said import DATE_FACTS, REPEATS, Said
from nightdesk.agenda.when.vocabulary import NUMBER, Length
from nightdesk.language.courtesy import CAN_YOU, OPENER
from nightdesk.language.lazy_pattern import lazy_pattern
from nightdesk.language.text import lower_case

LONGEST_REQUEST = 1000
OPENING = lazy_pattern(
    rf"(?:(?:{OPENER}|{CAN_YOU}|just|nightdesk"
    r"|(?:don['’]?t forget|remember|be sure|i need you|i want you) to)\b[ ,]*)*"
    r"(?:(?:remind ?|ping |nudge |alert |notify |buzz |prod |poke )(?:me|us)(?: again)?|^remind\b(?= (?:at|in|on|to)\b)"
    r"|i (?:need|want|would like) to be reminded|(?P<wake>wake me(?: up)?)"
    r"|(?:set|start) (?:an? |my |the )?(?:(?P<alarm>alarm)|(?P<timer>timer))(?: for(?= ))?|(?:set|add|create|make|schedule)(?: me| up)? (?:an? )?"
    r"reminder(?: for(?= ))?|(?:give|send) me a (?:reminder|nudge|shout|buzz|prod|poke|ping|heads[ -]up)"
    r"|i (?:need|want|would like) a reminder(?: for(?= ))?"
    r"|(?:tell me|let me know)(?= (?:at|in|on|today|tomorrow|tonight|every|each)\b)"
    r"|(?:don['’]?t|do not) let me forget|^reminder(?: for(?= ))?)\b(?:,? please\b)?"
)
USUAL_TASKS = {"wake": "Wake up", "alarm": "Alarm", "timer": "Time is up"}
CLOSING = lazy_pattern(r"(?:[ ,.!?]+(?:please|pls|thanks|thank you|thx|cheers|ok|okay))*[ ,!?]*$")
PLEASANTRIES = lazy_pattern(
    r"^(?:(?:thanks?(?: you)?|thx|cheers|great|perfect|cool|nice|ok(?:ay)?|hi|hello|yes|no)\b[ ,.!]*)+", re.I
)
REFERS_BACK = lazy_pattern(r"\b(?:it|that|this|them|her|him)\b", re.I)
GLUE = lazy_pattern(r"(?:[\s,;:.()\-–—]|\b(?:and|on|please)\b)*")
TASK_MARK = lazy_pattern(r"(to|that|about|of|re|for)\b:? *")
AFTER_A_TIME = lazy_pattern(
    r"$|\s*[,;:.!?)(–—-](?!\d)| (?:to|that|about|of|re|on|in|and|for|with|so|because|i|we|if|please|remind)\b"
    r"| (?:what|which|whether|who|how|(?:tell|give|send|show|read|let|ping|nudge) me)\b"
)
NAMES_A_THING = lazy_pattern(
    r"\b(?:the|my|our|your|his|her|their|a|an|for|about|of|since|last|from|until|till|\w+(?:day|row|night)['’]s) $"
)
IS_STATED = lazy_pattern(r"\b(?:is|are|was|starts?|begins?|opens?|closes?|ends?|leaves?|expires?|arrives?|due) $")
SHIFTS = lazy_pattern(
    r"\b(?:before|after|around|about|or|to|not|past|every|each|other|next|nxt|following|early|late|mid|between|half)[ -]$"
)


@dataclass(frozen=True)
class Parts:
    task: str
    said: Said
    time_words: str


def split_request(request: str) -> tuple[str, Said]:
    """The task in the owner's words, and what they said of its time."""
    parts = request_parts(request)
    return parts.task, parts.said


def times_in(text: str) -> list[tuple[int, int, Said]]:
    """Where each stretch of time words starts and ends, and what it says."""
    return [(run[0].start, run[-1].end, Said().plus(run) or Said()) for run in _runs(lower_case(text))]


def request_parts(request: str) -> Parts:
    """Raises Unclear if any word of time is left in doubt."""
    if len(request) > LONGEST_REQUEST:
        raise Unclear(f"That is over {LONGEST_REQUEST} characters. Can you put the reminder more briefly?")
    text = CLOSING.sub("", " ".join(request.split()))
    if not (opening := OPENING.search(lower_case(text))):
        return _split(text)
    before, after = text[: opening.start()].strip(), text[opening.end() :].strip()
    if opening["timer"] and not lower_case(after).startswith("in "):
        after = f"in {after}"
    before, aside = _without_asides(PLEASANTRIES.sub("", before), after, bool(opening.lastgroup))
    parts = _split(f"{after} that {before}" if _is_all_task(before, after) else f"{before} {after}".strip())
    task = parts.task or USUAL_TASKS.get(opening.lastgroup or "", "")
    return Parts(f"{task} ({aside})" if aside and REFERS_BACK.search(task) else task, parts.said, parts.time_words)


def _without_asides(before: str, after: str, needs_no_task: bool) -> tuple[str, str]:
    """Parts what precedes "remind me" into what belongs to the request, and other sentences."""
    own = _runs(lower_case(after))
    if not before or not (needs_no_task or _without(after, own)):
        return before, ""
    runs = _runs(lower := lower_case(before))
    leading = runs[-1:] if runs and GLUE.fullmatch(lower, runs[-1][-1].end) and not lower.endswith(".") else []
    if leading and not re.search(r"(?:^|[.!?,] |\b(?:also|and|then) )$", lower[: leading[0][0].start]):
        leading = []
    cut = leading[0][0].start if leading else len(before)
    said = Said().plus([phrase for run in leading + own for phrase in run]) or Said()
    # "When I get home, remind me" and "after lunch, remind me" speak of the time, in words that must be asked about.
    if (
        not _without(before, runs)
        or (runs and (not said.main or "lead" in said.main))
        or _may_give_the_time(lower[:cut])
    ):
        return before, ""
    for start, end, other in times_in(before[:cut]):
        if DATE_FACTS & other.main.keys() and not DATE_FACTS & said.main.keys():
            raise Unclear(f"Is “{before[start:end]}” when I should remind you? Give the day and the hour together.")
    return before[cut:], before[:cut].rstrip(" ,.!-")


def _may_give_the_time(before: str) -> bool:
    last = re.split(r"[.!?] ", before)[-1]
    if TIME_LIKE.search(f"on {last}") and last.endswith(",") and not _runs(last):
        return True
    return bool(
        DANGLING.match(last) and not re.match(r"(?:and|but|before i forget|while i remember|by the way)\b", last)
    )


def _is_all_task(before: str, after: str) -> bool:
    """Whether the time is only what follows "remind me", as in "the shop shuts at 6, remind me at 5"."""
    earlier, later = _runs(lower_case(before)), _runs(lower_case(after))
    if not _without(before, earlier) or _without(after, later):
        return False
    return not earlier or all(any("clocks" in each.facts for run in runs for each in run) for runs in (earlier, later))


def _split(text: str) -> Parts:
    lower = lower_case(text)
    said, used = _gather(lower, _runs(lower))
    task = _without(text, used)
    check_leftovers(lower_case(task), said)
    for run in used:
        check_edges(lower, run[0].start, run[-1].end)
    if used and len(last := used[-1]) > 1 and "lead" in last[-1].facts and not AFTER_A_TIME.match(lower, last[-1].end):
        raise Unclear("Is that the day of the reminder, or of the thing itself? Give just the reminder's day and time.")
    if mark := TASK_MARK.match(lower_case(task)):
        task = task[mark.end() :]
    return Parts(task, said, " ".join(text[run[0].start : run[-1].end] for run in used))


def _runs(text: str) -> list[list[Phrase]]:
    """Phrases with nothing but punctuation between them belong together."""
    runs: list[list[Phrase]] = []
    position = 0
    for word in re.finditer(r"(?<![\w'’$€£#/])(?<!\d[.:,])[\w@]", text):
        if word.start() < position or text.count('"', 0, word.start()) % 2:
            continue
        follows = bool(runs and GLUE.fullmatch(text, position, word.start()))
        if phrase := phrase_at(text, word.start(), follows):
            if re.match(r"['’]s\b", text[phrase.end :]) or _is_how_long_the_task_takes(phrase, runs):
                continue
            runs.append([*runs.pop(), phrase] if follows else [phrase])
            position = phrase.end
    return [run for run in (_trimmed(text, run) for run in runs) if any(phrase.facts for phrase in run)]


def _is_how_long_the_task_takes(phrase: Phrase, earlier: list[list[Phrase]]) -> bool:
    """The phrase "for ten days" ends a daily reminder; "for ten minutes" does not."""
    steps = [one.facts.get("repeat", Length(days=1)) for run in earlier for one in run if REPEATS & one.facts.keys()]
    return "lasting" in phrase.facts and not (steps and phrase.facts["lasting"].rough_days > steps[0].rough_days)


def _trimmed(text: str, run: list[Phrase]) -> list[Phrase]:
    leads = run[0].start == 0
    while run and (
        "marker" in run[-1].facts
        or (run[-1].weak and not AFTER_A_TIME.match(text, run[-1].end) and not (leads and _needs_no_to(text, run[-1])))
    ):
        run = run[:-1]
    return run


def _needs_no_to(text: str, phrase: Phrase) -> bool:
    """As in "Friday 9 dentist" and "9am SGT standup"; but "9am PT" may be physiotherapy, and "4 people" is a count."""
    if re.match(rf"{NUMBER} (?:\w+[^s\W]s|people|children)\b", text[phrase.start :]):
        return False
    return "clocks" in phrase.facts or (phrase.facts.keys() == {"zone"} and phrase.end - phrase.start > 2)


def _gather(text: str, runs: list[list[Phrase]]) -> tuple[Said, list[list[Phrase]]]:
    """The opening run is the time. Later ones add to it, unless they belong to the task."""
    said = Said()
    used: list[list[Phrase]] = []
    passed_over: list[str] = []
    for run in runs:
        words = text[run[0].start : run[-1].end]
        role = _role(text, run, said, text[used[0][-1].end :] if used else None)
        role = _role_in_task(text[used[-1][-1].end if used else 0 : run[0].start], run, said) or role
        spans_sentences = run[0].start and re.search(r"(?:day|row|night)[.] ", words)
        if role == "unsure" or (role == "time" and spans_sentences):
            raise Unclear(f"Is “{words}” when I should remind you? Put the whole time first, then the task.")
        if role == "task":
            passed_over.append(words)
        elif merged := said.plus(run):
            said, used = merged, [*used, run]
        else:
            raise Unclear(f"I see more than one time in that (“{words}”). Which is it? Set one reminder for each.")
    hours = [words for words in passed_over if re.search(PLAIN_CLOCK, words)]
    if not said.has_hour and (doubtful := hours if used else passed_over):
        raise Unclear(f"Is “{doubtful[0]}” when I should remind you? Put the whole time first, then the task.")
    return said, used


def _role(text: str, run: list[Phrase], said: Said, after_time: str | None) -> Literal["time", "task", "unsure"]:
    before, words, after = text[: run[0].start], text[run[0].start : run[-1].end], text[run[-1].end :]
    keys = {key for phrase in run for key in phrase.facts}
    ends = bool(GLUE.fullmatch(after))
    bounds = bool(keys & {"marker", "lasting"} and REPEATS & said.main.keys())
    if GLUE.fullmatch(before) or (ends and (bounds or keys == {"zone"})):
        return "time"
    if keys & REPEATS and (ends or words.startswith(("every", "each"))) and not NAMES_A_THING.search(before):
        return "unsure" if SHIFTS.search(before) or IS_STATED.search(before) or _names_one_day(said, run) else "time"
    if said.complete or NAMES_A_THING.search(before) or "marker" in run[0].facts:
        return "task"
    if "lead" in keys:
        return "time" if ends or len(run) > 1 else "task" if after_time is not None else "unsure"
    if "lead" in said.main:
        return "time"
    if not AFTER_A_TIME.match(after) and not after.startswith(" at "):
        return "unsure" if "clocks" in keys else "task"
    stated = after_time is not None and (
        IS_STATED.search(before) or re.match(r"\W*that\b", after_time) or words.startswith("by ")
    )
    if stated and keys == {"clocks"} and said.has_hour:
        return "task"
    joins_a_number = re.search(r"\d[ -]$", before) and not re.match("at |in |on ", words)
    return "unsure" if stated or joins_a_number or SHIFTS.search(before) or "place" in keys else "time"


def _role_in_task(task: str, run: list[Phrase], said: Said) -> Literal["task", "unsure"] | None:
    """For a time that follows the words `task`, if they cast doubt on it: "at 5 to say that Mia is off tomorrow"."""
    keys = {key for phrase in run for key in phrase.facts}
    if (
        said.complete
        or keys & {"marker", "lasting", "lead", "zone"}
        or task.endswith(", ")
        or NAMES_A_THING.search(task)
    ):
        return None
    report = report_in(task.strip())
    if not said.main:
        return "unsure" if report and looks_ahead(report[0]) and not keys & {"offset", *REPEATS} else None
    if report and said.has_time_of_day and looks_ahead(report[0]):
        return "task"
    adds = DATE_FACTS & keys or not said.has_hour
    plain = is_plain(task.strip(" ,"), bool(DATE_FACTS & keys and not REPEATS & keys))
    return "unsure" if adds and "lead" not in said.main and not plain else None


def _names_one_day(said: Said, repeat: list[Phrase]) -> bool:
    """As in "on Friday to start running every day", where it is the task that repeats."""
    daily = any(phrase.facts.get("repeat", Length(days=7)).rough_days < 7 for phrase in repeat)
    single = said.main.keys() & {"day", "offset"} or (daily and DATE_FACTS & said.main.keys())
    return bool(single and not REPEATS & said.main.keys())


def _without(text: str, used: list[list[Phrase]]) -> str:
    for run in reversed(used):
        text = f"{text[: run[0].start].rstrip(' ,(')} {text[run[-1].end :].lstrip(' ,)')}"
    return re.sub(r"^(?:[\s,;:.–—]|-\s|please\b)+|[\s,;:.–—-]+$", "", text)
