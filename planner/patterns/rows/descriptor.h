// The Rows pattern: reduce each row to a statistic or two, and then apply them to the row, as a
// norm does, or store just the sum, as a mean does.
//
// The pattern owns the schedules, the tails, the split over cores, the search space, the baselines,
// the lookup and the export. An op supplies three things:
//
//   a Descriptor      below: what it needs, and roughly what it costs
//   its arithmetic    kernels/patterns/rows/tile.asc.h: Ascend C, once for all schedules
//   its definition    kernels/patterns/rows/reference.h: the right answer, in f64
#pragma once

#include "planner/op_planner.h"
#include "planner/patterns/rows/rows_tiling.h"

namespace tiletune::rows {

class VendorCall;

// An input with one value for each column.
struct ColumnParameter {
  std::string name;
  float neutral;  // what it is when the user gives only x
};

// The least vector work of an op that applies. Pruning trusts it, so it must not overstate.
struct Costs {
  std::vector<CostClass> steps{};  // over every element, without casts
  int reductions = 1;
  int barriers = 6;                          // in each tile
  std::vector<RegisterCost> in_registers{};  // over every element in all passes, if it fuses
};

struct Descriptor {
  // The first attribute names the axes; if it is no text, axis_attribute() goes before it. The
  // pattern reads `eps` and `keepdims` if the op has them, and adds the knobs.
  OpInfo info;
  float absent_eps = 1e-5F;  // or 0: the default of the exported make_dims
  // The tensors are x, the parameters, y if the op applies, and the results.
  std::vector<ColumnParameter> parameters{};  // at most two, and they need a spare tile
  std::vector<std::string> results{};         // at most two
  std::uint32_t spare_tiles = 0;
  bool merges_early = true;  // false if its merge weighs the chunks by their lengths
  Costs costs{};
  const VendorCall* call = nullptr;         // stock and the drop-ins; null if the vendor has none
  const VendorCall* second_call = nullptr;  // another function of the vendor's for the same work

  // These follow from the arithmetic.
  bool applies = true;
  bool takes_columns = false;  // otherwise, as in ONNX, a row is all axes from the named one on
  bool fuses = false;          // it is also written for vector registers
};

// Attributes that many of the ops have.
Parameter axis_attribute(std::string meaning = "first of the trailing axes to normalise over");
Parameter eps_attribute();
Parameter reuse_attribute();

Range reduced_axes(const Descriptor& op, const Problem& problem);
Dims dims_of(const Descriptor& op, const Problem& problem);

// It refers to the descriptor.
std::unique_ptr<OpPlanner> make_planner(const Descriptor& op);

inline const Tiling& tiling_of(const Candidate& candidate) {
  return std::any_cast<const Tiling&>(candidate.tiling);
}

}  // namespace tiletune::rows
