# Roles, types, shapes and values are guesses from the names. Check each, and replace every null.
kernel: "k.asc"
entry: k
constants: {n: 1048576}
arguments:
  - {name: "x", role: input, dtype: f32, shape: [n]}
  - {name: "out", role: output, dtype: f32, shape: [n]}
  - {name: "blockLen", role: scalar, value: n // cores}
knobs:
  cores: [1, 2, 4, 8, 16, 32]
block_dim: cores
baseline: {cores: 8}
