name: ascend910b4
description: Ascend 910B4 (Atlas A2 inference)
# Of task times, on the published kernels of the 910B chips together (docs/accuracy.md).
error_percent: {mean: 2.9, worst: 14.5}
extends: ascend910b3

clock_mhz: {documented: 1500}
launch:
  measured: {fixed_us: 0.58, per_core_us: 0.042, framework_us: 1.8}
memory:
  documented: {l2_bytes: 100663296}
  # It has half the memory of the other parts, so we guess half the bandwidth.
  assumed: {tb_per_s: 0.735}
