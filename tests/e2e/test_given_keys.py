"""What a case says is kept, and what it leaves out is not guessed."""

import json
import re

import h5py
import pytest
from harness import assert_close, assert_same_bits

import duetlbm

TIGHT = {
    "lattice.size": [4, 12],
    "flow.viscosity": 0.1,
    "flow.acceleration": [1e-5, 0],
    "medium.permeability": 1,
    "boundaries.bottom": "wall",
    "run.steps": 50,
}


def test_given_magic_is_kept_under_strong_drag(duet):
    chosen = duet.run(TIGHT, output="chosen")
    assert b"magic =" not in chosen.read("case")
    assert_same_bits(duet.run(TIGHT | {"flow.magic": "3/8"}, output="same"), chosen)
    given = duet.run(TIGHT | {"flow.magic": "3/16"})
    assert given.final["mean_ux"] != chosen.final["mean_ux"]
    assert_same_bits(duet.run(given.read("case").decode(), output="again"), given)


@pytest.mark.parametrize("given", [{"flow.magic": 0.1875}, {"flow.collision": "trt"}])
def test_given_scheme_is_another_case_than_a_chosen_one(duet, given):
    ((key, value),) = given.items()
    duet.run(TIGHT)
    assert f"this one has {key} = {value}" in duet.refuse(TIGHT | given)
    duet.run(TIGHT | given, "--overwrite")
    assert f"it has {key} = {value}" in duet.refuse(TIGHT)


POST = {
    "lattice.size": [24, 12],
    "lattice.dx": 1e-4,
    "flow.viscosity": 1e-6,
    "geometry.shapes": [{"name": "post", "circle": [8e-4, 5e-4, 2.2e-4]}],
    "boundaries.left": {"velocity": [1e-3, 0]},
    "boundaries.right": {"pressure": 0},
    "probes": [{"name": "p", "at": [3e-4, 6e-4]}],
    "run.steps": 60,
    "output.series_every": 10,
}
WATER = POST | {"flow.density": 1000}


def pressure_label(path):
    with h5py.File(path) as file:
        labels = file["pressure"].attrs["units"], file["pressure"].attrs["long_name"]
    return tuple(text.decode() if isinstance(text, bytes) else text for text in labels)


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"boundaries.left": {"pressure": 0.01}}, "boundaries.left.pressure"),
        ({"boundaries.right": {"pressure": 101325}}, "boundaries.right.pressure"),
        ({"boundaries.right": {"pressure": "1e-3 * sin(t)"}}, "boundaries.right.pressure"),
        (
            {"boundaries.right": [{"to": 6e-4, "pressure": 0}, {"from": 6e-4, "pressure": 1e-3}]},
            "boundaries.right",
        ),
        ({"flow.initial_pressure": "x"}, "flow.initial_pressure"),
        ({"second_fluid.surface_tension": 1e-5}, "second_fluid"),
    ],
)
def test_density_is_required_where_it_matters(duet, change, place):
    message = duet.refuse(POST | change)
    assert place in message and "needs flow.density" in message and "1000 for water" in message
    duet.check(WATER | change)


@pytest.mark.parametrize("outlet", [{"pressure": 0}, "outflow"])
def test_density_only_scales_where_it_is_not_required(duet, outlet):
    change = {"boundaries.right": outlet, "flow.initial_pressure": 0}
    bare, water = duet.run(POST | change), duet.run(WATER | change, output="water")
    assert_close(water.last("ux"), bare.last("ux"), absolute=1e-9)
    for column in "p.pressure", "post.force_x", "post.torque", "mass":
        assert_close(water.final[column], 1000 * bare.final[column], rel=1e-5)


@pytest.mark.parametrize("given", [{}, {"flow.density": 1}])
def test_outputs_say_whether_they_are_per_density(duet, given):
    label = ("Pa", "gauge pressure") if given else ("m^2/s^2", "gauge pressure per density")
    result = duet.run(POST | given)
    again = duet.run(result.read("case").decode(), output="again")
    assert_same_bits(again, result)
    duet.command("export", "out", "--output", "whole.h5")
    for path in "out/result.h5", "again/result.h5", "whole.h5":
        assert pressure_label(duet.directory / path) == label
        assert duetlbm.open(duet.directory / path).pressure.units == label[0]
        assert duetlbm.series(duet.directory / path).attrs["per_density"] == (not given)
        assert ("per_density" in json.loads(duet.command("info", path, "--json").stdout)) == (not given)
    assert result.summary.get("per_density", False) == (not given)
    assert ("mass are per density" in duet.command("info", "out").stdout) == (not given)
    duet.command("report", "out", "--output", "page.html")
    # A picture's base64 may hold any three letters.
    page = re.sub(r"base64,[\w+/=]+", "", (duet.directory / "page.html").read_text())
    for units in "m²/s²", "m³/s²", "m⁴/s²", "Forces, per density":
        assert (units in page) == (not given)
    assert ("N/m" in page) == ("kg/m" in page) == bool(given)


def test_density_of_one_resumes_a_result_without_one(duet):
    duet.run(POST)
    longer = POST | {"flow.density": 1, "run.steps": 80}
    resumed = duet.run(longer)
    assert "resuming" in resumed.stderr and pressure_label(resumed.folder / "result.h5")[0] == "Pa"
    assert_same_bits(resumed, duet.run(longer, output="unbroken"))
    duet.run(POST | {"run.steps": 80}, output="bare")
    assert "in Pa in A, but in m^2/s^2 in B" in duet.command("diff", "out", "bare", status=1).stdout


def test_run_from_minds_the_units_of_the_pressure(duet):
    bare = duet.run(POST, output="bare").last("pressure")
    duet.run(WATER, output="water")
    assert "run.from: its pressure in Pa needs flow.density" in duet.refuse(POST | {"run.from": "water"})
    for case, density in (POST, 1), (WATER, 1000):
        started = duet.run(case | {"run.from": "bare", "run.steps": 0}, "--overwrite", status=None)
        assert_close(started.last("pressure"), density * bare, absolute=1e-5 * density * bare.max())


def test_simulation_without_a_density_takes_no_pressure():
    with duetlbm.Simulation(POST, backend="cpu") as simulation:
        simulation.write("pressure", 0)
        with pytest.raises(duetlbm.DuetError, match=r"written pressure .* needs flow\.density"):
            simulation.write("pressure", 1e-3)
        with pytest.raises(duetlbm.DuetError, match="in both cases, or in neither"):
            simulation.rebuild({"flow.density": 1000})
