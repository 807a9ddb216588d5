"""The fused ops of language models."""
import math

import numpy as np
from harness import main, op

ROWS = ("3x2001", "1x1")
HALVES = ("17x166", "1x2")
HEADS = ("9x4x66", "1x2", "2x3x7x10:7x10 f32 mode=pairs")


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def rms_normed(x, gamma):
    return x * gamma / np.sqrt((x * x).mean(-1, keepdims=True) + 1e-6)


def to_bytes(x, to="i8"):
    return np.clip(np.rint(x), *((0, 255) if to == "u8" else (-128, 127)))


def at_own_scale(x):
    scale = np.abs(x).max(-1, keepdims=True) / 127
    return {"out": to_bytes(x / scale), "scale": scale}


@op("add_rms_norm", *ROWS, "9x70 f16 has_beta=1 saves_f32=1")
def add_rms_norm(x1, x2, gamma, beta=0, **_):
    x = x1 + x2
    y = rms_normed(x, gamma) + beta
    return {"out": y, "y_f32": y, "x": x, "rstd": ((x * x).mean(-1) + 1e-6) ** -0.5}


@op("add_layer_norm", *ROWS, "9x70 f32 has_bias=1 saves_sum=0")
def add_layer_norm(x1, x2, gamma, beta, bias=0, **_):
    x = x1 + x2 + bias
    mean, rstd = x.mean(-1, keepdims=True), (x.var(-1, keepdims=True) + 1e-5) ** -0.5
    return {"out": (x - mean) * rstd * gamma + beta, "mean": mean, "rstd": rstd, "x": x}


@op("swiglu_op", *HALVES, "6x5x7 bf16 axis=0")
def swiglu(x, axis=-1):
    gate, value = np.split(x, 2, axis)
    return gate * sigmoid(gate) * value


@op("swiglu_grad", *HALVES)
def swiglu_grad(dy, x, axis=-1):
    def slope(half):
        step = np.concatenate([np.full(dy.shape, 1e-6 * (half == which)) for which in (0, 1)], axis)
        return (swiglu(x + step, axis) - swiglu(x - step, axis)) / 2e-6

    return np.concatenate([dy * slope(0), dy * slope(1)], axis)


@op("geglu_op", *HALVES, "9x40 f32 approximate=tanh gate=first saves_gelu=1")
def geglu(x, axis=-1, approximate="none", gate="second", **_):
    value, g = np.split(x, 2, axis)[:: 1 if gate == "second" else -1]
    curve = np.tanh(math.sqrt(2 / math.pi) * (g + 0.044715 * g**3)) if approximate == "tanh" else np.vectorize(math.erf)(g / math.sqrt(2))
    return {"out": value * g * (1 + curve) / 2, "active": g * (1 + curve) / 2}


@op("glu", *HALVES)
def glu(x, axis=-1):
    value, gate = np.split(x, 2, axis)
    return value * sigmoid(gate)


def quarter_turn(x, mode):
    if mode == "pairs":
        return np.stack([-x[..., 1::2], x[..., ::2]], -1).reshape(x.shape)
    first, second = np.split(x, 2, -1)
    return np.concatenate([-second, first], -1)


@op("rotary", *HEADS)
def rotary(x, cos, sin, mode="halves"):
    return x * cos + quarter_turn(x, mode) * sin


@op("apply_rotary", "9x8x64:9x2x64", "2x20x4x10:2x20x1x10", "1x1x2:1x3x2", "7x3x10:7x1x10 f32 mode=pairs")
def apply_rotary(q, k, cos, sin, mode="halves"):
    return {"out": rotary(q, cos, sin, mode), "k_out": rotary(k, cos, sin, mode)}


@op("rotary_grad", *HEADS)
def rotary_grad(dy, cos, sin, mode="halves"):
    return dy * cos - quarter_turn(dy * sin, mode)


@op("quantize", "17x83", "1", "3001:1 f32 to=u8 has_offset=0 divides=0", "3x9x50:9x1:9x1 f16:f32:i8")
def quantize(x, scale, offset=0, to="i8", divides=1, **_):
    x, scale = x.astype(np.float32), scale.astype(np.float32)  # in f64, some ties would fall the other way
    return to_bytes((x / scale if divides else x * scale) + np.float32(offset), to)


@op("dequantize", "17x83 i8", "1 i8", "3001:1:1 u8:f32:u8 to=f16", "9x50 i8 subtracts=0")
def dequantize(x, scale, offset=0, subtracts=1, **_):
    return (x.astype(float) + (-1.0 if subtracts else 1.0) * offset) * scale


op("dynamic_quant", "17x83 f32", "1x1 f32", "9x70 f32 has_smooth=1")(lambda x, smooth=1, **_: at_own_scale(x * smooth))


@op("add_rms_norm_quant", "9x83", "1x1", "9x70 bf16 has_beta=1")
def add_rms_norm_quant(x1, x2, gamma, scale, offset, beta=0, **_):
    return {"out": to_bytes((rms_normed(x1 + x2, gamma) + beta) / scale + offset), "x": x1 + x2}


@op("add_rms_norm_dynamic_quant", "9x83", "1x1", "9x70 bf16 has_smooth=1 has_beta=1")
def add_rms_norm_dynamic_quant(x1, x2, gamma, smooth=1, beta=0, **_):
    return {**at_own_scale((rms_normed(x1 + x2, gamma) + beta) * smooth), "x": x1 + x2}


@op("dequant_swiglu_quant", "9x166 i32", "1x2 i32", "9x70 i32 has_smooth=1", "9x70 bf16 dequantizes=0")
def dequant_swiglu_quant(x, weight_scale=1, activation_scale=1, smooth=1, **_):
    return at_own_scale(swiglu(x * weight_scale * np.reshape(activation_scale, (-1, 1))) * smooth)


main()
