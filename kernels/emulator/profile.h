// What a run says about one core, and the hook for views that want every instruction.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "kernels/emulator/terms.h"
#include "planner/device/device.h"

namespace tiletune::emu {

enum class Depth : std::uint8_t {
  kTiming,  // decodes, checks and advances the clocks; touches no tensor data
  kValues,  // also computes
};

// An array with one slot for each value of an enum.
template <class Enum, class T, std::size_t kSize>
struct EnumArray : std::array<T, kSize> {
  T& operator[](Enum key) { return this->data()[static_cast<std::size_t>(key)]; }
  const T& operator[](Enum key) const { return this->data()[static_cast<std::size_t>(key)]; }
};

template <class T>
using PerPipe = EnumArray<Pipe, T, kPipeCount>;
inline constexpr std::array kPipes{Pipe::kScalar, Pipe::kVector, Pipe::kLoad, Pipe::kStore};

// Why the vector pipe did no useful work. With that work, the causes add up to the core's cycles.
enum class StallCause : std::uint8_t {
  kBankConflict,
  kBarrier,
  kScalarWait,
  kTransferLatency,
  kBandwidth,
  kOtherCores,
};
inline constexpr std::array kStallCauses{StallCause::kBankConflict, StallCause::kBarrier,
                                         StallCause::kScalarWait,   StallCause::kTransferLatency,
                                         StallCause::kBandwidth,    StallCause::kOtherCores};

// What the time of a vector function goes to, on a chip with vector registers.
enum class FunctionCause : std::uint8_t {
  kIssue,    // the arithmetic, if nothing held it up
  kAccess,   // loads and stores that take longer than that, and LocalMemBar
  kLatency,  // waiting for operands
  kLoops,
  kSpills,
  kStart,
};
inline constexpr std::array kFunctionCauses{FunctionCause::kIssue,   FunctionCause::kAccess,
                                            FunctionCause::kLatency, FunctionCause::kLoops,
                                            FunctionCause::kSpills,  FunctionCause::kStart};
template <class T>
using PerFunctionCause = EnumArray<FunctionCause, T, kFunctionCauses.size()>;

struct InstructionCounts {
  std::int64_t vector = 0;
  std::int64_t transfers = 0;
  std::int64_t vector_barriers = 0;
  std::int64_t other_syncs = 0;
  std::int64_t scalar_reads = 0;
  std::int64_t scalar_writes = 0;
  std::int64_t cross_core = 0;  // of the above: SyncAll and atomic stores

  [[nodiscard]] std::int64_t total() const {
    return vector + transfers + vector_barriers + other_syncs + scalar_reads + scalar_writes;
  }
};

struct CoreProfile {
  Cycles cycles = 0;
  PerPipe<Cycles> busy_cycles{};  // as the profiler counts: waiting for memory is being busy
  EnumArray<StallCause, Cycles, kStallCauses.size()> stall_cycles{};
  PerFunctionCause<Cycles> function_cycles{};  // part of the vector pipe's work
  InstructionCounts counts;

  void last_at_least(Cycles least, StallCause cause) {
    stall_cycles[cause] += std::max<Cycles>(0, least - cycles);
    cycles = std::max(cycles, least);
  }
};

struct Slice {
  std::int64_t core;
  Pipe pipe;
  const char* name;
  Cycles start;
  Cycles end;  // results are usable; the next instruction may have started earlier
  Site site;
  bool waits;  // the scalar pipe stands still
};

class Observer {
 public:
  virtual ~Observer() = default;
  // What was seen so far does not count: the launch is being repeated, or its profile starts now.
  virtual void on_restart() = 0;
  virtual void on_slice(const Slice& slice) = 0;
};

// What one InitBuffer or Alloc took.
struct Placement {
  std::int64_t address;
  std::int64_t buffer_bytes;
  std::int64_t buffers;
  Site site;
};

std::int64_t used_bytes(const std::vector<Placement>& placements);

}  // namespace tiletune::emu
