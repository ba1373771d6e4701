"""A result as a lazy xarray Dataset."""

from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray, BackendEntrypoint
from xarray.core import indexing

from .errors import ResultError
from .files import AnyPath, attributes, find_result, listing, open_result, read_text
from .frames import Frames, Window

AXES = ("time", "y", "x")
COORDINATES = {"time": AXES[:1], "y": ("y",), "x": ("x",), "step": AXES[:1], "solid": AXES[1:]}

CONDUCTING = 2  # in /solid

Result = AnyPath | xr.Dataset


class _Field(BackendArray):
    def __init__(self, frames: Frames, name: str, dataset: h5py.Dataset) -> None:
        self.frames, self.name = frames, name
        self.shape, self.dtype = dataset.shape, dataset.dtype

    def __getitem__(self, key: indexing.ExplicitIndexer) -> Any:
        support = indexing.IndexingSupport.OUTER_1VECTOR
        return indexing.explicit_indexing_adapter(key, self.shape, support, self._read)

    def _read(self, key: Window) -> NDArray[Any]:
        chosen, window = np.arange(self.shape[0])[key[0]], key[1:]
        plane = np.broadcast_to(0, self.shape[1:])[window].shape
        values = np.empty(chosen.shape + plane, self.dtype)
        for place, frame in np.ndenumerate(chosen):
            values[place] = self.frames.read(self.name, int(frame), window)
        return values


class _Backend(BackendEntrypoint):
    def open_dataset(self, filename_or_obj: Any, *, drop_variables: Any = None) -> xr.Dataset:
        with open_result(filename_or_obj) as file:
            header = attributes(file)
            names = header.pop("fields").split()
            steps = tuple(file["step"][()].tolist())
            identity = read_text(file, "identity")
            frames = Frames(filename_or_obj, steps, identity, bool(header.get("self_contained")))
            fields = {name: _lazy_field(frames, name, file[name]) for name in names}
            coordinates = {
                name: xr.Variable(axes, file[name][()], attributes(file[name]))
                for name, axes in COORDINATES.items()
            }
            header["case"] = read_text(file, "case", errors="backslashreplace")  # as a case spells bytes
        header |= {"periodic": _periodic_axes(identity), "source": str(filename_or_obj)}
        if (conducting := coordinates["solid"] == CONDUCTING).any():
            coordinates["conducting"] = conducting
        coordinates["solid"] = coordinates["solid"].astype(bool)
        coordinates["step"] = coordinates["step"].astype(np.int64)
        return xr.Dataset(fields, coordinates, header)


def _periodic_axes(identity: str) -> str:
    """Periodic is the default, and the identity has a line only for what differs from that."""
    sides = {"x": "left", "y": "bottom"}
    return "".join(axis for axis, side in sides.items() if f"\nboundaries.{side}" not in f"\n{identity}")


def _lazy_field(frames: Frames, name: str, dataset: h5py.Dataset) -> xr.Variable:
    values = indexing.LazilyIndexedArray(_Field(frames, name, dataset))
    return xr.Variable(AXES, values, attributes(dataset), {"preferred_chunks": {"time": 1}})


def open(path: AnyPath, *, chunks: dict[str, int] | None = None) -> xr.Dataset:
    """Opens a result folder, its result.h5, or an .h5 from `duet export`.

    Fields have the dimensions (time, y, x) and are 0 in solids; `step` and `solid` are coordinates. Only what
    is used is read, and reading a missing or damaged frame raises ResultError. With dask installed,
    `chunks={}` makes arithmetic lazy too, a frame at a time.
    """
    return xr.open_dataset(find_result(path), engine=_Backend, chunks=chunks, cache=False)


def opened(result: Result) -> xr.Dataset:
    return result if isinstance(result, xr.Dataset) else open(result)


def frame_at(result: xr.Dataset, step: int | None) -> xr.Dataset:
    frames = result if "time" in result.dims else result.expand_dims("time")
    steps = np.atleast_1d(result.step).tolist()
    if step is not None and step not in steps:
        raise ResultError(f"step {step} was not written. The result has steps {listing(steps)}.")
    return frames.isel(time=-1 if step is None else steps.index(step))


def stored_field(result: xr.Dataset, name: str) -> xr.DataArray:
    if name not in result.data_vars:
        raise ResultError(f"the result has no field {name}. It holds {listing(list(result.data_vars))}.")
    return result[name]


def solids_of(result: xr.Dataset) -> xr.DataArray:
    """True in solids, in each frame where the walls move."""
    return result["solid_fraction"] >= 0.5 if "solid_fraction" in result else result["solid"]
