# An unmarked figure is assumed. docs/devices.md names the sources of the others.
name: mali-g78
description: Arm Mali-G78 MP20 (Pixel 6)
generation: mali

cores: {documented: 20}
clock_mhz: {documented: 848}
threads_per_core: {assumed: 64}
lanes: 16
max_work_group: 512
load_store_units: 20
integer_lanes: 640
wide_index_factor: 4
launch_us: 30
group_start_cycles: 16
memory:
  gb_per_s: {measured: 21}
  assumed: {latency_ns: 400, cache_bytes: 2097152, line_bytes: 64}
onednn:  # it has no rule for this GPU, so stock is planned as for the A770
  assumed: {threads: 4096, sub_group: 16}
