// Ops that give a bool for each element.
#include "kernels/ops/elementwise/families.h"

namespace tiletune::elementwise {
namespace {

// `brief` is PyTorch's name, from which those of aclnn are made.
struct Comparison {
  const char* name;
  const char* sign;
  const char* profiler_type;
  const char* brief;
  const char* in_onnx;
  Example example;
  Term holds;
};

Op comparison_op(const Comparison& c) {
  const std::string brief = c.brief;
  return binary_op({.name = c.name,
                    .summary = fmt::format("Whether x {} y, with broadcasting", c.sign),
                    .profiler_types = broadcasting(2, {c.profiler_type}),
                    .aliases = {brief, brief + "_tensor", brief + "_scalar", c.in_onnx},
                    .examples = {c.example}},
                   {fmt::format("x {} y", c.sign), c.holds, DType::kBool});
}

Op logical_op(const std::string& word, const std::string& capitalised, const Term& holds) {
  return make_op({.name = "logical_" + word,
                  .summary = fmt::format("The logical {} of two tensors, with broadcasting", word),
                  .dtypes = kAllTypes,
                  .profiler_types = broadcasting(2, {"Logical" + capitalised}),
                  .aliases = {capitalised},
                  .examples = {{"9x83:83", "bool"}}},
                 Meaning{{.inputs = {{"x"}, {"y"}},
                          .outputs = {{"z", kWhole, DType::kBool}},
                          .formula = fmt::format("z = {}(x, y)", word)},
                         {{holds}}});
}

Op predicate_op(OpInfo info, const std::string& formula, const Term& holds) {
  info.dtypes = kAllTypes;
  return make_op(std::move(info), Meaning{{.inputs = {{"x"}},
                                           .outputs = {{"y", kWhole, DType::kBool}},
                                           .formula = "y = " + formula},
                                          {{holds}}});
}

}  // namespace

std::vector<Op> comparison_ops() {
  return {comparison_op({"equal",
                         "==",
                         "Equal",
                         "eq",
                         "Equal",
                         {"50:1", "i64"},
                         [](Real x, Real y) { return x == y; }}),
          comparison_op({"not_equal",
                         "!=",
                         "NotEqual",
                         "ne",
                         "NotEqual",
                         {"301"},
                         [](Real x, Real y) { return where(x == y, 0, 1); }}),
          comparison_op({"less",
                         "<",
                         "Less",
                         "lt",
                         "Less",
                         {"37x83:37x1", "f32"},
                         [](Real x, Real y) { return x < y; }}),
          comparison_op({"less_equal",
                         "<=",
                         "LessEqual",
                         "le",
                         "LessOrEqual",
                         {"301:1", "bf16"},
                         [](Real x, Real y) { return x <= y; }}),
          comparison_op({"greater",
                         ">",
                         "Greater",
                         "gt",
                         "Greater",
                         {"9001", "f16", "scalar=1"},
                         [](Real x, Real y) { return x > y; }}),
          comparison_op({"greater_equal",
                         ">=",
                         "GreaterEqual",
                         "ge",
                         "GreaterOrEqual",
                         {"9x1:9", "i32"},
                         [](Real x, Real y) { return x >= y; }}),
          logical_op("and", "And", [](Real x, Real y) { return where(x, where(y, 1, 0), 0); }),
          logical_op("or", "Or", [](Real x, Real y) { return where(x, 1, where(y, 1, 0)); }),
          logical_op("xor", "Xor",
                     [](Real x, Real y) { return where(x, where(y, 0, 1), where(y, 1, 0)); }),
          predicate_op({.name = "logical_not",
                        .summary = "Whether each element is 0 or false",
                        .profiler_types = {{"LogicalNot"}},
                        .aliases = {"Not"},
                        .examples = {{"301", "bool"}}},
                       "not(x)", [](Real x) { return where(x, 0, 1); }),
          predicate_op({.name = "is_finite",
                        .summary = "Whether each element is neither infinite nor NaN",
                        .profiler_types = {{"IsFinite"}},
                        .examples = {{"301"}}},
                       "isfinite(x)", [](Real x) { return Real(std::isfinite(x.value) ? 1 : 0); }),
          predicate_op({.name = "is_inf",
                        .summary = "Whether each element is infinite",
                        .profiler_types = {{"IsInf"}},
                        .examples = {{"301", "f32"}}},
                       "isinf(x)", [](Real x) { return Real(std::isinf(x.value) ? 1 : 0); }),
          predicate_op({.name = "is_nan",
                        .summary = "Whether each element is NaN",
                        .profiler_types = {{"IsNan"}},
                        .examples = {{"301", "bf16"}}},
                       "isnan(x)", [](Real x) { return Real(std::isnan(x.value) ? 1 : 0); })};
}

}  // namespace tiletune::elementwise
