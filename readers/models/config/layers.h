// The vector ops of a stack of layers, as an inference server on Ascend launches them: each
// residual sum is fused with the norm after it, and gate and value come from one matmul.
#pragma once

#include "readers/models/config/launcher.h"
#include "readers/models/config/transformer.h"

namespace tiletune::config {

struct Tokens {
  std::int64_t batch;
  std::int64_t sequence;

  [[nodiscard]] std::int64_t all() const { return batch * sequence; }
};

enum class Reads {
  kItsInput,
  kItsPast,  // a decoder, which caches keys and values
  kAnEncoderAsWell,
};

Launch norm_of(const Transformer& t, Shape shape);
// Empty if no op does it.
std::optional<Launch> activation_of(const std::string& name, Shape shape);

void launch_layers(const Launcher& launch, const Transformer& t, Tokens tokens, Reads reads);

}  // namespace tiletune::config
