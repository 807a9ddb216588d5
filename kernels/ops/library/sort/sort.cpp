#include "kernels/ascendc/host/sort.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/ascendc/lib/sort/top_k.h"
#include "kernels/ops/library/sort/sort.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

constexpr const char* kSortHeader = "kernels/ops/library/sort/sort.asc.h";
constexpr std::int64_t kMostTopKColumns = 4096;

host::TopKChoices top_k_choices(const Setting& setting) {
  return {setting.is_set("init_index"), setting.is_set("small_mode"), setting.is_set("largest")};
}

// The library's `inner` is a row padded to 32 elements.
host::Query top_k_query(const Tile& tile) {
  return {{tile.rows(), round_up(tile.columns(), 32)}, tile.element_bytes, false, *tile.chip};
}

void adjust_top_k(const Setting& setting, Signature& signature) {
  const host::TopKChoices choices = top_k_choices(setting);
  signature.inputs[1].extent = !choices.has_indices ? kSingle
                               : choices.is_small   ? kMatrix
                                                    : kPerColumn;
  // A chip that saturates f16 turns NaN into 0 when it negates a row, and so moves it.
  signature.inputs[0].is_finite = setting.dtype() == DType::kF16;
  if (choices.is_small) signature.most_units = AscendC::MAX_REPEAT_TIMES;
}

const char* top_k_limit(const Tile& tile) {
  const std::int64_t k = tile.problem.attrs.integer("k");
  if (tile.columns() % 32 != 0 || tile.columns() > kMostTopKColumns)
    return "rows must be padded to a multiple of 32 elements, up to 4096";
  if (k > tile.columns()) return "k is more than a row's length";
  if (tile.is_set("small_mode") && (tile.columns() != 32 || k % tile.block_elements() != 0))
    return "the small mode takes rows of 32, and here a k that fills whole blocks";
  if (!tile.chip->region_proposals) return nullptr;
  if (tile.is_narrow() && tile.columns() > 2048 && !tile.is_set("init_index"))
    return "this chip numbers at most 2048 halves";
  const std::int64_t sorted_at_once = tile.is_set("small_mode") ? tile.elements() : tile.columns();
  return sorted_at_once > std::int64_t{16} * AscendC::MAX_REPEAT_TIMES
             ? "this chip sorts at most 4080 elements at once"
             : nullptr;
}

LibraryTiling top_k_tiling(const Tile& tile, std::uint32_t /*temp_bytes*/) {
  AscendC::tiling::TopkTiling tiling;
  host::TopKTiler(top_k_query(tile), static_cast<std::int32_t>(tile.problem.attrs.integer("k")),
                  top_k_choices(tile), tiling)
      .fill();
  return tiling;
}

// NaN comes first in either direction, and of equal values the earlier one.
void define_top_k(Line& line) {
  const std::vector<double>& x = line.in[0];
  const double sign = line.is_set("largest") ? -1 : 1;
  std::vector<std::size_t> places(x.size());
  std::iota(places.begin(), places.end(), 0);
  std::ranges::stable_sort(places, {}, [&](std::size_t at) {
    return std::isnan(x[at]) ? std::pair(0, 0.0) : std::pair(1, sign * x[at]);
  });
  for (std::size_t i = 0; i < line.out[0].size(); ++i) {
    line.out[0][i] = x[places[i]];
    line.out[1][i] =
        line.is_set("init_index") ? line.in[1][places[i]] : static_cast<double>(places[i]);
  }
}

}  // namespace

std::vector<Op> sort_ops() {
  return {TILETUNE_CALL_OP(kSortHeader, TopK, half, float)(
      {.name = "top_k",
       .summary = "Finds the k greatest or least values of each row, and their indices",
       .function = lib::kTopK,
       .attributes = {{.name = "k",
                       .meaning = "values to keep of each row",
                       .most = kMostTopKColumns,
                       .fallback = std::int64_t{16}},
                      switch_of("largest", "the greatest values, not the least", 1),
                      switch_of("small_mode", "TOPK_NSMALL, for rows of 32"),
                      switch_of("init_index", "the indices are an input")},
       .signature = {.split = kRows,
                     .inputs = {{.name = "x"},
                                {.name = "x_indices",
                                 .dtype = DType::kI32,
                                 .usual = {0, 2048},
                                 .neutral = 0}},
                     .outputs = {{.name = "values", .extent = kLeading},
                                 {.name = "indices", .extent = kLeading, .dtype = DType::kI32}}},
       .adjust = adjust_top_k,
       .need =
           [](const Tile& tile) {
             return host::top_k_need(top_k_query(tile), top_k_choices(tile));
           },
       .limit = top_k_limit,
       .tiling = top_k_tiling,
       .define = define_top_k,
       .is_exact = true,
       .examples = {"37x160", "37x32", "1x672"}})};
}

}  // namespace tiletune::call
