"""Makes data/grains.png, a sand pack for the examples. Black is solid.

Grains are laid from the largest to the smallest, each at a random place among those with room for it.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

Mask = NDArray[np.bool_]

WIDTH, HEIGHT = 360, 180
POROSITY = 0.48
THROAT = 4  # fluid pixels between any two grains, at least
REACH = 40  # every grain, with its clearance, lies within this of its centre; so does the pack's margin
SEED = 1


def draw_grain(rng: np.random.Generator, radius: float) -> Mask:
    """A disc whose outline is bent by a few low harmonics."""
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    angle = np.arctan2(y, x)
    outline = np.ones_like(angle)
    for harmonic, amplitude in ((2, 0.2), (3, 0.09), (4, 0.04), (5, 0.02)):
        outline += amplitude * rng.uniform(0.4, 1) * np.cos(harmonic * angle + rng.uniform(0, 2 * np.pi))
    return np.asarray(np.hypot(x, y) <= radius * outline)


def overlap(field: Mask, stamp: Mask) -> NDArray[np.float64]:
    """For each place of the stamp's centre, how many of its pixels fall on the field."""
    spectrum = np.fft.rfft2(field) * np.fft.rfft2(stamp, field.shape).conj()
    counts = np.fft.irfft2(spectrum, field.shape)
    return np.rint(np.roll(counts, (REACH, REACH), axis=(0, 1)))


def within(field: Mask, distance: float) -> Mask:
    """The pixels nearer to the field than this."""
    y, x = np.mgrid[-REACH : REACH + 1, -REACH : REACH + 1]
    return overlap(field, np.hypot(x, y) < distance) > 0


def allowed_centres(grain: Mask, shape: tuple[int, ...], cut: bool) -> Mask:
    """A grain clears every edge by a throat, or is cut near its middle by the top or the bottom."""
    rows, columns = (indices - REACH for indices in np.nonzero(grain))
    y, x = np.indices(shape) - REACH
    clears_ends = (x + columns.min() >= THROAT // 2) & (x + columns.max() < WIDTH - THROAT // 2)
    clears_walls = (y + rows.min() >= THROAT) & (y + rows.max() < HEIGHT - THROAT)
    on_wall = np.minimum(abs(y), abs(y - HEIGHT + 1)) <= 0.1 * np.ptp(rows)
    return np.asarray(clears_ends & (on_wall if cut else clears_walls))


def lay_grain(rng: np.random.Generator, solid: Mask, grain: Mask, cut: bool) -> None:
    """Adds the grain to the pack, if there is room for it anywhere."""
    room = allowed_centres(grain, solid.shape, cut) & (overlap(within(solid, THROAT + 1), grain) == 0)
    if not room.any():
        return
    y, x = rng.choice(np.argwhere(room))
    rows, columns = np.nonzero(grain)
    solid[rows + y - REACH, columns + x - REACH] = True


def make_pack(rng: np.random.Generator) -> Mask:
    solid = np.zeros((HEIGHT + 2 * REACH, WIDTH + 2 * REACH), dtype=np.bool_)
    pack = solid[REACH:-REACH, REACH:-REACH]
    sizes = np.concatenate([np.geomspace(21, 8, 64), np.linspace(8, 4, 200)])
    for count, radius in enumerate(sizes):
        # Some grains are cut by a wall, or the flow would bypass the pack along the walls.
        lay_grain(rng, solid, draw_grain(rng, radius), cut=count % 4 == 3)
        if 1 - pack.mean() <= POROSITY:
            return pack
    raise SystemExit(f"the pack jammed at porosity {1 - pack.mean():.3f}; try another seed")


def is_one_pore(solid: Mask) -> bool:
    """Whether all fluid connects through pixel faces to the left edge, which no grain touches."""
    picture = Image.fromarray(solid.astype(np.uint8)).copy()
    ImageDraw.floodfill(picture, (0, HEIGHT // 2), 1)
    return bool(np.asarray(picture).all())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--output", type=Path, default=Path(__file__).parents[1] / "data" / "grains.png")
    arguments = parser.parse_args()
    solid = make_pack(np.random.default_rng(arguments.seed))
    if not is_one_pore(solid):
        raise SystemExit("the pack has an isolated pore; try another seed")
    Image.fromarray(~solid).save(arguments.output, optimize=True)
    print(f"{arguments.output}: {WIDTH} x {HEIGHT} pixels, porosity {1 - solid.mean():.3f}")


if __name__ == "__main__":
    main()
