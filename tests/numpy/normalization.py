from harness import main, op


@op("rms_norm_grad", "300x128", "3x9001", "1x1", "37x83 f32", budget="12KiB")
def rms_norm_grad(dy, x, rstd, gamma):
    dx = rstd * dy * gamma - x * rstd**3 * (dy * gamma * x).mean(-1, keepdims=True)
    return {"out": dx, "dgamma": (dy * x * rstd).sum(0)}


main()
