// Reads a kernel spec. A report names its spec, so exports read it too.
#pragma once

#include "kernels/subject.h"

namespace tiletune {

struct KernelSetting {
  Device device;
  L2State l2 = L2State::kCold;
  std::optional<std::filesystem::path> cache{};
  std::map<std::string, std::string> input_files{};  // by name, in place of the spec's
  std::optional<bool> auto_sync{};                   // in place of the spec's
};

// Throws InputError.
std::unique_ptr<Subject> read_kernel(const std::filesystem::path& spec,
                                     const KernelSetting& setting);

// The spec's `device`, or the default. Throws InputError.
std::string device_of_spec(const std::filesystem::path& spec);

}  // namespace tiletune
