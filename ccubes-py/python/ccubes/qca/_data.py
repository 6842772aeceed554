"""Calibration, and the options that Python spells in a way of its own."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, overload

from .. import _native
from .._frames import is_a
from ..errors import DataError, OptionError

if TYPE_CHECKING:
    import numpy as np
    import pandas
    import polars
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ..options import Curve

    Thresholds = float | Iterable[float] | str


@overload
def calibrate(values: pandas.Series[Any], thresholds: Thresholds, **curve: Unpack[Curve]) -> pandas.Series[float]: ...
@overload
def calibrate(values: polars.Series, thresholds: Thresholds, **curve: Unpack[Curve]) -> polars.Series: ...
@overload
def calibrate(
    values: Iterable[float | None], thresholds: Thresholds, **curve: Unpack[Curve]
) -> NDArray[np.float64]: ...
def calibrate(values: Any, thresholds: Thresholds, **curve: Unpack[Curve]) -> Any:
    """Raw numbers as set memberships. A series stays a series, and a missing value stays missing.

    The `thresholds` are three anchors (out, crossover, in), which fall for a falling set, or six for a bell. With
    `method="crisp"` they lie between levels. They may also be text, such as `"linear:e=20,c=50,i=80"`.

    >>> calibrate([20, 35, 90], (20, 50, 80), method="linear")
    array([0.  , 0.25, 1.  ])
    """
    import numpy as np

    is_pandas = is_a(values, "pandas", "Series")
    try:
        raw = values.to_numpy("float64", na_value=np.nan) if is_pandas else np.asarray(values, dtype="float64")
    except (TypeError, ValueError) as error:
        raise DataError(f"only numbers can be calibrated: {error}") from None
    scores = _native.calibrate(raw.ravel(), _calibration(thresholds) | dict(curve)).reshape(raw.shape)
    if is_pandas:
        return sys.modules["pandas"].Series(scores, index=values.index, name=values.name)
    if is_a(values, "polars", "Series"):
        return sys.modules["polars"].Series(values.name, scores, nan_to_null=True)
    return scores


def for_core(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options, with their dicts as the lists that the core reads."""
    spelled = dict(options)
    calibrations, expectations = options.get("calibrate"), options.get("dir_exp")
    if calibrations is not None:
        if not isinstance(calibrations, Mapping):
            raise OptionError("`calibrate` is a dict from columns to their anchors, such as {'GDP': (20, 50, 80)}")
        spelled["calibrate"] = [(name, _calibration(how)) for name, how in calibrations.items()]
    if isinstance(expectations, Mapping):
        spelled["dir_exp"] = [
            f"{_quoted(name)}[{_quoted(int(level) if isinstance(level, bool) else level)}]"
            for name, level in expectations.items()
            if level not in (None, "-")
        ]
    elif isinstance(expectations, (list, tuple)):
        spelled["dir_exp"] = ["-" if level is None else level for level in expectations]
    return spelled


def _calibration(how: Any) -> dict[str, Any]:
    if isinstance(how, str):
        return _native.parse_calibration(how)
    return dict(how) if isinstance(how, Mapping) else {"thresholds": how}


def _quoted(text: object) -> str:
    return "`" + str(text).replace("`", "``") + "`"
