// The register unit as kernels see it. A kernel opens a vector function, hands it one plain record
// for each instruction, and closes it. Kernels include this, hence C++17 and no standard library.
#pragma once

#include <cstdint>

#include "kernels/emulator/registers/register.h"

namespace tiletune::emu {

class AccessUnit;      // access_isa.h
class ArithmeticUnit;  // arithmetic_isa.h

// All that decides which instructions a call issues.
struct FunctionKey {
  const void* function = nullptr;  // null: the call cannot be told from others
  const std::uint64_t* arguments = nullptr;
  int words = 0;
};

class RegisterUnit {
 public:
  // Returns false if the call was recalled: it has had its effect, and must be neither run nor
  // ended.
  virtual bool begin(const FunctionKey& key, Site site) = 0;
  virtual void end() = 0;
  // The compiler interleaves `unroll` turns at a time; 0: it leaves no loop at all.
  virtual void enter_loop(int unroll) = 0;
  [[noreturn]] virtual void refuse_outside_function(Site site) = 0;

  [[nodiscard]] AccessUnit& access() const { return *access_; }
  [[nodiscard]] ArithmeticUnit& arithmetic() const { return *arithmetic_; }

 protected:
  ~RegisterUnit() = default;
  void set_parts(AccessUnit& access, ArithmeticUnit& arithmetic) {
    access_ = &access;
    arithmetic_ = &arithmetic;
  }

 private:
  AccessUnit* access_ = nullptr;
  ArithmeticUnit* arithmetic_ = nullptr;
};

}  // namespace tiletune::emu
