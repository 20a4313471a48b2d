"""Kills at random points in turns and jobs: python benchmarks/kills.py [--kills 1000] [--seed 1]

A chat, a job runner, the real daemon with a stand-in for Telegram, and an editor all write to one mind. The first two
are forked warm, so that a kill lands in their work and not in their start-up; half of the kills take their git
processes too. Exits with 1 if a surviving command fails, or if anything that was acknowledged is lost or doubled.
"""

import argparse
import io
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import count
from pathlib import Path
from unittest.mock import Mock

import psutil

from nightdesk.assistant import Assistant
from nightdesk.cli.call import Streams
from nightdesk.cli.main import run
from nightdesk.notices import progress

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from pocket import Phone
from standin import NAME, ScriptedModel
from telegram_standin import OWNER, TOKEN, ScriptedTelegram

THINGS = "atlas banjo compass drum easel flask globe helmet kite lantern mallet oar quilt rake sled tripod".split()
START, STEP = datetime(2026, 3, 2, 9), timedelta(minutes=15)


def let_work(children, seconds):
    """Waits for processor time and not the clock's, so that kills land as deep in the work on a busy machine."""

    def used():
        return sum(sum(psutil.Process(child).cpu_times()[:4]) for child in children)

    enough, deadline = used() + seconds, time.monotonic() + 10
    while used() < enough and time.monotonic() < deadline:
        time.sleep(0.01)


class Storm:
    def __init__(self, folder, seed):
        self.home, self.book, self.chance = folder / "mind", folder / "acknowledged", random.Random(seed)
        self.book.touch()
        self.typed, self.thumb = os.pipe()  # what the owner types on the phone

    def note(self, kind, text):
        with self.book.open("a") as book:
            book.write(json.dumps([kind, text]) + "\n")

    def command(self, *args):
        """Its output, or None if it failed."""
        streams = Streams(io.StringIO(), io.StringIO(), io.StringIO())
        try:
            if not run(["--json", *args], streams):
                return streams.out.getvalue()
            self.note("failure", f"{args}: {streams.err.getvalue()[-400:]}")
        except Exception:
            self.note("failure", f"{args}: {traceback.format_exc(-4)}")
        return None

    def chat(self, life):
        for number in count():
            tag, thing = f"Q{life}X{number}Z", self.chance.choice(THINGS)
            kind, text = self.chance.choice(
                [
                    ("fact", f"Remember that the {thing} is tagged {tag}"),
                    ("message", f"I own a {thing} that my aunt tagged {tag}."),
                    ("message", f"Where is the {thing} tagged {tag}?"),
                    ("item", f"Add {thing} {tag} to the shopping list"),
                    ("reminder", f"Remind me in 40 minutes to fetch the {thing} {tag}"),
                ]
            )
            if self.command("ask", text):
                self.note(kind, tag)

    def jobs(self, _):
        while True:
            self.command(self.chance.choice(["tick", "tick", "garden", "sleep", "dream", "index"]))

    def daemon(self, _):
        quiet = os.open(os.devnull, os.O_WRONLY)
        os.dup2(quiet, 1)
        os.dup2(quiet, 2)
        os.execv(sys.executable, [sys.executable, "-m", "nightdesk", "daemon"])

    def edit(self, number):
        """In place, as nano saves, and by a new file, as vim does."""
        line, notes = f"- Shelf E{number}Z holds the {self.chance.choice(THINGS)}\n", self.home / "memory/shelves.md"
        if number % 2:
            with (self.home / "MEMORY.md").open("a") as file:
                file.write(line)
        else:
            draft = notes.with_name(".shelves.md.swp")
            draft.write_text((notes.read_text() if notes.exists() else "") + line)
            draft.replace(notes)
        self.note("edit", f"E{number}Z")

    def text(self, number):
        os.write(self.thumb, f"Add {self.chance.choice(THINGS)} T{number}Z to the shopping list\n".encode())
        self.note("item by phone", f"T{number}Z")

    def serve(self, report):
        model, telegram = ScriptedModel(), ScriptedTelegram()
        model.reply = lambda _: model.requests.clear() or "Noted."
        telegram.longest_poll = 1
        telegram.fault = lambda method, given: method == "sendMessage" and self.note("sent", given["text"])
        os.write(report, f"{model.url} {telegram.url}".encode())
        for line in os.fdopen(self.typed):
            telegram.say(OWNER, line.strip())

    def pair(self, url):
        os.environ["TELEGRAM_BOT_TOKEN"] = TOKEN
        settings = f"channels:\n  telegram:\n    api: {url}\n    owner: {OWNER}\n    trusted: true\n"
        (self.home / "nightdesk.yaml").write_text(settings)

    def catch_up(self):
        """Answers what the last daemon left, and waits out any backoff."""
        with Assistant(self.home) as assistant:
            phone = Phone(assistant.desk, Mock(sent=[]))
            for _ in range(10):
                phone.run(minutes_later=10)

    def fork(self, work, life):
        if child := os.fork():
            with suppress(OSError):
                os.setpgid(child, child)
            return child
        try:
            os.setpgid(0, 0)
            self.chance.seed(life)
            work(life)
        finally:
            os._exit(1)

    def blow(self, kills):
        actors = {work: self.fork(work, 0) for work in (self.chat, self.jobs, self.daemon)}
        groups = []
        try:
            with progress("Killing", kills) as advance:
                for life in range(1, kills + 1):
                    let_work(actors.values(), self.chance.uniform(0, 0.3))
                    if life % 3 == 0:
                        self.edit(life // 3)
                    if life % 4 == 0:
                        self.text(life // 4)
                    let_work(actors.values(), self.chance.uniform(0, 0.3))
                    victim = self.chance.choices(list(actors), (12, 6, 2))[0]
                    self.chance.choice((os.kill, os.killpg))(actors[victim], signal.SIGKILL)
                    os.waitpid(actors[victim], 0)
                    groups = [*groups[-20:], actors[victim]]
                    os.environ["NIGHTDESK_NOW"] = (START + life * STEP).isoformat()
                    actors[victim] = self.fork(victim, life)
                    advance(1)
        finally:
            for group in (*actors.values(), *groups):
                with suppress(ProcessLookupError):
                    os.killpg(group, signal.SIGKILL)
            for child in actors.values():
                os.waitpid(child, 0)
            self.outwait_orphans()

    def outwait_orphans(self):
        """A daemon's slow job has its own process group, and works on after the daemon is killed."""

        def is_ours(process):
            mind = (process.info["environ"] or {}).get("NIGHTDESK_HOME")
            return mind == str(self.home) and process.pid != os.getpid()

        deadline = time.monotonic() + 120
        while orphans := [process.pid for process in psutil.process_iter(["environ"]) if is_ours(process)]:
            if time.monotonic() > deadline:
                self.note("failure", f"processes {orphans} outlived the storm by two minutes")
                return
            time.sleep(0.2)

    def git(self, *args):
        return subprocess.run(["git", "-C", self.home, *args], capture_output=True, text=True, check=True).stdout

    def faults(self, kills):
        os.environ["NIGHTDESK_NOW"] = (START + (kills + 8) * STEP).isoformat()
        self.catch_up()
        self.command("tick")
        self.command("remember", "The storm is over")
        self.git("fsck", "--no-dangling")
        delivered = [
            m["text"] for m in json.loads(self.command("inbox", "--all"))["messages"] if m["job"].startswith("remind")
        ]
        logs = self.git("grep", "-h", " you: ", "HEAD", "--", "memory/20*.md")
        notes = self.git("grep", "-h", "^- ", "HEAD", "--", "MEMORY.md", "memory/shelves.md")
        items = self.git("grep", "-h", "^- ", "HEAD", "--", "workspace/lists")
        places = {"fact": notes, "edit": notes, "message": logs, "reminder": "\n".join(delivered)}
        places |= {"item": items, "item by phone": items}
        book = [json.loads(line) for line in self.book.read_text().splitlines()]
        faults = [text for kind, text in book if kind == "failure"]
        faults += [
            f"{kind} {tag} is there {found} times"
            for kind, tag in book
            if kind in places and (found := places[kind].count(tag)) != 1
        ]
        sent = "\n".join(text for kind, text in book if kind == "sent")
        replies = {tag: sent.count(tag) for kind, tag in book if kind == "item by phone"}
        faults += [f"{tag} was not answered" for tag, times in replies.items() if not times]
        # Telegram cannot be asked whether a send arrived, so a kill in the middle of one repeats it.
        print(f"Replies that came twice: {sum(times > 1 for times in replies.values())}")
        faults += [f"not committed: {line}" for line in self.git("status", "--porcelain").splitlines()]
        return Counter(kind for kind, _ in book if kind in places), faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the mind")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = args.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        storm, (urls, report) = Storm(folder, args.seed), os.pipe()
        server = storm.fork(storm.serve, report)  # its threads must not live in the process that forks
        try:
            os.environ.update(NIGHTDESK_HOME=str(storm.home), NIGHTDESK_NOW=START.isoformat(), NIGHTDESK_CLOUD="off")
            model, telegram = os.read(urls, 200).decode().split()
            os.environ.update(NIGHTDESK_LOCAL=f"ollama:{NAME}", OLLAMA_HOST=model)
            for warming in (["ask", "I keep bees."], ["ask", "Remind me at 11 to wave"], ["tick"], ["classify", "hi"]):
                storm.command(*warming)
            storm.command("ask", "Add string to the shopping list")
            storm.pair(telegram)
            storm.blow(args.kills)
            acknowledged, faults = storm.faults(args.kills)
        finally:
            os.kill(server, signal.SIGKILL)
    print(*faults, sep="\n", end="\n" * bool(faults))
    print(f"{args.kills} kills; acknowledged: {dict(sorted(acknowledged.items()))}; faults: {len(faults)}")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
