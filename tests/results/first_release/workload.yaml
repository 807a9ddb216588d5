format_version: 1
skipped: []
problems:
  - {op: "mean", shape: "8x64", dtype: "f32", count: 3, stack_budget: "16KiB"}
  - op: "groupnorm"
    shape: "1x8x16"
    dtype: "f16"
    count: 1
    attrs: {groups: 2}
  - op: "reshape"
    shape: "4x6"
    dtype: "f16"
    count: 2
    attrs: {to: 24}
