// Runs a GPU candidate lane by lane on real values, beside the reference.
#pragma once

#include "kernels/emulator/fault.h"
#include "kernels/gpu/copy.h"

namespace tiletune::gpu {

// One element in each word, as the buffer is stored.
using Words = std::vector<std::uint64_t>;

struct CheckRequest {
  bool hard = false;
  const std::map<int, Words>* inputs = nullptr;  // the user's, by source
  bool keeps_output = false;
};

struct Checked {
  bool sampled = false;
  std::string mismatch;  // the first
  std::vector<emu::Fault> faults;
  Words output;
};

// Every work item runs if there are few enough, or if the request has arrays. Otherwise the writers
// of some thousand elements run: the first and the last of every tensor, and a spread of others.
Checked check(const Copy& copy, const Tiling& tiling, const CheckRequest& request);

}  // namespace tiletune::gpu
