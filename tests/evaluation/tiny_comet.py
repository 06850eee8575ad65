"""Run in the COMET environment, this writes a random model to `argv[1]`/checkpoints/model.ckpt."""

import string
import sys
from pathlib import Path

import pytorch_lightning
import torch
import yaml
from comet.models import RegressionMetric
from transformers import BertConfig, BertModel, BertTokenizerFast

folder = Path(sys.argv[1])
encoder = folder / "encoder"
encoder.mkdir(parents=True)
words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
(encoder / "vocab.txt").write_text("\n".join(words))
torch.manual_seed(0)
BertTokenizerFast(str(encoder / "vocab.txt")).save_pretrained(encoder)
shape = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(encoder)

model = RegressionMetric(encoder_model="BERT", pretrained_model=str(encoder), hidden_sizes=[8])
(folder / "hparams.yaml").write_text(yaml.safe_dump(dict(model.hparams)))
(folder / "checkpoints").mkdir()
checkpoint = {"state_dict": model.state_dict(), "hyper_parameters": dict(model.hparams)}
torch.save(
    checkpoint | {"pytorch-lightning_version": pytorch_lightning.__version__},
    folder / "checkpoints/model.ckpt",
)
