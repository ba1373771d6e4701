"""Owns a simulation of the library, and turns its calls into Python's values and exceptions."""

import ctypes
import itertools
import os
import threading
from collections.abc import Callable
from ctypes import c_char_p, c_double, c_void_p

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import library
from .errors import ERRORS, RunError
from .settings import Case, Plane

EXIT_STATUS = {library.E_INPUT: 2, library.E_DIVERGED: 3, library.E_NOT_STEADY: 4, library.E_STOPPED: 5}
STOP_REASON = ctypes.create_string_buffer(b"Python")

Row = tuple[tuple[str, ...], NDArray[np.float64]]


def _message(text: bytes) -> str:
    """Settings reach the library as overrides, which it names by a flag that nobody gave here."""
    return text.decode(errors="backslashreplace").replace("--set ", "")


def _check(function: Callable[..., int], *arguments: object) -> None:
    error = library.Error()
    if (status := function(*arguments, error)) != library.OK:
        exit_status = EXIT_STATUS.get(status, 1)
        raise ERRORS.get(exit_status, RunError)(_message(error.message), exit_status)


def _is_preliminary(state: library.State) -> bool:
    return bool(state.stage_index + 1 < state.stage_count)


class Handle:
    """For one thread, except that any may set `stop`."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self.case = Case(None, {})
        self._library = library.load()
        self._notes = library.Notes()
        self._spec, self._simulation = c_void_p(), c_void_p()
        self._names: tuple[str, ...] = ()
        self._rows: dict[int, Row] = {}

    def create(self, case: Case, machine: library.Machine) -> None:
        self.case, self._spec = case, self._load(case)
        _check(self._library.duet_simulation_create, self._spec, machine, self._notes, self._simulation)

    def destroy(self) -> None:
        self._library.duet_simulation_destroy(self._simulation)
        self._library.duet_case_free(self._spec)
        self._spec, self._simulation = c_void_p(), c_void_p()

    def rebuild(self, case: Case) -> None:
        spare = self._load(case)
        try:
            self._settle()
            observer = library.Observer(stop_request=library.StopRequest(self._stop_request))
            _check(self._library.duet_simulation_rebuild, self._simulation, spare, observer)
            self.case, self._spec, spare = case, spare, self._spec
            self._names = ()
        finally:
            self._library.duet_case_free(spare)

    def take_warnings(self) -> list[str]:
        notes, self._notes.count = self._notes.items[: self._notes.count], 0
        return [_message(note.text) for note in notes if note.severity == library.WARNING]

    def state(self) -> library.State:
        state: library.State = self._library.duet_simulation_state(self._simulation)
        return state

    def clock(self) -> library.State:
        """The state in the last stage, whose step, time and dt are the simulation's."""
        if _is_preliminary(self.state()):
            self.advance(0)
        return self.state()

    def fields(self) -> dict[str, dict[str, str]]:
        """The attributes of each."""
        infos = (self._library.duet_simulation_field(self._simulation, index) for index in itertools.count())
        return {
            info.name.decode(): {"long_name": info.long_name.decode(), "units": info.units.decode()}
            for info in itertools.takewhile(lambda info: info.name, infos)
        }

    def advance(self, steps: int) -> None:
        self._follow(self._library.duet_simulation_advance, steps)

    def advance_to(self, time: float) -> None:
        self._follow(self._library.duet_simulation_advance_to, time)

    def run(self) -> None:
        self._follow(self._library.duet_simulation_run, keeps_last=True)

    def read(self, field: str) -> Plane:
        if field in self.fields():
            self._settle()
        state = self.state()
        values = np.empty((state.ny, state.nx))
        self._transfer(self._library.duet_simulation_read, field, values)
        return values

    def write(self, field: str, values: Plane) -> None:
        self._transfer(self._library.duet_simulation_write, field, values)

    def quantity(self, name: str) -> float:
        self._settle()
        value = c_double()
        _check(self._library.duet_simulation_quantity, self._simulation, name.encode(), value)
        return value.value

    def row(self) -> dict[str, float]:
        self._settle()
        names, values = self._row()
        return {"step": self.state().step} | dict(zip(names, values.tolist(), strict=True))

    def series(self) -> pd.DataFrame:
        self._settle()
        blocks = itertools.groupby(
            self._rows.values(), lambda row: row[0]
        )  # a rebuild may change the columns
        tables = (pd.DataFrame(np.stack([row[1] for row in rows]), columns=names) for names, rows in blocks)
        steps = pd.Series(list(self._rows), name="step", dtype="int64")
        return pd.concat([steps, pd.concat(tables, ignore_index=True)], axis=1)

    def _load(self, case: Case) -> c_void_p:
        texts = [os.fsencode(setting.text) for setting in case.settings.values()]
        arrays = [
            library.Array(name.encode(), plane.ctypes.data, *plane.shape[::-1])
            for setting in case.settings.values()
            for name, plane in setting.planes.items()
        ]
        source = library.CaseSource(
            *((os.fsencode(case.path), None) if case.path else (None, b"")),
            (c_char_p * len(texts))(*texts),
            len(texts),
            (library.Array * len(arrays))(*arrays),
            len(arrays),
        )
        spec = c_void_p()
        _check(self._library.duet_case_load, source, self._notes, spec)
        return spec

    def _transfer(self, function: Callable[..., int], field: str, values: Plane) -> None:
        _check(function, self._simulation, field.encode(), values.ctypes.data, values.size)

    def _settle(self) -> None:
        """The library would take the preliminary stages by itself, but could not be interrupted."""
        state = self.state()
        if _is_preliminary(state) or state.step == 0:
            self.advance(0)

    def _row(self) -> Row:
        row = library.SeriesRow()
        _check(self._library.duet_simulation_row, self._simulation, row)
        self._names = self._names or tuple(name.decode() for name in row.names[: row.count])
        return self._names, np.array(row.values[: row.count])

    def _keep_row(self, is_wanted: bool) -> None:
        """A step keeps the row that the steps led to, whatever is written then. Step 0 has the latest."""
        state = self.state()
        is_new = state.step == 0 or state.step not in self._rows
        if not _is_preliminary(state) and (state.is_row or is_wanted) and is_new:
            self._rows[state.step] = self._row()

    def _drop_abandoned_rows(self) -> None:
        state = self.state()
        if not _is_preliminary(state):
            self._rows = {step: row for step, row in self._rows.items() if step < state.step}

    def _stop_request(self, _context: int) -> int | None:
        return ctypes.addressof(STOP_REASON) if self.stop.is_set() else None

    def _follow(self, function: Callable[..., int], *goal: float, keeps_last: bool = False) -> None:
        """Takes steps, collects the series and heeds `stop`."""
        failures: list[Exception] = []

        def observe(_context: int, _simulation: int, event: int, _error: object) -> int:
            try:
                if event in (library.STEP, library.LAST_STEP):
                    self._keep_row(keeps_last and event == library.LAST_STEP and not self.stop.is_set())
                elif event == library.REPLANNED:
                    self._drop_abandoned_rows()
            except Exception as failure:  # ctypes would only print it
                failures.append(failure)
                self.stop.set()
            return library.OK

        stop_request = library.StopRequest(self._stop_request)
        observer = library.Observer(None, library.Observe(observe), None, stop_request)
        try:
            _check(function, self._simulation, *goal, observer)
        finally:
            if failures:
                raise failures[0]
