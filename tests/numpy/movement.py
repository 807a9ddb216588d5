import numpy as np
from harness import main, op


def listed(numbers, count=1, otherwise=0):
    return (otherwise,) * count if numbers is None else tuple(np.atleast_1d(numbers))


def members(parts):
    return {"out" if i == 0 else f"y_{i}": part for i, part in enumerate(parts)}


op("copy", "9001", "37x83 bf16", "1 i64", "70 bool")(lambda x: x)
op("transpose", "37x83", "3x85x20x20 f32 perm=0:2:3:1", "4x70x48 bf16 perm=1:0:2", "5x1x7 i64", "33x65 i8",
   "2x3x4x5x6 i32 perm=4:0:-2:1:2")(lambda x, perm=None: x.transpose(perm))
op("broadcast_to", "37x1 f32 to=2:37:83", "1 f16 to=9001", "1x1x300 i64 to=5:4:300", "3x1 bool to=3:700")(
    lambda x, to: np.broadcast_to(x, to))
op("tile", "5x37 f16 multiples=3:2", "7 f32 multiples=2:5", "12x2x64 bf16 multiples=2", "1 i8 multiples=1")(
    lambda x, multiples: np.tile(x, multiples))
op("repeat_interleave", "5x4x48 f16 repeats=3 axis=1", "9x37 f32 repeats=2 axis=-1")(
    lambda x, repeats, axis: np.repeat(x, repeats, axis))
op("flip", "37x83 f16 axes=1", "3x9x40 f32 axes=0:-2", "1 i64 axes=0")(lambda x, axes: np.flip(x, axes))
op("roll", "7x9x40 f16 shifts=-3:2:0", "901 f32 shifts=1000", "5x37 u8 shifts=1:-1")(
    lambda x, shifts: np.roll(x, shifts, tuple(range(x.ndim))))
op("concat_op", "37x32:37x16:37x5 f16 axis=1", "3x70:1x70 f32 axis=0", "1:1:1 i64 axis=0", "9x1:9x2 bool axis=-1")(
    lambda *parts, axis: np.concatenate(parts, axis))
op("stack", "9x37:9x37 f32 axis=-1", "70:70:70 f16 axis=0")(lambda *parts, axis: np.stack(parts, axis))
op("unstack", "9x3x37 i32 axis=1", "70x3 i32 axis=1", "3 f16 axis=0")(
    lambda x, axis: members(np.moveaxis(x, axis, 0)))


@op("split", "37x83 f16 axis=1 sizes=32:32:19", "9x5x4 f32 axis=-1 num_split=4", "2 i64 axis=0 num_split=2")
def split(x, axis, sizes=None, num_split=None):
    return members(np.split(x, num_split or np.cumsum(sizes)[:-1], axis))


@op("as_strided", "4000 f16 size=7:9:40 stride=50:400:1 offset=3", "37x83 f32 size=30:5 stride=0:-7 offset=90")
def as_strided(x, size, stride, offset):
    return x.ravel()[offset + np.tensordot(stride, np.indices(size), 1)]


def picks(whole, begin, size, step):
    rank = len(whole)
    each = zip(whole, listed(begin, rank), listed(size, rank, -1), listed(step, rank, 1))
    return np.ix_(*(np.arange(n)[first::by][:None if count == -1 else count] for n, first, count, by in each))


@op("slice", "37x83 f16 begin=2:5 size=30:70", "9x200 f32 begin=-1:1 step=-1:2", "64x8x512 bf16 size=-1:-1:128",
    "5 i64 begin=4")
def slice_(x, begin=None, size=None, step=None):
    return x[picks(x.shape, begin, size, step)]


@op("slice_grad", "9x40 f32 to=20:83 begin=1:2 step=2:2", "7x1x48 f16 to=7:9:48", "3 i32 to=9 begin=-1 step=-3")
def slice_grad(x, to, begin=None, step=None):
    whole = np.zeros(to, x.dtype)
    whole[picks(whole.shape, begin, x.shape, step)] = x
    return whole


@op("pad", "3x9x37 f16 before=0:1:2 after=0:2:1 value=-1.5", "9x37 f32 before=2:3 after=1:1 mode=reflect",
    "9x37 i8 before=2:9 mode=symmetric", "2x5x16 bf16 after=0:7:0 mode=edge", "7 i64 before=7 after=2 mode=wrap",
    "1 i64 before=70 value=-3", "9 f32 after=3 value=-inf")
def pad(x, before=None, after=None, mode="constant", value=0):
    widths = list(zip(listed(before, x.ndim), listed(after, x.ndim)))
    return np.pad(x, widths, mode, **({"constant_values": value} if mode == "constant" else {}))


def as_nchw(function):
    def in_any_format(x, block, mode="dcr", format="nchw"):
        if format == "nchw":
            return function(x, block, mode)
        return function(x.transpose(0, 3, 1, 2), block, mode).transpose(0, 2, 3, 1)

    return in_any_format


@op("depth_to_space", "2x12x5x19 f16 block=2 mode=crd", "1x18x3x4 f32 block=3", "2x5x7x32 i8 block=2 format=nhwc")
@as_nchw
def depth_to_space(x, b, mode):
    n, c, h, w = x.shape
    if mode == "dcr":
        return x.reshape(n, b, b, -1, h, w).transpose(0, 3, 4, 1, 5, 2).reshape(n, -1, h * b, w * b)
    return x.reshape(n, -1, b, b, h, w).transpose(0, 1, 4, 2, 5, 3).reshape(n, -1, h * b, w * b)


@op("space_to_depth", "2x6x10x19 f32 block=2 format=nhwc", "2x3x9x6 f16 block=3 mode=crd", "1x3x4x4 i64 block=2")
@as_nchw
def space_to_depth(x, b, mode):
    n, c, h, w = x.shape
    order = (0, 3, 5, 1, 2, 4) if mode == "dcr" else (0, 1, 3, 5, 2, 4)
    return x.reshape(n, c, h // b, b, w // b, b).transpose(order).reshape(n, -1, h // b, w // b)


def in_blocks(x, axis, size, filling):
    """Pads an axis to whole blocks, and makes two axes of it."""
    widths = [(0, -extent % size if i == axis else 0) for i, extent in enumerate(x.shape)]
    return np.pad(x, widths, constant_values=filling).reshape(*x.shape[:axis], -1, size, *x.shape[axis + 1:])


def blocked(x, plain, form, c0, filling=0):
    if form == "fractal_nz":
        return np.moveaxis(in_blocks(in_blocks(x, x.ndim - 1, c0, filling), x.ndim - 2, 16, filling), -2, -4)
    x = np.einsum(f"{plain}->n{'d' if 'd' in plain else ''}chw", x)
    x = np.moveaxis(in_blocks(x, x.ndim - 3, c0, filling), -3, -1)
    if form.endswith("c1hwc0"):
        return x
    return in_blocks(x.reshape(x.shape[0], -1, c0).transpose(1, 0, 2), 1, 16, filling)


@op("trans_data", "2x19x5x7 f16 from=nchw to=nc1hwc0", "2x3x20x20 f32 from=nchw to=nc1hwc0 c0=8",
    "2x5x7x37 i8 from=nhwc to=nc1hwc0 c0=32", "20x19x3x3 f32 from=nchw to=fractal_z c0=8",
    "3x3x19x20 f16 from=hwcn to=fractal_z", "2x37x83 bf16 from=nd to=fractal_nz", "1x1 f16 from=nd to=fractal_nz",
    "2x19x3x4x5 f16 from=ncdhw to=ndc1hwc0", "5x19x2x3x3 f16 from=ncdhw to=fractal_z_3d", "2x3x9x9 f16 from=nchw to=nhwc",
    "2x2x5x7x16 f16 from=nc1hwc0 to=nchw size=2:19:5:7", "2x3x5x7x8 f32 from=nc1hwc0 to=nhwc size=2:5:7:19",
    "27x2x16x8 f32 from=fractal_z to=nchw size=20:19:3:3", "2x6x3x16x16 f32 from=fractal_nz to=nd size=2:37:83",
    "2x3x2x4x5x16 f16 from=ndc1hwc0 to=ndhwc size=2:3:4:5:19", "36x1x16x16 f16 from=fractal_z_3d to=dhwcn size=2:3:3:19:5")
def trans_data(x, to, size=None, c0=16, **given):
    source = given["from"]
    if size is None:
        return np.einsum(f"{source}->{to}", x) if to.isalpha() else blocked(x, source, to, c0)
    places = blocked(np.arange(np.prod(size)).reshape(size), to, source, x.shape[-1], -1)
    plain = np.empty(np.prod(size), x.dtype)
    plain[places[places >= 0]] = x[places >= 0]
    return plain.reshape(size)


main()
