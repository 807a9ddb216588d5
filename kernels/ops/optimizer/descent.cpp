// Gradient descent: plain, with momentum, and scaled by past gradients.
#include "kernels/ops/optimizer/updates.h"

namespace tiletune::optimizer {
namespace {

Op gradient_descent_op() {
  return make_op({.name = "gradient_descent",
                  .summary = "A step against the gradient",
                  .profiler_types = {{"ApplyGradientDescent", "ttt"}},
                  .examples = {{"301"}}},
                 Meaning{{.inputs = {state("var"), setting("lr", 0.5F), state("grad")},
                          .outputs = {updated("var")},
                          .formula = "var_out = var - grad * lr"},
                         {{[](Real var, Real lr, Real grad) { return var - lr * grad; }}}});
}

// With `scaled`, a last input multiplies the gradient, as when a loss scale is undone.
Meaning momentum_meaning(const Fields& attrs, bool scaled) {
  const bool looks_ahead = attrs.integer("nesterov") != 0;
  struct At {
    Real var, accum, lr, grad, momentum;
  };
  Recipe recipe{.inputs = {state("var"), state("accum"), setting("lr", 0.5F), state("grad"),
                           setting("momentum", 0.8F)},
                .outputs = {updated("var"), updated("accum")},
                .formula = fmt::format("g = {}; accum_out = accum * momentum + g;"
                                       "var_out = var - {} * lr",
                                       scaled ? "grad * scale" : "grad",
                                       looks_ahead ? "(g + accum_out * momentum)" : "accum_out")};
  if (scaled) recipe.inputs.push_back(setting("scale", 0.3F));
  const auto result = [=](bool is_var) {
    const auto of_values = [=](const Real* values) {
      const At& e = *reinterpret_cast<const At*>(values);
      const Real g = scaled ? values[5] * e.grad : e.grad, accum = e.momentum * e.accum + g;
      return is_var ? e.var - e.lr * (looks_ahead ? g + e.momentum * accum : accum) : accum;
    };
    return Term(of_values, recipe.inputs.size());
  };
  return {recipe, {{result(true), result(false)}}};
}

Op momentum_op() {
  const std::vector<std::string> plain{"nesterov=0"};
  return make_op(
      {.name = "momentum",
       .summary = "A step of descent with momentum",
       .attributes = {nesterov_switch()},
       .profiler_types = {{"ApplyMomentum", "ttttt", plain}, {"ApplyMomentumD", "ttttt", plain}},
       .examples = {{"301", "f32"}}},
      [](const Fields& attrs) { return momentum_meaning(attrs, false); });
}

Op scaled_momentum_op() {
  return make_op({.name = "scaled_momentum",
                  .summary = "A step of descent with momentum, on a scaled gradient",
                  .attributes = {nesterov_switch()},
                  .profiler_types = {{"FusedMulApplyMomentum", "tttttt", {"nesterov=0"}}},
                  .examples = {{"301", "f16", "nesterov=1"}}},
                 [](const Fields& attrs) { return momentum_meaning(attrs, true); });
}

// Here the accumulator holds the step itself, learning rate and all.
Meaning keras_momentum_meaning(const Fields& attrs) {
  struct At {
    Real var, accum, lr, grad, momentum;
  };
  const bool looks_ahead = attrs.integer("nesterov") != 0;
  const auto accum_of = [](const At& e) { return e.momentum * e.accum - e.lr * e.grad; };
  const auto var_of = [=](const At& e) {
    return e.var + (looks_ahead ? e.momentum * accum_of(e) - e.lr * e.grad : accum_of(e));
  };
  return {
      {.inputs = {state("var"), state("accum"), setting("lr", 0.5F), state("grad"),
                  setting("momentum", 0.8F)},
       .outputs = {updated("var"), updated("accum")},
       .formula = fmt::format("accum_out = accum * momentum - grad * lr; var_out = var + {}",
                              looks_ahead ? "(accum_out * momentum - grad * lr)" : "accum_out")},
      {{var_of, accum_of}}};
}

Op keras_momentum_op() {
  const std::vector<std::string> plain{"nesterov=0"};
  return make_op({.name = "keras_momentum",
                  .summary = "A step of descent with momentum, as Keras defines it",
                  .attributes = {nesterov_switch()},
                  .profiler_types = {{"ApplyKerasMomentum", "ttttt", plain},
                                     {"ApplyKerasMomentumD", "ttttt", plain}},
                  .examples = {{"301", "f32", "nesterov=1"}}},
                 keras_momentum_meaning);
}

// `is_first` is 1 where no step has been taken, and such a gradient is not dampened.
Meaning sgd_meaning(const Fields& attrs) {
  struct At {
    Real var, grad, lr, accum, momentum, is_first, dampening, weight_decay;
  };
  const bool looks_ahead = attrs.integer("nesterov") != 0;
  const auto grad_of = [](const At& e) { return e.grad + e.weight_decay * e.var; };
  const auto accum_of = [=](const At& e) {
    return e.momentum * e.accum + grad_of(e) * (1 - e.dampening * (1 - e.is_first));
  };
  const auto var_of = [=](const At& e) {
    return e.var - e.lr * (looks_ahead ? grad_of(e) + e.momentum * accum_of(e) : accum_of(e));
  };
  return {{.inputs = {state("var"), state("grad"), setting("lr", 0.5F), state("accum"),
                      setting("momentum", 0.8F), state("is_first", {0, 1, 1})},
           .outputs = {updated("var"), updated("accum"), updated("is_first")},
           .formula =
               fmt::format("g = grad + var * weight_decay;"
                           "next = accum * momentum + g * (is_first * dampening + (1 - dampening));"
                           "var_out = var - {} * lr; accum_out = where(momentum, next, accum);"
                           "is_first_out = is_first * (momentum == 0)",
                           looks_ahead ? "(g + next * momentum)" : "next")},
          {{var_of, [=](const At& e) { return where(e.momentum, accum_of(e), e.accum); },
            [](const At& e) { return where(e.momentum, 0, e.is_first); }}}};
}

Op sgd_op() {
  return make_op(
      {.name = "sgd",
       .summary = "A step of descent with momentum, dampening and weight decay",
       .attributes = {number_attribute("dampening", "share of the gradient left out", 0),
                      number_attribute("weight_decay", "share of var added to it", 0),
                      nesterov_switch()},
       .profiler_types = {{"SGD", "tttttt", {"dampening=0", "weight_decay=0", "nesterov=0"}}},
       .examples = {{"301", "f32", "dampening=0.3;weight_decay=0.2"}}},
      sgd_meaning);
}

Op rms_prop_op() {
  struct At {
    Real var, ms, mom, lr, rho, momentum, epsilon, grad;
  };
  const auto ms_of = [](const At& e) { return e.rho * e.ms + (1 - e.rho) * e.grad * e.grad; };
  const auto mom_of = [=](const At& e) {
    return e.momentum * e.mom + e.lr * e.grad / sqrt(ms_of(e) + e.epsilon);
  };
  // This form has three of the settings as attributes.
  const auto read_shorter = [](const Task& task, Reading& reading) {
    reading.inputs.insert(reading.inputs.begin() + 4, 3, task.input(3));
  };
  return make_op(
      {.name = "rms_prop",
       .summary = "A step of RMSProp, with momentum",
       .profiler_types = {{"ApplyRMSProp", "tttttttt"},
                          {"ApplyRMSPropD", "ttttt", {}, read_shorter}},
       .examples = {{"301", "f32"}}},
      Meaning{{.inputs = {state("var"), state("ms", kPositive), state("mom"), setting("lr", 0.5F),
                          setting("rho", 0.6F), setting("momentum", 0.8F), setting("epsilon", 0.1F),
                          state("grad")},
               .outputs = {updated("var"), updated("ms"), updated("mom")},
               .formula = "ms_out = ms * rho + square(grad) * (1 - rho);"
                          "mom_out = mom * momentum + grad * lr / sqrt(ms_out + epsilon);"
                          "var_out = var - mom_out"},
              {{[=](const At& e) { return e.var - mom_of(e); }, ms_of, mom_of}}});
}

Op adagrad_op() {
  return make_op(
      {.name = "adagrad",
       .summary = "A step of Adagrad",
       .profiler_types = {{"ApplyAdagrad", "tttt"}, {"ApplyAdagradD", "tttt"}},
       .examples = {{"301", "f32"}}},
      Meaning{
          {.inputs = {state("var"), state("accum", kPositive), setting("lr", 0.5F), state("grad")},
           .outputs = {updated("var"), updated("accum")},
           .formula = "accum_out = accum + square(grad);"
                      "var_out = var - grad * lr / sqrt(accum_out)"},
          {{[](Real var, Real accum, Real lr, Real grad) {
              return var - lr * grad / sqrt(accum + grad * grad);
            },
            [](Real, Real accum, Real, Real grad) { return accum + grad * grad; }}}});
}

}  // namespace

std::vector<Op> descent_ops() {
  return {gradient_descent_op(), momentum_op(), scaled_momentum_op(), keras_momentum_op(), sgd_op(),
          rms_prop_op(),         adagrad_op()};
}

}  // namespace tiletune::optimizer
