#include "readers/models/config/layers.h"

#include <fmt/format.h>

#include <numeric>

namespace tiletune::config {
namespace {

constexpr std::int64_t kCacheBlockTokens = 128;

Launch split_of(Shape rows, const Shape& sizes) {
  rows.push_back(std::accumulate(sizes.begin(), sizes.end(), std::int64_t{0}));
  return {"split", {std::move(rows)}, fmt::format("axis=-1;sizes={}", fmt::join(sizes, ":"))};
}

class Layers {
 public:
  Layers(const Launcher& launch, const Transformer& t, Tokens tokens)
      : launch_(launch),
        t_(t),
        a_(t.attention),
        tokens_(tokens),
        rows_(tokens.all()),
        stream_{rows_, t.width} {}

  // A block is attention or an MLP. The last sum goes with the stack's final norm.
  void norms(std::int64_t blocks) const {
    const std::int64_t sums = t_.order == Order::kParallel ? t_.layers : blocks;
    const Launch norm = norm_of(t_, stream_), add{"add", {stream_, stream_}};
    Launch fused{t_.has_rms_norms ? "add_rms_norm" : "add_layer_norm",
                 {stream_},
                 fmt::format("eps={}", t_.eps)};
    if (t_.order == Order::kPost && !t_.has_rms_norms) fused.attrs += ";saves_sum=0";
    if (t_.order == Order::kAfter) {
      launch_("norms", blocks + 1, norm);
      launch_("residual sums", blocks, add);
      return;
    }
    const std::int64_t further = t_.order == Order::kSandwich                       ? blocks
                                 : t_.order == Order::kParallel && t_.has_two_norms ? t_.layers
                                                                                    : 0;
    launch_("norms", (t_.order == Order::kPost ? 0 : 1) + further, norm);
    launch_("residual sums and norms", sums, fused);
    launch_("sums of attention and MLP", blocks - sums, add);
  }

  void attention(bool caches) const {
    launch_("split of q, k and v", caches ? a_.layers : 0,
            split_of({rows_}, {a_.heads * a_.head_size, a_.kv_heads * a_.head_size,
                               a_.kv_heads * a_.head_size}));
    for (const std::int64_t heads : {a_.heads, a_.kv_heads}) {
      const Shape normed = a_.norm == QkNorm::kHead ? Shape{rows_, heads, a_.head_size}
                                                    : Shape{rows_, heads * a_.head_size};
      launch_("norms of q and k", a_.norm == QkNorm::kNone ? 0 : a_.layers, norm_of(t_, normed));
      if (a_.rotated != 0) rotate(heads, a_.head_size - a_.rotated, true);
    }
    const Shape fresh{rows_, a_.kv_heads, a_.head_size};
    const Shape cache{cache_blocks(), kCacheBlockTokens, a_.kv_heads, a_.head_size};
    if (caches) write_cache("kv_cache_write", {fresh, fresh, cache, cache, {rows_}}, "f:f:f:f:i32");
    const Shape gates{rows_, a_.heads * a_.head_size};
    launch_("gates of attention", a_.is_gated ? a_.layers : 0, {"sigmoid_op", {gates}});
    launch_("gates of attention", a_.is_gated ? a_.layers : 0, {"mul", {gates, gates}});
  }

  void latent_attention() const {
    launch_("norm of latent q", a_.q_latent != 0 ? a_.layers : 0,
            norm_of(t_, {rows_, a_.q_latent}));
    launch_("split of latent kv", a_.layers, split_of({rows_}, {a_.kv_latent, a_.rotated}));
    launch_("norm of latent kv", a_.layers, norm_of(t_, {rows_, a_.kv_latent}));
    rotate(a_.heads, a_.head_size, false);
    rotate(1, 0, false);
    // The two caches differ in width, which kv_cache_write does not take.
    for (const std::int64_t size : {a_.kv_latent, a_.rotated})
      write_cache("scatter_rows",
                  {{cache_blocks() * kCacheBlockTokens, size}, {rows_}, {rows_, size}}, "f:i32:f");
  }

  void mlp(std::string_view purpose, std::int64_t count, std::int64_t rows,
           std::int64_t inner) const {
    if (count == 0) return;
    std::optional<Launch> plain = activation_of(t_.activation, {rows, inner});
    if (!plain)
      return launch_.skip(purpose, fmt::format("no op does the activation '{:.40}'", t_.activation),
                          Skip::kMissing);
    if (t_.is_gated && plain->op == "silu_op")
      return launch_(purpose, count, {"swiglu_op", {{rows, 2 * inner}}});
    if (t_.is_gated && plain->op == "gelu_op")
      return launch_(purpose, count,
                     {"geglu_op", {{rows, 2 * inner}}, plain->attrs + ";gate=first"});
    launch_(purpose, count, *plain);
    launch_(purpose, t_.is_gated ? count : 0, {"mul", {{rows, inner}, {rows, inner}}});
  }

  void experts() const {
    const Experts& e = t_.experts;
    const std::int64_t routed = rows_ * e.chosen;
    Launch gating{"moe_gating_top_k",
                  {{rows_, e.count}},
                  fmt::format("k={};scoring={};renormalize={:d};scale={}", e.chosen, e.scoring,
                              e.renormalizes, e.scale)};
    if (e.has_bias) gating.shapes.push_back({e.count});
    if (e.has_groups) gating.assumed.emplace_back("no groups of experts");
    launch_("choice of experts", e.layers, gating);
    launch_("tokens to their experts", e.layers,
            {"gather", {stream_, {routed}}, "", "f:i32", {"indices"}});
    mlp("experts", e.layers, routed, e.inner);
    launch_("sum of experts", e.layers,
            {"moe_combine",
             {{routed, t_.width}, {routed}, {rows_, e.chosen}},
             "",
             "f:i32:f",
             {"indices"}});
    launch_.skip("sorting of tokens by expert", "no op does it");
    if (e.shared_inner == 0) return;
    mlp("shared expert", e.layers, rows_, e.shared_inner);
    launch_("gate of the shared expert", e.gates_shared ? e.layers : 0,
            {"sigmoid_op", {{rows_, 1}}});
    launch_("gate of the shared expert", e.gates_shared ? e.layers : 0,
            {"mul", {stream_, {rows_, 1}}});
    launch_("sum with the shared expert", e.layers, {"add", {stream_, stream_}});
  }

 private:
  // `unturned` elements of each head are split off first.
  void rotate(std::int64_t heads, std::int64_t unturned, bool joins_again) const {
    const Shape turned{rows_, heads, a_.rotated}, waves{rows_, 1, a_.rotated};
    const std::int64_t splits = unturned != 0 ? a_.layers : 0;
    launch_("split of each head", splits, split_of({rows_, heads}, {a_.rotated, unturned}));
    launch_("rotary positions", a_.layers,
            {"rotary", {turned, waves, waves}, "mode=" + a_.rotation});
    launch_("joining of each head", joins_again ? splits : 0,
            {"concat_op", {turned, {rows_, heads, unturned}}, "axis=-1"});
  }

  [[nodiscard]] std::int64_t cache_blocks() const {
    return tokens_.batch * ceil_div(tokens_.sequence, kCacheBlockTokens);
  }
  void write_cache(const char* op, std::vector<Shape> shapes, const char* types) const {
    launch_("cache of keys and values", a_.layers,
            {op, std::move(shapes), "", types, {"the size of the cache", "indices"}});
  }

  const Launcher& launch_;
  const Transformer& t_;
  const Attention& a_;
  Tokens tokens_;
  std::int64_t rows_;
  Shape stream_;  // of residuals
};

}  // namespace

Launch norm_of(const Transformer& t, Shape shape) {
  return {t.has_rms_norms ? "rms_norm" : "layer_norm",
          {std::move(shape)},
          fmt::format("eps={}", t.eps)};
}

std::optional<Launch> activation_of(const std::string& name, Shape shape) {
  static const std::map<std::string, std::pair<const char*, const char*>> kOps{
      {"silu", {"silu_op", ""}},
      {"swish", {"silu_op", ""}},
      {"swiglu", {"silu_op", ""}},
      {"gelu", {"gelu_op", "approximate=none"}},
      {"gelu_python", {"gelu_op", "approximate=none"}},
      {"gelu_new", {"gelu_op", "approximate=tanh"}},
      {"gelu_fast", {"gelu_op", "approximate=tanh"}},
      {"gelu_accurate", {"gelu_op", "approximate=tanh"}},
      {"gelu_pytorch_tanh", {"gelu_op", "approximate=tanh"}},
      {"quick_gelu", {"fast_gelu", ""}},
      {"relu", {"relu", ""}},
      {"relu2", {"formula", "expr=y = relu(x) * relu(x)"}},
      {"mish", {"mish", ""}}};
  const auto found = kOps.find(name);
  if (found == kOps.end()) return std::nullopt;
  return Launch{found->second.first, {std::move(shape)}, found->second.second};
}

void launch_layers(const Launcher& launch, const Transformer& t, Tokens tokens, Reads reads) {
  const Layers layers(launch, t, tokens);
  layers.norms((reads == Reads::kAnEncoderAsWell ? 3 : 2) * t.layers);
  if (t.attention.kv_latent != 0) {
    layers.latent_attention();
  } else {
    layers.attention(reads != Reads::kItsInput);
  }
  layers.mlp("MLP", t.layers - t.experts.layers, tokens.all(), t.inner);
  if (t.experts.layers != 0) layers.experts();
  if (const std::int64_t others = t.layers - t.attention.layers; others != 0)
    launch.skip(fmt::format("{} layers of linear attention or the like", others),
                "only their norms and MLPs are listed");
}

}  // namespace tiletune::config
