// The negative log likelihood, and its gradient. Both go over the whole matrix of classes.
#include "kernels/patterns/fused/fused_op.h"

namespace tiletune {
namespace {

using fused::Real;

const fused::Tensor kTarget{"target", fused::kPerRow, DType::kI32, "", {-1, 30, 1}};
const fused::Tensor kClassWeight{
    .name = "weight", .role = fused::kPerColumn, .data = fused::kPositive};
constexpr const char* kPicking =
    "picked = where(column == target, where(target == ignore_index, 0, weight), 0); ";

std::vector<Parameter> likelihood_attributes() {
  return {choice_of("reduction", "what is made of the rows' losses", {"mean", "sum"}),
          fused::number_attribute("ignore_index", "target of the rows that do not count", -100)};
}

void read_likelihood(const Task& /*task*/, Reading& reading) {
  if (reading.inputs[0].shape.size() != 2 || reading.inputs[0].is_blocked())
    throw inexact("Input Shapes", "its x is not a plain matrix");
}

// The vendor's reads one element of each row, so on a large matrix ours would be no match.
void read_small_likelihood(const Task& task, Reading& reading) {
  constexpr std::int64_t kMostElements = 1 << 21;
  read_likelihood(task, reading);
  if (reading.inputs[0].elements() > kMostElements)
    throw inexact("Input Shapes", "nll_loss would read all of x, which has over 2^21 elements");
}

struct LossPlace {
  Real x, target, weight, ignored, position, row, column;

  [[nodiscard]] Real if_counted(Real value) const {
    return column.value == target.value && target.value != ignored.value ? value : 0;
  }
};
struct LossSums {
  LossPlace at;
  Real count, weighted, weights;
};

fused::Meaning loss_meaning(const Fields& attrs) {
  const bool is_mean = attrs.text("reduction") == "mean";
  return {
      {.inputs = {{.name = "x", .role = fused::kWhole, .data = {-8, 0, 1}}, kTarget, kClassWeight},
       .outputs = {{"loss", fused::kPerGroup, {}, "x"},
                   {"total_weight", fused::kPerGroup, {}, "x"}},
       .formula = std::string(kPicking) +
                  "total_weight = sum(picked); loss = -sum(where(picked == 0, 0, picked * x))" +
                  (is_mean ? " / total_weight" : ""),
       .axes = fused::UsualAxes::kAll,
       .keepdims = false,
       .has_indices = true},
      {{[=](const LossSums& all) { return -all.weighted / (is_mean ? all.weights : 1); },
        [](const LossSums& all) { return all.weights; }},
       {fused::sum_of([](const LossPlace& at) { return at.if_counted(at.weight * at.x); }),
        fused::sum_of([](const LossPlace& at) { return at.if_counted(at.weight); })}}};
}

struct GradientPlace {
  Real x, dy, target, weight, total_weight, ignored, position, row, column;
};

fused::Meaning gradient_meaning(const Fields& attrs) {
  const bool is_mean = attrs.text("reduction") == "mean";
  return {{.inputs = {{"x", fused::kWhole},
                      {"dy", fused::kOne},
                      kTarget,
                      kClassWeight,
                      {.name = "total_weight", .role = fused::kOne, .data = fused::kPositive}},
           .outputs = {{"dx", fused::kWhole, {}, "x"}},
           .formula = std::string(kPicking) + "dx = where(picked == 0, 0, picked * -" +
                      (is_mean ? "(dy / total_weight))" : "dy)"),
           .has_indices = true},
          {{[=](const GradientPlace& at) -> Real {
            if (at.column.value != at.target.value || at.target.value == at.ignored.value) return 0;
            return -at.weight * (at.dy / (is_mean ? at.total_weight : 1));
          }}}};
}

}  // namespace

std::vector<Op> likelihood_ops() {
  const std::vector types{DType::kF16, DType::kBf16, DType::kF32, DType::kI32, DType::kI64};
  const std::vector<std::string> assumed{"reduction=mean", "ignore_index=-100"};
  return {fused::make_op({.name = "nll_loss",
                          .summary = "Adds up the negated log probability of each row's target",
                          .dtypes = types,
                          .attributes = likelihood_attributes(),
                          .profiler_types = {{"NLLLoss", "ttt", assumed, read_small_likelihood}},
                          .aliases = {"NegativeLogLikelihoodLoss"},
                          .examples = {{"37x83", "f32"}, {"9x5", "f16", "reduction=sum"}}},
                         fused::MeaningFor(loss_meaning)),
          fused::make_op({.name = "nll_loss_grad",
                          .summary = "Gives the gradient of nll_loss",
                          .dtypes = types,
                          .attributes = likelihood_attributes(),
                          .profiler_types = {{"NLLLossGrad", "ttttt", assumed, read_likelihood}},
                          .aliases = {"nll_loss_backward"},
                          .examples = {{"37x83", "f32"}, {"9x5", "f16", "reduction=sum"}}},
                         fused::MeaningFor(gradient_meaning))};
}

}  // namespace tiletune
