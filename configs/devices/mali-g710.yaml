# An unmarked figure is assumed. docs/devices.md names the sources of the others.
name: mali-g710
description: Arm Mali-G710 MP7 (Pixel 7)
generation: mali

cores: {documented: 7}
clock_mhz: {documented: 848}
threads_per_core: {assumed: 128}
lanes: 16
max_work_group: 1024
load_store_units: 7
integer_lanes: 448
wide_index_factor: 4
launch_us: 20
group_start_cycles: 16
memory:
  gb_per_s: {assumed: 25}
  assumed: {latency_ns: 400, cache_bytes: 2097152, line_bytes: 64}
onednn:  # it has no rule for this GPU, so stock is planned as for the A770
  assumed: {threads: 4096, sub_group: 16}
