"""The graph of the workflow's rules, and where they stand in a drawing of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

Graph = dict[str, list[str]]
"""Each rule with the rules that it reads from."""


def rule_graph(dependencies: Mapping[Any, Iterable[Any]]) -> Graph:
    """From Snakemake's jobs, each with the jobs that it waits for. Targets make nothing and are left out."""
    parents: defaultdict[str, set[str]] = defaultdict(set)
    for job, others in dependencies.items():
        if job.output:
            parents[job.rule.name].update(other.rule.name for other in others)
    return {rule: sorted(others) for rule, others in parents.items()}


def without_shortcuts(graph: Graph) -> Graph:
    """In running order, without the edges that a longer path implies or that would close a loop."""
    ancestors: dict[str, set[str]] = {}
    direct: Graph = {}

    def visit(rule: str, waiting: set[str]) -> None:
        parents = set(graph[rule]) - waiting
        for parent in sorted(parents):
            if parent not in direct:
                visit(parent, waiting | {parent})
        implied = {far for parent in parents for far in ancestors[parent]}
        ancestors[rule], direct[rule] = parents | implied, sorted(parents - implied)

    for rule in graph:
        if rule not in direct:
            visit(rule, {rule})
    return direct


def places(graph: Graph) -> dict[str, tuple[float, int]]:
    """For a graph in running order: each rule's place across, from 0 to 1, and its layer."""
    depths: dict[str, int] = {}
    layers: defaultdict[int, list[str]] = defaultdict(list)
    for rule, parents in graph.items():
        depths[rule] = max((depths[parent] + 1 for parent in parents), default=0)
        layers[depths[rule]].append(rule)
    found: dict[str, tuple[float, int]] = {}
    for depth, rules in sorted(layers.items()):
        rules.sort(key=lambda rule: fmean([found[parent][0] for parent in graph[rule]] or [1]))
        found |= {rule: ((place + 0.5) / len(rules), depth) for place, rule in enumerate(rules)}
    return found
