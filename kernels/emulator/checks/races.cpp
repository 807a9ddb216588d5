#include "kernels/emulator/checks/races.h"

namespace tiletune::emu {
namespace {

bool conflicts(GmUse a, GmUse b) {
  if (a == GmUse::kDirtyLine || b == GmUse::kDirtyLine) return a == b;
  return a != b || a == GmUse::kWrite;
}

}  // namespace

void RaceTracker::reset() {
  start_phase();
  written_.clear();
  known_.clear();
}

RaceTracker::Known RaceTracker::send(std::int64_t core) {
  ++known_[core][core];
  return known_[core];
}

void RaceTracker::receive(std::int64_t core, const Known& known) {
  for (const auto& [other, signals] : known)
    known_[core][other] = std::max(known_[core][other], signals);
}

void RaceTracker::start_phase() {
  for (auto& map : by_use_) map.clear();
}

std::optional<RaceTracker::Conflict> RaceTracker::touch(Range addresses, GmUse use, Owner owner) {
  const auto known = [&](std::int64_t core) {
    return known_.empty() ? 0 : known_[owner.core][core];
  };
  owner.signals = known(owner.core);
  std::optional<Conflict> conflict;
  for (const GmUse earlier : {GmUse::kWrite, GmUse::kAtomic, GmUse::kRead, GmUse::kDirtyLine}) {
    if (!conflicts(use, earlier)) continue;
    by_use_[static_cast<int>(earlier)].for_each_in(addresses, [&](Range part, const Owner& other) {
      if (other.core != owner.core && other.signals >= known(other.core) && !conflict)
        conflict = {part, earlier, other};
    });
  }

  // Another core's claim stays: replacing it would hide it from this core's later accesses.
  IntervalMap<Owner>& claims = by_use_[static_cast<int>(use)];
  for (Range rest = addresses; rest.size() > 0;) {
    Range taken{rest.end, rest.end};
    claims.for_each_in(rest, [&](Range part, const Owner& other) {
      if (part.begin < taken.begin && other.signals >= known(other.core)) taken = part;
    });
    if (taken.begin > rest.begin) claims.assign({rest.begin, taken.begin}, owner);
    rest.begin = taken.end;
  }
  if (use == GmUse::kWrite || use == GmUse::kAtomic) written_.assign(addresses, true);
  return conflict;
}

std::optional<Range> RaceTracker::first_unwritten(Range addresses) const {
  Range gap = addresses;
  written_.for_each_in(addresses, [&](Range part, bool /*written*/) {
    if (part.begin == gap.begin) {
      gap.begin = part.end;
    } else {
      gap.end = std::min(gap.end, part.begin);
    }
  });
  return gap.size() > 0 ? std::optional(gap) : std::nullopt;
}

}  // namespace tiletune::emu
