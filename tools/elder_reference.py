"""Works out data/reference/elder.csv without Duet, by a stream function and central differences.

In units of the depth H and the diffusion time H^2 / D, with u = d psi / dy and v = -d psi / dx:

    dc/dt + div(u c) = lap c        lap psi = Ra dc/dx

Only the left half is solved. The end of the source is a singular point, which makes the error first order in
the cell size, so each value is extrapolated from three grids with terms of first and second order.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft, sparse
from scipy.sparse.linalg import splu

Array = NDArray[np.float64]

RAYLEIGH = 60
DIFFUSION_YEARS = 150**2 / 3.565e-6 / 31557600
YEARS = (10, 25, 50, 100)
GRIDS = (32, 64, 128, 256)


def stream_function(c: Array) -> Array:
    """At the cells' corners, and 0 on the walls."""
    n = len(c)
    jumps = np.diff(c, axis=1)
    source = RAYLEIGH * n * (jumps[1:] + jumps[:-1]) / 2
    along_y, along_x = (2 * n**2 * (np.cos(np.pi * np.arange(1, m) / m) - 1) for m in c.shape)
    inner: Array = fft.idstn(fft.dstn(source, 1) / (along_y[:, None] + along_x), 1)
    return np.pad(inner, 1)


def advection(c: Array) -> Array:
    psi, padded = stream_function(c), np.pad(c, 1)
    rightward = np.diff(psi, axis=0) * (padded[1:-1, 1:] + padded[1:-1, :-1]) / 2
    upward = -np.diff(psi, axis=1) * (padded[1:, 1:-1] + padded[:-1, 1:-1]) / 2
    return -(len(c) ** 2) * (np.diff(rightward, axis=1) + np.diff(upward, axis=0))


def diffusion(n: int) -> tuple[sparse.csc_array, Array]:
    """The matrix A and the vector b in lap c = b - A c."""
    along_y, along_x = (sparse.eye_array(m - 1, m, k=1) - sparse.eye_array(m - 1, m) for m in (n, 2 * n))
    held = np.zeros((n, 2 * n))
    held[-1, n:] = 2 * n**2
    supply = held.flatten()
    held[0] = 2 * n**2
    sealed = n**2 * sparse.kronsum(along_x.T @ along_x, along_y.T @ along_y)
    return sparse.csc_array(sealed + sparse.diags_array(held.ravel())), supply


def solve(n: int) -> Array:
    """For each of YEARS, the mean of c, and the mean flux through the floor over D / H."""
    steps_a_year = n // 8
    dt = 1 / (steps_a_year * DIFFUSION_YEARS)
    matrix, supply = diffusion(n)
    euler, bdf2 = (
        splu(matrix + weight / dt * sparse.eye_array(2 * n * n, format="csc"), "MMD_AT_PLUS_A")
        for weight in (1, 1.5)
    )
    before, c = np.zeros((n, 2 * n)), euler.solve(supply).reshape(n, -1)
    rows = []
    for step in range(2, YEARS[-1] * steps_a_year + 1):
        known = (2 * c - before / 2) / dt + advection(2 * c - before)
        before, c = c, bdf2.solve(supply + known.ravel()).reshape(n, -1)
        if step / steps_a_year in YEARS:
            rows.append((c.mean(), 2 * n * c[0].mean()))
    return np.array(rows)


def main() -> None:
    values = np.array([solve(n) for n in GRIDS])
    coarser, finer = (8 * values[2:] - 6 * values[1:-1] + values[:-2]) / 3
    print(f"# The two extrapolations differ by up to {abs(finer - coarser).max():.1e}.")
    print("years,mean,sherwood")
    for years, (mean, sherwood) in zip(YEARS, finer, strict=True):
        print(f"{years},{mean:.5f},{sherwood:.4f}")


if __name__ == "__main__":
    main()
