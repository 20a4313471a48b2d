"""Forget takes what it should and no more: other facts, stamps and unticked entries stay, as private as they were."""

import json

import pytest

from forgetting import left, put
from nightdesk.forget.messages import divide, is_about_the_rest
from nightdesk.forget.target import Target
from nightdesk.store.documents import parse

LOG = "memory/2026-03-01.md"
SAID = "2026-03-01#said"
MESSAGE = {
    LOG: f"- 09:00 you: I sing with Quillfeather and my kettle is green <!-- id:{SAID} -->\n"
    f"- 09:01 nightdesk: Enjoy Marrowgate <!-- from:{SAID} -->\n",
    "MEMORY.md": f"- Sings with Quillfeather <!-- id:sings from:{SAID} -->\n"
    f"- My kettle is green <!-- id:kettle from:{SAID} -->\n",
}


def facts(desk):
    return [entry.text for entry in desk.mind.document("MEMORY.md").entries]


@pytest.mark.parametrize(
    ("message", "fact", "stays"),
    [
        ("My aunt Ida keeps bees and I drive a Skoda", "Drives a Skoda", True),
        ("Ida lives in Ghent and Joost in Delft", "Joost lives in Delft", True),
        ("My aunt is Ida, my cat is called Pim", "The cat is called Pim", True),
        ("I work for Ida and live in Ghent", "Lives in Ghent", True),
        ("I rang Ida. My cat is Pim and he hates baths.", "Pim hates baths", True),
        ("My aunt Ida keeps bees and sells honey", "My aunt sells honey", False),
        ("Ida is my aunt. I like tea. She has gout.", "Has a relative with gout", False),
        ("Ida, my oldest school friend, has gout", "My oldest school friend has gout", False),
        ("I applied to Ida, a publisher in Ghent", "Applied to a publisher in Ghent", False),
        ("I applied to Ida and I like tea", "Is looking for a new job", False),
    ],
)
def test_another_fact_is_told_from_the_same_one_in_other_words(message, fact, stays):
    assert is_about_the_rest(fact, divide(message, "Ida", Target("Ida").is_in)) is stays


@pytest.mark.parametrize("flags", [[], ["--purge"]])
def test_the_other_facts_of_a_message_stay_and_say_why_they_have_no_source(run, home, desk, flags):
    put(home, MESSAGE)
    assert "Stays: MEMORY.md:2  My kettle is green" in run("forget", "Quillfeather", "--yes", *flags).err
    assert run("forget", "--purge", "--yes").code == 0
    assert facts(desk) == ["My kettle is green"] and left(desk, in_git=True) == []
    assert str(desk.mind.document("MEMORY.md").entries[0].date) == "2026-03-01"
    assert "forgotten at your request" in run("why", "kettle").out


def test_the_gardeners_other_facts_stay_but_forget_that_takes_them_all(run, desk, local):
    run("ask", "My sister Quillfeather lives in Ghent. My cat is called Pim.")
    run("garden")
    assert "Pim" in run("ask", "forget that", typed="no\n").err.partition("MEMORY.md")[2].partition("Stays")[0]
    run("ask", "forget about Quillfeather", typed="yes\n")
    assert len(facts(desk)) == 1 and "Pim" in facts(desk)[0] and left(desk) == []


def test_the_article_before_a_thing_need_not_be_the_one_that_was_said(run, desk):
    run("remember", "I ordered a theremin")
    run("ask", "forget about the theremin", typed="yes\n")
    assert facts(desk) == []


def test_a_message_that_goes_for_its_facts_sake_leaves_its_other_facts(run, home, desk):
    put(home, MESSAGE | {LOG: MESSAGE[LOG].replace("Quillfeather", "the Ombersley lot")})
    run("forget", "Quillfeather", "--yes")
    assert facts(desk) == ["My kettle is green"] and left(desk) == []


@pytest.mark.parametrize(
    ("files", "by_owner"),
    [
        ({LOG: MESSAGE[LOG].replace("green", "green #private")}, True),
        ({"nightdesk.yaml": f"privacy:\n  paths: [{LOG}]\n"}, True),
        ({LOG: MESSAGE[LOG].replace("I sing with", "I was diagnosed with epilepsy at")}, False),
    ],
)
def test_a_fact_keeps_the_label_that_it_had_from_its_source(run, home, desk, files, by_owner):
    put(home, MESSAGE | files)
    run("forget", "Quillfeather", "--yes")
    (fact,) = desk.mind.document("MEMORY.md").entries
    verdict = desk.classifier.judge_entry(fact)
    assert verdict.private and verdict.guessed is not by_owner


def test_a_reply_goes_only_if_its_model_saw_the_text(run, desk, local, cloud, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_CLOUD", "auto")
    local.reply, cloud.reply = ["Noted.", "Think of Marrowgate."], ["By pumping water."]
    run("ask", "I am leaving Quillfeather #private")
    run("ask", "/cloud Explain how a canal lock works")
    run("ask", "/local Name a calm colour")
    run("forget", "Quillfeather", "--yes")
    assert "pumping water" in desk.mind.read("memory/2026-03-02.md") and left(desk) == []


def test_a_year_in_a_stamp_is_not_something_said(run, home, desk, local):
    run("ask", "My kettle is green", now="2026-03-01T09:00")
    run("remind", "on 20 March at 9 to descale it")
    run("tick", now="2026-03-02T07:00")
    stamped = "---\ncreated: 2026-01-05\n---\n## 2026-01-05\n- 2026-01-05 08:10 Fed the cat\n- Ferns <!-- seen 2026-01-06 -->\n"
    said = "- We marry in 2026\n- The lease ends on 2026-09-30\n"
    put(home, {"memory/2026-01-05-cat.md": stamped, "memory/plans.md": said, "workspace/a.json": '{"b": "2026-09-30"}'})
    listed = run("forget", "2026", "--dry-run", "--purge", "--json").json["matches"]
    found = [(match["path"], match["line"]) for match in listed if match["path"] != "memory/2026-03-02.md"]
    assert found == [("memory/plans.md", 1), ("memory/plans.md", 2), ("workspace/a.json", 1)]
    (match,) = run("forget", "2026-01-05", "--dry-run", "--json").json["matches"]
    assert "Fed the cat" in match["text"]


@pytest.mark.parametrize(
    ("command", "typed"),
    [
        (["forget", "Quillfeather"], "9\n1-2\n2\nyes\n"),
        (["ask", "forget about Quillfeather"], "1\nyes\n"),
        (["forget", "Quillfeather", "--yes", "--keep", "1"], None),
        (["forget", "Quillfeather", "--yes", "--purge", "--keep", "MEMORY.md:1"], None),
    ],
)
def test_an_unticked_entry_stays_and_survives_a_purge(run, home, desk, command, typed):
    put(home, MESSAGE)
    assert run(*command, typed=typed).code == 0
    assert run("forget", "--purge", "--yes").code == 0
    assert facts(desk) == ["Sings with Quillfeather", "My kettle is green"]
    assert left(desk, ("marrowgate", "i sing with"), in_git=True) == []
    run("forget", "Quillfeather", "--yes")
    assert facts(desk) == ["My kettle is green"]


def test_files_and_lines_can_be_unticked(run, home, desk):
    job = f"---\nat: 2026-04-01 09:00\n---\nRing Quillfeather <!-- from:{SAID} -->\n"
    put(home, MESSAGE | {"cron/ring.md": job, "workspace/a.txt": "Quillfeather one\nQuillfeather two\n"})
    refused = run("forget", "Quillfeather", "--yes", "--keep", "MEMORY.md:2")
    assert refused.code == 2 and "not in the list" in refused.err and len(facts(desk)) == 2
    run("forget", "Quillfeather", "--yes", "--keep", "cron/ring.md", "--keep", "workspace/a.txt:2")
    run("forget", "--purge", "--yes")
    assert "Ring Quillfeather" in run("cron", "list").out
    assert desk.mind.read("workspace/a.txt") == "Quillfeather two\n"


def test_what_a_cut_label_covered_stays_private_now_and_in_history(run, home, desk):
    notes = {
        "memory/a.md": "---\ntags: [quillfeather, private]\n---\n- Ferns\n",
        "memory/b.markdown": "Ferns\n\n#quillfeather #private\n",
        "memory/c.md": "## Open\n- Moss\n## Shut\n#quillfeather #private\n\n- Ferns\n",
    }
    others = {
        "workspace/d.txt": "Quillfeather #private\n\nFerns\n",
        "workspace/e.csv": "name,note\nQuillfeather,#private\nFerns,green\n",
        "workspace/f.html": "<p>Ferns</p>\n<p>Quillfeather #private</p>\n",
        "workspace/g.json": '{"a": "Quillfeather #private", "b": "Ferns"}',
    }
    put(home, notes | others)
    desk.mind.commit_hand_edits()
    desk.mind.git.run("tag", "then")
    run("forget", "Quillfeather", "--yes", "--purge")
    assert left(desk, in_git=True) == []
    for commit in ("then", "HEAD"):
        texts = {path: desk.mind.git.show(commit, path).decode() for path in notes | others}
        marks = [(entry.text, entry.marked) for path in notes for entry in parse(path, texts[path]).entries]
        assert marks.count(("Ferns", True)) == 3 and ("Moss", None) in marks
        assert all("Ferns" in texts[path] and "#private" in texts[path] for path in others)
        assert json.loads(texts["workspace/g.json"])["b"] == "Ferns"
    assert all(hit.text.private for hit in desk.recall.search("Ferns", 20) if "Ferns" in hit.entry.text)


def test_a_file_that_stays_keeps_the_label_in_its_record(run, home, desk):
    record = f"- workspace/cv.txt #private <!-- id:cv author:assistant from:{SAID} -->\n"
    put(home, MESSAGE | {"memory/self/files-written.md": record, "workspace/cv.txt": "Keen on ferns"})
    run("forget", "Quillfeather", "--yes", "--purge")
    assert [hit.text.private for hit in desk.recall.whole_note("workspace/cv.txt")] == [True]
