"""The privacy switch, Reword and Remove on each fact, in a browser."""

from playwright.sync_api import expect

from browsing import go, press, told
from living import text


def reword(fact, page, wording):
    press(fact, "Reword")
    page.get_by_label("New wording").fill(wording)
    press(page, "Save")
    expect(page.locator(".entry .prose p", has_text=wording)).to_be_visible()


def test_each_fact_shows_its_verdict_and_is_switched_reworded_and_removed_in_the_list(page, serve, home):
    (home / "memory/2026-03-01.md").write_text("- 09:00 you: The shed door is blue. <!-- id:2026-03-01#said -->\n")
    (home / "MEMORY.md").write_text(
        "- The shed door is blue. <!-- id:door from:2026-03-01#said -->\n"
        "- I start chemotherapy in May.\n"
        "- The hose hangs by the gate. #private <!-- id:hose -->\n"
    )
    site = serve()
    page.goto(site.url)
    go(page, "Changes")
    press(page.locator(".proposal", has_text="hose"), "Accept release it")
    told(page, "Released “The hose")

    go(page, "Memory")
    door, chemo, hose = (page.locator(".entry").nth(at) for at in range(3))
    expect(chemo).to_contain_text("private (a guess)reads as being about someone's health")
    reword(chemo, page, "I start chemotherapy in June.")
    assert "June. #private" not in text(home, "MEMORY.md")
    press(chemo, "Not private")
    expect(chemo.locator(".tag")).to_have_count(0)
    reword(chemo, page, "I start chemotherapy in July.")
    assert "July. #public" in text(home, "MEMORY.md")

    press(door, "Keep private")
    told(page, "1 log line")
    expect(door.locator(".tag")).to_have_text("private")
    assert "#private" in text(home, "memory/2026-03-01.md")
    (home / "MEMORY.md").write_text(text(home, "MEMORY.md").replace("blue. #private", "blue."))
    page.reload()
    expect(door).to_contain_text("made from private text")

    press(hose, "Remove")
    expect(page.locator(".entry")).to_have_count(2)
    assert site.api.post("memory/mark", json={"path": "MEMORY.md", "ref": "door"}).status_code == 400
    assert "blue. #public" not in text(home, "MEMORY.md")
