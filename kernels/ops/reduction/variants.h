// What lets one op stand for all variants of a vendor's operator. The op is written with every
// tensor that it may have, and its attributes then say which ones a problem lacks.
#pragma once

#include "kernels/patterns/fused/fused_op.h"

namespace tiletune::rowwise {

using namespace fused;

// Adding it changes nothing, not even the sign of a zero, so the kernel leaves the step out.
inline constexpr double kNoAddend = -0.0;
inline constexpr double kNoFactor = 1;

struct Optional {
  std::string tensor;
  bool is_there;
  double stand_in = kNoAddend;  // for an input, in the formula and in the definition
};
// Without the tensors that are not there. It must have no pairs.
Meaning trimmed(Meaning meaning, const std::vector<Optional>& optionals);

inline bool is_on(const Fields& attrs, std::string_view name) { return attrs.integer(name) != 0; }

// The switch has_INPUT.
Parameter presence_of(const std::string& input, bool fallback);
Optional optional_addend(const Fields& attrs, const std::string& input);
Optional optional_factor(const Fields& attrs, const std::string& input);

Parameter epsilon(double fallback);
// A choice among the float types, f32 unless it is given.
Parameter float_type_of(std::string name, const std::string& tensors);
DType type_in(const Fields& attrs, std::string_view name);

// A statistic that another op has saved, in f32 unless the problem says otherwise.
inline Tensor saved(std::string name, Data data = {-1, 1, 1}) {
  return {.name = std::move(name), .role = kPerGroup, .dtype = DType::kF32, .data = data};
}

// A saved spread is either the variance or rstd, which is 1 / sqrt(variance + eps).
class Spread {
 public:
  explicit Spread(std::string name) : name_(std::move(name)) {}

  [[nodiscard]] Tensor as_input() const { return saved(name_, kPositive); }
  // What a formula needs first, in order to know rstd.
  [[nodiscard]] std::string preamble() const {
    return is_variance() ? "rstd = rsqrt(variance + eps); " : "";
  }
  [[nodiscard]] Real rstd(Real spread, Real eps) const {
    return is_variance() ? 1 / sqrt(spread + eps) : spread;
  }

 private:
  [[nodiscard]] bool is_variance() const { return name_ == "variance"; }

  std::string name_;
};
// The attribute `given`, which names it.
Parameter given_spread();

// Like make_op, for an op without groups. `prepare` sees each problem first, and fills in inputs
// that broadcast, whose usual shape the pattern cannot know.
Op make_prepared_op(OpInfo info, const MeaningFor& meaning_for, void (*prepare)(Problem&));

}  // namespace tiletune::rowwise
