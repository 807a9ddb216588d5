"""The largest elements of rows, and the gating of experts."""
import numpy as np
from harness import main, op


def first_largest(keys, k):
    return np.argsort(-keys, axis=-1, kind="stable")[..., :k]


@op("top_k_op", "37x83 f16 k=5", "2x9001 f16 k=50 largest=0", "3x4x64 bf16 k=8", "1 f32 k=1")
def top_k(x, k, largest=1):
    indices = first_largest(x if largest else -x, k)
    return {"out": np.take_along_axis(x, indices, -1), "indices": indices}


@op("moe_gating_top_k", "37x128 f32 k=8 extra=places", "21x5 f32 k=2 renormalize=1 extra=places",
    "50x60:60 f16 k=6 scoring=sigmoid renormalize=1 scale=2.5", "1x1 bf16 k=1 extra=scores")
def moe_gating_top_k(logits, bias=0, *, k, scoring="softmax", renormalize=0, scale=1, extra="none"):
    powers = np.exp(logits)
    scores = powers / (powers.sum(-1, keepdims=True) if scoring == "softmax" else 1 + powers)
    experts = first_largest(scores + bias, k)
    weights = np.take_along_axis(scores, experts, -1)
    results = {"out": scale * weights / (weights.sum(-1, keepdims=True) if renormalize else 1), "experts": experts}
    results[extra] = scores if extra == "scores" else np.arange(experts.size).reshape(k, -1).T
    return results


@op("moe_combine", "74x208:74:37x2", "12x2001:12:3x4", "5x8:5:5x1 bf16:i64:f32")
def moe_combine(x, indices, weights):
    return (x[indices.reshape(weights.shape)] * weights[..., None]).sum(1)


main()
