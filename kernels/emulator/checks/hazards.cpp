#include "kernels/emulator/checks/hazards.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

const char* verb(Access access) { return access == Access::kRead ? "read" : "write"; }

}  // namespace

void Footprint::clear() {
  for (Side* side : {&reads, &writes}) {
    side->parts.clear();
    side->cells = 0;
  }
}

void Footprint::add(Access access, const Span& span) {
  constexpr std::size_t kMostCompared = 3;  // a plain instruction has no more sources
  Side& side = access == Access::kWrite ? writes : reads;
  const Cells cells = cells_of(span);
  // Whatever conflicts with a read conflicts with a later access to the same bytes.
  for (std::size_t i = 0; i < std::min(reads.parts.size(), kMostCompared); ++i) {
    if (reads.parts[i].span == span) reads.parts[i].is_covered = true;
  }
  side.parts.push_back({span, cells, false});
  side.cells |= cells;
}

void HazardTracker::Logs::clear() {
  for (Log* log : {&reads, &writes}) {
    log->records.clear();
    log->unordered = {};
    log->compact_at = Log::kLeastCapacity;
  }
}

void HazardTracker::reset(FaultLog& faults, const GlobalMemory& memory, Rules rules) {
  memory_ = &memory;
  faults_ = &faults;
  rules_ = rules;
  current_.fill(1);
  known_ = {};
  for (auto& space : logs_) {
    for (Logs& logs : space) logs.clear();
  }
  earlier_calls_.clear();
  latest_call_.clear();
  lost_loads_.clear();
  lost_bytes_.clear();
}

Knowledge HazardTracker::publish(Pipe pipe) {
  Knowledge knowledge = known_[pipe];
  knowledge[pipe] = current_[pipe]++;
  return knowledge;
}

void HazardTracker::learn(Pipe pipe, const Knowledge& knowledge) {
  const auto teach = [&](Pipe learner) {
    for (const Pipe other : kPipes)
      known_[learner][other] = std::max(known_[learner][other], knowledge[other]);
  };
  // The scalar pipe issues all later work, so what it knows, every pipe knows.
  if (pipe != Pipe::kScalar) return teach(pipe);
  std::ranges::for_each(kPipes, teach);
}

const HazardTracker::Record* HazardTracker::Log::search(const Span& span, Cells cells, Pipe asker,
                                                        Epoch known) {
  Cells seen = 0;
  for (std::size_t i = records.size(); i-- > 0 && records[i].epoch > known;) {
    if ((records[i].cells & cells) != 0 && records[i].span.overlaps(span)) return &records[i];
    seen |= records[i].cells;
  }
  unordered[asker] = seen;
  return nullptr;
}

void HazardTracker::check(const Touch& touch, Cells cells) {
  for (const Pipe other : kWorkerPipes) {
    if (may_conflict(touch.pipe, other))
      check_against(touch, cells, other, logs_[touch.space][other]);
  }
}

void HazardTracker::check_against(const Touch& touch, Cells cells, Pipe other, Logs& logs) {
  const Epoch known = known_[touch.pipe][other];
  if (const Record* written = logs.writes.find(touch.span, cells, touch.pipe, known)) {
    if (rules_.forgives_lost_loads && touch.pipe == Pipe::kLoad && other == Pipe::kLoad)
      return lose_load(touch, *written);
    report(touch, other, Access::kWrite, *written);
  } else if (touch.access == Access::kWrite) {
    const Record* read = logs.reads.find(touch.span, cells, touch.pipe, known);
    if (read != nullptr) report(touch, other, Access::kRead, *read);
  }
}

void HazardTracker::remember(Logs& logs, const Touch& touch, Epoch epoch) {
  const Cells cells = cells_of(touch.span);
  logs.of(touch.access).records.push_back({touch.span, cells, epoch, touch.site});
  close_entry(touch.space, touch.pipe, logs.of(touch.access), cells);
}

void HazardTracker::look_closer(const Touch& touch, std::int64_t call) {
  if (touch.space == Space::kUb && !lost_loads_.empty()) track_lost_loads(touch);
  if (rules_.auto_sync) return;
  const Cells cells = cells_of(touch.span);
  Logs& scalar = logs_[touch.space][Pipe::kScalar];
  if (touch.pipe == Pipe::kScalar) {
    check(touch, cells);
    if (touch.space == Space::kUb) remember(scalar, touch, current_[Pipe::kScalar]);
    return;
  }
  check_against(touch, cells, Pipe::kScalar, scalar);
  if (touch.pipe != Pipe::kVector || rules_.orders_vector_calls) return;
  if (std::exchange(latest_call_number_, call) != call) {
    for (const auto& [earlier, epoch] : latest_call_) remember(earlier_calls_, earlier, epoch);
    latest_call_.clear();
  }
  check_against(touch, cells, Pipe::kVector, earlier_calls_);
  latest_call_.emplace_back(touch, current_[Pipe::kVector]);
}

void HazardTracker::lose_load(const Touch& touch, const Record& earlier) {
  const auto is_at = [](Site a, Site b) { return a.file == b.file && a.line == b.line; };
  const std::size_t index = std::ranges::find_if(lost_loads_,
                                                 [&](const auto& known) {
                                                   return is_at(known.first, earlier.site) &&
                                                          is_at(known.second, touch.site);
                                                 }) -
                            lost_loads_.begin();
  if (index == lost_loads_.size()) {
    lost_loads_.emplace_back(earlier.site, touch.site);
    faults_->warn(FaultCode::kHazard, touch.site,
                  "this load into {} may land before the one at {}, which is harmless only while "
                  "nothing reads the bytes",
                  UbBytes{touch.span.begin, touch.span.end}, to_string(earlier.site));
  }
  touch.span.for_each_run([&](Range run) { lost_bytes_.assign(run, index); });
}

void HazardTracker::track_lost_loads(const Touch& touch) {
  touch.span.for_each_run([&](Range run) {
    if (!lost_bytes_.touches(run)) return;
    if (touch.access == Access::kWrite) return lost_bytes_.assign(run, std::nullopt);
    lost_bytes_.for_each_in(run, [&](Range part, std::optional<std::size_t> index) {
      if (!index) return;
      faults_->error(
          FaultCode::kHazard, lost_loads_[*index].second,
          "this MTE2 write of {} is not ordered after the MTE2 write at {}, and {} reads "
          "it; PipeBarrier<PIPE_MTE2> is missing",
          UbBytes{part.begin, part.end}, to_string(lost_loads_[*index].first),
          to_string(touch.site));
    });
  });
}

void HazardTracker::compact(Space space, Pipe owner, Log& log) {
  Epoch known_to_all = current_[owner];
  for (const Pipe pipe : kPipes) {
    const bool checks = space == Space::kUb ? may_conflict(pipe, owner)
                                            : pipe == Pipe::kLoad || pipe == Pipe::kStore;
    if (checks) known_to_all = std::min(known_to_all, known_[pipe][owner]);
  }
  log.compact(known_to_all);
}

// Drops what can no longer conflict: records that every pipe knows, and all but the newest of
// equal spans, which a hash table finds.
void HazardTracker::Log::compact(Epoch known_to_all) {
  const auto live = std::ranges::upper_bound(records, known_to_all, {}, &Record::epoch);
  const int slots_log2 =
      static_cast<int>(std::bit_width(static_cast<std::size_t>(records.end() - live))) + 1;
  std::vector<const Record*> newest(std::size_t{1} << slots_log2);
  auto kept = records.end();
  for (auto record = records.end(); record != live;) {
    const Span& span = (--record)->span;
    const auto key = static_cast<std::uint64_t>(span.begin) * 8191 + span.end;
    std::size_t slot = key * 0x9e3779b97f4a7c15 >> (64 - slots_log2);
    while (newest[slot] != nullptr && newest[slot]->span != span)
      slot = (slot + 1) & (newest.size() - 1);
    if (newest[slot] != nullptr) continue;
    *--kept = *record;
    newest[slot] = &*kept;
  }
  records.erase(records.begin(), kept);
  compact_at = std::max(kLeastCapacity, 3 * records.size());
}

bool HazardTracker::scalar_must_wait(Pipe pipe, Access access, const Span& ub_span) {
  Logs& logs = logs_[Space::kUb][pipe];
  const Cells cells = cells_of(ub_span);
  if ((logs.suspects(Pipe::kScalar, access) & cells) == 0) return false;
  const Epoch known = known_[Pipe::kScalar][pipe];
  return logs.writes.find(ub_span, cells, Pipe::kScalar, known) != nullptr ||
         (access == Access::kWrite &&
          logs.reads.find(ub_span, cells, Pipe::kScalar, known) != nullptr);
}

void HazardTracker::report(const Touch& touch, Pipe other, Access other_access,
                           const Record& record) {
  // Where hazards can be warnings, an earlier one must not hide an error.
  if (!looks_closer() && faults_->has(FaultCode::kHazard, touch.site)) return;
  const std::int64_t begin = std::max(touch.span.begin, record.span.begin);
  const std::int64_t end = std::min(touch.span.end, record.span.end);
  const Allocation* home = touch.space == Space::kUb ? nullptr : memory_->nearest(begin);
  const std::string cure = other == touch.pipe
                               ? fmt::format("PipeBarrier<PIPE_{}>", name(other))
                               : fmt::format("the event {}", to_string(Event{other, touch.pipe}));
  if (touch.pipe == Pipe::kVector && other == Pipe::kVector && other_access == Access::kRead) {
    return faults_->warn(FaultCode::kHazard, touch.site,
                         "this V write of {} follows the V read at {} only because the pipe keeps "
                         "its order; {} is missing",
                         UbBytes{begin, end}, to_string(record.site), cure);
  }
  // The scalar unit has read its value by the time that it issues later work.
  if (other == Pipe::kScalar && other_access == Access::kRead) {
    return faults_->warn(FaultCode::kHazard, touch.site,
                         "this {} write of {} follows the S read at {} only because the scalar "
                         "unit issues it later; {} is missing",
                         name(touch.pipe), UbBytes{begin, end}, to_string(record.site), cure);
  }
  const auto report_of = [&](const auto& bytes) {
    faults_->error(FaultCode::kHazard, touch.site,
                   "this {} {} of {} is not ordered after the {} {} at {}; {} is missing",
                   name(touch.pipe), verb(touch.access), bytes, name(other), verb(other_access),
                   to_string(record.site), cure);
  };
  if (home == nullptr) return report_of(UbBytes{begin, end});
  report_of(fmt::format("bytes {}..{} of {}", begin - home->addresses.begin,
                        end - home->addresses.begin, home->name));
}

}  // namespace tiletune::emu
