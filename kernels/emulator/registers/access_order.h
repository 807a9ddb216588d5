// Inside a vector function, loads and stores overtake each other. By the manual, two that touch the
// same bytes, one writing, keep their order only if
// - a LocalMemBar that names their kinds stands between them,
// - they use the same register, or
// - the later one stores what was computed from the earlier one.
#pragma once

#include <array>
#include <vector>

#include "kernels/emulator/memory/interval_map.h"
#include "kernels/emulator/registers/access_log.h"
#include "kernels/emulator/registers/function.h"

namespace tiletune::emu {

class AccessOrder {
 public:
  explicit AccessOrder(VectorFunction& function) : function_(function) {}

  // Loads count up to their needed_end. It marks those that reread.
  void check(AccessLog& log);

 private:
  using Index = std::uint32_t;  // in the log

  // A barrier that makes loads wait for stores.
  struct Fence {
    std::size_t accesses_before;
    std::uint32_t latest_load;  // the instruction
  };

  void pass(const AccessLog::Barrier& barrier);
  void check_pair(Index earlier, const RegisterAccess& later, Range bytes);
  [[nodiscard]] bool follows_by_data(Index earlier, const RegisterAccess& later);

  VectorFunction& function_;
  const AccessLog* log_ = nullptr;
  // By the earlier mover and the later one: so many accesses lie before a barrier for them.
  std::array<std::array<std::size_t, kMoverCount>, kMoverCount> ordered_{};
  std::vector<Fence> fences_;
  std::uint32_t latest_load_ = 0;
  std::size_t stores_before_latest_load_ = 0;
  bool knows_ancestry_ = false;
  Liveness::Loads awaited_;  // by the stores before this access:
  Index awaited_until_ = 0;
  IntervalMap<Index> last_stores_;
  IntervalMap<Index> last_loads_;
};

}  // namespace tiletune::emu
