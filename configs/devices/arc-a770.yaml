# An unmarked figure is assumed. docs/devices.md names the sources of the others.
name: arc-a770
description: Intel Arc A770
generation: xe

cores: {measured: 512}
clock_mhz: {measured: 2400}
threads_per_core: {documented: 8}
lanes: 16
max_work_group: 1024
load_store_units: 32
integer_lanes: 4096
wide_index_factor: 4
launch_us: 8
group_start_cycles: 16
memory:
  gb_per_s: {measured: 400}
  assumed: {latency_ns: 400, cache_bytes: 16777216, line_bytes: 64}
onednn:
  documented: {threads: 4096, sub_group: 16}
