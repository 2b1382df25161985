"""Meaning graphs and their similarity. Loads no model.

>>> from quasiphrase.graphs import Smatch, decode
>>> Smatch().match(decode("(s / sink-01 :ARG1 (b / boat))"), decode("(s / sink-01)")).recall
1.0
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quasiphrase.graphs.aspects import breakdown as breakdown
    from quasiphrase.graphs.dependency import dependency_graph as dependency_graph
    from quasiphrase.graphs.graph import Graph as Graph
    from quasiphrase.graphs.interchange import from_networkx as from_networkx
    from quasiphrase.graphs.interchange import to_networkx as to_networkx
    from quasiphrase.graphs.learned import Learned as Learned
    from quasiphrase.graphs.metric import GraphMatch as GraphMatch
    from quasiphrase.graphs.metric import Metric as Metric
    from quasiphrase.graphs.penman_io import decode as decode
    from quasiphrase.graphs.penman_io import encode as encode
    from quasiphrase.graphs.penman_io import read_graphs as read_graphs
    from quasiphrase.graphs.prepared import PreparedGraph as PreparedGraph
    from quasiphrase.graphs.reification import dereify as dereify
    from quasiphrase.graphs.reification import reify as reify
    from quasiphrase.graphs.smatch import S2match as S2match
    from quasiphrase.graphs.smatch import SharedSubgraph as SharedSubgraph
    from quasiphrase.graphs.smatch import Smatch as Smatch
    from quasiphrase.graphs.totals import total as total
    from quasiphrase.graphs.tree_kernel import TreeKernel as TreeKernel
    from quasiphrase.graphs.triples import normalise as normalise
    from quasiphrase.graphs.wl import WL as WL
    from quasiphrase.graphs.wwlk import WWLK as WWLK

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
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> object:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
