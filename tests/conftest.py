import os

import pytest
from hypothesis import settings

from dopascope import theories
from dopascope.theories import own
from dopascope_app import course
from dopascope_app.processes import tune_process
from tests.support.live import decode

tune_process()
course.load()  # Before any test defines a theory, which a lesson would be built with.
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def client():
    from dopascope_app.server import create_app

    return create_app().test_client()


@pytest.fixture(scope="session")
def live(client):
    """`live("td?focus=surface")` is that live response, decoded."""

    def get(address):
        response = client.get(f"/live/{address}")
        while response.status_code == 503 and "still being computed" in response.text:
            response = client.get(f"/live/{address}")
        assert response.status_code == 200, response.text
        return decode(response.data)

    return get


@pytest.fixture(scope="session")
def require():
    """Skip loudly without a program that a test needs. Under CI that is a failure."""

    def check(found, name):
        if not found:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} IS NOT INSTALLED")
        return found

    return check


@pytest.fixture(autouse=True)
def _no_theory_outlives_its_test():
    before = theories.registered()
    yield
    for name in list(own.SOURCES):
        own.forget(name)
    for key in theories.registered().keys() - before.keys():
        theories.unregister(key)
