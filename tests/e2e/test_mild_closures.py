"""A drag, a uniform storage and decay, and Taylor's dispersion, which have kernels of their own."""

import numpy as np
import pytest
from harness import assert_close, centres


def moments(field):
    """The total, the centre and the covariance."""
    y, x = np.meshgrid(*map(centres, field.shape), indexing="ij")
    places = np.array([x.ravel(), y.ravel()])
    centre = places @ field.ravel() / field.sum()
    return field.sum(), centre, ((places.T - centre).T * field.ravel()) @ (places.T - centre) / field.sum()


@pytest.mark.parametrize("direction", [(1, 0), (0.8, 0.6)])
def test_plume_drifts_decays_and_disperses_between_plates(duet, direction):
    depth, speed, diffusivity, retardation, decay, viscosity = 25, 0.02, 0.02, 1.5, 2e-4, 0.1
    along = np.array(direction)
    case = {"lattice.size": [168, 128], "medium.depth": depth, "run.steps": 2400, "output.every": 1200}
    case["flow"] = {"viscosity": viscosity, "initial_velocity": (speed * along).tolist()}
    case["flow"]["acceleration"] = (12 * viscosity * speed / depth**2 * along).tolist()
    case["scalar"] = {"diffusivity": diffusivity, "retardation": retardation, "decay": decay}
    case["scalar"]["initial"] = "exp(-((x - 56)^2 + (y - 52)^2) / 32)"
    _, (before, was, narrow), (after, centre, wide) = map(
        moments, duet.run(case).read("scalar").astype(float)
    )
    taylor = speed**2 * depth**2 / (210 * diffusivity)
    tensor = diffusivity * np.eye(2) + taylor * np.outer(along, along)
    assert_close(after / before, np.exp(-decay * 1200), rel=1e-4)
    assert_close(centre - was, 1200 * speed / retardation * along, absolute=0.1)
    assert_close((wide - narrow) * retardation / 2400, tensor, rel=0.02, absolute=0.02 * diffusivity)


def test_smooth_bands_of_tight_cells_resist_in_series(duet):
    """They are tilted, and so gentle that a drag takes them."""
    bands = "1.2 * exp(2 * sin(2 * pi * (x + y) / 96))"
    case = {"lattice.size": [96, 96], "medium.permeability": bands, "run.steps": 3000}
    result = duet.run(case | {"flow.viscosity": 0.1, "flow.acceleration": [1e-6, 1e-6]})
    assert_close(result.final["mean_ux"], 1e-6 / 0.1 * 1.2 / np.i0(2), rel=0.002)


def test_tail_of_a_front_is_never_negative(duet):
    case = {"lattice.size": [200, 4], "flow.viscosity": 0.1, "run.steps": 3000, "output.every": 100}
    case |= {"scalar.diffusivity": 0.01, "scalar.initial": "x < 20", "flow.initial_velocity": [0.01, 0]}
    assert duet.run(case).read("scalar").min() == 0
