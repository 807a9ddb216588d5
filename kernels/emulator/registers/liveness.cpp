#include "kernels/emulator/registers/liveness.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

Liveness::Use use_of_source(Liveness::Use result, Flow flow, std::int16_t bytes) {
  const auto unless = [](bool is_unused, std::int16_t used) {
    return is_unused ? std::int16_t{0} : used;
  };
  const auto half_of = [&](int used) {
    return std::min(static_cast<std::int16_t>((used + 1) / 2), bytes);
  };
  switch (flow) {
    case Flow::kLanewise:
      return {std::min(result.surely, bytes), std::min(result.perhaps, bytes)};
    case Flow::kKept:
      return {0, unless(result.perhaps <= bytes, result.perhaps)};
    case Flow::kFolded:
      return {unless(result.surely == 0, bytes), unless(result.perhaps == 0, bytes)};
    case Flow::kUnpacked:
      return {half_of(result.surely), half_of(result.perhaps)};
    case Flow::kShuffled:
      break;
  }
  return {0, unless(result.perhaps == 0, bytes)};
}

}  // namespace

void Liveness::Loads::add(Loads other) {
  if (latest < other.latest) std::swap(*this, other);
  const std::uint32_t age = latest - other.latest;
  if (age < kWindow) recent |= other.recent << age;
}

void Liveness::solve() {
  for (auto edge = edges_.rbegin(); edge != edges_.rend(); ++edge) {
    const Use result =
        edge->result == kOutside ? Use{kVectorBytes, kVectorBytes} : use_of({1, edge->result});
    const Use more = use_of_source(result, edge->flow, edge->bytes);
    std::vector<Use>& uses = edge->source.is_written() ? uses_ : unwritten_uses_;
    if (edge->source.instruction >= uses.size()) uses.resize(edge->source.instruction + 1);
    Use& use = uses[edge->source.instruction];
    use = {std::max(use.surely, more.surely), std::max(use.perhaps, more.perhaps)};
  }
}

Liveness::Use Liveness::use_of(Version value) const {
  const std::vector<Use>& uses = value.is_written() ? uses_ : unwritten_uses_;
  return value.instruction < uses.size() ? uses[value.instruction] : Use{};
}

void Liveness::note_load(Version value) {
  if (value.instruction >= loads_.size()) loads_.resize(value.instruction + 1);
  if (value.is_written()) loads_[value.instruction] = {value.instruction, 1};
}

void Liveness::trace_loads() {
  for (const Edge& edge : edges_) {
    if (edge.result == kOutside) continue;
    if (edge.result >= loads_.size()) loads_.resize(std::size_t{2} * edge.result + 1);
    loads_[edge.result].add(loads_behind(edge.source));
  }
}

Liveness::Loads Liveness::loads_behind(Version value) const {
  return value.is_written() && value.instruction < loads_.size() ? loads_[value.instruction]
                                                                 : Loads{};
}

}  // namespace tiletune::emu
