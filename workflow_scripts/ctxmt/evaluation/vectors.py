"""Sentence vectors for the t-SNE figure."""

from itertools import islice
from pathlib import Path

import numpy as np
import torch

from ctxmt.batching.tensors import collate_inputs, collate_targets, move
from ctxmt.decoding.passages import Passages
from ctxmt.decoding.translator import Translator
from ctxmt.documents import Document, read_corpus
from ctxmt.files import atomic

_PLOTTED_SENTENCES = 30


@torch.inference_mode()
def sentence_vectors(translator: Translator, corpus: Path, output: Path) -> None:
    """The mean fused source state and the mean decoder state of each sentence of one document."""
    model, sentences = translator.model, _PLOTTED_SENTENCES
    document = max(islice(read_corpus(corpus), 1000), key=lambda one: min(len(one.pairs), sentences))
    passages, vectors = Passages.of_documents([Document("", document.pairs[:sentences])]), {}
    for context in ("true", "random"):
        items = [model.arrange(item) for item in translator.items(passages, context)]
        inputs = move(collate_inputs(items, model.vocabulary), model.device)
        memory = model.encode(inputs)
        states = model.predicting_states(memory, move(collate_targets(items, model.vocabulary), model.device))
        for side, tokens, lengths in (
            ("source", memory.states[inputs.source.mask], inputs.source.lengths.tolist()),
            ("target", states, [len(item.targets[0]) for item in items]),
        ):
            means = torch.stack([part.mean(0) for part in torch.split(tokens.float(), lengths)])
            vectors[f"{side}.{context}"] = means.cpu().numpy()
    with atomic(output) as scratch:
        np.savez(scratch, allow_pickle=False, **vectors)
