// Sums and means.
#include "kernels/ops/reduction/reductions.h"

namespace tiletune::rowwise {
namespace {

struct Summed {
  Real x, n, sum;
};

Meaning of_the_sum(std::string formula, Term result, UsualAxes axes = UsualAxes::kAll) {
  return {{.inputs = {{"x", kWhole}},
           .outputs = {{"y", kPerGroup}},
           .formula = std::move(formula),
           .axes = axes,
           .keepdims = false},
          {{std::move(result)}, {sum_of([](Real x) { return x; })}}};
}

Op reduce_sum() {
  return make_op({.name = "reduce_sum_op",
                  .summary = "Adds up over any axes",
                  .attributes = {keepdims_switch()},
                  .profiler_types = reducing_types({"ReduceSum"}),
                  .aliases = {"torch.sum"},
                  .examples = {{"20001", "f32"},
                               {"37x83", "f16", "axes=1"},
                               {"300x83", "bf16", "axes=0"},
                               {"6x20x49", "f32", "axes=0:2"},
                               {"3x50x7x5", "f16", "axes=1:3"},
                               {"9x1", "f32", "axes=1"},
                               {"1"}}},
                 of_the_sum("y = sum(x)", [](const Summed& e) { return e.sum; }));
}

Op reduce_mean() {
  return make_op({.name = "reduce_mean_op",
                  .summary = "Averages over any axes",
                  .attributes = {keepdims_switch()},
                  .profiler_types = reducing_types({"ReduceMean"}),
                  .aliases = {"torch.mean"},
                  .examples = {{"3x2x5x5x16", "f16", "axes=2:3;keepdims=1"}}},
                 of_the_sum("y = mean(x)", [](const Summed& e) { return e.sum / e.n; }));
}

Op squared_sum() {
  return make_op({.name = "squared_sum",
                  .summary = "Adds up over any axes, and squares the sum",
                  .attributes = {keepdims_switch()},
                  .profiler_types = {{"FusionOp_ReduceSum_Square", "t", {}, read_reduction}},
                  .examples = {{"5x9x40", "f32", "axes=1"}}},
                 of_the_sum("y = square(sum(x))", [](const Summed& e) { return e.sum * e.sum; }));
}

Op bias_add_grad() {
  const auto read = [](const Task& task, Reading& reading) {
    read_channel_axes(reading, task.output().elements(), UsualChannels::kLast);
  };
  return make_op({.name = "bias_add_grad",
                  .summary = "The gradient of a bias: adds up over all axes but the last",
                  .profiler_types = {{"BiasAddGrad", "t", {}, read}},
                  .examples = {{"3x4x16x16", "f16", "axes=1:2"}}},
                 of_the_sum(
                     "y = sum(x)", [](const Summed& e) { return e.sum; }, UsualAxes::kAllButLast));
}

}  // namespace

std::vector<Op> sum_ops() { return {reduce_sum(), reduce_mean(), squared_sum(), bias_add_grad()}; }

}  // namespace tiletune::rowwise
