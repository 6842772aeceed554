"""Frames, dicts and CSV paths as the core's frames. A column crosses as one array, and its text as distinct labels.

pandas and polars are never imported here: whoever holds one of their objects has imported them already.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from .errors import DataError

if TYPE_CHECKING:
    from numpy.typing import NDArray

    #: The cells, and for labels those labels and whether they are a categorical's. The cells then point into them.
    Cells = tuple[NDArray[Any], tuple[list[str], bool] | None]

READ_IN_PLACE = ("int64", "float64", "uint8", "int8", "int32")


def is_a(value: object, module: str, name: str) -> bool:
    """Whether a value is of a class of a module that may not be imported."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def is_path(data: object) -> bool:
    return isinstance(data, (str, os.PathLike))


def columns_of(data: Any) -> list[tuple[str, Any]] | None:
    """The names and columns of anything that has them."""
    if is_a(data, "pandas", "DataFrame") or isinstance(data, Mapping):
        return [(str(name), column) for name, column in data.items()]
    if is_a(data, "polars", "DataFrame"):
        return [(column.name, column) for column in data.get_columns()]
    if is_a(data, "numpy", "ndarray") and data.dtype.names:
        return [(name, data[name]) for name in data.dtype.names]
    if isinstance(data, (list, tuple)) and data and all(isinstance(case, Mapping) for case in data):
        names = dict.fromkeys(name for case in data for name in case)
        return [(str(name), [case.get(name) for case in data]) for name in names]
    return None


def to_frame(data: Any, options: dict[str, Any], outcome: tuple[str, Any] | None = None) -> _native.Frame:
    """The core's frame, with one more column if an `outcome` is given. Removes `cases` from the options."""
    _spell_names(options)
    cases = options.pop("cases", None)
    if is_path(data):
        return _native.Frame.read_csv(data, cases)
    columns = columns_of(data)
    if columns is None:
        raise TypeError(f"the cases must be a data frame, a dict of columns or a CSV path, not {type(data).__name__}")
    names = _case_names(data, dict(columns), cases)
    if outcome:
        columns.append(outcome)
    given = [(name, *_cells(name, column)) for name, column in _needed(columns, options)]
    return _native.Frame(given, names, cases)


def _spell_names(options: dict[str, Any]) -> None:
    """Columns are known by the text of their labels, and one name may stand for a list."""
    for key in ("outcome", "cases"):
        if isinstance(options.get(key), int):
            options[key] = str(options[key])
    conditions = options.get("conditions")
    if isinstance(conditions, Iterable):
        options["conditions"] = [conditions] if isinstance(conditions, str) else list(map(str, conditions))


def _case_names(data: Any, columns: dict[str, Any], cases: str | None) -> list[str] | None:
    if cases is not None:
        if cases not in columns:
            raise DataError(f"there is no column {cases!r} to name the cases")
        return list(map(str, columns[cases]))
    if not is_a(data, "pandas", "DataFrame") or data.index.equals(sys.modules["pandas"].RangeIndex(len(data))):
        return None
    index = data.index.tolist()
    return [" ".join(map(str, parts)) for parts in index] if data.index.nlevels > 1 else list(map(str, index))


def _needed(columns: list[tuple[str, Any]], options: dict[str, Any]) -> list[tuple[str, Any]]:
    """Without the columns that no option mentions. Where a name is wrong all stay, so that the error can list them."""
    conditions = options.get("conditions")
    if not isinstance(conditions, list) or not conditions:
        return columns
    names = [name for name, _ in columns]
    mentions = " ".join(str(options.get(key, "")) for key in ("outcome", "calibrate", "categorical"))
    kept = [name in conditions or name in mentions or not name.isidentifier() for name in names]
    if sum(kept) <= len(conditions) or any(name not in names for name in conditions):
        return columns
    return [column for column, is_kept in zip(columns, kept, strict=True) if is_kept]


def _cells(name: str, column: Any) -> Cells:
    if is_a(column, "pandas", "Series") or is_a(column, "pandas", "Categorical"):
        return _pandas_cells(column)
    if is_a(column, "polars", "Series"):
        return _polars_cells(column)
    return _array_cells(name, column)


def _pandas_cells(column: Any) -> Cells:
    pandas = sys.modules["pandas"]
    if column.dtype.kind in "biuf":
        is_plain = is_a(column.dtype, "numpy", "dtype")
        return _numbers(column.to_numpy() if is_plain else column.to_numpy("float64", na_value=float("nan"))), None
    if isinstance(column.dtype, pandas.CategoricalDtype):
        values = pandas.Categorical(column)
        return _numbers(values.codes), (_labels(values.categories.tolist()), True)
    try:
        codes, labels = column.factorize()
    except TypeError:  # Cells such as lists have no hash.
        codes, labels = column.astype(str).factorize()
    return _numbers(codes), (list(map(str, labels)), False)


def _polars_cells(column: Any) -> Cells:
    polars = sys.modules["polars"]
    if column.dtype.is_numeric() or column.dtype == polars.Boolean:
        is_plain = not column.null_count() and not column.dtype.is_decimal()
        return _numbers((column if is_plain else column.cast(polars.Float64)).to_numpy()), None
    if column.dtype.is_nested() or column.dtype == polars.Object:
        return _array_cells(column.name, list(map(str, column.to_list())))
    is_categorical = column.dtype in (polars.Enum, polars.Categorical)
    if column.dtype != polars.Enum:
        column = column.cast(polars.String)
        column = column.cast(polars.Enum(column.drop_nulls().unique().sort()))
    codes = column.to_physical().cast(polars.Int32).fill_null(-1).to_numpy()
    return codes, (column.dtype.categories.to_list(), is_categorical)


def _array_cells(name: str, column: Any) -> Cells:
    import numpy as np

    values = np.asanyarray(column)
    if values.ndim != 1:
        raise DataError(f"column {name!r} must be a list or a vector, with one value for each case")
    if values.dtype.kind in "biuf":
        return _numbers(values.astype(float).filled(np.nan) if np.ma.isMaskedArray(values) else values), None  # type: ignore[attr-defined]
    labels, codes = np.unique(values.astype(str), return_inverse=True)
    if not isinstance(column, np.ndarray) or values.dtype.kind == "O":
        cells = np.asarray(column, dtype=object)
        codes[np.equal(cells, np.array(None)) | np.not_equal(cells, cells)] = -1
        labels = np.where(np.isin(np.arange(len(labels)), codes), labels, "")
    return _numbers(codes), (labels.tolist(), False)


def _numbers(values: NDArray[Any]) -> NDArray[Any]:
    if values.dtype.kind == "b":
        return values.view("uint8")
    return values if values.dtype in READ_IN_PLACE and values.flags.aligned else values.astype("float64")


def _labels(categories: list[object]) -> list[str]:
    """Categories as text. `True` and `1.0` are the level `1`, as they are in a plain column."""
    return [str(int(c) if isinstance(c, (bool, float)) and float(c).is_integer() else c) for c in categories]
