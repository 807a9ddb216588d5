"""Each gradient is held against the difference quotient of its forward function."""
import math

import numpy as np
from harness import main, op

erf = np.vectorize(math.erf)


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softplus(x, beta=1):
    return np.logaddexp(0, beta * x) / beta


def gelu(x, approximate="none"):
    if approximate == "tanh":
        return x * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))) / 2
    return x * (1 + erf(x / math.sqrt(2))) / 2


def leaky_relu(x, slope=0.01):
    return np.where(x > 0, x, slope * x)


def hard_sigmoid(x, alpha=1 / 6, beta=0.5):
    return np.clip(alpha * x + beta, 0, 1)


FORWARD = {
    "neg": np.negative,
    "abs": np.abs,
    "sign_op": np.sign,
    "square": np.square,
    "reciprocal": np.reciprocal,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: x**-0.5,
    "exp_op": np.exp,
    "expm1": np.expm1,
    "log_op": np.log,
    "log2_op": np.log2,
    "log1p": np.log1p,
    "sin_op": np.sin,
    "cos_op": np.cos,
    "tan_op": np.tan,
    "atan_op": np.arctan,
    "erf_op": erf,
    "floor_op": np.floor,
    "ceil_op": np.ceil,
    "trunc_op": np.trunc,
    "round_op": np.rint,
    "relu": lambda x: np.maximum(x, 0),
    "relu6": lambda x: np.clip(x, 0, 6),
    "squared_relu": lambda x: np.maximum(x, 0) ** 2,
    "leaky_relu": leaky_relu,
    "elu": lambda x, alpha=1: np.where(x > 0, x, alpha * np.expm1(x)),
    "selu": lambda x: 1.0507009873554805 * np.where(x > 0, x, 1.6732632423543772 * np.expm1(x)),
    "hard_sigmoid": hard_sigmoid,
    "hard_swish": lambda x: x * np.clip(x + 3, 0, 6) / 6,
    "sigmoid_op": sigmoid,
    "log_sigmoid": lambda x: np.log(sigmoid(x)),
    "tanh_op": np.tanh,
    "silu_op": lambda x, beta=1: x * sigmoid(beta * x),
    "gelu_op": gelu,
    "fast_gelu": lambda x: x * sigmoid(1.702 * x),
    "softplus": softplus,
    "softsign": lambda x: x / (1 + np.abs(x)),
    "mish": lambda x: x * np.tanh(softplus(x)),
}
RAGGED = "3x67 f32"
PROBLEMS = {
    "neg": "37 i64",
    "abs": "37 i8",
    "relu": "1 f16",
    "leaky_relu": "77 f32 slope=0.2",
    "elu": "77 f32 alpha=0.5",
    "hard_sigmoid": "77 f32 alpha=0.2 beta=0.4",
    "silu_op": "77 f32 beta=1.5",
    "softplus": "77 f32 beta=2",
}

for name, function in FORWARD.items():
    op(name, PROBLEMS.get(name, RAGGED))(function)
op("gelu_op", "3x701 f32 approximate=tanh", "1 f32 approximate=tanh")(gelu)
op("prelu", "3x5x37:5x1", "9x70:1")(leaky_relu)


@op("pow", "9x83:83 f32", "1:7x5 f32", "701 bf16 exponent=3", "701 f32 exponent=-0.5")
def power(x, y=None, exponent=None):
    return x ** (exponent if y is None else y)


@op("relu_with_mask", "3x704", "8")
def relu_with_mask(x):
    return {"out": np.maximum(x, 0), "mask": np.packbits(x > 0, bitorder="little")}


@op("relu_grad_from_mask", "3x701", "5")
def relu_grad_from_mask(dy, mask):
    return dy * np.unpackbits(mask, bitorder="little")[: dy.size].reshape(dy.shape)


def gradient_of(forward):
    def gradient(dy, x, **attributes):
        return dy * (forward(x + 1e-6, **attributes) - forward(x - 1e-6, **attributes)) / 2e-6

    return gradient


for name in ("silu_op", "gelu_op", "fast_gelu", "softplus", "log_sigmoid", "mish"):
    op(name.removesuffix("_op") + "_grad", PROBLEMS.get(name, RAGGED))(gradient_of(FORWARD[name]))
op("gelu_grad", "77 f32 approximate=tanh")(gradient_of(gelu))
op("elu_grad", "77 f32 saved=input")(lambda dy, x, saved: dy * np.exp(np.minimum(x, 0)))

# These have corners, at which PyTorch's choice counts, or they start from the forward result.
for name, function in {
    "relu_grad": lambda dy, x: dy * (x > 0),
    "relu6_grad": lambda dy, x: dy * (x > 0) * (x < 6),
    "hardtanh_grad": lambda x, dy: dy * (np.abs(x) <= 1),
    "leaky_relu_grad": lambda dy, x: dy * np.where(x > 0, 1, 0.01),
    "elu_grad": lambda dy, y: dy * (np.minimum(y, 0) + 1),
    "hard_swish_grad": lambda dy, x: dy * np.select([x <= -3, x >= 3], [0, 1], x / 3 + 0.5),
    "hard_sigmoid_grad": lambda dy, x: dy * (np.abs(x) < 3) / 6,
    "abs_grad": lambda x, dy: dy * np.sign(x),
    "sigmoid_grad": lambda y, dy: dy * (y - y**2),
    "tanh_grad": lambda y, dy: dy - dy * y**2,
    "sqrt_grad": lambda y, dy: 0.5 * dy / y,
    "rsqrt_grad": lambda y, dy: -0.5 * dy * y**3,
    "reciprocal_grad": lambda y, dy: -dy * y**2,
}.items():
    op(name, "5x67:67")(function)

main()
