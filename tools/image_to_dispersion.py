"""From a pore image to its permeability and its longitudinal dispersion coefficient.

Water carries a pulse of tracer from left to right through the image, where dark is solid. Between two
cross-sections a distance L apart, the mean arrival time grows by L / v and its variance by 2 D L / v^3.
Taking differences removes the shape of the pulse and the effects of the inlet and the outlet.
"""

import argparse
import math
from pathlib import Path

import matplotlib.pyplot as plt
import xarray as xr
from PIL import Image

import duetlbm

PAD = 12  # open cells before and after the sample
TAIL = 1e-4  # the variance comes largely from the tail, so follow it down to this share of the peak
LONGEST = 50  # in units of length / flux

CASE = """\
constants  = { pixel = 1; flux = 1; pulse = 1; };   # set by the script, like the keys that are missing
lattice    = { dx = "pixel"; };
flow       = { viscosity = 1e-6; density = 1000; };
scalar     = { start = "steady-flow"; };
boundaries = {
  left   = { velocity = ["flux", 0]; scalar_inflow = "t < pulse ? sin(pi * t / pulse)^2 : 0"; };
  right  = { pressure = 0; };
  bottom = "wall";
  top    = "wall";
};
"""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("--pixel", type=float, required=True, help="the size of a pixel, m")
    parser.add_argument("--flux", type=float, required=True, help="the Darcy flux, m/s")
    parser.add_argument("--diffusivity", type=float, default=1e-9, help="m^2/s (1e-9)")
    parser.add_argument("--output", type=Path, default=Path("out/dispersion"), help="(out/dispersion)")
    parser.add_argument("--overwrite", action="store_true", help="replace another case's result")
    parser.add_argument("--threads", type=int)
    arguments = parser.parse_args()
    if not (arguments.pixel > 0 and arguments.flux > 0):
        parser.error("--pixel and --flux must be above 0")
    return arguments


def crossings_begun(folder: Path, crossing: float) -> int:
    """By an earlier run of this script, since a run cannot be resumed to an earlier time."""
    try:
        time = float(duetlbm.series(folder)["time"].iloc[-1])
    except duetlbm.ResultError:
        return 1
    return max(1, math.ceil(round(time / crossing, 3)))


def run_pulse(arguments: argparse.Namespace, width: int, sections: dict[str, float]) -> xr.Dataset:
    """Extends the run until the pulse has passed. Each call resumes the last."""
    crossing = width * arguments.pixel / arguments.flux
    keys = {
        "constants": {"pixel": arguments.pixel, "flux": arguments.flux, "pulse": crossing / 5},
        "geometry": {"image": arguments.image, "pad": {"left": PAD, "right": PAD}},
        "scalar.diffusivity": arguments.diffusivity,
        "probes": [{"name": name, "x": x} for name, x in sections.items()],
        "output.interval": crossing / 4,
    }
    arguments.output.mkdir(parents=True, exist_ok=True)
    case = arguments.output / "dispersion.cfg"
    case.write_text(CASE)
    first = 1 if arguments.overwrite else crossings_begun(arguments.output, crossing)
    for crossings in range(first, first + LONGEST):
        result = duetlbm.run(
            case,
            keys | {"run.time": crossings * crossing},
            output=arguments.output,
            overwrite=arguments.overwrite and crossings == 1,
            threads=arguments.threads,
        )
        last, curve = duetlbm.series(result).iloc[-1], duetlbm.breakthrough(result, "far")
        if (
            last["far.scalar_passed"] > -0.9 * last["left.scalar_passed"]
            and curve.iloc[-1] < TAIL * curve.max()
        ):
            return result
    raise SystemExit(
        f"the pulse has not passed after {last['time']:g} s. Is the flux too low for this sample?"
    )


def draw(result: xr.Dataset, sections: dict[str, float], path: Path) -> None:
    figure, (field, curves) = plt.subplots(2, figsize=(7, 6), layout="constrained")
    duetlbm.plot_field(result.isel(time=1), "scalar", ax=field)
    for name, x in sections.items():
        field.axvline(x, color="white", linestyle="--")
        duetlbm.plot_breakthrough(result, name, ax=curves)
    curves.legend()
    figure.savefig(path, dpi=120)


def main() -> None:
    arguments = parse_arguments()
    with Image.open(arguments.image) as image:
        width = image.width
    sections = {"near": (PAD + width // 4) * arguments.pixel, "far": (PAD + 3 * width // 4) * arguments.pixel}
    result = run_pulse(arguments, width, sections)

    near, far = (duetlbm.moments(duetlbm.breakthrough(result, name)) for name in sections)
    distance = sections["far"] - sections["near"]
    velocity = distance / (far.mean - near.mean)
    dispersion = (far.variance - near.variance) * velocity**3 / (2 * distance)

    summary = duetlbm.summary(result)
    print(f"porosity       {summary['porosity']:.4g}")
    print(f"permeability   {summary.get('permeability', math.nan):.4g} m^2")
    print(f"pore velocity  {velocity:.4g} m/s")
    print(f"dispersion     {dispersion:.4g} m^2/s")
    draw(result, sections, arguments.output / "dispersion.png")


if __name__ == "__main__":
    try:
        main()
    except (duetlbm.DuetError, OSError) as error:
        raise SystemExit(f"error: {error}") from error
