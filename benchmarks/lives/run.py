"""Replays scripted lives on a set clock: in full and with a mechanism off, with several wordings of each question.

The model is the one that NIGHTDESK_LOCAL names. Its calls are kept in FOLDER/calls.jsonl, and none is made
twice: a run that was stopped goes on, and after a change only the prompts that differ are asked again.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from contextlib import contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from unittest.mock import patch

import yaml
from recording import Recorder, records, replay

from nightdesk.assistant import Assistant
from nightdesk.inner.reflection import reflect
from nightdesk.models.protocol import Message, Request
from nightdesk.privacy.labels import fixed
from nightdesk.store.starter import make_mind

LIVES = {life["name"]: life for life in yaml.safe_load(Path(__file__).with_name("lives.yaml").read_bytes())}
SWITCHES = ("tone", "follow_up", "feelings", "lessons", "introspection", "awareness", "dreams")


@contextmanager
def newborn():
    with tempfile.TemporaryDirectory() as folder, Assistant(make_mind(Path(folder))[0].root) as assistant:
        yield assistant


def meets(criterion, reply):
    found = re.search(criterion.get("has") or criterion["lacks"], reply, re.I | re.S)
    return bool(reply) and bool(found) == ("has" in criterion)


def as_chatbot(life, model):
    """The same model with no memory: it sees the present conversation only."""
    system = Message("system", fixed("You are a helpful assistant."))
    for said in life["probe"]["say"]:
        yield model.complete(Request("chatbot", (system, Message("user", fixed(said))))).message.content.text


def as_nightdesk(life, model, off):
    """Lives the past once, and puts each wording to a copy of the mind that it leaves."""
    with newborn() as assistant:
        root, probe = assistant.desk.mind.root, life["probe"]
        (root / "nightdesk.yaml").write_text(f"inner:\n  {off}: false\n" if off else "")
        append(root, life.get("files", {}))
        live_past(assistant, life, model)
        append(root, probe.get("append", {}))
        for said in probe["say"]:
            with tempfile.TemporaryDirectory() as folder, Assistant(shutil.copytree(root, Path(folder, "m"))) as twin:
                twin.desk.models.local = lambda: model
                twin.desk.mind.clock.set(datetime.fromisoformat(probe["at"]))
                yield twin.ask(said).reply.text


def append(root, additions):
    for path, addition in additions.items():
        with (root / path).open("a", encoding="utf-8") as file:
            file.write(addition)


def live_past(assistant, life, model):
    desk = assistant.desk
    desk.models.local = lambda: model
    for conversation in life.get("past", ()):
        start = datetime.fromisoformat(conversation["at"])
        for minute, (said, reply) in enumerate(conversation["talk"]):
            desk.mind.clock.set(start + timedelta(minutes=minute))
            model.scripted = reply
            assistant.ask(said)
        model.scripted = None
        if conversation.get("reflect"):
            desk.mind.clock.set(start + timedelta(minutes=40))
            # A small model writes no thoughts, but is shown those that a capable one left.
            with patch.object(model, "capable", model.capable or model.thoughts is not None):
                reflect(desk)


def live(life, model, arguments):
    switches = SWITCHES if arguments.every_switch else [life["mechanism"]]
    life = life | {"probe": life["probe"] | {"say": life["probe"]["say"][: arguments.wordings]}}
    model.thoughts = None if arguments.think else life.get("thinks", {})
    for condition in ("full", *(f"no {switch}" for switch in switches), *["chatbot"] * arguments.chatbot):
        model.run, off, replies = f"{life['name']}/{condition}", condition.partition("no ")[2], []
        for model.sample in range(arguments.samples):
            replies += as_chatbot(life, model) if condition == "chatbot" else as_nightdesk(life, model, off)
        missed = [[c["says"] for c in life["criteria"] if not meets(c, reply)] for reply in replies]
        print(f"{life['name']:11} {condition:17} {missed.count([])} of {len(replies)}", flush=True)
        for reply, misses in zip(replies, missed, strict=True) if arguments.show else ():
            print(f"    {reply!r}", *(f"[missed: {miss}]" for miss in misses), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--life", action="append", choices=list(LIVES), help="only this life; may be repeated")
    parser.add_argument("--every-switch", action="store_true", help="turn off each mechanism in every life")
    parser.add_argument("--chatbot", action="store_true", help="also ask the model with no memory at all")
    parser.add_argument("--think", action="store_true", help="let the model write its appraisals and thoughts")
    parser.add_argument("--wordings", type=int, help="only the first so many wordings of each question")
    parser.add_argument("--samples", type=int, default=1, help="runs of each condition")
    parser.add_argument("--show", action="store_true", help="print the replies too")
    parser.add_argument("--replay", type=int, metavar="LINE", help="ask this line of calls.jsonl again")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    calls = arguments.folder / "calls.jsonl"
    if arguments.replay is not None and not 1 <= arguments.replay <= len(records(calls)):
        parser.error(f"{calls} has no line {arguments.replay}")
    os.environ["NIGHTDESK_CLOUD"] = "off"
    # This mind stays, since the built-in engine keeps its reading of the prefix there for the next run.
    with Assistant(make_mind(arguments.folder / "mind")[0].root) as host:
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
