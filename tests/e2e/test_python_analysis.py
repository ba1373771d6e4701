"""duetlbm's derived fields, moments and plots."""

import numpy as np
import pandas as pd
import pytest
from harness import DOUBLE, ROOT, WALLS, assert_close
from matplotlib.figure import Figure
from test_report import column, report

import duetlbm

FROZEN = ROOT / "tests" / "data" / "format_1" / "frozen"
TIMES = np.linspace(0, 8, 4001) ** 2


@pytest.fixture
def ax():
    return Figure().subplots()


def test_vorticity_is_exact_for_a_quadratic_flow_up_to_the_walls(duet):
    case = {
        "lattice.size": [16, 12],
        "lattice.dx": 1e-3,
        "geometry.shapes": [{"circle": [8e-3, 6e-3, 2.5e-3]}],
        "flow.viscosity": 1e-6,
        "flow.initial_velocity": ["y^2", "-2 * x^2"],
        "run.steps": 0,
    }
    result = duetlbm.open(duet.run(case | DOUBLE | WALLS).folder)
    vorticity = duetlbm.vorticity(result)
    assert (vorticity.dims, vorticity.attrs["units"]) == (("time", "y", "x"), "1/s")
    assert_close(vorticity[0], (-2 * result.y - 4 * result.x).where(~result.solid, 0), rel=1e-9)
    assert_close(duetlbm.speed(result)[0, 1, 0], np.hypot(1.5e-3**2, 2 * 0.5e-3**2), rel=1e-9)


@pytest.mark.parametrize(
    "sides", [{}, {"boundaries.top": "slip"}, {"boundaries.right": "wall"}, WALLS], ids=str
)
def test_derived_fields_are_those_of_duet_export(duet, sides):
    """Random solids leave gaps of every width."""
    case = {
        "geometry.image": duet.write_image(np.random.default_rng(1).random((17, 23)) < 0.25),
        "lattice.dx": 1e-4,
        "flow.viscosity": 1e-6,
        "flow.acceleration": [1e-3, 2e-3],
        "run.steps": 30,
    }
    result = duetlbm.open(duet.run(case | sides | DOUBLE).folder)
    duet.command("export", "out", "--fields", "speed,vorticity,solid", "--output", "derived.h5")
    exported = duetlbm.open(duet.directory / "derived.h5")
    for ours in duetlbm.speed(result), duetlbm.vorticity(result):
        theirs = exported[ours.name]
        assert_close(ours, theirs, absolute=1e-13 * float(abs(theirs).max()))
        assert ours.attrs["units"] == theirs.attrs["units"]


def test_vorticity_refuses_what_it_cannot_differentiate():
    result = duetlbm.open(FROZEN)
    for part in result.isel(x=3), result.isel(y=slice(None, None, 2)):
        with pytest.raises(duetlbm.ResultError, match="neighbouring cells"):
            duetlbm.vorticity(part)
    with pytest.raises(duetlbm.ResultError, match=r"no field uy. It holds ux, pressure, scalar"):
        duetlbm.vorticity(result.drop_vars("uy"))


@pytest.mark.parametrize("height", [3, -3])
@pytest.mark.parametrize("shape", ["pulse", "step"])
def test_moments_of_a_gamma_distribution(shape, height):
    """Of shape 3 and scale 2, sampled unevenly, on a background."""
    s = TIMES / 2
    unit = {"pulse": s**2 * np.exp(-s) / 4, "step": 1 - np.exp(-s) * (1 + s + s**2 / 2)}[shape]
    found = duetlbm.moments(pd.Series(300 + height * unit, TIMES))
    assert found.shape == shape
    assert_close(
        [found.size, found.mean, found.variance, found.skewness], [height, 6, 12, 2 / 3**0.5], rel=1e-5
    )


@pytest.mark.parametrize(("inflow", "initial"), [("t < 200", 0), (2, 0), (0, 1), (0, "1 + x / 1000")])
def test_moments_are_those_of_duet_report(duet, inflow, initial):
    folder = duet.run(column(inflow) | {"scalar.initial": initial}).folder
    table = report(duet, folder).tables["moments"]
    assert list(table) == ["right", "middle"]
    for name, (shape, *numbers) in table.items():
        ours = duetlbm.moments(duetlbm.breakthrough(folder, name))
        assert ours.shape == shape
        expected = [ours.size, ours.mean, ours.variance, ours.variance**0.5, ours.skewness]
        assert_close(list(map(float, numbers)), expected, rel=1e-5)


def test_moments_doubt_a_cut_curve_and_refuse_a_flat_curve():
    with pytest.warns(duetlbm.DuetWarning, match="not come to rest"):
        duetlbm.moments(pd.Series([0, 2, 1.0]))
    with pytest.warns(duetlbm.DuetWarning, match="not come to rest"):
        duetlbm.moments(pd.Series([0, 3, 4.0]))
    with pytest.warns(duetlbm.DuetWarning, match="oscillates"):
        duetlbm.moments(pd.Series([0.0, 1] * 4 + [0]))
    with pytest.raises(duetlbm.ResultError, match="nothing has broken through"):
        duetlbm.moments(pd.Series([1.0, 1, 1]))
    with pytest.raises(duetlbm.ResultError, match="rising time"):
        duetlbm.moments(pd.Series([0.0, 1, 0], [0, 2, 1]))


def test_breakthrough_lists_the_curves_that_exist():
    with pytest.raises(duetlbm.ResultError, match=r'"top" has no.*: left, right\.'):
        duetlbm.breakthrough(FROZEN, "top")


def test_field_is_drawn_upright_with_solids_apart_and_zero_in_the_middle(ax):
    result = duetlbm.open(FROZEN)
    (image,) = duetlbm.plot_field(result, "vorticity", step=50, ax=ax).images
    expected = duetlbm.vorticity(result.isel(time=1))
    assert (image.origin, image.get_extent()) == ("lower", [0, 12, 0, 8])
    assert image.get_array().mask.tolist() == result.solid.values.tolist()
    assert_close(image.get_array().filled(0), expected)
    assert image.get_clim() == (-abs(expected).max(), abs(expected).max())
    assert ax.get_title() == "t = 156.2 lattice units"


@pytest.mark.parametrize("end", [{"vmax": 0.25}, {"vmin": -0.25}])
def test_zero_stays_in_the_middle_when_one_end_is_given(ax, end):
    assert duetlbm.plot_field(FROZEN, "uy", ax=ax, **end).images[0].get_clim() == (-0.25, 0.25)


def test_helpers_take_a_path_and_moments_says_what_it_takes():
    for derive in duetlbm.speed, duetlbm.vorticity:
        assert_close(derive(FROZEN), derive(duetlbm.open(FROZEN)))
    with pytest.raises(TypeError, match="breakthrough"):
        duetlbm.moments(duetlbm.open(FROZEN))


def test_plot_names_what_exists(ax):
    with pytest.raises(duetlbm.ResultError, match=r"step 60 was not written.*0, 50, 70"):
        duetlbm.plot_field(duetlbm.open(FROZEN), step=60, ax=ax)
    with pytest.raises(duetlbm.ResultError, match=r"no field heat.*scalar, speed"):
        duetlbm.plot_field(duetlbm.open(FROZEN).isel(time=0), "heat", ax=ax)


def test_breakthrough_is_drawn_against_time(ax):
    (line,) = duetlbm.plot_breakthrough(FROZEN, ax=ax).lines
    assert_close(line.get_xydata(), duetlbm.series(FROZEN)[["time", "right.scalar_mean"]])
