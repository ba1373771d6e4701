"""Fields that follow from the velocity, as `duet export` and `duet render` compute them."""

from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from .dataset import Result, opened, solids_of, stored_field
from .errors import ResultError

FLUID, SOLID, OUTSIDE = range(3)
REACH = 2


def speed(result: Result) -> xr.DataArray:
    """The magnitude of the velocity."""
    result = opened(result)
    ux, uy = stored_field(result, "ux"), stored_field(result, "uy")
    return _like(ux, (ux.variable**2 + uy.variable**2) ** 0.5, "speed", ux.attrs["units"])


def vorticity(result: Result) -> xr.DataArray:
    """d(uy)/dx - d(ux)/dy, to second order, and 0 in solids.

    This reads every frame of `result`, so choose first: `vorticity(result.isel(time=-1))`. The edges of a
    crop are taken for sides of the domain.
    """
    result = opened(result)
    curl = _derivative(result, "uy", "x") - _derivative(result, "ux", "y")
    units = "1/s" if result.x.attrs["units"] == "m" else "1"
    return _like(result.ux, curl, "vorticity", units)


def _like(field: xr.DataArray, values: xr.Variable, name: str, units: str) -> xr.DataArray:
    ordered = values.transpose(*field.dims).data
    return xr.DataArray(ordered, field.coords, field.dims, name, {"long_name": name, "units": units})


def _derivative(result: xr.Dataset, field: str, axis: str) -> xr.Variable:
    dx = result.attrs["dx"]
    if axis not in result.dims or not np.allclose(np.diff(result[axis]), dx, rtol=1e-6, atol=0):
        raise ResultError(f"the vorticity needs neighbouring cells along {axis}. Compute it, then select.")
    periodic = axis in result.attrs["periodic"] and result.sizes[axis] == result.attrs[f"n{axis}"]
    slopes: xr.Variable = xr.apply_ufunc(
        _slopes,
        stored_field(result, field).variable,
        solids_of(result).variable,
        input_core_dims=[[axis], [axis]],
        output_core_dims=[[axis]],
        kwargs={"periodic": periodic},
        dask="parallelized",
        output_dtypes=[float],
    )
    return slopes / float(dx)


def _neighbours(values: NDArray[Any], periodic: bool, beyond: int) -> dict[int, NDArray[Any]]:
    """By offset along the last axis."""
    widths = [(0, 0)] * (values.ndim - 1) + [(REACH, REACH)]
    padded = np.pad(values, widths, "wrap") if periodic else np.pad(values, widths, constant_values=beyond)
    count = values.shape[-1]
    return {offset: padded[..., REACH + offset :][..., :count] for offset in range(-REACH, REACH + 1)}


def _slopes(values: NDArray[Any], solid: NDArray[np.bool_], periodic: bool) -> Any:
    """Per cell. Beside a wall only fluid cells count, since it may be curved, moving or slippery."""
    u = _neighbours(values.astype(float), periodic, 0)
    kind = _neighbours(np.where(solid, SOLID, FLUID), periodic, OUTSIDE)

    def one_sided(way: int) -> Any:
        narrow_gap = np.where(kind[-way] == SOLID, u[0] + u[way] / 3, u[way] - u[0])
        return way * np.where(kind[2 * way] == FLUID, (4 * u[way] - 3 * u[0] - u[2 * way]) / 2, narrow_gap)

    ahead, behind = kind[1] == FLUID, kind[-1] == FLUID
    central = (u[1] - u[-1]) / 2
    return np.select([solid, ahead & behind, ahead, behind], [0.0, central, one_sided(1), one_sided(-1)], 0.0)
