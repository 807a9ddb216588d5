# The 950PR_9589, on which the vendor times its samples. Other parts have 56 or 72 cores.
# What is not named here is the 910B's, and so only assumed for this chip.
name: ascend950pr
description: Ascend 950PR
extends: ascend910b1
generation: v350
saturate: false

cores: {documented: 64}
clock_mhz: {documented: 1650}
# The 8 KiB above it are reserved for spilled registers and for the vendor's library.
ub_bytes: {documented: 253952}
memory:
  documented: {l2_bytes: 134217728, tb_per_s: 1.6, l2_tb_per_s: 5}
