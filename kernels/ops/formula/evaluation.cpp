#include "kernels/ops/formula/evaluation.h"

#include <array>

namespace tiletune::formula {
namespace {

using fused::Real;

class Evaluation {
 public:
  Evaluation(const Calculation& calculation, std::size_t result, bool in_integers)
      : result_(result), in_integers_(in_integers) {
    const std::vector<bool> needed = calculation.needed_for(result);
    for (const Quantity& quantity : calculation.quantities) {
      const std::size_t id = values_.size();
      values_.push_back(quantity.constant.value_or(0));
      is_worked_out_.push_back(quantity.function != nullptr);
      if (needed[id] && !quantity.constant) steps_.push_back({quantity, id});
    }
  }

  Real operator()(const Real* inputs) {
    std::array<Real, kMostOperands> operands;
    for (const Step& step : steps_) {
      if (step.input) {
        values_[step.id] = inputs[*step.input];
        continue;
      }
      for (std::size_t i = 0; i < step.operands.size(); ++i)
        operands[i] = values_[step.operands[i]];
      values_[step.id] = in_integers_ ? whole(step.function->of(operands.data()), step)
                                      : whatever_the_zeros(step, operands);
    }
    return values_[result_];
  }

 private:
  struct Step : Quantity {
    std::size_t id;
  };

  // No function promises the sign of a zero, so a result that hangs on it, as 1 / 0 does, is open.
  [[nodiscard]] Real whatever_the_zeros(const Step& step,
                                        std::array<Real, kMostOperands>& x) const {
    const Real result = step.function->of(x.data());
    for (std::size_t i = 0; i < step.operands.size(); ++i) {
      if (x[i].value != 0 || !is_worked_out_[step.operands[i]]) continue;
      x[i] = -x[i];
      const double other = step.function->of(x.data()).value;
      if (other != result.value && !std::isnan(result.value)) return {result.value, HUGE_VAL};
    }
    return result;
  }

  // It is exact, unless a division by zero or an overflow has left it open.
  [[nodiscard]] Real whole(Real x, const Step& step) const {
    if (!(std::abs(x.value) < 0x1p53)) return {0, HUGE_VAL};
    for (const std::size_t operand : step.operands) {
      if (std::isinf(values_[operand].error)) return {x.value, x.error == 0 ? 0 : HUGE_VAL};
    }
    return x.value;
  }

  std::vector<Step> steps_;
  std::vector<Real> values_;
  std::vector<bool> is_worked_out_;
  std::size_t result_;
  bool in_integers_;
};

}  // namespace

fused::Definition definition_of(const Calculation& calculation, bool in_integers) {
  fused::Definition definition;
  for (const Calculation::Result& result : calculation.results) {
    definition.results.emplace_back(Evaluation(calculation, result.quantity, in_integers),
                                    calculation.inputs.size());
  }
  return definition;
}

}  // namespace tiletune::formula
