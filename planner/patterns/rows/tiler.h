// One problem of a row op on one device: from knobs to tilings, and from those to candidates.
#pragma once

#include "planner/patterns/rows/vendor_call.h"
#include "planner/search/bounds.h"

namespace tiletune::rows {

// The values of the knob `schedule`, by Schedule.
inline constexpr std::array kScheduleNames{"batch", "stream", "columns", "api",
                                           "batch", "api",    "split",   "api_chunks"};

class Tiler {
 public:
  // It refers to all three.
  Tiler(const Descriptor& op, const Problem& problem, const Device& device);

  // `option` is that of the vendor's call.
  [[nodiscard]] Tiling tiling(Knobs knobs, bool option = false) const;
  // With its classes of cores, its steps and its lower bound. The vendor's call takes a shorter
  // last tile in rounds of at most `last_round_rows`.
  [[nodiscard]] Candidate candidate(Tiling t, std::int64_t last_round_rows = INT32_MAX) const;
  [[nodiscard]] Work whole_work() const;
  // Whether the op has a call of the vendor's that is emulated on this chip.
  [[nodiscard]] bool has_call() const {
    return op.call != nullptr && device.features().other_library == nullptr;
  }
  // Whether its caller casts x to f32, and whether it may then, or anyway, destroy what it is
  // given.
  [[nodiscard]] bool widens_for(const VendorCall& call) const;
  [[nodiscard]] bool may_destroy_x(const VendorCall& call) const;
  // Of the vendor's call. Padding that was not written for it may hold anything.
  [[nodiscard]] std::optional<VendorCall::Flaw> flaw_of(const Tiling& t) const;
  // At the top of UB.
  [[nodiscard]] std::int64_t scratch_bytes(const Tiling& t) const;

  const Descriptor& op;
  const Problem& problem;
  const Device& device;
  const Needs needs;
  const Dims dims;
  const Target target;

 private:
  [[nodiscard]] double repeat_cycles(CostClass sum) const;
  [[nodiscard]] double register_repeat_cycles(bool is_vendors_call) const;
  void describe_columns(Candidate& candidate, const Tiling& t) const;
  void describe_applying(Candidate& candidate, const Tiling& t) const;
  void describe_summing(Candidate& candidate, const Tiling& t) const;
};

Fields knobs_of(const Descriptor& op, const Tiling& t);
std::vector<UbRegion> regions_of(const Descriptor& op, const Tiling& t);
inline const VendorCall& function_of(const Descriptor& op, const Tiling& t) {
  return t.api_second != 0 ? *op.second_call : *op.call;
}
// On a full tile, in the type that the function is given.
inline Call call_of(const Tiling& t) {
  Dims dims = t.dims;
  if (t.schedule == kApiChunks) dims.length = t.pitch;
  if (t.api_widens != 0 || t.schedule == kApiChunks) dims.element_bytes = 4;
  return Call(dims, t.api_option != 0, t.needs.has_registers != 0).on(t.tile_rows);
}

// The sums of a call are stored at once, which on v200 must be whole blocks.
inline bool can_store_each_call(const Tiling& t, const Target& target) {
  const std::uint64_t block = block_elements(t.dims);
  return t.needs.applies != 0 || !target.whole_blocks || t.tile_rows == largest_share(t.deal) ||
         (t.tile_rows % block == 0 && t.tile_rows > block);
}

std::unique_ptr<Space> make_space(const Tiler& tiler);
Baseline make_baseline(const Tiler& tiler, Budget budget);

}  // namespace tiletune::rows
