#include "kernels/emulator/timing/bank_model.h"

#include <algorithm>
#include <bit>

namespace tiletune::emu {
namespace {

constexpr unsigned kGroups = 16;
constexpr unsigned kSections = 4;
constexpr unsigned kBlocksPerSection = 65536 / kBlockBytes;

unsigned block_of(const BankStream& stream, unsigned repeat, unsigned index) {
  return stream.first_block + repeat * stream.repeat_stride + index * stream.block_stride;
}

unsigned bank_of(const BankStream& stream, unsigned repeat, unsigned index) {
  const unsigned block = block_of(stream, repeat, index);
  return block / kBlocksPerSection % kSections * kGroups + block % kGroups;
}

// The banks being written in each of the next cycles.
class WriteSchedule {
 public:
  [[nodiscard]] std::uint64_t banks_at(Cycles cycle) const {
    const Slot& slot = slots_[cycle % kWindow];
    return slot.cycle == cycle ? slot.banks : 0;
  }

  void add(Cycles cycle, unsigned bank) {
    slots_[cycle % kWindow] = {cycle, banks_at(cycle) | std::uint64_t{1} << bank};
  }

  // What is written from `now` on, which is all that later repeats can tell of the past.
  using Outlook = std::array<std::uint64_t, 64>;
  [[nodiscard]] Outlook outlook(Cycles now, Cycles reach) const {
    Outlook banks{};
    for (Cycles i = 0; i < reach; ++i) banks.at(i) = banks_at(now + i);
    return banks;
  }

 private:
  struct Slot {
    Cycles cycle = -1;
    std::uint64_t banks = 0;
  };
  static constexpr std::size_t kWindow = 64;  // above the longest write delay plus 8 blocks
  std::array<Slot, kWindow> slots_{};
};

Cycles read_cycles(const BankPattern& pattern, unsigned repeat, Cycles start,
                   const WriteSchedule& writes) {
  std::array<std::uint8_t, std::size_t{3} * kBlocksPerRepeat> pending{};
  std::size_t count = 0;
  for (const BankStream& source : pattern.reads) {
    for (unsigned i = 0; i < source.blocks; ++i) {
      pending[count++] = static_cast<std::uint8_t>(bank_of(source, repeat, i));
    }
  }
  Cycles cycles = 0;
  do {
    const std::uint64_t being_written = writes.banks_at(start + cycles++);
    unsigned groups_read = 0;
    std::size_t waiting = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const unsigned group = 1U << pending[i] % kGroups;
      if ((groups_read & group) != 0 || (being_written >> pending[i] & 1) != 0) {
        pending[waiting++] = pending[i];
      } else {
        groups_read |= group;
      }
    }
    count = waiting;
  } while (count != 0);
  return cycles;
}

// In repeats: after so many, every operand is back in its first group.
unsigned period_of(const BankPattern& pattern) {
  unsigned strides = kGroups | pattern.write.repeat_stride;
  for (const BankStream& source : pattern.reads) strides |= source.repeat_stride;
  return kGroups >> std::countr_zero(strides);
}

// How many repeats from `first` on keep every block in the section where it was.
unsigned repeats_in_same_sections(const BankPattern& pattern, unsigned first) {
  unsigned repeats = pattern.repeats - first;
  for (const BankStream& stream :
       {pattern.write, pattern.reads[0], pattern.reads[1], pattern.reads[2]}) {
    for (unsigned i = 0; i < stream.blocks && stream.repeat_stride != 0; ++i) {
      const unsigned room = kBlocksPerSection - 1 - block_of(stream, first, i) % kBlocksPerSection;
      repeats = std::min<unsigned>(repeats, room / stream.repeat_stride + 1);
    }
  }
  return repeats;
}

// Only the group and the section of a block matter, so an operand that stays inside one section
// can be moved to that section's start. Many more patterns then look alike.
std::uint64_t moved_to_section_start(BankStream stream, unsigned repeats) {
  const auto bits = std::bit_cast<std::uint64_t>(stream);
  const std::uint64_t last = stream.first_block +
                             std::uint64_t{repeats - 1} * stream.repeat_stride +
                             std::uint64_t{stream.blocks - 1U} * stream.block_stride;
  const bool one_section = (last ^ stream.first_block) < kBlocksPerSection;
  return one_section ? bits & ~std::uint64_t{kBlocksPerSection - kGroups} : bits;
}

}  // namespace

// Between two changes of section the pattern has a period. Once the writes under way repeat with it
// too, whole periods are skipped; the simulated clock then lags, which the schedule cannot tell.
Cycles simulate_banks(const BankPattern& pattern, Periods periods) {
  const unsigned period = period_of(pattern);
  WriteSchedule writes;
  WriteSchedule::Outlook before{};
  Cycles now = 0;
  Cycles period_start = 0;
  Cycles skipped = 0;
  for (unsigned repeat = 0; repeat < pattern.repeats; ++repeat) {
    if (periods == Periods::kSkipped && repeat % period == 0) {
      const auto outlook = writes.outlook(now, pattern.write_delay_cycles + kBlocksPerRepeat);
      if (repeat != 0 && outlook == before) {
        const unsigned alike = repeats_in_same_sections(pattern, repeat - period) / period;
        const unsigned more = std::max(alike, 1U) - 1;
        skipped += more * (now - period_start);
        repeat += more * period;
        if (repeat == pattern.repeats) break;
      }
      before = outlook;
      period_start = now;
    }
    const Cycles reading = read_cycles(pattern, repeat, now, writes);
    std::array<std::uint8_t, kGroups> blocks_in_group{};
    Cycles writing = 0;
    for (unsigned i = 0; i < pattern.write.blocks; ++i) {
      const unsigned bank = bank_of(pattern.write, repeat, i);
      const Cycles turn = blocks_in_group[bank % kGroups]++;
      writes.add(now + reading - 1 + pattern.write_delay_cycles + turn, bank);
      writing = std::max(writing, turn + 1);
    }
    const Cycles base = pattern.base_cycles;
    now +=
        std::max(pattern.reads_multiply != 0 ? reading * base : std::max(reading, base), writing);
  }
  return now + skipped;
}

Cycles BankModel::cycles(const BankPattern& pattern) {
  const auto word = [&](BankStream stream) {
    return stream.blocks == 0 ? 0 : moved_to_section_start(stream, pattern.repeats);
  };
  const Key key{word(pattern.write), word(pattern.reads[0]), word(pattern.reads[1]),
                word(pattern.reads[2]),
                std::uint64_t{pattern.repeats} << 32 | pattern.base_cycles << 16 |
                    pattern.reads_multiply << 8 | pattern.write_delay_cycles};
  const std::uint64_t hash =
      (key[0] ^ std::rotl(key[1], 5) ^ std::rotl(key[2], 10) ^ key[3] * 3 ^ std::rotl(key[4], 22)) *
      0x9e3779b97f4a7c15;
  Entry& entry = entries_[hash >> (64 - kEntriesLog2)];
  const Key& held = entry.key;
  if (((held[0] ^ key[0]) | (held[1] ^ key[1]) | (held[2] ^ key[2]) | (held[3] ^ key[3]) |
       (held[4] ^ key[4])) != 0) {
    entry = {key, simulate_banks(pattern, Periods::kSkipped)};
  }
  return entry.cycles;
}

}  // namespace tiletune::emu
