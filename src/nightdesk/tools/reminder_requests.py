"""Reads what is plainly said about reminders in chat, and answers to our questions. The rest goes on to a model."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from nightdesk.agenda import reminders
from nightdesk.agenda.when import replies
from nightdesk.agenda.when.moving import read_move
from nightdesk.agenda.when.questions import Answers, Unclear, Unread
from nightdesk.agenda.when.requests import read_request, read_said
from nightdesk.agenda.when.said import REPEATS
from nightdesk.agenda.when.sentence import LONGEST_REQUEST, OPENING, split_request, times_in
from nightdesk.errors import UsageError
from nightdesk.language.courtesy import CAN_YOU, OPENER
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.tools import reminder_actions as actions
from nightdesk.tools.reminder_choice import naming_words
from nightdesk.tools.tool import Context, NothingFits

_ANSWER_WITHIN = 600
_OPENING = (
    rf"(?:(?:{OPENER}|{CAN_YOU}|no|wait|sorry|hmm+|thanks?(?: you)?|great|just|actually"
    r"|never ?mind|on second thoughts?|let['’]?s)\W+)*"
)
_END = r"(?:,? (?:please|thanks))?[.!?]*"
_NAMED = re.compile(r"\b(?:reminders?|reminding|routines?)\b|\b(?:remind|routine)-\d", re.I)
_SNOOZE = re.compile(
    rf"{_OPENING}(?:snooze\b(?: (?:the|that|my) reminder)?|remind me again\b(?= (?:in|at|on|tomorrow|tonight)\b)(?!.* (?:to|about|that) ))"
    rf"(?P<words>.{{0,60}}?){_END}",
    re.I,
)
_EDIT = re.compile(
    rf"{_OPENING}(?:(?P<cancel>cancel|(?:delete|remove|drop|scrap|get rid of|forget(?: about)?(?= (?:the|my|that) .*reminder))"
    r"|(?:stop|turn off)(?=.* (?:remind|routine|timer|alarm)| (?:send|giv|tell)ing me)|i (?:don['’]?t|do not|no longer) (?:need|want)(?= (?:the|my|that) .*reminder))"
    r"|(?P<pause>pause|suspend)|(?P<resume>resume|unpause|(?:turn|switch)(?= .* back on\W*$))"
    r"|(?P<move>move|push|shift|bring|change|reschedule|postpone|delay|make(?= (?:it|that) )))"
    rf" (?P<words>[^.!?;]+?|\S+ .*\d\.\d.*?){_END}",
    re.I,
)
_LIST = re.compile(
    rf"{_OPENING}(?:(?:what|which)(?: are|['’]re)?(?: all)?(?: my| the)?|(?:list|show|tell|give)(?: me)?(?: my| all| the| of)*"
    r"|(?:do i have|have i got|are there) any|any|my|)\s*(?:current |upcoming |active )?(?:reminders|routines)(?: and routines)?"
    rf"(?: (?:do i have|have i(?: got)?|did i|are(?: there)?|i have))?(?: set(?: up)?| coming up| pending)?{_END}",
    re.I,
)
_ASKS_TO_RECALL = re.compile(r"[ ,:]*(?:of |about )?(?:what|who|where|why|how|which|whether|if|when(?!.* to ))")
_TO_BE_TOLD = re.compile(
    rf"{_OPENING}(?:(?:(?:give|send|show|read) me|brief me|summari[sz]e|tell me(?! (?:to|that)\b))\b"
    r"(?! an? (?:reminder|nudge|shout|buzz|prod|poke|ping|heads))(?=\W+\w)"
    r"|let me know (?=what|which|how|who)|remind me (?=what(?:['’]s| is| i have| i['’]ve)))",
    re.I,
)
_ADDRESS = re.compile(rf"{_OPENING}(?:(?:tell|give|send|show|remind) me|let me know)?\W*", re.I)


def time_and_rest(message: str, now: datetime) -> tuple[str, str] | None:
    """The words of a message that give the time, and the rest; None if it gives no time.

    Where the time is in doubt at `now`, its words are the whole message, so that `remind` asks about it.
    """
    if not (parts := replies.time_and_rest(message)):
        return None
    with suppress(Unclear):
        if read_said(parts[1], replies.read_time(parts[0]), now, Answers(())) == read_request(message, now):
            return parts
    return message, parts[1]


def reply_to(context: Context, just_changed: bool = False) -> str | None:
    """The reply, or None if the message is not plainly about a reminder."""
    request, context.chosen[:], time = _with_answer(context)
    if _LIST.fullmatch(request.text):
        context.view.seen.append(listing := actions.listing(context))
        return listing.text
    try:
        if time and _SNOOZE.fullmatch(request.text):
            request = replace(request, text=f"snooze {time}")
        elif time:
            request = replace(request, text=replies.with_time(request.text, time, context.change.clock.now()))
        return "" if _carry_out(context, request, just_changed or request is not context.message) else None
    except Unclear as question:
        if not time and _a_model_may_know(context, request.text, question):
            return None
        actions.await_answer(context, request, question.options)
        return str(question)
    except UsageError as error:
        return str(error)
    finally:
        context.chosen.clear()


def _a_model_may_know(context: Context, text: str, question: Unclear) -> bool:
    """A model can look up "Ana's birthday". Between two readings, or with no time at all, it could only guess."""
    return (
        context.desk.mind.settings.models.engine != "none"
        and isinstance(question, Unread)
        and not _SNOOZE.fullmatch(text)
    )


def _carry_out(context: Context, request: Labelled, may_correct: bool) -> Labelled | None:
    """The receipt, or None if no pattern is sure."""
    mind, change, text = context.desk.mind, context.change, request.text
    if snooze := _SNOOZE.fullmatch(text):
        return _save(context, reminders.plan_snooze(mind, change, snooze["words"], context.chosen, group=context.group))
    if len(text) <= LONGEST_REQUEST and "\n" not in text:
        if receipt := _edit(context, text, may_correct):
            context.doings.acted.append("edit_reminder")
            return receipt
        if _asks_to_be_told(text):
            reading = read_request(text, change.clock.now(), context.chosen)
            return _save(context, reminders.plan_routine(mind, change, reading, request))
    if not _asks_for_one(text):
        return None
    if "before" in text.lower():
        from nightdesk.tools.event_reminders import plan_before_an_event  # the calendar is slow to import

        if planned := plan_before_an_event(context, request):
            return _save(context, planned)
    return _save(context, reminders.plan_reminder(mind, change, request, context.chosen))


def _save(context: Context, planned: reminders.Planned) -> Labelled:
    """Counts as the tool's work, so that a later reply may say that it was done."""
    receipt = actions.save(context, planned)
    context.doings.acted.append("routine" if planned.job.do == "prompt" else "remind")
    return receipt


def _edit(context: Context, text: str, may_correct: bool) -> Labelled | None:
    named, in_hand = (
        bool(_NAMED.search(text)),
        bool(context.conversation.topic and context.conversation.topic.kind == "reminder"),
    )
    asked = _EDIT.fullmatch(text)
    if not asked and not (in_hand and may_correct and _is_a_correction(text)):
        return None
    action = next((action for action in actions.ACTIONS if asked and asked[action]), "move")
    words = text
    if action == "move":
        move = read_move(text)
        if not move and (not named or re.search(r"(?i)\b(?:change|make|to)\b", text)):
            return None  # it may be the reminder's words that are to change
        words = move.rest if move else text
    elif action == "resume" and times_in(text.partition(" until ")[2]):
        raise UsageError("I cannot resume it until a set time. Say “resume” now and “pause” then.")
    if not named:
        is_ours = in_hand or re.search(r"(?i)\b(?:timer|alarm)\b", text)
        # "Remove the milk" is more likely said of a list, and "cancel my 4pm" of the calendar.
        if (action == "cancel" and not re.search("(?i)cancel|stop", text)) if naming_words(words) else not is_ours:
            return None
    try:
        return actions.edit(context, action, text, sure=not named)
    except NothingFits:
        if named:
            raise
        return None


def _is_a_correction(text: str) -> bool:
    """As in "no, 5:30", "an hour later please" or "remind me at 6 instead": a new time, and no other subject."""
    if not re.search(r"(?i)^(?:no|sorry|actually|wait|oops)\b|\b(?:instead|meant?|later|earlier|rather)\b", text):
        return False
    try:
        move = read_move(text)
    except Unclear:
        return False
    return bool(move and not naming_words(move.rest))


def _asks_to_be_told(text: str) -> bool:
    """Not "tell me what's on tomorrow", where the time belongs to the question."""
    for start, end, said in times_in(text)[:1]:
        rest = f"{text[:start]}{text[end:].lstrip(' ,:')}"
        repeats = bool(REPEATS & said.main.keys())
        leads = _ADDRESS.fullmatch(text[:start]) and (repeats or said.has_time_of_day or "know" in text[:start].lower())
        trails = repeats and not text[end:].strip(".!?") and re.match(rf"(?i){_OPENING}(?:give|send|brief) me", text)
        # In "give me 5pm slots" the hour describes a thing.
        is_when = repeats or not re.match(r"\d", text[start:])
        return bool((leads or trails) and is_when and _TO_BE_TOLD.match(rest) and (said.has_time_of_day or leads))
    return False


def _asks_for_one(text: str) -> bool:
    """Not "remind me what Ana said", nor "these always remind me of home"."""
    if "\n" in text or not (opening := OPENING.search(lower := text.lower())):
        return False
    before, after = lower[: opening.start()].strip(), lower[opening.end() :]
    if _ASKS_TO_RECALL.match(after):
        return False
    before = re.split(r"[.!?] ", before)[-1]
    try:
        if before and not before.endswith((",", ".", "!", "?", "-")) and split_request(before)[0]:
            return False
        if after.startswith(" to "):
            return True
        task, said = split_request(text)
        # A reminder that only repeats a question is of no use.
        asks = opening[0].endswith(("tell me", "know")) and _ASKS_TO_RECALL.match(task.lower())
        return bool(said.main) and not asks
    except Unclear:
        return not before or before.endswith((",", ".", "!", "?"))


def _with_answer(context: Context) -> tuple[Labelled, list[int], str | None]:
    """If the message answers our last question: the request, the options chosen, and any new words on the time."""
    mind, message = context.desk.mind, context.message
    questions = context.conversation.open_question
    asked = questions.pop() if questions else None  # a question is put only once
    if not asked or abs(mind.clock.now().timestamp() - asked["at"]) > _ANSWER_WITHIN:
        return message, [], None
    request = Labelled.from_json(asked)
    request = derive(request.text, request, message, origin=request.origin)
    if (picked := replies.picked_option(message.text, asked["options"])) is not None:
        context.view.seen.append(request)
        return request, [*asked["chosen"], picked], None
    if _EDIT.fullmatch(request.text) or _is_a_correction(request.text):
        if not asked["options"] and replies.as_a_time(message.text):
            return replace(message, text=f"move it to {message.text}"), [], None
    elif replies.is_only_a_time(message.text):
        context.view.seen.append(request)
        return request, [], message.text
    return message, [], None
