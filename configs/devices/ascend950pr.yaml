# The 950PR_9589, on which the vendor times its samples. Other parts have 56 or 72 cores.
# What is not named here is the 910B's, and so only assumed for this chip.
name: ascend950pr
description: Ascend 950PR
extends: ascend910b1
generation: v350
saturate: false

cores: {documented: 64}
clock_mhz: {documented: 1650}
# The 8 KiB above it are reserved for spilled registers and for the vendor's library.
ub_bytes: {documented: 253952}
memory:
  documented: {l2_bytes: 134217728}

registers:
  documented:
    # Cycles until a unit takes the next of a kind, for 32-bit and for 16-bit lanes.
    mask:         {interval_32: 1, interval_16: 1}
    mask_shuffle: {interval_32: 1, interval_16: 1}
    simple:       {interval_32: 1, interval_16: 1}
    add:          {interval_32: 1, interval_16: 1}
    mul:          {interval_32: 1, interval_16: 1}
    integer:      {interval_32: 2, interval_16: 2}
    cast:         {interval_32: 1, interval_16: 1}
    slow_cast:    {interval_32: 2, interval_16: 2}
    exp:          {interval_32: 4, interval_16: 8}
    ln:           {interval_32: 4, interval_16: 8}
    div:          {interval_32: 4, interval_16: 8}
    sum:          {interval_32: 1, interval_16: 1}
    extreme:      {interval_32: 1, interval_16: 1}
    block_reduce: {interval_32: 1, interval_16: 1}
    spread:       {interval_32: 1, interval_16: 1}
    permute:      {interval_32: 4, interval_16: 4}
    squeeze:      {interval_32: 5, interval_16: 5}
    histogram:    {interval_32: 8, interval_16: 8}
  # These come from models of the vendor's simulator, and so count as assumed.
  assumed:
    end_cycles: 6
    loop_cycles: 7
    barrier_cycles: 2
    load_cycles: 6
    store_cycles: 9
    port_cycles: 1.2
    window: 54
    physical: 68
    mask:         {latency_32: 2,  latency_16: 2}
    mask_shuffle: {latency_32: 4,  latency_16: 4}
    simple:       {latency_32: 2,  latency_16: 2}
    add:          {latency_32: 3,  latency_16: 3}
    mul:          {latency_32: 4,  latency_16: 4}
    integer:      {latency_32: 4,  latency_16: 4}
    cast:         {latency_32: 3,  latency_16: 3}
    slow_cast:    {latency_32: 4,  latency_16: 4}
    exp:          {latency_32: 13, latency_16: 18}
    ln:           {latency_32: 15, latency_16: 20}
    div:          {latency_32: 14, latency_16: 19}
    sum:          {latency_32: 19, latency_16: 21}
    extreme:      {latency_32: 13, latency_16: 14}
    block_reduce: {latency_32: 11, latency_16: 12}
    spread:       {latency_32: 8,  latency_16: 8}
    permute:      {latency_32: 9,  latency_16: 9}
    squeeze:      {latency_32: 15, latency_16: 15}
    histogram:    {latency_32: 11, latency_16: 11}

# A call on tensors is a vector function too, so these follow from the rows above. A repeat takes
# longer if its loads and stores do. The drain is that of one load, one instruction and one store.
vector:
  assumed:
    add:        {repeat_32: 1, repeat_16: 1, drain_32: 22, drain_16: 22}
    mul:        {repeat_32: 1, repeat_16: 1, drain_32: 23, drain_16: 23}
    simple:     {repeat_32: 1, repeat_16: 1, drain_32: 21, drain_16: 21}
    cast:       {repeat_32: 1, repeat_16: 1, drain_32: 22, drain_16: 22}
    reciprocal: {repeat_32: 2, repeat_16: 4, drain_32: 33, drain_16: 38}
    duplicate:  {repeat_32: 1, repeat_16: 1, drain_32: 15, drain_16: 15}
    bitwise:    {repeat_32: 1, repeat_16: 1, drain_32: 21, drain_16: 21}
    move:       {repeat_32: 1, repeat_16: 1, drain_32: 17, drain_16: 17}
    compare:    {repeat_32: 1, repeat_16: 1, drain_32: 23, drain_16: 23}
    select:     {repeat_32: 1, repeat_16: 1, drain_32: 21, drain_16: 21}
    exp:        {repeat_32: 2, repeat_16: 4, drain_32: 32, drain_16: 37}
    sqrt:       {repeat_32: 2, repeat_16: 4, drain_32: 34, drain_16: 39}
    ln:         {repeat_32: 2, repeat_16: 4, drain_32: 34, drain_16: 39}
    div:        {repeat_32: 2, repeat_16: 4, drain_32: 33, drain_16: 38}
    mul_add:    {repeat_32: 1, repeat_16: 1, drain_32: 23, drain_16: 23}
    repeat_sum: {repeat_32: 2, repeat_16: 2, drain_32: 38, drain_16: 40}
    repeat_max: {repeat_32: 1, repeat_16: 1, drain_32: 32, drain_16: 33}
    block_sum:  {repeat_32: 1, repeat_16: 1, drain_32: 30, drain_16: 31}
    block_max:  {repeat_32: 1, repeat_16: 1, drain_32: 30, drain_16: 31}
    pair_sum:   {repeat_32: 1, repeat_16: 1, drain_32: 30, drain_16: 31}
    gather:     {repeat_32: 4, repeat_16: 4, drain_32: 25, drain_16: 25}

# Written by ./dev accuracy, from here on.
error_percent: {mean: 18.8, worst: 264, ratio: 18, few_times: 87}
launch.fixed_us: {assumed: 0.232}  # +-49%
launch.per_core_us: {assumed: 0.00856}  # +-47%
launch.framework_us: {assumed: 0.296}  # +-67%
launch.framework_per_core_us: {assumed: 0.00474}  # +-124%
memory.tb_per_s: {measured: 1.62}  # +-3%
memory.l2_tb_per_s: {measured: 5.56}  # +-21%
memory.core_bytes_per_cycle: {assumed: 102}  # +-30%
memory.burst_cycles: {assumed: 3}  # +-50%
load.least_cycles: {measured: 38}  # +-14%
load.hit_cycles: {assumed: 215}  # +-50%
load.miss_ns: {measured: 362}  # +-17%
load.requests_in_flight: {measured: 99.8}  # +-38%
load.unaligned_efficiency: {measured: 0.955}  # +-17%
load.same_address_slowdown: {assumed: 0.00786}  # +-89%
load.misaligned_factor: {assumed: 2}  # +-70%
load.unaligned_burst_ns: {assumed: 0.105}  # +-98%
store.same_line_ns: {assumed: 50}  # +-100%
store.latency_cycles: {assumed: 150}  # +-70%
store.sustained_bytes_per_cycle: {assumed: 64.5}  # +-49%
scalar.pipe_cycles: {assumed: 681}  # +-64%
scalar.cold_pipe_ns: {assumed: 487}  # +-62%
scalar.first_read_cycles: {measured: 22}  # +-16%
registers.start_cycles: {assumed: 16}  # +-48%
