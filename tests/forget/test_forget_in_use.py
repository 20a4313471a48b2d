"""Forgetting in a mind that has been lived in: from chat, beside running work, and without harm to the rest."""

import json
import re
import threading

import pytest

from forgetting import TRACES, left, put
from nightdesk.assistant import Assistant
from nightdesk.forget import other_processes
from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.memory.entries import add_entry
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.mind import Mind
from standin import Calls

REHEARSALS = [
    "I sing tenor in the Quillfeather choir",
    "Quillfeather choir rehearses in the old mill",
    "The Quillfeather choir is singing Fauré this spring",
    "My choir folder for Quillfeather is the blue one",
]


def paraphrase(request):
    """Whatever a model writes with the word in view has another word in it, and never the word itself."""
    knows = any(trace in json.dumps(request).lower() for trace in TRACES)
    words = "The choir singing at Marrowgate matters to the owner." if knows else "Noted."

    if cited := re.findall(r"(?m)^\[(\S+)\] .*Quillfeather rota", str(request["messages"][-1]["content"])):
        cites = [{"id": cited[0], "quote": "rota"}]
        return {"items": [{"kind": "question", "cites": cites, "text": "Has Quillfeather mended its rota?"}]}

    def fill(schema):
        if "enum" in schema:
            return schema["enum"][0]
        if schema["type"] == "object":
            return {name: fill(inner) for name, inner in schema["properties"].items()}
        if schema.get("maxLength", 100) <= 40:
            return "at ease"
        return {"string": words, "boolean": True, "array": []}.get(schema["type"], schema.get("minimum", 1))

    return fill(request["format"]) if request.get("format") else words


def texts(desk):
    paths = [path for path in desk.mind.markdown_files() if path != "SCRATCHPAD.md"]
    return {(path, entry.text) for path in paths for entry in desk.mind.document(path).entries}


def test_a_lived_in_mind_keeps_no_trace_and_loses_nothing_else(run, home, desk, local, cloud, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_CLOUD", "auto")
    put(home, {"nightdesk.yaml": "sleep:\n  specialist_members: 3\n"})
    local.reply = cloud.reply = paraphrase
    run("remember", "My kettle is green", now="2026-03-01T09:00")
    run("ask", "My brother Emil lives in Tromsø")
    run("remind", "on 20 March at 9 to descale the kettle")
    run("tick", now="2026-03-01T10:00")
    run("tick", now="2026-03-02T07:00")
    earlier = {(path, text) for path, text in texts(desk) if not path.startswith(("dreams/tomorrow", "memory/self/"))}

    for minute, line in enumerate(REHEARSALS):
        run("ask", line, now=f"2026-03-02T10:0{minute}")
    run("ask", "How should I warm up before Quillfeather?", now="2026-03-02T10:10")
    run("ask", "No, always give me exercises without a piano.", now="2026-03-02T10:11")
    run("ask", "Perfect, thanks!", now="2026-03-02T10:12")
    run("ask", "Ugh, the damned Quillfeather rota is broken AGAIN!!", now="2026-03-02T10:13")
    run("ask", "/cloud Write a motto for the Quillfeather choir", now="2026-03-02T10:14")
    local.reply = [
        Calls("write_file", {"path": "motto.txt", "content": "Sing, Ombersley!"}),
        "I will ask about Marrowgate tomorrow.",
    ]
    run("ask", "Write the Quillfeather motto to a file", now="2026-03-02T10:15")
    local.reply = [Calls("run_command", {"command": "echo Ombersley"}), "Waiting for Marrowgate."]
    run("ask", "Run a command that prints the Quillfeather motto", now="2026-03-02T10:16")
    local.reply = paraphrase
    run("ask", "Remind me at 18:00 to ring Quillfeather about Ombersley", now="2026-03-02T10:17")
    run("ask", "Remind me every Friday at 9 to pay Quillfeather", now="2026-03-02T10:18")
    run("event", "Quillfeather moved the rehearsal", now="2026-03-02T11:00")
    run("classify", "Quillfeather is my refuge", "--private")
    for now in ("2026-03-02T18:01", "2026-03-03T07:00"):
        run("tick", now=now)
    run("index")
    run("ask", "Which folder do I take to choir?", now="2026-03-03T08:00")
    run("remember", "My kite is red", now="2026-03-03T08:05")

    reached = " ".join(left(desk))
    places = "MEMORY.md SCRATCHPAD.md specialists/ dreams/2026 seeds feelings dispositions cron/ motto.txt .corrections"
    places += " inbox bulletin approvals conversation outbound-payloads recall.sqlite"
    assert [place for place in places.split() if place not in reached] == [], "the life was too thin to prove much"

    with Assistant(home) as resident:
        assert resident.search("Quillfeather choir")
        assert run("forget", "Quillfeather", "--yes", "--purge").code == 0
        assert left(desk, in_git=True) == []
        assert resident.ask("What do I do at choir?").reply.text == "Noted."
    assert earlier <= texts(desk)
    assert "kite" in desk.mind.read("MEMORY.md")
    assert run("tick", now="2026-03-04T07:00").code == 0
    assert left(desk, in_git=True) == []
    assert "descale" in run("cron", "list").out


def test_what_a_running_job_makes_of_it_goes_too(run, home, desk, monkeypatch):
    put(home, {"MEMORY.md": "- Applying to Quillfeather <!-- id:job -->\n"})
    has_read, is_erased = threading.Event(), threading.Event()

    def dream():
        mind = Mind(home)
        with mind.lock("dream"), mind.change("Dream of Marrowgate") as change:
            has_read.set()
            is_erased.wait(120)
            add_entry(change, "dreams/2026-03-02.md", Labelled("A door in Marrowgate", False, Origin.DREAM, ("job",)))

    def wait_for(mind, locks, wait=other_processes.wait_for):
        is_erased.set()
        return wait(mind, locks)

    monkeypatch.setattr(other_processes, "wait_for", wait_for)
    job = threading.Thread(target=dream)
    job.start()
    has_read.wait(120)
    result = run("forget", "Quillfeather", "--yes", "--purge")
    is_erased.set()
    job.join()
    assert "2 entries" in result.out
    assert left(desk, in_git=True) == []


def test_a_file_that_the_owner_also_wrote_is_named_and_kept(run, home, local):
    put(home, {"workspace/cv.txt": "Ten years of work"})
    local.reply = [Calls("write_file", {"path": "cv.txt", "content": "Ten years of work. Keen on mills."}), "Done."]
    run("ask", "Rewrite the file cv.txt for Quillfeather")
    assert "workspace/cv.txt (a model wrote in it" in run("forget", "Quillfeather", "--yes", "--purge").out
    assert "mills" in (home / "workspace/cv.txt").read_text()


def test_common_words_leave_the_machinery_whole(run, home, desk, local):
    run("ask", "I sleep badly, in parts", now="2026-03-02T10:00")
    run("remind", "today at 11:00 to water the ferns")
    run("tick", now="2026-03-02T11:01")
    jobs = run("cron", "list", "--json").json
    for word in ("sleep", "01:00", "parts", "desktop", "research"):
        assert run("forget", word, "--yes").code == 0
    assert run("cron", "list", "--json").json == jobs
    assert (home / "skills/research/SKILL.md").exists()
    assert "ferns" in run("inbox").out
    assert run("ask", "Hello").code == run("tick", now="2026-03-03T07:00").code == 0


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Forget that.", True),
        ("oops, forget I said that", True),
        ("Please forget Quillfeather", True),
        ("Can you forget everything you know about Ana?", True),
        ("I want you to forget that I work at the mill", True),
        ("forget it", False),
        ("Forget about it!", False),
        ("Forget the cake, let's make a pie", False),
        ("I always forget my keys", False),
        ("Don't forget that I like tea", False),
    ],
)
def test_which_messages_ask_to_forget(text, asks):
    assert asks_to_forget(text) is asks


def test_forget_that_takes_the_last_message_even_if_it_was_refused(run, desk, local):
    run("ask", "My kettle is green")
    desk.mind.state.append("history", {"text": "/private At Ombersley"})
    local.status = 500
    assert run("ask", "/private At Ombersley").code == 3
    assert "Nothing was erased" in run("ask", "forget that").out
    assert "Forgotten: 1 entry" in run("ask", "forget that", typed="y\n").out
    assert left(desk) == []
    assert "kettle" in desk.mind.read("memory/2026-03-02.md")


def test_a_fact_is_found_from_chat_in_other_words(run, home, desk):
    put(home, {"MEMORY.md": "- Works at Quillfeather\n- Works on Sundays\n"})
    run("ask", "Forget that I work at Quillfeather", typed="y\n")
    assert desk.mind.read("MEMORY.md") == "- Works on Sundays\n"
    assert left(desk) == []
