"""Stanza models small enough to train in seconds, offline. They know two sentence patterns.

`build(folder)` fills a folder that the `models` setting accepts.
"""

import json
from itertools import product
from pathlib import Path

import torch
from stanza.models import parser, tagger
from stanza.models.coref.config import Config
from stanza.models.coref.model import CorefModel
from transformers import BertConfig, BertModel, BertTokenizer

from ctxmt.files import checksum

TRANSFORMER_INPUT = 64  # subwords
DOCUMENTS = [
    ["The", noun, verb, ".", "It", "is", adjective, "."]
    for noun, verb, adjective in product(["dog", "cat", "car", "house"], ["sleeps", "falls"], ["big", "old"])
]
ANALYSIS = [  # word number, tag, head, relation
    *[(1, "DET", 2, "det"), (2, "NOUN", 3, "nsubj"), (3, "VERB", 0, "root"), (4, "PUNCT", 3, "punct")],
    *[(1, "PRON", 3, "nsubj"), (2, "AUX", 3, "cop"), (3, "ADJ", 0, "root"), (4, "PUNCT", 3, "punct")],
]


def build(folder: Path) -> Path:
    folder = folder.resolve()  # the coreference model records where its transformer is
    (folder / "en/tokenize").mkdir(parents=True, exist_ok=True)
    (folder / "en/tokenize/tiny.pt").touch()  # listed but never loaded, as the input comes tokenised
    _train_syntax(folder)
    _train_coreference(folder)
    _write_index(folder)
    return folder


def _train_syntax(folder):
    treebank = folder / "train.conllu"
    with treebank.open("w") as stream:
        for words in DOCUMENTS:
            for word, (number, tag, head, relation) in zip(words, ANALYSIS, strict=True):
                print(number, word, word, tag, tag, "_", head, relation, "_", "_", sep="\t", file=stream)
                if word == ".":
                    print(file=stream)
    options = (
        "--lang en --shorthand en_tiny --save_name tiny.pt --cpu --seed 1 --no_pretrain --no_char "
        "--num_layers 1 --hidden_dim 32 --deep_biaff_hidden_dim 32 --word_emb_dim 16 --tag_emb_dim 8 "
        "--word_cutoff 1 --dropout 0 --word_dropout 0 --lr 0.01 --max_steps 80 --eval_interval 80"
    )
    shared = [*options.split(), f"--train_file={treebank}", f"--eval_file={treebank}"]
    tagger.main([*shared, f"--save_dir={folder / 'en/pos'}", "--fix_eval_interval"])
    parser.main(
        [
            *shared,
            f"--save_dir={folder / 'en/depparse'}",
            "--optim=adam",
            "--no_second_optim",
            "--no_checkpoint",
        ]
    )


def _train_coreference(folder):
    """Like the released model, an encoder tuned with LoRA."""
    torch.manual_seed(1)
    encoder, examples = folder / "encoder", folder / "coreference.json"
    marks = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    vocabulary = marks + sorted({word.lower() for words in DOCUMENTS for word in words})
    BertTokenizer(vocab={word: i for i, word in enumerate(vocabulary)}).save_pretrained(encoder)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(vocabulary), **shape)).save_pretrained(encoder)
    it_is_the_noun = {
        "document_id": "wb",
        "part_id": 0,
        "lang": "en",
        "sent_id": [0, 0, 0, 0, 1, 1, 1, 1],
        "speaker": ["_"] * 8,
        "span_clusters": [[[0, 2], [4, 5]]],
        "word_clusters": [[1, 4]],
        "head2span": [[1, 0, 2], [4, 4, 5]],
    }
    examples.write_text(json.dumps([it_is_the_noun | {"cased_words": words} for words in DOCUMENTS]))
    config = Config(
        **dict.fromkeys(["section", "save_name"], "tiny"),
        **dict.fromkeys(["data_dir", "save_dir", "conll_log_dir"], str(folder / "en/coref")),
        **dict.fromkeys(["train_data", "dev_data", "test_data"], str(examples)),
        **dict.fromkeys(["lora", "bert_finetune", "singletons", "clusters_starts_are_singletons"], True),
        **dict.fromkeys(["full_pairwise", "save_each_checkpoint", "log_norms", "use_zeros"], False),
        **dict.fromkeys(["dropout_rate", "lora_dropout", "plateau_epochs"], 0),
        **dict.fromkeys(["lang_lr_attenuation", "lang_lr_weights"], ""),
        **dict.fromkeys(["embedding_size", "max_span_len", "rough_k", "lora_alpha", "lora_rank"], 8),
        device="cpu",
        bert_model=str(encoder),
        bert_window_size=TRANSFORMER_INPUT,
        tokenizer_kwargs={},
        lora_target_modules=["query", "value"],
        lora_modules_to_save=[],
        sp_embedding_size=64,
        hidden_size=32,
        n_hidden_layers=1,
        a_scoring_batch_size=128,
        max_train_len=100,
        learning_rate=1e-2,
        bert_learning_rate=1e-3,
        bert_finetune_begin_epoch=0.5,
        bce_loss_weight=0.5,
        train_epochs=5,
    )
    model = CorefModel(config=config)
    model.train()
    model.save_weights(str(folder / "en/coref/tiny.pt"), save_optimizers=False)


def _write_index(folder):
    """With checksums, so that `--download` finds nothing to fetch."""
    models = {
        name: {"tiny": {"md5": checksum(folder / "en" / name / "tiny.pt", "md5")}}
        for name in ("tokenize", "pos", "depparse", "coref")
    }
    default = dict.fromkeys(["tokenize", "pos", "depparse"], "tiny") | {"lemma": "identity"}
    packages = {"default": default | {"optional": {"coref": "tiny"}}}
    english = {"lang_name": "English", "lemma": {"identity": {}}, "packages": packages} | models
    (folder / "resources.json").write_text(json.dumps({"url": "", "en": english}))
