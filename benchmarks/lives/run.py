"""Replays scripted lives on a set clock: as a plain chatbot, in full, and with a mechanism off.

The model is the one that NIGHTDESK_LOCAL names. Its calls are kept in FOLDER/calls.jsonl, and none is made
twice: a run that was stopped goes on, and after a change only the prompts that differ are asked again.
"""

import argparse
import os
import re
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path

import yaml
from recording import Recorder, records, replay

from nightdesk.assistant import Assistant
from nightdesk.inner.reflection import reflect
from nightdesk.models.protocol import Message, Request
from nightdesk.privacy.labels import fixed
from nightdesk.sleep.dreams.dream import dream
from nightdesk.store.starter import make_mind

LIVES = {life["name"]: life for life in yaml.safe_load(Path(__file__).with_name("lives.yaml").read_bytes())}
SWITCHES = ("tone", "follow_up", "feelings", "lessons", "introspection", "awareness", "dreams")
JOBS = {"reflect": (reflect, timedelta(minutes=40)), "dream": (dream, timedelta(hours=9))}


@contextmanager
def newborn():
    with tempfile.TemporaryDirectory() as folder, Assistant(make_mind(Path(folder))[0].root) as assistant:
        yield assistant


def meets(criterion, reply):
    if "most_words" in criterion:
        return 0 < len(reply.split()) <= criterion["most_words"]
    found = re.search(criterion.get("has") or criterion["lacks"], reply, re.I | re.S)
    return bool(reply) and bool(found) == ("has" in criterion)


def as_chatbot(life, model):
    """The same model with no memory: it sees the present conversation only."""
    messages = Message("system", fixed("You are a helpful assistant.")), Message("user", fixed(life["probe"]["say"]))
    return model.complete(Request("chatbot", messages)).message.content.text


def as_nightdesk(life, model, off):
    with newborn() as assistant:
        desk, clock = assistant.desk, assistant.desk.mind.clock
        (desk.mind.root / "nightdesk.yaml").write_text(f"inner:\n  {off}: false\n" if off else "")
        desk.models.local = lambda: model
        for conversation in life.get("past", ()):
            start = datetime.fromisoformat(conversation["at"])
            for minute, (said, reply) in enumerate(conversation["talk"]):
                clock.set(start + timedelta(minutes=minute))
                model.scripted = reply
                assistant.ask(said)
            model.scripted = None
            for job, delay in map(JOBS.get, conversation.get("then", ())):
                clock.set(start + delay)
                job(desk)
        for path, addition in life["probe"].get("append", {}).items():
            (desk.mind.root / path).write_text(desk.mind.read(path) + addition, encoding="utf-8")
        clock.set(datetime.fromisoformat(life["probe"]["at"]))
        return assistant.ask(life["probe"]["say"]).reply.text


def live(life, model, arguments):
    switches = SWITCHES if arguments.every_switch else [life["mechanism"]]
    for condition in ("chatbot", "full", *(f"no {switch}" for switch in switches)):
        model.run, off, replies = f"{life['name']}/{condition}", condition.partition("no ")[2], []
        for model.sample in range(arguments.samples):
            replies.append(as_chatbot(life, model) if condition == "chatbot" else as_nightdesk(life, model, off))
        scores = (f"{c['says']} {sum(meets(c, reply) for reply in replies)}/{len(replies)}" for c in life["criteria"])
        print(f"{life['name']:11} {condition:17} {'; '.join(scores)}", flush=True)
        for reply in replies * arguments.show:
            print(f"    {reply!r}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--life", action="append", choices=list(LIVES), help="only this life; may be repeated")
    parser.add_argument("--every-switch", action="store_true", help="turn off each mechanism in every life")
    parser.add_argument("--samples", type=int, default=1, help="runs of each condition")
    parser.add_argument("--show", action="store_true", help="print the replies too")
    parser.add_argument("--replay", type=int, metavar="LINE", help="ask this line of calls.jsonl again")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    calls = arguments.folder / "calls.jsonl"
    if arguments.replay is not None and not 1 <= arguments.replay <= len(records(calls)):
        parser.error(f"{calls} has no line {arguments.replay}")
    os.environ["NIGHTDESK_CLOUD"] = "off"
    with newborn() as host:
        if (model := host.desk.models.local()) is None:
            sys.exit(host.desk.models.local_problem or "No local model: set NIGHTDESK_LOCAL.")
        print(f"Model: {model.name}")
        if arguments.replay is None:
            for name in arguments.life or LIVES:
                live(LIVES[name], Recorder(model, calls), arguments)
        else:
            call = records(calls)[arguments.replay - 1]
            print(f"{call['run']}\nRecorded: {call['reply']}\nNow: {replay(model, call)}")


if __name__ == "__main__":
    main()
