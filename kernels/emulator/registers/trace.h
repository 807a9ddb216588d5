// The instructions of one vector function, as far as its time depends on them.
//
// Call begin(), then tell it each instruction in the order of the program, and take the time with
// finish(). An instruction's sources are the versions of all the registers that it reads, masks
// included, and a destination too if its old lanes are kept. A version that was never written, or
// was written by another function, is no source. An instruction with two results is told twice.
#pragma once

#include <initializer_list>

#include "kernels/emulator/registers/instruction.h"
#include "kernels/emulator/registers/register.h"
#include "kernels/emulator/timing/steps.h"

namespace tiletune::emu {

// The bytes of UB that a load or store moves.
struct UbPattern {
  enum class Form : std::uint8_t {
    kRun,        // consecutive bytes, aligned or not; also a broadcast, a mask, or a packed half
    kSlowRun,    // the loads that cannot pair: two registers at once, or every other element
    kBlocks,     // eight blocks, `block_stride` apart
    kScattered,  // by a register of indices, for lanes or for blocks
  };

  Form form = Form::kRun;
  std::int64_t address = 0;
  std::int64_t bytes = kRepeatBytes;  // of a run
  std::int64_t block_stride = 1;
};

class FunctionTrace {
 public:
  using Sources = std::initializer_list<Version>;

  // `function` goes into the versions that it returns, and is not 0. If its time is known, its
  // instructions are only numbered.
  void begin(std::uint32_t function, bool is_time_known = false);

  // `lane_bytes` is that of the widest operand.
  Version issue(RegisterCost row, int lane_bytes, Sources sources,
                RegisterFile result = RegisterFile::kVector);
  // A call that the vendor's headers make of several instructions, each needing the last.
  Version issue_chain(RegisterCost row, int instructions, int lane_bytes, Sources sources);
  // A load of two registers is told once, and both get its version.
  Version load(const UbPattern& from, Sources sources = {},
               RegisterFile result = RegisterFile::kVector);
  void store(const UbPattern& to, Sources sources);
  // LocalMemBar: later accesses of the second kind wait for earlier ones of the first.
  void barrier(Access earlier, Access later);

  // Before a loop. The compiler interleaves `unroll` turns at a time; 0: it leaves no loop at all.
  void enter_loop(int unroll);

  // The whole function as one instruction of the vector pipe. Equal traces are timed once.
  [[nodiscard]] step::Vector finish(const Device& device) const;

 private:
  Version append(RegisterInstruction::Shape shape, Sources sources) {
    if (!is_time_known_) record(shape, sources);
    return {function_, ++instructions_};
  }
  void record(RegisterInstruction::Shape shape, Sources sources);

  std::uint32_t function_ = 0;
  std::uint32_t instructions_ = 0;
  bool is_time_known_ = false;
  RegisterCode code_;
  std::uint64_t hash_ = 0;
};

}  // namespace tiletune::emu
