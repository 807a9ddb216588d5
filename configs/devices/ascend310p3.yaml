# No timing of this chip is published: every cost is the 910B's.
name: ascend310p3
description: Ascend 310P3 (Atlas 300I inference)
extends: ascend910b1
generation: v200
saturate: true

cores: {documented: 8}
clock_mhz: {documented: 1060}
ub_bytes: {documented: 262144}
memory:
  documented: {l2_bytes: 16777216}
  # The configured 17 and 114 bytes a cycle, times 8 cores.
  assumed: {tb_per_s: 0.144, l2_tb_per_s: 0.97}
