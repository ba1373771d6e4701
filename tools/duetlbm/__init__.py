"""Runs Duet, a lattice-Boltzmann solver, in memory or into files, and reads its results."""

from .curves import Moments, breakthrough, moments
from .dataset import open
from .dispersion import DispersionFit, fit_dispersion
from .drops import drops
from .errors import (
    CaseError,
    DivergedError,
    DuetError,
    DuetWarning,
    NotSteadyError,
    ResultError,
    RunError,
    StoppedError,
)
from .flow import speed, vorticity
from .plots import plot_breakthrough, plot_field
from .properties import properties, properties_table
from .runner import run, sweep
from .simulation import Simulation
from .tables import series, summary, sweep_table

__all__ = [
    "CaseError",
    "DispersionFit",
    "DivergedError",
    "DuetError",
    "DuetWarning",
    "Moments",
    "NotSteadyError",
    "ResultError",
    "RunError",
    "Simulation",
    "StoppedError",
    "breakthrough",
    "drops",
    "fit_dispersion",
    "moments",
    "open",
    "plot_breakthrough",
    "plot_field",
    "properties",
    "properties_table",
    "run",
    "series",
    "speed",
    "summary",
    "sweep",
    "sweep_table",
    "vorticity",
]
