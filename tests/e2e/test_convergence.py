"""Second order against analytic solutions.

Halving the cells divides the time step by four, so that the error from compressibility is second order too.
"""

import numpy as np
import pytest
from harness import DOUBLE, centres


def relative_error(values, exact):
    return np.linalg.norm(np.subtract(values, exact)) / np.linalg.norm(exact)


def assert_second_order(coarse, fine, ceiling):
    order = np.log2(coarse / fine)
    assert abs(order - 2) < 0.1, f"order {order:.2f}, from errors {coarse:.3g} and {fine:.3g}"
    assert fine < ceiling


def unit_square(cells, dt):
    return DOUBLE | {"lattice.size": [cells, cells], "lattice.dx": 1 / cells, "lattice.dt": dt}


def grid(cells):
    return np.meshgrid(centres(cells) / cells, centres(cells) / cells)


@pytest.mark.parametrize("collision", ["trt", "bgk", "regularized"])
def test_taylor_green_vortex(duet, collision):
    viscosity, time, k = 0.05, 0.25, 2 * np.pi

    def error(cells):
        case = unit_square(cells, 1 / cells**2) | {
            "constants": {"k": "2 * pi"},
            "flow.viscosity": viscosity,
            "flow.collision": collision,
            "flow.initial_velocity": ["-cos(k * x) * sin(k * y)", "sin(k * x) * cos(k * y)"],
            "flow.density": 1,
            "flow.initial_pressure": "-(cos(2 * k * x) + cos(2 * k * y)) / 4",
            "run.time": time,
        }
        result = duet.run(case, output=str(cells))
        x, y = grid(cells)
        start = np.array([-np.cos(k * x) * np.sin(k * y), np.sin(k * x) * np.cos(k * y)])
        return relative_error(
            [result.last("ux"), result.last("uy")], start * np.exp(-2 * viscosity * k * k * time)
        )

    assert_second_order(error(32), error(64), ceiling=2e-3)


@pytest.mark.parametrize("collision", ["trt", "bgk"])
def test_poiseuille_flow_from_rest(duet, collision):
    """Part of the way to the parabola, which TRT would give exactly."""
    viscosity, time = 0.1, 1

    def error(cells):
        case = unit_square(cells, 1 / cells**2) | {
            "flow.viscosity": viscosity,
            "flow.collision": collision,
            "flow.acceleration": [8 * viscosity, 0],
            "boundaries": {"bottom": "wall", "top": "wall"},
            "run.time": time,
        }
        _, y = grid(cells)
        modes = np.pi * np.arange(1, 20, 2)
        transient = sum(32 / k**3 * np.sin(k * y) * np.exp(-viscosity * k * k * time) for k in modes)
        return relative_error(duet.run(case, output=str(cells)).last("ux"), 4 * y * (1 - y) - transient)

    assert_second_order(error(16), error(32), ceiling=1e-3)


def test_advected_gaussian(duet, start):
    """Diffusive enough that the time step chosen for a frozen flow goes as dx^2 too."""
    velocity, diffusivity, variance = (0.5, -0.25), 0.04, 0.004

    def error(cells):
        case = unit_square(cells, 2 / cells**2) | {
            "flow.viscosity": 0.02,
            "flow.initial_velocity": velocity,
            "scalar.diffusivity": diffusivity,
            "scalar.initial": f"exp(-((x - 0.5)^2 + (y - 0.5)^2) / (2 * {variance}))",
            "run.time": 0.25,
        }
        result = duet.run(case | start, output=str(cells))
        x, y = grid(cells)
        time = result.summary["time"]
        spread = variance + 2 * diffusivity * time

        def bell(position, speed):
            images = (position - 0.5 - speed * time + shift for shift in (-1, 0, 1))
            return sum(np.exp(-(offset**2) / (2 * spread)) for offset in images)

        exact = variance / spread * bell(x, velocity[0]) * bell(y, velocity[1])
        return relative_error(result.last("scalar"), exact)

    assert_second_order(error(64), error(128), ceiling=2e-3)
