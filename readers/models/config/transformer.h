// A stack of transformer layers, as far as its vector ops depend on it.
#pragma once

#include "readers/models/config/settings.h"

namespace tiletune::config {

// configs/model-families.yaml explains these.
enum class Order { kPre, kPost, kAfter, kSandwich, kParallel };
enum class QkNorm { kNone, kHead, kWhole };

struct Attention {
  std::int64_t layers;  // the others mix their tokens in another way
  std::int64_t heads;
  std::int64_t kv_heads;
  std::int64_t head_size;
  std::int64_t rotated;  // elements of a head; 0 without rotary positions
  std::string rotation;  // the mode of `rotary`
  QkNorm norm;
  bool is_gated;
  // Of latent attention, whose heads have `rotated` elements beside `head_size`. Otherwise 0.
  std::int64_t q_latent;
  std::int64_t kv_latent;
};

struct Experts {
  std::int64_t layers;
  std::int64_t count;
  std::int64_t chosen;
  std::int64_t inner;
  std::int64_t shared_inner;
  bool gates_shared;
  std::string scoring;
  bool has_bias;
  bool renormalizes;
  bool has_groups;
  double scale;
};

struct Transformer {
  std::int64_t layers;
  std::int64_t width;
  bool has_rms_norms;
  double eps;
  Order order;
  bool has_two_norms;  // side by side
  std::int64_t inner;
  bool is_gated;
  std::string activation;  // as the transformers library names it
  Attention attention;
  Experts experts;
};

// Models with an encoder and a decoder have some keys for each.
enum class Half { kOnly, kEncoder, kDecoder };

// Throws InputError.
Transformer transformer_of(const Settings& settings, Half half);

}  // namespace tiletune::config
