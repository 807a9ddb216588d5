// What one call tells the trace and the liveness of its vector function.
//
// Name its sources with read(), add with then() the instructions that the vendor's headers make of
// it, each of which needs the one before, and give the result its version with finish().
#pragma once

#include <array>

#include "kernels/emulator/registers/arithmetic/packed.h"
#include "kernels/emulator/registers/function.h"

namespace tiletune::emu::arithmetic {

class Issue {
 public:
  // `lane_bytes` is that of the widest operand, within one register.
  Issue(VectorFunction& function, const RegisterCall& call, int lane_bytes)
      : function_(function), label_{call.name, call.site}, lane_bytes_(lane_bytes) {}

  // The mask that says which lanes of `stride` bytes the call works on; null for all. It comes
  // before the vectors, and its reach is returned.
  int govern(const MaskRegister* mask, int stride, Flow how = Flow::kLanewise);
  // The leading bytes in which every lane is surely on.
  [[nodiscard]] int solid_bytes() const;

  // Both do nothing for an operand that is absent.
  void read(const TypedVector& source, Flow how, int bytes) {
    if (source.registers == nullptr) return;
    note(function_.read(source.registers[0], label_), how, bytes);
    if (source.is_pair) note(function_.read(source.registers[1], label_), how, bytes);
  }
  void read(const MaskRegister* source, Flow how, int bytes);
  void read_merged(const TypedVector& dst);

  Issue& then(RegisterCost row, int instructions = 1, RegisterFile result = RegisterFile::kVector);
  // One register of 64-bit lanes is split into a pair to be worked on, and joined again.
  Issue& then_split(const TypedVector& source);
  Issue& then_join(const TypedVector& dst);

  // Afterwards a second result may be issued from the same sources.
  Version finish();
  Version finish(const TypedVector& dst) {
    const Version result = finish();
    dst.registers[0].version = dst.registers[dst.is_pair ? 1 : 0].version = result;
    return result;
  }

 private:
  struct Source {
    std::uint32_t function;
    std::uint32_t instruction;
    Flow how;
    int bytes;
  };
  static constexpr int kMostRegisters = 7;  // three pairs and a mask

  void note(Version version, Flow how, int bytes) {
    // Where the mask has gaps, nothing says that a lane of an unwritten register is ever used.
    if (!version.is_written() && solid_bytes() < reach_bytes_) {
      how = Flow::kShuffled;
      bytes = kVectorBytes;
    }
    sources_[count_++] = {version.function, version.instruction, how, bytes};
  }
  [[nodiscard]] Version source(int index) const {
    return index < count_ ? Version{sources_[index].function, sources_[index].instruction}
                          : Version{};
  }

  VectorFunction& function_;
  Label label_;
  int lane_bytes_;
  const MaskRegister* mask_ = nullptr;
  int stride_ = 1;
  int reach_bytes_ = kVectorBytes;
  std::array<Source, kMostRegisters> sources_;  // left unset, as this is made for each instruction
  int count_ = 0;
  Version last_;
};

}  // namespace tiletune::emu::arithmetic
