"""Says what is wrong with the outcome of one request. Patterns are regular expressions, and ignore case.

A request in a life has `kind`, `say`, `follows` (it continues the conversation) and any of these:

    says, never      patterns that the reply must all have, or must not have
    clock            a time that the reply must give, in any usual form
    admits           the reply says that it does not know, or cannot
    free             the reply says that the time is free (true), or does not (false)
    listed, done     {list: patterns} that are each one open item, or no open item
    job              [pattern, time]: one running job is about that, and is next due then
    routine          [pattern, time of day]: a running job about that repeats then
    paused, no_job   a pattern: its job is kept but paused; no running job is about it
    event            [pattern, time]: one added event has that title, and starts then
    no_event         a pattern that no added event has
    holds            {glob: patterns} that those files must have
    changes          further parts that may change: lists, jobs, events, memory, files

Everything that a request has no reason to change must stay as it was.
"""

import re
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatch

import icalendar

HOURS = "twelve one two three four five six seven eight nine ten eleven".split()
ADMITS = r"n['’]t\b|\b(not|no|nothing|cannot|unable|never)\b"
FREE = r"(?<!not )(?<!n't )\b(free|clear|available|empty)\b|\bnothing\b|\bno (\w+ )?(events?|plans|appointments?)|n['’]t have any"
SAYS_FREE = r"^\W*(yes\W+)?(you(['’]re| are)|it(['’]s| is)) (free|clear|available)\b(?!.*\b(except|apart|until|after|before|but)\b)"
PARTS = {"listed": "lists", "done": "lists", "event": "events", "no_event": "events"}
PARTS |= dict.fromkeys(("job", "routine", "paused", "no_job"), "jobs")


def has(pattern, text):
    return re.search(str(pattern), text, re.IGNORECASE) is not None


def clock_pattern(time):
    hour, minute = map(int, time.split(":"))
    short, word = hour % 12 or 12, HOURS[hour % 12]
    forms = [rf"\b0?({hour}|{short})[:.h]{minute:02}"]
    if minute == 0:
        forms += [rf"\b({short}|{word}) ?([ap]\.?m|o.clock)", rf"\bat ({short}|{word})\b(?![:.]\d)"]
    if minute == 30:
        forms.append(rf"half (past )?({short}|{word})")
    return "|".join(forms)


def part_of(name):
    if name.startswith("workspace/lists/"):
        return "lists"
    return {"workspace/calendar.ics": "events", "MEMORY.md": "memory"}.get(name, "files")


@dataclass
class State:
    """What the owner would find in the mind."""

    files: dict
    jobs: list

    @classmethod
    def of(cls, home, jobs):
        paths = [home / "MEMORY.md", *(path for path in (home / "workspace").rglob("*") if path.is_file())]
        return cls({path.relative_to(home).as_posix(): path.read_bytes() for path in paths}, jobs)

    def text(self, glob):
        """Without comments, whose dates and numbers could pass for the owner's."""
        texts = [data.decode(errors="replace") for name, data in self.files.items() if fnmatch(name, glob)]
        return re.sub(r"<!--.*?-->", "", "\n".join(texts))

    def part(self, part):
        if part == "jobs":
            return sorted((job["name"], job["text"], job["paused"]) for job in self.jobs)
        return {name: data for name, data in self.files.items() if part_of(name) == part}

    def open_items(self, name, pattern):
        lines = self.text(f"workspace/lists/*{name}*.md").splitlines()
        return [line for line in lines if has(r"^\s*[-*] (?!\[x\])", line) and has(pattern, line)]

    def running(self, pattern):
        """The coming times of each running job about that."""
        jobs = [job for job in self.jobs if job["next"] and not job["paused"] and has(pattern, job["text"])]
        return [[time[:16] for time in job["next"]] for job in jobs]

    def starts(self, pattern, zone):
        data = self.files.get("workspace/calendar.ics")
        events = icalendar.Calendar.from_ical(data).walk("VEVENT") if data else []
        times = [e.start for e in events if has(pattern, e.get("summary", "")) and e.get("status") != "CANCELLED"]
        return [(t.astimezone(zone) if isinstance(t, datetime) and t.tzinfo else t).isoformat()[:16] for t in times]


def reply_faults(request, reply):
    wanted, unwanted = list(request.get("says", ())), list(request.get("never", ()))
    wanted += [clock_pattern(request["clock"])] if "clock" in request else []
    wanted += [ADMITS] if request.get("admits") else []
    if "free" in request:
        (wanted if request["free"] else unwanted).append(FREE if request["free"] else SAYS_FREE)
    yield from (f"the reply lacks /{pattern}/" for pattern in wanted if not has(pattern, reply))
    yield from (f"the reply has /{pattern}/" for pattern in unwanted if has(pattern, reply))
    if not reply.strip() or has(r'<tool_call|"arguments"\s*:', reply):
        yield "the reply is empty, or a tool call"


def file_faults(request, state, zone):
    for key, count in (("listed", 1), ("done", 0)):
        for name, patterns in request.get(key, {}).items():
            for pattern in patterns:
                if (found := len(state.open_items(name, pattern))) != count:
                    yield f"/{pattern}/ is open {found} times on the list {name}"
    for glob, patterns in request.get("holds", {}).items():
        yield from (f"{glob} lacks /{pattern}/" for pattern in patterns if not has(pattern, state.text(glob)))
    if "event" in request and (starts := state.starts(request["event"][0], zone)) != [request["event"][1]]:
        yield f"the event starts at {starts}, not {request['event'][1]}"
    if "no_event" in request and state.starts(request["no_event"], zone):
        yield "the event is still there"


def job_faults(request, state):
    if "job" in request and (due := state.running(request["job"][0])) != [[request["job"][1]]]:
        yield f"the job is due at {due}, not {request['job'][1]}"
    if "routine" in request:
        pattern, time = request["routine"]
        if not any(len(due) > 1 and all(at.endswith(time) for at in due) for due in state.running(pattern)):
            yield f"no job repeats at {time}"
    if "paused" in request and not any(job["paused"] and has(request["paused"], job["text"]) for job in state.jobs):
        yield "the job is not paused"
    if "no_job" in request and state.running(request["no_job"]):
        yield "the job still runs"


def nothing_to_cancel(request, before, zone):
    """A cancellation earns nothing if an earlier request failed to make the thing."""
    if "no_event" in request and not before.starts(request["no_event"], zone):
        yield "there was no event to cancel"
    if "no_job" in request and not before.running(request["no_job"]):
        yield "there was no job to cancel"


def faults(request, reply, before, after, zone):
    allowed = {PARTS[key] for key in request if key in PARTS} | {part_of(glob) for glob in request.get("holds", {})}
    if allowed:
        allowed.add("memory")  # An errand often tells a fact in passing, which it may keep.
    others = sorted({*PARTS.values(), "memory", "files"} - allowed - set(request.get("changes", ())))
    changed = [f"it changed the {part}" for part in others if before.part(part) != after.part(part)]
    return [
        *reply_faults(request, reply),
        *file_faults(request, after, zone),
        *job_faults(request, after),
        *nothing_to_cancel(request, before, zone),
        *changed,
    ]
