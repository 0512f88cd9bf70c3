import pytest
from playwright.sync_api import sync_playwright

from tests.support import browsing, servers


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
def site():
    # The browsers leave no core idle, and each preset that they open would keep one busy.
    with servers.dopascope(read_ahead=False) as server:
        yield server.url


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
        page = context.new_page()
        page.set_default_timeout(30_000)
        page.add_init_script(browsing.SHORTHANDS)
        if not draw:
            page.add_init_script(browsing.STUB_DRAW_CALLS)
        page.errors, page.requested, page.origin = [], [], "/".join(url.split("/")[:3])
        page.on("pageerror", lambda error: page.errors.append(error.stack))
        page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
        page.on("request", lambda request: page.requested.append(request.url))
        pages.append(page)
        page.goto(url)
        browsing.settle(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    for page in pages:
        # Chromium logs every refused request, and the page explains those itself.
        assert [error for error in page.errors if "Failed to load resource" not in error] == []
        own = (page.origin, "blob:", "data:", "about:")
        assert [url for url in page.requested if not url.startswith(own)] == []
