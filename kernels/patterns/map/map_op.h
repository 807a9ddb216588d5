// The Map pattern makes an op out of three things:
//
// - a Descriptor (planner/patterns/map/planner.h);
// - its arithmetic: the struct tiletune::NAME::Formula in kernels/ops/NAME/NAME.asc.h, which is
//   where an export looks for it (see formula.asc.h);
// - its definition: a function of the inputs and then the attributes, as doubles, that returns a
//   double, an Expected, or an array of those with one for each output.
//
// kernels/ops/mul/ is an example.
#pragma once

#include <array>
#include <functional>
#include <stdexcept>
#include <utility>

#include "kernels/op.h"
#include "kernels/patterns/map/map.asc.h"
#include "planner/patterns/map/planner.h"

namespace tiletune::map {

struct Expected {
  Expected(double exact, double largest_term = 0) : value(exact), term(largest_term) {}

  double value;
  double term;  // where rounded terms may cancel, the tolerance follows the largest of them
};

// An op with its types erased.
struct Parts {
  Descriptor descriptor;
  Form form;
  void (*run)(std::uint8_t* const* inputs, std::uint8_t* const* outputs, const Tiling&, Schedule);
  // For a run of elements of one output, from as many of each input and attribute.
  std::function<void(std::span<const std::vector<float>> operands, std::size_t output,
                     std::span<double> values, std::span<double> terms)>
      define;
};

// It refers to the parts.
std::unique_ptr<OpKernels> make_kernels(const Parts& parts);

template <class Formula, class Definition>
Op make_op(const Descriptor& descriptor, Definition definition) {
  static_assert(Formula::kInputs <= kMostInputs && Formula::kOutputs <= kMostOutputs &&
                Formula::kAttributes <= kMostAttributes);
  static_assert(!Formula::kIsOneStep || Formula::kOutputs == 1);
  static_assert(!kFuses<Formula> || Formula::kOutputs == 1);
  if (descriptor.inputs.size() != Formula::kInputs ||
      descriptor.outputs.size() != Formula::kOutputs ||
      descriptor.info.attributes.size() != Formula::kAttributes + Formula::kTakesScalar)
    throw std::logic_error(descriptor.info.name +
                           "'s descriptor and formula differ in their operands");
  const auto define = [definition](auto operands, std::size_t output, auto values, auto terms) {
    [&]<std::size_t... kAt>(std::index_sequence<kAt...>) {
      for (std::size_t i = 0; i < values.size(); ++i) {
        const std::array<Expected, Formula::kOutputs> all{definition(operands[kAt][i]...)};
        values[i] = all[output].value;
        terms[i] = all[output].term;
      }
    }
    (std::make_index_sequence<Formula::kInputs + Formula::kAttributes>());
  };
  Form form{Formula::kInputs,
            Formula::kOutputs,
            Formula::kTemps,
            Formula::kIsOneStep,
            Formula::kTakesScalar,
            kFuses<Formula>,
            {}};
  for (std::size_t i = 0; i < form.outputs; ++i) form.output_types[i] = descriptor.outputs[i].type;
  static const Parts kParts{descriptor, form, run<Formula>, define};
  static const std::unique_ptr<OpPlanner> kPlanner = make_planner(kParts.descriptor, form);
  static const std::unique_ptr<OpKernels> kKernels = make_kernels(kParts);
  return {*kPlanner, kKernels.get()};
}

}  // namespace tiletune::map
