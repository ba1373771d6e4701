"""Unresolved porous media. `duet validate` has the benchmarks; these are the edges of their range."""

import numpy as np
import pytest
from harness import DOUBLE, WALLS, assert_close, centres

BETWEEN_PRESSURES = WALLS | {"boundaries.left": {"pressure": 1e-3}, "boundaries.right": {"pressure": 0}}
AQUIFER = {
    "lattice.size": [30, 6],
    "lattice.dx": 2.0,
    "flow.viscosity": 1e-6,
    "flow.density": 1000,
    "medium.permeability": 1e-11,
    "medium.porosity": "x < 30 ? 0.2 : 0.4",
    "scalar.diffusivity": 1e-9,
    "medium.dispersivity": [2, 0.2],
    "boundaries.left": {"velocity": [1e-6, 0], "scalar_inflow": 1},
    "boundaries.right": {"pressure": 0},
    "boundaries.bottom": "wall",
    "boundaries.top": "wall",
    "run.time": 1e7,
}


def test_layers_in_series_are_exact_under_strong_drag(duet):
    case = {"lattice.size": [16, 1], "flow.viscosity": 0.1, "medium.permeability": "x < 8 ? 0.1 / 7 : 0.1"}
    sides = {key: BETWEEN_PRESSURES[key] for key in ("boundaries.left", "boundaries.right")}
    result = duet.run(case | sides | DOUBLE | {"run.steady": 1e-9})
    assert_close(result.final["right.flow_rate"], 1e-3 / (8 * 7 + 8 * 1), rel=1e-6)


def test_darcy_flow_slips_along_walls_and_obeys_its_law(duet):
    result = duet.run(AQUIFER | {"scalar.start": "steady-flow"})
    assert_close(result.last("ux")[:, 5:-5], 1e-6, rel=0.02)
    assert_close(result.summary["permeability"], 1e-11, rel=0.01)
    assert_close(result.summary["porosity"], 0.3, rel=1e-12)


def test_a_front_fills_the_pore_volume_that_porosity_and_sorption_give(duet, start):
    result = duet.run(AQUIFER | start | DOUBLE | {"scalar.retardation": 2})
    assert_close(result.final["scalar_total"], 1e-6 * 12 * result.summary["time"], rel=1e-3)
    capacity = 2 * np.where(2 * centres(30) < 30, 0.2, 0.4)
    compressed = 0.01 if start["scalar.start"] == "together" else 1e-9  # what the time step allows the fluid
    assert_close((result.last("scalar") * capacity).sum() * 4, result.final["scalar_total"], rel=compressed)


def test_strongly_anisotropic_dispersion_is_stable_oblique_to_the_grid(duet):
    case = {
        "lattice.size": [24, 24],
        "flow.viscosity": 0.1,
        "flow.acceleration": [1e-3, 4e-4],
        "medium.permeability": 1,
        "medium.dispersivity": [1, 0.01],
        "scalar.diffusivity": 1e-9,
        "scalar.initial": "noise(x, y)",
        "scalar.start": "steady-flow",
        "run.steps": 20000,
    }
    assert np.abs(duet.run(case).last("scalar")).max() < 0.2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"medium.permeability": "x < 30 ? 1e-11 : 0"}, "Make impermeable parts solid"),
        ({"medium.porosity": "x < 30 ? 20 : 40"}, "Give it as a fraction"),
    ],
)
def test_a_field_outside_its_range_is_refused(duet, keys, words):
    assert words in duet.refuse(AQUIFER | keys)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"medium.dispersivity": [1, 0], "scalar.diffusivity": 1e-12}, "more false diffusion than true"),
        ({"medium.permeability": 1e-6, "boundaries.left": {"velocity": [0.01, 0]}}, "Darcy's law"),
        ({"medium.permeability": "x < 30 ? inf : 1e-15"}, "Make parts that carry no flow solid"),
    ],
)
def test_settings_outside_the_model_draw_a_warning(duet, keys, words):
    assert words in duet.check(AQUIFER | keys).stderr
