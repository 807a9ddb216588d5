import numpy as np
from harness import main, op

USUAL = ("7x129 f32", "1 f32")
AHEAD = "301 f32 nesterov=1"
LISTS = ("3:9x83:259:1:1100 f32", "1:700 f32")


def moments(m, v, grad, beta1, beta2):
    return m + (1 - beta1) * (grad - m), v + (1 - beta2) * (grad**2 - v)


@op("adam", *USUAL, AHEAD)
def adam(var, m, v, power1, power2, lr, beta1, beta2, epsilon, grad, nesterov=0):
    m, v = moments(m, v, grad, beta1, beta2)
    way = m * beta1 + (1 - beta1) * grad if nesterov else m
    return {"out": var - lr * np.sqrt(1 - power2) / (1 - power1) * way / (epsilon + np.sqrt(v)), "m_out": m, "v_out": v}


@op("adam_w", *USUAL, "301 f16")
def adam_w(var, m, v, power1, power2, lr, decay, beta1, beta2, epsilon, grad):
    m, v = moments(m, v, grad, beta1, beta2)
    step = m / (1 - power1 * beta1) / (np.sqrt(v / (1 - power2 * beta2)) + epsilon)
    return {"out": var - lr * (step + decay * var), "m_out": m, "v_out": v}


@op("adam_w_v2", *USUAL, "70:70:70:70 f32:f32:f32:bf16 amsgrad=1 lr=0.5 beta2=0.6")
def adam_w_v2(var, m, v, grad, step, most=0, amsgrad=0, lr=1e-3, beta2=0.999):
    m, v = moments(m, v, grad, 0.9, beta2)
    most = np.maximum(most, v) if amsgrad else v
    way = m / (1 - 0.9 ** (step + 1)) / (np.sqrt(most / (1 - beta2 ** (step + 1))) + 1e-8)
    return {"out": var - lr * (way + 0.01 * var), "m_out": m, "v_out": v, "max_v_out": most}


@op("adam_apply_one_with_decay", *USUAL)
def adam_with_decay(grad, v, m, var, lr, beta1, rest1, beta2, rest2, decay, epsilon):
    m, v = beta1 * m + rest1 * grad, beta2 * v + rest2 * grad**2
    return {"out": v, "m_out": m, "var_out": var - lr * (m / (np.sqrt(v) + epsilon) + decay * var)}


op("adam_apply_one", *USUAL)(lambda *inputs: adam_with_decay(*inputs[:-1], 0, inputs[-1]))


@op("lamb_update", *USUAL)
def lamb_update(grad, v, m, var, beta1, rest1, beta2, rest2, epsilon, steps, decays, decay):
    m, v = beta1 * m + rest1 * grad, beta2 * v + rest2 * grad**2
    way = m / (1 - beta1**steps) / (np.sqrt(v / (1 - beta2**steps)) + epsilon)
    return {"out": way + decays * decay * var, "v_out": v, "m_out": m}


op("lamb_apply", *USUAL)(lambda var, update, lr, update_norm, var_norm: var - lr * update * var_norm / update_norm)
op("gradient_descent", *USUAL)(lambda var, lr, grad: var - lr * grad)


@op("momentum", *USUAL, AHEAD)
@op("scaled_momentum", *USUAL, AHEAD)
def with_momentum(var, accum, lr, grad, momentum, scale=1, nesterov=0):
    accum = accum * momentum + grad * scale
    return {"out": var - lr * (grad * scale + momentum * accum if nesterov else accum), "accum_out": accum}


@op("keras_momentum", *USUAL, AHEAD)
def keras_momentum(var, accum, lr, grad, momentum, nesterov=0):
    accum = momentum * accum - lr * grad
    return {"out": var + (momentum * accum - lr * grad if nesterov else accum), "accum_out": accum}


@op("sgd", *USUAL, AHEAD, "301 f32 dampening=0.3 weight_decay=0.2")
def sgd(var, grad, lr, accum, momentum, is_first, nesterov=0, dampening=0, weight_decay=0):
    grad = grad + weight_decay * var
    accum = accum * momentum + grad - grad * (1 - is_first) * dampening
    way = grad + momentum * accum if nesterov else accum
    return {"out": var - lr * way, "accum_out": accum, "is_first_out": 0 * var}


@op("rms_prop", *USUAL)
def rms_prop(var, ms, mom, lr, rho, momentum, epsilon, grad):
    ms = rho * ms + (1 - rho) * grad**2
    mom = momentum * mom + lr * grad / np.sqrt(ms + epsilon)
    return {"out": var - mom, "ms_out": ms, "mom_out": mom}


@op("adagrad", *USUAL)
def adagrad(var, accum, lr, grad):
    return {"out": var - lr * grad / np.sqrt(accum + grad**2), "accum_out": accum + grad**2}


def foreach(name, lists, of_member, *more):
    """The inputs are the members of each list in turn, and then any scalars."""

    @op("foreach_" + name, *LISTS, *more)
    def _(*inputs):
        has_scalars = "scalar" in name or name in ("add_list", "sub_list")
        members = (len(inputs) - has_scalars) // lists
        results = {}
        for i in range(members):
            own = list(inputs[i : lists * members : members])
            if has_scalars:
                own.append(np.broadcast_to(inputs[-1], members)[i])
            results[f"y_{i}" if i else "out"] = of_member(*own)
        return results


foreach("add_list", 2, lambda a, b, alpha: a + alpha * b, "5:300 bf16")
foreach("sub_list", 2, lambda a, b, alpha: a - alpha * b)
foreach("mul_list", 2, np.multiply)
foreach("div_list", 2, np.divide)
foreach("maximum_list", 2, np.maximum)
foreach("lerp_scalar", 2, lambda a, b, weight: a + weight * (b - a))
foreach("sqrt", 1, np.sqrt)
foreach("reciprocal", 1, np.reciprocal)
foreach("neg", 1, np.negative)
foreach("copy", 1, np.copy)
foreach("zero", 1, np.zeros_like)
foreach("norm", 1, lambda x: np.linalg.norm(x.ravel()), "3:9001 f16")
for form in ("_scalar", "_scalar_list"):
    for verb, function in (("add", np.add), ("sub", np.subtract), ("mul", np.multiply), ("div", np.divide)):
        foreach(verb + form, 1, function)
    foreach("addcmul" + form, 3, lambda x, a, b, scalar: x + scalar * a * b)
    foreach("addcdiv" + form, 3, lambda x, a, b, scalar: x + scalar * a / b)

main()
