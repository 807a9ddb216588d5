// The largest and the least, where they lie, and whether any or all are true.
#include "kernels/ops/reduction/reductions.h"

namespace tiletune::rowwise {
namespace {

// The integers that f32 holds exactly.
const std::vector<DType> kOrderedTypes{DType::kF16, DType::kBf16, DType::kF32,
                                       DType::kI8,  DType::kU8,   DType::kBool};

struct End {
  const char* word;  // as in reduce_max
  const char* type;  // as in ReduceMax
  const char* adjective;
  double sign;  // which makes it the largest
};
constexpr End kLargest{"max", "Max", "largest", 1}, kLeast{"min", "Min", "least", -1};

Op reduce_to(End end) {
  return make_op({.name = fmt::format("reduce_{}_op", end.word),
                  .summary = fmt::format("The {} element over any axes", end.adjective),
                  .dtypes = kOrderedTypes,
                  .attributes = {keepdims_switch()},
                  .profiler_types = reducing_types({fmt::format("Reduce{}", end.type)}),
                  .aliases = {fmt::format("torch.a{}", end.word)},
                  .examples = {{"37x83", "f32", "axes=1"}, {"40x33", "f16", "axes=0"}}},
                 Meaning{{.inputs = {{"x", kWhole}},
                          .outputs = {{"y", kPerGroup}},
                          .formula = fmt::format("y = a{}(x)", end.word),
                          .axes = UsualAxes::kAll},
                         {{[=](Real, Real, Real most) { return end.sign * most; }},
                          {largest_of([=](Real x) { return end.sign * x; })}}});
}

// As in NumPy and PyTorch, NaN beats every number.
Meaning search_for(End end, const Fields& attrs) {
  struct At {
    Real x, position, row, column, n, most, first_negated;
  };
  const auto claim = [=](const At& e) {
    const bool is_it = std::isnan(e.x.value) || end.sign * e.x.value == e.most.value;
    return is_it ? -e.position : Real(-HUGE_VAL);
  };
  return trimmed(
      {{.inputs = {{"x", kWhole}},
        .outputs = {{"index", kPerGroup, type_in(attrs, "to")}, {"value", kPerGroup}},
        .formula = fmt::format("value = a{}(x); rank = -position;"
                               "index = -amax(where(x == value, rank, where(x == x, -inf, rank)))",
                               end.word),
        .axes = UsualAxes::kLast,
        .has_indices = true},
       {{[](const At& e) { return -e.first_negated; },
         [=](const At& e) { return end.sign * e.most; }},
        {largest_of([=](Real x) { return Real(end.sign * x.value); }), largest_of(claim)}}},
      {{"value", is_on(attrs, "saves_value")}});
}

void read_search(const Task& task, Reading& reading) {
  require_plain(reading);
  read_reduction(task, reading);
  reading.set("to", name(task.output().dtype()));
  reading.set("saves_value", task.outputs.size() > 1 ? 1 : 0);
}

Op find_first(End end) {
  const std::string type = fmt::format("Arg{}", end.type);
  return make_op(
      {.name = fmt::format("arg_{}", end.word),
       .summary = fmt::format("Finds the first {} element", end.adjective),
       .attributes = {choice_of("to", "type of the index", {"i32", "i64"}),
                      switch_of("saves_value", "store the element too"), keepdims_switch()},
       .profiler_types = {{type, "ti", {}, read_search},
                          {type + "V2", "ti", {}, read_search},
                          {type + "D", "t", {}, read_search},
                          {type + "WithValue", "t", {}, read_search}},
       .aliases = {fmt::format("aclnn{}Dim", end.type)},
       .examples = {{"37x83", "f16", "to=i64"},
                    {"2x9001", "f32", "saves_value=1"},
                    {"30x43", "f32", "axes=0"}}},
      [=](const Fields& attrs) { return search_for(end, attrs); });
}

// One element decides a group, so the test data has few such.
Op reduce_truths(const std::string& word, const std::string& type, End end) {
  const Data data{.low = 0, .high = 1, .hard_factor = 1, .mostly = end.sign > 0 ? 0.0F : 1.0F};
  return make_op({.name = "reduce_" + word + "_op",
                  .summary = "Whether " + word + " of the elements over some axes are true",
                  .dtypes = kOrderedTypes,
                  .attributes = {keepdims_switch()},
                  .profiler_types = reducing_types({type}),
                  .aliases = {"torch." + word},
                  .examples = {{"37x83", "bool", "axes=1"}}},
                 Meaning{{.inputs = {{.name = "x", .role = kWhole, .data = data}},
                          .outputs = {{"y", kPerGroup, DType::kBool}},
                          .formula = fmt::format("y = a{}(truth(x))", end.word),
                          .axes = UsualAxes::kAll},
                         {{[=](Real, Real, Real most) { return end.sign * most; }},
                          {largest_of([=](Real x) { return where(x, end.sign, 0); })}}});
}

}  // namespace

std::vector<Op> extreme_ops() {
  return {reduce_to(kLargest),
          reduce_to(kLeast),
          find_first(kLargest),
          find_first(kLeast),
          reduce_truths("any", "ReduceAny", kLargest),
          reduce_truths("all", "ReduceAll", kLeast)};
}

}  // namespace tiletune::rowwise
