"""Pictures, which are drawn with no window. They need an OpenGL driver, such as Mesa's."""

from __future__ import annotations

import os
import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native as native


class Picture:
    """An image that a notebook shows, and that numpy takes as an array."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        #: [height, width, 3], in sRGB.
        self.pixels = pixels

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.pixels, dtype)

    def _repr_png_(self) -> bytes:
        height, width, _ = self.pixels.shape
        rows = np.pad(self.pixels.reshape(height, -1), ((0, 0), (1, 0)))
        chunks = [b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0), b"IDAT" + zlib.compress(rows.tobytes()), b"IEND"]
        return b"\x89PNG\r\n\x1a\n" + b"".join(
            struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as a PNG."""
        Path(path).write_bytes(self._repr_png_())


def draw(name: str, *subject: Any, size: tuple[int, int], count: int = 1, **view: Any) -> NDArray[np.uint8]:
    """Returns [count, height, width, 3]."""
    width, height = size
    pixels = np.empty((count, height, width, 4), np.uint8)
    native.call(name, *subject, {"width": width, "height": height, **view}, pixels, pixels.size)
    return np.ascontiguousarray(pixels[..., :3])
