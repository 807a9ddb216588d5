kernel: row_sum.cpp
entry: row_sum
constants: {rows: 203, length: 10007}
arguments:
  - {name: x, role: input, dtype: f32, shape: [rows, length]}
  - {name: sums, role: output, dtype: f32, shape: [rows]}
  - {name: tiling, role: tiling}
knobs:
  cores: [8, 16, 24, 32, 41, 48]
  tile: {from: 256, to: 8192, factor: 2}
  buffers: [1, 2, 3]
restrictions: ["cores <= max_cores"]
block_dim: cores
stack_bytes: 4 * tile
tiling: {rows: rows, length: length, tile: tile, buffers: buffers}
baseline: {cores: 8, tile: 256, buffers: 1}
