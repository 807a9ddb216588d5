name: ascend910b2
description: Ascend 910B2 (Atlas A2 training)
extends: ascend910b1

clock_mhz: {documented: 1800}
memory:
  assumed: {tb_per_s: 1.47, l2_tb_per_s: 6.0}
