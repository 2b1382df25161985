"""Writes graphs with 8-bit weights for ONNX Runtime, and runs them."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from quasiphrase.parsers.encoders.rounding import Floats, rounded_weights

RUNTIME_DOMAIN = "com.microsoft"


def open_session(graph: bytes) -> onnxruntime.InferenceSession:
    """Load what a `GraphWriter` wrote, to run on one thread."""
    # For a program that loaded the runtime before quasiphrase could turn telemetry off.
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # An arena never gives back the memory of its largest batch.
    options.enable_cpu_mem_arena = False
    # The runtime would fuse each sum and normalisation into an operator that is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    vars(session)["_model_bytes"] = None  # A copy for changing providers, which we never do.
    return session


def tensor(name: str, shape: Sequence[int | str] | None = None) -> Any:
    """Declare an input or an output."""
    return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)


def sequence(name: str) -> Any:
    """Declare one that is a list of tensors."""
    return helper.make_tensor_sequence_value_info(name, TensorProto.FLOAT, None)


class GraphWriter:
    """Gathers nodes and constants. Values are referred to by name."""

    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: list[Any] = []
        self._names = map("value{}".format, count())

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        """Add an operator, and return its output."""
        name = next(self._names)
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def split(self, value: str, parts: int) -> list[str]:
        """Cut the last axis into equal parts."""
        names = [next(self._names) for _ in range(parts)]
        self._nodes.append(helper.make_node("Split", [value], names, axis=-1, num_outputs=parts))
        return names

    def constant(self, array: Any) -> str:
        """Add an array or a scalar of NumPy's."""
        name = next(self._names)
        self._constants.append(numpy_helper.from_array(np.asarray(array, order="C"), name))
        return name

    def rounded(self, weight: NDArray[Any], scales: Floats | None = None) -> tuple[str, str]:
        """Add a matrix, a row an output, as bytes and a step for each row, times its *scales*."""
        whole, steps = rounded_weights(weight)
        return self.constant(whole.T), self.constant(steps if scales is None else steps * scales)

    def each(self, work: Callable[..., str], shape: Sequence[int | str], *lists: str) -> str:
        """Do *work* on the tensors at each place of some lists, and return the list of results."""
        outer, self._nodes, self._constants = (self._nodes, self._constants), [], []
        items = [next(self._names) for _ in lists]
        output = work(*items)
        body = self._graph([tensor(item, shape) for item in items], tensor(output))
        self._nodes, self._constants = outer
        return self.node("SequenceMap", *lists, body=body)

    def serialised(self, inputs: Sequence[Any], output: Any) -> bytes:
        """Return the whole graph."""
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid(RUNTIME_DOMAIN, 1)]
        model = helper.make_model(self._graph(inputs, output), opset_imports=opsets, ir_version=9)
        return model.SerializeToString()

    def _graph(self, inputs: Sequence[Any], output: Any) -> Any:
        return helper.make_graph(self._nodes, output.name, inputs, [output], self._constants)


class Linear:
    """One layer. Each row is rounded on its own, so that none depends on the others."""

    def __init__(
        self, weight: NDArray[Any], bias: Floats | None = None, scales: Floats | None = None
    ) -> None:
        writer = GraphWriter()
        node, constant = writer.node, writer.constant
        last_axis, middle = constant(np.array([1])), constant(np.uint8(128))
        largest = node("ReduceMax", node("Abs", "rows"), last_axis, keepdims=0)
        steps = node(
            "Div", node("Max", largest, constant(np.float32(1e-6))), constant(np.float32(127))
        )
        middles = node("Expand", middle, node("Shape", steps))
        whole = node("QuantizeLinear", "rows", steps, middles, axis=0)
        weights, weight_steps = writer.rounded(weight, scales)
        # Scaled here and shifted by NumPy, the products stay in one buffer, and so in the cache.
        factors = whole, weights, node("Unsqueeze", steps, last_axis), weight_steps, middle
        found = node("MatMulIntegerToFloat", *factors, domain=RUNTIME_DOMAIN)
        self._width, self._outputs = len(weight), [found]
        self._bias = None if bias is None else bias.copy()
        inputs = [tensor("rows", ["count", weight.shape[1]])]
        self._session = open_session(writer.serialised(inputs, tensor(found)))

    def __call__(self, rows: Floats) -> Floats:
        """Return the outputs along the last axis."""
        if not rows.size:
            return np.zeros((*rows.shape[:-1], self._width), np.float32)
        if rows.ndim != 2:
            return self(rows.reshape(-1, rows.shape[-1])).reshape(*rows.shape[:-1], self._width)
        [found] = self._session.run(self._outputs, {"rows": rows})
        if self._bias is not None:
            found += self._bias
        return found
