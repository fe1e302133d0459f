"""Networks of association among features, and their uncertainty. Names load on first use."""

from typing import TYPE_CHECKING

from survsieve.lookup import lazy

__all__ = [
    "Network",
    "clustering_test",
    "compare_groups",
    "correlation_interval",
    "effective_sample_size",
    "network",
]

if TYPE_CHECKING:
    from survsieve.networks.api import network
    from survsieve.networks.inference.clustering import clustering_test
    from survsieve.networks.inference.fisher import correlation_interval
    from survsieve.networks.inference.groups import compare_groups
    from survsieve.networks.inference.serial import effective_sample_size
    from survsieve.networks.result import Network
else:
    __getattr__, __dir__ = lazy(
        globals(),
        "survsieve.networks.api:network",
        "survsieve.networks.inference.clustering:clustering_test",
        "survsieve.networks.inference.fisher:correlation_interval",
        "survsieve.networks.inference.groups:compare_groups",
        "survsieve.networks.inference.serial:effective_sample_size",
        "survsieve.networks.result:Network",
    )
