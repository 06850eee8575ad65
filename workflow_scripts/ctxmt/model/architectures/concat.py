"""Concat21 and Concat22: context joined to the sentence (Tiedemann and Scherrer 2017)."""

import numpy as np

from ctxmt.batching.items import Item, join
from ctxmt.model.architectures.sentence import Model
from ctxmt.text.pipeline import Ids


class Concatenation(Model):
    """No new weights. A target context is handed to the decoder as the start of its output."""

    def _lead(self, context: tuple[Ids, ...]) -> Ids:
        joined = join(context, self.shape.max_length, self.options.separator)
        return joined if self.options.separator else joined[:-1]

    def arrange(self, item: Item) -> Item:
        return item._replace(
            source=np.concatenate([self._lead(item.source_context), item.source]),
            prefix=self._lead(item.target_context),
            source_context=(),
            target_context=(),
        )
