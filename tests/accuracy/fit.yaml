# What `./dev accuracy` fits, and to which chips each figure applies.
#
# For each device file: a constant's usual value, where the fit starts, and by what share that may
# be off. The usual values are round figures from the vendor's documents and from benchmarks of
# single instructions, or guesses. A later file in a chip's list overrides an earlier one.
unknowns:
  ascend910b1:
    launch.framework_us: [0.3, 0.7]
    launch.cold_us: [0.3, 0.7]
    launch.framework_per_core_us: [0.06, 0.5]
    memory.tb_per_s: [1.5, 0.2]
    memory.l2_tb_per_s: [5.2, 0.3]
    memory.core_bytes_per_cycle: [110, 0.2]
    memory.dirty_share: [0.5, 0.5]
    memory.requests_in_view: [12, 0.7]
    load.miss_ns: [300, 0.3]
    load.unaligned_efficiency: [0.7, 0.15]
    load.same_address_slowdown: [0.014, 0.5]
    load.partial_block_cycles: [10, 0.5]
    load.misaligned_factor: [2, 0.4]
    load.unaligned_burst_ns: [0.2, 1]
    load.same_line_ns: [40, 0.5]
    store.partial_block_cycles: [10, 0.1]  # one profile gives the store pipe's own time for these
    store.atomic_factor: [2, 0.5]
    store.same_line_ns: [40, 0.5]
    scalar.call_cycles: [10, 0.5]
    scalar.count_cycles: [16, 0.4]
    scalar.pipe_cycles: [400, 0.7]
    scalar.cold_pipe_ns: [500, 0.7]
    scalar.buffer_cycles: [30, 0.7]
    scalar.queue_cycles: [10, 0.7]
    scalar.deep_queue_cycles: [15, 0.7]
    scalar.first_read_cycles: [22, 0.5]
    scalar.read_cycles: [4, 0.7]
    scalar.write_cycles: [4, 0.7]
    scalar.fetch_cycles: [150, 0.5]
    scalar.operation_cycles: [0.7, 0.4]
    scalar.division_cycles: [10, 0.7]
    scalar.block_cycles: [2, 0.5]
    sync.flag_cycles: [5, 0.7]
    sync.flag_to_scalar_cycles: [20, 0.7]
    sync.barrier_cycles: [5, 0.7]
    sync.all_cores_us: [2, 0.3]
  ascend910b4:
    memory.tb_per_s: [0.8, 0.3]
  ascend310p3:
    launch.fixed_us: [0.3, 0.5]
    memory.tb_per_s: [0.17, 0.3]
    memory.l2_tb_per_s: [0.97, 0.3]
    scalar.pipe_cycles: [400, 0.7]
  ascend310b4:
    launch.fixed_us: [1.4, 0.5]
    memory.tb_per_s: [0.013, 0.5]
    memory.l2_tb_per_s: [0.128, 0.3]
    scalar.cold_pipe_ns: [2000, 1]
  # These start from the 910B's figures, or from the vendor's nominal rates.
  ascend950pr:
    # Its profiles put a task 0.25 us above its core's time on one core, and 0.9 us on 64.
    launch.fixed_us: [0.25, 0.5]
    launch.per_core_us: [0.01, 0.5]
    launch.framework_us: [0.355, 0.7]
    launch.framework_per_core_us: [0.01, 1.5]  # reading the same lines costs its cores little
    memory.tb_per_s: [1.6, 0.2]
    memory.l2_tb_per_s: [5, 0.3]
    memory.core_bytes_per_cycle: [102, 0.3]
    memory.burst_cycles: [3, 0.5]
    load.least_cycles: [21, 0.7]
    load.hit_cycles: [215, 0.5]
    load.miss_ns: [280, 0.5]
    load.requests_in_flight: [45, 0.7]
    load.unaligned_efficiency: [0.76, 0.3]
    load.same_address_slowdown: [0.015, 1]
    load.misaligned_factor: [2, 0.7]
    load.unaligned_burst_ns: [0.13, 1]
    store.same_line_ns: [50, 1]
    store.latency_cycles: [150, 0.7]
    store.sustained_bytes_per_cycle: [64, 0.5]
    scalar.pipe_cycles: [860, 0.7]
    scalar.cold_pipe_ns: [630, 0.7]
    scalar.first_read_cycles: [22, 0.5]
    registers.start_cycles: [14, 0.5]

# The parts that were measured. A family's built-in devices all quote its held-out error.
chips:
  910B1: {family: 910B and 910C, fitted: [ascend910b1], device: {extends: ascend910b1}}
  910B2: {family: 910B and 910C, fitted: [ascend910b1], device: {extends: ascend910b2}}
  910B3: {family: 910B and 910C, fitted: [ascend910b1], device: {extends: ascend910b3}}
  910B4: {family: 910B and 910C, fitted: [ascend910b1, ascend910b4], device: {extends: ascend910b4}}
  910B4-1:
    family: 910B and 910C
    fitted: [ascend910b1]
    device: {extends: ascend910b3, clock_mhz: 1650, memory: {l2_bytes: 176160768}}
  910C with 40 cores:
    family: 910B and 910C
    fitted: [ascend910b1]
    device: {extends: ascend910c, cores: 40, clock_mhz: 1650, memory: {l2_bytes: 176160768}}
  310P3: {family: 310P, fitted: [ascend910b1, ascend310p3], device: {extends: ascend310p3}}
  310P1:
    family: 310P
    fitted: [ascend910b1, ascend310p3]
    device: {extends: ascend310p3, cores: 10, clock_mhz: 1080}
  310B4: {family: 310B, fitted: [ascend910b1, ascend310b4], device: {extends: ascend310b4}}
  # A chip that is apart is fitted afterwards, and its times leave the others' constants alone.
  950PR:
    {family: '950', apart: true, fitted: [ascend910b1, ascend950pr], device: {extends: ascend950pr}}
  # The vendor's platform files give each core of either part 16 B a cycle from memory.
  950PR with 56 cores:
    family: '950'
    apart: true
    fitted: [ascend910b1, ascend950pr]
    memory_share: 0.875
    device: {extends: ascend950pr, cores: 56}

# One repository has all times of the 310B, so nothing can be held out from its constants.
quoted_by:
  910B and 910C: [ascend910b1, ascend910b2, ascend910b3, ascend910b4, ascend910c]
  310P: [ascend310p3]
  '950': [ascend950pr]

# Reports say of these families that their error rests on few times. None is of a 950DT.
with_few_times: ['950']
