# An unmarked figure is assumed. docs/devices.md names the sources of the others.
name: max-1550
description: Intel Data Center GPU Max 1550, one stack
generation: xe

cores: {measured: 512}
clock_mhz: {assumed: 1600}
threads_per_core: {documented: 8}
lanes: 16
max_work_group: 1024
load_store_units: 64
integer_lanes: 8192
wide_index_factor: 2
launch_us: 6
group_start_cycles: 16
memory:
  gb_per_s: {assumed: 1000}
  assumed: {latency_ns: 450, cache_bytes: 201326592, line_bytes: 64}
onednn:
  documented: {threads: 4096, sub_group: 32}
