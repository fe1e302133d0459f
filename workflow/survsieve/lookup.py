"""Registries hold import strings, so that naming a method does not load it."""

from importlib import import_module
from typing import Any


def resolve(target: str) -> Any:
    """The object behind 'package.module:name'."""
    module, name = target.split(":")
    return getattr(import_module(module), name)
