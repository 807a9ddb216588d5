// Ops that are one line of a formula, element by element.
#pragma once

#include "kernels/patterns/fused/functions.h"
#include "kernels/patterns/fused/fused_op.h"

namespace tiletune::pointwise {

using fused::Real;

struct Pointwise {
  std::string name;
  std::string summary;
  std::vector<ProfilerType> profiler_types;
  std::vector<std::string> aliases;
  std::string formula;  // of its one result
  fused::Term definition;
  std::vector<fused::Tensor> inputs{{"x"}};
  std::vector<Parameter> attributes{};
  bool takes_integers = false;
};

OpInfo info_of(const Pointwise& op);
fused::Meaning meaning_of(const Pointwise& op);
std::vector<Op> ops_of(const std::vector<Pointwise>& all);

// The first of the choice's two words gives `op`, and the second the other formula.
Op with_two_forms(Pointwise op, const Parameter& choice, const std::string& other_formula,
                  const fused::Term& other_definition);

fused::Term of_x(Real (*function)(Real));

// Of an activation and of its gradient.
Parameter approximate_attribute();
Parameter slope_attribute();
Parameter depth_attribute();
Parameter steepness_attribute();
std::vector<Parameter> ramp_attributes();

// For a row with a mask of one bit an element, whose order the vendor does not state.
void read_mask(const Task::Operand& mask, const Task::Operand& data, Reading& reading);

std::vector<Op> math_ops();
std::vector<Op> gradient_ops();

}  // namespace tiletune::pointwise
