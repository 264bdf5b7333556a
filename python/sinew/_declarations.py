"""Loads libsinew, and reads its ctypes declarations from its C headers, so that the two cannot differ."""

from __future__ import annotations

import ctypes
import re
from pathlib import Path
from typing import Any, NamedTuple

NATIVE = Path(__file__).parent / "native"


class Declared(NamedTuple):
    """A field or a parameter."""

    name: str
    kind: str
    stars: int
    shape: tuple[int, ...]


types: dict[str, Any] = {
    "void": None, "int": ctypes.c_int, "float": ctypes.c_float, "double": ctypes.c_double, "size_t": ctypes.c_size_t,
    "uint8_t": ctypes.c_uint8, "uint16_t": ctypes.c_uint16, "uint32_t": ctypes.c_uint32, "uint64_t": ctypes.c_uint64,
    "int64_t": ctypes.c_int64,
}
fields: dict[str, list[Declared]] = {}
parameters: dict[str, list[Declared]] = {}
#: For each enum, its values by their names in small letters and without SINEW_.
enums: dict[str, dict[str, int]] = {}


def _declare(text: str) -> list[Declared]:
    """Reads such as "const char* name" or "float x, y"."""
    kind, names = re.sub(r"\bconst\b|\*", " ", text).split(maxsplit=1)
    return [
        Declared(name.split("[")[0].strip(), kind, text.count("*"), tuple(map(int, re.findall(r"\[(\d+)]", name))))
        for name in names.split(",")
    ]


def type_of(one: Declared) -> Any:
    if one.stars > 0:
        return ctypes.c_char_p if (one.kind, one.stars) == ("char", 1) else ctypes.c_void_p
    result = types[one.kind]
    for length in reversed(one.shape):
        result = result * length
    return result


def _signature(result: str, name: str, listed: str) -> list[Any]:
    parameters[name] = [_declare(text)[0] for text in listed.split(",") if text != "void"]
    return [type_of(one) for one in _declare(f"{result} result") + parameters[name]]


def _read(header: str, done: set[str]) -> None:
    done.add(header)
    text = re.sub(r"(?s)/\*.*?\*/", "", (NATIVE / header).read_text(encoding="utf-8"))
    for included in re.findall(r'#include "sinew/(.*)"', text):
        if included not in done:
            _read(included, done)
    for kind, name, body, result, callback, listed in re.findall(
        r"typedef (?:(enum|struct) (\w+) {([^}]*)}|(\w+) \(\*(\w+)\)\(([^)]*))", text
    ):
        if kind == "enum":
            enums[name] = {key.lower(): int(value) for key, value in re.findall(r"SINEW_(\w+) = (\d+)", body)}
            types[name] = ctypes.c_int
        elif kind == "struct":
            fields[name] = [one for line in body.split(";")[:-1] for one in _declare(line)]
            types[name] = type(name, (ctypes.Structure,), {"_fields_": [(f.name, type_of(f)) for f in fields[name]]})
        else:
            types[callback] = ctypes.CFUNCTYPE(*_signature(result, callback, listed))
    for result, name, listed in re.findall(r"(?m)^SINEW_API ([^(]*?)\s(sinew_\w+)\(([^)]*)", text):
        function = getattr(library, name)
        function.restype, *function.argtypes = _signature(result, name, listed)
        if result == "SinewStatus":
            can_fail.add(name)


#: ctypes lets go of the GIL during each call.
library = ctypes.CDLL(str(next(NATIVE.glob("libsinew.*"))))
can_fail: set[str] = set()
_done: set[str] = set()
for _file in sorted(NATIVE.glob("c/*.h")):
    if f"c/{_file.name}" not in _done:
        _read(f"c/{_file.name}", _done)
