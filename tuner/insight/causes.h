// Why the winner wins, and how far that rests on guesses. Both are found by running it again.
#pragma once

#include "tuner/search/pool.h"

namespace tiletune {

// What happens when one knob alone goes back to stock's value.
struct KnobWorth {
  std::string knob;
  Value ours;
  Value stock;
  std::optional<double> time_us;  // empty: no such tiling exists
};

struct Attribution {
  std::vector<KnobWorth> knobs;
  // The winner's kernel with all of those knobs back at once; empty if that does not exist.
  std::optional<double> kernel_alone_us;
};

Attribution attribute(const Subject& subject, const Candidate& winner, const Candidate& stock);

// With one assumed constant scaled, the winner is this much slower than the best rival.
struct Sensitivity {
  std::string constant;
  double factor;
  double regret;  // 0.05: 5% slower
  Fields rival;
};

struct Perturbation {
  std::string constant;
  double factor;
  Device device;
};

// Each assumed constant halved, and doubled.
std::vector<Perturbation> perturbations(const Device& device);

// The rivals are, for each knob, the best candidate with another value of it. Worst first; those
// without regret are left out.
std::vector<Sensitivity> sensitivities(Pool& pool, Pool::Id winner, const Pool::Filter& eligible);

}  // namespace tiletune
