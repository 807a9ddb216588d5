// The vendor's host arithmetic for one GroupNorm call (CANN asc-devkit 9.1.0), in 64 bits, and the
// conditions under which its kernel goes wrong.
#pragma once

#include <optional>
#include <string>

#include "planner/groupnorm/groupnorm.h"

namespace tiletune::groupnorm {

struct Defect {
  std::string status;
  std::string cause;
};

// The numbers that a drop-in candidate is free to choose.
struct ApiChoice {
  std::int64_t round_groups;
  bool small;
  bool tight;  // the temp areas overlap wherever their contents do not live at the same time
};

struct ApiTiling {
  GroupNormTiling fields;
  std::int64_t temp_bytes;
};

class StockRule {
 public:
  StockRule(const Dims& dims, bool reuse_source);

  [[nodiscard]] SizeRange sizes() const;
  [[nodiscard]] std::int64_t temp_areas() const { return areas_; }
  [[nodiscard]] std::int64_t statistics_bytes() const { return 8 * groups8_; }
  [[nodiscard]] bool reuses_source() const { return areas_ == 2; }
  [[nodiscard]] bool is_small() const;

  struct Answer {
    std::optional<GroupNormTiling> tiling;
    std::optional<Defect> defect;
    std::int64_t round_groups = 0;
  };
  [[nodiscard]] Answer answer(std::int64_t budget_bytes) const;

  // The smallest and the largest budget worth giving at which the answer is sound.
  [[nodiscard]] std::optional<SizeRange> sound_budgets() const;

  [[nodiscard]] ApiTiling tiling(ApiChoice choice) const;
  [[nodiscard]] std::optional<Defect> defect(ApiChoice choice, std::int64_t temp_floats) const;

 private:
  [[nodiscard]] std::int64_t pieces() const;
  [[nodiscard]] std::int64_t most_small_groups() const;
  [[nodiscard]] std::optional<Defect> tail_defect(ApiChoice choice) const;

  Dims dims_;
  bool is_float_;
  std::int64_t groups_;
  std::int64_t groups8_;
  std::int64_t channels_;
  std::int64_t group_floats_;
  std::int64_t areas_;
  std::int64_t statistics_floats_;  // that 16-bit types keep in the temp buffer
};

Fields to_fields(const GroupNormTiling& tiling);

}  // namespace tiletune::groupnorm
