#include "readers/models/config/transformer.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace tiletune::config {
namespace {

std::int64_t layers_of(const Settings& s, Half half) {
  constexpr std::int64_t kMostLayers = 4096;
  const std::int64_t own = half == Half::kOnly ? 0
                           : half == Half::kEncoder
                               ? s.size_or({"encoder_layers"}, 0)
                               : s.size_or({"decoder_layers", "num_decoder_layers"}, 0);
  const std::int64_t layers =
      own != 0 ? own : s.size({"num_hidden_layers", "n_layer", "n_layers", "num_layers"});
  if (layers > kMostLayers) throw s.fault("num_hidden_layers", "it passes the limit of 4,096");
  return layers;
}

Order order_of(const Settings& s) {
  const auto usual = static_cast<Order>(
      parse_choice(s.trait("order"), "order", {"pre", "post", "after", "sandwich", "parallel"}));
  if (!s.is_on({"do_layer_norm_before"}, true)) return Order::kPost;
  if (s.is_on({"new_decoder_architecture"}) ||
      s.is_on({"use_parallel_residual", "parallel_attn"}, usual == Order::kParallel))
    return Order::kParallel;
  if (usual == Order::kParallel) return Order::kPre;
  return s.is_on({"sandwich_norm"}) ? Order::kSandwich : usual;
}

std::int64_t attention_layers(const Settings& s, std::int64_t layers) {
  const std::vector<std::string> kinds = s.list({"layer_types"});
  if (std::ssize(kinds) < layers) return layers / s.size_or({"full_attention_interval"}, 1);
  return std::count_if(kinds.begin(), kinds.begin() + layers, [](const std::string& kind) {
    return kind.find("attention") != std::string::npos && !kind.starts_with("linear");
  });
}

std::int64_t rotated_of(const Settings& s, std::int64_t head_size) {
  if ((s.trait("positions") != "halves" && s.trait("positions") != "pairs") || s.is_on({"alibi"}))
    return 0;
  double share = to_real(s.trait("rotated_share")).value_or(1);
  if (const Json* rope = s.find({"rope_parameters"}))
    share = Settings(*rope, "rope_parameters").real_or({"partial_rotary_factor"}, share);
  share = s.real_or({"partial_rotary_factor", "rotary_pct", "rope_pct"}, share);
  const std::int64_t rotated =
      s.size_or({"qk_rope_head_dim", "rotary_dim"},
                static_cast<std::int64_t>(std::min(share, 1.0) * static_cast<double>(head_size)));
  return rotated / 2 * 2;
}

std::int64_t kv_heads_of(const Settings& s, std::int64_t heads) {
  const bool has_groups = s.is_on({"new_decoder_architecture"}) || s.has({"n_head_kv"});
  if (!has_groups && s.is_on({"multi_query"}, s.has_trait("multi_query"))) return 1;
  if (s.is_on({"multi_query_attention"})) return s.size_or({"multi_query_group_num"}, 1);
  return s.size_or({"num_key_value_heads", "num_kv_heads", "n_head_kv"}, heads);
}

Attention attention_of(const Settings& s, const Transformer& t, Half half) {
  Attention a{};
  a.layers = attention_layers(s, t.layers);
  a.heads =
      s.size({"num_attention_heads", "n_head", "n_heads", "num_heads",
              half == Half::kDecoder ? "decoder_attention_heads" : "encoder_attention_heads"});
  a.kv_heads = kv_heads_of(s, a.heads);
  a.kv_latent = s.size_or({"kv_lora_rank"}, 0);
  a.q_latent = a.kv_latent != 0 ? s.size_or({"q_lora_rank"}, 0) : 0;
  a.head_size = a.kv_latent != 0
                    ? s.size({"qk_nope_head_dim"})
                    : s.size_or({"head_dim", "kv_channels", "d_kv"}, t.width / a.heads);
  if (a.head_size == 0) throw s.fault("num_attention_heads", "it is more than the hidden size");
  a.rotated = a.kv_latent != 0 ? s.size({"qk_rope_head_dim"})
                               : std::min(rotated_of(s, a.head_size), a.head_size);
  a.rotation = s.is_on({"rope_interleave"}, s.trait("positions") == "pairs") ? "pairs" : "halves";
  if (s.is_on({"use_qk_norm", "qk_layernorm"}, !s.trait("qk_norm").empty())) {
    const bool is_whole =
        s.trait("qk_norm") == "whole" || s.text_or({"qk_norm_type"}) == "per_layer";
    a.norm = is_whole ? QkNorm::kWhole : QkNorm::kHead;
  }
  a.is_gated = s.is_on({"attn_output_gate"}, s.has_trait("gates_attention"));
  return a;
}

// Each family has its own way to say which layers have experts.
std::int64_t layers_with_experts(const Settings& s, std::int64_t layers) {
  const std::vector<std::string> dense = s.list({"mlp_only_layers"}),
                                 each = s.list({"moe_layer_freq", "mlp_layer_types"});
  const std::int64_t first = s.size_or({"first_k_dense_replace", "num_dense_layers"}, 0);
  const std::int64_t period = each.empty() ? s.size_or({"moe_layer_freq"}, 1) : 1;
  const std::int64_t step = s.size_or({"decoder_sparse_step", "interleave_moe_layer_step"}, 1);
  std::int64_t count = 0;
  for (std::int64_t layer = 0; layer < layers; ++layer) {
    const bool is_dense =
        std::ranges::count(dense, std::to_string(layer)) != 0 ||
        (layer < std::ssize(each) && (each[layer] == "0" || each[layer] == "dense"));
    if (!is_dense && layer >= first && layer % period == 0 && (layer + 1) % step == 0) ++count;
  }
  return count;
}

Experts experts_of(const Settings& s, std::int64_t layers) {
  Experts e{};
  e.count =
      s.size_or({"n_routed_experts", "num_local_experts", "num_experts", "moe_num_experts"}, 0);
  if (e.count <= 1) return {};
  e.layers = layers_with_experts(s, layers);
  e.chosen = s.size({"num_experts_per_tok", "experts_per_token", "num_experts_per_token", "moe_k",
                     "moe_top_k", "top_k_experts"});
  if (e.chosen > e.count) throw s.fault("num_experts_per_tok", "it is more than there are experts");
  e.inner = s.size({"moe_intermediate_size", "intermediate_size"});
  const std::int64_t shared =
      s.size_or({"n_shared_experts", "num_shared_experts", "moe_num_shared_experts"},
                s.has_trait("shares_an_expert") ? 1 : 0);
  e.gates_shared = s.size_or({"shared_expert_intermediate_size"}, 0) != 0;
  e.shared_inner =
      s.size_or({"shared_expert_intermediate_size", "shared_intermediate_size"}, shared * e.inner);
  e.scoring = s.text_or({"scoring_func", "score_function"}, s.trait("scoring")) == "sigmoid"
                  ? "sigmoid"
                  : "softmax";
  e.has_bias =
      s.text_or({"topk_method"},
                s.trait("scoring") == "sigmoid" && e.chosen > 1 ? "noaux_tc" : "") == "noaux_tc" ||
      s.is_on({"use_routing_bias"});
  e.renormalizes = s.is_on({"norm_topk_prob"}, s.has_trait("renormalizes"));
  e.has_groups = s.size_or({"n_group"}, 1) > 1;
  e.scale = s.real_or({"routed_scaling_factor"}, 1);
  return e;
}

void read_mlp(const Settings& s, Half half, Transformer& t) {
  // Only the families with a plain MLP leave its width out.
  const Keys keys{"intermediate_size_mlp",
                  "intermediate_size",
                  "ffn_hidden_size",
                  "n_inner",
                  "ffn_dim",
                  "d_ff",
                  "hidden_dim",
                  half == Half::kDecoder ? "decoder_ffn_dim" : "encoder_ffn_dim"};
  t.is_gated = s.has_trait("gated");
  t.inner = s.size_or(keys, t.is_gated ? 0 : s.size_or({"expansion_ratio"}, 4) * t.width);
  if (s.has_trait("counts_both_halves")) t.inner /= 2;
  if (t.inner == 0 && t.experts.layers < t.layers)
    throw s.fault("intermediate_size", "it is missing");
  // Gemma's first files say gelu there, but the model has always used the form with tanh.
  t.activation = s.has_trait("ignores_hidden_act")
                     ? s.text_or({"hidden_activation"}, s.trait("activation"))
                     : s.text_or({"hidden_activation", "hidden_act", "activation_function",
                                  "activation", "feed_forward_proj"},
                                 s.trait("activation"));
  if (!t.activation.starts_with("gated-")) return;
  t.is_gated = true;
  t.activation = t.activation == "gated-gelu" ? "gelu_new" : t.activation.substr(6);
}

}  // namespace

Transformer transformer_of(const Settings& s, Half half) {
  Transformer t{};
  t.layers = layers_of(s, half);
  t.width = s.size({"hidden_size", "n_embd", "n_embed", "d_model", "dim"});
  t.has_rms_norms = s.is_on({"rmsnorm"}, s.trait("norm") == "rms");
  t.eps = s.real_or({"rms_norm_eps", "layer_norm_eps", "layer_norm_epsilon", "layernorm_epsilon",
                     "norm_eps", "norm_epsilon"},
                    to_real(s.trait("eps")).value_or(0));
  if (t.eps == 0) throw s.fault("the epsilon of its norms", "it must be positive");
  t.order = order_of(s);
  t.has_two_norms =
      s.size_or({"num_ln_in_parallel_attn"},
                s.has_trait("has_two_norms") || s.is_on({"new_decoder_architecture"}) ? 2 : 1) == 2;
  t.attention = attention_of(s, t, half);
  t.experts = experts_of(s, t.layers);
  read_mlp(s, half, t);
  return t;
}

}  // namespace tiletune::config
