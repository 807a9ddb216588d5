extends: ascend910b1
name: small-chip
description: A 910B1 with two cores
cores: {documented: 2}
clock_mhz: 1500
