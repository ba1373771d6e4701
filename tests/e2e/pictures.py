"""Reads Duet's pictures as a person does: finds the panel and its colour bar, and looks colours up."""

import numpy as np
from PIL import Image

SOLID = (153, 153, 153)


def pixels_of(source):
    image = source if isinstance(source, Image.Image) else Image.open(source)
    return np.asarray(image.convert("RGB")).astype(np.int16)


def runs_of(flags):
    """The start and the end of each stretch of true flags."""
    return np.flatnonzero(np.diff(np.concatenate([[0], flags, [0]]))).reshape(-1, 2)


class Picture:
    """A figure with one panel. `panel` and `bar` have row 0 at the bottom, like a field."""

    def __init__(self, source):
        self.pixels = pixels_of(source)
        ink = (np.abs(self.pixels - 26) <= 1).all(axis=2)
        top, bottom = (rows := runs_of(ink.sum(axis=1) > 0.95 * ink.sum(axis=1).max()))[0][1], rows[-1][0]
        left, right = runs_of(ink[top:bottom].all(axis=0))[:2]
        self.panel = self.pixels[top:bottom, left[1] : right[0]][::-1]
        sides = right[1] + runs_of(ink[top + 20 : bottom - 20, right[1] :].all(axis=0))
        self.bar = self.pixels[top:bottom, sides[:2].sum() // 4][::-1] if len(sides) else None

    def cells(self, nx, ny):
        """The colours at the centres of a grid over the panel."""
        height, width, _ = self.panel.shape
        rows, columns = (np.arange(ny) + 0.5) * height / ny, (np.arange(nx) + 0.5) * width / nx
        return self.panel[rows.astype(int)][:, columns.astype(int)]

    def shares(self, nx, ny):
        """How far up the colour bar each of those colours is."""
        distances = np.abs(self.cells(nx, ny)[:, :, None] - self.bar).sum(axis=3)
        return (distances.argmin(axis=2) + 0.5) / len(self.bar)
