"""Terms as SymPy expressions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ._display import optional
from ._native import Term
from .options import Level


def to_sympy(terms: Iterable[Term], inputs: Mapping[str, tuple[Level, ...]], complement: bool = False) -> Any:
    """The sum of the terms, or its negation as a product. A 0/1 input is a symbol; another is compared with a level."""
    sympy = optional("sympy")

    def literal(name: str, allowed: Level | tuple[Level, ...]) -> Any:
        symbol = sympy.Symbol(name)
        if inputs[name] == (0, 1):
            return symbol if allowed else ~symbol
        levels = allowed if isinstance(allowed, tuple) else (allowed,)
        return sympy.Or(*(sympy.Eq(symbol, sympy.Symbol(v) if isinstance(v, str) else v) for v in levels))

    total = sympy.Or(*(sympy.And(*(literal(*pair) for pair in term.literals.items())) for term in terms))
    return sympy.to_nnf(~total, simplify=False) if complement else total
