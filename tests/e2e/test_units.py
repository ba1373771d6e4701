"""SI goes in and SI comes out, with the same physics as in lattice units."""

import numpy as np
import pytest
from harness import DOUBLE, assert_close


@pytest.mark.parametrize("dt", [None, 4e-4, 2.5e-3])
def test_shear_force_does_not_depend_on_the_time_step(duet, dt):
    """Water sheared at 1 mm/s over 2 mm, along a plate 1.6 mm long."""
    case = {
        "lattice": {"size": [16, 24], "dx": 1e-4} | ({"dt": dt} if dt else {}),
        "geometry.shapes": [{"name": "plate", "box": [-1e-3, -1e-3, 3e-3, 4e-4]}],
        "flow": {"viscosity": 1e-6, "density": 1000},
        "boundaries.top": {"velocity": [1e-3, 0]},
        "run.steady": 1e-6,
    }
    assert_close(duet.run(case | DOUBLE).final["plate.force_x"], 8e-7, rel=1e-5)


def every_dimension(m, s, kg):
    """One case, in units where a cell is m long, a step s long, and a cell's fluid has the mass kg."""
    speed, pressure = m / s, kg / m / s**2
    inlet = [f"{0.01 * speed} * tanh(t / {50 * s}) * y / {12 * m}", 0]
    post = {
        "name": "post",
        "circle": [10 * m, 7.2 * m, 2.6 * m],
        "velocity": [0, 0],
        "scalar_supply": 0.002 * speed,
    }
    return DOUBLE | {
        "geometry.image": "solid.png",
        "geometry.shapes": [post],
        "flow.viscosity": 0.08 * m * speed,
        "flow.density": kg / m**3,
        "flow.acceleration": [1e-6 * speed / s, -2e-6 * speed / s],
        "flow.initial_velocity": [0.002 * speed, 0],
        "flow.initial_pressure": f"{1e-5 * pressure} * x / {m}",
        "medium.depth": 20 * m,
        "scalar.diffusivity": 0.05 * m * speed,
        "scalar.initial": f"x / {24 * m}",
        "scalar.buoyancy": [0, 1e-5 * speed / s],
        "scalar.reference": 0.5,
        "scalar.decay": 1e-4 / s,
        "scalar.source": 2e-4 / s,
        "scalar.retardation": 1.5,
        "scalar.wall_reaction": 0.003 * speed,
        "boundaries.left": [{"from": 2 * m, "to": 12 * m, "velocity": inlet, "scalar_inflow": 2}],
        "boundaries.right": {"pressure": 3e-4 * pressure},
        "boundaries.bottom": {"scalar_supply": 0.001 * speed},
        "boundaries.top": {"velocity": [0.005 * speed, 0], "scalar": 1},
        "probes": [{"name": "point", "at": [5.3 * m, 4.1 * m]}, {"name": "cut", "x": 15 * m}],
        "run.time": 400 * s,
        "output.interval": 100 * s,
    }


def test_si_is_the_lattice_case_scaled(duet):
    m, s, kg = 2e-4, 5e-3, 8e-9
    solid = np.zeros((16, 24), bool)
    solid[9:12, 17:20] = True
    duet.write_image(solid)
    lattice = duet.run(every_dimension(1, 1, 1), output="lattice")
    si = duet.run(every_dimension(m, s, kg) | {"lattice.dx": m, "lattice.dt": s}, output="si")

    scales = {
        1: ["step", "scalar", "scalar_min", "scalar_max", "scalar_mean"],
        s: ["time"],
        m: ["x", "y"],
        m / s: ["ux", "uy", "mean_ux", "mean_uy", "max_speed"],
        kg / m / s**2: ["pressure"],
        kg / m: ["mass"],
        kg / s**2: ["force_x", "force_y"],
        kg * m / s**2: ["torque"],
        m**2: ["scalar_total", "scalar_passed"],
        m**2 / s: ["flow_rate", "scalar_flux", "wall_flux", "wall_uptake"],
    }
    scale_of = {name: scale for scale, names in scales.items() for name in names}
    for name in ("x", "y", "time", "step", "ux", "uy", "pressure", "scalar"):
        expected = lattice.read(name)
        assert_close(si.read(name) / scale_of[name], expected, absolute=1e-10 * np.abs(expected).max())
    assert si.final.keys() == lattice.final.keys()
    for name, expected in lattice.final.items():
        if expected is None:
            assert si.final[name] is None, name
        else:
            scaled = si.final[name] / scale_of[name.split(".")[-1]]
            assert scaled == pytest.approx(expected, rel=1e-9, abs=1e-13), name
