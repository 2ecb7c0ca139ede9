"""Assembles ONNX graphs from the weights of six-layer BERT models that are published as safetensors."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

_LAYERS, _HEADS = 6, 12
_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63  # Seven bits: with eight, processors without VNNI overflow when they add two products.


def cross_encoder(weights: Path) -> bytes:
    """A BERT model from `ids` and `segments`, each of shape [1, tokens], to one score."""
    graph = _Graph(load_file(weights), "bert", epsilon=1e-12)
    states = graph.embeddings("segments", first_position=0)
    for number in range(_LAYERS):
        states = graph.layer(number, states, first_token_only=number == _LAYERS - 1)
    pooled = graph.node("Tanh", graph.dense("bert.pooler.dense", states))
    return graph.serialised("reranker", ["ids", "segments"], graph.dense("classifier", pooled), [1, 1, 1])


def span_finder(weights: Path) -> bytes:
    """A RoBERTa model from `ids`, of shape [1, tokens], to each token's scores as an answer's start and as its end."""
    graph = _Graph(load_file(weights), "roberta", epsilon=1e-5)
    states = graph.embeddings(graph.constant(np.array([[0]])), first_position=2)
    for number in range(_LAYERS):
        states = graph.layer(number, states, first_token_only=False)
    return graph.serialised("reader", ["ids"], graph.dense("qa_outputs", states), [1, "tokens", 2])


class _Graph:
    """Each method adds nodes and returns the name of their output."""

    def __init__(self, weights: dict[str, NDArray[np.float32]], prefix: str, epsilon: float) -> None:
        self._weights, self._prefix, self._epsilon = weights, prefix, epsilon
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

    def serialised(self, name: str, inputs: list[str], output: str, shape: list[int | str]) -> bytes:
        takes = [helper.make_tensor_value_info(each, TensorProto.INT64, [1, "tokens"]) for each in inputs]
        gives = [helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)]
        model = helper.make_model(
            helper.make_graph(self.nodes, name, takes, gives, self.constants),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)],
            ir_version=8,
        )
        return bytes(model.SerializeToString())

    def embeddings(self, segment_ids: str, first_position: int) -> str:
        def table(name: str) -> NDArray[np.float32]:
            return self._weights[f"{self._prefix}.embeddings.{name}_embeddings.weight"]

        halves = self.node("Gather", self.constant(table("word").astype(np.float16)), "ids")
        words = self.node("Cast", halves, to=TensorProto.FLOAT)
        segments = self.node("Gather", self.constant(table("token_type")), segment_ids)
        length = self.node("Shape", "ids", start=1)
        positions = self.constant(table("position")[first_position:])
        places = self.node("Slice", positions, self.constant(np.array([0])), length)
        return self._normalised(f"{self._prefix}.embeddings.LayerNorm", self.node("Add", words, segments), places)

    def layer(self, number: int, states: str, *, first_token_only: bool) -> str:
        """A score is read from the first token, so a cross-encoder's last layer need not work out the others."""
        name = f"{self._prefix}.encoder.layer.{number}"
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
        return self.node("LayerNormalization", self.node("Add", one, other), scale, bias, epsilon=self._epsilon)
