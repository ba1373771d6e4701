"""include/duet.h, for ctypes. Each name is that of the header."""

import ctypes
from ctypes import (
    CFUNCTYPE,
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
)
from functools import cache
from typing import Any

from .errors import RunError
from .locate import find_library

OK, E_INPUT, E_IO, E_MEMORY, E_DEVICE, E_DIVERGED, E_NOT_STEADY, E_STOPPED = range(8)
NOTE, WARNING = range(2)
STAGE_BEGINS, PROGRESS, STEP, LAST_STEP, STAGE_ENDS, REPLANNED = range(6)
MAX_NOTES = 48


class Error(Structure):
    _fields_ = (("message", c_char * 2048),)


class _Note(Structure):
    _fields_ = (("severity", c_int), ("text", c_char * 640))


class Notes(Structure):
    _fields_ = (("count", c_size_t), ("items", _Note * MAX_NOTES))


class Array(Structure):
    _fields_ = (("name", c_char_p), ("values", c_void_p), ("nx", c_size_t), ("ny", c_size_t))


class CaseSource(Structure):
    _fields_ = (
        ("path", c_char_p),
        ("text", c_char_p),
        ("overrides", POINTER(c_char_p)),
        ("override_count", c_size_t),
        ("arrays", POINTER(Array)),
        ("array_count", c_size_t),
    )


class Machine(Structure):
    _fields_ = (("backend", c_char_p), ("device", c_int), ("threads", c_int), ("steps_per_pass", c_int))


class State(Structure):
    _fields_ = (
        ("nx", c_size_t),
        ("ny", c_size_t),
        ("dx", c_double),
        ("is_periodic", c_bool * 2),
        ("stage", c_char_p),
        ("stage_index", c_size_t),
        ("stage_count", c_size_t),
        ("step", c_uint64),
        ("last_step", c_uint64),
        ("time", c_double),
        ("dt", c_double),
        ("steady_distance", c_double),
        ("steady_tolerance", c_double),
        ("steps_per_second", c_double),
        ("is_row", c_bool),
    )


Observe = CFUNCTYPE(c_int, c_void_p, c_void_p, c_int, POINTER(Error))
StopRequest = CFUNCTYPE(c_void_p, c_void_p)


class Observer(Structure):
    _fields_ = (
        ("context", c_void_p),
        ("observe", Observe),
        ("next_step", c_void_p),
        ("stop_request", StopRequest),
    )


class FieldInfo(Structure):
    _fields_ = (("name", c_char_p), ("units", c_char_p), ("long_name", c_char_p))


class SeriesRow(Structure):
    _fields_ = (("count", c_size_t), ("names", POINTER(c_char_p)), ("values", POINTER(c_double)))


_ERROR, _NOTES, _OBSERVER, _OUT = POINTER(Error), POINTER(Notes), POINTER(Observer), POINTER(c_void_p)

# The result's type, then those of the arguments.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "duet_case_load": (c_int, POINTER(CaseSource), _NOTES, _OUT, _ERROR),
    "duet_case_free": (None, c_void_p),
    "duet_simulation_create": (c_int, c_void_p, POINTER(Machine), _NOTES, _OUT, _ERROR),
    "duet_simulation_destroy": (None, c_void_p),
    "duet_simulation_state": (State, c_void_p),
    "duet_simulation_run": (c_int, c_void_p, _OBSERVER, _ERROR),
    "duet_simulation_advance": (c_int, c_void_p, c_uint64, _OBSERVER, _ERROR),
    "duet_simulation_advance_to": (c_int, c_void_p, c_double, _OBSERVER, _ERROR),
    "duet_simulation_field": (FieldInfo, c_void_p, c_size_t),
    "duet_simulation_read": (c_int, c_void_p, c_char_p, c_void_p, c_size_t, _ERROR),
    "duet_simulation_write": (c_int, c_void_p, c_char_p, c_void_p, c_size_t, _ERROR),
    "duet_simulation_row": (c_int, c_void_p, POINTER(SeriesRow), _ERROR),
    "duet_simulation_quantity": (c_int, c_void_p, c_char_p, POINTER(c_double), _ERROR),
    "duet_simulation_rebuild": (c_int, c_void_p, c_void_p, _OBSERVER, _ERROR),
}


@cache
def load() -> ctypes.CDLL:
    path = find_library()
    try:
        library = ctypes.CDLL(str(path))
    except OSError as error:
        raise RunError(f"cannot load {path}: {error}. Build it again on this machine.") from error
    for name, (result, *arguments) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype, function.argtypes = result, arguments
    return library
