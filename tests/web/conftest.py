"""The real `web` command in a process of its own, and real Chromium."""

import json
import subprocess
import sys
from dataclasses import dataclass

import httpx2
import pytest
from playwright.sync_api import expect, sync_playwright

_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
_PATIENCE_MS = 20_000


@dataclass
class Site:
    process: subprocess.Popen
    url: str

    def __post_init__(self):
        self.origin, _, self.token = self.url.partition("/#token=")
        headers = {"Authorization": f"Bearer {self.token}"}
        self.api = httpx2.Client(base_url=f"{self.origin}/api/", headers=headers, trust_env=False, timeout=90)


@pytest.fixture
def serve(home):
    """Starts the page. The built-in jobs are taken away first, so that none changes the mind under a test."""
    started = []

    def serve(*options):
        for job in ("archive", "digest", "dream", "garden", "heartbeat", "sleep"):
            (home / f"cron/{job}.md").unlink(missing_ok=True)
        command = [sys.executable, "-m", "nightdesk", "web", "--json", "--port", "0", *(options or ["--no-open"])]
        started.append(process := subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True))
        line = process.stdout.readline()
        assert line, process.stderr.read()
        return Site(process, json.loads(line)["url"])

    yield serve
    for process in started:
        process.terminate()
        errors = process.communicate(timeout=60)[1]
        assert process.returncode == 0 and "Traceback" not in errors, errors


# Playwright runs an event loop in this thread, which must be gone before other tests start theirs.
@pytest.fixture(scope="module")
def browser(needs):
    program = needs("chromium")
    expect.set_options(timeout=_PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_OFFLINE, "--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    """Any script error, or anything that the content security policy had to stop, fails the test."""
    context = browser.new_context(reduced_motion="reduce", viewport={"width": 1000, "height": 700})
    context.set_default_timeout(_PATIENCE_MS)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda line: faults.append(line.text) if "Content Security Policy" in line.text else None)
    yield page
    context.close()
    assert faults == []
