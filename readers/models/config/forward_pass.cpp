#include "readers/models/config/forward_pass.h"

#include <fmt/format.h>

#include <cmath>

namespace tiletune::config {
namespace {

std::int64_t vocabulary_of(const Settings& s) {
  return s.size({"padded_vocab_size", "vocab_size"});
}

Launch lookup_in(Shape table, std::int64_t rows) {
  return {"gather", {std::move(table), {rows}}, "", "f:i32", {"indices"}};
}

void embed_text(const Launcher& launch, const Settings& s, const Transformer& t, Tokens tokens) {
  const std::int64_t rows = tokens.all();
  const std::int64_t width = s.size_or({"embedding_size"}, t.width);
  const Shape stream{rows, width};
  const auto add_rows_of = [&](std::string_view purpose, std::int64_t table_rows) {
    launch(purpose, 1, lookup_in({table_rows, width}, rows));
    launch(purpose, 1, {"add", {stream, stream}});
  };
  launch("embedding", 1,
         lookup_in({vocabulary_of(s), s.size_or({"word_embed_proj_dim"}, width)}, rows));
  if (s.is_on({"scale_embedding"}, s.has_trait("scales_embeddings")))
    launch("scale of the embedding", 1,
           {"mul", {stream}, fmt::format("scalar={:.6}", std::sqrt(width))});

  const std::int64_t positions =
      s.size_or({"max_position_embeddings", "n_positions", "max_target_positions", "seq_length"},
                tokens.sequence);
  if (s.trait("positions") == "learned") {
    if (tokens.sequence > positions) {
      throw InputError("--dim",
                       fmt::format("the model has learned {} positions, and the sequence has {}",
                                   positions, tokens.sequence),
                       "Give a shorter one");
    }
    add_rows_of("positions", positions);
  }
  if (t.attention.rotated != 0)
    launch("cosines and sines", 2,
           lookup_in({std::max(positions, tokens.sequence), t.attention.rotated}, rows));
  if (const std::int64_t kinds = s.size_or({"type_vocab_size"}, 0))
    add_rows_of("token types", kinds);
  if (s.has_trait("norms_embeddings")) launch("norm of the embedding", 1, norm_of(t, stream));
}

// Only the last token of each sequence gets logits.
void choose_tokens(const Launcher& launch, const Settings& s, const Transformer& t, Tokens tokens) {
  const Shape logits{tokens.batch, vocabulary_of(s)};
  launch("last tokens", tokens.sequence > 1 ? 1 : 0,
         lookup_in({tokens.all(), t.width}, tokens.batch));
  if (const double cap = s.real_or({"final_logit_softcapping"}, 0); cap != 0)
    launch("cap of the logits", 1,
           {"formula", {logits}, fmt::format("expr=y = {0} * tanh(x / {0})", cap)});
  launch("next tokens", 1, {"arg_max", {logits}, "", "", {"greedy sampling"}});
}

void encode_text(const Launcher& launch, const Settings& s, Tokens tokens, Half half) {
  const Transformer t = transformer_of(s, half);
  embed_text(launch, s, t, tokens);
  launch_layers(launch, t, tokens, Reads::kItsInput);
}

void decode_text(const Launcher& launch, const Settings& s, Tokens tokens, Half half) {
  const Transformer t = transformer_of(s, half);
  embed_text(launch, s, t, tokens);
  launch_layers(launch, t, tokens, half == Half::kOnly ? Reads::kItsPast : Reads::kAnEncoderAsWell);
  choose_tokens(launch, s, t, tokens);
}

// A convolution leaves the channels outermost.
void embed_features(const Launcher& launch, const Transformer& t, Tokens tokens,
                    std::int64_t class_tokens) {
  const std::int64_t own = tokens.sequence - class_tokens;
  launch("features to tokens", 1, {"transpose", {{tokens.batch, t.width, own}}, "perm=0:2:1"});
  launch("class token", class_tokens,
         {"concat_op", {{tokens.batch, 1, t.width}, {tokens.batch, own, t.width}}, "axis=1"});
  launch("positions", 1,
         {"add", {{tokens.batch, tokens.sequence, t.width}, {tokens.sequence, t.width}}});
}

void encode_images(const Launcher& launch, const Settings& s, std::int64_t batch) {
  constexpr std::int64_t kMostPatchesAcross = 512;
  const Transformer t = transformer_of(s, Half::kOnly);
  const std::int64_t across = s.size({"image_size"}) / s.size({"patch_size"});
  if (across < 1 || across > kMostPatchesAcross)
    throw s.fault("patch_size", "an image must be from 1 to 512 patches across");
  const std::int64_t class_tokens = s.has_trait("has_class_token") ? 1 : 0;
  const Tokens tokens{batch, across * across + class_tokens};
  embed_features(launch, t, tokens, class_tokens);
  if (s.has_trait("norms_embeddings"))
    launch("norm of the embedding", 1, norm_of(t, {tokens.all(), t.width}));
  launch_layers(launch, t, tokens, Reads::kItsInput);
}

// The second of two convolutions halves the frames.
void encode_speech(const Launcher& launch, const Settings& s, std::int64_t batch) {
  const Transformer t = transformer_of(s, Half::kEncoder);
  const Tokens tokens{batch, s.size({"max_source_positions"})};
  for (const std::int64_t frames : {2 * tokens.sequence, tokens.sequence})
    launch("convolutions", 1, {"gelu_op", {{batch, t.width, frames}}, "approximate=none"});
  embed_features(launch, t, tokens, 0);
  launch_layers(launch, t, tokens, Reads::kItsInput);
}

// What a key shows that a model has beyond its kind.
void skip_extras(const Launcher& launch, const Settings& s) {
  static constexpr std::array<std::pair<const char*, const char*>, 6> kExtras{
      {{"index_topk", "the indexer of sparse attention"},
       {"cross_attention_layers", "the gates of cross-attention"},
       {"hidden_size_per_layer_input", "the embeddings of each layer"},
       {"hc_mult", "the mixing of residual streams"},
       {"swiglu_limit", "the clamps of SwiGLU"},
       {"residual_multiplier", "the scaling of residuals"}}};
  for (const auto& [key, what] : kExtras) {
    const std::string value = s.text_or({key}, "0");
    if (value != "0") launch.skip(what, "its ops cannot be told from a config.json");
  }
}

}  // namespace

void launch_forward_pass(const Launcher& launch, const Settings& s, const Dimensions& dimensions) {
  const std::string role = s.trait("role");
  if (role == "vision") return encode_images(launch, s, dimensions.batch());
  const Tokens tokens = dimensions.tokens();
  skip_extras(launch, s);
  if (role == "encoder") return encode_text(launch, s, tokens, Half::kOnly);
  if (role == "decoder") return decode_text(launch, s, tokens, Half::kOnly);
  if (role == "speech") {
    encode_speech(launch, s, tokens.batch);
    return decode_text(launch, s, tokens, Half::kDecoder);
  }
  encode_text(launch, s, tokens, Half::kEncoder);
  const std::vector<std::string> classes = s.list({"architectures"});
  if (!classes.empty() && classes[0].ends_with("encodermodel")) return;
  const std::optional<Tokens> target = dimensions.target_tokens();
  decode_text(target ? launch : launch.assuming("target = sequence"), s, target.value_or(tokens),
              Half::kDecoder);
}

}  // namespace tiletune::config
