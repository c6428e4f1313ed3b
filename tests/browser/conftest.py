"""Chromium against a live server. A script error, a 500 or a breach of the content security policy fails a test."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.console.fixtures import add_fact, provider, wrong  # noqa: F401

AXE = Path(__file__).parent / "vendor/axe.min.js"
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))  # Else Playwright's own.


@pytest.fixture
def visit(browser, live_server, transactional_db, client):
    """`visit(user, "/queue")` gives a page in a browser of that user's own. Options go to its context."""
    contexts, faults = [], []

    def open_page(user, path="/", **options):
        context = browser.new_context(base_url=live_server.url, **{"locale": "en-GB", **options})
        context.set_default_timeout(20_000)
        contexts.append(context)
        if user:
            client.cookies.clear()
            client.force_login(user)
            context.add_cookies([{"name": "sessionid", "value": client.session.session_key, "url": live_server.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("response", lambda reply: reply.status == 500 and faults.append(f"500 from {reply.url}"))
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def serious_faults():
    """`serious_faults(page)` lists what axe-core finds serious or critical."""
    source = AXE.read_text("utf-8")

    def run(page, within="html"):
        page.evaluate(source)
        found = page.evaluate("within => axe.run(within, {resultTypes: ['violations']})", within)["violations"]
        serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
        return [(fault["id"], node["html"][:120]) for fault in serious for node in fault["nodes"][:3]]

    return run
