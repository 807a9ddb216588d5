// The candidates of one problem with all that has been found out about them. Each is timed and
// verified at most once, however many budgets and questions it serves.
#pragma once

#include <functional>

#include "tuner/verify.h"

namespace tiletune {

struct Outcome {
  Candidate candidate;
  emu::RunResult run;
  Verdict verdict;
};

// (what is going on, how much of it is done from 0 to 1)
using Progress = std::function<void(std::string_view, double)>;

class Pool {
 public:
  using Id = std::size_t;
  using Filter = std::function<bool(const Candidate&)>;
  // The same on any machine, so that what is skipped does not depend on the number of threads.
  static constexpr std::size_t kBatch = 24;

  Pool(const Subject& subject, std::vector<Candidate> candidates);

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const Outcome& operator[](Id id) const { return outcomes_[id]; }
  Id add(Candidate candidate);

  // Of the enumerated ones, by lower bound.
  [[nodiscard]] std::vector<Id> select(const Filter& filter) const;

  // Times those whose bound lets them matter, and returns them. Where cores differ, the first
  // one runs alone to sharpen the bound.
  using Matters = std::function<bool(const Candidate&, double bound_us)>;
  std::vector<Id> time_if(std::vector<Id> ids, const Matters& matters);

  // Both work in parallel.
  void time(std::span<const Id> ids);
  void verify(std::span<const Id> ids);

  // For timed candidates.
  [[nodiscard]] bool is_ruled_out(Id id) const;
  // Faster; then, on a GPU, the smaller sum of its terms; then less memory; then knob order.
  [[nodiscard]] bool precedes(Id a, Id b) const;

  // The fastest that passes the filter and is not known to be wrong.
  std::optional<Id> best_where(const Filter& filter);

 private:
  Subject subject_;
  std::vector<Outcome> outcomes_;
  std::vector<Id> by_bound_;
  std::vector<char> timed_;
  std::vector<double> probed_us_;  // 0: not yet
};

}  // namespace tiletune
