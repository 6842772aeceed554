"""What a search can run on."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Literal

from . import _native
from .errors import DeviceError


@dataclass(frozen=True)
class Device:
    """An OpenCL device. The option `device` takes its `index` or a part of its `name`; `memory` is in bytes."""

    index: int
    name: str
    platform: str
    kind: Literal["gpu", "accelerator", "cpu"]
    compute_units: int
    memory: int


def devices() -> list[Device]:
    """The OpenCL devices, GPUs first. Where there is none, the reason is logged at the level INFO."""
    try:
        return [Device(**device) for device in _native.devices()]
    except DeviceError as error:
        logging.getLogger("ccubes").info("%s", error)
        return []


def simd() -> str:
    """The instruction set that searches use on this processor."""
    return _native.simd_name()
