#include "kernels/ascendc/host/broadcast.h"

#include <algorithm>

#include "kernels/ascendc/lib/shape/broadcast.h"
#include "kernels/ops/library/broadcast/broadcast.asc.h"
#include "kernels/patterns/call/descriptor.h"

namespace tiletune::call {
namespace {

// The op's rows are padded in UB, and the call fills the padding too.
host::TempNeed padded_broadcast_need(const Tile& tile) {
  const bool of_column = tile.is_set("axis");
  host::TempNeed need =
      host::broadcast_need({{tile.rows(), tile.pitch()}, tile.element_bytes, false, *tile.chip},
                           {of_column ? tile.rows() : 1, of_column ? 1 : tile.pitch()});
  if (tile.pitch() != tile.columns())
    need.warnings.push_back("these sizes are for rows padded to 32 B, not for packed ones");
  return need;
}

}  // namespace

std::vector<Op> broadcast_ops() {
  return {TILETUNE_CALL_OP("kernels/ops/library/broadcast/broadcast.asc.h", Broadcast, half, float)(
      {.name = "broadcast",
       .summary = "Repeats a column or a row to fill a matrix of the given shape",
       .function = lib::kBroadcast,
       .attributes = {switch_of("axis", "axis that grows: 1 repeats a column, and 0 a row", 1)},
       .rank = 2,
       .adjust =
           [](const Setting& s, Signature& signature) {
             signature.split = s.is_set("axis") ? kRows : kColumns;
             signature.inputs[0].extent = s.is_set("axis") ? kPerRow : kPerColumn;
             // v200 takes only whole blocks of a column, and long rows fit only one at a time.
             constexpr std::int64_t kMostColumns = 2048;
             if (s.is_set("axis") && s.problem.shape()[1] <= kMostColumns)
               signature.grain = 32 / size_bytes(s.dtype());
             // Where f16 saturates, results are judged as if NaN became 0, which a copy does not
             // do.
             signature.inputs[0].is_finite = s.dtype() == DType::kF16;
           },
       .need = padded_broadcast_need,
       .define = [](Line& line) { std::ranges::fill(line.out[0], Expected(line.in[0][0])); },
       .is_exact = true,
       .examples = {"80x128", "37x83", "1x5"}})};
}

}  // namespace tiletune::call
