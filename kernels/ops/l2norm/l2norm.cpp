#include <cmath>

#include "kernels/ops/l2norm/l2norm.asc.h"
#include "kernels/patterns/rows/kernels.h"

namespace tiletune {
namespace {

using namespace rows;

struct Row : UsualRow {
  double squares = 0, norm = 0;

  void add(double x, int /*sweep*/) { squares += x * x; }
  void close(const Setting& s) { norm = std::max(std::sqrt(squares), s.eps); }
  [[nodiscard]] Expected y(const Element& e, const Setting& s) const {
    return {e.x / norm, s.least_scale + std::abs(e.x / norm)};
  }
};

// Of every eight hard rows, one each is huge, subnormal, tiny and zero, if the type can hold them.
void add_extremes(const TestData& data) {
  if (data.kind != DataKind::kHard || (data.dtype == DType::kF16 && data.slab % 8 != 6)) return;
  data.scale(std::array<float, 8>{1e25F, 1, 1e-41F, 1, 1e-25F, 1, 0, 1}[data.slab % 8]);
}

}  // namespace

Op l2norm_op() {
  const Parameter eps{.name = "eps",
                      .meaning = "least value of the norm",
                      .kind = Parameter::Kind::kPositiveReal,
                      .optional = true,
                      .alias = "epsilon"};
  return make_op<l2norm::Arithmetic, Row>(
      {.info = {.name = "l2norm",
                .summary = "Divides each row by its Euclidean norm",
                .attributes = {axis_attribute("axis to work along"), eps},
                .profiler_types = {{"L2Normalize", "t", {"axis=-1", "eps=1e-6"}}}},
       .absent_eps = 0,
       .spare_tiles = 1,
       .costs = {.steps = {CostClass::kMul, CostClass::kMul},
                 .in_registers = {RegisterCost::kMul, RegisterCost::kMul}}},
      add_extremes);
}

}  // namespace tiletune
