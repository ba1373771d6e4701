"""`geometry.pixel`: the size of an image's pixels, which refining keeps."""

import json

import numpy as np
import pytest
from harness import assert_close, assert_same_bits

PIXEL, GAP = 4e-6, 6
WATER = {"flow.viscosity": 1e-6, "flow.density": 1000}


def slit(duet):
    solid = np.ones((GAP + 2, 5), bool)
    solid[1:-1] = False
    return WATER | {"geometry.image": duet.write_image(solid), "geometry.pixel": PIXEL}


@pytest.mark.parametrize("refine", [1, 2, 3])
def test_refining_keeps_the_samples_size(duet, refine):
    case = slit(duet) | {"geometry.refine": refine, "flow.acceleration": [1, 0], "run.steady": 1e-4}
    result = duet.run(case)
    exact = GAP / (GAP + 2) * (GAP * PIXEL) ** 2 / 12
    assert_close(result.summary["permeability"], exact, rel=0.015 / refine**2)  # the midpoint rule's error
    for name in "result.h5", "checkpoint.h5":
        facts = json.loads(duet.command("info", result.folder / name, "--json").stdout)
        assert facts["units"] == "SI"
        assert_close(facts["dx"], PIXEL / refine, rel=1e-12)


def test_equals_the_case_with_its_cell_size(duet):
    (duet.directory / "pump.csv").write_text("time (ms),p (mPa)\n0,0\n0.1,5\n")
    case = slit(duet) | {
        "geometry.refine": 2,
        "boundaries.left": {"pressure": {"table": "pump.csv"}},
        "boundaries.right": {"pressure": 0},
        "run.time": 1e-4,
    }
    by_cell = {key: value for key, value in case.items() if key != "geometry.pixel"}
    assert_same_bits(duet.run(case), duet.run(by_cell | {"lattice.dx": PIXEL / 2}, output="by_cell"))


def test_advice_to_refine_leaves_the_pixel_alone(duet):
    case = slit(duet) | {"flow.acceleration": [1000, 0], "scalar.diffusivity": 1e-9, "run.steps": 1}
    advice = duet.check(case).stderr
    assert "Set geometry.refine" in advice and "lattice.dx" not in advice


def test_refusals(duet):
    case = slit(duet) | {"run.steps": 1}
    assert "keep one" in duet.refuse(case | {"lattice.dx": PIXEL})
    del case["geometry.image"]
    assert "needs geometry.image" in duet.refuse(case | {"lattice.size": [4, 4]})


def test_cad_drawing_is_told_how_to_become_a_picture(duet):
    (duet.directory / "chip.DXF").write_text("  0\r\nSECTION\r\n  2\r\nHEADER\r\n")
    assert "export them as SVG" in duet.refuse(slit(duet) | {"geometry.image": "chip.DXF", "run.steps": 1})
