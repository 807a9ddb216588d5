// What each pipe did when, for the views that draw it.
#pragma once

#include "tuner/execution.h"

namespace tiletune {

struct Recording {
  static constexpr std::size_t kMostSlices = 1'000'000;

  std::vector<emu::Slice> slices;  // core by core, each pipe's in order
  bool truncated = false;
};

// Of every core.
Recording record(const Subject& subject, const Candidate& candidate);

// Shows the observer one core's slices, and perhaps those of others, without keeping them. Returns
// false if some are missing, as when a user's kernel has over kMostSlices.
bool watch_core(const Subject& subject, const Candidate& candidate, std::int64_t core,
                emu::Observer& observer);

}  // namespace tiletune
