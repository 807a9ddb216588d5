// The Fused pattern makes an op out of a formula, which becomes its kernel, and a definition, which
// judges that:
//
//   fused::make_op(
//       {.name = "center", .summary = "Takes each row's mean away", .examples = {{"37x83"}}},
//       {{.inputs = {{"x"}}, .outputs = {{"y"}}, .formula = "y = x - mean(x)", .axes =
//       UsualAxes::kLast},
//        {.results = {[](Real x, Real n, Real sum) { return x - sum / n; }},
//         .statistics = {sum_of([](Real x) { return x; })}}})
//
// planner/patterns/fused/recipe.h explains the first half, and definition.h the second.
#pragma once

#include "kernels/op.h"
#include "kernels/patterns/fused/definition.h"
#include "planner/patterns/fused/planner.h"

namespace tiletune::fused {

struct Meaning {
  Recipe recipe;
  Definition definition;
};
// For an op whose tensors or formula depend on its attributes. Throws InputError.
using MeaningFor = std::function<Meaning(const Fields& attrs)>;

inline const std::vector<DType> kAllTypes{DType::kF16, DType::kBf16, DType::kF32, DType::kI8,
                                          DType::kU8,  DType::kI32,  DType::kI64, DType::kBool};

// An attribute that formulas and definitions can read.
Parameter number_attribute(std::string name, std::string meaning, double fallback);

// `info` needs examples, and its types are those that any input may have.
Op make_op(OpInfo info, Meaning meaning);
// Whether it has groups must not depend on the attributes.
Op make_op(OpInfo info, const MeaningFor& meaning_for);

// For an op that has a planner of its own. It refers to that.
std::unique_ptr<OpKernels> make_kernels(const Planner& planner, MeaningFor meaning_for);

}  // namespace tiletune::fused
