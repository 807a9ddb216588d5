// The vendor's tiling of one LayerNorm, RmsNorm or SoftMax call (asc-devkit 9.1.0), with its
// defects.
#pragma once

#include "planner/rows/rows.h"

namespace tiletune::rows {

struct Call {
  Kind kind;
  Dims dims;
  bool reuses_source;
  bool basic_block;
};

Call call_of(const Problem& problem);

struct Defect {
  std::string status;
  std::string cause;
};

SizeRange stock_sizes(const Call& call);
bool allows_basic_block(const Call& call);

// The rows of a round; 0 if the vendor gives no tiling.
std::int64_t stock_round_rows(const Call& call, std::int64_t budget_bytes);
// What the vendor's kernel gets wrong with such rounds, if anything.
std::optional<Defect> kernel_defect(const Call& call, std::int64_t round_rows);

// The vendor's struct, in its spelling. `sequence` is the S of BxSxH.
Fields stock_fields(const Call& call, std::int64_t sequence, std::int64_t round_rows,
                    std::int64_t budget_bytes);
StockPlan plan_call(const Problem& problem, Budget budget);

}  // namespace tiletune::rows
