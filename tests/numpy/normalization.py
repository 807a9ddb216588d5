"""Softmax and the norms, with their gradients."""
import numpy as np
from harness import main, op

EPS = 1e-5
ROWS = ("3x2001", "1x1")
FRACTAL = "3x2x16x16 f32 axes=0:3"
IMAGES = ("3x5x7x9", "2x1")
BLOCKED = "3x2x5x5x16 f16 axes=0:2:3"


def listed(x, axes):
    return tuple(int(axis) % x.ndim for axis in np.atleast_1d(axes))


def others(x, axes):
    return tuple(axis for axis in range(x.ndim) if axis not in listed(x, axes))


def along(x, axes, *tensors):
    """The tensors, shaped to vary along just these axes of x."""
    shape = [extent if axis in listed(x, axes) else 1 for axis, extent in enumerate(x.shape)]
    return [np.reshape(one, shape) if np.ndim(one) else one for one in tensors]


def standardized(x, axes, gamma, beta):
    mean, variance = x.mean(axes, keepdims=True), x.var(axes, keepdims=True)
    rstd = (variance + EPS) ** -0.5
    return {"out": (x - mean) * rstd * gamma + beta, "mean": mean, "variance": variance, "rstd": rstd}


def through_norm(dnormed, normed, rstd, axes):
    return rstd * (dnormed - dnormed.mean(axes, keepdims=True) - normed * (dnormed * normed).mean(axes, keepdims=True))


@op("softmax_op", *ROWS, FRACTAL)
def softmax(x, axes=-1):
    shares = np.exp(x - x.max(axes, keepdims=True))
    return shares / shares.sum(axes, keepdims=True)


op("log_softmax_op", *ROWS)(lambda x, axes=-1: np.log(softmax(x, axes)))
op("partial_softmax_grad", *ROWS)(lambda dy, y, axes=-1: dy - (dy * y).sum(axes, keepdims=True))
op("log_softmax_grad", *ROWS)(lambda dy, y, axes=-1: dy - np.exp(y) * dy.sum(axes, keepdims=True))


@op("softmax_grad_op", *ROWS, "9x70 f32 has_scale=1")
def softmax_grad(dy, y, scale=1, axes=-1, has_scale=0):
    return scale * y * (dy - (dy * y).sum(axes, keepdims=True))


@op("scaled_masked_softmax", "2x3x9x41:2x1x9x41", "1x1")
def scaled_masked_softmax(x, mask):
    return softmax(np.where(mask, -10000, x * 0.125))


@op("scaled_masked_softmax_grad", "3x9x41:3x9x41:9x41", "1x1")
def scaled_masked_softmax_grad(dy, y, mask):
    return np.where(mask, 0, softmax_grad(dy, y, 0.125))


@op("layer_norm", *ROWS, FRACTAL, "9x70:70:70 bf16:f32:f32 saves=variance saved_type=f16")
def layer_norm(x, gamma=1, beta=0, axes=-1, **_):
    return standardized(x, axes, *along(x, axes, gamma, beta))


@op("rms_norm", *ROWS, "9x70 bf16 adds_one=1 has_beta=1", "9x70 f32 has_gamma=0 saves=none")
def rms_norm(x, gamma=1, beta=0, axes=-1, adds_one=0, **_):
    gamma, beta = along(x, axes, gamma, beta)
    rstd = ((x * x).mean(axes, keepdims=True) + 1e-6) ** -0.5
    return {"out": x * rstd * (gamma + adds_one) + beta, "rstd": rstd}


@op("rms_norm_grad", "70x83", "1x1", "3x1001 f32", budget="12KiB")
def rms_norm_grad(dy, x, rstd, gamma):
    dx = rstd * dy * gamma - x * rstd**3 * (dy * gamma * x).mean(-1, keepdims=True)
    return {"out": dx, "dgamma": (dy * x * rstd).sum(0)}


@op("layer_norm_grad_x", *ROWS, FRACTAL + " given=variance")
@op("layer_norm_grad", "17x83", "1x1", "9x70 f16 gives_dx=0", budget="12KiB")
def layer_norm_grad(dy, x, spread, mean, gamma=1, axes=-1, given="rstd", gives_dx=1, **_):
    rstd = spread if given == "rstd" else (spread + EPS) ** -0.5
    normed = (x - mean) * rstd
    dgamma = (dy * normed).sum(others(x, axes))
    dx = through_norm(dy * along(x, axes, gamma)[0], normed, rstd, axes)
    return {"out": dx if gives_dx else dgamma, "normed": normed, "dgamma": dgamma, "dbeta": dy.sum(others(x, axes))}


@op("layer_norm_grad_parameters", "70x83", "1x1")
def layer_norm_grad_parameters(dy, normed, axes=0):
    return {"out": (dy * normed).sum(axes), "dbeta": dy.sum(axes)}


def in_groups(x, groups, *parameters):
    return [x.reshape(len(x), groups, x.shape[1] // groups, -1), *(one.reshape(groups, -1, 1) for one in parameters)]


@op("instance_norm", "2x5x9x9", "1x1x1")
@op("group_norm", "2x6x7x9 f16 groups=3", "1x3x1 f16 groups=3", "5x12 f32 groups=2 activation=silu saves=variance")
def group_norm(x, gamma, beta, groups=None, activation="none", **_):
    grouped, gamma, beta = in_groups(x, groups or x.shape[1], gamma, beta)
    results = standardized(grouped, (2, 3), gamma, beta)
    y = results["out"].reshape(x.shape)
    return {**results, "out": y if activation == "none" else y / (1 + np.exp(-y))}


@op("group_norm_grad", "2x6x7x9 f16 groups=3", "1x3 f16 groups=3")
def group_norm_grad(dy, mean, rstd, x, gamma, groups):
    grouped, gamma = in_groups(x, groups, gamma)
    mean, rstd = mean[..., None, None], rstd[..., None, None]
    return through_norm(dy.reshape(grouped.shape) * gamma, (grouped - mean) * rstd, rstd, (2, 3)).reshape(x.shape)


def by_channel(definition):
    """The definition gets the axes, and its smaller inputs vary along the others."""

    def with_axes(x, *more, axes=None, **attributes):
        axes = axes or others(x, 1)
        more = [one if one.shape == x.shape else along(x, others(x, axes), one)[0] for one in more]
        return definition(x, *more, axes=axes, **attributes)

    return with_axes


@op("batch_norm", *IMAGES, "2x7x7x20 f32 axes=0:1:2")
@by_channel
def batch_norm(x, gamma, beta, mean, variance, axes):
    return (x - mean) / np.sqrt(variance + EPS) * gamma + beta


def updated(old_mean, old_variance, mean, variance, count):
    unbiased = variance * count / (count - 1)
    return {"new_mean": 0.9 * old_mean + 0.1 * mean, "new_variance": 0.9 * old_variance + 0.1 * unbiased}


@op("batch_norm_train", *IMAGES, "40x20 f32 running=started saves=variance")
@by_channel
def batch_norm_train(x, gamma, beta, old_mean=0, old_variance=0, *, axes, **_):
    results = standardized(x, axes, gamma, beta)
    return {**results, **updated(old_mean, old_variance, results["mean"], results["variance"], x.size / gamma.size)}


op("bn_training_reduce", *IMAGES)(by_channel(lambda x, axes: {"out": x.sum(axes), "square_sum": (x * x).sum(axes)}))


@op("bn_training_update", *IMAGES, BLOCKED + " has_residual=1 activation=relu_with_mask")
@by_channel
def bn_training_update(x, total, squares, gamma, beta, old_mean=0, old_variance=0, residual=0, *, activation="none", **_):
    count = x.size / gamma.size
    mean = total / count
    variance = squares / count - mean**2
    y = (x - mean) / np.sqrt(variance + EPS) * gamma + beta + residual
    return {"out": y if activation == "none" else np.maximum(y, 0), "mean": mean, "variance": variance,
            "mask": np.packbits(y > 0, bitorder="little"), **updated(old_mean, old_variance, mean, variance, count)}


@op("bn_training_update_grad", *IMAGES, BLOCKED)
@by_channel
def bn_training_update_grad(dy, x, mean, variance, axes):
    return {"out": (dy * (x - mean) / np.sqrt(variance + EPS)).sum(axes), "dbeta": dy.sum(axes)}


@op("bn_training_reduce_grad", *IMAGES)
@by_channel
def bn_training_reduce_grad(dy, x, dgamma, dbeta, gamma, mean, variance, axes):
    rstd = (variance + EPS) ** -0.5
    return gamma * rstd * (dy - (dbeta + dgamma * (x - mean) * rstd) * gamma.size / x.size)


@op("batch_norm_grad", *IMAGES, "40x20 f32 given=variance")
@by_channel
def batch_norm_grad(dy, x, gamma, mean, spread, axes, given="rstd"):
    rstd = spread if given == "rstd" else (spread + EPS) ** -0.5
    normed = (x - mean) * rstd
    return {"out": through_norm(dy * gamma, normed, rstd, axes), "dgamma": (dy * normed).sum(axes), "dbeta": dy.sum(axes)}


op("batch_norm_infer_grad", *IMAGES)(by_channel(lambda dy, gamma, variance, axes: dy * gamma / np.sqrt(variance + EPS)))

main()
