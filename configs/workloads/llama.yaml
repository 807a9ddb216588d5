# The vector ops of one decoding step of Llama 3 8B at batch 32, after 2048 tokens.
# Traced from one forward pass: transformers 4.57.6 LlamaForCausalLM. Counts are calls in that pass.
problems:
  # RMSNorm, unfused as that code has it
  - {op: mean, shape: 32x1x4096, dtype: f32, attrs: {axes: -1, keepdims: 1}, count: 65}
  - {op: power, shape: 32x1x4096, dtype: f32, attrs: {exponent: 2}, count: 65}
  - {op: add, shape: 32x1x1, dtype: f32, attrs: {scalar: 1e-5}, count: 65}

  - {op: softmax, shape: 32x32x1x2049, dtype: f32, attrs: {axis: -1}, count: 32}
  - {op: softmax, shape: 32x128256, dtype: f32, attrs: {axis: -1}, count: 1}
  - {op: add, shape: "32x32x1x128:32x32x1x128", dtype: bf16, count: 32}
  - {op: add, shape: "32x8x1x128:32x8x1x128", dtype: bf16, count: 32}
  - {op: add, shape: "32x32x1x2049:32x1x1x2049", dtype: bf16, count: 32}
  - {op: add, shape: "32x1x4096:32x1x4096", dtype: bf16, count: 64}

  # Copies, which go to a GPU
  - {op: concat, shape: "32x1x64:32x1x64", dtype: f32, attrs: {axis: 2}, count: 1}
  - {op: concat, shape: "32x32x1x64:32x32x1x64", dtype: bf16, attrs: {axis: 3}, count: 32}
  - {op: concat, shape: "32x8x1x64:32x8x1x64", dtype: bf16, attrs: {axis: 3}, count: 32}
  - {op: concat, shape: "32x8x2048x128:32x8x1x128", dtype: bf16, attrs: {axis: 2}, count: 64}
  - {op: reshape, shape: 32x1x4096, dtype: bf16, attrs: {to: 32x1x32x128}, count: 32}
  - {op: reshape, shape: 32x1x1024, dtype: bf16, attrs: {to: 32x1x8x128}, count: 64}
  - {op: reshape, shape: 32x8x4x2049x128, dtype: bf16, attrs: {to: 32x32x2049x128}, count: 64}
  - {op: reshape, shape: 32x1x32x128, dtype: bf16, attrs: {to: 32x1x4096}, count: 32}
