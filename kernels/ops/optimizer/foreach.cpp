// What PyTorch's optimizers and its clipping of gradients launch: one op on a whole list of
// tensors.
#include "base/text.h"
#include "kernels/ops/optimizer/updates.h"
#include "kernels/patterns/lists/lists_op.h"

namespace tiletune::optimizer {
namespace {

using enum lists::Scalars;

// "add_list" is foreach_add_list, and to the profiler ForeachAddList or ForeachAddListInplace.
Op foreach_op(const std::string& short_name, const lists::Foreach& op, const char* dtype = "f32") {
  std::string type = "Foreach";
  for (const std::string_view word : split(short_name, "_"))
    type += upper_case(std::string(word.substr(0, 1))) + std::string(word.substr(1));
  return lists::make_op({.name = "foreach_" + short_name,
                         .summary = fmt::format(
                             "For each tensor of a list{}, {}",
                             op.scalars == kScalarForEach ? " and its own scalar" : "", op.formula),
                         .profiler_types = {{type}, {type + "Inplace"}},
                         .aliases = {type + "V2"},
                         .examples = {{"3:9x83:259", dtype}}},
                        op);
}

void add_with_scalars(const std::string& verb, lists::Foreach op, std::vector<Op>& all) {
  all.push_back(foreach_op(verb + "_scalar", op));
  op.scalars = kScalarForEach;
  all.push_back(foreach_op(verb + "_scalar_list", op, "f16"));
}

}  // namespace

std::vector<Op> foreach_ops() {
  const std::vector<Tensor> one{{"x"}}, two{{"x1"}, {"x2"}}, three{{"x1"}, {"x2"}, {"x3"}};
  const auto is = [](const Term& term) { return Definition{{term}}; };
  std::vector<Op> all{
      foreach_op("add_list", {two, kOneScalar, "y = x1 + x2 * scalar",
                              is([](Real a, Real b, Real alpha) { return a + alpha * b; })}),
      foreach_op("sub_list",
                 {two, kOneScalar, "y = x1 - x2 * scalar",
                  is([](Real a, Real b, Real alpha) { return a - alpha * b; })},
                 "bf16"),
      foreach_op("mul_list",
                 {two, kNoScalar, "y = x1 * x2", is([](Real a, Real b) { return a * b; })}),
      foreach_op("div_list",
                 {two, kNoScalar, "y = x1 / x2", is([](Real a, Real b) { return a / b; })}),
      foreach_op("maximum_list",
                 {two, kNoScalar, "y = max(x1, x2)", is([](Real a, Real b) { return max(a, b); })}),
      foreach_op("lerp_scalar",
                 {two, kOneScalar, "y = x1 + (x2 - x1) * scalar",
                  is([](Real a, Real b, Real weight) { return a + weight * (b - a); })}),
      foreach_op("sqrt",
                 {{{.name = "x", .data = {-1, 9}}}, kNoScalar, "y = sqrt(x)", is([](Real x) {
                    return sqrt(x);
                  })}),
      foreach_op("reciprocal", {one, kNoScalar, "y = 1 / x", is([](Real x) { return 1 / x; })}),
      foreach_op("neg", {one, kNoScalar, "y = -x", is([](Real x) { return -x; })}),
      foreach_op("copy", {one, kNoScalar, "y = x", is([](Real x) { return x; })}),
      foreach_op("zero", {one, kNoScalar, "y = 0", is([](Real) { return Real(0); })}),
      foreach_op("norm", {one,
                          kNoScalar,
                          "y = sqrt(sum(x * x))",
                          {{[](Real, Real, Real sum) { return sqrt(sum); }},
                           {sum_of([](Real x) { return x * x; })}}})};
  add_with_scalars(
      "add", {one, kOneScalar, "y = x + scalar", is([](Real x, Real s) { return x + s; })}, all);
  add_with_scalars(
      "sub", {one, kOneScalar, "y = x - scalar", is([](Real x, Real s) { return x - s; })}, all);
  add_with_scalars(
      "mul", {one, kOneScalar, "y = x * scalar", is([](Real x, Real s) { return x * s; })}, all);
  add_with_scalars(
      "div", {one, kOneScalar, "y = x / scalar", is([](Real x, Real s) { return x / s; })}, all);
  add_with_scalars("addcmul",
                   {three, kOneScalar, "y = x1 + x2 * x3 * scalar",
                    is([](Real x, Real a, Real b, Real s) { return x + s * (a * b); })},
                   all);
  add_with_scalars("addcdiv",
                   {three, kOneScalar, "y = x1 + x2 / x3 * scalar",
                    is([](Real x, Real a, Real b, Real s) { return x + s * (a / b); })},
                   all);
  return all;
}

}  // namespace tiletune::optimizer
