// The families of GroupNorm candidates, and what they share.
#pragma once

#include "planner/areas.h"
#include "planner/bounds.h"
#include "planner/groupnorm/groupnorm.h"

namespace tiletune::groupnorm {

struct Setting {
  Setting(const Problem& problem, const Device& device)
      : problem(problem), device(device), dims(dims_of(problem)), target(target_of(device)) {
    target.ub_bytes -= reserved_bytes();
  }

  const Problem& problem;
  const Device& device;
  Dims dims;
  Target target;

  [[nodiscard]] std::int64_t reserved_bytes() const {
    return target.whole_blocks ? kScratchBytes : 0;
  }
  [[nodiscard]] bool is_float() const { return dims.element_bytes == 4; }
  [[nodiscard]] bool in_ub() const { return problem.scope == Scope::kCall; }
  [[nodiscard]] bool may_reuse_source() const { return problem.attrs.integer("reuse_source") != 0; }
  [[nodiscard]] std::int64_t groups() const { return static_cast<std::int64_t>(group_count(dims)); }
  [[nodiscard]] std::int64_t group_size() const {
    return static_cast<std::int64_t>(group_elements(dims));
  }
  [[nodiscard]] std::int64_t channel_size() const {
    return static_cast<std::int64_t>(dims.channel_elements);
  }
  [[nodiscard]] double tensor_bytes() const {
    return static_cast<double>(group_count(dims) * group_elements(dims) * dims.element_bytes);
  }
};

void add_streams(const Setting& setting, Space& space);
void add_batches(const Setting& setting, Space& space);
void add_drop_ins(const Setting& setting, Space& space);
Baseline stock_call(const Setting& setting, Budget budget);
Baseline stock_operator(const Setting& setting);

// The UB that one call needs beside its temp buffer.
std::int64_t call_tensor_bytes(const Dims& dims);

std::vector<UbRegion> regions_of(const Tiling& tiling, Schedule schedule);
Candidate candidate_of(const Tiling& tiling, Schedule schedule, Fields knobs);

// Whether the chip can store a piece of this many elements. v200 leaves one of less than a block
// to the scalar unit, which writes back whole cache lines and so must have no neighbour.
bool can_store(const Setting& setting, const Tiling& tiling, std::uint64_t elements);

// Vector cycles for every 64 elements that no schedule avoids, pass by pass.
struct PassCycles {
  double first;
  double second;
};
PassCycles least_pass_cycles(const Setting& setting);
Work whole_work(const Setting& setting);

// Equal for cores whose use of gamma and beta takes the same time. `at_once` is the most channels
// that one vector instruction reads, or 0 if the scalar unit reads them.
std::int64_t window_key(const Tiling& tiling, Range channels, std::int64_t at_once);

}  // namespace tiletune::groupnorm
