// Adam and AdamW, in the forms that frameworks launch.
#include "kernels/ops/optimizer/updates.h"
#include "kernels/patterns/fused/functions.h"

namespace tiletune::optimizer {
namespace {

std::string moments() {
  return "m_out = m * beta1 + grad * (1 - beta1); v_out = v * beta2 + square(grad) * (1 - beta2);";
}

template <class At>
Real next_m(const At& e) {
  return e.beta1 * e.m + (1 - e.beta1) * e.grad;
}
template <class At>
Real next_v(const At& e) {
  return e.beta2 * e.v + (1 - e.beta2) * e.grad * e.grad;
}

Meaning adam_meaning(const Fields& attrs) {
  struct At {
    Real var, m, v, beta1_power, beta2_power, lr, beta1, beta2, epsilon, grad;
  };
  const bool looks_ahead = attrs.integer("nesterov") != 0;
  const auto next_var = [=](const At& e) {
    const Real way = looks_ahead ? e.beta1 * next_m(e) + (1 - e.beta1) * e.grad : next_m(e);
    const Real rate = e.lr * sqrt(1 - e.beta2_power) / (1 - e.beta1_power);
    return e.var - rate * way / (sqrt(next_v(e)) + e.epsilon);
  };
  return {
      {.inputs = {state("var"), state("m"), state("v", kPositive), setting("beta1_power", 0.6F),
                  setting("beta2_power", 0.3F), setting("lr", 0.5F), setting("beta1", 0.8F),
                  setting("beta2", 0.6F), setting("epsilon", 0.1F), state("grad")},
       .outputs = {updated("var"), updated("m"), updated("v")},
       .formula = moments() +
                  (looks_ahead ? "way = m_out * beta1 + grad * (1 - beta1);" : "way = m_out;") +
                  "rate = lr * sqrt(1 - beta2_power) / (1 - beta1_power);"
                  "var_out = var - way * rate / (sqrt(v_out) + epsilon)"},
      {{next_var, [](const At& e) { return next_m(e); }, [](const At& e) { return next_v(e); }}}};
}

// The powers are those of the step before.
Meaning adam_w_meaning() {
  struct At {
    Real var, m, v, beta1_power, beta2_power, lr, weight_decay, beta1, beta2, epsilon, grad;
  };
  const auto next_var = [](const At& e) {
    const Real mean = next_m(e) / (1 - e.beta1_power * e.beta1);
    const Real spread = sqrt(next_v(e) / (1 - e.beta2_power * e.beta2));
    return e.var - e.lr * e.weight_decay * e.var - e.lr * mean / (spread + e.epsilon);
  };
  return {
      {.inputs = {state("var"), state("m"), state("v", kPositive), setting("beta1_power", 0.6F),
                  setting("beta2_power", 0.3F), setting("lr", 0.5F), setting("weight_decay", 0.2F),
                  setting("beta1", 0.8F), setting("beta2", 0.6F), setting("epsilon", 0.1F),
                  state("grad")},
       .outputs = {updated("var"), updated("m"), updated("v")},
       .formula = moments() + "spread = sqrt(v_out * (1 / (1 - beta2_power * beta2)));"
                              "rate = lr / (1 - beta1_power * beta1);"
                              "var_out = var * (1 - lr * weight_decay) - "
                              "m_out * rate / (spread + epsilon)"},
      {{next_var, [](const At& e) { return next_m(e); }, [](const At& e) { return next_v(e); }}}};
}

struct Counted {
  Real var, m, v, grad, step, lr, beta1, beta2, weight_decay, eps;
};
struct CountedWithMost {
  Real var, m, v, grad, step, max_v, lr, beta1, beta2, weight_decay, eps;
};

template <class At>
Real counted_var(const At& e, Real second_moment) {
  const Real mean = next_m(e) / (1 - pow(e.beta1, e.step + 1));
  const Real spread = sqrt(second_moment / (1 - pow(e.beta2, e.step + 1)));
  return e.var * (1 - e.lr * e.weight_decay) - e.lr * mean / (spread + e.eps);
}

// `step` counts those before this one.
Meaning adam_w_v2_meaning(const Fields& attrs) {
  const bool keeps_most = attrs.integer("amsgrad") != 0;
  Recipe recipe{
      .inputs = {state("var"), state("m"), state("v", kPositive), state("grad"),
                 Tensor{.name = "step", .role = kOne, .dtype = DType::kI64, .data = {1, 30, 1}}},
      .outputs = {updated("var"), updated("m"), updated("v")},
      .formula = moments() +
                 (keeps_most ? "max_v_out = max(max_v, v_out);" : "max_v_out = v_out;") +
                 "spread = sqrt(max_v_out * (1 / (1 - exp(log(beta2) * (step + 1)))));"
                 "rate = lr / (1 - exp(log(beta1) * (step + 1)));"
                 "var_out = var * (1 - lr * weight_decay) - m_out * rate / (spread + eps)"};
  if (!keeps_most) {
    return {
        recipe,
        {{[](const Counted& e) { return counted_var(e, next_v(e)); },
          [](const Counted& e) { return next_m(e); }, [](const Counted& e) { return next_v(e); }}}};
  }
  recipe.inputs.push_back(state("max_v", kPositive));
  recipe.outputs.push_back(updated("max_v"));
  using At = CountedWithMost;
  return {recipe,
          {{[](const At& e) { return counted_var(e, max(e.max_v, next_v(e))); },
            [](const At& e) { return next_m(e); }, [](const At& e) { return next_v(e); },
            [](const At& e) { return max(e.max_v, next_v(e)); }}}};
}

Op adam_w_v2_op() {
  const auto read = [](const Task& /*task*/, Reading& reading) {
    if (reading.inputs.size() == 6) reading.assume("amsgrad", 1);
  };
  return make_op(
      {.name = "adam_w_v2",
       .summary = "A step of AdamW, from the number of steps so far",
       .dtypes = {DType::kF16, DType::kBf16, DType::kF32, DType::kI64},
       .attributes = {number_attribute("lr", "learning rate", 1e-3),
                      number_attribute("beta1", "share of m that is kept", 0.9),
                      number_attribute("beta2", "share of v that is kept", 0.999),
                      number_attribute("weight_decay", "share of lr by which var shrinks", 0.01),
                      number_attribute("eps", "number added to the divisor", 1e-8),
                      switch_of("amsgrad", "divide by the largest v so far")},
       .profiler_types = {{"ApplyAdamWV2",
                           "ttttto",
                           {"lr=0.001", "beta1=0.9", "beta2=0.999", "weight_decay=0.01",
                            "eps=1e-8"},
                           read}},
       .examples = {{"901", "f32"},
                    {"70:70:70:70", "f32:f32:f32:bf16", "amsgrad=1;lr=0.5;beta2=0.6"}}},
      adam_w_v2_meaning);
}

// What the graph compiler fuses out of a step that a model spells out, as BERT's does. Each rest is
// 1 less its beta.
Op adam_apply_one_op(bool decays) {
  struct At {
    Real grad, v, m, var, lr, beta1, rest1, beta2, rest2;
  };
  const auto m_of = [](const At& e) { return e.beta1 * e.m + e.rest1 * e.grad; };
  const auto v_of = [](const At& e) { return e.beta2 * e.v + e.rest2 * e.grad * e.grad; };
  Recipe recipe{
      .inputs = {state("grad"), state("v", kPositive), state("m"), state("var"),
                 setting("lr", 0.5F), setting("beta1", 0.8F), setting("rest1", 0.2F),
                 setting("beta2", 0.6F), setting("rest2", 0.4F), setting("epsilon", 0.1F)},
      .outputs = {updated("v"), updated("m"), updated("var")},
      .formula =
          fmt::format("m_out = m * beta1 + grad * rest1; v_out = v * beta2 + square(grad) * rest2;"
                      "var_out = var - (m_out / (sqrt(v_out) + epsilon){}) * lr",
                      decays ? " + var * weight_decay" : "")};
  if (decays) recipe.inputs.insert(recipe.inputs.end() - 1, setting("weight_decay", 0.2F));
  const std::size_t inputs = recipe.inputs.size();
  const auto var_of = [=](const Real* values) {
    const At& e = *reinterpret_cast<const At*>(values);
    const Real way = m_of(e) / (sqrt(v_of(e)) + values[inputs - 1]);
    return e.var - e.lr * (decays ? way + values[inputs - 2] * e.var : way);
  };
  const std::string type = decays ? "AdamApplyOneWithDecay" : "AdamApplyOne";
  return make_op(
      {.name = decays ? "adam_apply_one_with_decay" : "adam_apply_one",
       .summary = fmt::format("A step of {} with no correction of bias", decays ? "AdamW" : "Adam"),
       .profiler_types = {{type, std::string(inputs, 't')},
                          {type + "Assign", std::string(inputs, 't')}},
       .examples = {{"301", "f32"}}},
      Meaning{recipe, {{v_of, m_of, Term(var_of, inputs)}}});
}

}  // namespace

std::vector<Op> adam_ops() {
  const std::vector<std::string> plain{"nesterov=0"};
  return {make_op({.name = "adam",
                   .summary = "A step of Adam",
                   .attributes = {nesterov_switch()},
                   .profiler_types = {{"ApplyAdam", "tttttttttt", plain},
                                      {"ApplyAdamD", "tttttttttt", plain}},
                   .examples = {{"901", "f32"}, {"70", "f16", "nesterov=1"}}},
                  adam_meaning),
          make_op({.name = "adam_w",
                   .summary = "A step of AdamW, from the powers of its betas",
                   .profiler_types = {{"ApplyAdamW", "ttttttttttt"}},
                   .examples = {{"901", "f32"}, {"1", "bf16"}}},
                  adam_w_meaning()),
          adam_w_v2_op(), adam_apply_one_op(false), adam_apply_one_op(true)};
}

}  // namespace tiletune::optimizer
