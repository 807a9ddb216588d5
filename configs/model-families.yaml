# What a config.json does not say, since the code of its model_type does. docs/model-files.md
# explains how it is used. A family starts from the traits of the one that it is `like`.
#
#   role        decoder, encoder, seq2seq, speech, vision, or towers (of text and of images)
#   norm        rms or layer
#   order       pre: a norm before each block. post: after each residual sum. after: after each
#               block. sandwich: before and after. parallel: attention and MLP side by side
#   positions   halves or pairs (of a rotation), learned, or none (a bias within attention)
#   qk_norm     head: over each head. whole: over all heads
#
# `defaults` stand for keys that a file leaves out, and are those of the transformers library.
# Nested configs are saved without the keys that have them. They are not inherited.
llama:
  types: [llama, llava, phi3, internlm2, smollm3, seed_oss, mllama_text_model]
  role: decoder
  norm: rms
  order: pre
  positions: halves
  gated: true
  activation: silu
  eps: 1e-6
  defaults: {hidden_size: 4096, intermediate_size: 11008, num_hidden_layers: 32, num_attention_heads: 32, vocab_size: 32000}
mistral:
  types: [mistral, ministral]
  like: llama
  defaults: {hidden_size: 4096, intermediate_size: 14336, num_hidden_layers: 32, num_attention_heads: 32, num_key_value_heads: 8, vocab_size: 32000}
qwen: {types: [qwen], like: llama, counts_both_halves: true}
qwen2:
  types: [qwen2, qwen2_vl, qwen2_5_vl, qwen2_5_omni]
  like: llama
  defaults: {hidden_size: 4096, intermediate_size: 22016, num_hidden_layers: 32, num_attention_heads: 32, vocab_size: 151936}
qwen3: {types: [qwen3, qwen3_moe, qwen3_vl, qwen3_vl_moe, qwen3_omni_moe], like: llama, qk_norm: head}
qwen3_next: {types: [qwen3_next, qwen3_5, qwen3_5_moe], like: qwen3, gates_attention: true, renormalizes: true}
qwen2_moe: {types: [qwen2_moe], like: llama}
mixtral: {types: [mixtral, gpt_oss, minimax_m2], like: llama, renormalizes: true}
llama4: {types: [llama4], like: llama, positions: pairs, scoring: sigmoid, shares_an_expert: true}
deepseek: {types: [deepseek], like: llama}
deepseek_v2: {types: [deepseek_v2], like: llama, positions: pairs}
deepseek_v3: {types: [deepseek_v3, deepseek_v32, kimi_k2, glm_moe_dsa], like: deepseek_v2, scoring: sigmoid}
olmo2: {types: [olmo2, olmo3], like: llama, order: after, qk_norm: whole}
olmoe: {types: [olmoe], like: llama, qk_norm: whole}
gemma:
  types: [gemma]
  like: llama
  activation: gelu_pytorch_tanh
  ignores_hidden_act: true
  scales_embeddings: true
  defaults: {hidden_size: 3072, intermediate_size: 24576, num_hidden_layers: 28, num_attention_heads: 16, head_dim: 256, vocab_size: 256000}
gemma2:
  types: [gemma2]
  like: gemma
  order: sandwich
  defaults: {hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, vocab_size: 256000}
gemma3:
  types: [gemma3]
  like: gemma2
  qk_norm: head
  defaults: {hidden_size: 2304, intermediate_size: 9216, num_hidden_layers: 26, num_attention_heads: 8, num_key_value_heads: 4, head_dim: 256, vocab_size: 262208}
glm: {types: [glm, chatglm], like: llama, positions: pairs, rotated_share: 0.5, eps: 1e-5}
glm4: {types: [glm4], like: glm, order: sandwich}
glm4_moe: {types: [glm4_moe], like: glm, positions: halves, scoring: sigmoid}
stablelm: {types: [stablelm], like: llama, norm: layer, rotated_share: 0.25, eps: 1e-5}
cohere: {types: [cohere], like: llama, norm: layer, order: parallel, positions: pairs, eps: 1e-5}

gpt2:
  types: [gpt2, gpt_neo, gpt_bigcode]
  role: decoder
  norm: layer
  order: pre
  positions: learned
  activation: gelu_new
  eps: 1e-5
  defaults: {vocab_size: 50257, max_position_embeddings: 1024}
opt:
  types: [opt]
  like: gpt2
  activation: relu
  defaults: {hidden_size: 768, ffn_dim: 3072, num_hidden_layers: 12, num_attention_heads: 12, vocab_size: 50272, max_position_embeddings: 2048}
starcoder2: {types: [starcoder2], like: gpt2, positions: halves}
phi: {types: [phi, phi-msft], like: gpt2, order: parallel, positions: halves, rotated_share: 0.5}
gptj: {types: [gptj, codegen], like: gpt2, order: parallel, positions: pairs}
gpt_neox: {types: [gpt_neox], like: phi, activation: gelu, rotated_share: 0.25, has_two_norms: true}
falcon: {types: [falcon, refinedweb, refinedwebmodel], like: phi, activation: gelu, rotated_share: 1, multi_query: true}
bloom: {types: [bloom], like: gpt2, positions: none, norms_embeddings: true}
mpt: {types: [mpt], like: gpt2, positions: none, activation: gelu}

bert:
  types: [bert, roberta, xlm-roberta, camembert, electra, ernie, albert, distilbert, mpnet]
  role: encoder
  norm: layer
  order: post
  positions: learned
  activation: gelu
  norms_embeddings: true
  eps: 1e-12
  defaults: {max_position_embeddings: 512}
t5:
  types: [t5, mt5, umt5]
  role: seq2seq
  norm: rms
  order: pre
  positions: none
  activation: relu
  eps: 1e-6
  defaults: {vocab_size: 32128}
bart: {types: [bart], like: bert, role: seq2seq, eps: 1e-5}
mbart: {types: [mbart], like: bart, order: pre}
marian: {types: [marian], like: bart, norms_embeddings: false}
whisper: {types: [whisper], like: gpt2, role: speech, activation: gelu, defaults: {max_source_positions: 1500}}

vit:
  types: [vit]
  role: vision
  norm: layer
  order: pre
  activation: gelu
  has_class_token: true
  eps: 1e-12
  defaults: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, image_size: 224, patch_size: 16}
clip_vision:
  types: [clip_vision_model]
  like: vit
  activation: quick_gelu
  norms_embeddings: true
  eps: 1e-5
  defaults: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, image_size: 224, patch_size: 32}
clip_text:
  types: [clip_text_model]
  like: gpt2
  role: encoder
  activation: quick_gelu
  defaults: {hidden_size: 512, intermediate_size: 2048, num_hidden_layers: 12, num_attention_heads: 8, vocab_size: 49408, max_position_embeddings: 77}
siglip_vision:
  types: [siglip_vision_model]
  like: vit
  activation: gelu_pytorch_tanh
  has_class_token: false
  eps: 1e-6
  defaults: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, image_size: 224, patch_size: 16}
siglip_text:
  types: [siglip_text_model]
  like: clip_text
  activation: gelu_pytorch_tanh
  eps: 1e-6
  defaults: {hidden_size: 768, intermediate_size: 3072, num_hidden_layers: 12, num_attention_heads: 12, vocab_size: 32000, max_position_embeddings: 64}
clip: {types: [clip], role: towers, text: clip_text_model, vision: clip_vision_model}
siglip: {types: [siglip], role: towers, text: siglip_text_model, vision: siglip_vision_model}
