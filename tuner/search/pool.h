// The candidates of one problem with all that has been found out about them. Each is timed and
// verified at most once, however many budgets and questions it serves.
#pragma once

#include <atomic>
#include <functional>

#include "kernels/subject.h"

namespace tiletune {

// (what is going on, how much of it is done from 0 to 1)
using Progress = std::function<void(std::string_view, double)>;

class Pool {
 public:
  using Id = std::size_t;
  using Filter = std::function<bool(const Candidate&)>;
  // The same on any machine, so that what is skipped does not depend on the number of threads.
  static constexpr std::size_t kBatch = 24;

  explicit Pool(const Subject& subject, std::vector<Candidate> candidates = {});

  [[nodiscard]] const Subject& subject() const { return subject_; }
  [[nodiscard]] const Outcome& operator[](Id id) const { return outcomes_[id]; }
  [[nodiscard]] bool is_timed(Id id) const { return timed_[id] != 0; }
  // One that stays out of `select`, and loses ties.
  Id add(Candidate candidate);
  // Gives it other knobs that come to the same tiling.
  void rename(Id id, Fields knobs) { outcomes_[id].candidate.knobs = std::move(knobs); }

  // Entrants are the candidates of one budget. One whose knobs are known keeps its outcome.
  void clear_entrants() { entrants_.clear(); }
  // Returns them by lower bound.
  std::vector<Id> enter(std::vector<Candidate> candidates);
  // Of the entrants, by lower bound.
  [[nodiscard]] std::vector<Id> select(const Filter& filter) const;

  // Times those whose bound lets them matter, and returns them. Where cores differ, the first
  // one runs alone to sharpen the bound.
  using Matters = std::function<bool(const Candidate&, double bound_us)>;
  std::vector<Id> time_if(std::vector<Id> ids, const Matters& matters);

  // Both work in parallel. A run that is stopped leaves its candidate untimed, or unverified.
  void time(std::span<const Id> ids);
  void verify(std::span<const Id> ids);

  // Whether any run has been stopped.
  [[nodiscard]] bool was_cut_short() const { return cut_short_; }

  // For timed candidates.
  [[nodiscard]] bool is_ruled_out(Id id) const;
  // Faster; then, on a GPU, the smaller sum of its terms; then less memory; then the order
  // of entry.
  [[nodiscard]] bool precedes(Id a, Id b) const;

  // The fastest that passes the filter and is not known to be wrong.
  std::optional<Id> best_where(const Filter& filter);
  // The same of `ids`, which are in order of their bounds, and of `best`, which has been timed.
  std::optional<Id> best_of(std::span<const Id> ids, std::optional<Id> best);

 private:
  [[nodiscard]] std::vector<Id> by_bound(std::vector<Id> ids) const;

  void for_each_id(std::span<const Id> ids, const std::function<void(Id)>& work);

  const Subject& subject_;
  std::vector<Outcome> outcomes_;
  std::map<std::string, Id> by_knobs_;
  std::vector<Id> entrants_;
  std::vector<std::size_t> place_;  // among the entrants
  std::vector<char> timed_;
  std::vector<double> probed_us_;  // 0: not yet
  std::atomic<bool> cut_short_ = false;
};

}  // namespace tiletune
