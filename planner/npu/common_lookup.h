// Finds a tiling at run time, for an operator's TilingFunc. C++11 with no libraries.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>

#include "planner/npu/common_tiling.h"

namespace platform_ascendc {
class PlatformAscendC;
}

namespace tiletune {
namespace tiling {

enum Use {
  kOperator,        // our kernel, on tensors in global memory
  kCall,            // our kernel, on tensors in UB
  kDropInOperator,  // the vendor's call in our loop; tuned shapes only
  kDropInCall,      // the vendor's call; tuned shapes only
};

template <class Tiling>
struct Answer {
  bool found;
  bool fallback;  // worked out for this shape and chip, but neither ranked nor verified
  uint32_t block_dim;
  uint64_t tiling_key;
  uint64_t temp_bytes;
  uint64_t workspace_bytes;
  Tiling tiling;
  const char* refusal;  // why none was found
};

template <class Tiling>
Answer<Tiling> refused(const char* why) {
  Answer<Tiling> answer = Answer<Tiling>();
  answer.refusal = why;
  return answer;
}

constexpr const char* kNothingFits = "no tiling of this shape fits UB and the stack budget";

template <class Tiling>
struct Tuned {
  Use use;
  const char* dtype;
  const char* options;
  uint64_t ub_bytes;  // that it needs
  Answer<Tiling> answer;
};

// What the Dims of a call do not say. A null pointer means that it is not known.
struct Details {
  // Such as "bf16". A tiling that was tuned for f16 need not serve bf16, so give it if you use
  // both.
  const char* dtype;
  const char* options;       // as the table spells them
  bool has_dirty_workspace;  // nothing zeroes it before a launch, which v200's SyncAll needs
  const platform_ascendc::PlatformAscendC*
      platform;  // for the host functions of the vendor's library
};

// The running chip, and what decides how many of its cores pay.
struct Chip {
  Target target;
  double launch_cycles;    // of each further core
  double core_bytes;       // that one core loads in a cycle
  double all_cores_bytes;  // and all together
};

// What an op's fallback() is given.
struct Limits {
  Chip chip;
  uint64_t stack_budget;
  bool in_ub;
  bool may_sync_cores;
};

inline Limits limits_of(const Chip& chip, uint64_t stack_budget, Use use, const Details& details) {
  const Limits limits = {chip, stack_budget, use == kCall,
                         !(details.has_dirty_workspace && chip.target.whole_blocks)};
  return limits;
}

// Even work is done soonest by the root of its cycles over those of a core's launch, unless fewer
// cores already use up the memory's bandwidth.
inline uint32_t cores_for(const Chip& chip, double vector_cycles, double loaded_bytes) {
  const double busy_cycles = std::fmax(vector_cycles, loaded_bytes / chip.core_bytes);
  const double cores = std::fmin(std::sqrt(busy_cycles / chip.launch_cycles),
                                 1.1 * busy_cycles * chip.all_cores_bytes / loaded_bytes);
  return static_cast<uint32_t>(std::fmin(std::ceil(cores), chip.target.cores));
}

// Of `total` in equal pieces of at most about `most`.
constexpr uint64_t even_piece(uint64_t total, uint64_t most, uint64_t granule) {
  return align_up(div_up(total, div_up(total, larger(most, 1))), granule);
}

// Found only if it fits.
template <class Tiling>
Answer<Tiling> offer(const Tiling& t, uint64_t key, uint64_t cores, const Limits& limits,
                     uint64_t reserved_bytes) {
  const bool fits = end_of(t.areas) + reserved_bytes <= limits.chip.target.ub_bytes &&
                    stack_bytes(t) <= limits.stack_budget &&
                    (limits.may_sync_cores || workspace_bytes(t) == 0);
  const Answer<Tiling> answer = {fits,
                                 true,
                                 static_cast<uint32_t>(cores),
                                 key,
                                 stack_bytes(t),
                                 workspace_bytes(t),
                                 t,
                                 fits ? nullptr : kNothingFits};
  return answer;
}

inline double ratio_between(uint64_t a, uint64_t b) {
  return std::fabs(std::log2(static_cast<double>(a) / static_cast<double>(b)));
}

inline bool agrees(const char* asked, const char* tuned) {
  return asked == nullptr || std::strcmp(asked, tuned) == 0;
}

template <class Tiling>
bool serves(const Tuned<Tiling>& entry, const Limits& limits, const Details& details) {
  return agrees(details.dtype, entry.dtype) && agrees(details.options, entry.options) &&
         entry.answer.block_dim <= limits.chip.target.cores &&
         entry.ub_bytes <= limits.chip.target.ub_bytes &&
         (limits.may_sync_cores || entry.answer.workspace_bytes == 0);
}

// A neighbour's numbers have the wrong tails and may overflow UB, so only its knobs are used.
template <class Tiling, std::size_t kSize, class Dims>
Answer<Tiling> find(const Tuned<Tiling> (&table)[kSize], const Dims& dims, const Limits& limits,
                    Use use, const Details& details) {
  const Tiling* nearest = nullptr;
  for (const Tuned<Tiling>& entry : table) {
    if (entry.use != use) continue;
    const Tiling& tuned = entry.answer.tiling;
    if (is_same(tuned.dims, dims) && serves(entry, limits, details)) return entry.answer;
    if (nearest == nullptr || distance(tuned.dims, dims) < distance(nearest->dims, dims))
      nearest = &tuned;
  }
  if (nearest == nullptr || use >= kDropInOperator)
    return refused<Tiling>("nothing was tuned for this use");
  if (!is_valid(dims)) return refused<Tiling>("the kernel cannot address this shape");
  if (limits.chip.target.cores == 0) return refused<Tiling>("the chip has no vector cores");
  const Answer<Tiling> answer = fallback(*nearest, dims, limits);
  return answer.found ? answer : refused<Tiling>(kNothingFits);
}

// Of the extents from `begin` up to `end`; 0 if one is not positive or the product passes 2^48.
inline uint64_t product(const int64_t* shape, std::size_t begin, std::size_t end) {
  uint64_t result = 1;
  for (std::size_t i = begin; i < end; ++i) {
    if (shape[i] <= 0 || static_cast<uint64_t>(shape[i]) > (uint64_t{1} << 48) / result) return 0;
    result *= static_cast<uint64_t>(shape[i]);
  }
  return result;
}

}  // namespace tiling
}  // namespace tiletune
