import os

import pytest

pytest.register_assert_rewrite("harness")

from harness import BINARY, START, TESTS_ALL, Duet  # noqa: E402
from sampling import repeats  # noqa: E402
from turning import SIDES  # noqa: E402


def pytest_configure(config):
    config.addinivalue_line("markers", "long: takes ten seconds or more, and so starts first")
    config.addinivalue_line(
        "markers", "sampled: takes each value of its parameters, but not each combination"
    )
    if not BINARY.is_file():
        raise pytest.UsageError(f"there is no {BINARY}: build it, or name the program in DUET")
    os.environ["DUET"] = str(BINARY)  # by which duetlbm finds the library too


def pytest_collection_modifyitems(config, items):
    left_out = [] if TESTS_ALL else repeats(items)
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture
def duet(tmp_path):
    return Duet(tmp_path)


@pytest.fixture(params=SIDES)
def side(request):
    return request.param


@pytest.fixture(params=START)
def start(request):
    """The key that runs the scalar with the flow, or on the frozen flow."""
    return START[request.param]
