name: ascend910b3
description: Ascend 910B3 (Atlas A2 training)
# Of task times, on the published kernels of the 910B chips together (docs/accuracy.md).
error_percent: {mean: 2.9, worst: 14.5}
extends: ascend910b2

cores: {documented: 40}
