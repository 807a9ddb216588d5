// Finds where a number of the tiling overflows, without running the kernel.
//
// A number that doubles with the extent and then suddenly does not has wrapped, or the host code
// has changed its ways. Only a run can tell which, and just beyond a wrap that run is short.
#pragma once

#include "tuner/check/line.h"

namespace tiletune::check {

struct Wrap {
  // What the number would be if it had gone on growing.
  [[nodiscard]] double expected_at(std::int64_t other_extent) const;
  [[nodiscard]] bool is_off(const HostView& view, std::int64_t at_extent) const;

  std::string number;
  std::int64_t sound_extent;  // the last one that was asked about before it
  std::int64_t sound_value;
  int power;                 // 2 for a number that grows with the square
  std::int64_t extent = 0;   // the first at which it is off
  std::int64_t witness = 0;  // a round one just beyond
};

// The first up to that extent. Those of small tensors are left to runs with values.
std::optional<Wrap> first_wrap(Line& line, std::int64_t last_extent);

// A wrap may trip one of the host code's own checks, but not at every size. So this is the first
// huge extent up to the last that is accepted although a smaller one is refused.
std::optional<std::int64_t> accepted_beyond_refusal(Line& line, std::int64_t last_extent);

// At the line that stores the number.
emu::Fault wrap_fault(const project::Project& project, const Wrap& wrap, Line& line,
                      std::int64_t extent);

}  // namespace tiletune::check
