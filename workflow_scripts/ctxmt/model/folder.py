"""A model on disk: settings as JSON, weights as safetensors, its text pipeline and its provenance."""

import zlib
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor
from torch.overrides import TorchFunctionMode

from ctxmt.errors import UserError
from ctxmt.files import read_json, write_json
from ctxmt.layout import WEIGHTS
from ctxmt.model.architectures import build
from ctxmt.model.architectures.sentence import Model
from ctxmt.provenance import MODEL_PROVENANCE, read_provenance
from ctxmt.settings.model import Network
from ctxmt.text.pipeline import fingerprint

FORMAT = 1
Weights = dict[str, Tensor]


def _checksum(weights: Weights) -> str:
    total = 0
    for name in sorted(weights):
        total = zlib.crc32(weights[name].flatten().view(torch.uint8).numpy().data, total)
    return str(total)


def _ends_in_zeros(weights: Weights) -> bool:
    """As an unfinished copy does. The file is in the order of the names, and a bias may be all zero."""
    for name in sorted(weights, reverse=True):
        if name.endswith("weight") or weights[name].any():
            return not weights[name].flatten()[-16:].any()
    return True


def write_weights(path: Path, weights: Weights) -> None:
    weights = {name: tensor.detach().cpu().contiguous() for name, tensor in weights.items()}
    path.write_bytes(save(weights, {"crc32": _checksum(weights)}))


def read_weights(path: Path) -> Weights:
    try:
        with safe_open(path, "pt") as file:
            weights: Weights = file.get_tensors()
            expected = (file.metadata() or {}).get("crc32")
    except SafetensorError as error:
        raise UserError(f"{path}: damaged weights: {error}") from None
    if _checksum(weights) != expected if expected else _ends_in_zeros(weights):
        raise UserError(f"{path}: damaged weights: they are not those that were stored; copy the model again")
    return weights


def write_model(folder: Path, network: Network, weights: Weights, provenance: dict[str, object]) -> None:
    write_json(folder / "model.json", {"format": FORMAT, **network.model_dump()})
    write_json(folder / MODEL_PROVENANCE, provenance)
    write_weights(folder / WEIGHTS, weights)


def _check_subwords(folder: Path) -> None:
    """Provenance names the text pipeline that the weights were converted or trained with."""
    match read_provenance(folder):
        case {"text": stored} | {"stages": [*_, {"train": {"text": stored}}]}:
            if stored != fingerprint(folder):
                raise UserError(
                    f"{folder}: damaged: source.spm, target.spm or text.json does not go with the weights"
                )


def read_network(folder: Path) -> Network:
    path = folder / "model.json"
    if not path.is_file():
        raise UserError(f"{folder}: not a model folder: it has no model.json")
    values = read_json(path)
    if not (isinstance(values, dict) and "format" in values):
        raise UserError(f"{path}: damaged: it does not describe a model")
    if (version := values.pop("format")) != FORMAT:
        raise UserError(f"{path}: the model has format {version} and this ctxmt reads {FORMAT}; update ctxmt")
    _check_subwords(folder)
    return Network.parse(values, f"{path}: damaged")


class _Uninitialised(TorchFunctionMode):
    """Skips drawing random weights that loading would overwrite."""

    def __torch_function__(self, func, types, args=(), kwargs=None):  # type: ignore[no-untyped-def]
        if func.__name__ in ("uniform_", "normal_", "kaiming_uniform_"):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def assemble(network: Network, weights: Weights) -> Model:
    """A finished model on these very tensors, with no copy of them."""
    with _Uninitialised():
        model = build(network)
    model.load_state_dict(weights, assign=True)
    return model.eval().requires_grad_(False)


def read_model(folder: Path, network: Network, device: torch.device, dtype: torch.dtype) -> Model:
    try:
        model = assemble(network, read_weights(folder / WEIGHTS))
    except RuntimeError:
        raise UserError(f"{folder}: damaged: the weights do not fit model.json") from None
    return model.to(device, dtype)
