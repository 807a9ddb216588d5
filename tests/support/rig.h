// Runs a few lines of Ascend C on an emulated chip.
#pragma once

#include <string>
#include <vector>

#include "kernel_operator.h"
#include "kernels/emulator/chip.h"
#include "readers/device_file.h"

namespace tiletune::test {

class Rig {
 public:
  explicit Rig(std::string_view device_name = "ascend910b1")
      : device(builtin_device(device_name)) {}

  // Zeroed. A timing run needs no storage, so there it may be huge.
  template <class T>
  AscendC::GlobalTensor<T> global(std::int64_t size, bool writable = true) {
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<T*>(allocate(size * sizeof(T), writable)));
    return tensor;
  }

  emu::RunResult run(std::function<void()> kernel);
  // "HAZARD", with " (W)" after a warning.
  std::vector<std::string> faults(std::function<void()> kernel);

  Device device;
  emu::Launch launch{.kernel = {}, .depth = emu::Depth::kValues};

 private:
  std::uint8_t* allocate(std::int64_t bytes, bool writable);

  emu::GlobalMemory memory_;
  std::vector<std::unique_ptr<emu::StoredContents>> contents_;
};

// These three work inside a kernel.
template <class T = float>
AscendC::LocalTensor<T> ub(std::uint32_t address, std::uint32_t size) {
  return {AscendC::TPosition::VECCALC, address, size};
}

// Element i is values[i % values.size()].
template <class T = float>
AscendC::LocalTensor<T> ub(std::uint32_t address, std::uint32_t size,
                           const std::vector<double>& values) {
  const auto tensor = ub<T>(address, size);
  for (std::uint32_t i = 0; i < size; ++i) tensor.SetValue(i, values[i % values.size()]);
  return tensor;
}

template <class Tensor>
std::vector<double> first(std::uint32_t count, const Tensor& tensor) {
  std::vector<double> values(count);
  for (std::uint32_t i = 0; i < count; ++i) values[i] = tensor.GetValue(i);
  return values;
}

}  // namespace tiletune::test
