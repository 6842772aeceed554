"""Conservative, parsimonious and intermediate solutions."""

from __future__ import annotations

import sys
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from .. import _native
from .._display import Report, Result, Sheet
from .._lazy import Lazy
from .._native import Term
from .._solution import Proven
from ..errors import LimitError
from ._charts import PrimeChart
from ._data import for_core
from ._model import Model, Ranking
from ._truth_table import RowSet, TruthTable

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ..options import Resources, SolutionKeywords

Kind = Literal["conservative", "parsimonious", "intermediate"]
Reason = Literal["nothing_to_explain", "tautology", "no_solution"]


class Models(Result, Lazy[Model]):
    """A solution's models. Their main table has a row for each."""

    def __init__(self, solution: Solution) -> None:
        self._solution = solution
        self._handle = solution._handle

    def _count(self) -> int:
        return self._solution.model_count

    def _fetch(self, start: int, stop: int) -> list[Model]:
        stop = min(stop, self.total)
        if start >= stop:
            return []
        if stop > sys.maxsize:
            raise LimitError(f"only the first {sys.maxsize} models of a QCA solution can be built")
        return [Model(self._solution, *model) for model in self._handle.models(start, stop)]

    def _sheet(self, limit: int | None) -> Sheet:
        return Sheet(**self._handle.sheet(0, self._extent(limit), False))

    def _report(self, shown: int) -> Report:
        return {"blocks": [*self._sheet(shown)._report(shown)["blocks"], {"lines": [self._handle.summary()]}]}


class Solution(Proven, Result):
    """The models of a truth table. Its main table has a row for each term of each model."""

    _handle: _native.QcaSolution

    def __init__(self, handle: _native.QcaSolution, table: TruthTable) -> None:
        self._handle = handle
        self.table = table

    @property
    def kind(self) -> Kind:
        """Which counterfactuals it uses."""
        kind: Kind = self._facts["kind"]
        return kind

    @property
    def models(self) -> Models:
        """A lazy sequence of the models, those with fewer terms first."""
        return Models(self)

    @cached_property
    def model_count(self) -> int:
        """The number of models in the list."""
        return self._handle.count()

    @property
    def complete(self) -> bool:
        """Whether the list has all the models that were asked for. If not, counts and shares speak of it alone."""
        return bool(self._facts["complete"])

    @property
    def size(self) -> int | None:
        """The number of terms in the first model, if there is one."""
        size: int | None = self._facts["size"]
        return size

    @property
    def reason(self) -> Reason | None:
        """Why the one model is a constant, or why there is none."""
        reason: Reason | None = self._facts["reason"]
        return reason

    @property
    def essential(self) -> list[Term]:
        """The terms that every model has."""
        terms = self._handle.terms()
        return [terms[position] for position in self._facts["essential"]]

    @property
    def shares(self) -> dict[Term, float]:
        """For each term that some model has, the share of the models that do."""
        return dict(zip(self._handle.terms(), self._facts["shares"], strict=True))

    def rank(
        self, by: Literal["incl", "pri", "cov", "literals"], best: int = 10, **resources: Unpack[Resources]
    ) -> Ranking:
        """The `best` models by highest consistency, PRI or coverage, or by fewest literals."""
        models, details = self._handle.rank(by, best, dict(resources))
        return Ranking([Model(self, *model) for model in models], details)

    def prime_chart(self, *, used_only: bool = False, **resources: Unpack[Resources]) -> PrimeChart:
        """The chart of all prime implicants, of which a wide table has millions, or only of those in some model."""
        return PrimeChart(self._handle.prime_chart(not used_only, dict(resources)))

    def _sheet(self, limit: int | None) -> Sheet:
        return Sheet(**self._handle.sheet(0, self.models._extent(limit), True))

    def _report(self, shown: int) -> Report:
        return self._handle.report(shown)


class Pair:
    """A conservative and a parsimonious model, and the intermediate models that they give. Its `name` is like C1P2."""

    def __init__(self, whole: Intermediate, index: int, facts: tuple[str, int, int, list[int]]) -> None:
        self._whole, self._index = whole, index
        self.name, self._conservative, self._parsimonious, self._models = facts

    @property
    def conservative(self) -> Model:
        """The conservative model."""
        return self._whole.conservative.models[self._conservative]

    @property
    def parsimonious(self) -> Model:
        """The parsimonious model."""
        return self._whole.parsimonious.models[self._parsimonious]

    @property
    def models(self) -> list[Model]:
        """Its intermediate models."""
        return [self._whole.models[position] for position in self._models]

    @property
    def solution(self) -> Solution:
        """The intermediate solution of this pair alone."""
        return Solution(self._whole._handle.pair_solution(self._index), self._whole.table)

    @property
    def easy(self) -> RowSet:
        """Its easy counterfactuals."""
        return RowSet(self._whole._handle.easy(self._index), f"Easy counterfactuals of {self.name}")

    @property
    def difficult(self) -> RowSet:
        """Its difficult counterfactuals: the other simplifying assumptions of its parsimonious model."""
        return RowSet(self._whole._handle.difficult(self._index), f"Difficult counterfactuals of {self.name}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pair) and (self._index, self._whole) == (other._index, other._whole)

    def __repr__(self) -> str:
        return f"Pair({self.name}: {', '.join(f'M{position + 1}' for position in self._models)})"


class Intermediate(Solution):
    """An intermediate solution. Its `models` are the distinct models of all its `pairs`."""

    @property
    def pairs(self) -> list[Pair]:
        """Each pair of a conservative and a parsimonious model, with the parsimonious one changing fastest."""
        return [Pair(self, index, facts) for index, facts in enumerate(self._handle.pairs())]

    @property
    def conservative(self) -> Solution:
        """The conservative solution that it started from."""
        return Solution(self._handle.sources()[0], self.table)

    @property
    def parsimonious(self) -> Solution:
        """The parsimonious solution that it started from."""
        return Solution(self._handle.sources()[1], self.table)


def conservative(table: TruthTable, **options: Unpack[SolutionKeywords]) -> Solution:
    """The solution that uses no remainder. Its options are among those of `parsimonious`."""
    return Solution(_solve(table, "conservative", options), table)


def parsimonious(table: TruthTable, **options: Unpack[SolutionKeywords]) -> Solution:
    """The solution that uses any remainder.

    - `all_sol`: all irredundant models, not only the smallest. `first_min`: only one smallest model.
    - `row_dom`: drop dominated prime implicants. `include_contradictions`: let terms hold contradictions.
    - `pi_depth`, `pi_cons`: the most literals in a term, and admit terms by their consistency on the cases.
    - `sol_cons`, `sol_cov`, `sol_depth`: choose models by their fit on the cases.
    - `effort`, `time_limit` and the other resources.
    """
    return Solution(_solve(table, "parsimonious", options), table)


def intermediate(table: TruthTable, **options: Unpack[SolutionKeywords]) -> Intermediate:
    """The solution that uses the remainders that agree with `dir_exp`. The other options are those of `parsimonious`.

    `dir_exp` names the expectations (`"A, ~B, M[2], C*D"` or `{"A": 1, "B": 0}`), or lists one for each condition
    (`[1, 0, "-"]`).
    """
    return Intermediate(_solve(table, "intermediate", options), table)


def _solve(table: object, kind: Kind, options: Mapping[str, Any]) -> _native.QcaSolution:
    if not isinstance(table, TruthTable):
        raise TypeError(f"a solution is found for the result of qca.truth_table(), not for {type(table).__name__}")
    return _native.QcaSolution.find(table._handle, kind, for_core(options))
