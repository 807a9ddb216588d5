// Runs a few lines of register code on an Ascend 950.
#pragma once

#include <vector>

#include "kernels/ascendc/reg/reg.h"
#include "tests/support/rig.h"

namespace tiletune::test {

class RegisterRig : public Rig {
 public:
  RegisterRig() : Rig("ascend950pr") {}

  // Of a kernel that is one vector function.
  std::vector<std::string> function_faults(const std::function<void()>& body) {
    return faults([&] {
      __VEC_SCOPE__ { body(); }
    });
  }
};

// These work inside a kernel, and the last two outside its vector functions.
template <class T = float>
T* ub_pointer(std::uint32_t address) {
  return reinterpret_cast<T*>(emu::running_core.ub_window + address);
}

// The bits of each value, as they are.
template <class T>
T* fill_ub(std::uint32_t address, const std::vector<T>& values) {
  const auto tensor = ub<T>(address, values.size());
  for (std::uint32_t i = 0; i < values.size(); ++i) tensor.SetValue(i, values[i]);
  return ub_pointer<T>(address);
}

template <class T>
std::vector<T> read_ub(std::uint32_t address, std::uint32_t count) {
  const auto tensor = ub<T>(address, count);
  std::vector<T> values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = tensor.GetValue(i);
  return values;
}

}  // namespace tiletune::test
