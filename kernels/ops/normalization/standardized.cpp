// What the layer, group and instance norms have in common.
#include "kernels/ops/normalization/norms.h"

namespace tiletune::rowwise {

Parameter saves_choice() {
  return choice_of("saves", "statistic to store beside the mean", {"rstd", "variance", "none"});
}

Parameter saved_type_choice() { return float_type_of("saved_type", "the stored statistics"); }

std::vector<Optional> saved_by(const Fields& attrs) {
  const std::string& saves = attrs.text("saves");
  return {{"mean", saves != "none"}, {"rstd", saves == "rstd"}, {"variance", saves == "variance"}};
}

void read_saved(const Task& task, Reading& reading, const char* spread) {
  if (!has_output(task, 1)) {
    reading.outputs = {task.output()};
    return reading.set("saves", "none");
  }
  reading.set("saves", spread);
  if (!task.output(1).type.empty()) reading.set("saved_type", name(task.output(1).dtype()));
}

Meaning standardized(const Fields& attrs, Role parameters, UsualAxes axes) {
  struct At {
    Real x, gamma, beta, eps, n, sum, squares;

    [[nodiscard]] Real deviation() const { return x - sum / n; }
    [[nodiscard]] Real root() const { return sqrt(squares / n + eps); }
  };
  const DType type = type_in(attrs, "saved_type");
  std::vector<Optional> optionals = saved_by(attrs);
  optionals.push_back(optional_factor(attrs, "gamma"));
  optionals.push_back(optional_addend(attrs, "beta"));
  return trimmed(
      {{.inputs = {{"x", kWhole}, {"gamma", parameters}, {"beta", parameters}},
        .outputs = {{"y"},
                    {"mean", kPerGroup, type},
                    {"rstd", kPerGroup, type},
                    {"variance", kPerGroup, type}},
        .formula = "mean = mean(x); centred = x - mean;"
                   "variance = mean(square(centred)); rstd = rsqrt(variance + eps);"
                   "y = centred * rstd * gamma + beta",
        .axes = axes,
        .keepdims = parameters == kPerPosition},
       {{[](const At& e) { return e.gamma * e.deviation() / e.root() + e.beta; },
         [](const At& e) { return e.sum / e.n; }, [](const At& e) { return 1 / e.root(); },
         [](const At& e) { return e.squares / e.n; }},
        {sum_of([](Real x) { return x; }),
         sum_of([](const At& e) { return e.deviation() * e.deviation(); })}}},
      optionals);
}

}  // namespace tiletune::rowwise
