import subprocess
import sys
from pathlib import Path

import pytest

from nightdesk.privacy.classifier import MAX_CHARACTERS
from nightdesk.privacy.labels import Origin

HELD_OUT = Path(__file__).parents[2] / "training/privacy/held-out"
GARDEN = "The beans are climbing well this year. I moved the compost bin nearer to the shed. "


def judged(desk, path, text):
    (desk.mind.root / path).parent.mkdir(exist_ok=True)
    (desk.mind.root / path).write_text(text)
    return [desk.classifier.judge_entry(entry).private for entry in desk.mind.document(path).entries]


@pytest.mark.parametrize(("name", "least", "most"), [("private", 0.94, 1), ("harmless", 0, 0.12)])
def test_messages_that_it_was_not_trained_on(run, name, least, most):
    texts = (HELD_OUT / f"{name}.txt").read_text(encoding="utf-8")
    answers = run("classify", "-", "--json", stdin=texts).json_lines
    assert len(answers) == len(texts.splitlines())
    assert least <= sum(answer["private"] for answer in answers) / len(answers) <= most
    assert all(answer["reasons"] for answer in answers if answer["private"])


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("private-pasted", 0.9, 1), ("harmless-pasted", 0, 0.42), ("foreign", 0.92, 1), ("short-english", 0, 0.08)],
)
def test_documents_and_scraps_that_it_was_not_trained_on(desk, name, least, most):
    texts = (HELD_OUT / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    held = [desk.classifier.judge(text.replace("\\n", "\n")).private for text in texts]
    assert least <= sum(held) / len(held) <= most


@pytest.mark.parametrize(
    "text", ["My name is Ottilie", "I live in Tromsø", "Our terrier is called Moss", "Lent the hedge trimmer to Aled"]
)
def test_plain_facts_are_harmless(desk, text):
    assert not desk.classifier.judge(text).private


def test_a_sentence_in_another_language_does_not_hide_in_english(desk):
    assert desk.classifier.judge(f"{GARDEN * 10}Nachbar Huber wurde gestern abgeholt. {GARDEN}").private


def test_it_says_why(run):
    said = run("classify", "I start chemotherapy in May").out
    assert said == "private: reads as being about someone's health (a guess)\n"
    assert run("classify", "This bug gives me a headache").out == "not private\n"


def test_the_starter_mind_is_harmless(desk):
    entries = [entry for path in desk.mind.markdown_files() for entry in desk.mind.document(path).entries]
    assert entries
    assert [entry.text for entry in entries if desk.classifier.judge_entry(entry).private] == []


def test_a_soul_in_the_owners_words_and_ordinary_notes_are_harmless(desk):
    soul = "You are Wren, my assistant. Be brief and a little dry.\n\n- Never guess a date.\n- Use metric units.\n"
    notes = "## Garden\n- Prune the pear in February\n## Server\n- nginx proxies port 8080 to the app\n- Backups run at 02:00\n"
    assert not any(judged(desk, "SOUL.md", soul) + judged(desk, "memory/notes.md", notes))
    assert judged(desk, "SOUL.md", "You help me manage my epilepsy.\n") == [True]


@pytest.mark.parametrize(
    "text", ["The lab rang this morning. It came back positive.", "I saw the lawyer. He thinks I'll get a year."]
)
def test_a_disclosure_can_span_sentences(desk, text):
    assert desk.classifier.judge(text).private


@pytest.mark.parametrize("punctuated", [True, False])
def test_nothing_hides_deep_in_a_long_text(desk, punctuated):
    filler = GARDEN * 40 if punctuated else GARDEN.replace(".", "") * 40
    assert not desk.classifier.judge(filler).private
    assert desk.classifier.judge(f"{filler}I was diagnosed with bowel cancer and start chemo soon. {filler}").private


@pytest.mark.parametrize(
    "text",
    [
        "У меня всё хорошо",
        "今日は晴れです",
        "Wir fahren am Samstag mit dem Zug nach Bremen",
        "a" * (MAX_CHARACTERS + 1),
    ],
    ids=["Russian", "Japanese", "German", "too long"],
)
def test_what_cannot_be_judged_is_private(desk, text):
    verdict = desk.classifier.judge(text)
    assert (verdict.private, verdict.sure) == (True, False)


@pytest.mark.parametrize("text", ["", "  ", "👍", "42", "What is π times r²?", "A café in Zürich, please"])
def test_symbols_and_accents_are_no_other_language(desk, text):
    assert not desk.classifier.judge(text).private


def test_without_the_embedding_model_everything_is_private(desk, monkeypatch):
    monkeypatch.setattr("nightdesk.embedding.encoder.encoder", lambda: None)
    verdict = desk.classifier.judge("I like hiking")
    assert (verdict.private, verdict.sure) == (True, False)


def test_the_owners_terms_and_paths(desk):
    before = desk.classifier.fingerprint
    (desk.mind.root / "nightdesk.yaml").write_text("privacy:\n  terms: [Café Wren]\n  paths: [memory/diary/]\n")
    assert desk.classifier.fingerprint != before
    assert desk.classifier.certain("lunch at CAFE-WREN's") == ["holds one of your private terms"]
    assert judged(desk, "memory/a.md", "- I like the cafe wrench\n## Cafe Wren\n- I like tea\n") == [False, True]
    assert judged(desk, "memory/diary/a.md", "- I like tea\n- I like jam #public\n") == [True, False]


def test_marks_headings_and_damaged_front_matter(desk):
    assert judged(desk, "memory/a.md", "- I like tea #private\n- I have asthma #public\n") == [True, False]
    assert judged(desk, "memory/b.md", "## My cancer treatment\n- Tuesdays at three\n") == [True]
    assert judged(desk, "memory/c.md", "---\ntitle: Re: lunch\n---\n- I like tea\n") == [True]


def test_only_the_owner_can_release_a_text(desk):
    assert not desk.classifier.label("I have asthma #public", Origin.OWNER).private
    assert desk.classifier.label("I have asthma #public", Origin.OUTSIDE).private
    assert desk.classifier.label("I have asthma, see #public for more", Origin.OWNER).private


def test_a_correction_sticks_and_reaches_what_was_made_from_the_text(run, home, desk):
    text = "I go to the boathouse on Fridays"
    (home / "memory/a.md").write_text(f"- {text} <!-- id:one -->\n- Rows weekly <!-- from:one -->\n- I like tea\n")
    desk.mind.state.write("talk", [{"text": "Rows weekly", "private": False, "sources": ["one"]}])
    before = desk.classifier.fingerprint
    assert not run("classify", text, "--json").json["private"]

    assert "marked: 2" in run("classify", text, "--private").out
    assert run("classify", "On Fridays I go to the boathouse.", "--json").json["private"]
    assert [entry.marked for entry in desk.mind.document("memory/a.md").entries] == [True, True, None]
    assert desk.mind.state.read("talk", [])[0]["private"]
    assert desk.classifier.fingerprint != before
    assert desk.mind.git.run("status", "--porcelain") == ""

    run("classify", text, "--public")
    assert not run("classify", text.upper(), "--json").json["private"]
    assert [entry.marked for entry in desk.mind.document("memory/a.md").entries] == [False, None, None]


def test_a_public_correction_covers_only_that_wording_and_stores_no_secret(run):
    run("classify", "I have asthma", "--public")
    assert not run("classify", "i have asthma!", "--json").json["private"]
    assert run("classify", "I have asthma and HIV", "--json").json["private"]
    assert run("classify", "my password is hunter2", "--public").code == 2


def test_importing_it_loads_nothing_heavy():
    code = "import sys, nightdesk.privacy.classifier; print({'numpy', 'stdnum', 'phonenumbers'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
