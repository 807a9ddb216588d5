// Fits the constants of the built-in devices to the published task times.
#pragma once

#include "tests/accuracy/measurements.h"
#include "tuner/calibration/fit.h"

namespace tiletune::accuracy {

struct FittedConstant {
  std::string device;
  std::string key;
  Unknown unknown;
  double value = unknown.usual;
  double spread = unknown.spread;

  // Whether the measurements, and not its usual value, decide it.
  [[nodiscard]] bool is_determined() const;
};

using Constants = std::vector<FittedConstant>;

// Whether its chip is fitted after the others, and without a say in their constants.
bool is_apart(const Measurement& measurement);

// Each fit starts from the usual values of fit.yaml, and so knows only the times that it is given.
// They must all be apart, or none. The result is `settled`, followed by the constants that they
// decide.
Constants refit(const std::vector<const Measurement*>& measurements, const Constants& settled = {});

// The chips with these constants.
std::map<std::string, Chip> chips_with(const Constants& constants);
emu::LaunchTime estimate(const Measurement& measurement, const std::map<std::string, Chip>& chips);
double estimate_us(const Measurement& measurement, const std::map<std::string, Chip>& chips);

}  // namespace tiletune::accuracy
