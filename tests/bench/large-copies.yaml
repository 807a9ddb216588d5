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
