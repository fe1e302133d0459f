"""Networks of association among features, and their uncertainty. Names load on first use."""

from typing import Any

from survsieve.lookup import resolve

_HOMES = {
    "network": "api",
    "Network": "result",
    "compare_groups": "groups",
    "clustering_test": "clustering",
    "correlation_interval": "fisher",
    "effective_sample_size": "serial",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return resolve(f"{__name__}.{_HOMES[name]}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
