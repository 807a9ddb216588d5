"""Reductions and losses."""
import numpy as np
from harness import main, op

ANY_AXES = ("6x20x49 f32 axes=0:2", "1 f32")


def over_axes(reduce):
    return lambda x, axes=None, keepdims=0: reduce(x, axis=axes)


op("reduce_sum_op", *ANY_AXES, "90001 f32", "70x83 bf16 axes=0")(over_axes(np.sum))
op("reduce_mean_op", *ANY_AXES, "3x2x5x5x16 f16 axes=2:3 keepdims=1")(over_axes(np.mean))
op("reduce_max_op", *ANY_AXES, "9x70 i8 axes=1")(over_axes(np.max))
op("reduce_min_op", *ANY_AXES, "9x70 u8 axes=0")(over_axes(np.min))
op("reduce_any_op", "17x83 bool axes=1", "1 bool", "5x9 f32 axes=0")(over_axes(np.any))
op("reduce_all_op", "17x83 bool axes=1", "1 bool")(over_axes(np.all))
op("squared_sum", "5x9x40 f32 axes=1", "1 f32")(lambda x, axes=None: x.sum(axes) ** 2)
op("bias_add_grad", "37x5x83", "1x1")(lambda x: x.reshape(-1, x.shape[-1]).sum(0))
op("lp_norm_update", "83 f32", "1 f32")(np.sqrt)


@op("square_sum", *ANY_AXES, "3001 f32 saves_squares=1")
def square_sum(x, axes=None, saves_squares=0):
    return {"out": (x * x).sum(axes), "squares": x * x}


@op("lp_norm", "3001 f32", "1 f32", "17x83 f16 axes=1 p=1", "9x83 bf16 axes=0 p=inf")
def lp_norm(x, axes=None, p=2):
    return np.linalg.norm(x, p, axes)


@op("reduce_variance", "6x20x49 f32 axes=0:2", "9x83 f32 axes=1", "3001 f32 root=1 saves_mean=1", "1 f16 correction=0")
def reduce_variance(x, axes=None, root=0, saves_mean=0, correction=1):
    return {"out": (np.std if root else np.var)(x, axes, ddof=correction), "mean": x.mean(axes)}


SEARCHES = ("17x83", "1", "70x9 f32 axes=0 to=i64 saves_value=1")
op("arg_max", *SEARCHES)(lambda x, axes=-1, **_: {"out": x.argmax(axes), "value": x.max(axes)})
op("arg_min", *SEARCHES)(lambda x, axes=-1, **_: {"out": x.argmin(axes), "value": x.min(axes)})


@op("softmax_cross_entropy", "17x83 f32", "1x1 f32")
def softmax_cross_entropy(x, labels):
    shares = np.exp(x) / np.exp(x).sum(-1, keepdims=True)
    return {"out": -(labels * np.log(shares)).sum(-1), "dx": shares - labels}


@op("sparse_softmax_cross_entropy", "17x83 f32", "1x41 f32", "5x41:5 f16:i64")
def sparse_softmax_cross_entropy(x, labels):
    return softmax_cross_entropy(x, np.eye(x.shape[-1])[labels])


@op("sigmoid_cross_entropy", "3001 f32", "1 f32", "9x83:9x83:9x1:83 f32 has_weight=1 has_pos_weight=1")
def sigmoid_cross_entropy(x, target, weight=1, pos_weight=1, **_):
    share = 1 / (1 + np.exp(-x))
    return -weight * (pos_weight * target * np.log(share) + (1 - target) * np.log(1 - share))


@op("sigmoid_cross_entropy_grad", "3001 f32", "1 f32", "9x83:9x83:1:9x1:83 f32 has_weight=1 has_pos_weight=1")
def sigmoid_cross_entropy_grad(x, target, dy, *weights, **_):
    step = 1e-5
    return dy * (sigmoid_cross_entropy(x + step, target, *weights) - sigmoid_cross_entropy(x - step, target, *weights)) / (2 * step)


@op("mse_loss", "17x83 f32", "1 f32", "3001 f32 reduction=sum")
def mse_loss(x, target, reduction="mean"):
    return getattr(np, reduction)((x - target) ** 2)


@op("mse_loss_grad", "17x83 f32", "1 f32", "3001 f16 reduction=sum")
def mse_loss_grad(x, target, dy, reduction="mean"):
    return 2 * (x - target) * dy / (x.size if reduction == "mean" else 1)


main()
