// What each pipe did when, for the views that draw it.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

struct Recording {
  static constexpr std::size_t kMostSlices = 1'000'000;

  std::vector<emu::Slice> slices;  // core by core, each pipe's in order
  bool truncated = false;
};

// Of every core.
Recording record(const Subject& subject, const Candidate& candidate);

}  // namespace tiletune
