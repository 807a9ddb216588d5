# The 950DT_9582. Its cores are the 950PR's, and its memory is faster.
name: ascend950dt
description: Ascend 950DT
extends: ascend950pr

# The 950PR's rate, scaled by the configured 40 and 16 bytes a cycle for each core.
memory:
  assumed: {tb_per_s: 4}
