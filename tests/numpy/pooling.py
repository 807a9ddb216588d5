import numpy as np
from harness import main, op


def repeated(value, count=2):
    values = value if isinstance(value, tuple) else (value,)
    return [values[i % len(values)] for i in range(count)]


def as_planes(x, format):
    return x if format == "nchw" else np.moveaxis(x, -1, -3)


def as_stored(x, format):
    return x if format == "nchw" else np.moveaxis(x, -3, -1)


def window_lines(size, axis, kernel, stride=None, pads=0, ceil_mode=0):
    """For each result, the lines of its window. Those of the padding are outside range(size)."""
    k, s, pad = repeated(kernel)[axis], repeated(stride or kernel)[axis], repeated(pads, 4)[axis::2]
    count = int((np.ceil if ceil_mode else np.floor)((size + sum(pad) - k) / s)) + 1
    starts = np.arange(count) * s - pad[0]
    return starts[starts < size, None] + np.arange(k), size + pad[1]


def pixel_indices(height, width, **window):
    """Results down, results across, places of a window. It is -1 in the padding."""
    rows, columns = window_lines(height, 0, **window)[0], window_lines(width, 1, **window)[0]
    rows, columns = rows[:, None, :, None], columns[None, :, None, :]
    inside = (rows >= 0) & (rows < height) & (columns >= 0) & (columns < width)
    return np.where(inside, rows * width + columns, -1).reshape(*inside.shape[:2], -1)


def windows_of(x, format, **window):
    x = as_planes(x, format)
    indices = pixel_indices(*x.shape[-2:], **window)
    return np.where(indices >= 0, x.reshape(*x.shape[:-2], -1)[..., indices], -np.inf), indices


MAX_PROBLEMS = (
    "2x2x13x11x16 f32 kernel=3 stride=2 format=nc1hwc0",
    "1x1x8x41x16 f16 kernel=3:2 stride=1:2 pads=0:1:1:0 format=nc1hwc0",
    "1x19x9x10 f16 kernel=3 stride=2 pads=1 ceil_mode=1",
    "2x7x7x5 bf16 kernel=2 format=nhwc",
    "1x1x1x1 f32 kernel=1",
)


@op("max_pool", *MAX_PROBLEMS)
def max_pool(x, format="nchw", **window):
    return as_stored(windows_of(x, format, **window)[0].max(-1), format)


@op("max_pool_with_argmax", *MAX_PROBLEMS)
def max_pool_with_argmax(x, format="nchw", **window):
    windows, indices = windows_of(x, format, **window)
    chosen = windows.argmax(-1)[..., None] == np.arange(indices.shape[-1])
    argmax = as_stored((chosen * indices).sum(-1), format)
    if format == "nc1hwc0":
        words = np.einsum("nbchwp,c->nbphw", chosen, 1 << np.arange(16)).reshape(*x.shape[:2], indices.shape[-1], -1)
        argmax = np.pad(words, [(0, 0)] * 3 + [(0, -words.shape[-1] % 16 + 16)]).reshape(*words.shape[:3], -1, 16)
    return {"out": as_stored(windows.max(-1), format), "argmax": argmax}


@op("max_pool_grad", *MAX_PROBLEMS, budget="16KiB")
def max_pool_grad(x, dy, argmax, format="nchw", **window):
    x, dy = as_planes(x, format), as_planes(dy, format)
    indices = pixel_indices(*x.shape[-2:], **window)
    if format == "nc1hwc0":
        words = argmax.reshape(*argmax.shape[:3], -1)[..., : dy.shape[-2] * dy.shape[-1]]
        bits = words[:, :, None] >> np.arange(16)[:, None, None] & 1
        chosen = np.moveaxis(bits, -2, -1).reshape(*dy.shape, -1)
    else:
        chosen = as_planes(argmax, format)[..., None] == indices
    spread = indices[..., None] == np.arange(x.shape[-2] * x.shape[-1])
    return as_stored(np.einsum("...hwp,hwpi->...i", chosen * dy[..., None], spread).reshape(x.shape), format)


def average_matrix(sources, _, axis, count_include_pad=1, **window):
    lines, padded = window_lines(sources, axis, **window)
    matrix = (lines[..., None] == np.arange(sources)).sum(1)
    return matrix / ((lines < padded) if count_include_pad else matrix).sum(1, keepdims=True)


def adaptive_matrix(sources, results, _):
    edges, lines = np.arange(results + 1)[:, None] * sources / results, np.arange(sources)
    matrix = (lines >= np.floor(edges[:-1])) & (lines < np.ceil(edges[1:]))
    return matrix / matrix.sum(1, keepdims=True)


def resize_matrix(sources, results, _, mode="nearest", align_corners=0):
    centre = 0.5 if mode in ("linear", "nearest_exact") else 0
    at, lines = (np.arange(results) + centre) * sources / results, np.arange(sources)
    if mode.startswith("linear"):
        at = np.linspace(0, sources - 1, results) if align_corners else at - centre
        return np.array([np.interp(at, lines, unit) for unit in np.eye(sources)]).T
    return np.floor(np.linspace(0, sources - 1, results) + 0.5 if align_corners else at)[:, None] == lines


def linear(matrix_of, is_gradient=False):
    def definition(x, format="nchw", size=0, **attributes):
        x = as_planes(x, format)
        sides = zip(x.shape[-2:], repeated(size), (0, 1))
        if is_gradient:
            down, across = (matrix_of(wanted, given, axis, **attributes).T for given, wanted, axis in sides)
        else:
            down, across = (matrix_of(*side, **attributes) for side in sides)
        return as_stored(down @ x @ across.T, format)

    return definition


RESIZES = (
    "1x18x5x7 f16 size=10:14",
    "2x9x6x20 f32 size=5:13 mode=linear format=nhwc",
    "1x3x7x6 f32 size=12:4 mode=linear align_corners=1",
    "1x3x7x6 f16 size=12:4 align_corners=1",
    "1x1x7x6x16 bf16 size=3:17 mode=nearest_exact format=nc1hwc0",
    "1x1x1x4 f32 size=3:9 mode=linear_asymmetric",
)
ADAPTIVE = ("1x20x13x10 f16 size=6:4", "2x3x4x72 f32 size=7:6 format=nhwc", "1x1x5x5 bf16 size=1")

op("avg_pool", "2x9x12x20 f16 kernel=3 stride=2 pads=1 ceil_mode=1 format=nhwc",
   "1x17x7x7 f32 kernel=3 stride=1 pads=1 count_include_pad=0", "1x1x7x7x16 bf16 kernel=7 format=nc1hwc0")(linear(average_matrix))
op("avg_pool_grad", "1x5x5x7 f32 size=9:12 kernel=3 stride=2 pads=1 ceil_mode=1",
   "1x3x3x9 f16 size=10:9 kernel=2 stride=3 format=nhwc")(linear(average_matrix, True))
op("adaptive_avg_pool", *ADAPTIVE)(linear(adaptive_matrix))
op("adaptive_avg_pool_grad", *ADAPTIVE)(linear(adaptive_matrix, True))
op("resize", *RESIZES)(linear(resize_matrix))
# The first two are exported. They have no spare lanes, which `check` may report as DEAD_WRITE.
op("resize_grad", "1x16x8x16 f16 size=4:8", "2x9x13x16 f32 size=5:6 mode=linear format=nhwc", *RESIZES)(linear(resize_matrix, True))

main()
