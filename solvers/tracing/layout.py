"""Where a tree's nodes go: the leaves in the order of the search, a parent over its children."""

from dataclasses import dataclass
from itertools import pairwise

from nqsolve.solvers.tracing.steps import Node, SearchTrace


@dataclass(frozen=True)
class TreeLayout:
    """Distances are in leaves. An unfinished node gets one more child, to stand for the rest."""

    nodes: list[Node]
    across: list[float]
    leaves: int
    gaps: list[float]  # at each depth, the least distance between two nodes


def lay_out(search: SearchTrace) -> TreeLayout:
    nodes = list(search.nodes)
    for number, node in reversed(list(enumerate(search.nodes))):
        if node.unfinished:
            nodes.append(Node(number, None, node.depth + 1))
    children: list[list[int]] = [[] for _ in nodes]
    levels: list[list[int]] = [[] for _ in range(max(node.depth for node in nodes) + 1)]
    across, leaves = [0.0] * len(nodes), 0
    for number, node in enumerate(nodes):
        levels[node.depth].append(number)
        if node.parent is not None:
            children[node.parent].append(number)
    for number, below in enumerate(children):
        if not below:
            across[number], leaves = leaves + 0.5, leaves + 1
    for number in reversed(range(len(nodes))):
        if below := children[number]:
            across[number] = (across[below[0]] + across[below[-1]]) / 2
    gaps = [
        min((across[right] - across[left] for left, right in pairwise(level)), default=leaves)
        for level in levels
    ]
    return TreeLayout(nodes, across, leaves, gaps)
