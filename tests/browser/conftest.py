import os

import pytest

from tests.browser import harness


@pytest.fixture(scope="module")
def browser():
    if not harness.CHROMIUM:
        if os.environ.get("DESIGNLAB_REQUIRE_BROWSER"):
            pytest.fail("The browser tests are required, but there is no Chromium on the PATH.")
        pytest.skip("no Chromium or Chrome on the PATH")
    with harness.chromium() as running:
        yield running
