// All that a kernel does, as far as its time depends on it.
//
// A core decodes and checks each call, and tells its clock of the steps that the call comes to.
// Steps hold no operands and no costs from the device file, but for a vector instruction's body.
// So a journal of them can be timed again, with other constants and without the kernel.
#pragma once

#include <variant>
#include <vector>

#include "base/arithmetic.h"
#include "kernels/emulator/profile.h"

namespace tiletune::emu {

// Bursts as the memory system sees them.
struct GmBursts {
  std::int64_t address;
  std::int64_t count;
  std::int64_t bytes;
  std::int64_t pitch_bytes;

  [[nodiscard]] Range burst(std::int64_t index) const {
    return {address + index * pitch_bytes, address + index * pitch_bytes + bytes};
  }
  [[nodiscard]] Range hull() const { return {address, burst(count - 1).end}; }
  [[nodiscard]] bool is_one_run() const { return pitch_bytes == bytes; }
  [[nodiscard]] GmBursts merged() const {
    return is_one_run() ? GmBursts{address, 1, count * bytes, count * bytes} : *this;
  }
};

namespace step {

// The scalar pipe's part in a call.
enum class Scalar : std::uint8_t {
  kCall,
  kCountedCall,  // of the form that takes a count of elements
  kSync,         // a flag, a barrier, or a write to a mode register
  kOpenPipe,
  kInitBuffer,
  kQueue,
  kDeepQueue,  // of a queue that holds several tensors at a time
  kRead,
  kWrite,
  kSqrt,
  kFlush,
};

// The kernel's own, between its calls.
struct Arithmetic {
  std::int64_t operations = 0;
  std::int64_t divisions = 0;
  std::int64_t blocks = 0;
};

struct Vector {
  CostClass cost{};
  bool is_narrow = false;
  int follows = 0;  // it touches the result of the instruction so many before it; 0: of none
  Cycles body_cycles = 0;
  Cycles conflict_cycles = 0;        // included in the body
  bool is_function = false;          // on registers; it has no row of costs
  PerFunctionCause<float> shares{};  // of a function's body
};

// Tensors count in the order of the kernel's arguments.
struct Load {
  std::size_t tensor;
  GmBursts bursts;
  bool bypasses_l2;
  std::int64_t pieces = 0;  // into which a load of several dimensions cuts the bursts
};
struct Store {
  std::size_t tensor;
  GmBursts bursts;
  bool is_atomic;
};
// The scalar pipe needs a byte of global memory.
struct Fetch {
  std::size_t tensor;
  std::int64_t address;
  bool bypasses_cache;
};

struct Set {
  Event event;
  int id;
};
struct Wait {
  Event event;
  int id;
};
// A set and its wait that need no id: what the compiler inserts, and what library calls do.
struct Order {
  Event event;
};
struct Drain {
  Pipe pipe;  // kScalar: all pipes
};
// SyncAll or IBWait, when all the others have arrived.
struct Meet {};

}  // namespace step

using Step = std::variant<step::Scalar, step::Arithmetic, step::Vector, step::Load, step::Store,
                          step::Fetch, step::Set, step::Wait, step::Order, step::Drain, step::Meet>;

// What one core did.
struct Journal {
  std::int64_t core = 0;
  bool is_framework = false;
  std::vector<Range> tensors{};
  std::vector<Step> steps{};
};

}  // namespace tiletune::emu
