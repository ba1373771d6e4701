"""Walls that dissolve and grow, in SI and with no numerical key."""

import h5py
import numpy as np
import pytest
from harness import EMULATED, ROOT, Result, assert_close, assert_same_bits, centres, needs_emulator
from launcher import needs_mpi, run_on
from scipy.integrate import solve_ivp

import duetlbm

WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}
CALCITE = 3.69e-5


def account(series, gain, name="scalar"):
    """The solute inside, in the solid and gone."""
    passed = sum(series[column] for column in series.dtype.names if column.endswith(f".{name}_passed"))
    return series[f"{name}_total"] + series["solid_area"] / gain + passed


def assert_conserved(series, gain, name="scalar"):
    assert np.ptp(account(series, gain, name)) < 1e-3 * np.ptp(series["solid_area"]) / abs(gain)


def test_molins_grain(duet):
    """Part II of Molins et al. (2021). The areas are from finite elements on a moving mesh."""
    result = duet.run(ROOT / "config" / "calcite_grain.cfg", threads=2)
    areas = result.read("solid_fraction").sum(axis=(1, 2)) * (5e-4 / 80) ** 2
    exact = [3.1416, 2.8459, 2.5620, 2.2896, 2.0288, 1.7794, 1.5415, 1.3154, 1.1012, 0.8993]
    assert_close(areas, 1e-8 * np.array(exact), rel=0.03)
    assert_close(result.read("time"), np.arange(10) * 300, absolute=1e-3)
    assert_close(result.final["wall_area"], 3.408e-4, rel=0.015)
    assert_conserved(result.series, -CALCITE)
    assert np.array_equal(result.read("solid") != 0, result.read("solid_fraction")[0] >= 0.5)
    assert np.array_equal(result.last("scalar") == 0, result.last("solid_fraction") >= 0.5)


def grain_in_a_ring(rate, held, mineral, time):
    """Still water, whose solute a round wall holds 30 cells from the middle."""
    shapes = [
        {"circle": [3.23e-4, 3.16e-4, 1.5e-4]},
        {"circle": [3.23e-4, 3.16e-4, 3e-4], "outside": True, "scalar": held},
    ]
    case = {"lattice": {"size": [64, 64], "dx": 1e-5}, "geometry.shapes": shapes, "mineral": mineral}
    case["scalar"] = {"diffusivity": 1e-9, "initial": held, "wall_reaction": rate}
    return WATER | case | {"run.time": time, "output.interval": time / 4}


@pytest.mark.parametrize(("rate", "held", "time"), [(1e-7, 0, 4e6), (1e-3, 0, 3e4), (1e-6, 12, 7e5)])
def test_round_grain_stays_round_at_its_radial_rate(duet, rate, held, time):
    mineral = {"molar_volume": CALCITE, "yield": 1, "equilibrium": 8}
    result = duet.run(grain_in_a_ring(rate, held, mineral, time))

    def speed(_, r):
        return CALCITE * (held - 8) / (1 / rate + r * np.log(3e-4 / r) / 1e-9)

    exact = solve_ivp(speed, (0, time), [1.5e-4], rtol=1e-8, atol=1e-12).y[0, -1]
    y, x = np.meshgrid(1e-5 * centres(64) - 3.16e-4, 1e-5 * centres(64) - 3.23e-4, indexing="ij")
    radius, fraction = np.hypot(x, y), result.last("solid_fraction")
    edge = (fraction > 0.05) & (fraction < 0.95) & (radius < 2.8e-4)
    assert abs(exact - 1.5e-4) > 5e-5
    assert_close(radius[edge] + 1e-5 * (fraction[edge] - 0.5), exact, absolute=2.5e-6)


def test_tilted_face_recedes_as_a_plane(duet):
    """In a picture, where the reaction alone sets the speed."""
    y, x = np.meshgrid(centres(48), centres(96), indexing="ij")
    height = (np.abs((y + x / 2) % 48 - 24) - 14) * 2 / 5**0.5
    case = {
        "geometry": {"image": duet.write_image(np.clip(0.5 - height, 0, 1)), "pixel": 1e-6},
        "run.time": 1e4,
    }
    case["scalar"] = {"diffusivity": 1e-9, "initial": 1, "wall_reaction": 1e-8}
    case["geometry"]["shapes"] = [{"circle": [24e-6, 36e-6, 3e-6], "scalar": 1}]
    result = duet.run(WATER | case | {"mineral.molar_volume": 0.04})
    beside = np.hypot(x - 24, y - 36) > 6
    assert_close(result.last("solid_fraction")[beside], np.clip(0.5 - height - 4, 0, 1)[beside], absolute=0.1)


def closed_box(radius):
    case = {
        "lattice": {"size": [40, 40], "dx": 1e-5},
        "geometry.shapes": [{"circle": [2.03e-4, 1.9e-4, radius]}],
    }
    case |= {
        "scalar": {"diffusivity": 1.5e-9, "wall_reaction": 5e-5},
        "run.time": 3600,
        "output.interval": 1200,
    }
    return WATER | case | {"mineral": {"molar_volume": 2.7e-5, "yield": 1, "equilibrium": 1500}}


def test_salt_saturates_a_closed_box(duet):
    series = duet.run(closed_box(1e-4)).series
    share, box = 1500 * 2.7e-5, 1.6e-7
    assert_close(series["scalar_min"][-1], 1500, rel=1e-3)
    assert_close(
        series["solid_area"][0] - series["solid_area"][-1],
        share * (box - np.pi * 1e-8) / (1 - share),
        rel=0.01,
    )
    assert_conserved(series[[0, -1]], 2.7e-5)
    assert series["step"][-1] < 100_000


def test_small_grain_dissolves_whole(duet):
    result = duet.run(closed_box(3.5e-5))
    assert not result.last("solid_fraction").any()
    assert_close(result.last("scalar"), np.pi * 3.5e-5**2 / 2.7e-5 / 1.6e-7, rel=0.01)


def throat(inlet, time=3e5):
    shapes = [{"circle": [2e-4, y, 7e-5]} for y in (0, 2e-4)]
    case = {"lattice": {"size": [40, 20], "dx": 1e-5}, "geometry.shapes": shapes, "run.time": time}
    case |= {"scalar": {"diffusivity": 1e-9, "initial": 20, "wall_reaction": 1e-6}, "output.interval": 3e4}
    case["boundaries"] = {
        "left": inlet | {"scalar": 20},
        "right": {"pressure": 0},
        "top": "slip",
        "bottom": "slip",
    }
    return WATER | case | {"mineral": {"molar_volume": CALCITE, "yield": 1, "equilibrium": 10}}


def test_pumped_throat_clogs_and_the_run_ends_there(duet):
    result = duet.run(throat({"velocity": [1e-4, 0]}))
    assert "the pores clog" in result.stderr
    assert_close(result.summary["time"], 3e-5 / (CALCITE * 1e-5), rel=0.2)
    assert result.final["permeability"] < 0.05 * result.series["permeability"][0]
    assert_conserved(result.series, CALCITE)
    assert duet.run(throat({"velocity": [1e-4, 0]})).summary["time"] == result.summary["time"]


def test_throat_under_pressure_closes_and_the_run_goes_on(duet):
    result = duet.run(throat({"pressure": 0.1}, 1.2e5))
    assert result.final["permeability"] == 0
    assert_close(result.summary["time"], 1.2e5, rel=1e-6)
    duet.command("report", result.folder)
    assert "Permeability against porosity" in (result.folder / "report.html").read_text()


def acid(**changes):
    case = throat({"velocity": [2e-4, 0]}, 9e4) | {"mineral": {"molar_volume": CALCITE}}
    case["scalar"]["wall_reaction"] = 5e-7
    return case | changes


def test_acid_stops_when_its_signal_does(duet):
    case = acid()
    case["boundaries"]["left"]["scalar"] = "20 * (t < 41234)"
    stopped = duet.run(case).series["solid_area"]
    whole = duet.run(acid(**{"run.time": 41234}), output="whole").series["solid_area"]
    assert_close(stopped[0] - stopped[-1], whole[0] - whole[-1], rel=0.01)


@pytest.mark.parametrize("table", [False, True])
def test_leaps_pass_no_short_pulse(duet, table):
    (duet.directory / "acid.csv").write_text("t,c\n0,0\n41000,0\n41001,1000\n41060,1000\n41061,0\n90000,0\n")
    case = acid()
    case["scalar"]["initial"] = 0
    case["boundaries"]["left"]["scalar"] = {"table": "acid.csv"} if table else "1000 * (abs(t - 41030) < 30)"
    series = duet.run(case).series
    exposed = series["wall_area"][0] * 5e-7 * 1000 * 60 * CALCITE
    assert_close(series["solid_area"][0] - series["solid_area"][-1], exposed, rel=0.1)


@pytest.mark.parametrize("order", [1, -1])
def test_inert_core_outlasts_its_coating(duet, order):
    shapes = [{"circle": [2e-4, 2e-4, 1.2e-4]}, {"circle": [2e-4, 2e-4, 8e-5], "wall_reaction": 0}]
    case = {"lattice": {"size": [40, 40], "dx": 1e-5}, "geometry.shapes": shapes[::order], "run.time": 2e6}
    case["scalar"] = {"diffusivity": 1e-9, "wall_reaction": 1e-7, "initial": 10, "decay": 1, "source": 10}
    area = duet.run(WATER | case | {"mineral.molar_volume": CALCITE}).final["solid_area"]
    assert_close(np.sqrt(area / np.pi), 8e-5, absolute=7e-6)


def with_product():
    case = acid(reactions=[{"equation": "2 H -> Ca", "rate": 5e-7 / 40, "surface": True}])
    case["species"] = [{"name": "Ca", "diffusivity": 1e-9}, {"name": "H", "diffusivity": 1e-9, "initial": 20}]
    case["boundaries"]["left"]["scalar"] = {"H": 20, "Ca": 0}
    del case["scalar"]
    return case | {"mineral": {"molar_volume": CALCITE, "yield": -0.5, "species": "H"}}


def test_surface_reaction_releases_what_dissolves(duet):
    series = duet.run(with_product()).series
    assert_conserved(series, -CALCITE / 2, "H")
    left = series["right.Ca_passed"][-1] + series["left.Ca_passed"][-1]
    assert_close(left, (series["solid_area"][0] - series["solid_area"][-1]) / CALCITE, rel=0.03)


def sinking_brine():
    case = closed_box(8e-5) | {
        "boundaries": {"top": "wall", "left": "wall"},
        "run.time": 0.6,
        "output.interval": 0.2,
    }
    case["scalar"] |= {"buoyancy": [0, -4e-4], "reference": 0, "wall_reaction": 1e-3}
    return case


CASES = {"leaping": acid, "species": with_product, "buoyant": sinking_brine}


@pytest.mark.parametrize("kind", CASES)
def test_same_bits_after_any_stop(duet, kind):
    case = CASES[kind]()
    unbroken = duet.run(case, output="unbroken", threads=2)
    assert np.ptp(unbroken.series["solid_area"]) > 1e-10
    stops = 0
    while duet.run(case, "--max-minutes", 0.001 * 1.5**stops, status=None).summary["status"] == "interrupted":
        stops += 1
    assert stops > 1
    assert_same_bits(duet.run(case), unbroken)


@needs_mpi
@pytest.mark.parametrize("kind", ["leaping", "species"])
def test_same_bits_on_ranks(duet, kind):
    case = CASES[kind]() | {"run.time": 1.5e4}
    assert_same_bits(run_on(duet, 2, case, output="ranks"), duet.run(case))


@needs_emulator
def test_same_bits_on_the_emulated_gpu(duet):
    case = closed_box(1e-4) | {"run.time": 2}
    process = duet.command(*duet.run_arguments(case, backend="cuda", output="gpu"), binary=EMULATED)
    assert_same_bits(Result(duet.directory / "gpu", process), duet.run(case))


def test_exports_and_python_follow_the_walls(duet):
    result = duet.run(acid(**{"output.fields": ["ux", "uy"], "output.images": "speed"}))
    last = result.last("solid_fraction") >= 0.5
    assert last.sum() < 0.7 * result.read("solid").sum()
    duet.command("export", result.folder, "--output", "whole.h5")
    with h5py.File(duet.directory / "whole.h5") as file:
        assert np.array_equal(file["solid"], result.read("solid"))
    duet.command("export", result.folder, "--output", "last.csv")
    assert np.genfromtxt(duet.directory / "last.csv", delimiter=",", names=True)["solid"].sum() == last.sum()
    with duetlbm.open(result.folder) as dataset:
        assert np.array_equal(duetlbm.vorticity(dataset)[-1] == 0, last)


def test_simulation_leaps_to_a_time():
    case = {
        "flow": {"viscosity": 1e-6},
        "lattice": {"size": [64, 64], "dx": 1e-5},
        "mineral": {"molar_volume": CALCITE},
    }
    ring = grain_in_a_ring(1e-7, 10, {}, 1)
    with duetlbm.Simulation(
        case | {"geometry": {"shapes": ring["geometry.shapes"]}, "scalar": ring["scalar"]}
    ) as run:
        before = run["solid_fraction"].sum()
        run.advance_to(5e5)
        assert_close(run.time, 5e5, rel=1e-6)
        assert_close(before - run["solid_fraction"].sum(), np.pi * (15**2 - (15 - 1.826) ** 2), rel=0.02)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"mineral": {"molar_volume": 36.9}}, "calcite's is 3.69e-5"),
        ({"scalar": {"diffusivity": 1e-9, "initial": 20}}, "Give it a wall_reaction"),
        ({"mineral": {"molar_volume": CALCITE, "species": "H"}}, "no species 'H'"),
        ({"geometry.shapes": [], "scalar": {"diffusivity": 1e-9}}, "needs solids"),
        ({"run.steady": 1e-4}, "followed in time"),
        ({"medium": {"porosity": 0.3, "permeability": 1e-12}}, "pores resolved"),
    ],
)
def test_bad_mineral_is_refused(duet, change, message):
    assert message in duet.refuse(acid(**change))
