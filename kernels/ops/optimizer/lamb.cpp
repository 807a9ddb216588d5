// The two halves of a step of LAMB. Between them come the norms of the weight and of its update.
#include "kernels/ops/optimizer/updates.h"
#include "kernels/patterns/fused/functions.h"

namespace tiletune::optimizer {
namespace {

// Each rest is 1 less its beta, and `decays` is 0 or 1.
Op lamb_update_op() {
  struct At {
    Real grad, v, m, var, beta1, rest1, beta2, rest2, epsilon, steps, decays, weight_decay;
  };
  const auto m_of = [](const At& e) { return e.beta1 * e.m + e.rest1 * e.grad; };
  const auto v_of = [](const At& e) { return e.beta2 * e.v + e.rest2 * e.grad * e.grad; };
  const auto update_of = [=](const At& e) {
    const Real mean = m_of(e) / (1 - pow(e.beta1, e.steps));
    const Real spread = sqrt(v_of(e) / (1 - pow(e.beta2, e.steps)));
    return mean / (spread + e.epsilon) + e.decays * e.weight_decay * e.var;
  };
  return make_op(
      {.name = "lamb_update",
       .summary = "The moments of LAMB, and the update that they ask for",
       .profiler_types = {{"LambApplyOptimizerAssign", "tttttttttttt"}},
       .examples = {{"901", "f32"}}},
      Meaning{
          {.inputs = {state("grad"), state("v", kPositive), state("m"), state("var"),
                      setting("beta1", 0.8F), setting("rest1", 0.2F), setting("beta2", 0.6F),
                      setting("rest2", 0.4F), setting("epsilon", 0.1F), setting("steps", 3),
                      setting("decays", 1), setting("weight_decay", 0.2F)},
           .outputs = {{.name = "update", .like = "var"}, updated("v"), updated("m")},
           .formula = "m_out = m * beta1 + grad * rest1; v_out = v * beta2 + square(grad) * rest2;"
                      "spread = sqrt(v_out * (1 / (1 - exp(log(beta2) * steps))));"
                      "update = m_out * (1 / (1 - exp(log(beta1) * steps))) / (spread + epsilon) + "
                      "var * (weight_decay * decays)"},
          {{update_of, v_of, m_of}}});
}

// Its inputs are in the reverse of the vendor's order, so that the first gives the shape.
Op lamb_apply_op() {
  const auto read_reversed = [](const Task& /*task*/, Reading& reading) {
    if (reading.inputs[3].format != reading.inputs[4].format && reading.inputs[4].is_blocked())
      throw inexact("Formats", "the weight and its update differ in format");
    std::ranges::reverse(reading.inputs);
  };
  // This form also has the 0 and the 1 as inputs.
  const auto read_longer = [=](const Task& task, Reading& reading) {
    reading.inputs.resize(5);
    reading.assumed.emplace_back("its threshold and fallback");
    read_reversed(task, reading);
  };
  const auto var_of = [](Real var, Real update, Real lr, Real update_norm, Real var_norm) {
    const Real trust = where(var_norm > 0, where(update_norm > 0, var_norm / update_norm, 1), 1);
    return var - trust * lr * update;
  };
  return make_op({.name = "lamb_apply",
                  .summary = "Applies an update of LAMB, scaled by the ratio of two norms",
                  .profiler_types = {{"LambApplyWeightAssign", "ttttt", {}, read_reversed},
                                     {"LambUpdateWithLrV2", "ttttttt", {}, read_longer}},
                  .examples = {{"901", "f32"}}},
                 Meaning{{.inputs = {state("var"), state("update"), setting("lr", 0.5F),
                                     setting("update_norm", 2), setting("var_norm", 3)},
                          .outputs = {updated("var")},
                          .formula = "trust = where(var_norm > 0, "
                                     "where(update_norm > 0, var_norm / update_norm, 1), 1);"
                                     "var_out = var - update * (lr * trust)"},
                         {{var_of}}});
}

}  // namespace

std::vector<Op> lamb_ops() { return {lamb_update_op(), lamb_apply_op()}; }

}  // namespace tiletune::optimizer
