"""The model-written data as minds: chats as daily logs, a vault as imported notes, and documents in the workspace.

Each has a part for tuning and a held-out part, which no weight is chosen on.
"""

import json
import math
import re
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path

from corpora import Corpus

from nightdesk.store import markup
from nightdesk.store.records import ASSISTANT, OWNER

HERE = Path(__file__).parent
_LONG_REPLY_WORDS = 400
_TO_THE_OWNER = {"I am": "you are", "I was": "you were", "I'm": "you're", "I": "you", "my": "your", "me": "you"}


@dataclass(frozen=True)
class Message:
    number: int
    day: date
    speaker: str
    text: str


def _questions(file):
    lines = file.with_name(f"{file.stem}-questions.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _messages(file):
    """`@ DATE` starts a day, and `#N user` or `#N assistant` a message."""
    _, *days = re.split(r"^@ (\S+)\n", file.read_text(encoding="utf-8"), flags=re.M)
    for day, talk in zip(days[::2], days[1::2], strict=True):
        _, *parts = re.split(r"^#(\d+) (user|assistant)\n", talk, flags=re.M)
        for number, role, text in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            yield Message(int(number), date.fromisoformat(day), OWNER if role == "user" else ASSISTANT, text.strip())


def _drawn_out(messages, evidence):
    """As a talkative model answers: it says the owner's words back, and goes on with the chat's most similar replies."""
    words = {message: set(re.findall(r"\w{4,}", message.text.lower())) for message in messages}
    counts = Counter(word for each in words.values() for word in each)
    spare = [message for message in messages if message.speaker == ASSISTANT and message.number not in evidence]
    yield messages[0]
    for before, message in pairwise(messages):
        if message.speaker == ASSISTANT:
            echo = re.sub(rf"\b(?:{'|'.join(_TO_THE_OWNER)})\b", lambda word: _TO_THE_OWNER[word[0]], before.text)
            parts, subject = [f"So {echo.replace('?', '.')}", message.text], words[before] | words[message]
            shared = {
                other: math.fsum(math.log(len(words) / counts[word]) for word in subject & words[other])
                for other in spare
                if other != message
            }
            for other in sorted(shared, key=shared.get, reverse=True):
                if sum(len(part.split()) for part in parts) < _LONG_REPLY_WORDS:
                    parts.append(other.text)
            message = replace(message, text="\n\n".join(parts))
        yield message


def chat(file, long_replies=False):
    messages, asked = list(_messages(file)), _questions(file)
    if long_replies:
        messages = list(_drawn_out(messages, {number for question in asked for number in question["evidence"]}))
    files, places, said = {}, {}, Counter()
    for message in messages:
        lines = files.setdefault(path := f"memory/{message.day}.md", [f"# {message.day}", ""])
        places[message.number] = (path, len(lines) + 1)
        moment = datetime.combine(message.day, time(9)) + timedelta(minutes=said[path])
        lines += markup.bullet(message.text, None, {}, f"{moment:%H:%M} {message.speaker}: ")
        said[path] += 1
    questions = [(question["question"], {places[number] for number in question["evidence"]}) for question in asked]
    return Corpus(files, questions, datetime.combine(messages[-1].day, time(23, 59)))


def chats(part, long_replies=False):
    return [chat(file, long_replies) for file in sorted((HERE / "chats").glob(f"{part}-*.txt"))]


def _folder(file, place):
    """`=== PATH` starts a file. Evidence is a file and some of its words."""
    _, *parts = re.split(r"^=== (.+)\n", file.read_text(encoding="utf-8"), flags=re.M)
    files = {f"{place}/{path}": text.splitlines() for path, text in zip(parts[::2], parts[1::2], strict=True)}
    questions = [
        (question["question"], {(f"{place}/{each['file']}", each["text"]) for each in question["evidence"]})
        for question in _questions(file)
    ]
    return Corpus(files, questions, datetime(2026, 3, 1))


def vault(part):
    return _folder(HERE / "vault" / f"{part}.txt", "memory/imported/vault")


def documents(part):
    return _folder(HERE / "documents" / f"{part}.txt", "workspace")


def together(part):
    """One mind with a long chat, the vault and the documents, whose entries must share one scale."""
    corpora = [chat(HERE / "chats" / f"{part}-1.txt", long_replies=True), vault(part), documents(part)]
    files = {path: lines for corpus in corpora for path, lines in corpus.files.items()}
    return Corpus(files, [question for corpus in corpora for question in corpus.questions], corpora[0].now)
