"""Word alignments: a line of 0-based `i-j` links for each sentence pair."""

import re
from collections.abc import Iterator
from pathlib import Path

from ctxmt.errors import UserError
from ctxmt.files import read_lines

Links = set[tuple[int, int]]

_LINK = re.compile(r"([0-9]{1,9})-([0-9]{1,9})")
_NEIGHBOURS = (-1, 0), (0, -1), (1, 0), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)


def read_alignments(path: Path) -> Iterator[Links]:
    for number, line in enumerate(read_lines(path), 1):
        links = set()
        for text in line.split():
            if not (link := _LINK.fullmatch(text)):
                raise UserError(f"{path}:{number}: '{text[:40]}' is not a link such as 0-1")
            links.add((int(link[1]), int(link[2])))
        yield links


def format_links(links: Links) -> str:
    return " ".join(f"{i}-{j}" for i, j in sorted(links))


def grow_diag_final_and(forward: Links, reverse: Links) -> Links:
    """The links of both directions, then those of one that align a word beside them or two free words."""
    links = forward & reverse
    sources, targets = {i for i, _ in links}, {j for _, j in links}

    def add(i: int, j: int) -> None:
        links.add((i, j))
        sources.add(i)
        targets.add(j)

    disputed = forward ^ reverse
    frontier = sorted(links)
    for i, j in frontier:  # grows while it is read
        for di, dj in _NEIGHBOURS:
            if (link := (i + di, j + dj)) in disputed and (link[0] not in sources or link[1] not in targets):
                add(*link)
                frontier.append(link)
    for i, j in sorted(disputed):
        if i not in sources and j not in targets:
            add(i, j)
    return links
