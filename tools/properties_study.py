"""Prints the table of accuracy in docs/properties.md: true errors beside those that Duet estimates."""

import warnings

import numpy as np
import pandas as pd
from numpy.typing import NDArray

import duetlbm

Picture = NDArray[np.float64]

SOLID_FRACTION, DRAG, CONDUCTIVITY = 0.5, 532.55, 0.324657  # from data/reference
COLUMNS = ("permeability_xx", "formation_factor_xx", "specific_surface", "pore_size_mean")
PICTURES, SAMPLES = 40, 12
ROCKS, ROCK_PIXELS, GRAIN_PIXELS, ROCK_POROSITY = 10, 480, 12, 0.72


def coarsened(fine: Picture, factor: int) -> Picture:
    size = len(fine) // factor
    return np.asarray(fine.reshape(size, factor, size, factor).mean((1, 3)))


def disc(pixels: int, centre: Picture) -> Picture:
    places = (np.arange(pixels) + 0.5) / pixels
    x, y = ((places - middle + 0.5) % 1 - 0.5 for middle in centre)
    return np.asarray(np.hypot(x, y[:, None]) > np.sqrt(SOLID_FRACTION / np.pi), float)


def rock(seed: int) -> Picture:
    """A level set of smoothed noise, with each pixel's share of fluid."""
    waves = 2 * np.pi * GRAIN_PIXELS * np.fft.fftfreq(ROCK_PIXELS)
    noise = np.fft.fft2(np.random.default_rng(seed).normal(size=(ROCK_PIXELS, ROCK_PIXELS)))
    field = np.fft.ifft2(noise * np.exp(-(waves**2 + waves[:, None] ** 2) / 2)).real
    depth = (field - np.quantile(field, 1 - ROCK_POROSITY)) / np.hypot(*np.gradient(field))
    return np.asarray(np.clip(depth + 0.5, 0, 1))


def print_rows(name: str, pictures: list[Picture], truth: pd.DataFrame) -> None:
    for kind, images in ("grey", pictures), ("two levels", [picture > 0.5 for picture in pictures]):
        table = duetlbm.properties_table(images, 1 / len(images[0]), periodic=True)
        cells = []
        for column in COLUMNS:
            true = truth[column].to_numpy()
            miss, error = np.abs(table[column] / true - 1), table[f"{column}_error"] / true
            rms = np.sqrt(np.mean(miss**2))
            cells.append(f"{rms:.2%}, {error.mean():.2%}, {np.sum(miss <= error)}/{len(table)}")
        print("|", " | ".join([name, kind, *cells]), "|", flush=True)


def disc_arrays() -> None:
    truth = duetlbm.properties_table([coarsened(disc(2400, np.zeros(2)), 4)], 1 / 600, periodic=True)
    truth[list(COLUMNS[:3])] = 1 / DRAG, 1 / CONDUCTIVITY, 2 * np.sqrt(np.pi * SOLID_FRACTION)
    for pixels in 20, 40, 80:
        centres = np.random.default_rng(pixels).random((PICTURES, 2))
        gap = pixels * (1 - 2 * np.sqrt(SOLID_FRACTION / np.pi))
        pictures = [coarsened(disc(SAMPLES * pixels, centre), SAMPLES) for centre in centres]
        print_rows(f"discs, gaps of {gap:.0f}", pictures, truth)


def rocks() -> None:
    fine = [rock(seed) for seed in range(ROCKS)]
    truth = duetlbm.properties_table(fine, 1 / ROCK_PIXELS, periodic=True, all_pixels=True)
    for factor in 5, 3:
        size = truth["pore_size_d10"].mean() * ROCK_PIXELS / factor
        print_rows(f"random, `d10` of {size:.0f}", [coarsened(picture, factor) for picture in fine], truth)


if __name__ == "__main__":
    warnings.simplefilter("ignore", duetlbm.DuetWarning)
    disc_arrays()
    rocks()
