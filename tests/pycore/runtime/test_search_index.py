import threading
from array import array
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from motion_match import MotionMatchError
from motion_match._native import search
from motion_match.runtime.search_index import SearchIndex


def motion(rows, dimensions, seed=0):
    steps = np.random.default_rng(seed).normal(size=(rows, dimensions))
    return np.sin(np.cumsum(steps / 10, axis=0)).astype(np.float32)


def all_costs(features, queries, weights=1.0):
    return ((np.asarray(queries, float)[:, None] - features) ** 2 * weights).sum(axis=2)


def assert_nearest(found, costs):
    rows, reported = map(np.asarray, found)
    np.testing.assert_allclose(costs[np.arange(len(costs)), rows], costs.min(axis=1), rtol=1e-5)
    np.testing.assert_allclose(reported, costs.min(axis=1), rtol=1e-5)


@pytest.mark.parametrize(("rows", "dimensions"), [(1, 27), (5000, 1), (20_000, 27), (3000, 33), (500, 256)])
@pytest.mark.parametrize("reach", [0.01, 1, 1000])
def test_finds_the_nearest_row(rows, dimensions, reach):
    features, weights = motion(rows, dimensions), np.linspace(3, 0, dimensions)
    queries = features[:: rows // 20 + 1] + reach * motion(rows, dimensions, 1)[:: rows // 20 + 1]
    assert_nearest(SearchIndex(features, weights).search(queries), all_costs(features, queries, weights))


@settings(max_examples=150)
@given(st.data(), st.integers(1, 70), st.integers(1, 14), st.sampled_from(search.available_kernels()))
def test_of_equal_rows_the_first_that_is_allowed_wins(data, rows, dimensions, kernel):
    def whole(shape, low, high, dtype=np.float32):
        return data.draw(arrays(dtype, shape, elements=st.integers(low, high)))

    features, queries = whole((rows, dimensions), -2, 2), whole((4, dimensions), -9, 9)
    built, used, groups = whole(dimensions, 0, 3), whole(dimensions, 0, 3), whole(rows, 0, 2, np.uint16)
    group_costs = data.draw(arrays(np.float32, 3, elements=st.sampled_from([0, 0, 1, -2, np.inf])))
    bounds = data.draw(arrays(np.float32, 4, elements=st.sampled_from([0, 5, 100, np.inf])))
    excluded = data.draw(st.lists(st.tuples(st.integers(0, rows), st.integers(0, rows)), max_size=3))
    starts = sorted({0, *(end for ends in excluded for end in ends)})
    index = search.Index(features.data, dimensions, built.data, groups.data, [0, 0, "a"], starts)
    index.kernel = kernel

    found, _ = index.search(queries.data, bounds.data, used.data, group_costs.data, excluded)

    costs = all_costs(features, queries, used) + group_costs[groups]
    for begin, end in excluded:
        costs[:, begin:end] = np.inf
    assert list(found) == list(np.where(costs.min(axis=1) < bounds, costs.argmin(axis=1), -1))


def test_a_row_must_cost_less_than_its_bound():
    index = SearchIndex([[0, 0], [3, 4]])
    assert list(index.search([[3, 6]] * 3, [4, 4.5, np.inf])[0]) == [-1, 1, 1]
    assert index.search([[3, 6], [0, 1]], 2) == (array("i", [-1, 0]), array("f", [2, 1]))
    assert list(index.search([0, 0], np.float64(0))[0]) == [-1]


def test_no_rows_and_no_queries_are_not_errors():
    assert list(SearchIndex(np.zeros((0, 3))).search([1, 2, 3])[0]) == [-1]
    for nothing in ([], np.zeros((0, 2))):
        assert [len(part) for part in SearchIndex([[1, 2]]).search(nothing)] == [0, 0]


class Tensor:
    def __init__(self, values):
        self.values = values

    def __array__(self):
        return self.values


def unaligned(values):
    return np.frombuffer(b"." + values.tobytes(), np.float32, offset=1).reshape(values.shape)


FORMS = {
    **{
        kind: lambda x, kind=kind: x.astype(kind) for kind in ("f2", "f8", "g", ">f4", ">f8", "i8", "u1", "O")
    },
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 2, axis=-1)[..., ::2],
    "reversed": lambda x: x[::-1].copy()[::-1],
    "unaligned": unaligned,
    "memoryview": memoryview,
    "lists": np.ndarray.tolist,
    "list of arrays": list,
    "tuple": tuple,
    "tensor": Tensor,
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_takes_numbers_in_any_form(form):
    features, queries = np.random.default_rng(0).integers(0, 99, (2, 40, 5)).astype(np.float32)
    weights, bounds = np.arange(5, dtype=np.float32), np.full(40, 255, np.float32)
    costs = all_costs(features, queries, weights)
    index = SearchIndex(form(features), form(weights))
    assert_nearest(index.search(form(queries)), costs)
    assert index.search(form(queries[3]))[0][0] == costs[3].argmin()
    assert list(np.asarray(index.search(queries, form(bounds))[0]) >= 0) == list(costs.min(axis=1) < 255)


def test_later_changes_to_the_features_do_not_reach_the_index():
    features = motion(100, 4)
    index, query = SearchIndex(features), features[7].copy()
    features[:] = np.nan
    assert index.search(query) == (array("i", [7]), array("f", [0]))


@pytest.mark.parametrize("change", [1, 1.2, 30, 0])
def test_other_weights_are_exact_for_one_call_or_refitted(change):
    features, queries = motion(5000, 27), motion(30, 27, 1)
    weights = np.where(np.arange(27) < 15, 1, change)
    index = SearchIndex(features)
    assert_nearest(index.search(queries, weights=weights), all_costs(features, queries, weights))
    assert index.refitted(weights).search(queries) == index.search(queries, weights=weights)
    assert_nearest(index.search(queries), all_costs(features, queries))


def test_threads_search_one_index_at_once():
    index, queries = SearchIndex(motion(5000, 27)), motion(500, 27, 1)
    start = threading.Barrier(4)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: (start.wait(), index.search(queries))[1], range(4)))
    assert results == [index.search(queries)] * 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: SearchIndex([[0, 1], [2, np.nan]]), r"features\[1\]\[1\] is NaN"),
        (lambda: SearchIndex(np.array([[1e300]])), "finite in float32"),
        (lambda: SearchIndex([1, 2, 3]), "features: expected n rows .* a list of 3"),
        (lambda: SearchIndex([[1, 2], [3]]), "row 0 holds 2, and row 1 does not"),
        (lambda: SearchIndex(np.zeros((2, 257))), "1 to 256"),
        (lambda: SearchIndex(np.zeros((2, 0))), "1 to 256"),
        (lambda: SearchIndex(np.zeros((2, 2), complex)), "complex"),
        (lambda: SearchIndex([["1", "2"]]), "features: expected an array"),
        (lambda: SearchIndex(bytes(8)), "bytes have no type"),
        (lambda: SearchIndex(None), "features: expected an array"),
        (lambda: SearchIndex([[1, 2]], [1, -1]), r"weights\[1\] is -1"),
        (lambda: SearchIndex([[1, 2]], [1, np.inf]), r"weights\[1\] is inf"),
        (lambda: SearchIndex([[1, 2]], [1]), "weights: expected 2 numbers"),
        (lambda: SearchIndex([[1, 2]]).search([1, 2, 3, 4]), "queries: expected 2 numbers"),
        (lambda: SearchIndex([[1, 2]]).search(np.zeros((1, 1, 2))), "1 x 1 x 2"),
        (lambda: SearchIndex([[1, 2]]).search([[1, 2], [np.inf, 0]]), r"queries\[1\]\[0\] is inf"),
        (lambda: SearchIndex([[1, 2]]).search([1, 2], [1, 2]), "bounds: expected one number"),
        (lambda: SearchIndex([[1, 2]]).search([1, 2], np.nan), "bounds is NaN"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(MotionMatchError, match=message):
        call()


def test_an_order_is_repeatable_and_serves_again_but_only_when_whole():
    features, weights = motion(300, 27), np.ones(27, np.float32)
    order = bytes(search.Index(features.data, 27, weights.data).order)
    assert order == search.Index(features.copy().data, 27, weights.data).order
    index = search.Index(features.data, 27, weights.data, order=memoryview(order))
    assert index.search(features[9].data, weights[:1].data)[0][0] == 9
    twice = order[4:8] + order[4:]
    for data, rows in ((order[:-1], 300), (order + b".", 300), (b"", 300), (order, 299), (twice, 300)):
        with pytest.raises(MotionMatchError, match="damaged"):
            search.Index(features[:rows].data, 27, weights.data, order=memoryview(data))


@pytest.mark.parametrize("row", range(16))
def test_a_row_of_a_slightly_dearer_group_is_found_in_any_lane(row):
    features, weights = np.zeros((16, 1), np.float32), np.zeros(1, np.float32)
    index = search.Index(
        features.data, 1, weights.data, (np.arange(16) == row).astype(np.uint16).data, [0, 0]
    )
    costs, others = np.float32([0, 0.25]), [(0, row), (row + 1, 16)]
    assert index.search(weights.data, np.float32([1]).data, None, costs.data, others)[0][0] == row
