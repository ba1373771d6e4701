"""A simulation in memory, with NumPy arrays in and out."""

import os
import threading
import warnings
import weakref
from collections.abc import Callable, Iterator, Mapping
from typing import Self, TypeVar

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike, NDArray

from .errors import DuetError, DuetWarning
from .files import AnyPath
from .handle import Handle
from .library import Machine
from .settings import Case, Plane, as_cells
from .worker import Worker

T = TypeVar("T")

MOST_STEPS = 2**53


class Simulation:
    """A case that is advanced, read and written in memory. It writes no files.

    `case` is a dictionary of keys, dotted or nested, or the path of a case file. `overrides` and the options
    are those of `duetlbm.run`. The image and any field may be an array. Every array, in or out, has the shape
    (ny, nx) with row 0 at the bottom, so a picture from `imread` needs `np.flipud`. In the image the lower
    value, or False, is solid.
    """

    def __init__(
        self,
        case: Mapping[str, object] | AnyPath,
        overrides: Mapping[str, object] | None = None,
        *,
        backend: str | None = None,
        device: int | None = None,
        threads: int | None = None,
    ) -> None:
        given = Case(None, {}).changed(case) if isinstance(case, Mapping) else Case(os.path.abspath(case), {})
        given = given.overridden(overrides or {})
        machine = Machine(backend.encode() if backend else None, device or 0, threads or 0)
        self._handle = Handle()
        self._worker = Worker(self._handle.destroy)
        self._in_use = threading.Lock()
        self._finalizer = weakref.finalize(self, self._worker.end)
        self._finalizer.atexit = False  # the process frees it all, and must not end amid that
        try:
            self._call(Handle.create, given, machine)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Frees the lattice now, rather than when the last reference goes. Any later use is an error."""
        self._claim()
        try:
            self._finalizer()
            self._worker.thread.join()
        finally:
            self._in_use.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def advance(self, steps: int = 1) -> None:
        """Takes this many steps, past any end that the case gives."""
        if not 0 <= steps <= MOST_STEPS or steps != int(steps):
            raise ValueError(f"steps must be a whole number from 0 to 2^53, not {steps}. See advance_to.")
        self._call(Handle.advance, int(steps))

    def advance_to(self, time: float) -> None:
        """Goes on to the first step that is not before `time`."""
        self._call(Handle.advance_to, float(time))

    def run(self) -> None:
        """Goes on to the end, or the steady state, that the case's `run` group gives."""
        self._call(Handle.run)

    def rebuild(self, changes: Mapping[str, object]) -> None:
        """Goes on from the present fields and time with these keys changed. A failure changes nothing.

        None takes back a key that a dictionary gave.
        """
        self._call(lambda handle: handle.rebuild(handle.case.changed(changes)))

    def read(self, field: str) -> Plane:
        """A copy of a field, with NaN in solids."""
        return self._call(Handle.read, field)

    def write(self, field: str, values: ArrayLike) -> None:
        """Sets a field to an array, or to what broadcasts to one. Values in solids are ignored."""
        self._call(_write, field, as_cells(values))

    __getitem__ = read
    __setitem__ = write

    def __iter__(self) -> Iterator[str]:
        return iter(self.fields)

    def row(self) -> dict[str, float]:
        """The columns of series.csv at the present step."""
        return self._call(Handle.row)

    def quantity(self, name: str) -> float:
        """One of those columns, "porosity" or "permeability". NaN where the case does not define it."""
        return self._call(Handle.quantity, name)

    def series(self) -> pd.DataFrame:
        """The rows that series.csv would have so far, as `duetlbm.series` gives them."""
        return self._call(_series)

    def dataset(self) -> xr.Dataset:
        """The present fields, as `duetlbm.open` gives a result of one frame. They are 0 in solids."""
        return self._call(_dataset)

    @property
    def fields(self) -> tuple[str, ...]:
        return tuple(self._call(Handle.fields))

    @property
    def solid(self) -> NDArray[np.bool_]:
        """True in solids. As an image it is `~solid`."""
        return self._call(Handle.read, "solid").astype(bool)

    @property
    def step(self) -> int:
        return int(self._call(Handle.clock).step)

    @property
    def time(self) -> float:
        return float(self._call(Handle.clock).time)

    @property
    def dt(self) -> float:
        return float(self._call(Handle.clock).dt)

    @property
    def dx(self) -> float:
        return float(self._call(Handle.state).dx)

    @property
    def shape(self) -> tuple[int, int]:
        """(ny, nx)."""
        state = self._call(Handle.state)
        return state.ny, state.nx

    @property
    def x(self) -> NDArray[np.float64]:
        """The centres of the nx columns."""
        return _centres(self.shape[1], self.dx)

    @property
    def y(self) -> NDArray[np.float64]:
        """The centres of the ny rows."""
        return _centres(self.shape[0], self.dx)

    def _claim(self) -> None:
        if not self._in_use.acquire(blocking=False):
            raise DuetError("another thread is using this simulation. Give each thread its own.")

    def _call(self, function: Callable[..., T], *arguments: object) -> T:
        handle, doubts = self._handle, []
        self._claim()
        try:
            if not self._finalizer.alive:
                raise DuetError("this simulation is closed.")
            if not self._worker.thread.is_alive():
                raise DuetError("this simulation belongs to the parent process. Make one after the fork.")
            handle.stop.clear()
            try:
                return self._worker.call(lambda: function(handle, *arguments), handle.stop)
            finally:
                doubts = handle.take_warnings()
        finally:
            self._in_use.release()
            for doubt in doubts:
                warnings.warn(doubt, DuetWarning, stacklevel=3)


def _centres(cells: int, dx: float) -> NDArray[np.float64]:
    return (np.arange(cells) + 0.5) * dx


def _write(handle: Handle, field: str, values: Plane) -> None:
    state = handle.state()
    shape = (state.ny, state.nx)
    try:
        plane = np.broadcast_to(values, shape)
    except ValueError:
        cure = " It is transposed: give its .T." if values.shape == shape[::-1] else ""
        raise ValueError(f"{field} has the shape (ny, nx) = {shape}, not {values.shape}.{cure}") from None
    handle.write(field, np.ascontiguousarray(plane))


def _units(handle: Handle, si_units: str) -> str:
    is_si = any(attributes["units"] != "1" for attributes in handle.fields().values())
    return si_units if is_si else "lattice units"


def _series(handle: Handle) -> pd.DataFrame:
    table = handle.series()
    table.attrs["time_units"] = _units(handle, "s")
    table.attrs["per_density"] = handle.fields()["pressure"]["units"] == "m^2/s^2"
    return table


def _dataset(handle: Handle) -> xr.Dataset:
    solid = handle.read("solid").astype(bool)
    fields = {
        name: (("time", "y", "x"), _zero_where_empty(handle.read(name), solid)[np.newaxis], attributes)
        for name, attributes in handle.fields().items()
    }
    state = handle.state()
    axes = {
        "time": ([state.time], "s"),
        "y": (_centres(state.ny, state.dx), "m"),
        "x": (_centres(state.nx, state.dx), "m"),
    }
    coordinates = {
        name: (name, values, {"long_name": name, "units": _units(handle, units)})
        for name, (values, units) in axes.items()
    }
    periodic = "".join(axis for axis, wraps in zip("xy", state.is_periodic, strict=True) if wraps)
    return xr.Dataset(
        fields,
        {**coordinates, "step": ("time", [state.step]), "solid": (("y", "x"), solid)},
        {"dx": state.dx, "nx": state.nx, "ny": state.ny, "periodic": periodic},
    )


def _zero_where_empty(values: NDArray[np.float64], solid: NDArray[np.bool_]) -> NDArray[np.float64]:
    return np.where(solid & np.isnan(values), 0, values)
