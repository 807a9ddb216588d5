// The numbers with which host code launches a kernel, found by reading it.
//
// The code is followed from main, or from the outermost function that leads to the launch. What
// cannot be followed, such as a size that PyTorch gives, is guessed from its variable's name. So
// what is computed from it fits together, and is known to rest on that guess.
#pragma once

#include "planner/device/device.h"
#include "readers/draft/guesses.h"
#include "readers/draft/host/outline.h"
#include "readers/draft/host/quantity.h"

namespace tiletune::draft {

struct HostLaunch {
  std::string function{};                         // that holds it
  std::vector<std::string> template_arguments{};  // one that is not known is empty
  Quantity blocks{};
  std::vector<Quantity> arguments{};
  // The last value of each field of any struct, as "tile" or "sizes[2]". Structs reach the device
  // through casts, copies and tensors, but their fields keep their names.
  std::map<std::string, Quantity> fields{};
  std::map<std::string, long double> guessed{};
};

// Empty if the text has none.
std::optional<HostLaunch> host_launch(const Outline& outline, const std::string& entry,
                                      const Device& device, const Scale& scale);

}  // namespace tiletune::draft
