"""The candidates of a source in one row: what they begin with alike stands once, then the rest of each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ctxmt.batching.items import Item
from ctxmt.batching.tensors import pad
from ctxmt.text.pipeline import Ids


class Tree(NamedTuple):
    inputs: Ids
    depths: Ids  # each token's place in its own candidate
    branches: Ids  # 0 in the common trunk, then the candidate's number from 1
    predictors: Ids  # for each token of each candidate, the place in the row that predicts it
    labels: Ids


class Forest(NamedTuple):
    inputs: Tensor  # [batch, length]
    depths: Tensor  # [batch, length]
    visible: Tensor  # [batch, 1, length, length]
    predictors: Ids  # flat indices in `inputs`
    labels: Ids


def grow(item: Item, start: int) -> Tree:
    lines = [[start, *item.prefix.tolist(), *target[:-1].tolist()] for target in item.targets]
    alike = [len(set(tokens)) == 1 for tokens in zip(*lines, strict=False)]
    trunk = [*alike, False].index(False)
    inputs, depths, branches, predictors = lines[0][:trunk], [*range(trunk)], [0] * trunk, []
    for number, line in enumerate(lines, 1):
        rest = line[trunk:]
        predictors += [*range(trunk), *range(len(inputs), len(inputs) + len(rest))][len(item.prefix) :]
        inputs += rest
        depths += range(trunk, len(line))
        branches += [number] * len(rest)
    columns = (np.array(column, np.int32) for column in (inputs, depths, branches, predictors))
    return Tree._make([*columns, np.concatenate(item.targets)])


def collate_trees(trees: Sequence[Tree]) -> Forest:
    inputs, depths, branches, predictors, labels = zip(*trees, strict=True)
    branch = pad(branches).ids[:, None]
    length = branch.shape[-1]
    visible = torch.tril((branch == 0) | (branch == branch.mT))
    flat = np.concatenate([places + row * length for row, places in enumerate(predictors)])
    return Forest(pad(inputs).ids, pad(depths).ids, visible[:, None], flat, np.concatenate(labels))
