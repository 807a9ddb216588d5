# measured: on silicon, or fitted to such a measurement. documented: by the vendor.
# assumed: our guess. docs/devices.md explains the keys and names the sources.
name: ascend910b1
description: Ascend 910B1 (Atlas A2 training)
# Of task times, on the published kernels of the 910B chips together (docs/accuracy.md).
error_percent: {mean: 2.9, worst: 14.5}
generation: v220
saturate: false

cores: {documented: 48}
clock_mhz: {documented: 1850}
ub_bytes: {documented: 196608}

launch:
  # Measured on the 910B4.
  assumed: {fixed_us: 0.58, per_core_us: 0.042, framework_us: 1.8}

memory:
  measured: {tb_per_s: 1.47, l2_tb_per_s: 6.0}
  documented: {l2_bytes: 201326592, line_bytes: 512}

load:
  measured:
    least_cycles: 21
    bytes_per_cycle: 128
    hit_cycles: 215
    miss_ns: 300
    requests_in_flight: 45
    same_address_slowdown: 0.0136
  assumed: {aligned_bytes: 128, unaligned_efficiency: 0.7}

store:
  measured:
    least_cycles: 21
    bytes_per_cycle: 95
    sustained_bytes_per_cycle: 64
    latency_cycles: 150
  assumed: {partial_block_cycles: 200, atomic_factor: 2}

scalar:
  # Two reads and a write make the measured 34 cycles of a scalar loop's element.
  measured: {static_call_cycles: 2, read_cycles: 11, write_cycles: 12}
  assumed: {call_cycles: 10, sync_cycles: 1, queue_cycles: 15, first_read_cycles: 34, sqrt_cycles: 34}

sync:
  assumed: {flag_cycles: 5, flag_to_scalar_cycles: 20, all_cores_us: 2}

vector:
  measured:
    least_cycles: 3
    write_delay_cycles: 15
    gather_extra_cycles: 3
    ragged_compare_cycles: 5
    # Cycles per repeat, and to drain, for 32-bit and for 16-bit lanes.
    add:        {repeat_32: 1,  repeat_16: 1,  drain_32: 22, drain_16: 22}
    mul:        {repeat_32: 1,  repeat_16: 1,  drain_32: 23, drain_16: 23}
    simple:     {repeat_32: 1,  repeat_16: 1,  drain_32: 20, drain_16: 20}
    cast:       {repeat_32: 1,  repeat_16: 1,  drain_32: 20, drain_16: 20}
    reciprocal: {repeat_32: 1,  repeat_16: 1,  drain_32: 21, drain_16: 21}
    duplicate:  {repeat_32: 1,  repeat_16: 1,  drain_32: 17, drain_16: 17}
    bitwise:    {repeat_32: 1,  repeat_16: 1,  drain_32: 17, drain_16: 17}
    move:       {repeat_32: 1,  repeat_16: 1,  drain_32: 13, drain_16: 13}
    compare:    {repeat_32: 1,  repeat_16: 1,  drain_32: 22, drain_16: 22}
    select:     {repeat_32: 1,  repeat_16: 1,  drain_32: 45, drain_16: 45}
    exp:        {repeat_32: 2,  repeat_16: 4,  drain_32: 28, drain_16: 28}
    sqrt:       {repeat_32: 2,  repeat_16: 4,  drain_32: 29, drain_16: 29}
    ln:         {repeat_32: 2,  repeat_16: 4,  drain_32: 30, drain_16: 30}
    div:        {repeat_32: 2,  repeat_16: 4,  drain_32: 29, drain_16: 29}
    mul_add:    {repeat_32: 2,  repeat_16: 2}
    repeat_sum: {repeat_32: 7,  repeat_16: 7,  drain_32: 32, drain_16: 35}
    repeat_max: {repeat_32: 7,  repeat_16: 7,  drain_32: 20, drain_16: 20}
    block_sum:  {repeat_32: 1,  repeat_16: 7}
    block_max:  {repeat_32: 1,  repeat_16: 7,  drain_32: 17, drain_16: 17}
    pair_sum:   {repeat_32: 1,  repeat_16: 1,  drain_32: 37, drain_16: 37}
    gather:     {repeat_32: 12, repeat_16: 24, drain_32: 15, drain_16: 15}
  assumed:
    mul_add:   {drain_32: 23, drain_16: 23}
    block_sum: {drain_32: 24, drain_16: 24}
