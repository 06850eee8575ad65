"""One file for each architecture, named as its `kind` in the settings."""

from ctxmt.model.architectures import cache, concat, hierarchical, outside, residual, sentence, zhang
from ctxmt.model.architectures.sentence import Model
from ctxmt.settings.model import Network

_KINDS: dict[str, type[Model]] = {
    "sentence": sentence.Model,
    "hierarchical": hierarchical.Hierarchical,
    "outside": outside.OutsideAttention,
    "residual": residual.ResidualContext,
    "concat": concat.Concatenation,
    "zhang": zhang.GatedLayers,
    "cache": cache.ContinuousCache,
}


def build(network: Network) -> Model:
    return _KINDS[network.architecture.kind](network)
