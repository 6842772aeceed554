"""Sequences whose items are built when they are asked for."""

from __future__ import annotations

import operator
import sys
from collections.abc import Iterator, Sequence
from typing import TypeVar, overload

from .errors import LimitError

T = TypeVar("T")

LARGEST_BATCH = 4096
#: The most items that go into a table unless a limit is given.
MOST_UNASKED = 1_000_000


class Lazy(Sequence[T]):
    """A sequence of any size. Indexing and iterating hold few items at a time; a slice is a plain list."""

    def _count(self) -> int:
        raise NotImplementedError

    def _fetch(self, start: int, stop: int) -> list[T]:
        """The items at these positions, or fewer if the sequence ends first."""
        raise NotImplementedError

    @property
    def total(self) -> int:
        """The number of items. Unlike `len`, it may be of any size."""
        return self._count()

    def __len__(self) -> int:
        total = self._count()
        if total > sys.maxsize:
            raise OverflowError(f"there are {total} items, too many for len(); use .total")
        return total

    def __bool__(self) -> bool:
        return bool(self._fetch(0, 1))

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            # The front of a sequence can be had without counting the rest.
            is_forward = index.stop is not None and min(index.start or 0, index.stop, index.step or 1) >= 0
            start, stop, step = index.indices(index.stop if is_forward else self._count())
            if step == 1:
                return self._fetch(start, stop) if start < stop else []
            positions = range(*index.indices(self._count()))
            return [self[position] for position in positions]
        position = operator.index(index)
        position += self._count() if position < 0 else 0
        found = self._fetch(position, position + 1) if position >= 0 else []
        if not found:
            raise IndexError(f"there is no item at position {index}")
        return found[0]

    def __iter__(self) -> Iterator[T]:
        start, size = 0, 1
        while batch := self._fetch(start, start + size):
            yield from batch
            start, size = start + len(batch), min(4 * size, LARGEST_BATCH)

    def _extent(self, limit: int | None) -> int:
        """The number of items for a table."""
        if limit is not None:
            return limit
        if self._count() > MOST_UNASKED:
            raise LimitError(f"there are {self._count():,} items; say with `limit` how many of them the table gets")
        return self._count()
