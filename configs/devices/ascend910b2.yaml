name: ascend910b2
description: Ascend 910B2 (Atlas A2 training)
# Of task times, on the published kernels of the 910B chips together (docs/accuracy.md).
error_percent: {mean: 2.9, worst: 14.5}
extends: ascend910b1

clock_mhz: {documented: 1800}
memory:
  assumed: {tb_per_s: 1.47, l2_tb_per_s: 6.0}
