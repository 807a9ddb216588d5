// The families of GroupNorm candidates, and what they share.
#pragma once

#include "kernels/ops/groupnorm/plan/planner.h"
#include "planner/npu/areas.h"
#include "planner/search/axes.h"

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

// Each schedule's part of the Space. The families refer to the setting.
std::vector<Family> stream_families(const Setting& setting);
Outline outline_stream(const Setting& setting, const Fields& knobs);
Realized build_stream(const Setting& setting, const Fields& knobs);

std::vector<Family> batch_families(const Setting& setting);
Outline outline_batch(const Setting& setting, const Fields& knobs);
Realized build_batch(const Setting& setting, const Fields& knobs);

std::vector<Family> drop_in_families(const Setting& setting);
Realized build_drop_in(const Setting& setting, const Fields& knobs);

std::unique_ptr<Space> make_space(const Problem& problem, const Device& device);

// The knobs `tile` and `round_groups` say the same. Either will do, and both must agree.
std::int64_t round_groups_of(const Setting& setting, const Fields& knobs);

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
