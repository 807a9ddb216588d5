# An unmarked figure is assumed. docs/devices.md names the sources of the others.
name: xe-lp
description: Intel Iris Xe (Core i7-1265U)
generation: xe

cores: {assumed: 96}
clock_mhz: {documented: 1250}
threads_per_core: {documented: 7}
lanes: 16
max_work_group: 512
load_store_units: 6
integer_lanes: 768
wide_index_factor: 4
launch_us: 10
group_start_cycles: 16
memory:
  gb_per_s: {measured: 52}
  assumed: {latency_ns: 300, cache_bytes: 3932160, line_bytes: 64}
onednn:
  documented: {threads: 672, sub_group: 16}
