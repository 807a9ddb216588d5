// Which bytes of each register of a vector function reach a store.
//
// A load takes no mask, so kernels load more than their data and drop the surplus later. Only the
// bytes that are kept may count as read. Instructions therefore note where their results come from,
// and one pass backwards over those notes gives the leading bytes of each value that matter.
#pragma once

#include <cstdint>
#include <vector>

#include "kernels/emulator/registers/register.h"

namespace tiletune::emu {

// How the lanes of a source get into a result.
enum class Flow : std::uint8_t {
  kLanewise,  // each of the first `bytes` stays in its lane; also of a Cast, with its wider lane
  kKept,      // as kLanewise, but for the first `bytes`: the old lanes of a merge, Select's second
  kFolded,    // the first `bytes` all count, if any of the result does: a reduction
  kUnpacked,  // each of the first `bytes` goes twice as far into the result
  kShuffled,  // the first `bytes` may land anywhere, or nowhere
};

class Liveness {
 public:
  // Leading bytes.
  struct Use {
    std::int16_t surely = 0;
    std::int16_t perhaps = 0;
  };

  // The loads that a value was computed from: the latest, and a bit for each instruction before it.
  struct Loads {
    static constexpr std::uint32_t kWindow = 64;

    std::uint32_t latest = 0;
    std::uint64_t recent = 0;

    void add(Loads other);
    // A load further back is long done.
    [[nodiscard]] bool may_include(Version load) const {
      const std::uint32_t age = latest - load.instruction;
      return load.instruction <= latest && (age >= kWindow || (recent >> age & 1) != 0);
    }
  };

  void clear() {
    loads_.clear();
    edges_.clear();
    uses_.clear();
    unwritten_uses_.clear();
  }

  void note(Version result, Flow flow, int bytes, Version source) {
    Edge& edge = edges_.emplace_back();
    edge.result = result.instruction;
    edge.source = source;
    edge.bytes = static_cast<std::int16_t>(bytes);
    edge.flow = flow;
  }
  // The value leaves the function.
  void note_end(Flow flow, int bytes, Version value) { note({0, kOutside}, flow, bytes, value); }

  void solve();
  [[nodiscard]] Use use_of(Version value) const;

  // The same notes, followed forwards. Name all loads first.
  void note_load(Version value);
  void trace_loads();
  [[nodiscard]] Loads loads_behind(Version value) const;

 private:
  static constexpr std::uint32_t kOutside = UINT32_MAX;

  struct Edge {
    std::uint32_t result;
    Version source;
    std::int16_t bytes;
    Flow flow;
  };

  std::vector<Edge> edges_;
  std::vector<Use> uses_;  // by instruction
  std::vector<Use> unwritten_uses_;
  std::vector<Loads> loads_;  // by instruction
};

}  // namespace tiletune::emu
