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

void RaceTracker::receive(std::int64_t core, const Known& known) { merge(known_[core], known); }

void RaceTracker::merge(Known& into, const Known& more) {
  for (const auto& [sender, signals] : more) into[sender] = std::max(into[sender], signals);
}

std::int64_t RaceTracker::signals_known(std::int64_t core, std::int64_t sender) const {
  const auto known = known_.find(core);
  if (known == known_.end()) return 0;
  const auto signals = known->second.find(sender);
  return signals == known->second.end() ? 0 : signals->second;
}

std::vector<Range> RaceTracker::unordered_writes(Range addresses, std::int64_t core) const {
  std::vector<Range> parts;
  for (const GmUse use : {GmUse::kWrite, GmUse::kAtomic}) {
    by_use_[static_cast<int>(use)].for_each_in(addresses, [&](Range part, const Owner& writer) {
      if (is_unordered(writer, core)) parts.push_back(part);
    });
  }
  return parts;
}

void RaceTracker::start_phase() {
  for (auto& map : by_use_) map.clear();
}

std::optional<RaceTracker::Conflict> RaceTracker::touch(Range addresses, GmUse use, Owner owner) {
  const auto known = [&](std::int64_t core) { return signals_known(owner.core, core); };
  owner.signals = known(owner.core);
  std::optional<Conflict> conflict;
  for (const GmUse earlier : {GmUse::kWrite, GmUse::kAtomic, GmUse::kRead, GmUse::kDirtyLine}) {
    if (!conflicts(use, earlier)) continue;
    by_use_[static_cast<int>(earlier)].for_each_in(addresses, [&](Range part, const Owner& other) {
      if (!conflict && is_unordered(other, owner.core)) conflict = {part, earlier, other};
    });
  }

  // Another core's claim stays: replacing it would hide it from this core's later accesses.
  PagedIntervalMap<Owner>& claims = by_use_[static_cast<int>(use)];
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

void RaceTracker::share_line(Range line, Range element, std::int64_t core, Site site) {
  touch(line, GmUse::kDirtyLine, {core, site});
  by_use_[static_cast<int>(GmUse::kDirtyLine)].assign(element, owner(core, site));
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
