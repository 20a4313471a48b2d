"""What a person does on the page."""

from playwright.sync_api import expect


def go(page, view):
    if page.viewport_size["width"] < 700 and view not in ("Chat", "Today", "Memory", "Changes"):
        press(page, "More")
    page.get_by_role("navigation", name="Views").get_by_role("link", name=view).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(view)


def press(scope, label):
    scope.get_by_role("button", name=label, exact=True).first.click()


def follow(scope, label):
    scope.get_by_role("link", name=label, exact=True).first.click()


def say(page, text):
    expect(page.get_by_role("button", name="Send")).to_be_visible()
    page.get_by_label("Message").fill(text)
    page.get_by_label("Message").press("Enter")


def sees(page, *texts):
    for text in texts:
        expect(page.locator("main")).to_contain_text(text)


def told(page, text):
    expect(page.locator("#toasts")).to_contain_text(text)
