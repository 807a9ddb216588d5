#include "planner/npu/stock_loops.h"

#include <cmath>

#include <span>
#include <utility>

#include "base/arithmetic.h"
#include "planner/search/axes.h"

namespace tiletune {

std::vector<StockLoop> stock_loops(const Device& device, const Work& whole) {
  constexpr std::int64_t kOverlappingTiles = 4;
  const std::uint32_t all = u32(device.cores);
  std::vector<StockLoop> loops{{"", all, 1, 0}, {", in smaller tiles", all, kOverlappingTiles, 0}};
  for (const auto& [bytes_a_core, tiles] :
       {std::pair<double, std::int64_t>{8192, 1}, {65536, kOverlappingTiles}}) {
    const double cores = std::ceil(whole.loaded_bytes / bytes_a_core);
    if (cores > 0 && cores < all)
      loops.push_back({", on fewer cores", static_cast<std::uint32_t>(cores), tiles, 0});
  }
  const auto most_bypassed = std::get<std::int64_t>(bypass_axis(device, whole).usual({}).back());
  if (most_bypassed != 0) loops.push_back({", loading past L2", all, 1, u32(most_bypassed)});
  return loops;
}

Baseline in_each_loop(const Device& device, const Work& whole,
                      const std::function<Baseline(const StockLoop&)>& way) {
  const std::vector<StockLoop> loops = stock_loops(device, whole);
  Baseline plainest = way(loops[0]);
  for (const StockLoop& loop : std::span(loops).subspan(1)) plainest.add_rival(way(loop));
  return plainest;
}

}  // namespace tiletune
