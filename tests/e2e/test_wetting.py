"""The phase field at walls. DUET_TEST_ALL=1 takes the full number of steps."""

import numpy as np
import pytest
from harness import DOUBLE, TESTS_ALL, WALLS, assert_close, centres
from turning import SIDES, Strip

FLUIDS = {"flow.viscosity": 0.05, "second_fluid.surface_tension": 0.04}


def cap_angle(phase):
    """Of the circle through the edge of a drop on the near side, away from that wall."""
    half = phase.shape[0] // 2
    rows = [row for row in range(3, phase.shape[1]) if phase[half, row] > 0.9]
    s = centres(phase.shape[1])[rows]
    half_widths = np.array([np.interp(-0.5, -phase[half:, row], centres(half)) for row in rows])
    slope, constant = np.polyfit(s, half_widths**2 + s**2, 1)
    return np.degrees(np.arccos(-slope / 2 / np.sqrt(constant + slope**2 / 4)))


@pytest.mark.parametrize(
    ("angle", "wall", "density"),
    [(30, "left", 1), (60, "right", 10), (90, "top", 1), (120, "bottom", 0.5), (150, "top", 1)],
)
def test_angle_is_measured_through_the_second_fluid(duet, angle, wall, density):
    strip = Strip(wall, 60, 160)
    case = FLUIDS | strip.case("wall", "wall")
    case |= {
        "second_fluid.density": density,
        "second_fluid.contact_angle": angle,
        "second_fluid.initial": f"{strip.s}^2 + ({strip.n} - 80)^2 < 30^2",
        "run.steps": 100_000 if TESTS_ALL else 16_000,
    }
    phase = strip.field(duet.run(case), "phase")
    assert_close(cap_angle(phase), angle, absolute=3)
    assert_close(np.clip(0.5 + 3 * (phase - 0.5), 0, 1).sum(), np.pi * 30**2 / 2, rel=0.02)


@pytest.mark.sampled
def test_wetting_fluid_stays_behind_its_front(duet, side):
    strip = Strip(side, 100, 26)
    teeth = np.random.default_rng(5).integers(1, 5, (2, 100))
    solid = (strip.n_centres < teeth[0]) | (26 - strip.n_centres < teeth[1])
    case = FLUIDS | strip.case("wall", "wall", "wall")
    case |= {
        "geometry.image": duet.write_image(strip.turn(solid)),
        "second_fluid.contact_angle": 30,
        "second_fluid.initial": f"{strip.s} < 50",
        "run.steps": 300_000 if TESTS_ALL else 20_000,
    }
    phase = strip.field(duet.run(case), "phase")
    assert phase[13, 30] > 0.99
    assert np.abs(phase[:, 70:]).sum() < 0.01  # of a cell: single precision's noise


@pytest.mark.parametrize("angle", [30, 150])
@pytest.mark.parametrize("density", [1, 0.01])
def test_single_pixels_get_a_warning_and_lose_nothing(duet, angle, density):
    solid = np.random.default_rng(2).random((32, 40)) < 0.15
    case = FLUIDS | WALLS | DOUBLE | {"geometry.image": duet.write_image(solid), "run.steps": 5000}
    case |= {"second_fluid.contact_angle": angle, "second_fluid.density": density}
    case |= {"second_fluid.initial": "x < 20", "second_fluid.surface_tension": 0.04 * density**0.5}
    assert "narrower than the interface" in duet.check(case).stderr
    result = duet.run(case | {"output.every": 500})
    phase, pressure = (result.read(name)[:, result.fluid] for name in ("phase", "pressure"))
    # A cell holds from none to 1 + 3 p of the heavier fluid, but for a moment while a pit empties.
    heavy = phase if density == 1 else 1 - phase
    assert_close(heavy / (1 + 3 * pressure), 0.5, absolute=0.55)
    assert_close(heavy[-1] / (1 + 3 * pressure[-1]), 0.5, absolute=0.501)
    assert_close(pressure, 0, absolute=0.025)
    assert_close(heavy.sum(axis=1), heavy[0].sum(), rel=1e-12)
    for name in ("mass0", "mass1"):
        assert_close(result.series[name], result.series[name][0], rel=1e-12)


@pytest.mark.parametrize(("angle", "wall"), list(zip((45, 60, 120, 135), SIDES, strict=True)))
def test_meniscus_in_a_slit_has_the_pressure_of_young_and_laplace(duet, angle, wall):
    strip = Strip(wall, 80, 32)
    case = FLUIDS | strip.case("wall", "wall", "wall") | {"run.steps": 8000}
    case |= {"second_fluid.contact_angle": angle, "second_fluid.initial": f"{strip.s} < 40"}
    expected = -2 * 0.04 * np.cos(np.radians(angle)) / 32
    assert_close(duet.run(case).final["capillary_pressure"], expected, rel=0.04)


def test_slit_imbibes_at_the_speed_of_washburn(duet):
    """With equal viscosities the speed is constant. The meniscus adds the same drag at any length."""
    width, dx = 16, 2e-6

    def resistance(length):
        """In cells of slit."""
        case = Strip("left", length, width).case({"pressure": 0, "phase": 1}, {"pressure": 0}, "wall")
        case |= {"lattice.dx": dx, "flow.viscosity": 1e-5, "flow.density": 1000, "run.time": 6e-4}
        case["second_fluid"] = {"surface_tension": 0.03, "contact_angle": 60, "initial": f"x < {100 * dx}"}
        series = duet.run(case | {"output.series_every": 20}, "--overwrite").series
        inflow, outflow = (
            series[column][series["time"] > 3e-4].mean() for column in ("left.flow_rate1", "right.flow_rate0")
        )
        assert_close(-inflow, outflow, rel=0.01)
        return 2 * 0.03 * np.cos(np.radians(60)) * width**2 * dx / (12 * 1e-2 * outflow)

    short, long = resistance(200), resistance(400)
    assert_close(long, 400, rel=0.05)
    assert_close(long - short, 200, rel=0.02)
