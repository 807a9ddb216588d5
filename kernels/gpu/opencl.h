// Real OpenCL devices.
#pragma once

#include <cstddef>
#include <memory>

#include "kernels/gpu/copy.h"

namespace tiletune::gpu {

struct Present {
  std::string name;
  std::string platform;
  std::int64_t compute_units;
  std::int64_t clock_mhz;
  std::int64_t max_work_group;
  std::int64_t line_bytes;
  std::int64_t cache_bytes;
};

// GPUs first. Empty if no driver is installed.
std::vector<Present> opencl_devices();

struct Measurement {
  std::vector<double> times_us;  // sorted
  std::string failure;           // a wrong result, or the driver's complaint

  [[nodiscard]] double median_us() const { return times_us[times_us.size() / 2]; }
};

// One problem's buffers on one device, with the output that the reference expects.
class Bench {
 public:
  // Throws InputError if the device cannot hold them.
  Bench(std::size_t device, const Copy& copy, bool hard_data);
  ~Bench();

  // Checks the output of a first run, warms up, and times some more by the device's own clock.
  Measurement measure(const Tiling& tiling, int runs);
  // The driver's own copy of as many bytes as the problem moves.
  Measurement measure_plain_copy(int runs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tiletune::gpu
