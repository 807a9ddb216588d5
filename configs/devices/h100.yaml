# Cores, clock, group and line size are the card's answers to OpenCL queries. The measured figures are
# the driver's copies of 256 B and 1 GiB, as `tiletune measure` prints them. An unmarked one is assumed.
name: h100
description: NVIDIA H100 80GB HBM3
generation: gpu

cores: {documented: 132}
clock_mhz: {documented: 1980}
threads_per_core: 64
lanes: 32
max_work_group: {documented: 1024}
load_store_units: 132
integer_lanes: 8448
wide_index_factor: 2
launch_us: {measured: 5.2}
group_start_cycles: 160
memory:
  measured: {gb_per_s: 3028}
  documented: {line_bytes: 128}
  assumed: {latency_ns: 600, cache_bytes: 52428800}
onednn:  # it has no rule for this GPU, so stock is planned as for the A770
  assumed: {threads: 4096, sub_group: 16}
