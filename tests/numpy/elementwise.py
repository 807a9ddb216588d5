import numpy as np
from harness import main, op

TYPES = {"f16": np.float16, "f32": np.float32, "bf16": np.float32, "i8": np.int8, "u8": np.uint8,
         "i32": np.int32, "i64": np.int64, "bool": np.bool_}


def binary(name, function, *more):
    @op(name, "3x7x83:7x1", "3x2:3x1", *more)
    def _(x, y=None, scalar=None):
        return function(x, scalar if y is None else y)


binary("add_op", np.add, "7x1x5:3x1 i32", "70 i64 scalar=-2", "70x9:9 f32:bf16")
binary("mul_op", np.multiply, "9x33:9x1 f16:bool", "33:1 i64")
binary("mul_no_nan", lambda x, y: np.where(y == 0, 0, x * y))
binary("trunc_div", lambda x, y: np.trunc(x / y), "70 i64 scalar=-3")
binary("fmod_op", np.fmod, "70 i64 scalar=-3")
binary("sub", np.subtract, "1 f32", "901 bf16 scalar=3", "70x9:9 f16:f32", "7x1x5:3x1 i32")
binary("div", np.divide, "33 i32 scalar=4")
binary("div_no_nan", lambda x, y: np.where(y == 0, 0, x / y))
binary("floor_div", np.floor_divide, "70 i64 scalar=-3", "70:1 i32")
binary("floor_mod", np.mod, "70 i64 scalar=-3", "70:1 i32")
binary("maximum", np.maximum, "9x1x2:150x2 f32", "301x3:301x1", "70x5:5 i32")
binary("minimum", np.minimum)
binary("squared_difference", lambda x, y: (x - y) ** 2)
binary("equal", np.equal, "50:1 i64")
binary("not_equal", np.not_equal, "50:50 bool")
binary("less", np.less, "50:1 i64")
binary("less_equal", np.less_equal)
binary("greater", np.greater)
binary("greater_equal", np.greater_equal, "9x1:9 i32")

op("logical_and", "9x83:83 bool", "3x1:7 bool", "1 f16")(np.logical_and)
op("logical_or", "9x83:83 bool", "3x1:7 bool", "33 i32")(np.logical_or)
op("logical_xor", "9x83:83 bool", "3x1:7 bool", "301 f32")(np.logical_xor)
op("logical_not", "901 bool", "1 bool", "301 f16")(np.logical_not)
op("is_finite", "901", "1")(np.isfinite)
op("is_inf", "901", "1")(np.isinf)
op("is_nan", "901", "1")(np.isnan)

op("axpy_op", "9x83:83 f32 alpha=-0.5", "3x1:3x7 f32 alpha=2", "1 i32 alpha=3")(lambda x, y, alpha: x + alpha * y)
op("mul_add", "901:1:901 f32", "7x9:1:9 f32", "1")(lambda a, b, c: a * b + c)
op("mul_add_add", "9x83:83:83:9x83", "2x3:3:3:2x3")(lambda a, b, c, d: a * b + c + d)
op("addcmul", "9x83:9x1:83", "3x1:3x7:7", "1 f32")(lambda x, a, b, value: x + value * a * b)
op("addcdiv", "901 f32", "7 f32", "9x83:9x1:83")(lambda x, a, b, value: x + value * a / b)
op("lerp", "901:901:1", "7:7:1", "9x1:83:9x83 f32")(lambda start, end, weight: start + weight * (end - start))
op("add_n", "901:901:901", "7:7:7", "1 f32 n=1", "70 i32 n=9")(lambda *inputs, n=None: sum(inputs))

op("where", "37x1:37x83:83 f32", "9:9:9 f32", "33:33:1 bool:i64:i64")(np.where)
op("masked_fill", "3x9x83:9x83 f16:bool", "7:7 f16:bool", "1 f32")(lambda x, mask, value: np.where(mask, value, x))


@op("clip_by_value", "901 f16 min=-1 max=2", "1 f16 min=0 max=1", "9x83:9x1:1 f32", "70 i32 min=-1", "7 f32 max=0.5")
def clip_by_value(x, *tensors, **bounds):
    return np.clip(x, *(tensors or (bounds.get("min"), bounds.get("max"))))


op("nan_to_num", "901 f16 posinf=9 neginf=-7", "1 f16 posinf=1 neginf=0")(np.nan_to_num)


@op("clip_by_norm", "301:1:1:1 f32", "7:1:1:1 f32", "1 f32")
def clip_by_norm(x, _zero, _one, least):
    return np.maximum(np.where(x > 0, np.sqrt(x), x), least)


for extreme, wins in (("maximum", np.greater_equal), ("minimum", np.less_equal)):

    @op(extreme + "_grad", "901", "1")
    def _(dz, x, y, wins=wins):
        return {"out": dz * wins(x, y), "dy": dz * ~wins(x, y)}

    @op(extreme + "_bound_grad", "9001 f32", "3 f32", "9x83 f32 axes=1")
    def _(dz, x, y, axes=None, wins=wins):
        return {"out": dz * wins(x, y), "dy": (dz * ~wins(x, y)).sum(axes)}


@op("dropout_do_mask", "9001", "3x5")
def dropout_do_mask(x, mask, keep_prob):
    return np.unpackbits(mask, bitorder="little")[: x.size].reshape(x.shape) * x / keep_prob


op("dropout_byte_mask", "9001", "3x5")(lambda x, mask, keep_prob: x * mask / keep_prob)
op("masked_scale", "901 f32 value=1.25", "1 f32 value=2")(lambda x, mask, value: x * mask * value)


@op("cast", "9001 f32 to=f16", "1 f32 to=f16", "901 bf16 to=f32", "70 i64 to=i32", "70 i32 to=i64", "301 f32 to=i64",
    "301 f16 to=i8", "301 bool to=f16", "301 f32 to=bool", "70 i64 to=f32", "70 u8 to=i32", "70 i32 to=bool")
def cast(x, to):
    return x.astype(TYPES[to])


op("fill", "9001 f16 value=2.5", "1 f16 value=0", "70 i64 value=-3", "70 bool value=1")(
    lambda x, value: np.full(x.shape, value))
op("ones_like", "9001 f32", "1 f32", "33 i32")(np.ones_like)
op("range", "9001 f32 start=2 step=0.5", "1 f32 start=1 step=1", "70 i64 start=9 step=-2")(
    lambda x, start, step: start + step * np.arange(x.size))
op("one_hot", "37 i32 depth=83", "1 i32 depth=5", "3x9:1:1 i64 depth=2")(
    lambda indices, on, off, depth: np.where(indices[..., None] == np.arange(depth), on, off))
op("tril", "37x83 f16 diagonal=0", "1x1 f16 diagonal=0", "2x9x5 i32 diagonal=-2")(
    lambda x, diagonal: np.tril(x, diagonal))
op("triu", "37x83 f32 diagonal=1", "3x3 f32 diagonal=-1", "2x9x33 bool diagonal=4")(
    lambda x, diagonal: np.triu(x, diagonal))

main()
