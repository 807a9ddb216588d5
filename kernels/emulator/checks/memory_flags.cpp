#include "kernels/emulator/checks/memory_flags.h"

#include <algorithm>

namespace tiletune::emu {
namespace {

// More scalars than this are data, and get the plain check for races.
constexpr std::size_t kMostMemoryFlags = 4096;
constexpr std::size_t kMostKeptWrites = 64;

}  // namespace

std::size_t MemoryFlags::Flag::first_unseen(const Reader& reader) const {
  return writes.size() - std::min<std::size_t>(writes.size(), all_writes - reader.writes_seen);
}

MemoryFlags::Flag* MemoryFlags::flag_at(std::int64_t address) {
  return flags_.size() < kMostMemoryFlags || flags_.contains(address) ? &flags_[address] : nullptr;
}

void MemoryFlags::judge(const Reader& reader, FaultLog& faults) {
  if (!reader.rival) return;
  const Read& read = reader.read;
  const std::int64_t offset = read.element.begin - read.home->addresses.begin;
  faults.error(FaultCode::kGmRace, read.reader.site,
               "cores {} and {} (at {}) both touch bytes {}..{} of {} with no barrier between them",
               read.reader.core, reader.rival->core, to_string(reader.rival->site), offset,
               offset + read.element.size(), read.home->name);
}

void MemoryFlags::end_phase(FaultLog& faults) {
  for (const auto& [address, flag] : flags_) {
    for (const auto& [core, reader] : flag.readers) judge(reader, faults);
  }
  reset();
}

void MemoryFlags::post(std::int64_t address, Write write) {
  Flag* flag = flag_at(address);
  if (flag == nullptr) return;
  if (flag->writes.size() == kMostKeptWrites) flag->writes.pop_front();
  flag->writes.push_back(std::move(write));
  ++flag->all_writes;
}

bool MemoryFlags::repeats(const Read& read) const {
  const auto flag = flags_.find(read.element.begin);
  if (flag == flags_.end()) return false;
  const auto reader = flag->second.readers.find(read.reader.core);
  return reader != flag->second.readers.end() &&
         reader->second.read.work_so_far == read.work_so_far;
}

std::optional<std::uint64_t> MemoryFlags::read_first(const Read& read, const RaceTracker& races,
                                                     FaultLog& faults) {
  Flag* flag = flag_at(read.element.begin);
  if (flag == nullptr) return std::nullopt;
  Reader& reader = flag->readers.try_emplace(read.reader.core, Reader{read}).first->second;
  judge(reader, faults);
  reader = {read, reader.writes_seen};
  for (std::size_t i = flag->first_unseen(reader); i < flag->writes.size(); ++i) {
    if (!races.is_unordered(flag->writes[i].writer, read.reader.core)) continue;
    reader.rival = flag->writes[i].writer;
    return flag->writes[i].old_bits;
  }
  return std::nullopt;
}

Cycles MemoryFlags::read_again(const Read& read, RaceTracker& races) {
  Flag* flag = flag_at(read.element.begin);
  if (flag == nullptr) return 0;
  Reader& reader = flag->readers.try_emplace(read.reader.core, Reader{read}).first->second;
  Cycles latest = 0;
  for (std::size_t i = flag->first_unseen(reader); i < flag->writes.size(); ++i) {
    races.receive(read.reader.core, flag->writes[i].known);
    latest = std::max(latest, flag->writes[i].at);
  }
  reader = {read, flag->all_writes, true};
  return latest;
}

bool MemoryFlags::takes_over(const RaceTracker::Conflict& conflict,
                             const RaceTracker::Owner& access, const RaceTracker& races) {
  const auto found = flags_.find(conflict.addresses.begin);
  if (found == flags_.end()) return false;
  Flag& flag = found->second;
  if (conflict.use != GmUse::kRead) {
    return flag.readers.contains(access.core) &&
           std::ranges::any_of(flag.writes, [&](const Write& write) {
             return write.writer.core == conflict.owner.core;
           });
  }
  for (auto& [core, reader] : flag.readers) {
    if (!reader.waits && races.is_unordered(reader.read.reader, access.core)) reader.rival = access;
  }
  return flag.readers.contains(conflict.owner.core);
}

}  // namespace tiletune::emu
