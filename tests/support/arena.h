// For tests of library functions: tensors of exact sizes in UB, so that a step beyond one is a
// fault.
#pragma once

#include <gmock/gmock.h>

#include "kernels/ascendc/host/platform.h"
#include "tests/support/rig.h"

namespace tiletune::test {

class Arena {
 public:
  template <class T>
  AscendC::LocalTensor<T> blank(std::uint32_t size) {
    const AscendC::LocalTensor<T> tensor = ub<T>(next_, size);
    next_ += (size * sizeof(T) + 31) / 32 * 32;
    return tensor;
  }

  // Element i is value(i).
  template <class T, class Function>
  AscendC::LocalTensor<T> filled(std::uint32_t size, Function value) {
    const AscendC::LocalTensor<T> tensor = blank<T>(size);
    for (std::uint32_t i = 0; i < size; ++i) tensor.SetValue(i, static_cast<T>(value(i)));
    AscendC::PipeBarrier<PIPE_ALL>();
    return tensor;
  }

 private:
  std::uint32_t next_ = 0;
};

// Runs a kernel that must raise no fault and no warning, with no help from the compiler's
// barriers. Host functions size for its chip.
inline Cycles run_cleanly(std::string_view device, const std::function<void(Arena&)>& kernel) {
  Rig rig(device);
  rig.launch.auto_sync = false;
  const Features* const before =
      std::exchange(ascendc::host::platform.features, &rig.device.features());
  const emu::RunResult result = rig.run([&] {
    Arena arena;
    kernel(arena);
  });
  ascendc::host::platform.features = before;
  for (const emu::Fault& fault : result.faults) ADD_FAILURE() << device << ": " << to_string(fault);
  return result.slowest.cycles;
}

// Of a matrix in UB, whose element is value(row, column).
template <class T, class Function>
void expect_matrix(const AscendC::LocalTensor<T>& tensor, std::uint32_t rows, std::uint32_t columns,
                   std::uint32_t pitch, Function value) {
  AscendC::PipeBarrier<PIPE_ALL>();
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t column = 0; column < columns; ++column) {
      const double found = tensor.GetValue(row * pitch + column), wanted = value(row, column);
      if (found == wanted) continue;
      ADD_FAILURE() << "(" << row << ", " << column << ") of " << rows << " x " << columns << " is "
                    << found << ", not " << wanted;
      return;
    }
  }
}

// Whole numbers from -50 to 50, in no order.
inline int jumbled(std::uint32_t i) { return static_cast<int>(i * 37 % 101) - 50; }

inline constexpr const char* kChipsWithLibrary[] = {"ascend910b1", "ascend310p3"};

}  // namespace tiletune::test
