"""A picture's walls lie between its pixels."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, assert_same_bits, centres
from PIL import Image
from samples import covered
from scipy import ndimage

SIDE, PIXEL = 35, 1e-5
RADIUS = SIDE * np.sqrt(0.5 / np.pi)  # leaves gaps of 7 pixels
CREEPING = {
    "geometry.pixel": PIXEL,
    "flow.viscosity": 1e-6,
    "flow.acceleration": [1e-3, 0],
    "run.steady": 1e-3,
}
STILL = {"flow.viscosity": 0.1, "run.steps": 0}


def error_of(duet, case):
    """Against Sangani and Acrivos (1982), at a solid fraction of 0.5."""
    result = duet.run(CREEPING | case, "--overwrite")
    assert "warning" not in result.stderr
    return result.summary["permeability"] * 532.55 / (SIDE * PIXEL) ** 2 - 1


@pytest.mark.parametrize(("is_grey", "refine", "limit"), [(True, 1, 0.03), (False, 3, 0.045)])
def test_permeability_of_a_disc_array(duet, is_grey, refine, limit):
    errors = []
    for x, y in SIDE * np.random.default_rng(5).random((10, 2)):
        share = covered(SIDE, x, y, RADIUS)
        image = duet.write_image(share if is_grey else share > 0.5)
        errors.append(error_of(duet, {"geometry.image": image, "geometry.refine": refine}))
    assert np.sqrt(np.mean(np.square(errors))) < limit


def test_light_solids_and_sixteen_bits_give_the_same_walls(duet):
    share = covered(SIDE, 17.2, 16.6, RADIUS)
    Image.fromarray(np.round(1000 + 40000 * share[::-1]).astype(np.uint16)).save(duet.directory / "scan.png")
    scanned = error_of(duet, {"geometry.image": "scan.png", "geometry.solid": "light"})
    assert_close(scanned, error_of(duet, {"geometry.image": duet.write_image(share)}), absolute=1e-3)


def blocks():
    """Rectangles, thin plates and slits, steps and single pixels."""
    solid = np.zeros((30, 44), bool)
    solid[:3], solid[3:5, 10:20], solid[9:15, 4:12], solid[20, 5:17], solid[8:10, 30:33] = (
        True,
        True,
        True,
        True,
        True,
    )
    solid[18:27, 24:40], solid[12, 20], solid[13:15, 38:40] = True, True, True
    solid[21:27, 30] = False
    return solid


@pytest.mark.parametrize("refine", [1, 2, 3])
@pytest.mark.parametrize("labels", [False, True])
def test_straight_walls_stay_exactly_where_they_are(duet, refine, labels):
    shade = np.where(blocks(), np.where(centres(44) < 22, 1, 0.7), 0) if labels else blocks()
    case = {"geometry.image": duet.write_image(shade), "geometry.refine": refine, "flow.viscosity": 0.1}
    case |= {"geometry.threshold": 200, "flow.acceleration": [1e-5, 0], "run.steps": 60}
    assert_same_bits(duet.run(case), duet.run(case | {"geometry.walls": "pixels"}, output="pixels"))


def test_grey_level_places_a_straight_wall_within_its_pixel(duet):
    """A slit from y = 2.3 to 12.8."""
    share = np.clip(2.3 - np.arange(16), 0, 1) + np.clip(np.arange(16) + 1 - 12.8, 0, 1)
    case = {"geometry.image": duet.write_image(np.tile(share[:, None], 4))} | CREEPING | DOUBLE
    assert_close(duet.run(case).summary["permeability"], (10.5 * PIXEL) ** 3 / (12 * 16 * PIXEL), rel=0.02)


def regions(solid):
    """Fluid joins through faces, and solids also through corners."""
    return ndimage.label(~solid)[1], ndimage.label(solid, np.ones((3, 3)))[1]


@pytest.mark.parametrize("refine", [2, 3, 4])
@pytest.mark.parametrize("is_grey", [False, True])
def test_refining_neither_opens_nor_closes_a_throat(duet, refine, is_grey):
    noise = ndimage.gaussian_filter(np.random.default_rng(refine).normal(size=(60, 60)), 0.7)
    share = np.round(255 * np.clip(0.5 + noise, 0, 1)) / 255
    image = duet.write_image(share if is_grey else share > 0.5)
    case = STILL | WALLS | {"geometry.image": image, "geometry.refine": refine, "geometry.threshold": 127.5}
    solid, squares = ~duet.run(case).fluid, np.kron(share > 0.5, np.ones((refine, refine), bool))
    assert regions(solid) == regions(squares)
    assert 0 < np.mean(solid != squares) < 0.2


def test_refined_cells_follow_the_disc(duet):
    image = duet.write_image(covered(SIDE, 17.2, 16.6, RADIUS) > 0.5)
    solid = ~duet.run(STILL | {"geometry.image": image, "geometry.refine": 6}).fluid
    x, y = np.meshgrid(centres(6 * SIDE) / 6, centres(6 * SIDE) / 6)
    beyond = np.hypot(x - 17.2, y - 16.6) - RADIUS
    assert beyond[solid].max() < 0.2 and beyond[~solid].min() > -0.2


def svg(size, body='<circle cx="17.2" cy="18.4" r="13.963"/>'):
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{body}</svg>'


@pytest.mark.parametrize(
    "text",
    [
        svg('width="35" height="35"'),
        "\ufeff<?xml version='1.0' encoding='UTF-8'?>\r\n<!-- a chip -->\r\n" + svg('viewBox="0 0 35 35"'),
        svg('width="0.35mm" height="0.35mm" viewBox="0 0 35 35"'),
        svg('width="35" height="35"', '<g opacity="0.99"><circle cx="17.2" cy="18.4" r="13.963"/></g>'),
    ],
    ids=["pixels", "view box", "true size", "layer"],
)
def test_drawing_is_read_with_its_curves(duet, text):
    (duet.directory / "chip.svg").write_text(text, encoding="utf-8")
    assert abs(error_of(duet, {"geometry.image": "chip.svg"})) < 0.03


def test_drawing_is_upright_and_keeps_its_colours(duet):
    body = '<rect width="4" height="2" fill="#ff0000"/><rect x="5" y="3" width="3" height="3"/>'
    (duet.directory / "chip.svg").write_text(svg('width="8" height="6"', body))
    solid = ~duet.run(STILL | {"geometry.image": "chip.svg", "geometry.solid": ["#ff0000"]}).fluid
    assert solid[4:, :4].all() and solid.sum() == 8


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (svg('width="9" height="9"')[:-9], "no SVG drawing, or a damaged one"),
        ("<?xml version='1.0'?><VTKFile/>", "no SVG drawing, or a damaged one"),
        (svg(""), "Give it a width and a height"),
        (svg('width="400mm" height="297mm"'), "0.4 x 0.297 m, which is 40000 x 29700 pixels"),
    ],
)
def test_unusable_drawing_is_refused(duet, text, message):
    (duet.directory / "chip.svg").write_text(text)
    assert message in duet.refuse(CREEPING | {"geometry.image": "chip.svg"})
