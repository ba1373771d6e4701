"""Matplotlib plots, to build on. Each returns its axes."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import xarray as xr

from .curves import breakthrough
from .dataset import Result, frame_at, opened, solids_of
from .errors import ResultError
from .files import listing
from .flow import speed, vorticity

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DERIVED = {"speed": speed, "vorticity": vorticity}
SIGNED = ("ux", "uy", "vorticity")
SOLID_COLOUR = "0.6"


def plot_field(
    result: Result,
    field: str = "speed",
    *,
    step: int | None = None,
    ax: "Axes | None" = None,
    **style: Any,
) -> "Axes":
    """Draws a field, `speed` or `vorticity` at a step (the last), with grey solids and a colour bar.

    `style` goes to `imshow`: `cmap`, `vmin`, `vmax`, `norm` and the like.
    """
    frame = frame_at(opened(result), step)
    if field not in (names := [*frame.data_vars, *DERIVED]):
        raise ResultError(f"the result has no field {field}. Choose from {listing(names)}.")
    values = frame[field] if field in frame else DERIVED[field](frame)
    empty = solids_of(frame)
    if "conducting" in frame.coords and values.attrs.get("long_name", "").endswith("in solids too"):
        empty = empty & ~frame.conducting
    fluid = values.where(~empty).transpose("y", "x").to_masked_array()
    defaults: dict[str, Any] = {"cmap": "RdBu_r" if field in SIGNED else "viridis"}
    if field in SIGNED and "norm" not in style:
        ends = [abs(style[end]) for end in ("vmin", "vmax") if style.get(end) is not None]
        largest = max(ends) if ends else float(np.abs(fluid).max())
        defaults |= {"vmin": -largest, "vmax": largest}

    ax = ax or _new_axes()
    x, y, half = frame.x.values, frame.y.values, frame.attrs["dx"] / 2
    extent = (x[0] - half, x[-1] + half, y[0] - half, y[-1] + half)
    image = ax.imshow(fluid, origin="lower", extent=extent, **(defaults | style))
    image.set_cmap(image.get_cmap().with_extremes(bad=SOLID_COLOUR))
    ax.figure.colorbar(image, ax=ax, label=_label(values))
    ax.ticklabel_format(scilimits=(-1, 4), useMathText=True)
    time = f"t = {float(frame.time):.4g} {frame.time.attrs['units']}"
    ax.set(xlabel=_label(frame.x), ylabel=_label(frame.y), title=time)
    return ax


def plot_breakthrough(
    result: Result | pd.DataFrame, name: str = "right", *, ax: "Axes | None" = None, **style: Any
) -> "Axes":
    """Draws the breakthrough curve of a side or a cross-section. `style` goes to `plot`."""
    curve = breakthrough(result, name)
    ax = ax or _new_axes()
    style.setdefault("label", name)
    ax.plot(curve.index, curve, **style)
    ax.set(xlabel=f"time ({curve.attrs['time_units']})", ylabel="flux-weighted mean scalar")
    return ax


def _label(values: xr.DataArray) -> str:
    units = values.attrs.get("units", "1")
    return f"{values.name}" if units == "1" else f"{values.name} ({units})"


def _new_axes() -> "Axes":
    import matplotlib.pyplot as plt  # slow to import, and only plots need it

    return plt.subplots(layout="compressed")[1]
