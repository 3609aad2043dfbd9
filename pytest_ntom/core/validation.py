"""Turns stored JSON back into dataclasses, or raises pydantic's ValidationError."""

from functools import cache
from typing import Any, TypeVar, cast

T = TypeVar("T")


def validated(shape: type[T], value: object) -> T:
    checked: T = _adapter(cast(type, shape)).validate_python(value)
    return checked


@cache
def _adapter(shape: type) -> Any:
    from pydantic import TypeAdapter  # Most runs read nothing back.

    return TypeAdapter(shape)
