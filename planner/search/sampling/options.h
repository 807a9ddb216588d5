#pragma once

#include <cstdint>
#include <optional>

namespace tiletune {

struct SampleOptions {
  std::uint64_t seed = 1;
  std::optional<std::int64_t> runs{};  // empty: a tenth of what a listing would run, within limits
};

}  // namespace tiletune
