#include "kernels/emulator/registers/access_order.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

constexpr std::size_t place_of(Mover mover) { return static_cast<std::size_t>(mover); }

constexpr bool is_scalar(Mover mover) {
  return mover == Mover::kScalarLoad || mover == Mover::kScalarStore;
}

const char* mem_type_of(Mover mover) {
  constexpr std::array kNames{"VEC_STORE", "VEC_LOAD", "SCALAR_STORE", "SCALAR_LOAD"};
  return kNames[place_of(mover)];
}

}  // namespace

void AccessOrder::check(AccessLog& log) {
  using enum RegisterAccess::Kind;
  log_ = &log;
  ordered_ = {};
  fences_.clear();
  latest_load_ = 0;
  stores_before_latest_load_ = 0;
  knows_ancestry_ = false;
  awaited_ = {};
  awaited_until_ = 0;
  last_stores_.clear();
  last_loads_.clear();

  Cells stored = 0;
  for (const RegisterAccess& access : log.accesses) {
    if (access.writes()) stored |= cells_of(access.span);
  }
  auto barrier = log.barriers.begin();
  for (Index index = 0; index < log.accesses.size(); ++index) {
    for (; barrier != log.barriers.end() && barrier->accesses_before == index; ++barrier)
      pass(*barrier);
    RegisterAccess& access = log.accesses[index];
    if (access.mover == Mover::kVectorLoad) {
      latest_load_ = access.value.instruction;
      stores_before_latest_load_ = ordered_[place_of(Mover::kVectorStore)][place_of(access.mover)];
    }
    const Span span = cut_at(access.span, access.needed_end);
    if (access.kind == kNominal || span.run_bytes == 0 || (cells_of(span) & stored) == 0) continue;
    span.for_each_run([&](Range run) {
      const auto check_against = [&](Range bytes, Index earlier) {
        access.rereads = !access.writes();
        check_pair(earlier, access, bytes);
      };
      if (access.kind != kFlush) last_stores_.for_each_in(run, check_against);
      if (access.kind != kFlush && access.writes()) last_loads_.for_each_in(run, check_against);
      (access.writes() ? last_stores_ : last_loads_).assign(run, index);
    });
  }
}

void AccessOrder::pass(const AccessLog::Barrier& barrier) {
  constexpr std::size_t kLoads = place_of(Mover::kVectorLoad);
  constexpr std::size_t kStores = place_of(Mover::kVectorStore);
  const auto orders = [&](std::size_t earlier, std::size_t later) {
    return (barrier.earlier >> earlier & barrier.later >> later & 1) != 0;
  };
  for (std::size_t earlier = 0; earlier < kMoverCount; ++earlier) {
    for (std::size_t later = 0; later < kMoverCount; ++later) {
      if (orders(earlier, later)) ordered_[earlier][later] = barrier.accesses_before;
    }
  }
  if (orders(kStores, kLoads)) fences_.push_back({barrier.accesses_before, latest_load_});
  // Stores that wait for a load also wait for the stores that it has waited for.
  if (orders(kLoads, kStores))
    ordered_[kStores][kStores] = std::max(ordered_[kStores][kStores], stores_before_latest_load_);
}

bool AccessOrder::follows_by_data(Index earlier, const RegisterAccess& later) {
  Liveness& liveness = function_.liveness();
  if (!std::exchange(knows_ancestry_, true)) {
    for (const RegisterAccess& access : log_->accesses) {
      if (access.mover == Mover::kVectorLoad) liveness.note_load(access.value);
    }
    liveness.trace_loads();
  }
  Liveness::Loads loads = liveness.loads_behind(later.value);
  // Shipped kernels count on a store not starting before the stores that come before it.
  if (function_.core().is_users) {
    for (; &log_->accesses[awaited_until_] != &later; ++awaited_until_) {
      const RegisterAccess& access = log_->accesses[awaited_until_];
      if (access.mover == Mover::kVectorStore) awaited_.add(liveness.loads_behind(access.value));
    }
    loads.add(awaited_);
  }
  const RegisterAccess& first = log_->accesses[earlier];
  if (first.mover == Mover::kVectorLoad) return loads.may_include(first.value);
  if (first.mover != Mover::kVectorStore) return first.mover == Mover::kScalarLoad;
  const auto fence = std::ranges::upper_bound(fences_, earlier, {}, &Fence::accesses_before);
  return fence != fences_.end() && loads.latest > fence->latest_load;
}

void AccessOrder::check_pair(Index earlier, const RegisterAccess& later, Range bytes) {
  const RegisterAccess& first = log_->accesses[earlier];
  if (earlier < ordered_[place_of(first.mover)][place_of(later.mover)] ||
      (is_scalar(first.mover) && is_scalar(later.mover)) ||
      (first.name != 0 && first.name == later.name))
    return;
  if (later.mover == Mover::kVectorStore && follows_by_data(earlier, later)) return;

  // A store seldom overtakes, and shipped kernels count on that. One of the vendor's samples also
  // has its barriers the wrong way round, and works because its loads come long after its stores.
  constexpr std::ptrdiff_t kMostOvertaken = 64;
  const bool is_forgivable =
      later.writes() || (earlier < ordered_[place_of(later.mover)][place_of(first.mover)] &&
                         &later - &first > kMostOvertaken);
  FaultLog& faults = *function_.core().faults;
  function_.forbid_recall();
  if (is_forgivable && faults.has(FaultCode::kMemBar, later.label.site)) return;
  constexpr const char* kText =
      "{} may {} {} before {} at {} has {} them; put LocalMemBar<MemType::{}, MemType::{}>() "
      "between the two";
  const auto report = [&](const auto&... words) {
    is_forgivable
        ? function_.report_forgivable(FaultCode::kMemBar, later.label.site, kText, words...)
        : faults.error(FaultCode::kMemBar, later.label.site, kText, words...);
  };
  report(later.label.name, later.writes() ? "overwrite" : "read", UbBytes{bytes.begin, bytes.end},
         first.label.name, to_string(first.label.site), first.writes() ? "written" : "read",
         mem_type_of(first.mover), mem_type_of(later.mover));
}

}  // namespace tiletune::emu
