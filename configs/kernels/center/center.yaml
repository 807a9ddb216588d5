kernel: center.asc
entry: center
constants: {n: 786432}
arguments:
  - {name: x, role: input, dtype: f32, shape: [n]}
  - {name: y, role: output, dtype: f32, shape: [n]}
  - {name: workspace, role: workspace, bytes: 32 * cores}
  - {name: share, role: scalar, value: n // cores}
  - {name: tile, role: scalar, value: tile}
  - {name: reciprocal, role: scalar, value: 1.0 / n}
knobs:
  cores: [8, 12, 16, 24, 32, 48]
  tile: {from: 256, to: 8192, factor: 2}
restrictions: ["n % (cores * tile) == 0", "cores <= max_cores"]
block_dim: cores
stack_bytes: 4 * tile
baseline: {cores: 8, tile: 256}
