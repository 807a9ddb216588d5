#include "planner/search/sampling/terrain.h"

#include <algorithm>

namespace tiletune {
namespace {

// A logarithm that also takes zero and negative numbers.
double magnitude(std::int64_t value) { return std::asinh(static_cast<double>(value)); }

}  // namespace

void Ruler::include(std::int64_t value) {
  least_ = std::min(least_, magnitude(value));
  most_ = std::max(most_, magnitude(value));
}

double Ruler::operator()(std::int64_t value) const {
  return most_ > least_ ? (magnitude(value) - least_) / (most_ - least_) : 0;
}

}  // namespace tiletune
