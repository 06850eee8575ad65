import pytest
import torch

from ctxmt.batching.tensors import collate_inputs, collate_targets
from ctxmt.settings.training import Recipe
from ctxmt.training.feed import Pass
from ctxmt.training.learner import Objective
from ctxmt.training.replay import Holder
from toy import ARCHITECTURES, random_items, random_model


@pytest.mark.parametrize("name", ARCHITECTURES)
def test_padding_to_a_common_shape_changes_no_gradient(name):
    model, holder = random_model(ARCHITECTURES[name]).requires_grad_(), Holder(torch.device("cpu"))
    objective = Objective(model, Recipe(precision="fp32", residual_penalty=0.1))
    for count in (35, 33):  # the second must not see what the first left behind
        items = [model.arrange(item) for item in random_items(model, count)]
        plain = Pass(collate_inputs(items, model.vocabulary), collate_targets(items, model.vocabulary))
        held = holder.hold(plain)
        assert len(held.targets.inputs) == 36
        losses = [objective(batch)[0] for batch in (plain, held)]
        gradients = [torch.autograd.grad(loss, [*model.parameters()]) for loss in losses]
        torch.testing.assert_close(*losses)
        torch.testing.assert_close(*gradients, atol=1e-3, rtol=1e-3)
