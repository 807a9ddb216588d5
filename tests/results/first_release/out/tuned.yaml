format_version: 1
tool_version: "0.1.0"
results:
  - problem:
      op: "reshape"
      shape: "4x6"
      dtype: "f16"
      attrs: {to: "24"}
      scope: "operator"
      l2: "cold"
      count: 2
    device: "mali-g710"
    stack_budget: null
    best:
      knobs: {schedule: "runs", lws: "64x1x1", vector: 2, unroll: 1}
      tiling: {kernel: "runs", launches: 1, gws: "64x1x1", lws: "64x1x1"}
      drop_in: false
      block_dim: 1
      tiling_key: 0
      workspace_bytes: 0
      stack_bytes: 0
      ub_bytes: 0
      kernel_hash: "8be1c83994513e47"
      time_us: 20.4
      cycles: 339
      pipes: {load_store: 0, memory: 4, arithmetic: 1, latency: 339, group_start: 2}
      bottleneck: "latency"
      occupancy: 0.0045
      lane_use: 1.0
      verified: "full"
      max_error: 0.0
      faults: []
      warnings: []
      speedup: 1.0
    best_drop_in:
      knobs: {schedule: "acl", lws: "auto", vector: 1, rows: 1}
      tiling: {n0: 1, m0: 1, partial_n0: 0, kernel: "acl_reshape", launches: 1, gws: "24x1x1", lws: "auto"}
      drop_in: true
      block_dim: 1
      tiling_key: 0
      workspace_bytes: 0
      stack_bytes: 0
      ub_bytes: 0
      kernel_hash: "8be1c83994513e47"
      time_us: 20.4
      cycles: 339
      pipes: {load_store: 1, memory: 4, arithmetic: 5, latency: 339, group_start: 2}
      bottleneck: "latency"
      occupancy: 0.0022
      lane_use: 0.75
      verified: "full"
      max_error: 0.0
      faults: []
      warnings: []
      speedup: 1.0
  - problem:
      op: "mean"
      shape: "8x64"
      dtype: "f32"
      attrs: {axes: "-1", keepdims: 0, acc_dtype: "f32", reuse_source: 0}
      scope: "operator"
      l2: "cold"
      count: 3
    device: "small-chip"
    stack_budget: 16384
    best:
      knobs: {schedule: "batch", cores: 1, tile: 512, buffers: 1}
      tiling: {rows: 8, length: 64, items_per_core: 8, parts: 1, part_elements: 64, tile_rows: 8, tile_elements: 512, input_slots: 1, flush_rows: 8}
      drop_in: false
      block_dim: 1
      tiling_key: 0
      workspace_bytes: 0
      stack_bytes: 768
      ub_bytes: 3008
      kernel_hash: "a0582eb3dbed8166"
      time_us: 1.1233
      cycles: 752
      pipes: {vec: 85, scalar: 63, mte2: 471, mte3: 171}
      bottleneck: "mte2"
      verified: "full"
      max_error: 7.07881599964794e-08
      faults: []
      warnings: []
      speedup: 1.1567
      stalls: {bank_conflict: 0, barrier: 48, scalar_wait: 12, transfer_latency: 630, bandwidth: 48, other_cores: 0}
      instructions: {vector: 3, transfers: 2, vector_barriers: 2, scalar_reads: 0}
      ub_map:
        - {name: "folds", address: 0, bytes: 768}
        - {name: "sums", address: 768, bytes: 64}
        - {name: "y (2 buffers)", address: 832, bytes: 128}
        - {name: "x", address: 960, bytes: 2048}
    best_drop_in:
      knobs: {schedule: "api", cores: 1, tile: 512, buffers: 1}
      tiling: {outter: 8, inner: 64, "n": 64, rows_per_core: 8, temp_bytes: 0}
      drop_in: true
      block_dim: 1
      tiling_key: 3
      workspace_bytes: 0
      stack_bytes: 0
      ub_bytes: 2112
      kernel_hash: "a0582eb3dbed8166"
      time_us: 1.1427
      cycles: 781
      pipes: {vec: 114, scalar: 123, mte2: 471, mte3: 171}
      bottleneck: "mte2"
      verified: "full"
      max_error: 7.07881599964794e-08
      faults: []
      warnings: []
      speedup: 1.1371
      stalls: {bank_conflict: 0, barrier: 32, scalar_wait: 12, transfer_latency: 630, bandwidth: 48, other_cores: 0}
      instructions: {vector: 9, transfers: 2, vector_barriers: 1, scalar_reads: 0}
      ub_map:
        - {name: "y (2 buffers)", address: 0, bytes: 64}
        - {name: "x", address: 64, bytes: 2048}
  - problem:
      op: "groupnorm"
      shape: "1x8x16"
      dtype: "f16"
      attrs: {groups: 2, eps: 1.0e-05, reuse_source: 0}
      scope: "operator"
      l2: "cold"
      count: 1
    device: "small-chip"
    stack_budget: null
    best:
      knobs: {schedule: "batch", cores: 1, tile: 128, buffers: 1, round_groups: 2, mask: 64, bypass_l2: 0}
      tiling: {groups: 2, channels_per_group: 4, channel_elements: 16, items_per_core: 2, parts: 1, part_elements: 0, tile_elements: 128, round_groups: 2, input_slots: 1, output_slots: 1, resident_tiles: 0, fold_depth: 0, reduce_mask: 64, apply: 0, window_channels: 8, bypass_l2: 0, relays: 0}
      drop_in: false
      block_dim: 1
      tiling_key: 1
      workspace_bytes: 0
      stack_bytes: 3392
      ub_bytes: 66048
      kernel_hash: "70ee6f8da2790f85"
      time_us: 1.6527
      cycles: 1546
      pipes: {vec: 609, scalar: 422, mte2: 513, mte3: 613}
      bottleneck: "mte3"
      verified: "full"
      max_error: 0.0003189406049488994
      faults: []
      warnings:
        - "stores end inside a 32 B block (2 on the slowest core); each is assumed to cost 200 cycles more"
      speedup: 1.0202
      stalls: {bank_conflict: 11, barrier: 418, scalar_wait: 93, transfer_latency: 0, bandwidth: 884, other_cores: 0}
      instructions: {vector: 32, transfers: 6, vector_barriers: 19, scalar_reads: 0}
      ub_map:
        - {name: "work 0", address: 0, bytes: 512}
        - {name: "work 1", address: 512, bytes: 512}
        - {name: "totals", address: 1024, bytes: 704}
        - {name: "scale table", address: 1728, bytes: 768}
        - {name: "shift table", address: 2496, bytes: 768}
        - {name: "gamma f32", address: 3264, bytes: 64}
        - {name: "beta f32", address: 3328, bytes: 64}
        - {name: "gamma", address: 3392, bytes: 32}
        - {name: "beta", address: 3424, bytes: 32}
        - {name: "statistics", address: 3456, bytes: 64}
        - {name: "x", address: 65536, bytes: 256}
        - {name: "y", address: 65792, bytes: 256}
    best_drop_in:
      knobs: {schedule: "stock_operator", cores: 2, tile: 8192, buffers: 2}
      tiling: {groups: 2, channels_per_group: 4, channel_elements: 16, items_per_core: 1, parts: 1, part_elements: 0, tile_elements: 8192, round_groups: 0, input_slots: 2, output_slots: 2, resident_tiles: 0, fold_depth: 0, reduce_mask: 0, apply: 0, window_channels: 8, bypass_l2: 0, relays: 0}
      drop_in: true
      block_dim: 2
      tiling_key: 5
      workspace_bytes: 0
      stack_bytes: 98496
      ub_bytes: 164864
      kernel_hash: "70ee6f8da2790f85"
      time_us: 1.686
      cycles: 1533
      pipes: {vec: 420, scalar: 685, mte2: 513, mte3: 613}
      bottleneck: "scalar"
      verified: "full"
      max_error: 0.0003189406049488994
      faults: []
      warnings:
        - "stores end inside a 32 B block (2 on the slowest core); each is assumed to cost 200 cycles more"
      speedup: 1.0
      stalls: {bank_conflict: 0, barrier: 157, scalar_wait: 650, transfer_latency: 0, bandwidth: 667, other_cores: 0}
      instructions: {vector: 17, transfers: 6, vector_barriers: 7, scalar_reads: 10}
      ub_map:
        - {name: "work 0", address: 0, bytes: 32768}
        - {name: "work 1", address: 32768, bytes: 32768}
        - {name: "work 2", address: 65536, bytes: 32768}
        - {name: "totals", address: 98304, bytes: 64}
        - {name: "gamma f32", address: 98368, bytes: 64}
        - {name: "beta f32", address: 98432, bytes: 64}
        - {name: "gamma", address: 98496, bytes: 32}
        - {name: "beta", address: 98528, bytes: 32}
        - {name: "statistics", address: 98560, bytes: 768}
        - {name: "x (2 buffers)", address: 99328, bytes: 32768}
        - {name: "y (2 buffers)", address: 132096, bytes: 32768}
device:
  name: "small-chip"
  description: "A 910B1 with two cores"
  generation: "v220"
  saturate: false
  cores: 2
  clock_mhz: 1500.0
  ub_bytes: 196608
  calibrated: false
  error_percent: null
  accuracy: "Times are estimates, and small-chip is uncalibrated: no measurement checks them."
  constants:
    cores: {value: 2, basis: "documented"}
    clock_mhz: {value: 1500, basis: "assumed"}
    ub_bytes: {value: 196608, basis: "documented"}
    "launch.fixed_us": {value: 0.58, basis: "assumed"}
    "launch.per_core_us": {value: 0.042, basis: "assumed"}
    "launch.framework_us": {value: 1.8, basis: "assumed"}
    "memory.tb_per_s": {value: 1.47, basis: "measured"}
    "memory.l2_tb_per_s": {value: 6, basis: "measured"}
    "memory.l2_bytes": {value: 201326592, basis: "documented"}
    "memory.line_bytes": {value: 512, basis: "documented"}
    "load.least_cycles": {value: 21, basis: "measured"}
    "load.bytes_per_cycle": {value: 128, basis: "measured"}
    "load.hit_cycles": {value: 215, basis: "measured"}
    "load.miss_ns": {value: 300, basis: "measured"}
    "load.requests_in_flight": {value: 45, basis: "measured"}
    "load.same_address_slowdown": {value: 0.0136, basis: "measured"}
    "load.aligned_bytes": {value: 128, basis: "assumed"}
    "load.unaligned_efficiency": {value: 0.7, basis: "assumed"}
    "store.least_cycles": {value: 21, basis: "measured"}
    "store.bytes_per_cycle": {value: 95, basis: "measured"}
    "store.sustained_bytes_per_cycle": {value: 64, basis: "measured"}
    "store.latency_cycles": {value: 150, basis: "measured"}
    "store.partial_block_cycles": {value: 200, basis: "assumed"}
    "store.atomic_factor": {value: 2, basis: "assumed"}
    "scalar.static_call_cycles": {value: 2, basis: "measured"}
    "scalar.read_cycles": {value: 11, basis: "measured"}
    "scalar.write_cycles": {value: 12, basis: "measured"}
    "scalar.call_cycles": {value: 10, basis: "assumed"}
    "scalar.sync_cycles": {value: 1, basis: "assumed"}
    "scalar.queue_cycles": {value: 15, basis: "assumed"}
    "scalar.first_read_cycles": {value: 34, basis: "assumed"}
    "scalar.sqrt_cycles": {value: 34, basis: "assumed"}
    "sync.flag_cycles": {value: 5, basis: "assumed"}
    "sync.flag_to_scalar_cycles": {value: 20, basis: "assumed"}
    "sync.all_cores_us": {value: 2, basis: "assumed"}
    "vector.least_cycles": {value: 3, basis: "measured"}
    "vector.write_delay_cycles": {value: 15, basis: "measured"}
    "vector.gather_extra_cycles": {value: 3, basis: "measured"}
    "vector.ragged_compare_cycles": {value: 5, basis: "measured"}
    "vector.add.repeat_32": {value: 1, basis: "measured"}
    "vector.add.repeat_16": {value: 1, basis: "measured"}
    "vector.add.drain_32": {value: 22, basis: "measured"}
    "vector.add.drain_16": {value: 22, basis: "measured"}
    "vector.mul.repeat_32": {value: 1, basis: "measured"}
    "vector.mul.repeat_16": {value: 1, basis: "measured"}
    "vector.mul.drain_32": {value: 23, basis: "measured"}
    "vector.mul.drain_16": {value: 23, basis: "measured"}
    "vector.simple.repeat_32": {value: 1, basis: "measured"}
    "vector.simple.repeat_16": {value: 1, basis: "measured"}
    "vector.simple.drain_32": {value: 20, basis: "measured"}
    "vector.simple.drain_16": {value: 20, basis: "measured"}
    "vector.cast.repeat_32": {value: 1, basis: "measured"}
    "vector.cast.repeat_16": {value: 1, basis: "measured"}
    "vector.cast.drain_32": {value: 20, basis: "measured"}
    "vector.cast.drain_16": {value: 20, basis: "measured"}
    "vector.reciprocal.repeat_32": {value: 1, basis: "measured"}
    "vector.reciprocal.repeat_16": {value: 1, basis: "measured"}
    "vector.reciprocal.drain_32": {value: 21, basis: "measured"}
    "vector.reciprocal.drain_16": {value: 21, basis: "measured"}
    "vector.duplicate.repeat_32": {value: 1, basis: "measured"}
    "vector.duplicate.repeat_16": {value: 1, basis: "measured"}
    "vector.duplicate.drain_32": {value: 17, basis: "measured"}
    "vector.duplicate.drain_16": {value: 17, basis: "measured"}
    "vector.bitwise.repeat_32": {value: 1, basis: "measured"}
    "vector.bitwise.repeat_16": {value: 1, basis: "measured"}
    "vector.bitwise.drain_32": {value: 17, basis: "measured"}
    "vector.bitwise.drain_16": {value: 17, basis: "measured"}
    "vector.move.repeat_32": {value: 1, basis: "measured"}
    "vector.move.repeat_16": {value: 1, basis: "measured"}
    "vector.move.drain_32": {value: 13, basis: "measured"}
    "vector.move.drain_16": {value: 13, basis: "measured"}
    "vector.compare.repeat_32": {value: 1, basis: "measured"}
    "vector.compare.repeat_16": {value: 1, basis: "measured"}
    "vector.compare.drain_32": {value: 22, basis: "measured"}
    "vector.compare.drain_16": {value: 22, basis: "measured"}
    "vector.select.repeat_32": {value: 1, basis: "measured"}
    "vector.select.repeat_16": {value: 1, basis: "measured"}
    "vector.select.drain_32": {value: 45, basis: "measured"}
    "vector.select.drain_16": {value: 45, basis: "measured"}
    "vector.exp.repeat_32": {value: 2, basis: "measured"}
    "vector.exp.repeat_16": {value: 4, basis: "measured"}
    "vector.exp.drain_32": {value: 28, basis: "measured"}
    "vector.exp.drain_16": {value: 28, basis: "measured"}
    "vector.sqrt.repeat_32": {value: 2, basis: "measured"}
    "vector.sqrt.repeat_16": {value: 4, basis: "measured"}
    "vector.sqrt.drain_32": {value: 29, basis: "measured"}
    "vector.sqrt.drain_16": {value: 29, basis: "measured"}
    "vector.ln.repeat_32": {value: 2, basis: "measured"}
    "vector.ln.repeat_16": {value: 4, basis: "measured"}
    "vector.ln.drain_32": {value: 30, basis: "measured"}
    "vector.ln.drain_16": {value: 30, basis: "measured"}
    "vector.div.repeat_32": {value: 2, basis: "measured"}
    "vector.div.repeat_16": {value: 4, basis: "measured"}
    "vector.div.drain_32": {value: 29, basis: "measured"}
    "vector.div.drain_16": {value: 29, basis: "measured"}
    "vector.mul_add.repeat_32": {value: 2, basis: "measured"}
    "vector.mul_add.repeat_16": {value: 2, basis: "measured"}
    "vector.repeat_sum.repeat_32": {value: 7, basis: "measured"}
    "vector.repeat_sum.repeat_16": {value: 7, basis: "measured"}
    "vector.repeat_sum.drain_32": {value: 32, basis: "measured"}
    "vector.repeat_sum.drain_16": {value: 35, basis: "measured"}
    "vector.repeat_max.repeat_32": {value: 7, basis: "measured"}
    "vector.repeat_max.repeat_16": {value: 7, basis: "measured"}
    "vector.repeat_max.drain_32": {value: 20, basis: "measured"}
    "vector.repeat_max.drain_16": {value: 20, basis: "measured"}
    "vector.block_sum.repeat_32": {value: 1, basis: "measured"}
    "vector.block_sum.repeat_16": {value: 7, basis: "measured"}
    "vector.block_max.repeat_32": {value: 1, basis: "measured"}
    "vector.block_max.repeat_16": {value: 7, basis: "measured"}
    "vector.block_max.drain_32": {value: 17, basis: "measured"}
    "vector.block_max.drain_16": {value: 17, basis: "measured"}
    "vector.pair_sum.repeat_32": {value: 1, basis: "measured"}
    "vector.pair_sum.repeat_16": {value: 1, basis: "measured"}
    "vector.pair_sum.drain_32": {value: 37, basis: "measured"}
    "vector.pair_sum.drain_16": {value: 37, basis: "measured"}
    "vector.gather.repeat_32": {value: 12, basis: "measured"}
    "vector.gather.repeat_16": {value: 24, basis: "measured"}
    "vector.gather.drain_32": {value: 15, basis: "measured"}
    "vector.gather.drain_16": {value: 15, basis: "measured"}
    "vector.mul_add.drain_32": {value: 23, basis: "assumed"}
    "vector.mul_add.drain_16": {value: 23, basis: "assumed"}
    "vector.block_sum.drain_32": {value: 24, basis: "assumed"}
    "vector.block_sum.drain_16": {value: 24, basis: "assumed"}
devices:
  - name: "small-chip"
    description: "A 910B1 with two cores"
    generation: "v220"
    saturate: false
    cores: 2
    clock_mhz: 1500.0
    ub_bytes: 196608
    calibrated: false
    error_percent: null
    accuracy: "Times are estimates, and small-chip is uncalibrated: no measurement checks them."
    constants:
      cores: {value: 2, basis: "documented"}
      clock_mhz: {value: 1500, basis: "assumed"}
      ub_bytes: {value: 196608, basis: "documented"}
      "launch.fixed_us": {value: 0.58, basis: "assumed"}
      "launch.per_core_us": {value: 0.042, basis: "assumed"}
      "launch.framework_us": {value: 1.8, basis: "assumed"}
      "memory.tb_per_s": {value: 1.47, basis: "measured"}
      "memory.l2_tb_per_s": {value: 6, basis: "measured"}
      "memory.l2_bytes": {value: 201326592, basis: "documented"}
      "memory.line_bytes": {value: 512, basis: "documented"}
      "load.least_cycles": {value: 21, basis: "measured"}
      "load.bytes_per_cycle": {value: 128, basis: "measured"}
      "load.hit_cycles": {value: 215, basis: "measured"}
      "load.miss_ns": {value: 300, basis: "measured"}
      "load.requests_in_flight": {value: 45, basis: "measured"}
      "load.same_address_slowdown": {value: 0.0136, basis: "measured"}
      "load.aligned_bytes": {value: 128, basis: "assumed"}
      "load.unaligned_efficiency": {value: 0.7, basis: "assumed"}
      "store.least_cycles": {value: 21, basis: "measured"}
      "store.bytes_per_cycle": {value: 95, basis: "measured"}
      "store.sustained_bytes_per_cycle": {value: 64, basis: "measured"}
      "store.latency_cycles": {value: 150, basis: "measured"}
      "store.partial_block_cycles": {value: 200, basis: "assumed"}
      "store.atomic_factor": {value: 2, basis: "assumed"}
      "scalar.static_call_cycles": {value: 2, basis: "measured"}
      "scalar.read_cycles": {value: 11, basis: "measured"}
      "scalar.write_cycles": {value: 12, basis: "measured"}
      "scalar.call_cycles": {value: 10, basis: "assumed"}
      "scalar.sync_cycles": {value: 1, basis: "assumed"}
      "scalar.queue_cycles": {value: 15, basis: "assumed"}
      "scalar.first_read_cycles": {value: 34, basis: "assumed"}
      "scalar.sqrt_cycles": {value: 34, basis: "assumed"}
      "sync.flag_cycles": {value: 5, basis: "assumed"}
      "sync.flag_to_scalar_cycles": {value: 20, basis: "assumed"}
      "sync.all_cores_us": {value: 2, basis: "assumed"}
      "vector.least_cycles": {value: 3, basis: "measured"}
      "vector.write_delay_cycles": {value: 15, basis: "measured"}
      "vector.gather_extra_cycles": {value: 3, basis: "measured"}
      "vector.ragged_compare_cycles": {value: 5, basis: "measured"}
      "vector.add.repeat_32": {value: 1, basis: "measured"}
      "vector.add.repeat_16": {value: 1, basis: "measured"}
      "vector.add.drain_32": {value: 22, basis: "measured"}
      "vector.add.drain_16": {value: 22, basis: "measured"}
      "vector.mul.repeat_32": {value: 1, basis: "measured"}
      "vector.mul.repeat_16": {value: 1, basis: "measured"}
      "vector.mul.drain_32": {value: 23, basis: "measured"}
      "vector.mul.drain_16": {value: 23, basis: "measured"}
      "vector.simple.repeat_32": {value: 1, basis: "measured"}
      "vector.simple.repeat_16": {value: 1, basis: "measured"}
      "vector.simple.drain_32": {value: 20, basis: "measured"}
      "vector.simple.drain_16": {value: 20, basis: "measured"}
      "vector.cast.repeat_32": {value: 1, basis: "measured"}
      "vector.cast.repeat_16": {value: 1, basis: "measured"}
      "vector.cast.drain_32": {value: 20, basis: "measured"}
      "vector.cast.drain_16": {value: 20, basis: "measured"}
      "vector.reciprocal.repeat_32": {value: 1, basis: "measured"}
      "vector.reciprocal.repeat_16": {value: 1, basis: "measured"}
      "vector.reciprocal.drain_32": {value: 21, basis: "measured"}
      "vector.reciprocal.drain_16": {value: 21, basis: "measured"}
      "vector.duplicate.repeat_32": {value: 1, basis: "measured"}
      "vector.duplicate.repeat_16": {value: 1, basis: "measured"}
      "vector.duplicate.drain_32": {value: 17, basis: "measured"}
      "vector.duplicate.drain_16": {value: 17, basis: "measured"}
      "vector.bitwise.repeat_32": {value: 1, basis: "measured"}
      "vector.bitwise.repeat_16": {value: 1, basis: "measured"}
      "vector.bitwise.drain_32": {value: 17, basis: "measured"}
      "vector.bitwise.drain_16": {value: 17, basis: "measured"}
      "vector.move.repeat_32": {value: 1, basis: "measured"}
      "vector.move.repeat_16": {value: 1, basis: "measured"}
      "vector.move.drain_32": {value: 13, basis: "measured"}
      "vector.move.drain_16": {value: 13, basis: "measured"}
      "vector.compare.repeat_32": {value: 1, basis: "measured"}
      "vector.compare.repeat_16": {value: 1, basis: "measured"}
      "vector.compare.drain_32": {value: 22, basis: "measured"}
      "vector.compare.drain_16": {value: 22, basis: "measured"}
      "vector.select.repeat_32": {value: 1, basis: "measured"}
      "vector.select.repeat_16": {value: 1, basis: "measured"}
      "vector.select.drain_32": {value: 45, basis: "measured"}
      "vector.select.drain_16": {value: 45, basis: "measured"}
      "vector.exp.repeat_32": {value: 2, basis: "measured"}
      "vector.exp.repeat_16": {value: 4, basis: "measured"}
      "vector.exp.drain_32": {value: 28, basis: "measured"}
      "vector.exp.drain_16": {value: 28, basis: "measured"}
      "vector.sqrt.repeat_32": {value: 2, basis: "measured"}
      "vector.sqrt.repeat_16": {value: 4, basis: "measured"}
      "vector.sqrt.drain_32": {value: 29, basis: "measured"}
      "vector.sqrt.drain_16": {value: 29, basis: "measured"}
      "vector.ln.repeat_32": {value: 2, basis: "measured"}
      "vector.ln.repeat_16": {value: 4, basis: "measured"}
      "vector.ln.drain_32": {value: 30, basis: "measured"}
      "vector.ln.drain_16": {value: 30, basis: "measured"}
      "vector.div.repeat_32": {value: 2, basis: "measured"}
      "vector.div.repeat_16": {value: 4, basis: "measured"}
      "vector.div.drain_32": {value: 29, basis: "measured"}
      "vector.div.drain_16": {value: 29, basis: "measured"}
      "vector.mul_add.repeat_32": {value: 2, basis: "measured"}
      "vector.mul_add.repeat_16": {value: 2, basis: "measured"}
      "vector.repeat_sum.repeat_32": {value: 7, basis: "measured"}
      "vector.repeat_sum.repeat_16": {value: 7, basis: "measured"}
      "vector.repeat_sum.drain_32": {value: 32, basis: "measured"}
      "vector.repeat_sum.drain_16": {value: 35, basis: "measured"}
      "vector.repeat_max.repeat_32": {value: 7, basis: "measured"}
      "vector.repeat_max.repeat_16": {value: 7, basis: "measured"}
      "vector.repeat_max.drain_32": {value: 20, basis: "measured"}
      "vector.repeat_max.drain_16": {value: 20, basis: "measured"}
      "vector.block_sum.repeat_32": {value: 1, basis: "measured"}
      "vector.block_sum.repeat_16": {value: 7, basis: "measured"}
      "vector.block_max.repeat_32": {value: 1, basis: "measured"}
      "vector.block_max.repeat_16": {value: 7, basis: "measured"}
      "vector.block_max.drain_32": {value: 17, basis: "measured"}
      "vector.block_max.drain_16": {value: 17, basis: "measured"}
      "vector.pair_sum.repeat_32": {value: 1, basis: "measured"}
      "vector.pair_sum.repeat_16": {value: 1, basis: "measured"}
      "vector.pair_sum.drain_32": {value: 37, basis: "measured"}
      "vector.pair_sum.drain_16": {value: 37, basis: "measured"}
      "vector.gather.repeat_32": {value: 12, basis: "measured"}
      "vector.gather.repeat_16": {value: 24, basis: "measured"}
      "vector.gather.drain_32": {value: 15, basis: "measured"}
      "vector.gather.drain_16": {value: 15, basis: "measured"}
      "vector.mul_add.drain_32": {value: 23, basis: "assumed"}
      "vector.mul_add.drain_16": {value: 23, basis: "assumed"}
      "vector.block_sum.drain_32": {value: 24, basis: "assumed"}
      "vector.block_sum.drain_16": {value: 24, basis: "assumed"}
  - name: "mali-g710"
    description: "Arm Mali-G710 MP7 (Pixel 7)"
    generation: "mali"
    saturate: false
    cores: 7
    clock_mhz: 848.0
    ub_bytes: 0
    calibrated: false
    error_percent: null
    accuracy: "Times are estimates from an assumed model, and mali-g710 is uncalibrated; `tiletune measure` times the finalists on a real device."
    constants:
      cores: {value: 7, basis: "documented"}
      clock_mhz: {value: 848, basis: "documented"}
      threads_per_core: {value: 128, basis: "assumed"}
      lanes: {value: 16, basis: "assumed"}
      max_work_group: {value: 1024, basis: "assumed"}
      load_store_units: {value: 7, basis: "assumed"}
      integer_lanes: {value: 448, basis: "assumed"}
      wide_index_factor: {value: 4, basis: "assumed"}
      launch_us: {value: 20, basis: "assumed"}
      group_start_cycles: {value: 16, basis: "assumed"}
      "memory.gb_per_s": {value: 25, basis: "assumed"}
      "memory.latency_ns": {value: 400, basis: "assumed"}
      "memory.cache_bytes": {value: 2097152, basis: "assumed"}
      "memory.line_bytes": {value: 64, basis: "assumed"}
      "onednn.threads": {value: 4096, basis: "assumed"}
      "onednn.sub_group": {value: 16, basis: "assumed"}
