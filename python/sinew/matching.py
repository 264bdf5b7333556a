"""Motion matching: what it has made of a character's takes, and its search."""

from __future__ import annotations

import dataclasses
import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native


@dataclasses.dataclass(frozen=True)
class TakeRange:
    """A stretch of a take, in seconds. `left_out` says why it is, and is empty if it is used."""

    clip: str
    start: float
    end: float
    left_out: str
    tag: str
    favour: float


@dataclasses.dataclass(frozen=True)
class MatchedFrame:
    """The frame that plays. Each path is [4, 3] in the world: the present, and each third of the next second."""

    clip: str
    time: float
    mirrored: bool
    wanted: NDArray[np.float64]
    matched: NDArray[np.float64]


class FeatureIndex(native.Closeable):
    """Finds the nearest of many rows of your own features, exactly.

    `rows` is [count, dimensions]. The cost of a row is its squared distance from the query, plus its penalty.
    """

    def __init__(self, rows: ArrayLike, penalties: ArrayLike | None = None) -> None:
        table = native.floats(rows, "rows", (-1, -1))
        count, self._dimensions = table.shape
        extra = None if penalties is None else native.floats(penalties, "penalties", (count,))
        self._handle = native.make("index", "index_create", table, count, self._dimensions, extra)

    def nearest(
        self, queries: ArrayLike, max_cost: float = math.inf, skip: tuple[int, int] = (0, 0)
    ) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
        """Returns the row and the cost for each of [count, dimensions] queries. The row is -1 if none costs under `max_cost`.

        The rows from `skip[0]` up to `skip[1]` are passed over.
        """
        asked = native.floats(queries, "queries", (-1, self._dimensions))
        rows, costs = np.empty(len(asked), np.int64), np.empty(len(asked), np.float32)
        native.call("index_nearest", self._handle, asked, len(asked), max_cost, *skip, rows, costs)
        return rows, costs
