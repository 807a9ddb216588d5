// Everything that one core's instructions read and change. A worker resets and reuses it.
#pragma once

#include <array>
#include <vector>

#include "base/stopping.h"
#include "kernels/emulator/checks/memory_flags.h"
#include "kernels/emulator/checks/races.h"
#include "kernels/emulator/checks/scalar_caches.h"
#include "kernels/emulator/core/mutexes.h"
#include "kernels/emulator/core/queues.h"
#include "kernels/emulator/extended_isa.h"
#include "kernels/emulator/memory/global_memory.h"
#include "kernels/emulator/memory/unified_buffer.h"
#include "kernels/emulator/timing/bank_model.h"
#include "kernels/emulator/timing/clock.h"
#include "kernels/emulator/vector/mask.h"
#include "kernels/emulator/vector/vector_step.h"
#include "planner/search/candidate.h"

namespace tiletune::emu {

class Registers;

// What the chip tells a core before it starts.
struct CoreSetup : ClockSetup {
  const GlobalMemory* memory = nullptr;
  FaultLog* faults = nullptr;
  BankModel* banks = nullptr;
  StepMemo* steps = nullptr;
  RaceTracker* races = nullptr;  // null when only some of the cores run

  Depth depth = Depth::kTiming;

  const Probe* probe = nullptr;
  std::byte garbage = kPoison;
  Purpose purpose = Purpose::kProof;
  std::uint64_t jitter_seed = 0;

  std::int64_t cores = 1;  // of the launch
  bool is_users = false;
  bool auto_sync = true;
  std::span<std::byte> ub_memory{};
  ScalarCaches* caches = nullptr;
  MemoryFlags* memory_flags = nullptr;
  Registers* registers = nullptr;
};

struct CoreState : CoreSetup {
  struct UnfinishedWrite {
    Span span;
    Cells cells;
    std::int64_t step;  // of the vector pipe
  };

  CoreClock clock;
  HazardTracker hazards;
  Flags flags{clock, hazards};
  Queues queues{flags};
  Mutexes mutexes{clock, hazards};
  MaskState mask;

  UnifiedBuffer ub;
  VectorStep step;  // the one being decoded

  std::vector<UnfinishedWrite> unfinished_writes;  // of the vector pipe
  IntervalMap<bool> destroyed;                     // bytes of the scratch area
  CachedLines scalar_cache;
  std::vector<std::byte> reduction_source;  // both kept to spare an allocation for each call
  std::vector<float> reduction_values;
  std::array<std::byte, 16> compare_register{};
  float dequant_scale = 1;
  std::optional<Quantiser> quantiser;
  std::array<std::uint64_t, 3> result_registers{};
  float last_sum = 0;               // of the count form of ReduceSum
  std::int64_t squeezed_bytes = 0;  // the register AR
  std::optional<std::uint64_t> pad_bits;
  Atomic atomic = Atomic::kNone;
  DType atomic_type = DType::kF32;
  bool saturation = false;  // of 16-bit floats

  // The other bits of the control register, and loop mode. See ControlBit.
  struct ExtendedModes {
    bool fp8_keeps_nan = false;
    bool integers_saturate = false;
    bool casts_wrap = false;
    bool overrides_traits = true;
    PerPipe<CopyLoops> loops{};
    Site loops_site{};
  } modes;

  std::uint64_t& result(ResultRegister which) {
    return result_registers[static_cast<std::size_t>(which)];
  }
  [[nodiscard]] bool computes() const { return depth == Depth::kValues; }
  [[nodiscard]] const Features& features() const { return device->features(); }

  [[nodiscard]] std::size_t number_of(const Allocation& tensor) const {
    return &tensor - memory->allocations().data();
  }
};

}  // namespace tiletune::emu
