// The largest elements of rows, and the ways of tokens to their experts and back.
#include "kernels/ops/routing/top_k_op.h"
#include "kernels/patterns/indexed/indexed_op.h"
#include "kernels/patterns/indexed/moves_op.h"

namespace tiletune {
namespace {

void read_k(const Task& task, Reading& reading) {
  indexed::require_plain_formats(reading);
  const Shape &x = reading.inputs[0].shape, &result = task.output().shape;
  if (x.empty() || result.empty() ||
      !std::equal(x.begin(), x.end() - 1, result.begin(), result.end() - 1))
    throw inexact("Output Shapes", "it does not choose along the last axis");
  reading.set("k", result.back());
}

// The vendor's renormalises after a sigmoid, which is what models with a bias use.
void read_gating(const Task& task, Reading& reading) {
  read_k(task, reading);
  const bool has_bias = reading.inputs.size() > 1;
  reading.assume("scoring", has_bias ? "sigmoid" : "softmax");
  reading.assume("renormalize", has_bias ? 1 : 0);
  reading.assumed.emplace_back("group_count");
  // The third output is always listed, but is written only on request.
  reading.assume("extra", "none");
  reading.outputs.resize(2);
}

void read_gating_with_places(const Task& task, Reading& reading) {
  read_k(task, reading);
  reading.set("extra", "places");
}

void read_gating_with_scores(const Task& task, Reading& reading) {
  read_k(task, reading);
  if (task.outputs.size() > 2 && task.output(2).elements() == task.input(0).elements()) {
    reading.assume("extra", "scores");
  } else {
    reading.outputs.resize(2);
  }
}

// Of the inputs expanded_x, expanded_row_idx, x1, x2, bias, scales and expert_idx.
void read_finalizing(const Task& task, Reading& reading) {
  for (const std::size_t addend : {2, 3, 4}) {
    if (!task.input(addend).is_absent())
      throw inexact("Input Shapes", "it also adds a residual or a bias");
  }
  reading.inputs = {task.input(0), task.input(1), task.input(5)};
  reading.assumed.emplace_back("drop_pad_mode");
}

Op top_k_op() {
  return top_k::make_selection({.name = "top_k_op",
                                .summary = "Finds the k largest elements of each row, in order",
                                .profiler_types = {{"TopKV2", "ti", {"largest=1"}, read_k},
                                                   {"TopKV3", "ti", {"largest=1"}, read_k},
                                                   {"TopK", "ti", {"largest=1"}, read_k},
                                                   {"TopKD", "ti", {"largest=1"}, read_k}},
                                .examples = {{"37x83", "f16", "k=5"},
                                             {"2x9001", "f32", "k=50;largest=0"},
                                             {"70x64", "bf16", "k=8"},
                                             {"9x1", "f32", "k=1"}}});
}

Op gating_op() {
  return top_k::make_gating(
      {.name = "moe_gating_top_k",
       .summary = "Scores the experts for each token, and chooses k of them",
       .profiler_types =
           {{"MoeGatingTopK", "to", {}, read_gating},
            {"MoeGatingTopKSoftmax", "t", {}, read_gating_with_places},
            {"MoeGatingTopKSoftmaxV2", "t", {"renormalize=0"}, read_gating_with_scores}},
       .examples = {{"37x128", "f16", "k=8;extra=places"},
                    {"50x60:60", "f32", "k=6;scoring=sigmoid;renormalize=1;scale=2.5"},
                    {"21x5", "f16", "k=2;renormalize=1;extra=scores"}}});
}

Op combine_op() {
  return moves::make_op(
      {.name = "moe_combine",
       .summary = "Adds up the results of each token's experts, by their weights",
       .profiler_types = {{"MoeTokenUnpermute", "ttt"},
                          {"MoeFinalizeRoutingV2", "*", {}, read_finalizing}},
       .examples = {{"74x208:74:37x2"}, {"12x2001:12:3x4", "bf16:i32:f32"}, {"5x8:5:5x1", "f32"}}},
      {.meaning = moves::Descriptor::Meaning::kCombine,
       .inputs = {"x", "indices", "weights"},
       .sources = {0},
       .source_indices = 1,
       .weights = 2,
       .describe = [](const operators::Operands& in,
                      std::int64_t) { return describe_combine(in[0], in[1], in[2]); },
       .describing = "describe_combine(inputs[0], inputs[1], inputs[2])"});
}

}  // namespace

std::vector<Op> routing_ops() { return {top_k_op(), gating_op(), combine_op()}; }

}  // namespace tiletune
