kernel: op_kernel/add_custom.cpp
entry: add_custom
constants: {n: 1048576}
defines: {BUFFER_NUM: buffers}
arguments:
  - {name: x, role: input, dtype: f16, shape: [n]}
  - {name: y, role: input, dtype: f16, shape: [n]}
  - {name: z, role: output, dtype: f16, shape: [n]}
  - {name: workspace, role: workspace, bytes: 0}
  - {name: tiling, role: tiling}
knobs:
  cores: [8, 16, 24, 32, 48]
  tile: {from: 128, to: 16384, step: 128}
  buffers: [1, 2]
restrictions:
  - 3 * buffers * tile * 2 <= ub_bytes
  - cores <= max_cores
block_dim: cores
tiling: {totalLength: n, tileLength: tile}
baseline: {cores: 8, tile: 128, buffers: 1}
