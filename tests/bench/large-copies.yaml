# Copies of 64 MB or more, for timing on a real GPU. docs/accuracy.md has the commands.
problems:
  - {op: reshape, shape: 16x4096x768, dtype: f16, attrs: {to: 16x4096x12x64}}
  - {op: reshape, shape: 8x8x1024x1024, dtype: f16, attrs: {to: 64x1024x1024}}
  - {op: reshape, shape: 32x256x56x56, dtype: f32, attrs: {to: 32x256x3136}}
  - {op: reshape, shape: 64x512x49x49, dtype: u8, attrs: {to: 64x512x2401}}
  - {op: reshape, shape: 4096x8x1000, dtype: f32, attrs: {to: 32768x1000}}
  - {op: reshape, shape: 2048x4096x7, dtype: f16, attrs: {to: 2048x28672}}
  - {op: concat, shape: "16x320x64x64:16x640x64x64", dtype: f16, attrs: {axis: 1}}
  - {op: concat, shape: "32x256x56x56:32x128x56x56", dtype: f32, attrs: {axis: 1}}
  - {op: concat, shape: "32x256x56x56:32x256x56x56", dtype: f16, attrs: {axis: 1, layout: acdb}}
  - {op: concat, shape: "64x256x28x28:64x512x28x28", dtype: f16, attrs: {axis: 1, layout: aBcd16b}}
  - {op: concat, shape: "8x32x2048x64:8x32x2048x64", dtype: bf16, attrs: {axis: 3}}
  - {op: concat, shape: "128x192x28x28:128x96x28x28:128x480x28x28", dtype: i8, attrs: {axis: 1, layout: aBcd32b}}
  # Very short runs.
  - {op: concat, shape: "16x1024x1024x1:16x1024x1024x1", dtype: f16, attrs: {axis: 3}}
  - {op: concat, shape: "8x1024x1024x1:8x1024x1024x1:8x1024x1024x1", dtype: f32, attrs: {axis: 3}}
  - {op: concat, shape: "16x3x1024x1024:16x1x1024x1024", dtype: f16, attrs: {axis: 1, layout: acdb}}
  - {op: concat, shape: "16x3x1024x1024:16x4x1024x1024", dtype: u8, attrs: {axis: 1, layout: acdb}}
  - {op: concat, shape: "64x3x224x224:64x5x224x224:64x7x224x224", dtype: f16, attrs: {axis: 1, layout: acdb}}
  # Inputs that cut channel blocks. The result is plain unless dst_layout says otherwise.
  - {op: concat, shape: "256x24x56x56:256x40x56x56", dtype: f16, attrs: {axis: 1, layout: aBcd16b}}
  - {op: concat, shape: "128x58x28x28:128x58x28x28:128x116x28x28", dtype: f32, attrs: {axis: 1, layout: aBcd16b}}
  - {op: concat, shape: "1024x250x7x7:1024x500x7x7", dtype: f16, attrs: {axis: 1, layout: aBcd16b}}
  - {op: concat, shape: "256x24x56x56:256x40x56x56", dtype: f16, attrs: {axis: 1, layout: aBcd16b, dst_layout: aBcd16b}}
  - {op: concat, shape: "128x61x56x56:128x75x56x56", dtype: f16, attrs: {axis: 1, layout: aBcd16b, dst_layout: aBcd16b}}
  - {op: concat, shape: "256x61x56x56:256x75x56x56", dtype: i8, attrs: {axis: 1, layout: aBcd16b, dst_layout: aBcd16b}}
  # Unlike layouts.
  - {op: concat, shape: "32x128x56x56:32x256x56x56", dtype: f16, attrs: {axis: 1, layout: abcd, dst_layout: aBcd16b}}
  - {op: concat, shape: "32x128x56x56:32x256x56x56", dtype: f16, attrs: {axis: 1, layout: acdb, dst_layout: abcd}}
