"""Python evaluates the very text that the program gets, so not even the parser is shared.

The random formulas are seeded. FORMULAS=500 tries more of them.
"""
import math
import os
import random

import numpy as np
from harness import main, op


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


erf = np.vectorize(math.erf, otypes=[float])
OF_NUMPY = "abs sin cos tanh exp log log1p sqrt square where clip minimum maximum".split()
NAMES = {name: getattr(np, name) for name in OF_NUMPY}
NAMES |= {
    "np": np,
    "erf": erf,
    "sigmoid": sigmoid,
    "relu": lambda x: np.maximum(x, 0),
    "silu": lambda x: x * sigmoid(x),
    "gelu": lambda x: x * (1 + erf(x / math.sqrt(2))) / 2,
    "softplus": lambda x: np.logaddexp(0, x),
    "rsqrt": lambda x: 1 / np.sqrt(x),
}


def formula(text, inputs, *shapes_and_types, results=("y",)):
    def evaluate(*arrays, **_):
        values = dict(zip(inputs, arrays, strict=True))
        exec(text, dict(NAMES), values)
        whole = np.broadcast_shapes(*(array.shape for array in arrays))
        saved = zip(("out", *results[1:]), results)
        return {file: np.broadcast_to(values[name], whole) for file, name in saved}

    op("formula", *(f"{one} expr={text.replace(' ', '')}" for one in shapes_and_types))(evaluate)


formula("y = silu(a) * b", "ab", "37x83:37x83 bf16", "5x1x9:7x1 bf16", "1:1 f16:f32")
formula("s = a + b; y = s * c; big = s > 1", "abc", "70x9:9:1 f32", "3:3:1 f32", results=("y", "big"))
formula("y = -a ** 2 + 2 ** -b - a / 4 / 2", "ab", "301:301 f32", "3:1 f32")
formula("y = a // 3 + a % b ** 2 - abs(b)", "ab", "300:1 f32", "7:1 f32")
formula("y = a // 3 * b + a % 5 - abs(b)", "ab", "9x30:30 i64", "7:1 i64")
formula("y = where(mask, x, -1e4)", ["mask", "x"], "9x1:9x70 bool:f16", "3:3 bool:f16")

# Each keeps its operands' errors from growing much, so that one tolerance serves all.
UNARY = (
    "-{}", "abs({})", "relu({})", "silu({})", "gelu({})", "sigmoid({})", "tanh({})", "erf({})", "softplus({})",
    "sin({})", "np.cos({})", "exp(minimum({}, 2))", "log(abs({}) + 0.5)", "log1p(square({}))", "sqrt(abs({}) + 1)",
    "rsqrt(({}) ** 2 + 0.25)", "clip({}, -1, 1.5)",
)
BINARY = (
    "{} + {}", "{} - {}", "{} * {}", "({} + {})", "({} - {})", "{} / (abs({}) + 1)", "maximum({}, {})",
    "minimum({}, {})", "(abs({}) + 1) ** tanh({})", "where(a > b, {}, {})", "where((c <= 1) & (a != 0), {}, {})",
)
SHAPES = ("5x7x33", "5x7x33", "7x33", "33", "7x1", "5x1x1", "5x1x33", "1")


def expression(dice, depth, leaves):
    if depth == 0:
        return dice.choice(leaves) if dice.random() < 0.8 else str(round(dice.uniform(0.1, 3), 2))
    pattern = dice.choice(dice.choice((UNARY, BINARY, BINARY)))
    return pattern.format(*(expression(dice, dice.randrange(depth), leaves) for _ in range(pattern.count("{}"))))


for seed in range(int(os.environ.get("FORMULAS", 10))):
    dice = random.Random(seed)
    # The first statement fixes the order of the inputs.
    text = f"t = a {dice.choice('+-*')} b * c; u = {expression(dice, 3, 'abct')}"
    text += f"; y = u + {expression(dice, 4, 'abctu')} + t"
    shapes = ":".join(dice.choice(SHAPES) for _ in "abc")
    types = ":".join(dice.choice(("f32", "f32", "f16", "bf16")) for _ in "abc")
    formula(text, "abc", f"{shapes} {types}")

main()
