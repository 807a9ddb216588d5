// Rows of a profile as problems of pooling and resizing. A profile has no attributes, so windows
// are guessed from the shapes, and stated as assumed.
#pragma once

#include "kernels/patterns/windows/windows_op.h"

namespace tiletune::pooling {

// What a family of the vendor's types has in common.
struct Habits {
  std::string inputs = "t";           // as ProfilerType has them
  bool pads_evenly = true;            // as PyTorch does. TensorFlow puts an odd one at the end
  std::string plain_format = "nchw";  // what ND stands for
  std::vector<std::string> assumed{};
  std::string mode{};  // of resizing
};

std::vector<ProfilerType> types_of(windows::Method method, windows::Direction direction,
                                   const std::vector<std::pair<std::string, Habits>>& types);

}  // namespace tiletune::pooling
