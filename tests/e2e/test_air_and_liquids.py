"""Air with water and glycerol, in SI, with their real properties and no numerical keys."""

import numpy as np
import pytest
from harness import WALLS, assert_close, centres
from turning import Strip

GRAVITY = 9.81
AIR = {"viscosity": 1.5e-5, "density": 1.2}
WATER = {"viscosity": 1e-6, "density": 1000}
GLYCEROL = {"viscosity": 1.1e-3, "density": 1260}
DOWN = {"acceleration": [0, -GRAVITY]}
SLIP = {f"boundaries.{side}": "slip" for side in ("left", "right", "bottom", "top")}


def heights(result, dx):
    """Of the second fluid's centre, in each frame."""
    inside = np.clip(3 * result.read("phase") - 1, 0, 1).sum(axis=2)
    return inside @ centres(inside.shape[1]) / inside.sum(axis=1) * dx


def test_raindrop_falls_freely_and_spreads_on_the_floor(duet):
    case = WALLS | {"lattice.size": [48, 64], "lattice.dx": 1e-4, "run.time": 0.05, "output.interval": 0.005}
    drop = {"surface_tension": 0.072, "initial": "(x - 0.0024)^2 + (y - 0.004)^2 < 1e-6"}
    result = duet.run(case | {"flow": AIR | DOWN, "second_fluid": WATER | drop})
    height, time = heights(result, 1e-4), result.read("time")
    assert_close(height[0] - height[2:5], GRAVITY * time[2:5] ** 2 / 2, rel=0.02)
    assert height[-1] < 1e-3 and result.final["max_speed"] < 0.3
    assert_close(result.series["mass1"], result.series["mass1"][0], rel=1e-7)
    assert result.summary["warnings"] == []


def test_bubble_in_water_starts_with_its_added_mass_and_stirs_no_jets(duet):
    """In a row of wave number k, its added mass is (1 + q) / (1 - q) of the water, with q = (k R)^2 / 12."""
    case = SLIP | {"lattice.size": [48, 80], "lattice.dx": 1e-4, "run.time": 0.025, "output.interval": 0.0025}
    bubble = {"surface_tension": 0.072, "initial": "(x - 0.0024)^2 + (y - 0.0035)^2 < 1e-6"}
    result = duet.run(case | {"flow": WATER | DOWN, "second_fluid": AIR | bubble})
    height, time, q = heights(result, 1e-4), result.read("time"), (2 * np.pi / 4.8) ** 2 / 12
    assert_close(height[3] - height[0], GRAVITY * (1 - q) / (1 + q) * time[3] ** 2 / 2, rel=0.1)
    speed = (height[-1] - height[-2]) / 0.0025
    assert 0.08 < speed < 0.16 and result.final["max_speed"] < 2.5 * speed
    assert result.summary["warnings"] == []


def test_bubble_in_glycerol_rises_at_the_speed_of_stokes_flow(duet):
    """Between slip sides it is one of a row, of wave number k, whose drag is 4 pi mu U / (1 - ln kR)."""
    case = SLIP | {
        "lattice.size": [60, 96],
        "lattice.dx": 1e-3 / 12,
        "run.time": 0.02,
        "output.interval": 0.01,
    }
    bubble = {"surface_tension": 0.063, "initial": "(x - 0.0025)^2 + (y - 0.004)^2 < 1e-6"}
    result = duet.run(case | {"flow": GLYCEROL | DOWN, "second_fluid": AIR | bubble})
    expected = GRAVITY * 1e-6 * (1 - np.log(2 * np.pi / 5)) / (4 * 1.1e-3)
    speed = np.diff(heights(result, 1e-3 / 12))[-1] / np.diff(result.read("time"))[-1]
    assert_close(speed, expected, rel=0.05)


def test_water_rises_in_a_slit_to_jurins_height(duet):
    """Above its level in a slit three times as wide, to which it is joined at the bottom and the top. It
    starts too low, and swings about that height once in 0.21 s."""
    cells, width, angle = 10, 2e-3, 50
    case = WALLS | {"lattice.size": [45, 80], "lattice.dx": width / cells, "run.time": 0.21}
    case["geometry.shapes"] = [{"box": [width, width, 1.5 * width, 7 * width]}]
    air = {"surface_tension": 0.072, "contact_angle": 180 - angle}
    air["initial"] = f"y > {width} * (3 + 1.2 * (x < {1.25 * width}))"
    result = duet.run(case | {"flow": WATER | DOWN, "second_fluid": AIR | air, "output.interval": 0.01})
    levels = (1 - result.read("phase")[1:]).sum(axis=1).mean(axis=0) * width / cells
    expected = 2 * 0.072 * np.cos(np.radians(angle)) / (998.8 * GRAVITY) * (1 - 1 / 3) / width
    assert_close(levels[:10].mean() - levels[15:].mean(), expected, rel=0.05)


@pytest.mark.parametrize("angle", [90, 140])
def test_air_pushes_out_as_much_water_as_it_is_fed(duet, angle):
    """Once the meniscus has taken its shape."""
    width, speed = 6.5e-5, 0.3
    case = Strip("left", 72, 24).case({"velocity": [speed, 0], "phase": 1}, {"pressure": 0}, "wall")
    case |= {"lattice.dx": width / 24, "flow": WATER, "run.time": 6e-5}
    air = {"surface_tension": 0.072, "contact_angle": angle, "initial": "x < 3.25e-5"}
    series = duet.run(case | {"second_fluid": AIR | air}).series
    assert_close(series["right.flow_rate"][series["time"] > 3e-5], speed * width, rel=0.01)
    gained = 3 * width * (series["saturation"][-1] - series["saturation"][0])
    assert_close(gained, speed * series["time"][-1], rel=0.005)
