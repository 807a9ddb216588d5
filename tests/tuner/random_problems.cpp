#include "tests/tuner/random_problems.h"

#include "base/errors.h"
#include "kernels/npu/sources.h"

#include <fmt/core.h>
#include <rapidcheck.h>

namespace tiletune::test {
namespace {

std::int64_t any_of(std::vector<std::int64_t> values) {
  return *rc::gen::elementOf(std::move(values));
}
std::string any_word(std::vector<std::string> words) {
  return *rc::gen::elementOf(std::move(words));
}

std::int64_t any_length() {
  return any_of(
      {1, 1, 2, 7, 8, 12, 16, 24, 49, 64, 65, 81, 196, 256, 513, 1000, 2049, 9000, 70001});
}

// Odd sizes, one group, one channel a group, more than 64 groups, rank 2.
void fill_groupnorm(ProblemText& text) {
  const std::int64_t groups = any_of({1, 1, 2, 3, 8, 32, 67});
  Shape shape{any_of({1, 1, 2, 3, 7, 70}), groups * any_of({1, 1, 2, 5, 16, 300}), any_length()};
  if (shape[2] == 1) shape.pop_back();
  text.shape = to_string(shape);
  text.attrs = {fmt::format("groups={};reuse_source={}", groups, any_of({0, 1}))};
}

void fill_rows(ProblemText& text) {
  text.shape = to_string(Shape{any_of({1, 2, 3, 8, 17, 33, 100, 131, 600, 2500}), any_length()});
}

void fill_columns_or_rows(ProblemText& text) {
  if (text.scope == "call" || any_of({0, 1, 1}) != 0) return fill_rows(text);
  text.shape = to_string(Shape{any_of({1, 2, 5, 70}), any_of({1, 2, 3, 16, 77, 600}),
                               any_of({2, 3, 8, 17, 64, 100, 513, 1000})});
  text.attrs = {"axis=1"};
}

void fill_norm(ProblemText& text) {
  fill_rows(text);
  text.attrs = {fmt::format("eps={};reuse_source={}", any_word({"1e-5", "1e-3"}), any_of({0, 1}))};
}

// As many shapes as the op takes. Each may repeat along any axis, and have a type of its own.
void fill_map(ProblemText& text) {
  const OpPlanner& op = op_named(text.op).planner;
  text.scope = "operator";
  if (std::ranges::count(op.info().attributes, "scalar", &Parameter::name) != 0 &&
      any_of({0, 0, 0, 1}) != 0)
    text.attrs = {"scalar=" + any_word({"1e-5", "-2.5", "inf"})};
  const Shape whole{any_of({1, 2, 3}), any_of({1, 2, 5}), any_of({1, 3, 8, 40}), any_length()};
  const bool mixes = op.info().mixes_dtypes && any_of({0, 1}) != 0;
  const bool repeats = any_of({0, 1, 1, 1}) != 0;
  for (int inputs = 1;; ++inputs) {
    Shape shape = whole;
    for (std::int64_t& extent : shape) extent = repeats && any_of({0, 0, 0, 1}) != 0 ? 1 : extent;
    if (repeats && any_of({0, 0, 0, 1}) != 0) shape.erase(shape.begin());
    text.shape += (inputs == 1 ? "" : ":") + to_string(shape);
    if (mixes && inputs != 1) text.dtype += ':' + any_word({"f16", "f32", "f32", "bf16"});
    try {
      make_problem(op, text);
      return;
    } catch (const InputError&) {
      if (inputs == 8) throw;
    }
  }
}

void fill_l2norm(ProblemText& text) {
  fill_columns_or_rows(text);
  if (any_of({0, 1}) != 0) text.attrs.push_back(any_word({"eps=1e-12", "eps=3", "eps=1e30"}));
}

void fill_power(ProblemText& text) {
  text.shape = std::to_string(any_length() * any_of({1, 1, 3}));
  text.dtype = any_word({"f16", "f32", "i32"});
  const std::string scalar = text.dtype == "i32"
                                 ? any_word({"0", "1", "2", "5", "-1", "-2", "77"})
                                 : any_word({"0", "1", "2", "3", "-1", "-2", "-7", "0.5", "-0.5",
                                             "2.5", "-1e-3", "2001", "inf", "-inf", "nan"});
  text.attrs = {
      any_word({"mode=tt", "exponent=" + scalar, "exponent=" + scalar, "base=" + scalar})};
}

ProblemText any_concat() {
  Shape shape{any_of({1, 2, 3}), any_of({1, 3, 16, 24, 32}), any_of({1, 2, 5}), any_of({1, 4, 7})};
  const std::int64_t axis = any_of({0, 1, 1, 2, 3});
  const std::vector<std::string> tags{"abcd", "acdb", "aBcd16b", "aBcd8b", "ABcd4a4b"};
  const std::vector<std::string> types{"f32", "f16", "bf16", "i8", "u8", "i32"};
  std::string shapes = to_string(shape);
  std::string layouts = any_word(tags);
  const bool mixed = any_of({0, 0, 1}) != 0;
  for (std::int64_t more = any_of({0, 1, 1, 2}); more > 0; --more) {
    shape[axis] = any_of({0, 1, 3, 16, shape[axis]});
    shapes += ':' + to_string(shape);
    if (mixed) layouts += ':' + any_word(tags);
  }
  const std::string dtype = any_word(types);
  return {"concat",
          shapes,
          dtype,
          {fmt::format("axis={};layout={};dst_layout={};dst_dtype={};scales_mask={}", axis, layouts,
                       any_word({"any", any_word(tags)}), any_word({dtype, any_word(types)}),
                       any_of({0, 0, 1}))}};
}

ProblemText any_reshape() {
  const Shape shape{any_of({1, 2, 5}), any_of({1, 3, 4, 8}), any_of({1, 2, 3, 7, 16, 33})};
  const Shape to =
      *rc::gen::element(Shape{shape[2], shape[0], shape[1]}, Shape{shape[0], shape[1] * shape[2]},
                        Shape{shape[1], shape[0], shape[2]});
  const std::vector<std::string> paddings{"0:0:0:0", "0:0:0:0", "0:3:0:0", "1:2:1:1"};
  return {"reshape",
          to_string(shape),
          any_word({"u8", "f16", "f32", "i64"}),
          {fmt::format("to={};src_padding={};dst_padding={}", to_string(to), any_word(paddings),
                       any_word(paddings))}};
}

}  // namespace

bool is_map(const std::string& op) {
  const Op& named = op_named(op);
  return named.kernels->sources(named.planner.info(), features_of(kDefaultGeneration), {})
             .lookup.family == "map";
}

std::vector<std::string> npu_ops() {
  std::vector<std::string> names{"blend"};
  for (const Op& op : all_ops()) {
    if (op.kernels != nullptr && op.planner.info().library_function.empty() &&
        op.planner.info().examples.empty())
      names.push_back(op.planner.name());
  }
  return names;
}

Case any_copy() {
  const ProblemText text = any_of({0, 0, 1}) == 0 ? any_concat() : any_reshape();
  return Case(text, any_word({"arc-a770", "mali-g78", "h100"}));
}

Case any_case(const std::string& op, std::int64_t most_elements) {
  const std::map<std::string, void (*)(ProblemText&)> fills{
      {"groupnorm", fill_groupnorm}, {"mean", fill_columns_or_rows},
      {"power", fill_power},         {"layernorm", fill_norm},
      {"rmsnorm", fill_norm},        {"softmax", fill_columns_or_rows},
      {"l2norm", fill_l2norm}};
  while (true) {
    ProblemText text{op,
                     "",
                     any_word({"f16", "bf16", "f32"}),
                     {},
                     any_word({"operator", "operator", "call"}),
                     any_word({"cold", "warm"})};
    (is_map(op) ? fill_map : fills.contains(op) ? fills.at(op) : fill_rows)(text);
    const Case test(text, text.dtype.find("bf16") != std::string::npos
                              ? any_word({"ascend910b1", "ascend910b4", "ascend910c"})
                              : any_word({"ascend910b1", "ascend310p3", "ascend310b4"}));
    if (std::ranges::all_of(test.op.kernels->tensors(test.problem, {}), [&](const TensorSpec& one) {
          return element_count(one.shape) <= most_elements;
        }))
      return any_of({0, 0, 0, 1}) == 0 ? test
                                       : Case(text, any_word({"ascend950pr", "ascend950dt"}));
  }
}

Fields any_knobs(const Op& op, const Device& device) {
  const std::map<std::string, std::int64_t> most{
      {"cores", 60},   {"tile", 3000}, {"buffers", 4},    {"mask", 64},  {"parts", 5},
      {"resident", 6}, {"fold", 3},    {"bypass_l2", 16}, {"pass", 500}, {"unroll", 8}};
  Fields pinned;
  for (const Parameter& knob : op.planner.info().knobs_on(device)) {
    if (!most.contains(knob.name) || (knob.name != "cores" && any_of({0, 1, 1}) == 0)) continue;
    pinned.set(knob.name,
               *rc::gen::resize(100, rc::gen::inRange(knob.least, most.at(knob.name) + 1)));
  }
  return pinned;
}

}  // namespace tiletune::test
