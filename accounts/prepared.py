"""Queries that are compiled once. Building one costs Django several times what the database needs to answer it."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from functools import lru_cache, wraps
from itertools import count
from typing import Any, ParamSpec, TypeVar

from django.db import connection
from django.db.models import Expression, Field, Model, QuerySet

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")

_slot_values = ContextVar[list[Any]]("slot_values")


class _Slot(Expression):
    """Stands for the value at a position, in a query's list of parameters."""

    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: object, connection: object) -> tuple[str, Any]:
        return "%s", [self]


def prepared(build: Callable[Arguments, QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """Run the query that `build` returns, compiling it only once for each shape of the arguments.

    They are strings, integers, lists of those, or model instances of which the query uses only `.pk`. The query may
    depend on nothing else. With None or an empty list among them, it is built as usual.
    """
    build_any: Callable[..., QuerySet[Any, Row]] = build

    @lru_cache(maxsize=256)
    def compile_for(shapes: tuple[Any, ...]) -> Iterable[Row]:
        slots = map(_Slot, count())
        return _rows_of(build_any(*(_stand_in(shape, slots) for shape in shapes)))

    @wraps(build)
    def run(*arguments: Any) -> list[Row]:
        if not all(arguments):
            return list(build_any(*arguments))
        rows = compile_for(tuple(map(_shape, arguments)))
        _slot_values.set([value for argument in arguments for value in _values(argument)])
        return list(rows)

    return run  # type: ignore[return-value]


def _rows_of(queryset: Any) -> Iterable[Any]:
    """Each iteration runs the query, with its thread's `_slot_values` and on its thread's connection."""
    compiler = queryset.query.get_compiler(queryset.db)
    sql, parameters = compiler.as_sql()
    converters = compiler.get_converters([column for column, *_ in compiler.select[: compiler.col_count]])

    def bound_sql() -> tuple[str, list[Any]]:
        values = _slot_values.get()
        return sql, [values[each.position] if isinstance(each, _Slot) else each for each in parameters]

    compiler.connection, compiler.as_sql, compiler.get_converters = connection, bound_sql, lambda _: converters
    queryset.query.get_compiler = lambda *_, **__: compiler
    rows: Iterable[Any] = queryset._iterable_class(queryset)  # the queryset itself would keep its first result
    return rows


def _shape(argument: Any) -> Any:
    return len(argument) if isinstance(argument, list) else argument.__class__


def _values(argument: Any) -> list[Any]:
    return argument if isinstance(argument, list) else [argument.pk if isinstance(argument, Model) else argument]


def _stand_in(shape: Any, slots: Iterator[_Slot]) -> Any:
    if isinstance(shape, int):
        return [next(slots) for _ in range(shape)]
    return shape(pk=next(slots)) if issubclass(shape, Model) else next(slots)
