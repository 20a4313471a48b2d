"""Verdicts, undo, colliding edits, the graph and the phone's width, in a browser."""

from playwright.sync_api import expect

from browsing import follow, go, press, sees, told
from living import text

SAID = [
    "My sister Ines lives in Porto.",
    "I am allergic to walnuts.",
    "I work at Halden Labs.",
    "My brother Jonas is a vet.",
    "I drive a blue Volvo.",
    "I play the cello.",
    "I live in Bremen.",
]


def log(home, day, lines):
    (home / f"memory/{day}.md").write_text("".join(f"- 09:{n:02} you: {line}\n" for n, line in enumerate(lines)))


def card(page, words):
    return page.locator(".proposal", has_text=words)


def test_verdicts_keep_the_list_and_a_night_is_undone_after_them(page, serve, home, run):
    (home / "MEMORY.md").write_text("## Home\n- I live in Kassel. <!-- id:kassel since:2025-01-05 -->\n")
    log(home, "2026-03-01", [*SAID[:-1], "I moved to Bremen, so I live in Bremen now."])
    run("garden")
    waiting = len(run("review", "--json").json["items"])
    assert waiting > 6
    page.goto(serve().url)
    go(page, "Changes")
    press(page, "Show more")
    press(card(page, "cello"), "Reword")
    page.get_by_label("New wording").fill("I play the viola")
    press(card(page, "walnuts"), "Accept")
    expect(page.locator(".proposal")).to_have_count(waiting - 1)
    expect(page.get_by_label("New wording")).to_have_value("I play the viola")
    question = card(page, "Does the first replace the second?")
    press(question, "Accept archive the second")
    expect(question).to_have_count(0)
    press(page, "Undo")
    press(question, "Accept archive the second")
    expect(question).to_have_count(0)

    page.get_by_label("New wording").fill("I play the viola. #private")
    press(page, "Save")
    told(page, "as “I play the viola.”")
    assert "- I play the viola. #private <!--" in text(home, "MEMORY.md")
    page.set_viewport_size({"width": 360, "height": 700})
    sees(page, "In place of")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    press(card(page, "In place of"), "Reject remove it for good, and bring back what it replaced")
    told(page, "Brought back “I live in Kassel.”")

    night = next(c["commit"] for c in run("log", "--json").json["commits"] if c["subject"].startswith("Garden"))
    assert run("undo", night).err.count("`undo ") >= 2
    page.get_by_text("Garden the new log lines").click()
    press(page, "Undo this change")
    expect(page.get_by_role("dialog")).to_contain_text("verdicts that you gave")
    press(page, "Undo it all")
    sees(page, "Nothing waits for you")
    assert [line[:19] for line in text(home, "MEMORY.md").splitlines() if line[:1] == "-"] == ["- I live in Kassel."]


def test_a_large_undo_asks_first_and_a_collision_leaves_two_facts(page, serve, home, run):
    for day in range(1, 32):
        log(home, f"2026-01-{day:02}", [f"It rained on day {day}."])
    run("log")
    site = serve()
    page.goto(site.url)
    go(page, "Changes")
    follow(page, "Everything")
    page.get_by_text("by hand").last.click()
    page.get_by_text("memory/2026-01-07.md").click()
    sees(page, "It rained on day 7.")
    press(page, "Undo this change")
    expect(page.get_by_role("dialog")).to_contain_text("31 days of logs, 1 Jan to 31 Jan")
    page.keyboard.press("Enter")  # the harmless button has the focus
    expect(page.get_by_role("dialog")).to_have_count(0)
    log(home, "2026-01-09", ["It snowed."])
    press(page, "Undo this change")
    press(page, "Undo it all")
    page.locator("#toasts").get_by_role("link", name="Change").click()  # the edit that is in the way
    sees(page, "It snowed.")
    assert "rained" in text(home, "memory/2026-01-07.md")

    (home / "MEMORY.md").write_text("- Tea at four. <!-- id:tea -->\n")
    page.goto(f"{site.origin}/#edit?path=MEMORY.md")
    page.get_by_label("MEMORY.md").fill("- Tea at five. <!-- id:tea -->\n")
    (home / "MEMORY.md").write_text("- Tea at three. <!-- id:tea -->\n")
    press(page, "Save")
    sees(page, "Both versions are saved")
    go(page, "Memory")
    follow(page, "Trace line 2")
    expect(page.locator(".traced")).to_contain_text("Tea at five.")
    press(page, "Remove")
    told(page, "Removed")
    assert text(home, "MEMORY.md") == "- Tea at three. <!-- id:tea -->\n"


_TOO_SMALL = """() => {
  const shown = (node) => node.checkVisibility() && !node.closest(".unseen, #skip");
  const controls = [...document.querySelectorAll("button, .button, select, summary, .check, nav a, input:not([type=checkbox])")];
  const labels = [...document.querySelectorAll("body *")].filter((node) => [...node.childNodes].some((child) => child.data?.trim()));
  return [
    ...controls.filter(shown).filter((node) => Math.min(node.offsetWidth, node.offsetHeight) < 44),
    ...labels.filter(shown).filter((node) => parseFloat(getComputedStyle(node).fontSize) < 12),
  ].map((node) => node.outerHTML.slice(0, 90));
}"""


def test_on_a_phone_all_is_large_enough_and_the_graph_leads_to_the_lines(page, serve, home, run):
    chatter = ["Wendeline wants the trailer back", "BIG day, npm ERR! all morning", "show it in Celsius", "rang tilda"]
    log(home, "2026-03-01", [*SAID[:2], *chatter])
    run("garden")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(serve().url)
    for view in ("Chat", "Today", "Memory", "Changes", "Dreams", "Plots", "Outbound", "Upkeep", "Graph"):
        go(page, view)
        assert page.evaluate(_TOO_SMALL) == [], view
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view
    expect(page.locator(".graph text")).to_have_text(["me", "Ines", "Porto", "Wendeline"])
    page.get_by_label("Find a name").fill("Tilda")
    page.keyboard.press("Enter")
    expect(page.get_by_role("region", name="Where it is named")).to_contain_text("rang tilda")
    follow(page, "Whole graph")
    follow(page, "Wendeline")
    expect(page.get_by_role("region", name="Where it is named")).to_contain_text("wants the trailer back")
    expect(page.locator(".graph path")).to_have_count(1)

    press(page, "More")
    press(page, "Theme: system")
    press(page, "Theme: light")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    assert page.evaluate(_TOO_SMALL) == []
