"""Speed, vorticity and the stream function."""

import h5py
import numpy as np
from crafted import craft, exported_field
from harness import DOUBLE, WALLS, assert_close


def test_vorticity_of_a_quadratic_flow_is_exact_beside_walls_and_solids(duet):
    case = WALLS | {
        "lattice.size": [24, 16],
        "lattice.dx": 0.5,
        "geometry.shapes": [{"circle": [6, 4, 1.9]}],
    }
    result, x, y = craft(duet, case, lambda x, y: {"ux": 1 + y * y + x, "uy": 3 * x * x - x * y})
    assert_close(exported_field(duet, "vorticity"), np.where(result.fluid, 6 * x - 3 * y, 0), absolute=1e-11)
    assert_close(exported_field(duet, "speed"), np.hypot(result.last("ux"), result.last("uy")), rel=1e-15)

    duet.command("export", "out", "--fields", "all", "--output", "all.h5")
    with h5py.File(duet.directory / "all.h5") as file:
        units = [file[name].attrs["units"] for name in ("speed", "vorticity", "stream_function")]
    assert units == [b"m/s", b"1/s", b"m^2/s"]


def test_vorticity_crosses_periodic_sides_and_blocks_of_rows(duet):
    nx, ny = 1024, 520
    kx, ky = 2 * np.pi * 100 / nx, 2 * np.pi * 50 / ny
    _, x, y = craft(
        duet, {"lattice.size": [nx, ny]}, lambda x, y: {"ux": np.cos(ky * y + 1), "uy": np.sin(kx * x + 1)}
    )
    central_differences = np.sin(kx) * np.cos(kx * x + 1) + np.sin(ky) * np.sin(ky * y + 1)
    assert_close(exported_field(duet, "vorticity"), central_differences, absolute=1e-12)


def test_vorticity_in_a_throat_of_two_cells_uses_no_slip(duet):
    solid = np.ones((4, 6), bool)
    solid[1:3] = False
    case = {"geometry.image": duet.write_image(solid)}
    _, _, y = craft(duet, case, lambda x, y: {"ux": (y - 1) * (3 - y)})
    assert_close(exported_field(duet, "vorticity"), np.where(solid, 0, 2 * y - 4), absolute=1e-14)


def test_stream_function_is_of_second_order(duet):
    def error(cells):
        def velocity(x, y):
            return {"ux": np.cos(2 * x) * np.cos(y), "uy": 2 * np.sin(2 * x) * np.sin(y)}

        case = WALLS | {"lattice.size": [2 * cells, cells], "lattice.dx": 1 / cells}
        _, x, y = craft(duet, case, velocity, f"out{cells}")
        return np.abs(
            exported_field(duet, "stream_function", f"out{cells}") - np.cos(2 * x) * np.sin(y)
        ).max()

    coarse, fine = error(16), error(32)
    assert fine < (4 / 4 + 1 / 4) / 32**2  # dx^2 (psi_xx + psi_yy) / 4 bounds the smoothing and the sum
    assert_close(np.log2(coarse / fine), 2, absolute=0.1)


def test_stream_function_has_one_value_a_grain_and_gives_the_flow_rate(duet):
    solid = np.zeros((24, 30), bool)
    grains = np.s_[3:9, 4:11], np.s_[11:20, 8:13], np.s_[6:14, 16:25], np.s_[22:, :]
    for grain in grains:
        solid[grain] = True
    case = DOUBLE | {
        "geometry.image": duet.write_image(solid),
        "flow.viscosity": 0.3,
        "flow.acceleration": [1e-6, 0],
        "probes": [{"name": "cut", "x": 2}],
        "run.steady": 1e-7,
    }
    rate = duet.run(case).final["cut.flow_rate"]
    psi = exported_field(duet, "stream_function")
    assert_close(psi[-1], rate, rel=2e-3)
    assert all(np.ptp(psi[grain]) < 2e-3 * rate for grain in grains)
