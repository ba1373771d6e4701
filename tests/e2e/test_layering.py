"""The code keeps the shape that docs/architecture.md describes."""

import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from harness import ROOT

LAYERS = re.search(r"set\(DUET_LAYERS ([^)]*)\)", (ROOT / "CMakeLists.txt").read_text())[1].split()
SOURCES = {
    path.relative_to(ROOT).as_posix(): path.read_text()
    for folder in ("include", "kernels", "src")
    for path in sorted((ROOT / folder).rglob("*"))
    if path.suffix in (".c", ".h", ".cu", ".cuh")
}
MODELS = sorted(path.parent.name for path in ROOT.glob("src/models/*/model.c"))


def includes(path):
    for name in re.findall(r'^#include "(.*)"', SOURCES[path], re.M):
        yield next(place + name for place in ("src/", "", "include/") if place + name in SOURCES)


def layer(path):
    return (
        -1
        if path.startswith("include/")
        else next(i for i, name in enumerate(LAYERS) if path.startswith(name + "/"))
    )


def assert_no_cycle(part_of):
    uses = defaultdict(set)
    for path in SOURCES:
        uses[part_of(path)] |= {part_of(other) for other in includes(path)} - {part_of(path)}
    assert len(list(TopologicalSorter(uses).static_order())) > len(LAYERS)


def test_a_folder_uses_only_those_below_it():
    assert [(path, other) for path in SOURCES for other in includes(path) if layer(other) > layer(path)] == []


def test_the_manual_lists_the_folders_in_that_order():
    listed = re.findall(r"^\| `(src/\w+|kernels)/` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
    assert listed == LAYERS[::-1]


def test_folders_form_no_cycle():
    assert_no_cycle(lambda path: "/".join(path.split("/")[:-1][: 3 if path.startswith("src/") else 2]))


def test_files_form_no_cycle():
    assert_no_cycle(lambda path: path)


def test_the_simulation_knows_no_result_folder_and_no_signal():
    assert LAYERS.index("src/sim") < LAYERS.index("src/store")
    own = range(LAYERS.index("src/problem"), LAYERS.index("src/sim") + 1)
    outside = r"<(signal|unistd|fcntl|dirent|hdf5)\.h>|\b(fopen|printf|fprintf|puts|exit|getenv)\("
    assert [path for path, text in SOURCES.items() if layer(path) in own and re.search(outside, text)] == []


def test_each_model_has_one_row_in_the_registry():
    assert sorted(re.findall(r"ROW\(duet_(\w+)_model\)", SOURCES["src/models/registry.c"])) == MODELS


@pytest.mark.parametrize("model", [name for name in MODELS if name != "flow"])
def test_a_model_is_named_nowhere_else(model):
    """Every case has a flow. `scalar` and `reactions` are also words for what the kernels compute, so only
    their keys count."""
    own = "".join(text for path, text in SOURCES.items() if path.startswith(f"src/models/{model}/"))
    group = re.search(r'keys\[\w*\] = \{\s*\{"(\w+)"', own)[1]
    names = rf'"[^"\n]*\b{group}\.[a-z]|duet_{model}_(of|model|settings)\b'
    if model not in ("scalar", "reactions"):
        names += f"|{model}|{group}"
    homes = ("src/models/", "src/validate/", "kernels/physics/", "kernels/variants.h", "src/store/migrate.c")
    for path, text in SOURCES.items():
        if not path.startswith(homes):
            assert not re.search(names, re.sub(r"#include .*", "", text)), path
        if not path.startswith((f"src/models/{model}/", "src/validate/")):
            assert not [other for other in includes(path) if other.startswith(f"src/models/{model}/")], path


def test_traversals_know_no_variant_and_no_job_by_name():
    names = re.findall(r"ROW\((DUET_\w+),", SOURCES["kernels/variants.h"] + SOURCES["kernels/jobs.h"])
    assert len(names) > 10
    for path, text in SOURCES.items():
        if path.startswith(("kernels/cpu/", "kernels/cuda/", "src/ranks/")):
            assert [name for name in names if re.search(rf"\b{name}\b", text)] == [], path


def test_a_kernel_takes_only_a_frame_counter():
    kernels = [
        found for text in SOURCES.values() for found in re.findall(r"__global__[^{]*\((.*)\) \{", text)
    ]
    assert len(kernels) > 5 and set(kernels) <= {"uint64_t", "uint64_t frame"}


def test_a_type_means_one_thing():
    homes = defaultdict(set)
    for path, text in SOURCES.items():
        for name in re.findall(r"^(?:typedef enum .*)?\} (duet_\w+);", text, re.M):
            homes[name].add(path)
    assert len(homes) > 100 and {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
