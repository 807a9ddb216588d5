#include "kernels/emulator/registers/schedule.h"

#include <algorithm>
#include <cmath>

#include "kernels/emulator/profile.h"
#include "kernels/emulator/registers/compiler.h"
#include "kernels/emulator/timing/ub_ports.h"

namespace tiletune::emu {
namespace {

// The manual documents the two units. The rest is as public models of the vendor's simulator have
// it.
constexpr int kArithmeticUnits = 2;
constexpr int kEntriesPerCycle = 5;
constexpr int kInFlightPerUnit = 7;
constexpr Cycles kEntryCycles = 2;       // from entering the window to the earliest start
constexpr Cycles kWriteBackCycles = 4;   // a unit holds an instruction so long after its latency
constexpr Cycles kStoreDelayCycles = 2;  // a store gets no result forwarded

// What instructions compete for. Each is handed out in shares of a cycle.
enum class Resource : std::uint8_t {
  kUnits,
  kSlowUnits,  // the parts of both that work out Exp, Ln, Sqrt and Div
  kFirstUnit,  // for what cannot issue in pairs
  kPorts,
  kStorePort,
  kNone,
};
constexpr std::size_t kResources = 6;
constexpr int kShares = 280;

struct Claim {
  Resource resource = Resource::kNone;
  int shares = 0;
};
struct Needs {
  std::array<Claim, 2> claims{};
  Cycles latency = 0;
};

Needs arithmetic_needs(RegisterCost row, const Device::Registers::Row& cost) {
  using enum RegisterCost;
  const auto interval = static_cast<int>(cost.interval) * kShares;
  // Masks are written back at once, and the vendor's softmax shows that they take no whole turn.
  if (row == kMask) {
    const auto held = static_cast<int>(cost.latency) * kShares / kInFlightPerUnit;
    return {{{{Resource::kUnits, held / kArithmeticUnits}, {}}}, cost.latency};
  }
  const auto held = static_cast<int>(cost.latency + kWriteBackCycles) * kShares / kInFlightPerUnit;
  const int issue = std::max(kShares, held) / kArithmeticUnits;
  if (row == kExp || row == kLn || row == kDiv)
    return {{{{Resource::kUnits, issue}, {Resource::kSlowUnits, interval / kArithmeticUnits}}},
            cost.latency};
  if (row == kMaskShuffle || row >= kSum)
    return {{{{Resource::kUnits, issue}, {Resource::kFirstUnit, interval}}}, cost.latency};
  return {{{{Resource::kUnits, std::max(issue, interval / kArithmeticUnits)}, {}}}, cost.latency};
}

Needs needs_of(const RegisterInstruction::Shape& shape, const Device& device) {
  if (shape.kind == RegisterInstruction::Kind::kCompute)
    return arithmetic_needs(shape.row, device.cost(shape.row, shape.is_narrow ? 2 : 4));
  const Device::Registers& unit = device.registers;
  const Claim ports{Resource::kPorts,
                    static_cast<int>(unit.port_cycles * kShares) * shape.port_turns / kUbPorts};
  if (shape.kind == RegisterInstruction::Kind::kLoad) return {{ports, {}}, unit.load_cycles};
  return {{ports, {Resource::kStorePort, kShares}}, unit.store_cycles};
}

// What is taken and given back in each cycle from the present on.
class Calendar {
 public:
  struct Day {
    EnumArray<Resource, std::int16_t, kResources> taken{};
    std::int16_t freed_places = 0;
    std::int16_t freed_registers = 0;
  };

  Day& at(Cycles cycle) {
    constexpr std::size_t kAhead = 256;
    const auto index = static_cast<std::size_t>(cycle - first_);
    if (index >= days_.size()) days_.resize(index + kAhead);
    return days_[index];
  }

  void forget_before(Cycles cycle) {
    if (2 * (cycle - first_) < std::ssize(days_)) return;
    days_.erase(days_.begin(), days_.begin() + (cycle - first_));
    first_ = cycle;
  }

  // Returns the first cycle from `ready` on that has something left of both claims. What does not
  // fit into it is taken from the next ones.
  Cycles book(const Needs& needs, Cycles ready) {
    const auto is_full = [&](const Day& day) {
      return day.taken[needs.claims[0].resource] == kShares ||
             day.taken[needs.claims[1].resource] == kShares;
    };
    while (is_full(at(ready))) ++ready;
    for (Claim claim : needs.claims) {
      for (Cycles cycle = ready; claim.shares > 0; ++cycle) {
        std::int16_t& taken = at(cycle).taken[claim.resource];
        const int part = std::min(claim.shares, kShares - taken);
        taken = static_cast<std::int16_t>(taken + part);
        claim.shares -= part;
      }
    }
    return ready;
  }

 private:
  std::vector<Day> days_;
  Cycles first_ = 0;
};

// A stretch of code in which each instruction is like the one a period before it.
struct Repeats {
  std::size_t period = 0;
  std::size_t end = 0;
};

bool repeats_earlier(const RegisterCode& code, std::size_t at, std::size_t period) {
  const RegisterInstruction& earlier = code[at - period];
  return code[at].shape == earlier.shape &&
         std::ranges::equal(code[at].sources, earlier.sources, [&](auto source, auto before) {
           return source == before || source == before + period;
         });
}

class Scheduler {
 public:
  Scheduler(const RegisterCode& code, const Device& device, Periods periods)
      : code_(code),
        device_(device),
        periods_(periods),
        last_readers_(last_readers(code)),
        values_(code.size()),
        free_places_(device.registers.window),
        free_registers_(device.registers.physical) {}

  Cycles cycles() && {
    run(1, code_.size());
    return std::llround(elapsed());
  }

 private:
  // In instructions: enough to fill the window, and then to even out its swings.
  static constexpr std::size_t kSettling = 256;
  static constexpr std::size_t kSample = 512;
  static constexpr std::size_t kLongestPeriod = 4096;

  struct Value {
    Cycles ready = 0;
    Cycles last_read = 0;
  };

  void run(std::size_t at, std::size_t end) {
    while (at < end) {
      const bool starts_loop = code_[at].shape.kind == RegisterInstruction::Kind::kLoop;
      place(at++);
      if (!starts_loop || periods_ != Periods::kSkipped) continue;
      if (const Repeats repeats = repeats_from(at, end); repeats.period != 0)
        at = skip(at, repeats);
    }
  }

  static std::size_t whole(std::size_t instructions, std::size_t period) {
    return (instructions + period - 1) / period * period;
  }

  // The first turn is left out, since its sources lie before the loop.
  [[nodiscard]] Repeats repeats_from(std::size_t first, std::size_t end) const {
    for (std::size_t period = 1; period <= kLongestPeriod; ++period) {
      if (first + std::max(kSettling + 2 * kSample, 3 * period) > end) break;
      const std::size_t least = first + whole(kSettling, period) + 2 * whole(kSample, period);
      if (least > end || !repeats_earlier(code_, least - 1, period)) continue;
      std::size_t at = first + 2 * period;
      while (at < end && repeats_earlier(code_, at, period)) ++at;
      if (at >= least) return {period, at};
    }
    return {};
  }

  // Runs the first turns, and lets the last of them stand in for the last of all.
  std::size_t skip(std::size_t first, Repeats repeats) {
    const std::size_t sample = whole(kSample, repeats.period);
    const std::size_t settled = first + whole(kSettling, repeats.period);
    run(first, settled);
    const double before = elapsed();
    const std::size_t at = settled + sample;
    run(settled, at);
    // One period stays, in which the values from before the loop are read for the last time.
    const std::size_t skipped = ((repeats.end - at) / repeats.period - 1) * repeats.period;
    skipped_cycles_ +=
        (elapsed() - before) * static_cast<double>(skipped) / static_cast<double>(sample);
    if (skipped != 0) std::copy_backward(&values_[settled], &values_[at], &values_[at + skipped]);
    return at + skipped;
  }

  // By completion, since entries run ahead of a slow chain for as long as the window takes to fill.
  [[nodiscard]] double elapsed() const {
    return static_cast<double>(std::max(now_, done_)) + skipped_cycles_;
  }

  void next_cycle() {
    const Calendar::Day& day = calendar_.at(++now_);
    free_places_ += day.freed_places;
    free_registers_ += day.freed_registers;
    entered_ = 0;
    calendar_.forget_before(now_);
  }

  void place(std::size_t at) {
    using enum RegisterInstruction::Kind;
    const RegisterInstruction::Shape& shape = code_[at].shape;
    const Cycles gap = device_.registers.barrier_cycles;
    switch (shape.kind) {
      case kLoop:
        if (shape.unroll == 0) return;
        while (now_ < next_loop_) next_cycle();
        next_loop_ = now_ + device_.registers.loop_cycles;
        return;
      case kLoadsAwaitLoads:
      case kLoadsAwaitStores:
        loads_.allowed = std::max(loads_.allowed,
                                  (shape.kind == kLoadsAwaitLoads ? loads_ : stores_).done + gap);
        return;
      case kStoresAwaitLoads:
      case kStoresAwaitStores:
        stores_.allowed = std::max(stores_.allowed,
                                   (shape.kind == kStoresAwaitLoads ? loads_ : stores_).done + gap);
        return;
      default:
        return execute(at);
    }
  }

  void execute(std::size_t at) {
    const RegisterInstruction& instruction = code_[at];
    const bool is_load = instruction.shape.kind == RegisterInstruction::Kind::kLoad;
    const bool is_store = instruction.shape.kind == RegisterInstruction::Kind::kStore;
    const int places = is_load ? 0 : 1;  // loads wait in a queue of their own
    const int registers = instruction.shape.result == RegisterFile::kVector ? 1 : 0;
    while (entered_ == kEntriesPerCycle || free_places_ < places ||
           (free_registers_ < registers && now_ < last_release_))
      next_cycle();
    ++entered_;
    free_places_ -= places;
    free_registers_ -= registers;

    Cycles ready = now_ + kEntryCycles;
    for (const auto source : instruction.sources)
      ready = std::max(ready, values_[source].ready + (is_store ? kStoreDelayCycles : 0));
    Accesses* const accesses = is_load ? &loads_ : is_store ? &stores_ : nullptr;
    if (accesses != nullptr) ready = std::max(ready, accesses->allowed);
    const Needs needs = needs_of(instruction.shape, device_);
    const Cycles start = calendar_.book(needs, ready);
    const Cycles done = start + needs.latency;
    values_[at] = {done, done};
    done_ = std::max(done_, done);
    if (accesses != nullptr) accesses->done = std::max(accesses->done, done);

    if (places != 0) ++calendar_.at(start + 1).freed_places;
    for (const auto source : instruction.sources) {
      if (source != 0) read(source, at, start);
    }
    read(at, at, start);
  }

  void read(std::size_t source, std::size_t reader, Cycles start) {
    Value& value = values_[source];
    value.last_read = std::max(value.last_read, start);
    if (last_readers_[source] != reader || code_[source].shape.result != RegisterFile::kVector)
      return;
    const Cycles release = value.last_read + kWriteBackCycles;
    ++calendar_.at(release).freed_registers;
    last_release_ = std::max(last_release_, release);
  }

  struct Accesses {
    Cycles allowed = 0;
    Cycles done = 0;
  };

  const RegisterCode& code_;
  const Device& device_;
  Periods periods_;
  std::vector<RegisterInstruction::Number> last_readers_;
  std::vector<Value> values_;
  Calendar calendar_;
  Cycles now_ = 0;  // when the next instruction can enter
  int entered_ = 0;
  std::int64_t free_places_;
  std::int64_t free_registers_;
  Cycles last_release_ = 0;  // of a register; after it, waiting would free none
  Cycles next_loop_ = 0;
  Accesses loads_, stores_;
  Cycles done_ = 0;
  double skipped_cycles_ = 0;
};

}  // namespace

Cycles scheduled_cycles(const RegisterCode& code, const Device& device, Periods periods) {
  return Scheduler(code, device, periods).cycles();
}

FunctionBounds bounds_of(const RegisterCode& code, const Device& device) {
  using enum RegisterInstruction::Kind;
  const Device::Registers& unit = device.registers;
  EnumArray<Resource, std::int64_t, kResources> shares{};
  Cycles loop_cycles = 0;
  Cycles barrier_cycles = 0;
  for (std::size_t at = 1; at < code.size(); ++at) {
    const RegisterInstruction::Shape& shape = code[at].shape;
    if (shape.kind < kLoop) {
      for (const Claim claim : needs_of(shape, device).claims)
        shares[claim.resource] += claim.shares;
    } else if (shape.kind == kLoop && shape.unroll != 0) {
      loop_cycles += unit.loop_cycles;
    } else if (shape.kind == kLoadsAwaitStores) {
      barrier_cycles += unit.store_cycles + unit.barrier_cycles + unit.load_cycles;
    }
  }
  const auto cycles = [](std::int64_t all) { return static_cast<double>(all) / kShares; };
  using enum Resource;
  return {cycles(std::max({shares[kUnits], shares[kSlowUnits], shares[kFirstUnit]})),
          cycles(std::max(shares[kPorts], shares[kStorePort])), static_cast<double>(loop_cycles),
          static_cast<double>(barrier_cycles)};
}

}  // namespace tiletune::emu
