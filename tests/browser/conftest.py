import os
from functools import partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import browsing, servers

expect.set_options(timeout=browsing.PATIENCE_MS)
KEEP_PRIORITY = "import os; os.nice = os.sched_setscheduler = lambda *_: 0"


@pytest.fixture(scope="session")
def playwright(require):
    require(browsing.CHROMIUM, "CHROMIUM")
    with sync_playwright() as driver:
        yield driver


@pytest.fixture(scope="session")
def browser(playwright):
    with browsing.launch(playwright) as chromium:
        yield chromium


@pytest.fixture(scope="session")
def serve(tmp_path_factory):
    """`servers.dopascope` for a machine whose browsers leave no core idle.

    Work at a low priority would starve there, and reading ahead would only add to the load.
    """
    folder = tmp_path_factory.mktemp("startup")
    (folder / "sitecustomize.py").write_text(KEEP_PRIORITY)
    path = os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))
    return partial(servers.dopascope, read_ahead=False, variables={"PYTHONPATH": path})


@pytest.fixture(scope="session")
def site(serve):
    with serve() as server:
        yield server.url


@pytest.fixture
def open_offline(browser):
    """Opens a saved file. The test fails on any error, and on any request for the network."""
    errors = []
    with browser.new_context(offline=True) as context:
        browsing.prepare(context)
        context.on("weberror", lambda error: errors.append(error.error.stack))
        context.on("request", lambda sent: sent.url.startswith("http") and errors.append(sent.url))

        def open_page(path, size=browsing.PROJECTOR):
            page = context.new_page()
            page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
            page.goto(path.as_uri())
            return page

        yield open_page
    assert errors == []


@pytest.fixture
def visit(browser, site):
    """`visit("td?trials=5")` opens a page in a fresh profile, and waits for its figures.

    The test fails on any error in `page.errors`, and on any request to another origin.
    """
    pages = []

    def open_page(address, size=browsing.LAPTOP, *, draw=False, using=browser, **options):
        url = address if "://" in address else f"{site}/{address}"
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = using.new_context(viewport=viewport, has_touch=min(size) < 400, **options)
        browsing.prepare(context, draw=draw)
        page = context.new_page()
        page.errors, page.requested, page.origin = [], [], "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("request", lambda request: page.requested.append(request.url))
        pages.append(page)
        browsing.goto(page, url)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    for page in pages:
        # Chromium logs every refused request, and the page explains those itself.
        assert [error for error in page.errors if "Failed to load resource" not in error] == []
        own = (page.origin, "blob:", "data:", "about:")
        assert [url for url in page.requested if not url.startswith(own)] == []
