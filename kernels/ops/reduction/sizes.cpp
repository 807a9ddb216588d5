// How large a tensor is, and how widely it spreads.
#include "kernels/ops/reduction/reductions.h"

namespace tiletune::rowwise {
namespace {

Op square_sum() {
  const auto meaning = [](const Fields& attrs) {
    return trimmed({{.inputs = {{"x", kWhole}},
                     .outputs = {{"y", kPerGroup}, {"squares"}},
                     .formula = "squares = x * x; y = sum(squares)",
                     .axes = UsualAxes::kAll},
                    {{[](Real, Real, Real sum) { return sum; }, [](Real x) { return x * x; }},
                     {sum_of([](Real x) { return x * x; })}}},
                   {{"squares", is_on(attrs, "saves_squares")}});
  };
  const auto read_second_version = [](const Task& task, Reading& reading) {
    read_reduction(task, reading);
    reading.set("saves_squares", 1);
  };
  return make_op(
      {.name = "square_sum",
       .summary = "Adds up the squares over any axes",
       .attributes = {keepdims_switch(), switch_of("saves_squares", "store the squares too")},
       .profiler_types = {{"SquareSumV1", "t", {}, read_reduction},
                          {"FusionOp_Square_ReduceSum", "t", {}, read_reduction},
                          {"SquareSumV2", "t", {}, read_second_version}},
       .aliases = {"ReduceSumSquare"},
       .examples = {{"37x83", "f32"}, {"9001", "f32", "saves_squares=1"}}},
      meaning);
}

Meaning lp_norm_meaning(const Fields& attrs) {
  const std::string& p = attrs.text("p");
  const bool has_root = p == "2" && is_on(attrs, "root");
  const Term size = [](Real x) { return abs(x); };
  const std::string formula = p == "inf" ? "amax(abs(x))" : p == "1" ? "sum(abs(x))" : "sum(x * x)";
  return {{.inputs = {{"x", kWhole}},
           .outputs = {{"y", kPerGroup}},
           .formula = has_root ? "y = sqrt(" + formula + ")" : "y = " + formula,
           .axes = UsualAxes::kAll},
          {{[=](Real, Real, Real folded) { return has_root ? sqrt(folded) : folded; }},
           {p == "inf" ? largest_of(size)
            : p == "1" ? sum_of(size)
                       : sum_of([](Real x) { return x * x; })}}};
}

Op lp_norm() {
  const auto read_without_root = [](const Task& task, Reading& reading) {
    read_reduction(task, reading);
    reading.set("root", 0);
  };
  return make_op(
      {.name = "lp_norm",
       .summary = "The norm of order 1, 2 or infinity over any axes",
       .attributes = {choice_of("p", "order of the norm", {"2", "1", "inf"}),
                      switch_of("root", "take the root, for order 2", 1), keepdims_switch()},
       .profiler_types = {{"LpNorm", "t", {"p=2"}, read_reduction},
                          {"LpNormV2", "t", {"p=2"}, read_reduction},
                          {"EuclideanNorm", "ti", {}, read_reduction},
                          {"LpNormReduce", "t", {"p=2"}, read_without_root},
                          {"LpNormReduceV2", "t", {"p=2"}, read_without_root}},
       .aliases = {"aclnnNorm", "aclnnLinalgVectorNorm", "vector_norm", "ReduceL2"},
       .examples = {{"9001", "f32"}, {"9x83", "f16", "p=inf;axes=1"}}},
      lp_norm_meaning);
}

Op lp_norm_update() {
  const std::vector<std::string> assumed{"least=1e-12"};
  const auto read = [](const Task&, Reading& reading) {
    require_plain(reading);
    reading.assumed.emplace_back("order 2");
  };
  return make_op({.name = "lp_norm_update",
                  .summary = "Turns a sum of squares into a norm",
                  .attributes = {number_attribute("least", "least value of the norm", 1e-12)},
                  .profiler_types = {{"LpNormUpdate", "t", assumed, read},
                                     {"LpNormUpdateV2", "t", assumed, read}},
                  .examples = {{"1", "f32"}}},
                 Meaning{{.inputs = {{.name = "x", .data = kPositive}},
                          .outputs = {{"y"}},
                          .formula = "y = max(sqrt(x), least)"},
                         {{[](Real x, Real least) { return max(least, sqrt(x)); }}}});
}

Meaning variance_meaning(const Fields& attrs) {
  struct At {
    Real x, correction, n, sum, squares;
  };
  const bool has_root = is_on(attrs, "root");
  const auto spread = [=](const At& e) {
    const Real variance = e.squares / (e.n - e.correction);
    return has_root ? sqrt(variance) : variance;
  };
  const auto square = [](const At& e) { return (e.x - e.sum / e.n) * (e.x - e.sum / e.n); };
  return trimmed(
      {{.inputs = {{"x", kWhole}},
        .outputs = {{"y", kPerGroup}, {"mean", kPerGroup}},
        .formula =
            std::string("mean = mean(x); y = sum(square(x - mean)) / (count(x) - correction)") +
            (has_root ? "; y = sqrt(y)" : ""),
        .axes = UsualAxes::kAll},
       {{spread, [](const At& e) { return e.sum / e.n; }},
        {sum_of([](Real x) { return x; }), sum_of(square)}}},
      {{"mean", is_on(attrs, "saves_mean")}});
}

Op reduce_variance() {
  const auto read = [](const Task& task, Reading& reading) {
    read_reduction(task, reading);
    reading.set("root", task.type.starts_with("ReduceStd") ? 1 : 0);
    reading.assume("saves_mean", task.outputs.size() > 1 && !task.outputs[1].is_absent() ? 1 : 0);
  };
  return make_op(
      {.name = "reduce_variance",
       .summary = "The variance or the standard deviation over any axes",
       .attributes = {number_attribute("correction", "what the divisor lacks of the count", 1),
                      switch_of("root", "give the standard deviation"),
                      switch_of("saves_mean", "store the mean too"), keepdims_switch()},
       .profiler_types = {{"ReduceVar", "t", {"correction=1"}, read},
                          {"ReduceStdV2", "t", {"correction=1"}, read}},
       .aliases = {"torch.var"},
       .examples = {{"9x83", "f32", "axes=1;root=1;saves_mean=1"}}},
      variance_meaning);
}

}  // namespace

std::vector<Op> size_ops() {
  return {square_sum(), lp_norm(), lp_norm_update(), reduce_variance()};
}

}  // namespace tiletune::rowwise
