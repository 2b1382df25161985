"""Meaning graphs and their similarity. Loads no model.

>>> from quasiphrase.graphs import Smatch, decode
>>> Smatch().match(decode("(s / sink-01 :ARG1 (b / boat))"), decode("(s / sink-01)")).recall
1.0
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quasiphrase.graphs.aspects import breakdown
    from quasiphrase.graphs.dependency import dependency_graph
    from quasiphrase.graphs.graph import Graph
    from quasiphrase.graphs.interchange import from_networkx, to_networkx
    from quasiphrase.graphs.learned import Learned
    from quasiphrase.graphs.metric import GraphMatch, Metric
    from quasiphrase.graphs.penman_io import decode, encode, read_graphs
    from quasiphrase.graphs.prepared import PreparedGraph
    from quasiphrase.graphs.reification import dereify, reify
    from quasiphrase.graphs.smatch import S2match, SharedSubgraph, Smatch
    from quasiphrase.graphs.totals import total
    from quasiphrase.graphs.tree_kernel import TreeKernel
    from quasiphrase.graphs.triples import normalise
    from quasiphrase.graphs.wl import WL
    from quasiphrase.graphs.wwlk import WWLK

__all__ = [
    "WL",
    "WWLK",
    "Graph",
    "GraphMatch",
    "Learned",
    "Metric",
    "PreparedGraph",
    "S2match",
    "SharedSubgraph",
    "Smatch",
    "TreeKernel",
    "breakdown",
    "decode",
    "dependency_graph",
    "dereify",
    "encode",
    "from_networkx",
    "normalise",
    "read_graphs",
    "reify",
    "to_networkx",
    "total",
]

# Names are imported on first use, so that reading a graph does not wait for numba.
_MODULES = {
    "aspects": ("breakdown",),
    "dependency": ("dependency_graph",),
    "graph": ("Graph",),
    "interchange": ("from_networkx", "to_networkx"),
    "learned": ("Learned",),
    "metric": ("GraphMatch", "Metric"),
    "penman_io": ("decode", "encode", "read_graphs"),
    "prepared": ("PreparedGraph",),
    "reification": ("dereify", "reify"),
    "smatch": ("S2match", "SharedSubgraph", "Smatch"),
    "totals": ("total",),
    "tree_kernel": ("TreeKernel",),
    "triples": ("normalise",),
    "wl": ("WL",),
    "wwlk": ("WWLK",),
}


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
