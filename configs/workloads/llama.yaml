# The vector ops of one decoding step of Llama 3 8B at batch 32, after 2048 tokens.
# Traced from one forward pass: transformers 4.57.6 LlamaForCausalLM. Counts are calls in that pass.
problems:
  - {op: rmsnorm, shape: 32x1x4096, dtype: bf16, attrs: {axis: -1, eps: 1e-5}, count: 65}
  - {op: softmax, shape: 32x32x1x2049, dtype: f32, attrs: {axis: -1}, count: 32}
  - {op: softmax, shape: 32x128256, dtype: f32, attrs: {axis: -1}, count: 1}
  - {op: add, shape: "32x32x1x128:32x32x1x128", dtype: bf16, count: 32}
  - {op: add, shape: "32x8x1x128:32x8x1x128", dtype: bf16, count: 32}
  - {op: add, shape: "32x32x1x2049:32x1x1x2049", dtype: bf16, count: 32}
  - {op: add, shape: "32x1x4096:32x1x4096", dtype: bf16, count: 64}
