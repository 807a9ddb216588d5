// Gathers, scatters and sums of rows.
#include "kernels/patterns/indexed/moves_op.h"

namespace tiletune {

std::vector<Op> likelihood_ops();

namespace {

using Meaning = moves::Descriptor::Meaning;
using operators::Operands;

Parameter axis_attribute() {
  return {.name = "axis",
          .meaning = "axis of the table that the indices choose from",
          .least = -i64(kMaxRank),
          .most = kMaxRank - 1,
          .fallback = 0,
          .alias = "dim"};
}

// Several axes fit only where extents are equal, or 1.
void set_axis(Reading& reading, const std::vector<std::int64_t>& fitting, std::int64_t usual) {
  if (fitting.empty()) throw inexact("Output Shapes", "no axis gives its result from its table");
  if (fitting.size() == 1) return reading.set("axis", fitting[0]);
  reading.assume("axis", std::ranges::count(fitting, usual) != 0 ? usual : fitting[0]);
}

void read_gather(const Task& task, Reading& reading) {
  const Shape &table = reading.inputs[0].shape, &indices = reading.inputs[1].shape;
  std::vector<std::int64_t> fitting;
  for (std::int64_t axis = 0; axis < std::ssize(table); ++axis) {
    Shape result = table;
    result.insert(result.erase(result.begin() + axis), indices.begin(), indices.end());
    if (operators::without_ones(result) == operators::without_ones(task.output().shape))
      fitting.push_back(axis);
  }
  set_axis(reading, fitting, 0);
}

void read_gather_elements(const Task& /*task*/, Reading& reading) {
  const Shape &table = reading.inputs[0].shape, &indices = reading.inputs[1].shape;
  std::vector<std::int64_t> fitting;
  for (std::int64_t axis = 0; axis < std::ssize(table) && table.size() == indices.size(); ++axis) {
    Shape result = table;
    result[axis] = indices[axis];
    if (result == indices) fitting.push_back(axis);
  }
  set_axis(reading, fitting, std::ssize(table) - 1);
}

// Its result has been cleared by the task before, a MemSet or an AtomicAddrClean.
void read_cleared_sums(const Task& task, Reading& reading) {
  reading.inputs.push_back(task.output());
}

// Of the inputs var, indices and updates.
void read_index_add(const Task& /*task*/, Reading& reading) {
  std::swap(reading.inputs[0], reading.inputs[2]);
  reading.assumed.emplace_back("axis");
}

void read_scatter_nd(const Task& /*task*/, Reading& reading) {
  const Shape& indices = reading.inputs[1].shape;
  if (!indices.empty() && indices.back() != 1)
    throw inexact("Input Shapes", "each of its indices has several coordinates");
}

// Of the inputs x, value and one tensor of indices.
void read_index_put(const Task& /*task*/, Reading& reading) {
  std::swap(reading.inputs[1], reading.inputs[2]);
  reading.assumed.insert(reading.assumed.end(), {"axis", "accumulate"});
}

// A cache in the NZ layout may be listed as ND, but its last extents are not those of a key.
void read_cache_write(const Task& /*task*/, Reading& reading) {
  const Shape &key = reading.inputs[0].shape, &cache = reading.inputs[2].shape;
  if (key.empty() || cache.size() < 2 ||
      !std::equal(key.begin() + 1, key.end(), cache.begin() + 2, cache.end()))
    throw inexact("Input Shapes", "a slot of its cache does not have the shape of a key");
}

// Of the inputs key, key_cache, slots, value and value_cache.
void read_paged_scatter(const Task& task, Reading& reading) {
  reading.inputs = {task.input(0), task.input(3), task.input(1), task.input(4), task.input(2)};
  read_cache_write(task, reading);
}

Op gather_op() {
  return moves::make_op(
      {.name = "gather",
       .summary = "Takes the rows of a table that indices name",
       .attributes = {axis_attribute()},
       .profiler_types = {{"Gather", "tti", {}, read_gather},
                          {"GatherV2", "tti", {}, read_gather},
                          {"GatherV2D", "tt", {}, read_gather},
                          {"GatherV3", "tti", {}, read_gather},
                          {"Embedding", "tt", {}, read_gather},
                          {"Index", "tiit", {}, read_gather}},
       .aliases = {"index_select", "take"},
       .examples = {{"500x384:3x37", "f16:i64"},
                    {"301x1:700", "f32"},
                    {"3x9x21:50", "f16", "axis=1"},
                    {"20x83:30", "f16", "axis=-1"},
                    {"5x9001:3", "i8"},
                    {"2x64:90", "f32"}}},
      {.meaning = Meaning::kGather,
       .inputs = {"table", "indices"},
       .sources = {0},
       .source_indices = 1,
       .describe = [](const Operands& in,
                      std::int64_t axis) { return describe_gather(in[0], in[1], axis); },
       .describing = "describe_gather(inputs[0], inputs[1], axis)"});
}

Op gather_elements_op() {
  return moves::make_op(
      {.name = "gather_elements",
       .summary = "Takes one element along an axis for each index",
       .attributes = {axis_attribute()},
       .profiler_types = {{"GatherElements", "tt", {}, read_gather_elements},
                          {"GatherElementsV2", "tt", {}, read_gather_elements},
                          {"GatherD", "tit", {}, read_gather_elements}},
       .aliases = {"take_along_dim", "take_along_axis"},
       .examples = {{"37x128:37x8", "f32:i64", "axis=1"}, {"2x3x5:2x14x5", "f16", "axis=1"}}},
      {.meaning = Meaning::kGatherElements,
       .inputs = {"table", "indices"},
       .sources = {0},
       .source_indices = 1,
       .describe = [](const Operands& in,
                      std::int64_t axis) { return describe_gather_elements(in[0], in[1], axis); },
       .describing = "describe_gather_elements(inputs[0], inputs[1], axis)"});
}

Op segment_sum_op() {
  return moves::make_op(
      {.name = "segment_sum",
       .summary = "Adds rows to those of a table that indices name",
       .profiler_types = {{"UnsortedSegmentSum", "tti", {}, read_cleared_sums},
                          {"UnsortedSegmentSumD", "tt", {}, read_cleared_sums},
                          {"EmbeddingDenseGrad", "tt", {}, read_cleared_sums},
                          {"InplaceIndexAdd", "ttt", {}, read_index_add},
                          {"ScatterAdd", "ttt", {}, read_index_add}},
       .aliases = {"index_add", "embedding_dense_backward"},
       .examples = {{"90x200:90:300x200", "f32"},
                    {"8x25x3:8x25:7x3", "f32:i64:f32"},
                    {"3x4000:3:2x4000", "f32"}}},
      {.meaning = Meaning::kAdd,
       .inputs = {"x", "indices", "sums"},
       .sources = {0},
       .targets = {2},
       .target_indices = 1,
       .describe = [](const Operands& in,
                      std::int64_t) { return describe_sums(in[0], in[1], in[2]); },
       .describing = "describe_sums(inputs[0], inputs[1], inputs[2])"});
}

Op embedding_grad_op() {
  return moves::make_op(
      {.name = "embedding_grad",
       .summary = "Adds the rows at some positions to those of a table that indices name",
       .profiler_types = {{"EmbeddingDenseGradV2", "ttt", {}, read_cleared_sums}},
       .examples = {{"90x72:90:90:300x72", "f32"}, {"70x5:70:70:3x5", "f32"}}},
      {.meaning = Meaning::kAdd,
       .inputs = {"x", "indices", "positions", "sums"},
       .sources = {0},
       .targets = {3},
       .source_indices = 2,
       .target_indices = 1,
       .describe = [](const Operands& in,
                      std::int64_t) { return describe_sorted_sums(in[0], in[1], in[2], in[3]); },
       .describing = "describe_sorted_sums(inputs[0], inputs[1], inputs[2], inputs[3])"});
}

Op scatter_rows_op() {
  return moves::make_op(
      {.name = "scatter_rows",
       .summary = "Overwrites the rows of a table that indices name",
       .profiler_types = {{"ScatterUpdate", "ttt"},
                          {"ScatterNdUpdate", "ttt", {}, read_scatter_nd},
                          {"IndexPutV2", "ttiit", {}, read_index_put}},
       .aliases = {"index_copy", "index_put"},
       .examples = {{"300x64:41:41x64", "f16:i64:f16"}, {"99x3:70:70x3", "i8"}}},
      {.meaning = Meaning::kScatter,
       .inputs = {"table", "indices", "updates"},
       .sources = {2},
       .targets = {0},
       .target_indices = 1,
       .describe = [](const Operands& in,
                      std::int64_t) { return describe_scatter(in[0], in[1], in[2]); },
       .describing = "describe_scatter(inputs[0], inputs[1], inputs[2])"});
}

Op kv_cache_write_op() {
  return moves::make_op(
      {.name = "kv_cache_write",
       .summary = "Writes keys and values to their slots of a paged cache",
       .profiler_types = {{"ReshapeAndCache", "ttttt", {}, read_cache_write},
                          {"ReshapeAndCacheNdKernel", "ttttt", {}, read_cache_write},
                          {"ScatterPaKvCache", "ttttt", {}, read_paged_scatter}},
       .examples = {{"12x4x64:12x4x64:9x16x4x64:9x16x4x64:12"},
                    {"70x1x5:70x1x5:9x8x1x5:9x8x1x5:70", "f32:f32:f32:f32:i64"}}},
      {.meaning = Meaning::kFillSlots,
       .inputs = {"key", "value", "key_cache", "value_cache", "slots"},
       .sources = {0, 1},
       .targets = {2, 3},
       .target_indices = 4,
       .describe = [](const Operands& in, std::int64_t) { return describe_cache_write(in); },
       .describing = "describe_cache_write(inputs)"});
}

}  // namespace

std::vector<Op> indexing_ops() {
  std::vector ops{gather_op(),         gather_elements_op(), segment_sum_op(),
                  embedding_grad_op(), scatter_rows_op(),    kv_cache_write_op()};
  for (const Op& op : likelihood_ops()) ops.push_back(op);
  return ops;
}

}  // namespace tiletune
