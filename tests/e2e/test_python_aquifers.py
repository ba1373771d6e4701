"""Aquifers in memory."""

import numpy as np
import pytest
from harness import assert_close, centres
from scipy.special import erf

import duetlbm

STRIP = {
    "lattice": {"size": [100, 2], "dx": 5},
    "flow": {"viscosity": 1e-6, "density": 1000},
    "medium": {"conductivity": 1e-4, "storage": 1e-4},
    "boundaries": {"left": {"head": 0}},
}


def test_a_conductivity_may_be_an_array():
    layers = np.repeat([[1e-4], [3e-4]], 100, axis=1)
    sides = {"left": {"head": 5}, "right": {"head": 0}}
    with duetlbm.Simulation(STRIP | {"medium": {"conductivity": layers}, "boundaries": sides}) as aquifer:
        assert_close(aquifer["ux"], 0.01 * layers, rel=1e-6)
        with pytest.raises(duetlbm.DuetError, match="follows from Darcy's law"):
            aquifer["ux"] = layers


def test_a_written_pressure_drains_away():
    with duetlbm.Simulation(STRIP | {"run": {"time": 4000}}) as aquifer:
        aquifer.advance_to(2000)
        aquifer["pressure"] = np.full((2, 100), 9806.65)
        aquifer.advance_to(4000)
        assert_close(aquifer["head"][0], erf(5 * centres(100) / (2 * np.sqrt(2000))), absolute=1e-3)


@pytest.mark.filterwarnings("ignore:.*cell Peclet number")
def test_written_salt_sinks_and_keeps_its_total():
    """Its edges ring on the lattice, which must not shorten the step without end."""
    case = STRIP | {
        "lattice": {"size": [12, 12], "dx": 1},
        "medium": {"conductivity": 1e-4, "porosity": 0.25},
    }
    case |= {"scalar": {"diffusivity": 1e-7, "buoyancy": [0, -0.25], "initial": "y < 1", "reference": 0}}
    with duetlbm.Simulation(
        case | {"boundaries": {"left": "wall", "top": "wall"}, "run": {"time": 4e6}}
    ) as box:
        box.advance_to(1e6)
        salt = np.zeros((12, 12))
        salt[8:, :4] = 1
        box["scalar"] = salt
        box.advance_to(4e6)
        assert_close(box["scalar"].sum(), 16, rel=1e-4)
        assert box["scalar"][:6].sum() > 8
