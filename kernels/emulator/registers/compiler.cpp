#include "kernels/emulator/registers/compiler.h"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tiletune::emu {
namespace {

using InstructionNumber = RegisterInstruction::Number;
using InstructionKind = RegisterInstruction::Kind;

// How many results of each RegisterFile can be held.
std::array<std::size_t, 3> capacities_of(const Features& features) {
  return {static_cast<std::size_t>(features.vector_registers),
          static_cast<std::size_t>(features.mask_registers), SIZE_MAX};
}

std::size_t file_of(const RegisterInstruction& instruction) {
  return static_cast<std::size_t>(instruction.shape.result);
}

struct LoopTurns {
  std::size_t first = 0;
  std::size_t length = 0;  // of one, in instructions
  std::size_t count = 0;
};

// Only a loop's start is marked. Its turns are the shortest stretch whose repeats fill most of the
// way to the next loop or barrier.
LoopTurns turns_from(const RegisterCode& code, std::size_t first) {
  constexpr std::size_t kLongest = 512;
  std::size_t end = first;
  while (end < code.size() && code[end].shape.kind < InstructionKind::kLoop) ++end;
  for (std::size_t length = 1; length <= std::min(kLongest, (end - first) / 2); ++length) {
    std::size_t at = first + length;
    while (at < end && code[at].shape == code[at - length].shape) ++at;
    const std::size_t count = (at - first) / length;
    if (count > 1 && 3 * count * length > 2 * (end - first)) return {first, length, count};
  }
  return {};
}

// No instruction may come to stand before one of its sources.
bool can_interleave(const RegisterCode& code, const LoopTurns& group) {
  for (std::size_t i = 0; i < group.count * group.length; ++i) {
    for (const InstructionNumber source : code[group.first + i].sources) {
      if (source >= group.first && (source - group.first) % group.length > i % group.length)
        return false;
    }
  }
  return true;
}

// Evicts the value that is needed last, which is the best that a compiler can do.
class Spiller {
 public:
  Spiller(const RegisterCode& code, const Features& features)
      : code_(code),
        capacities_(capacities_of(features)),
        values_(code.size()),
        later_readers_(code.size()) {
    for (auto at = static_cast<InstructionNumber>(code.size() - 1); at > 0; --at) {
      for (std::size_t i = 0; i < code[at].sources.size(); ++i)
        later_readers_[at][i] = std::exchange(values_[code[at].sources[i]].next_reader, at);
    }
  }

  RegisterCode spilled() && {
    for (InstructionNumber at = 1; at < code_.size(); ++at) translate(at);
    return std::move(result_);
  }

 private:
  struct Value {
    InstructionNumber next_reader = 0;  // 0: none
    InstructionNumber held_by = 0;      // in the result; 0: it is in no register
    InstructionNumber stored_by = 0;
  };

  void translate(InstructionNumber at) {
    RegisterInstruction instruction = code_[at];
    for (InstructionNumber& source : instruction.sources) {
      if (source == 0) break;
      if (values_[source].held_by == 0) reload(source);
      source = values_[source].held_by;
    }
    for (std::size_t i = 0; i < instruction.sources.size() && code_[at].sources[i] != 0; ++i) {
      const InstructionNumber source = code_[at].sources[i];
      values_[source].next_reader = later_readers_[at][i];
      if (later_readers_[at][i] == 0) std::erase(held_[file_of(code_[source])], source);
    }
    if (values_[at].next_reader != 0) make_room_for(at);
    values_[at].held_by = emit(instruction);
  }

  void reload(InstructionNumber value) {
    make_room_for(value);
    if (values_[value].stored_by > last_barrier_)
      last_barrier_ = emit({{.kind = InstructionKind::kLoadsAwaitStores}});
    values_[value].held_by = emit(
        {{.kind = InstructionKind::kLoad, .result = code_[value].shape.result, .port_turns = 1}});
  }

  void make_room_for(InstructionNumber value) {
    const std::size_t file = file_of(code_[value]);
    if (code_[value].shape.result == RegisterFile::kOther) return;
    std::vector<InstructionNumber>& held = held_[file];
    if (held.size() < capacities_[file]) return held.push_back(value);
    const auto place = std::ranges::max_element(
        held, {}, [&](InstructionNumber one) { return values_[one].next_reader; });
    Value& evicted = values_[std::exchange(*place, value)];
    if (evicted.stored_by == 0)
      evicted.stored_by =
          emit({{.kind = InstructionKind::kStore, .port_turns = 1}, {evicted.held_by}});
    evicted.held_by = 0;
  }

  InstructionNumber emit(const RegisterInstruction& instruction) {
    result_.push_back(instruction);
    return static_cast<InstructionNumber>(result_.size() - 1);
  }

  const RegisterCode& code_;
  std::array<std::size_t, 3> capacities_;
  std::vector<Value> values_;
  std::vector<RegisterInstruction::Sources> later_readers_;  // of each source of each instruction
  std::array<std::vector<InstructionNumber>, 3> held_;
  RegisterCode result_ = RegisterCode(1);
  InstructionNumber last_barrier_ = 0;
};

}  // namespace

std::vector<InstructionNumber> last_readers(const RegisterCode& code) {
  std::vector<InstructionNumber> last(code.size());
  for (InstructionNumber at = 1; at < code.size(); ++at) {
    last[at] = at;
    for (const InstructionNumber source : code[at].sources) last[source] = at;
  }
  last[0] = 0;
  return last;
}

bool fits_registers(const RegisterCode& code, const Features& features) {
  const std::vector<InstructionNumber> last = last_readers(code);
  const auto capacities = capacities_of(features);
  std::array<std::size_t, 3> live{};
  for (InstructionNumber at = 1; at < code.size(); ++at) {
    for (const InstructionNumber source : code[at].sources) {
      if (last[source] == at) --live[file_of(code[source])];
    }
    const std::size_t file = file_of(code[at]);
    if (last[at] != at && ++live[file] > capacities[file]) return false;
  }
  return true;
}

std::optional<RegisterCode> with_turns_interleaved(const RegisterCode& code) {
  constexpr std::size_t kWidest = 8;  // more could hide no more latency
  std::vector<InstructionNumber> places;
  for (std::size_t at = 1; at < code.size(); ++at) {
    const RegisterInstruction::Shape& shape = code[at].shape;
    if (shape.kind != InstructionKind::kLoop || shape.unroll == 1) continue;
    if (places.empty()) {
      places.resize(code.size());
      std::iota(places.begin(), places.end(), 0);
    }
    const std::size_t width =
        shape.unroll == 0 ? kWidest : std::min<std::size_t>(shape.unroll, kWidest);
    const LoopTurns turns = turns_from(code, at + 1);
    for (std::size_t done = 0; done < turns.count; done += width) {
      const LoopTurns group{turns.first + done * turns.length, turns.length,
                            std::min(width, turns.count - done)};
      if (!can_interleave(code, group)) break;
      for (std::size_t i = 0; i < group.count * group.length; ++i) {
        places[group.first + i] = static_cast<InstructionNumber>(
            group.first + i % group.length * group.count + i / group.length);
      }
    }
  }
  if (places.empty()) return std::nullopt;
  RegisterCode result(code.size());
  for (std::size_t at = 1; at < code.size(); ++at) {
    RegisterInstruction& moved = result[places[at]] = code[at];
    for (InstructionNumber& source : moved.sources) source = places[source];
  }
  return result;
}

RegisterCode with_spills(const RegisterCode& code, const Features& features) {
  return Spiller(code, features).spilled();
}

}  // namespace tiletune::emu
