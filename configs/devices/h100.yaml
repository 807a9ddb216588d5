# Documented figures are the card's answers to OpenCL queries; measured ones are from `tiletune measure`.
name: h100
description: NVIDIA H100 80GB HBM3
generation: gpu

cores: {documented: 132}
clock_mhz: {documented: 1980}
threads_per_core: {documented: 64}
lanes: {documented: 32}
max_work_group: {documented: 1024}
load_store_units: 132
integer_lanes: 8448
wide_index_factor: 2
launch_us: {measured: 5}
group_start_cycles: 160
memory:
  measured: {gb_per_s: 2900}
  documented: {line_bytes: 128}
  assumed: {latency_ns: 600, cache_bytes: 52428800}
onednn:  # it has no rule for this GPU, so stock is planned as for the A770
  assumed: {threads: 4096, sub_group: 16}
