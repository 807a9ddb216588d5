// How oneDNN 3.12 plans its Xe concat kernel, and the same kernel with other choices.
//
// Each dimension sits in a *slot* of one of the three launch axes. A work item takes its
// coordinates from its slots, and walks one dimension for a chunk of steps.
#pragma once

#include "planner/concat/concat.h"

namespace tiletune::concat {

struct Slot {
  std::size_t dimension;
  std::size_t launch_axis;
};

struct Walk {
  std::int64_t sub_group = 1;
  std::size_t dimension = 0;
  std::int64_t chunk = 1;
  std::vector<Slot> slots{};  // by launch axis; there may be more than dimensions
  gpu::Grid local{1, 1, 1};
  bool wide_index = false;

  [[nodiscard]] std::int64_t count_of(const Shape& padded, std::size_t of) const;
  [[nodiscard]] gpu::Grid global(const Shape& padded) const;
};

struct StockAnswer {
  std::string status;
  std::string cause;         // of a refusal
  std::optional<Walk> walk;  // also after the refusals that only concern speed
};

StockAnswer stock_answer(const Concat& concat, const Device& device);
bool allows_sub_group(const Concat& concat, std::int64_t size);

// oneDNN's own build options, sorted.
std::string vendor_options(const Concat& concat, const Walk& walk);

}  // namespace tiletune::concat
