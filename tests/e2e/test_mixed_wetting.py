"""Walls whose contact angles differ."""

import numpy as np
import pytest
from harness import WALLS, assert_close, assert_same_bits, centres
from PIL import Image

DX = 2e-6
FLUIDS = {
    "lattice.dx": DX,
    "flow.viscosity": 1e-6,
    "flow.density": 1000,
    "second_fluid.surface_tension": 0.03,
    "checkpoint.enabled": False,
}
BOX = FLUIDS | {"lattice.size": [40, 30], "second_fluid.initial": f"x < {20 * DX}", "run.steps": 200} | WALLS


def disc(x, y, radius):
    return f"(x / {DX} - {x})^2 + (y / {DX} - {y})^2 < {radius}^2"


def circle_through(phase, where):
    """The centre and the radius, in cells, of the edge of a drop within a mask."""
    y, x = np.meshgrid(*map(centres, phase.shape), indexing="ij")
    edge = where & (abs(phase - 0.5) < 0.3)
    x, y, depth = x[edge], y[edge], 1.5 * np.log(phase[edge] / (1 - phase[edge]))
    terms = np.stack([2 * x, 2 * y, -2 * depth, np.ones_like(x)], axis=1)
    a, b, _, _ = np.linalg.lstsq(terms, x**2 + y**2 - depth**2)[0]
    return np.array([a, b]), np.mean(np.hypot(x - a, y - b) + depth)


def test_drops_on_a_side_a_slope_and_a_post_each_take_their_own_angle(duet):
    slope = np.radians(20)
    roof = [[0, 80], [120, 80 + 120 * np.tan(slope)], [120, 130], [0, 130]]
    case = FLUIDS | WALLS | {"lattice.size": [200, 124], "run.steps": 20_000}
    case |= {
        "geometry.shapes": [
            {"polygon": (np.array(roof) * DX).tolist()},
            {"circle": [160.3 * DX, 35.6 * DX, 25 * DX], "contact_angle": 120},
        ],
        "boundaries.bottom": {"contact_angle": 60},
        "second_fluid.contact_angle": f"x < {130 * DX} ? 110 : 30",
        "second_fluid.initial": " || ".join([disc(60, -14, 36), disc(62, 94, 24), disc(160, 72, 21)]),
    }
    assert "contact angles 30 to 120" in duet.check(case).stdout
    phase = duet.run(case).last("phase")
    y, x = np.meshgrid(*map(centres, phase.shape), indexing="ij")

    def below_roof(x, y):
        return (80 - y) * np.cos(slope) + x * np.sin(slope)

    centre, radius = circle_through(phase, (y > 4) & (y < 45) & (x < 120))
    cosines = [-centre[1] / radius]
    centre, radius = circle_through(phase, (below_roof(x, y) > 4) & (y > 45) & (x < 120))
    cosines.append(-below_roof(*centre) / radius)
    centre, radius = circle_through(phase, (np.hypot(x - 160.3, y - 35.6) > 29) & (x > 120))
    cosines.append((25**2 + radius**2 - np.sum((centre - [160.3, 35.6]) ** 2)) / (2 * 25 * radius))
    assert_close(np.degrees(np.arccos(cosines)), [60, 110, 120], absolute=3)


@pytest.mark.parametrize("density", [800, 1200])
def test_drop_moves_to_the_side_that_it_wets(duet, density):
    case = FLUIDS | WALLS | {"lattice.size": [120, 40], "run.steps": 12_000, "second_fluid.density": density}
    case["boundaries.bottom"] = [
        {"to": 50 * DX, "contact_angle": 120},
        {"from": 50 * DX, "contact_angle": 60},
    ]
    phase = duet.run(case | {"second_fluid.initial": disc(50, 0, 20)}).last("phase")
    assert phase[:, :50].sum() < 0.03 * phase.sum()
    centre, radius = circle_through(phase, centres(40)[:, None] > 4)
    assert_close(np.degrees(np.arccos(-centre[1] / radius)), 60, absolute=3)


def test_one_angle_has_the_same_bits_however_it_is_given(duet):
    post = {"circle": [20 * DX, 14 * DX, 6 * DX]}
    plain = duet.run(BOX | {"geometry.shapes": [post], "second_fluid.contact_angle": 50}, output="plain")
    field = BOX | {"geometry.shapes": [post], "second_fluid.contact_angle": "x > 0 ? 50 : 90"}
    own = BOX | {"geometry.shapes": [post | {"contact_angle": 50}]}
    own |= {side: {"contact_angle": "y > -1 ? 50 : 90"} for side in WALLS}
    for case in field, own:
        assert_same_bits(duet.run(case, "--overwrite", threads=2), plain)


@pytest.mark.parametrize("refine", [1, 3])
def test_picture_of_minerals_gives_each_grain_its_angle(duet, refine):
    """Its pores need no value."""
    y, x = np.mgrid[: 36 // refine, : 72 // refine] * refine
    labels = np.select([np.hypot(x - 18, y - 18) < 10, np.hypot(x - 54, y - 18) < 10], [1, 2], 0)
    Image.fromarray(labels.astype(np.uint8)).save(duet.directory / "rock.png")
    case = FLUIDS | {"geometry.image": "rock.png", "geometry.solid": [1, 2], "geometry.refine": refine}
    case |= {"second_fluid.initial": f"y < {18 * DX}", "run.steps": 200}
    by_place = duet.run(case | {"second_fluid.contact_angle": f"x < {36 * DX} ? 40 : 130"}, output="place")
    minerals = {"image": "rock.png", "values": [[1, 40], [2, 130]]}
    assert_same_bits(duet.run(case | {"second_fluid.contact_angle": minerals}), by_place)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"second_fluid.contact_angle": "x < 1e-5 ? 190 : 90"}, "contact_angle is 190 on the wall at ("),
        ({"boundaries.top": {"contact_angle": "sqrt(x - 1)"}}, "top.contact_angle is"),
        ({"boundaries.top": {"contact_angle": -5}}, "at least 0"),
        ({"boundaries.top": {"contact_angle": {"file": "a.h5"}}}, "an expression in x and y"),
        ({"geometry.shapes": [{"circle": [0, 0, 1e-5], "contact_angle": "90 + t"}]}, "contact_angle"),
    ],
)
def test_bad_angles_are_refused(duet, changes, words):
    assert words in duet.refuse(BOX | changes)


@pytest.mark.parametrize(
    ("top", "words"),
    [({"contact_angle": 170}, "complete wetting"), ({"type": "slip", "contact_angle": 60}, "has no effect")],
)
def test_doubtful_angles_are_warned_of(duet, top, words):
    assert words in duet.check(BOX | {"boundaries.top": top}).stderr
