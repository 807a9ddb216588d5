// The instructions of one vector function, as far as its time depends on them.
//
// Call begin(), then tell it each instruction in the order of the program, and take the time with
// finish(). An instruction's sources are the versions of all the registers that it reads, masks
// included, and a destination too if its old lanes are kept. A version that was never written, or
// was written by another function, is no source. An instruction with two results is told twice.
//
// Loops need no marks: they are found in the trace, as runs of instructions that repeat. So two
// kernels that issue the same instructions take the same time, however they are written.
#pragma once

#include <initializer_list>
#include <vector>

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

  // `function` goes into the versions that it returns, and is not 0.
  void begin(std::uint32_t function);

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

  // Around each turn of a loop under `#pragma unroll`, whose turns the compiler interleaves.
  // A factor of 0 stands for all of them.
  void begin_unrolled_turn(int factor);
  void end_unrolled_turn();

  // The whole function as one instruction of the vector pipe. Equal traces are timed once.
  step::Vector finish(const Device& device);

 private:
  Version append(RegisterInstruction instruction, Sources sources);

  std::uint32_t function_ = 0;
  std::vector<RegisterInstruction> instructions_;
  std::vector<UnrolledTurn> unrolled_turns_;
  std::vector<std::size_t> open_turns_;
};

}  // namespace tiletune::emu
