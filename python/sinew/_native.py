"""Calls the C API: Python's values become its structs, and its statuses become exceptions."""

from __future__ import annotations

import ctypes
import dataclasses
import numbers
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._declarations import Declared, can_fail, enums, fields, library, parameters, type_of, types

Floats = NDArray[np.float32]
_Self = TypeVar("_Self", bound="Closeable")
_ZERO = 1e-30


class SinewError(Exception):
    """A file that cannot be used, or a name that is not there. The message gives the place and the cause."""


class SinewWarning(UserWarning):
    """Something that Sinew guessed, doubted or dropped."""


class Handle:
    """Owns one of the C API's objects. Threads take turns with it, so that none can free it under another."""

    def __init__(self, kind: str, pointer: int) -> None:
        self.kind, self.pointer, self.lock = kind, pointer, threading.RLock()
        self.in_use = False
        self._free = getattr(library, f"sinew_{kind}_free")

    def close(self) -> None:
        with self.lock:
            if self.in_use:
                raise RuntimeError("a callback cannot close what has called it")
            self._free(self.pointer)
            self.pointer = 0

    __del__ = close


@dataclasses.dataclass
class Part:
    """A pointer to something that a handle owns."""

    owner: Handle
    pointer: int


class Closeable:
    """Something whose memory is freed by `close`, at the end of a `with`, or else when it is collected."""

    _handle: Handle

    def close(self) -> None:
        """Frees it now. Any later use raises ValueError."""
        self._handle.close()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied")

    def __enter__(self: _Self) -> _Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Call:
    """Converts the arguments of one call, and keeps all that they point to alive."""

    def __init__(self) -> None:
        self.kept: list[object] = []
        self.handles: dict[int, Handle] = {}
        self.raised: BaseException | None = None

    def convert(self, value: Any, to: Declared) -> Any:
        if isinstance(value, (Handle, Part)):
            owner = value if isinstance(value, Handle) else value.owner
            self.handles[id(owner)] = owner
            return value.pointer
        if to.stars > 0:
            return None if value is None else self.pointer(value, to)
        if to.shape:
            return (types[to.kind] * to.shape[0])(*floats(value, to.name, to.shape))
        if to.kind in enums:
            return self.choice(value, to)
        if to.kind in fields:
            return self.struct(value, to.kind)
        if to.kind in parameters:
            return types[to.kind]() if value is None else self.callback(value, to.kind)
        if to.kind in ("float", "double"):
            # Asking an abstract class takes ten times as long.
            if not isinstance(value, (float, numbers.Real)):
                raise TypeError(f"{to.name} must be a number, not {type(value).__name__}")
            return float(value)
        number = int(value) if isinstance(value, np.bool_) else value.__index__() if hasattr(value, "__index__") else None
        if number is None:
            raise TypeError(f"{to.name} must be a whole number, not {type(value).__name__}")
        if types[to.kind](number).value != number:
            raise ValueError(f"{to.name} is out of range")
        return number

    def pointer(self, value: Any, to: Declared) -> Any:
        if (to.kind, to.stars) == ("char", 1):
            text = os.fspath(value).encode("utf-8", "surrogateescape")
            if b"\0" in text:
                raise ValueError(f"{to.name} has a null character")
            self.kept.append(text)
            return text
        if isinstance(value, bytes):
            value = np.frombuffer(value, np.uint8)
        if isinstance(value, list):
            item = to._replace(stars=to.stars - 1)
            value = (type_of(item) * len(value))(*(self.convert(one, item) for one in value))
        elif to.kind in fields and not isinstance(value, (np.ndarray, ctypes.Structure)):
            value = self.struct(value, to.kind)
        self.kept.append(value)
        return value.ctypes.data if isinstance(value, np.ndarray) else ctypes.addressof(value)

    @staticmethod
    def choice(value: Any, to: Declared) -> int:
        known = enums[to.kind]
        if to.kind == "SinewSwitch":
            return known["on" if value else "off"]
        prefix = os.path.commonprefix(list(known)).rpartition("_")[0]
        names = {name.removeprefix(prefix).lstrip("_"): number for name, number in known.items()}
        if value not in names:
            raise ValueError(f"{to.name} must be one of {', '.join(names)}, not {value!r}")
        return names[value]

    def struct(self, value: Any, kind: str) -> Any:
        """It takes a mapping, a dataclass, or a sequence of all the fields. None leaves a field's default."""
        listed = fields[kind]
        if dataclasses.is_dataclass(value):
            value = {name.rstrip("_"): item for name, item in vars(value).items()}
        elif not isinstance(value, Mapping):
            if isinstance(value, str) or len(value) != len(listed):
                raise ValueError(f"expected {', '.join(field.name for field in listed)}, not {value!r}")
            value = dict(zip((field.name for field in listed), value))
        if unknown := set(value) - {field.name for field in listed}:
            raise TypeError(f"there is no option {unknown.pop()!r}")
        made, has_defaults = types[kind](), listed[0].name == "size"
        if has_defaults:
            made.size = ctypes.sizeof(made)
        for field, after in zip(listed, [*listed[1:], listed[0]]):
            item = value.get(field.name)
            if item is None:
                continue
            if field.stars > 0 and after.name.endswith("_count") and after.name not in value:
                item = item if isinstance(item, (np.ndarray, bytes)) else as_list(item)
                setattr(made, after.name, len(item))
            item = self.convert(item, field)
            setattr(made, field.name, _ZERO if has_defaults and isinstance(item, float) and item == 0 else item)
        return made

    def callback(self, function: Callable[..., int | None], kind: str) -> Any:
        """An exception is kept, to be raised once the C code has given up."""

        def guarded(_user: int, *arguments: Any) -> int | None:
            try:
                return function(*arguments)
            except BaseException as error:
                self.raised = self.raised or error
                return -1

        self.kept.append(types[kind](guarded))
        return self.kept[-1]


def call(name: str, *arguments: Any) -> Any:
    """Calls sinew_NAME. Text comes back as a str, and a failure as an exception."""
    name = "sinew_" + name
    work = _Call()
    converted = [work.convert(value, to) for value, to in zip(arguments, parameters[name])]
    taken: list[Handle] = []
    try:
        for _, handle in sorted(work.handles.items()):
            handle.lock.acquire()
            if handle.in_use or not handle.pointer:
                handle.lock.release()
                raise ValueError(f"the {handle.kind} is closed" if not handle.pointer else "a callback cannot use what has called it")
            handle.in_use = True
            taken.append(handle)
        result = getattr(library, name)(*converted)
    finally:
        for handle in taken:
            handle.in_use = False
            handle.lock.release()
    if work.raised is not None:
        raise work.raised
    if name in can_fail and result != 0:
        raise {1: SinewError, 2: ValueError, 3: MemoryError}.get(result, RuntimeError)(text_of(library.sinew_last_error()))
    return text_of(result) if isinstance(result, bytes) else result


def text_of(utf8: bytes) -> str:
    return utf8.decode("utf-8", "replace")


def make(kind: str, name: str, *arguments: Any) -> Handle:
    """Calls a function whose last parameter gets a new object."""
    pointer = ctypes.c_void_p()
    call(name, *arguments, pointer)
    return Handle(kind, pointer.value or 0)


def ask(name: str, *arguments: Any) -> Any:
    """Calls a function whose last parameter gets a number or a struct, and returns that."""
    kind = parameters["sinew_" + name][-1].kind
    answer = types[kind]()
    if hasattr(answer, "size"):
        answer.size = ctypes.sizeof(answer)
    call(name, *arguments, answer)
    return answer if kind in fields else answer.value


def fill(name: str, *arguments: Any, count: int, item: tuple[int, ...] = ()) -> Floats:
    """Calls a function whose last parameters are an array of floats and its capacity."""
    array = np.empty((count, *item), np.float32)
    call(name, *arguments, array, count)
    return array


def snapshot(name: str, owner: Handle | Part) -> bytes:
    start, size = ctypes.c_void_p(), ctypes.c_size_t()
    with (owner if isinstance(owner, Handle) else owner.owner).lock:
        call(name, owner, start, size)
        return ctypes.string_at(start, size.value)


def written(name: str, *arguments: Any) -> bytes:
    """Calls a function whose last parameters are a `SinewWriteFile` and its user, and returns what it wrote."""
    pieces: list[bytes] = []

    def write(_path: bytes, start: int, size: int) -> int:
        pieces.append(ctypes.string_at(start, size))
        return 0

    call(name, *arguments, write, None)
    return b"".join(pieces)


def at(kind: str, pointer: int) -> Any:
    """Returns the struct or the number that a callback's pointer points to."""
    return types[kind].from_address(pointer)


def doubles(pointer: int, *shape: int) -> NDArray[np.float64]:
    """Returns a view of the numbers that a callback's pointer points to."""
    return np.ctypeslib.as_array(ctypes.cast(pointer, ctypes.POINTER(ctypes.c_double)), shape)


def xyz(struct: Any) -> NDArray[np.float64]:
    return np.array([struct.x, struct.y, struct.z])


def copied(pointer: int, kind: type[np.generic], *shape: int) -> NDArray[Any]:
    size = int(np.prod(shape)) * np.dtype(kind).itemsize
    return np.frombuffer(ctypes.string_at(pointer, size), kind).reshape(shape).copy()


def find(description: Handle | Part, kind: str, name: str) -> int:
    """Returns the number of a description's move, layer, value or other named part."""
    return int(ask("description_find", description, kind, name))


def accepted(name: str, *arguments: Any) -> bool:
    """Calls a function that queues an action, and returns whether the queue took it."""
    return bool(ask(name, *arguments) != enums["SinewQueued"]["refused"])


def listed(name: str, *owner: Any, first: int = 0) -> Iterator[str]:
    """Goes through a list of texts that ends with null."""
    while (text := call(name, *owner, first)) is not None:
        yield text
        first += 1


def warn(messages: Sequence[str]) -> None:
    """Says each thing once, and blames the first caller outside this package."""
    level = 1
    while sys._getframe(level - 1).f_globals.get("__package__") == __package__:
        level += 1
    for message in call("summarize_warnings", "\n".join(messages)).split("\n")[:-1]:
        warnings.warn(message, SinewWarning, stacklevel=level)


def as_list(items: Any) -> list[Any]:
    """A mapping gives its pairs, and one name or path a list of itself."""
    if isinstance(items, Mapping):
        return list(items.items())
    return [items] if isinstance(items, (str, bytes, os.PathLike)) else list(items)


def floats(values: ArrayLike, name: str, shape: tuple[int, ...], gaps: bool = False) -> Floats:
    """Checks a user's array. A length of -1 stands for any. With `gaps`, it may have NaNs."""
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise TypeError(f"{name} must be numbers, not {array.dtype}")
    if array.ndim != len(shape) or any(wanted not in (-1, length) for wanted, length in zip(shape, array.shape)):
        raise ValueError(f"{name} must have the shape {str(list(shape)).replace('-1', 'any')}, not {list(array.shape)}")
    sound = ~np.isinf(array) if gaps else np.isfinite(array)
    if not sound.all():
        raise ValueError(f"{name} is not finite at {np.argwhere(~sound)[0].tolist()}")
    return np.ascontiguousarray(array, np.float32)


def vector(values: ArrayLike, name: str) -> tuple[float, ...]:
    """Checks a user's point or vector, and keeps its double precision."""
    floats(values, name, (3,))
    return tuple(map(float, np.asarray(values, float)))


def placement(position: ArrayLike, rotation: ArrayLike | None = None) -> dict[str, Any]:
    return {"position": vector(position, "position"), "rotation": rotation}


def on_all_cores(count: int, work: Callable[[int, int], None], job: int) -> None:
    """A `SinewParallelFor`."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(work, [job] * count, range(count)))


def version() -> str:
    return str(call("version"))
