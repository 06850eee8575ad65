"""A model on disk: settings as JSON, weights as safetensors, its text pipeline and its provenance."""

from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ctxmt.errors import UserError
from ctxmt.files import read_json, write_json
from ctxmt.model.architectures import build
from ctxmt.model.architectures.sentence import Model
from ctxmt.settings.model import Network

FORMAT = 1
WEIGHTS = "weights.safetensors"
Weights = dict[str, Tensor]


def write_weights(path: Path, weights: Weights) -> None:
    path.write_bytes(save({name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}))


def read_weights(path: Path) -> Weights:
    try:
        return load_file(path)
    except SafetensorError as error:
        raise UserError(f"{path}: damaged weights: {error}") from None


def write_model(folder: Path, network: Network, weights: Weights, provenance: dict[str, object]) -> None:
    write_json(folder / "model.json", {"format": FORMAT, **network.model_dump()})
    write_json(folder / "provenance.json", provenance)
    write_weights(folder / WEIGHTS, weights)


def read_network(folder: Path) -> Network:
    path = folder / "model.json"
    if not path.is_file():
        raise UserError(f"{folder}: not a model folder: it has no model.json")
    values = read_json(path)
    if (version := values.pop("format", None)) != FORMAT:
        raise UserError(f"{path}: the model has format {version} and this ctxmt reads {FORMAT}; update ctxmt")
    return Network.parse(values, str(path))


class _Uninitialised(TorchFunctionMode):
    """Skips drawing random weights that loading would overwrite."""

    def __torch_function__(self, func, types, args=(), kwargs=None):  # type: ignore[no-untyped-def]
        if func.__name__ in ("uniform_", "normal_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def read_model(folder: Path, network: Network, device: torch.device, dtype: torch.dtype) -> Model:
    with _Uninitialised():
        model = build(network)
    try:
        model.load_state_dict(read_weights(folder / WEIGHTS), assign=True)
    except RuntimeError:
        raise UserError(f"{folder}: the weights do not fit model.json") from None
    return model.to(device, dtype).eval().requires_grad_(False)
