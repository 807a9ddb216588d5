// GroupNorm: y = (x − μ) / √(σ² + ε) · γ + β, with μ and σ² over each group of adjacent channels.
// docs/groupnorm.md describes its schedules and the vendor's rule.
#pragma once

#include "kernels/ops/groupnorm/groupnorm_tiling.h"
#include "kernels/ops/groupnorm/plan/stock_rule.h"
#include "planner/npu/areas.h"
#include "planner/npu/stock_loops.h"
#include "planner/op_planner.h"
#include "planner/search/axes.h"

namespace tiletune::groupnorm {

const OpPlanner& planner();

Dims dims_of(const Problem& problem);

StockRule rule_for(const Dims& dims, bool reuse_source, bool in_registers);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

struct Setting {
  Setting(const Problem& problem, const Device& device)
      : problem(problem), device(device), dims(dims_of(problem)), target(target_of(device)) {
    target.ub_bytes -= reserved_bytes(target);
  }

  const Problem& problem;
  const Device& device;
  Dims dims;
  Target target;

  [[nodiscard]] bool is_float() const { return dims.element_bytes == 4; }
  [[nodiscard]] bool in_ub() const { return problem.scope == Scope::kCall; }
  [[nodiscard]] bool may_reuse_source() const { return problem.attrs.integer("reuse_source") != 0; }
  [[nodiscard]] std::int64_t groups() const { return i64(group_count(dims)); }
  [[nodiscard]] std::int64_t group_size() const { return i64(group_elements(dims)); }
  [[nodiscard]] std::int64_t channel_size() const { return i64(dims.channel_elements); }
  [[nodiscard]] bool has_stock() const { return device.features().library_group_norm; }
  [[nodiscard]] bool has_registers() const { return device.features().vector_registers > 0; }
  [[nodiscard]] StockRule stock_rule() const {
    return rule_for(dims, may_reuse_source(), has_registers());
  }
};

// What the knobs of one of our schedules come to, whether or not it fits.
struct Draft {
  Tiling tiling;
  Schedule schedule;
  Fields knobs;
};

// Each schedule's part of the Space. The families refer to the setting. An objection is a reason
// other than UB, and `describe` fills in a candidate's classes of cores, its bound and its steps.
std::vector<Family> stream_families(const Setting& setting);
Draft draft_stream(const Setting& setting, const Fields& wish);
std::optional<Rejection> stream_objection(const Setting& setting, const Draft& draft);
void describe_stream(const Setting& setting, const Tiling& t, Candidate& candidate);
// What stands in for the vendor's operator on a chip with registers.
Baseline plain_stream_in_registers(const Setting& setting, const StockLoop& loop);

std::vector<Family> batch_families(const Setting& setting);
Draft draft_batch(const Setting& setting, const Fields& wish);
std::optional<Rejection> batch_objection(const Setting& setting, const Draft& draft);
void describe_batch(const Setting& setting, const Tiling& t, Candidate& candidate);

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

// Vector cycles for every 64 elements that no schedule avoids, pass by pass: with calls on tensors,
// and in registers.
struct PassCycles {
  double first;
  double second;
};
PassCycles least_pass_cycles(const Setting& setting);
PassCycles fused_pass_cycles(const Setting& setting);
Work whole_work(const Setting& setting);

// Equal for cores whose use of gamma and beta takes the same time. `at_once` is the most channels
// that one vector instruction reads, or 0 if the scalar unit reads them.
std::int64_t window_key(const Tiling& tiling, Range channels, std::int64_t at_once);

}  // namespace tiletune::groupnorm
