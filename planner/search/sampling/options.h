#pragma once

#include <cstdint>
#include <optional>

namespace tiletune {

struct SampleOptions {
  std::uint64_t seed = 1;
  std::optional<std::int64_t> runs{};  // empty: until it has long gained nothing, within limits
  bool stops_at_a_tenth = false;       // of what a listing would run, unless `runs` are given
};

}  // namespace tiletune
