"""Gathers, scatters and sums of rows."""
import numpy as np
from harness import main, op


@op("gather", "500x200:3x37 f16:i64", "301x3:700 f16:i64", "3x9x21:50 f32 axis=1", "90x301:50 f32 axis=-1", "7:1 i8", "2x64:90 bf16")
def gather(table, indices, axis=0):
    return np.take(table, indices, axis)


@op("gather_elements", "37x128:37x8 f32:i64 axis=1", "2x3x5:2x14x5 f32:i64 axis=-2", "1:1 i32")
def gather_elements(table, indices, axis=0):
    return np.take_along_axis(table, indices, axis)


@op("segment_sum", "90x200:90:300x200 f32", "8x25x3:8x25:7x3 f32", "1:1:1 f32:i64:f32")
def segment_sum(x, indices, sums):
    np.add.at(sums, indices, x)
    return sums


@op("embedding_grad", "90x72:90:90:300x72 f32", "70x5:70:70:3x5 f32")
def embedding_grad(x, indices, positions, sums):
    return segment_sum(x[positions], indices, sums)


@op("scatter_rows", "300x64:41:41x64 f16", "99x3:70:70x3 f16", "1:1:1 i64")
def scatter_rows(table, indices, updates):
    table[indices] = updates
    return table


@op("kv_cache_write", "12x4x64:12x4x64:9x16x4x64:9x16x4x64:12", "70x1x5:70x1x5:9x8x1x5:9x8x1x5:70")
def kv_cache_write(key, value, key_cache, value_cache, slots):
    places = np.divmod(slots, key_cache.shape[1])
    key_cache[places], value_cache[places] = key, value
    return {"out": key_cache, "value_cache": value_cache}


def picked_weights(x, target, weight, ignore_index):
    target = target.reshape(-1, 1)
    return np.where((np.arange(x.shape[1]) == target) & (target != ignore_index), weight.ravel(), 0)


@op("nll_loss", "37x83 f32", "90x5 f32 ignore_index=2", "300x40 f16 reduction=sum")
def nll_loss(x, target, weight, reduction="mean", ignore_index=-100):
    picked = picked_weights(x, target, weight, ignore_index)
    return {"out": -(picked * x).sum() / (picked.sum() if reduction == "mean" else 1), "total_weight": picked.sum()}


@op("nll_loss_grad", "37x83 f32", "90x5 f32 ignore_index=2", "1x40 f16 reduction=sum")
def nll_loss_grad(x, dy, target, weight, total_weight, reduction="mean", ignore_index=-100):
    return -picked_weights(x, target, weight, ignore_index) * dy / (total_weight if reduction == "mean" else 1)


main()
