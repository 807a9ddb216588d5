// Makes a whole op of a descriptor, an arithmetic and a definition.
#pragma once

#include <stdexcept>

#include "kernels/op.h"
#include "kernels/patterns/rows/reference.h"
#include "kernels/patterns/rows/rows.asc.h"

namespace tiletune::rows {

// Some test data of x, from element `at` of a slab on. Along the last axis a slab is a row.
struct TestData {
  DataKind kind;
  DType dtype;
  Dims dims;
  std::int64_t slab, at;
  std::span<float> values;

  void scale(float factor) const {
    for (float& value : values) value *= factor;
  }
};

// Adds to the usual test data what the op's kernels could get wrong.
using Hardening = void (*)(const TestData&);

struct Code {
  std::array<void (*)(const Arguments&, const Tiling&, std::uint32_t), 3> entries;  // by DType
  std::unique_ptr<Reference> (*reference)(const Descriptor&, const Problem&, InputReader);
  Hardening harden;
};

// It refers to the descriptor.
std::unique_ptr<OpKernels> make_kernels(const Descriptor& op, const Code& code);

// Exports expect the arithmetic as tiletune::OP::Arithmetic, in kernels/ops/OP/OP.asc.h.
template <template <class> class Arithmetic, class Row>
Op make_op(Descriptor described, Hardening harden = nullptr) {
  std::vector<Parameter>& attributes = described.info.attributes;
  if (attributes.empty() || attributes[0].kind != Parameter::Kind::kText)
    attributes.insert(attributes.begin(), axis_attribute());
  described.applies = Arithmetic<float>::kApplies;
  described.takes_columns = Arithmetic<float>::kTakesColumns;
  described.fuses = kFuses<Arithmetic<float>>;
  if constexpr (kFuses<Arithmetic<float>> && Arithmetic<float>::kApplies) {
    using Steps = typename Arithmetic<float>::InRegisters;
    if (described.parameters.size() != Steps::kParameters ||
        described.results.size() != Steps::kResults)
      throw std::logic_error(described.info.name +
                             "'s descriptor and InRegisters differ in their operands");
  }
  static const Descriptor kOp = std::move(described);
  static const auto kPlanner = make_planner(kOp);
  static const auto kKernels = make_kernels(
      kOp, {{run_schedule<Arithmetic, half>, run_schedule<Arithmetic, bfloat16_t>,
             run_schedule<Arithmetic, float>},
            [](const Descriptor& op, const Problem& problem,
               InputReader inputs) -> std::unique_ptr<Reference> {
              return std::make_unique<RowReference<Row>>(op, problem, std::move(inputs));
            },
            harden});
  return {*kPlanner, kKernels.get()};
}

}  // namespace tiletune::rows
