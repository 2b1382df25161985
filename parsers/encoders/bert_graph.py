"""A BERT encoder's layers as a graph for ONNX Runtime."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise

from quasiphrase.parsers.encoders.bert import LINEAR, NORMS, Bert, Block
from quasiphrase.parsers.encoders.rounding import Floats
from quasiphrase.parsers.encoders.runtime import (
    RUNTIME_DOMAIN,
    GraphWriter,
    open_session,
    sequence,
    tensor,
)

_ASKING, _ATTENDED, _WIDENING, _NARROWING = LINEAR


class RuntimeLayers:
    """Runs them on one thread."""

    def __init__(self, bert: Bert) -> None:
        self._session = open_session(BertWriter(bert).mixes())

    def __call__(self, embedded: Floats, bounds: Sequence[int]) -> list[Floats]:
        """Return the mixes of layers of each window, given the rows at which they part."""
        windows = [embedded[None, start:end] for start, end in pairwise(bounds)]
        return self._session.run(None, {"embedded": windows})[0]


class BertWriter(GraphWriter):
    """Writes them."""

    def __init__(self, bert: Bert) -> None:
        super().__init__()
        self._bert = bert
        self._shape: list[int | str] = [1, "pieces", bert.width]

    def mixes(self) -> bytes:
        """Return a graph from a list of embedded windows to the mixes of layers of each."""
        start = partial(self._normalised, norm=self._bert.first_norm)
        states = [self.each(start, self._shape, "embedded")]
        for block in self._bert.blocks:
            windows = states[block.reads]
            # Half a block's weights stay in the processor's cache while every window passes them.
            for half in (self._attended, self._widened):
                windows = self.each(partial(half, block=block), self._shape, windows)
            states.append(windows)
        mixes = self._bert.mixes
        used = list(dict.fromkeys(chain(*mixes)))

        def mixed(*own: str) -> str:
            means = (self.node("Mean", *(own[used.index(one)] for one in mix)) for mix in mixes)
            return self.node("Concat", *means, axis=0)

        output = self.each(mixed, self._shape, *(states[one] for one in used))
        return self.serialised([sequence("embedded")], sequence(output))

    def last_states(self) -> bytes:
        """Return a graph from one embedded window, and any ``bias``, to its last layer."""
        hidden = self._normalised("embedded", self._bert.first_norm)
        for block in self._bert.blocks:
            hidden = self._widened(self._attended(hidden, block), block)
        inputs = [tensor("embedded", self._shape)]
        if self._bert.is_biased:
            inputs.append(tensor("bias", [1, self._bert.heads, "pieces", "pieces"]))
        return self.serialised(inputs, tensor(hidden))

    def _attended(self, hidden: str, block: Block) -> str:
        parts = self.split(self._linear(hidden, *block.linear(*_ASKING)), len(_ASKING))
        if self._bert.is_biased:
            no_bias = no_mask = ""
            parts += no_bias, no_mask, "bias"
        heads = self._bert.heads
        attended = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=RUNTIME_DOMAIN)
        total = self.node("Add", self._linear(attended, *block.linear(*_ATTENDED)), hidden)
        return self._normalised(total, block.module(NORMS[0]))

    def _widened(self, hidden: str, block: Block) -> str:
        widened = self._linear(hidden, *block.linear(*_WIDENING))
        activated = self.node("Gelu", widened, domain=RUNTIME_DOMAIN)
        total = self.node("Add", self._linear(activated, *block.linear(*_NARROWING)), hidden)
        return self._normalised(total, block.module(NORMS[1]))

    def _normalised(self, value: str, norm: tuple[Floats, Floats]) -> str:
        inputs = value, *map(self.constant, norm)
        return self.node("LayerNormalization", *inputs, epsilon=self._bert.epsilon)

    def _linear(self, value: str, weight: Floats, bias: Floats) -> str:
        no_zero_point = ""
        inputs = value, *self.rounded(weight), no_zero_point, self.constant(bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=RUNTIME_DOMAIN)
