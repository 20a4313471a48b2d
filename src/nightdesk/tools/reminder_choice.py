"""Finds the reminder or routine that loose words name: by its text, by its time, or as "that"."""

import re
from datetime import datetime, timedelta

from nightdesk.agenda.jobfiles import as_staged, staged_job
from nightdesk.agenda.jobs import BUILT_INS, FOLDER, Job, load_jobs, marked_text
from nightdesk.agenda.reminders import next_time
from nightdesk.agenda.when.phrases import Facts
from nightdesk.agenda.when.questions import Answers
from nightdesk.agenda.when.sentence import times_in
from nightdesk.desk import Desk
from nightdesk.embedding import LoadEncoder
from nightdesk.language.text import clip
from nightdesk.language.words import content_words
from nightdesk.memory.matching import best_matches, best_matches_lazily
from nightdesk.privacy.labels import Labelled, with_labels
from nightdesk.store.mind import Mind
from nightdesk.tools.tool import Context, NothingFits

NO_MATCH = "No reminder matches that. “List my reminders” shows them all."
# Words of the request itself, which name no reminder.
_OF_THE_REQUEST = content_words(
    "reminder remind reminding routine job alarm timer nudge thing one move push shift change reschedule postpone delay "
    "bring bump put set make cancel delete remove drop scrap stop forget rid pause unpause resume restart suspend hold "
    "turn switch start off back again need want don longer no not any anymore more actually instead rather ok okay "
    "thanks sorry oh wait hmm hey also mean meant never mind nevermind while until till moment last all both every "
    "time later earlier forward up get let giving sending telling"
)
# Deeds that so many reminders begin with that they tell none apart.
_COMMON_DEEDS = content_words(
    "call ring phone text email buy get take check pay send book go pick up give tell ask out"
)
_POSSESSIVE = re.compile(r"['’]s\b")
_KINDS = {"alarm": ("Alarm", "Wake up"), "timer": ("Time is up",)}


def set_jobs(mind: Mind) -> list[Job]:
    """Everybody's reminders and routines, the next one first."""
    jobs = [job for job in load_jobs(mind)[0] if job.do not in BUILT_INS]
    return sorted(jobs, key=lambda job: due.timestamp() if (due := next_time(mind, job)) else float("inf"))


def jobs_in_view(context: Context) -> list[Job]:
    """The owner's, or in a group that group's."""
    mind, topic = context.desk.mind, context.conversation.topic_name("reminder")
    jobs = as_staged(mind, set_jobs(mind), context.change)
    path = f"{FOLDER}/{topic}.md" if topic and not context.group else ""
    if path and not (mind.root / path).exists() and context.change.read(path):  # set in this very turn
        jobs.append(staged_job(mind, context.change, path))
    jobs = [job for job in jobs if job.conversation == context.group]
    # The group may have set one that only reads as private. What the owner has marked is kept from it.
    return [job for job in jobs if not (context.group and judged_text(context.desk, job).mark)]


def judged_text(desk: Desk, job: Job) -> Labelled:
    entries = desk.mind.document(job.path).entries
    return with_labels(marked_text(desk.mind, job), *map(desk.classifier.label_entry, entries))


def naming_words(words: str) -> set[str]:
    """The words that could be in a reminder's text."""
    words = _POSSESSIVE.sub("", words)
    for start, end, _ in reversed(times_in(words)):
        words = words[:start] + words[end:]
    return {word for word in content_words(words) - _OF_THE_REQUEST if not word.isdigit()}


def find_reminder(
    mind: Mind,
    jobs: list[Job],
    load_encoder: LoadEncoder,
    words: str,
    answers: Answers,
    topic: str | None = None,
    paused: bool | None = None,
    sure: bool = False,
) -> Job:
    """Raises NothingFits, or Unclear to ask which one.

    `topic` is the job that "that" means. Of several, those whose state is `paused` come first. With `sure`, every word
    must be in the reminder's text.
    """
    if named := [job for job in jobs if {job.name, job.path} & set(words.rstrip(".!?").split())]:
        return named[0]
    wanted, times = naming_words(words), [said.main for _, _, said in times_in(_POSSESSIVE.sub("", words))]
    timed = [job for job in jobs if all(_is_at(next_time(mind, job), facts, mind.clock.now()) for facts in times)]
    if wanted:
        found = _by_words(wanted, jobs, sure)
        telling = " ".join(word for word in words.split() if content_words(word) & (wanted - _COMMON_DEEDS))
        if (
            not found
            and not sure
            and (alike := best_matches_lazily(telling, [job.text for job in timed], load_encoder))
        ):
            guesses: dict[str, Job | None] = {_option(mind, timed[at]): timed[at] for at in alike}
            found = [job] if (job := answers.choose("Do you mean this one?", guesses | {"No": None})) else []
        found = [job for job in found if job in timed] or found
    else:
        kinds = [text for word, texts in _KINDS.items() if word in words.lower() for text in texts]
        found = [job for job in timed if not kinds or job.text in kinds]
        found = [job for job in found if job.do == "prompt" or "routine" not in words.lower()]
        if not times and (in_hand := [job for job in found if job.name == topic]):
            return in_hand[0]
        if not times and topic and not re.search("remind|routine|alarm|timer", words.lower()):
            found = []  # the one that was meant is gone
    if not found:
        raise NothingFits(NO_MATCH)
    found = [job for job in found if job.paused == paused] or found
    return answers.choose("Which one?", {_option(mind, job): job for job in found})


def _by_words(wanted: set[str], jobs: list[Job], sure: bool) -> list[Job]:
    def has(job: Job, word: str) -> bool:
        return word in content_words(job.text) or bool(best_matches(word, [job.text]))

    telling = wanted - _COMMON_DEEDS or wanted
    shared = {job.path: {word for word in wanted if has(job, word)} for job in jobs}
    fitting = [job for job in jobs if (telling <= shared[job.path] if sure else telling & shared[job.path])]
    most = max((len(shared[job.path]) for job in fitting), default=0)
    return [job for job in fitting if len(shared[job.path]) == most]


def _is_at(due: datetime | None, facts: Facts, now: datetime) -> bool:
    """Whether "4pm", "tomorrow" or "Friday morning" describes the time `due`."""
    if not due:
        return False
    due = due.astimezone(now.tzinfo)
    minutes = due.hour * 60 + due.minute
    hours = [(minutes - clock.minutes) % (1440 if clock.settled else 720) for clock in facts.get("clocks", ())]
    return (
        (not hours or 0 in hours)
        and ("day" not in facts or due.date() == now.date() + timedelta(facts["day"]))
        and due.weekday() in facts.get("weekdays", range(7))
        and due.day in facts.get("monthdays", range(32))
        and ("part" not in facts or (due.hour < 12) == (facts["part"] == "morning"))
    )


def _option(mind: Mind, job: Job) -> str:
    due = next_time(mind, job)
    when = f"{due:%A} {due.day} {due:%B %H:%M}, " if due else ""
    return f"{clip(job.text, 80)} ({when}{job.name})"
