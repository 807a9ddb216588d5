#include "kernels/emulator/registers/trace.h"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "kernels/emulator/registers/function_time.h"
#include "kernels/emulator/timing/ub_ports.h"

namespace tiletune::emu {
namespace {

std::uint16_t turns_of(const UbPattern& pattern, Access access) {
  const std::int64_t vectors = std::max<std::int64_t>(1, ceil_div(pattern.bytes, kRepeatBytes));
  switch (pattern.form) {
    case UbPattern::Form::kRun:
      return static_cast<std::uint16_t>(vectors);
    case UbPattern::Form::kSlowRun:
      return kUbPorts;
    case UbPattern::Form::kBlocks:
      return static_cast<std::uint16_t>(strided_port_turns(pattern.block_stride, access));
    case UbPattern::Form::kScattered:
      break;
  }
  return kScatteredPortTurns;
}

// Tiles, cores and candidates run the same few functions, at other addresses.
class TimedFunctions {
 public:
  const step::Vector& time_of(const RegisterCode& code, std::uint64_t hash, const Device& device) {
    constexpr std::size_t kMostKept = 1 << 14;
    if (times_.size() > kMostKept || generation_ != device.generation ||
        unit_ != device.registers) {
      times_.clear();
      generation_ = device.generation;
      unit_ = device.registers;
    }
    const auto known = times_.find(hash);
    if (known != times_.end()) return known->second;
    return times_[hash] = time_function(code, device);
  }

 private:
  Generation generation_{};
  Device::Registers unit_;
  std::unordered_map<std::uint64_t, step::Vector> times_;
};

}  // namespace

void FunctionTrace::begin(std::uint32_t function, bool is_time_known) {
  instructions_ = 0;
  is_time_known_ = is_time_known;
  function_ = function;
  code_.assign(1, {});
  hash_ = 0;
}

void FunctionTrace::record(RegisterInstruction::Shape shape, Sources sources) {
  RegisterInstruction& instruction = code_.emplace_back();
  instruction.shape = shape;
  RegisterInstruction::Sources& numbers = instruction.sources;
  std::size_t count = 0;
  auto word = std::bit_cast<std::uint64_t>(shape);
  for (const Version source : sources) {
    const std::uint32_t number = source.instruction;
    if (source.function != function_ || count == numbers.size() || number == numbers[0] ||
        number == numbers[1] || number == numbers[2])
      continue;
    numbers[count++] = number;
    word = word * 0xff51afd7ed558ccd + number;
  }
  hash_ = (std::rotl(hash_, 29) ^ word ^ 1) * 0x9e3779b97f4a7c15;
}

Version FunctionTrace::issue(RegisterCost row, int lane_bytes, Sources sources,
                             RegisterFile result) {
  return append({.result = result, .row = row, .is_narrow = lane_bytes <= 2}, sources);
}

Version FunctionTrace::issue_chain(RegisterCost row, int instructions, int lane_bytes,
                                   Sources sources) {
  Version last = issue(row, lane_bytes, sources);
  for (int i = 1; i < instructions; ++i) last = issue(row, lane_bytes, {last});
  return last;
}

Version FunctionTrace::load(const UbPattern& from, Sources sources, RegisterFile result) {
  return append({.kind = RegisterInstruction::Kind::kLoad,
                 .result = result,
                 .port_turns = turns_of(from, Access::kRead)},
                sources);
}

void FunctionTrace::store(const UbPattern& to, Sources sources) {
  append({.kind = RegisterInstruction::Kind::kStore, .port_turns = turns_of(to, Access::kWrite)},
         sources);
}

void FunctionTrace::barrier(Access earlier, Access later) {
  using enum RegisterInstruction::Kind;
  const bool after_loads = earlier == Access::kRead;
  if (later == Access::kRead) {
    append({.kind = after_loads ? kLoadsAwaitLoads : kLoadsAwaitStores}, {});
  } else {
    append({.kind = after_loads ? kStoresAwaitLoads : kStoresAwaitStores}, {});
  }
}

void FunctionTrace::enter_loop(int unroll) {
  append({.kind = RegisterInstruction::Kind::kLoop,
          .unroll = static_cast<std::uint16_t>(std::clamp(unroll, 0, UINT16_MAX))},
         {});
}

step::Vector FunctionTrace::finish(const Device& device) const {
  thread_local TimedFunctions timed;
  return timed.time_of(code_, hash_, device);
}

}  // namespace tiletune::emu
