import itertools

import numpy as np
import pytest
import torch

from ctxmt.batching.buckets import by_padded_length
from ctxmt.batching.tensors import collate_inputs, collate_targets
from ctxmt.decoding.beam import Hypothesis, _top, best, search
from ctxmt.decoding.forced import token_log_probabilities
from ctxmt.gpu_check.toy import ARCHITECTURES, random_items, random_model
from ctxmt.model.kernels import Int8, Int8Convolution, Packed, in_int8, packed
from ctxmt.model.layers import Scattered, attend, key_mask
from ctxmt.model.transformer import Cache
from ctxmt.settings.evaluation import Search

SEARCH = Search(beam=3, max_ratio=0.5)
MODELS = {name: (architecture, {}) for name, architecture in ARCHITECTURES.items()} | {
    "k0": ({}, {}),
    "learned-positions": ({}, {"positions": "learned", "max_length": 5, "norm": "pre", "tied": False}),
    "t5-layout": (ARCHITECTURES["concat22"] | {"separator": False}, {"positions": "relative", "norm": "rms"}),
}


@pytest.fixture(params=MODELS)
def model(request):
    architecture, shape = MODELS[request.param]
    return random_model(architecture, **shape)


def test_beam_scores_equal_forced_scores(model):
    items = random_items(model)
    found = search(model, items, SEARCH)
    forced = [
        item._replace(targets=tuple(one.ids for one in many)) for item, many in zip(items, found, strict=True)
    ]
    for hypotheses, scored in zip(found, token_log_probabilities(model, forced), strict=True):
        assert len({tuple(one.ids) for one in hypotheses}) == SEARCH.beam
        assert [one.log_probability for one in hypotheses] == pytest.approx(
            [t.sum() for t in scored], abs=1e-3
        )


def test_a_fast_search_gives_true_scores_with_fewer_rows(model):
    items, rows = random_items(model), []
    model.backbone.decoder.register_forward_hook(lambda _, inputs, states: rows.append(len(states)))
    search(model, items, SEARCH)
    exact = sum(rows)
    found = search(model, items, SEARCH.model_copy(update={"fast": True}))
    assert sum(rows) - exact < exact or model.needs_full_beams
    forced = [one._replace(targets=tuple(h.ids for h in own)) for one, own in zip(items, found, strict=True)]
    for hypotheses, scored in zip(found, token_log_probabilities(model, forced), strict=True):
        assert hypotheses
        assert [one.log_probability for one in hypotheses] == pytest.approx(list(map(sum, scored)), abs=1e-3)


def test_a_fast_search_follows_no_two_hypotheses_that_end_alike():
    model, last_tokens = random_model({}), []
    model.backbone.embeddings[0].register_forward_pre_hook(lambda _, ids: last_tokens.append(ids[0][:, -1]))

    def has_repeats(fast):
        last_tokens.clear()
        for item in random_items(model):
            search(model, [item], Search(beam=6, fast=fast))
        assert max(map(len, last_tokens)) > 1
        return any(len(tokens.unique()) < len(tokens) for tokens in last_tokens)

    assert has_repeats(fast=False) and not has_repeats(fast=True)


def test_one_long_sentence_does_not_pad_a_whole_batch():
    lengths = np.array([5] * 50 + [90, 400])
    batches = list(by_padded_length(lengths, 200))
    assert sorted(np.concatenate(batches)) == list(range(52))
    assert [len(batch) for batch in batches] == [1, 2, 40, 9]


def test_cached_decoding_equals_uncached(model):
    items = [model.arrange(item) for item in random_items(model)]
    memory, cache = model.encode(collate_inputs(items, model.vocabulary)), Cache()
    ids = collate_targets(items, model.vocabulary).inputs
    stepwise = torch.cat([model.decode(step, memory, cache) for step in ids.split(1, 1)], 1)
    torch.testing.assert_close(stepwise, model.decode(ids, memory), atol=1e-4, rtol=0)


def test_results_do_not_depend_on_the_batch(model):
    items = random_items(model, 5, candidates=2)
    together = zip(items, search(model, items, SEARCH), token_log_probabilities(model, items), strict=True)
    for item, hypotheses, scores in together:
        (alone,) = search(model, [item], SEARCH)
        assert [one.ids.tolist() for one in alone] == [one.ids.tolist() for one in hypotheses]
        for target, values in zip(item.targets, scores, strict=True):
            ((single,),) = token_log_probabilities(model, [item._replace(targets=(target,))])
            np.testing.assert_allclose(single, values, atol=1e-4)


def test_candidates_that_begin_alike_score_as_they_do_alone(model):
    (item,) = random_items(model, 1)
    targets = tuple(map(np.array, ([5, 6, 7, 1], [5, 6, 8, 9, 1], [5, 6, 1], [5, 6, 7, 1], [5, 6, 7, 7, 1])))
    (together,) = token_log_probabilities(model, [item._replace(targets=targets)])
    alone = token_log_probabilities(model, [item._replace(targets=(target,)) for target in targets])
    for values, (expected,) in zip(together, alone, strict=True):
        np.testing.assert_allclose(values, expected, atol=1e-4)


def test_bf16_with_packed_weights_agrees_with_fp32(model):
    items = random_items(model)
    exact = [scores for (scores,) in token_log_probabilities(model, items)]
    rounded = [scores for (scores,) in token_log_probabilities(packed(model.bfloat16()), items)]
    np.testing.assert_allclose(np.concatenate(rounded), np.concatenate(exact), atol=0.15)


@pytest.mark.parametrize(("kernel", "error"), [(Packed, 1e-5), (Int8, 0.03), (Int8Convolution, 0.03)])
def test_torch_still_has_the_operators_of_each_kernel(kernel, error):
    """One input is huge and has small weights, as in T5. Rows differ in size, and one is zero."""
    torch.manual_seed(0)
    x, weight, bias = (
        torch.randn(3, 4, 64) * torch.tensor([0, 0.01, 1, 100])[:, None],
        torch.randn(9, 64),
        torch.randn(9),
    )
    x[..., 0] *= 300
    weight[:, 0] /= 300
    exact = x @ weight.T
    wrong = kernel(weight, bias)(x) - bias - exact
    assert (wrong.norm(dim=-1) <= error * exact.norm(dim=-1) + 1e-5).all()


@pytest.mark.parametrize("rows", [1, 7, 300])
def test_both_int8_kernels_give_the_same_sums(rows):
    torch.manual_seed(0)
    x, weight = torch.randn(rows, 1, 70), torch.randn(133, 70)
    torch.testing.assert_close(Int8Convolution(weight, None)(x), Int8(weight, None)(x))


@pytest.mark.parametrize("dtype", [torch.float32, torch.bfloat16])
def test_scattered_keys_are_read_as_their_copies_are(monkeypatch, dtype):
    torch.manual_seed(0)
    projected, queries = torch.randn(3, 2, 4, 5, 8, dtype=dtype), torch.randn(4, 4, 1, 8, dtype=dtype)
    owners = torch.tensor([2, 0, 0, 2])
    mask = key_mask(torch.arange(5) < torch.tensor([[2], [5], [5], [2]]))
    expected = attend(queries, *projected[owners].unbind(1), mask)
    scattered = Scattered.of(projected).select(owners)
    error = 1e-5 if dtype == torch.float32 else 0.03
    torch.testing.assert_close(scattered.attend(queries, mask), expected, atol=error, rtol=0)
    monkeypatch.setattr(torch.Tensor, "is_cpu", False)  # the way of a GPU
    torch.testing.assert_close(scattered.attend(queries, mask), expected, atol=error, rtol=0)


def test_int8_agrees_with_fp32(model):
    items = random_items(model)
    exact = np.concatenate([scores for (scores,) in token_log_probabilities(model, items)])
    rounded = np.concatenate([scores for (scores,) in token_log_probabilities(in_int8(model), items)])
    assert 0 < np.abs(rounded - exact).mean() < 0.05


def test_a_wide_beam_finds_the_best_short_translation():
    model = random_model({})
    (item,) = random_items(model, 1)
    every = tuple(np.array([*ids, 1]) for n in (1, 2) for ids in itertools.product(range(2, 12), repeat=n))
    (scores,) = token_log_probabilities(model, [item._replace(targets=every)])
    (found,) = search(model, [item], Search(beam=110))
    assert best(found, 0).ids.tolist() == every[np.argmax([values.sum() for values in scores])].tolist()


def test_the_length_penalty_is_a_power_of_the_length():
    short, long = Hypothesis(np.ones(2), -2.0, False), Hypothesis(np.ones(8), -5.0, False)
    assert best([short, long], 0.6) is short
    assert best([short, long], 0.7) is long
    assert best([short, long, Hypothesis(np.ones(90), -99.0, False)], 500).log_probability == -99


@pytest.mark.parametrize("size", [7, 640, 1001])
def test_blockwise_top_equals_topk(size):
    values = torch.randn(6, size, generator=torch.manual_seed(0))
    assert all(ours.equal(theirs) for ours, theirs in zip(_top(values, 5), values.topk(5), strict=True))
