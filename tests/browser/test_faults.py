"""The page behind a real proxy, and through failures of its server."""

import os
import shutil
import signal
import subprocess

import numpy as np
import pytest
from playwright.sync_api import expect

from dopascope import td
from dopascope_app.decks import deck
from tests.support import servers
from tests.support.browsing import set_value, settle, traces, type_value, updating

NGINX = """
daemon off;
master_process off;
pid {folder}/nginx.pid;
events {{}}
http {{
    access_log off;
    {temporary}
    upstream dopascope {{ server 127.0.0.1:{first}; server 127.0.0.1:{second}; }}
    server {{
        listen 127.0.0.1:{port};
        location /course/dopascope/ {{ proxy_pass http://dopascope/; }}
    }}
}}
"""


def assert_shows(page, **values):
    expected = td.simulate(td.Parameters(**values)).delta
    np.testing.assert_allclose(traces(page, "heatmap")[0]["z"], expected, atol=1e-4)


def test_two_servers_behind_nginx_under_a_prefix(visit, serve, require, tmp_path):
    nginx = require(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "NGINX")
    settings = {"workers": 1, "path_prefix": "/course/dopascope"}
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
    with serve(**settings) as first, serve(**settings) as second:
        port, config = servers.free_port(), tmp_path / "nginx.conf"
        config.write_text(
            NGINX.format(
                folder=tmp_path,
                temporary=temporary,
                first=first.port,
                second=second.port,
                port=port,
            )
        )
        with servers.running([nginx, "-e", "stderr", "-c", config], port) as proxy:
            base = f"{proxy.url}/course/dopascope/"
            page = visit(f"{base}?focus=heatmap&reward_probability=0.5&seed=7")
            for rate in (0.1, 0.2):
                set_value(page, "learning_rate", rate)
                assert_shows(page, learning_rate=rate, reward_probability=0.5, seed=7)
            page.click("[data-action=share]")
            expect(page.locator("#qr img")).to_be_visible()
            page.keyboard.press("Escape")
            page.get_by_role("link", name="Bees").click()
            settle(page)
            assert page.errors == []
            assert all(url.startswith((base, "data:")) for url in page.requested)


@pytest.mark.slow
def test_the_page_outlives_a_killed_worker_and_a_restart(visit, serve, tmp_path):
    with serve(workers=1) as server:
        page = visit(f"{server.url}/td?focus=heatmap&discount=0.99")
        thumb = page.locator("[data-param=learning_rate] [role=slider]").bounding_box()
        page.mouse.move(thumb["x"] + 9, thumb["y"] + 9)
        page.mouse.down()
        page.mouse.move(thumb["x"] + 30, thumb["y"] + 9)
        for worker in subprocess.check_output(
            ["ps", "-o", "pid=", "--ppid", str(server.pid)]
        ).split():
            os.kill(int(worker), signal.SIGKILL)
        with updating(page):
            page.mouse.move(thumb["x"] + 60, thumb["y"] + 9)
            page.mouse.up()
        rate = float(page.locator("[data-param=learning_rate] input").first.input_value())
        assert rate > 0.6
        assert_shows(page, learning_rate=rate, discount=0.99)

    type_value(page, "learning_rate", 0.11)
    expect(page.locator("[data-notice=server]")).to_contain_text("keeps trying")
    with serve(server.port, workers=1):
        expect(page.locator("[data-notice=server]")).to_have_count(0)
        settle(page)
        assert_shows(page, learning_rate=0.11, discount=0.99)

    # Other presets make another release, which the page meets by reloading.
    presets = tmp_path / "presets.toml"
    presets.write_text("[[preset]]\nlesson = 'td'\nname = 'New'")
    with serve(server.port, workers=1, presets=presets):
        with page.expect_event("load"):
            type_value(page, "learning_rate", 0.22)
        settle(page)
        assert_shows(page, learning_rate=0.22, discount=0.99)


def test_a_slide_whose_deck_is_in_the_address_meets_a_new_release_too(visit, site):
    slide = {"name": "Mine", "lesson": "td", "panel": "traces", "controls": ["learning_rate"]}
    page = visit(deck.read({"version": 2, "preset": [slide]}).link(site))
    held = []
    page.route("**/live/*", lambda route: held.append(route), times=1)
    type_value(page, "learning_rate", 0.22)
    page.wait_for_url(lambda address: "learning_rate=0.22" in address)
    while not held:
        page.wait_for_timeout(50)
    with page.expect_event("load"):
        held[0].fulfill(headers={"Dopascope-Release": "newer"})
    settle(page)
    assert "#slides=" in page.url
    expect(page.locator("input[name=learning_rate]:visible")).to_have_value("0.22")
