"""The separate bodies of the second fluid, by the rules of src/measure/drops.c."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .dataset import Result, frame_at, opened, stored_field
from .errors import ResultError

LEAST_RISE, LEAST_TAIL, MOST_DISSOLVED = np.float32(1.01), np.float32(1e-4), 0.25
AXES = "yx"
NEIGHBOURS = (1, 1), (0, 1), (1, -1), (0, -1)  # an axis and a way, in the solver's order


def drops(result: Result, step: int | None = None) -> pd.DataFrame:
    """Each drop's `area`, equivalent `diameter` and centroid `x`, `y` at a step (the last), largest first.

    These are the summary's `drops`, for any frame. The edges of a crop are taken for sides of the domain.
    """
    frame = frame_at(opened(result), step)
    dx = float(frame.attrs["dx"])
    if not all(a in frame.dims and np.allclose(np.diff(frame[a]), dx, rtol=1e-6, atol=0) for a in AXES):
        raise ResultError("drops need neighbouring cells along x and y. Find them, then select.")
    fluid = ~frame.solid.transpose(*AXES).values
    phase = np.where(fluid, stored_field(frame, "phase").transpose(*AXES).values, 0).astype(np.float32)
    periodic = [a in frame.attrs["periodic"] and frame.sizes[a] == frame.attrs[f"n{a}"] for a in AXES]

    bodies = _label_bodies(phase > 0.5, periodic)
    owners = np.where(phase > LEAST_TAIL, bodies.ravel()[_summits(phase, periodic)], -1)
    least = float(phase[fluid].min(initial=1))
    dissolved = least if 0 < least < MOST_DISSOLVED else 0
    places = np.nonzero(owners >= 0)
    owner, share = owners[places], (phase[places].astype(float) - dissolved) / (1 - 2 * dissolved)
    cells = np.bincount(owner, share)

    table = pd.DataFrame({"area": cells * dx**2, "diameter": 2 * dx * np.sqrt(cells / np.pi)})
    for axis in 1, 0:
        at, period = places[axis] + 0.5, phase.shape[axis]
        if periodic[axis]:
            middle = _middles(bodies, axis)
            offset = (at - middle[owner] + period / 2) % period - period / 2
            centroid = (middle + np.bincount(owner, share * offset) / cells) % period
        else:
            centroid = np.bincount(owner, share * at) / cells
        table[AXES[axis]] = float(frame[AXES[axis]][0]) + (centroid - 0.5) * dx
    return table.sort_values(["area", "x", "y"], ascending=[False, True, True], ignore_index=True)


def _label_bodies(inside: NDArray[np.bool_], periodic: list[bool]) -> NDArray[Any]:
    """From 0 up, and -1 outside."""
    from scipy import ndimage, sparse  # slow to import

    patches, count = ndimage.label(inside)
    ends = [patches.take([0, -1], axis).swapaxes(0, axis) for axis in (0, 1) if periodic[axis]]
    pairs = np.hstack([np.empty((2, 0), int), *ends])
    pairs = pairs[:, pairs.all(axis=0)]
    joins = sparse.coo_matrix((np.ones(pairs.shape[1]), tuple(pairs)), (count + 1, count + 1))
    labels: NDArray[Any] = sparse.csgraph.connected_components(joins, directed=False)[1][patches] - 1
    return labels


def _summits(phase: NDArray[np.float32], periodic: list[bool]) -> NDArray[Any]:
    """The flat index at which the steepest way up from each cell enters a body, or levels off."""
    own = np.arange(phase.size).reshape(phase.shape)
    highest = own
    for axis, way in NEIGHBOURS:
        beside = own.take(np.arange(phase.shape[axis]) + way, axis, mode="wrap" if periodic[axis] else "clip")
        highest = np.where(phase.take(beside) > phase.take(highest), beside, highest)
    reached = np.where((phase <= 0.5) & (phase.take(highest) > LEAST_RISE * phase), highest, own)
    while not np.array_equal(further := reached.take(reached), reached):
        reached = further
    return reached


def _middles(bodies: NDArray[Any], axis: int) -> NDArray[Any]:
    """In cells, with the period as a circle. NaN for a body that reaches all the way round."""
    places = np.nonzero(bodies >= 0)
    body, period = bodies[places].astype(np.int64), bodies.shape[axis]
    angle = 2 * np.pi * (places[axis] + 0.5) / period
    mean = np.arctan2(np.bincount(body, np.sin(angle)), np.bincount(body, np.cos(angle)))
    extent = np.bincount(np.unique(body * period + places[axis]) // period)
    return np.where(extent < period, np.round(mean * period / (2 * np.pi)), np.nan)
