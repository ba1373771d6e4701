"""Which of its combinations of parameters a test marked `sampled` takes, unless DUET_TEST_ALL is set."""

import zlib
from collections import defaultdict

AXES = {"left": "x", "right": "x", "bottom": "y", "top": "y"}


def traits(item):
    """Each value of each parameter must be tried, but one side stands for its axis."""
    return {
        (name, AXES[value] if name == "side" else repr(value)) for name, value in item.callspec.params.items()
    }


def repeats_among(name, items):
    start = zlib.crc32(name.encode()) % len(items)  # so that tests differ in the sides that they take
    rest = items[start:] + items[:start]
    untried = set().union(*map(traits, items))
    while untried:
        gains = [len(traits(item) & untried) for item in rest]
        untried -= traits(rest.pop(gains.index(max(gains))))
    return rest


def repeats(items):
    tests = defaultdict(list)
    for item in items:
        if item.get_closest_marker("sampled"):
            tests[item.nodeid.partition("[")[0]].append(item)
    return [item for name, group in tests.items() for item in repeats_among(name, group)]
