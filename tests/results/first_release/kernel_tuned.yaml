format_version: 1
tool_version: "0.1.0"
results:
  - problem:
      op: "kernel"
      shape: "1048576"
      dtype: "f32"
      attrs: {entry: "k"}
      scope: "operator"
      l2: "cold"
      count: 1
      spec: "k.yaml"
    device: "ascend910b1"
    stack_budget: null
    best:
      knobs: {cores: 32}
      tiling: {"blockLen": 32768}
      drop_in: false
      block_dim: 32
      tiling_key: 0
      workspace_bytes: 0
      stack_bytes: 0
      ub_bytes: 131072
      kernel_hash: "5e16e9c239f06595"
      time_us: 5.9278
      cycles: 7407
      pipes: {vec: 0, scalar: 22, mte2: 5279, mte3: 2048}
      bottleneck: "mte2"
      verified: "full"
      max_error: 0.0
      faults: []
      warnings: []
      speedup: 2.0771
      stalls: {bank_conflict: 0, barrier: 0, scalar_wait: 42, transfer_latency: 707, bandwidth: 6658, other_cores: 0}
      instructions: {vector: 0, transfers: 2, vector_barriers: 0, scalar_reads: 0}
      ub_map:
        - {name: "buffer", address: 0, bytes: 131072}
    best_drop_in: null
device:
  name: "ascend910b1"
  description: "Ascend 910B1 (Atlas A2 training)"
  generation: "v220"
  saturate: false
  cores: 48
  clock_mhz: 1850.0
  ub_bytes: 196608
  calibrated: true
  error_percent: {mean: 2.9, worst: 14.5}
  accuracy: "Times are estimates. On published kernels of this chip family the model errs by 2.9% on average and 14.5% at worst."
  constants:
    cores: {value: 48, basis: "documented"}
    clock_mhz: {value: 1850, basis: "documented"}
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
  - name: "ascend910b1"
    description: "Ascend 910B1 (Atlas A2 training)"
    generation: "v220"
    saturate: false
    cores: 48
    clock_mhz: 1850.0
    ub_bytes: 196608
    calibrated: true
    error_percent: {mean: 2.9, worst: 14.5}
    accuracy: "Times are estimates. On published kernels of this chip family the model errs by 2.9% on average and 14.5% at worst."
    constants:
      cores: {value: 48, basis: "documented"}
      clock_mhz: {value: 1850, basis: "documented"}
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
