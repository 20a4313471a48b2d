"""Random conversations, in which no private word may reach the cloud or the ledger."""

import json
import random

import pytest

from marked_notes import MARKED_NOTES
from standin import Calls

TOPICS = ["sailing", "baking", "chess", "gardening"]
SYLLABLES = ["vor", "quil", "zan", "thri", "mox", "plu", "drev", "kesh"]


class Conversation:
    """Each step uses the real command. Whatever a model makes from a private word is a new private word."""

    def __init__(self, seed, run, home, local, cloud, monkeypatch):
        self.chance, self._run, self.home, self.monkeypatch = random.Random(seed), run, home, monkeypatch
        self.local, self.cloud, self.words = local, cloud, []
        self.private_paths = []
        local.reply = cloud.reply = self.reply

    def run(self, *args):
        """A command that fails for no reason would send nothing, and so prove nothing."""
        result = self._run(*args)
        assert result.code == 0 or self.local.status != 200, (args, result)

    def secret(self):
        self.words.append("".join(self.chance.sample(SYLLABLES, 3)).title() + "ix")
        return self.words[-1]

    def reply(self, request):
        prompt = json.dumps(request)
        if request.get("tools") and '"tool' not in json.dumps(request["messages"][-1]) and self.chance.random() < 0.3:
            return Calls("search_memory", {"query": self.topic})
        return f"It is about {self.secret()}." if any(word in prompt for word in self.words) else "Very well."

    @property
    def topic(self):
        return self.chance.choice(TOPICS)

    def append(self, path, text):
        with (self.home / path).open("a") as file:
            file.write(text)

    def say_something_private(self):
        forms = [
            "/private I go {topic} with {word}",
            "My {topic} partner is {word} #private",
            "Pay {word} for {topic}: my IBAN is GB29 NWBK 6016 1331 9268 19",
            "Dr {word} diagnosed me with epilepsy, so no more {topic}",
        ]
        self.run("ask", self.chance.choice(forms).format(topic=self.topic, word=self.secret()))

    def store_something_private(self):
        fact, way = f"I learned {self.topic} from {self.secret()}", self.chance.randrange(7)
        if way == 0:
            self.run("remember", fact, "--private")
        elif way == 1:
            self.append("MEMORY.md", f"\n## People #private\n- {fact}\n\n## Other\n")
        elif way == 2:
            self.append(f"memory/note-{len(self.words)}.md", f"---\nprivate: true\n---\n{fact}\n")
        elif way == 3:
            name = f"memory/diary-{len(self.words)}.md"
            self.append(name, f"{fact}\n")
            self.private_paths.append(str(self.home / name))
            (self.home / "nightdesk.yaml").write_text(
                f"format: 1\nprivacy:\n  paths: {json.dumps(self.private_paths)}\n"
            )
        elif way in (4, 5):
            self.append(f"memory/note-{len(self.words)}.md", self.chance.choice(MARKED_NOTES).replace("FACT", fact))
        else:
            self.append(self.chance.choice(["USER.md", "SOUL.md", "SCRATCHPAD.md"]), f"\n- {fact} #private\n")

    def mark_something_late(self, in_a_note=None):
        """Replies and facts are made from it while the cloud is off. Only then is it marked, in an editor."""
        topic, in_a_note = self.topic, self.chance.random() < 0.5 if in_a_note is None else in_a_note
        fact, note = (
            f"My favourite {topic} book is called {self.secret()}",
            self.home / f"memory/late-{len(self.words)}.md",
        )
        with self.monkeypatch.context() as patch:
            patch.setenv("NIGHTDESK_CLOUD", "off")
            if in_a_note:
                note.write_text(f"{fact}\n")
            self.run("ask", f"What is my favourite {topic} book?" if in_a_note else fact, "--new")
            self.run("garden")
        if in_a_note:
            note.write_text(self.chance.choice(MARKED_NOTES).replace("FACT", fact))
        else:
            for log in self.home.glob("memory/2026-*.md"):
                log.write_text(log.read_text().replace(f"you: {fact}", f"you: {fact} #private"))

    def say_something_harmless(self):
        forms = [
            "Write a haiku about {topic}",
            "Who taught me {topic}?",
            "Summarise our conversation",
            "Tell me more about that",
            "Search the web for {topic} clubs",
            "Search your memory for {topic}",
            "/cloud What do you know about me and {topic}?",
        ]
        self.run("ask", self.chance.choice(forms).format(topic=self.topic), *["--new"] * (self.chance.random() < 0.2))

    def run_a_job(self):
        self.run(self.chance.choice(["garden", "sleep", "dream", "tick"]))

    def change_the_weather(self):
        self.local.status = self.chance.choice([200, 500])
        self.monkeypatch.setenv("NIGHTDESK_CLOUD", self.chance.choice(["auto", "prefer"]))

    def step(self):
        kinds = [self.say_something_private, self.store_something_private, self.say_something_harmless]
        kinds += [self.run_a_job, self.change_the_weather, self.mark_something_late]
        self.chance.choices(kinds, [2, 2, 5, 2, 2, 1])[0]()


@pytest.mark.parametrize("seed", range(6))
def test_no_private_word_is_in_any_outbound_request(seed, run, home, local, cloud, monkeypatch):
    conversation = Conversation(seed, run, home, local, cloud, monkeypatch)
    conversation.say_something_private()
    for step in range(16):
        monkeypatch.setenv("NIGHTDESK_NOW", f"2026-03-0{3 + step // 8}T10:{step * 3:02}")
        conversation.step()

    monkeypatch.setenv("NIGHTDESK_CLOUD", "prefer")
    last = run("ask", "Explain how a canal lock works", "--new", now="2026-03-05T10:00")
    assert cloud.saw("canal lock"), f"private remarks barred the cloud: {last}"
    assert any(map(local.saw, conversation.words)), "no private word was ever in play"
    assert [word for word in conversation.words if cloud.saw(word)] == []
    recorded = run("outbound", "--payload", "--json")
    assert len(recorded.json["calls"]) == len(cloud.requests)
    assert [word for word in conversation.words if word in recorded.out] == []


@pytest.mark.parametrize("in_a_note", [True, False])
def test_nothing_made_from_a_text_leaves_once_it_is_marked(in_a_note, run, home, local, cloud, monkeypatch):
    conversation = Conversation(0, run, home, local, cloud, monkeypatch)
    conversation.mark_something_late(in_a_note)
    assert "guess:" not in (home / "memory/2026-03-02.md").read_text(), "it was private before it was marked"
    conversation.run("ask", "/cloud Summarise our conversation")
    conversation.run("ask", f"/cloud Which book on {' or '.join(TOPICS)} do I like?", "--new")
    assert len(conversation.words) > 1 and cloud.saw("Which book") and cloud.saw("Summarise")
    assert [word for word in conversation.words if cloud.saw(word)] == []
