"""Assembles an ONNX graph from the weights of a BERT cross-encoder, which is published as safetensors only."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_LAYERS, _HEADS, _EPSILON = 6, 12, 1e-12
_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63  # Seven bits: with eight, processors without VNNI overflow when they add two products.


def assemble(weights: Path) -> bytes:
    """A model from `ids` and `segments`, each of shape [1, tokens], to one score."""
    graph = _Graph(load_file(weights))
    states = graph.embeddings()
    for number in range(_LAYERS):
        states = graph.layer(f"bert.encoder.layer.{number}", states, first_token_only=number == _LAYERS - 1)
    pooled = graph.node("Tanh", graph.dense("bert.pooler.dense", states))
    score = graph.dense("classifier", pooled)
    inputs = [helper.make_tensor_value_info(name, TensorProto.INT64, [1, "tokens"]) for name in ("ids", "segments")]
    output = helper.make_tensor_value_info(score, TensorProto.FLOAT, [1, 1, 1])
    model = helper.make_model(
        helper.make_graph(graph.nodes, "reranker", inputs, [output], graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
        ir_version=8,
    )
    return bytes(model.SerializeToString())


class _Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: dict[str, NDArray[np.float32]]) -> None:
        self._weights = weights
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def node(self, operator: str, *inputs: str, domain: str = "", **attributes: float) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], None, None, domain, None, **attributes))
        return output

    def constant(self, array: NDArray[np.generic]) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def embeddings(self) -> str:
        def table(name: str) -> NDArray[np.float32]:
            return self._weights[f"bert.embeddings.{name}_embeddings.weight"]

        halves = self.node("Gather", self.constant(table("word").astype(np.float16)), "ids")
        words = self.node("Cast", halves, to=TensorProto.FLOAT)
        segments = self.node("Gather", self.constant(table("token_type")), "segments")
        length = self.node("Shape", "ids", start=1)
        places = self.node("Slice", self.constant(table("position")), self.constant(np.array([0])), length)
        return self._normalised("bert.embeddings.LayerNorm", self.node("Add", words, segments), places)

    def layer(self, name: str, states: str, *, first_token_only: bool) -> str:
        """The score is read from the first token, so the last layer need not work out the others."""
        keys, values = (self._quantised(f"{name}.attention.self.{part}", states) for part in ("key", "value"))
        if first_token_only:
            states = self.node("Gather", states, self.constant(np.array([0])), axis=1)
        queries = self._quantised(f"{name}.attention.self.query", states)
        attended = self.node("MultiHeadAttention", queries, keys, values, domain=_RUNTIME, num_heads=_HEADS)
        mixed = self._quantised(f"{name}.attention.output.dense", attended)
        states = self._normalised(f"{name}.attention.output.LayerNorm", mixed, states)
        widened = self.node("Gelu", self._quantised(f"{name}.intermediate.dense", states), domain=_RUNTIME)
        return self._normalised(f"{name}.output.LayerNorm", self._quantised(f"{name}.output.dense", widened), states)

    def dense(self, name: str, states: str) -> str:
        product = self.node("MatMul", states, self.constant(self._weights[f"{name}.weight"].T))
        return self.node("Add", product, self.constant(self._weights[f"{name}.bias"]))

    def _quantised(self, name: str, states: str) -> str:
        """A dense layer in 8-bit integers, with a scale for each output."""
        matrix = self._weights[f"{name}.weight"].T
        scales = np.abs(matrix).max(axis=0) / np.float32(_LARGEST_WEIGHT)
        integers, bias = np.rint(matrix / scales).astype(np.int8), self._weights[f"{name}.bias"]
        inputs = (states, self.constant(integers), self.constant(scales), "", self.constant(bias))
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_RUNTIME)

    def _normalised(self, name: str, one: str, other: str) -> str:
        scale, bias = (self.constant(self._weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return self.node("LayerNormalization", self.node("Add", one, other), scale, bias, epsilon=_EPSILON)
