# Timings that others measured on silicon. sample_kernels.asc.h and rmsnorm_kernels.asc.h hold the
# programs, and docs/accuracy.md names the sources.
families:
  bank: {device: 910B2, judge: [ticks_50mhz]}
  add: {device: 910B1, judge: [task_us, vec_us]}
  nd2nz: {device: 910B1, judge: [task_us, vec_us]}
  copy: {device: 910B1, judge: [task_us]}
  reduce_small: {device: 910B2, judge: [order]}
  rmsnorm: {device: 910B4, judge: [task_us, vec_us]}
cases:
  - {id: bank_clear, family: bank, cores: 1, src0_addr_bytes: 0, src1_addr_bytes: 65792,
     dst_addr_bytes: 131072, measured: {ticks_50mhz: 2390}}
  - {id: bank_sources_same_bank, family: bank, cores: 1, src0_addr_bytes: 0, src1_addr_bytes: 16384,
     dst_addr_bytes: 65536, measured: {ticks_50mhz: 4167}}
  - {id: bank_dst_in_phase, family: bank, cores: 1, src0_addr_bytes: 0, src1_addr_bytes: 65792,
     dst_addr_bytes: 16384, measured: {ticks_50mhz: 2389}}
  - {id: bank_dst_one_block_off, family: bank, cores: 1, src0_addr_bytes: 0, src1_addr_bytes: 65792,
     dst_addr_bytes: 16416, measured: {ticks_50mhz: 3751}}
  - {id: bank_broadcast_in_step, family: bank, cores: 1, src0_addr_bytes: 0, src1_addr_bytes: 65792,
     dst_addr_bytes: 65792, src0_block_stride: 0, src0_repeat_stride: 8, measured: {
       ticks_50mhz: 2389}}
  - {id: add_scalar_loop, family: add, cores: 1, compute: scalar, tile_elements: 4096,
     xyz_addr_bytes: [[0, 32768, 65536]], l2: normal, measured: {task_us: 1239689.1}}
  - {id: add_one_core, family: add, cores: 1, compute: vector, tile_elements: 4096,
     xyz_addr_bytes: [[0, 32768, 65536]], l2: normal, measured: {task_us: 6909.6, vec_us: 761.65}}
  - {id: add_small_tiles, family: add, cores: 48, compute: vector, tile_elements: 4096,
     xyz_addr_bytes: [[0, 32768, 65536]], l2: normal, measured: {task_us: 306.58, vec_us: 15.885}}
  - {id: add_double_buffer, family: add, cores: 48, compute: vector, tile_elements: 16384,
     xyz_addr_bytes: [[0, 32768, 65536], [98304, 131072, 163840]], l2: normal, measured: {
       task_us: 264.02, vec_us: 12.846}}
  - {id: add_bypass_staggered, family: add, cores: 48, compute: vector, tile_elements: 16256,
     xyz_addr_bytes: [[0, 32512, 131072], [65536, 98048, 163584]], l2: bypass_reads,
     measured: {task_us: 184.52, vec_us: 6.954}}
  - {id: nd2nz_stride_144, family: nd2nz, cores: 48, dst_block_stride: 144, src_dst_addr_bytes: [
       [0, 73728], [36864, 110592]], measured: {task_us: 151.42, vec_us: 47.79}}
  - {id: copy_one_short_burst, family: copy, cores: 48, rows: 12288, cols: 12288, tile_rows: 1,
     tile_cols: 64, split: rows, column_slices: 1, passes: 1, l2: normal, measured: {
       task_us: 564.84}}
  - {id: copy_long_bursts, family: copy, cores: 48, rows: 12288, cols: 12288, tile_rows: 64,
     tile_cols: 1024, split: rows, column_slices: 1, passes: 1, l2: normal, measured: {
       task_us: 215.82}}
  - {id: copy_reread_slices, family: copy, cores: 48, rows: 12288, cols: 12288, tile_rows: 64,
     tile_cols: 1024, split: rows, column_slices: 4, passes: 4, l2: normal, measured: {
       task_us: 365.74}}
  - {id: copy_same_address, family: copy, cores: 48, rows: 6144, cols: 512, tile_rows: 128,
     tile_cols: 64, split: same_order, column_slices: 1, passes: 1, l2: bypass_reads,
     measured: {task_us: 539.42}}
  - {id: copy_rotated_address, family: copy, cores: 48, rows: 6144, cols: 512, tile_rows: 128,
     tile_cols: 64, split: rotated, column_slices: 1, passes: 1, l2: bypass_reads,
     measured: {task_us: 328.88}}
  - {id: reduce_repeat_repeat, family: reduce_small, cores: 1, steps: [[repeat_sum,
         256], [repeat_sum, 4]], measured: {loop_us: 13.0}}
  - {id: reduce_block_block_block, family: reduce_small, cores: 1, steps: [[block_sum,
         256], [block_sum, 32], [block_sum, 4]], measured: {loop_us: 13.94}}
  - {id: reduce_block_repeat, family: reduce_small, cores: 1, steps: [[block_sum, 256],
       [repeat_sum, 32]], measured: {loop_us: 8.44}}
  - {id: rmsnorm_row_serial, family: rmsnorm, cores: 40, rows_per_core: '7 on 36 cores,
       4 on one, none on three', addr_bytes: {x: [0, 2048], res: [4096, 6144], y: [
         8192, 10240], sum: [12288, 14336], w16: 16384, w: 18432, r: 22528, sq: 26624,
       total: 30720}, measured: {task_us: 15.01, vec_us: 2.72}}
  - {id: rmsnorm_chunk, family: rmsnorm, cores: 40, rows_per_core: '7 on 16 cores, 6
       on 24', addr_bytes: {x: 0, res: 16384, r: 32768, sq: 65536, w: 98304, total: 102400,
       w16: 104448, sum: 106496, y: 122880}, measured: {task_us: 7.6, vec_us: 1.56}}
