import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ctxmt.splitting.cuts import aligned_cut, synt_cut


def diagonal(length):
    return {(i, i) for i in range(length)}


@pytest.mark.parametrize(
    ("lengths", "links", "cut"),
    [
        ((8, 8), diagonal(8), (4, 4)),
        ((7, 7), diagonal(7), (3, 3)),
        ((10, 10), diagonal(10) ^ {(5, 5), (6, 6), (5, 6), (6, 5)}, (5, 5)),
        ((10, 10), diagonal(10) | {(4, 5)}, (6, 6)),
        ((10, 10), diagonal(10) | {(4, 6)}, (4, 4)),
        ((8, 12), {(0, 0), (3, 2), (4, 9)}, (4, 3)),
        ((8, 8), diagonal(8) | {(2, 5)}, None),
        ((8, 8), {(i, 7 - i) for i in range(8)}, None),
        ((8, 5), diagonal(5), None),
        ((8, 8), set(), None),
    ],
)
def test_aligned_cut(lengths, links, cut):
    assert aligned_cut(*lengths, links) == cut


@settings(derandomize=True, max_examples=300)
@given(st.integers(2, 16), st.integers(2, 16), st.data())
def test_aligned_cut_is_the_nearest_that_meets_the_papers_condition(n, m, data):
    links = data.draw(st.sets(st.tuples(st.integers(0, n - 1), st.integers(0, m - 1)), max_size=5))
    candidates = [(s, max((j + 1 for i, j in links if i < s), default=0)) for s in range(n)]
    valid = [
        (s, t)
        for s, t in candidates
        if min(s, t, n - s, m - t) >= 3 and all((i < s) == (j < t) for i, j in links)
    ]
    assert aligned_cut(n, m, links) == min(valid[::-1], key=lambda cut: abs(cut[0] - n // 2), default=None)


@pytest.mark.parametrize(
    ("lengths", "gaps", "cut"),
    [
        ((20, 22), [range(2, 12)], (10, 11)),
        ((7, 9), [range(2, 6)], (3, 4)),
        ((20, 30), [range(15, 18)], (15, 22)),
        ((20, 20), [range(15, 18), range(2, 8)], (7, 7)),
        ((10, 10), [range(1, 4)], (3, 3)),
        ((20, 2), [range(1, 4)], (3, 1)),
        ((10, 10), [range(1, 3)], None),
        ((10, 10), [range(8, 10)], None),
        ((10, 10), [range(6, 4)], None),
        ((10, 1), [range(1, 4)], None),
        ((10, 10), [], None),
    ],
)
def test_synt_cut(lengths, gaps, cut):
    assert synt_cut(*lengths, gaps) == cut
