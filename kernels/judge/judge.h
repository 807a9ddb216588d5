// Compares results with what the reference expects, element by element.
#pragma once

#include <string>

#include "kernels/judge/reference.h"

namespace tiletune {

struct Finding {
  double max_error = 0;  // |error| over the reference's scale
  std::string mismatch;  // the first; empty if every element is within the tolerance
  bool leaves_some_out = false;
};

class Judge {
 public:
  Judge(const TensorSpec& tensor, Tolerance tolerance, bool saturate);

  void compare(std::int64_t first, std::span<const float> got, const double* expected,
               const double* scales, Finding& finding) const;

 private:
  [[nodiscard]] double error_of(double got, double expected, double scale) const;

  const TensorSpec& tensor_;
  Tolerance tolerance_;
  double largest_;
  bool saturates_;
};

}  // namespace tiletune
