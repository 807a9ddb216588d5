// The model's error on times that it was not fitted to, and the files that quote it.
#pragma once

#include "tests/accuracy/comparison.h"
#include "tests/accuracy/refit.h"

namespace tiletune::accuracy {

// One row of estimates.csv.
struct Estimates {
  double held_out_us = 0;  // fitted to all other repositories; for a chip apart, all other kernels
  double blind_us = 0;     // fitted to the times that are not blind; 0 unless this one is
  double shipped_us = 0;   // fitted to all
  double alone_us = 0;     // for a chip apart: fitted to all other repositories
};

class Results {
 public:
  // Takes some minutes: one fit for each repository.
  static Results fitted();
  // Takes seconds: only the chips that are fitted apart, with the rest as it is stored.
  static Results fitted_apart();
  // As the last refit left them.
  static Results stored();

  using Filter = std::function<bool(const Measurement&)>;
  // Those of one kernel are a family.
  [[nodiscard]] Comparisons compared(double Estimates::*estimate, const Filter& filter) const;
  [[nodiscard]] Comparisons held_out(std::string_view chip_family) const;
  // With the shipped constants, where a source gives how long the vector pipe was busy.
  [[nodiscard]] Comparisons vector_times(const Filter& filter) const;
  [[nodiscard]] const std::vector<Measurement>& measurements() const { return measurements_; }

  // Rewrites estimates.csv and the ends of the device files.
  void store() const;

 private:
  [[nodiscard]] std::vector<const Measurement*> where(const Filter& filter) const;

  void hold_out(const Filter& among, const Filter& is_held_out, double Estimates::*estimate);
  void hold_out_each(const Filter& among, std::string Measurement::*group,
                     double Estimates::*estimate);
  void settle(const Filter& among);
  void fit_apart();

  std::vector<Measurement> measurements_ = read_measurements();
  std::map<std::string, Estimates> estimates_;
  Constants constants_;
};

// For each built-in device that quotes a held-out error, the family of chips whose it is.
std::map<std::string, std::string> quoted_families();

}  // namespace tiletune::accuracy
