// How oneDNN 3.12 plans its Xe concat kernel, and the same kernel with other choices. It has the
// form of our `coordinates`.
#pragma once

#include "planner/patterns/move/schedules.h"

namespace tiletune::concat {

using move::Layout, move::MemoryAxis, move::Move, move::Slot, move::Walk;

struct StockAnswer {
  std::string status;
  std::string cause;         // of a refusal
  std::optional<Walk> walk;  // also after the refusals that only concern speed
};

StockAnswer stock_answer(const Move& concat, const Device& device);

// Which a float cannot carry.
inline bool copies_integers(const Move& concat) {
  return concat.conversion.to == DType::kI32 && concat.conversion.is_raw();
}

// Ours, and the Xe kernel's.
std::unique_ptr<Space> make_space(Move concat, const Device& device);
Candidate vendor_candidate(const Move& concat, const Walk& walk);

// oneDNN's own build options, sorted. The mask has a bit for each input with a scale.
std::string vendor_options(const Move& concat, std::int64_t scales_mask, Walk walk);

}  // namespace tiletune::concat
