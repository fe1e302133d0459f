"""Registries hold import strings, so that naming a method does not load it."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def resolve(target: str) -> Any:
    """The object behind 'package.module:name'."""
    module, name = target.split(":")
    return getattr(import_module(module), name)


def lazy(package: dict[str, Any], *targets: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for a package, given its globals, whose public names load on first use."""
    homes = {target.partition(":")[2]: target for target in targets}

    def load(name: str) -> Any:
        if name not in homes:
            raise AttributeError(f"module {package['__name__']!r} has no attribute {name!r}")
        return resolve(homes[name])

    return load, lambda: sorted({*package, *homes})
