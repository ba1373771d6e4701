"""Wells, against the closed forms of hydrogeology."""

import numpy as np
import pytest
from harness import WALLS, assert_close, centres
from scipy.special import exp1

DAY, K, THICKNESS, RATE = 86400, 1e-4, 20, 5e-3
T = K * THICKNESS


def plan(nx, ny, dx):
    return {
        "lattice.size": [nx, ny],
        "lattice.dx": dx,
        "flow.viscosity": 1e-6,
        "flow.density": 1000,
        "medium.conductivity": K,
        "medium.thickness": THICKNESS,
    }


def sides(condition):
    return dict.fromkeys(WALLS, condition)


def theis(r, t, storage=1e-4):
    return RATE / (4 * np.pi * T) * exp1(r**2 * storage / (4 * K * np.maximum(t, 1e-9)))


@pytest.mark.parametrize("at", [[400, 400], [402.5, 402.5], [401, 403.7]])
def test_drawdown_and_recovery_follow_theis(duet, at):
    well = {"name": "w", "at": at, "rate": f"t < 5000 ? -{RATE} : 0", "radius": 0.15}
    case = (
        plan(160, 160, 5) | sides({"head": 100}) | {"medium.storage": 1e-4, "wells": [well], "run.time": 1e4}
    )
    series = duet.run(case | {"probes": [{"name": "p", "at": [at[0] + 24, at[1] + 18]}]}).series[6:]
    t, settled = series["time"], abs(series["time"] - 5200) > 199
    assert_close(100 - series["p.head"], theis(30, t) - theis(30, t - 5000), absolute=0.01 * theis(30, 5000))
    assert_close(
        (100 - series["w.head"])[settled], (theis(0.15, t) - theis(0.15, t - 5000))[settled], rel=0.02
    )


def test_steady_drawdown_follows_thiem_in_an_anisotropic_aquifer(duet):
    head = f"{RATE / (2 * np.pi * T / 2)} * log(sqrt((x - 200)^2 + 4 * (y - 100)^2))"
    case = plan(200, 100, 2) | sides({"head": head}) | {"medium.anisotropy": 0.25, "run.steady": 1e-4}
    heads = duet.run(case | {"wells": [{"name": "w", "at": [200, 100], "rate": -RATE}]}).last("head")
    x, y = np.meshgrid(2 * centres(200) - 200, 2 * centres(100) - 100)
    r = np.hypot(x, 2 * y)
    assert_close(heads[r > 20], RATE / (np.pi * T) * np.log(r[r > 20]), absolute=0.005)


DOUBLET_HEAD = f"{RATE / (4 * np.pi * T)} * log(((x - 240)^2 + (y - 220)^2) / ((x - 160)^2 + (y - 180)^2))"
DOUBLET = (
    plan(100, 100, 4)
    | sides({"head": DOUBLET_HEAD, "scalar_inflow": 0})
    | {
        "medium.porosity": 0.25,
        "scalar.diffusivity": 1e-9,
        "medium.dispersivity": [1, 0.1],
        "output.series_every": 20,
        "wells": [
            {"name": "in", "at": [160, 180], "rate": RATE, "scalar": 1},
            {"name": "out", "at": [240, 220], "rate": -RATE},
        ],
        "run.time": 300 * DAY,
    }
)


def test_a_doublet_closes_its_budget_and_breaks_through_on_time(duet):
    series = duet.run(DOUBLET).series[1:]
    assert_close(series["in.scalar_passed"], -RATE / THICKNESS * series["time"], rel=1e-5)
    left = sum(series[f"{name}.scalar_passed"] for name in ("out", "left", "right", "bottom", "top"))
    assert_close(series["scalar_total"] + left, -series["in.scalar_passed"], rel=1e-4)
    assert series["scalar_min"].min() > -1e-5 and series["scalar_max"].max() < 1 + 1e-5
    # Hoopes & Harleman (1967): by the time that the streamline at an angle a takes, a / pi has arrived.
    a = np.array([0.3, 0.4]) * np.pi
    times = np.pi * 0.25 * THICKNESS * (80**2 + 40**2) / RATE * (1 - a / np.tan(a)) / np.sin(a) ** 2
    assert_close(np.interp(times, series["time"], series["out.scalar_mean"]), a / np.pi, absolute=0.02)


def test_a_uniform_scalar_stays_so_through_storage_recharge_and_wells(duet):
    case = plan(20, 16, 10) | WALLS | {"medium.storage": 1e-3, "medium.porosity": 0.2, "run.time": 100 * DAY}
    case |= {"medium.recharge": "3e-7 * sin(x / 40 + t / 1e6)", "medium.recharge_scalar": 7}
    case |= {"scalar.diffusivity": 1e-7, "scalar.initial": 7, "scalar.decay": 1e-30}
    case |= {"boundaries.left": {"head": 0, "scalar": 7}}
    case |= {
        "wells": [
            {"name": "a", "at": [83, 55], "rate": "5e-3 * cos(t / 2e6)", "scalar": 7},
            {"name": "b", "at": [85, 55], "rate": -1e-3},
        ]
    }
    result = duet.run(case)
    assert_close(result.last("scalar"), 7, rel=1e-6)
    assert_close(result.series["b.scalar_mean"][1:], 7, rel=1e-6)


def test_recharge_flushes_an_aquifer_as_a_mixed_tank(duet):
    case = plan(40, 1, 25) | {"boundaries.right": {"head": 0}, "medium.porosity": 0.2, "run.time": 4e8}
    case |= {"medium.recharge": 1e-8, "medium.recharge_scalar": 50, "scalar.diffusivity": 1e-9}
    series = duet.run(case | {"output.series_every": 10}).series[1:]
    exact = 50 * (1 - np.exp(-1e-8 * series["time"] / (0.2 * THICKNESS)))
    assert_close(series["right.scalar_mean"], exact, absolute=0.25)


REFUSALS = {
    "outside the domain": {"at": [500, 5]},
    "already taken": {"name": "p"},
    "Give it scalar = 3": {"rate": RATE},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusal_names_the_well(duet, message):
    case = plan(10, 10, 1) | sides({"head": 0, "scalar_inflow": 3}) | {"run.time": 1}
    case |= {"scalar.diffusivity": 1e-9, "scalar.initial": 3, "probes": [{"name": "p", "at": [1, 1]}]}
    refusal = duet.refuse(case | {"wells": [{"name": "w", "at": [5, 5], "rate": -RATE} | REFUSALS[message]]})
    assert message in refusal and "wells" in refusal


def test_recharge_dilutes_still_water(duet):
    case = plan(4, 4, 10) | WALLS | {"medium.storage": 0.01, "medium.porosity": 0.25, "run.time": 6e8}
    case |= {"medium.recharge": 1e-8, "medium.recharge_scalar": 1, "scalar.diffusivity": 1e-9}
    assert_close(duet.run(case).last("scalar"), 1 - np.exp(-6 / (0.25 * THICKNESS)), rel=1e-3)


def test_decay_is_alike_in_sand_and_in_clay(duet):
    case = (
        plan(30, 20, 10) | WALLS | {"medium.conductivity": "(x - 150)^2 + (y - 100)^2 < 2500 ? 1e-8 : 1e-4"}
    )
    case |= {
        "boundaries.left": {"head": 1, "scalar_inflow": "exp(-4e-9 * t)"},
        "boundaries.right": {"head": 0},
    }
    case |= {"medium.porosity": 0.25, "medium.dispersivity": [10, 1], "run.time": 3e8}
    case |= {"scalar.diffusivity": 1e-9, "scalar.initial": 1, "scalar.decay": 4e-9}
    assert_close(duet.run(case).last("scalar"), np.exp(-1.2), rel=1e-3)


@pytest.mark.parametrize("side", [{"head": 50}, "wall"])
def test_heads_come_to_rest_after_pumping(duet, side):
    well = {"name": "w", "at": [100, 100], "rate": f"t < {DAY} ? -1e-3 : 0", "radius": 0.1}
    case = plan(20, 20, 10) | sides(side) | {"medium.storage": 1e-5, "flow.initial_head": 50, "wells": [well]}
    heads = duet.run(case | {"run.time": 10 * DAY}).series["w.head"]
    drawn = 86.4 / (200**2 * THICKNESS * 1e-5) if side == "wall" else 0
    assert_close(heads[[0, -1]], [50, 50 - drawn], absolute=1e-4)


@pytest.mark.parametrize("centre", [20.5, 20])
def test_the_bore_has_forchheimers_loss(duet, centre):
    case = plan(41, 41, 1) | sides({"head": 0}) | {"medium.conductivity": 1e-2, "medium.forchheimer": 5}
    case |= {"wells": [{"name": "w", "at": [centre, centre], "rate": -1, "radius": 0.1}], "run.steady": 1e-4}
    final = duet.run(case | {"probes": [{"name": "p", "at": [centre + 8, centre]}]}).final
    per_angle, inertia = 1 / (2 * np.pi * THICKNESS), 5 / np.sqrt(1e-8 / 9.80665) / 9.80665
    exact = per_angle * np.log(80) / 1e-2 + inertia * per_angle**2 * (10 - 1 / 8)
    assert_close(final["p.head"] - final["w.head"], exact, rel=0.02)


@pytest.mark.parametrize(("unit", "rate"), [("m3/d", 432), ("L/s", 5), ("m\u00b3/h", 18), ("m^3/s", RATE)])
def test_a_table_of_rates_may_name_its_unit(duet, unit, rate):
    (duet.directory / "q.csv").write_text(f"time (d),Q ({unit})\n0,0\n1,{-rate}\n")
    case = plan(8, 8, 10) | sides({"head": 0}) | {"run.time": DAY}
    final = duet.run(case | {"wells": [{"name": "w", "at": [40, 40], "rate": {"table": "q.csv"}}]}).final
    assert_close(final["left.flow_rate"], -RATE / THICKNESS / 4, rel=1e-6)
