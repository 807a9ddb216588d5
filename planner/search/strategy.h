// Chooses which knobs to ask a Space about, under a stack budget and the user's pins.
//
// `list` gives a short list to start from: the usual values of every axis and, where there is a
// budget or a pin, the largest sizes that these allow. `around` then gives the neighbours of a
// leader along one axis. Neither gives a tiling twice, one over the budget, or one that changes a
// pin. Both depend on nothing but their arguments and the calls before them.
//
// A Grid is listed whole, and has no such neighbours. Any space can be sampled instead
// (planner/search/sampling/sampler.h).
#pragma once

#include <memory>
#include <unordered_set>

#include "planner/op_planner.h"
#include "planner/search/choices.h"

namespace tiletune {

class Grid;

struct Constraints {
  Fields pinned{};  // knobs that the user has fixed
  Budget budget{};
  Choices choices{};  // each combination of them is a set of pins
};

class Strategy {
 public:
  enum class Reach {
    kNextValues,
    kWholeAxis,
    kNextValuesAtAnySize,  // of a count, each with the whole axis of the first size
  };

  Strategy(const OpPlanner& planner, const Problem& problem, const Device& device,
           Constraints constraints);

  [[nodiscard]] const Space& space() const { return *space_; }
  // Null if it is none. Its values are those that the constraints leave.
  [[nodiscard]] const Grid* grid() const { return grid_; }
  // The usual values were chosen for a search with neither, so this one must look further.
  [[nodiscard]] bool is_constrained() const {
    return budget_ || !pinned_.empty() || !choices_.empty();
  }
  [[nodiscard]] bool has_neighbours() const;

  // The same for twins: candidates that run alike, whatever their knobs.
  [[nodiscard]] std::string identity(const Candidate& candidate) const;
  // Within the budget.
  [[nodiscard]] Realized realize(const Fields& knobs) const;

  // Call one of these three once, and first. This one throws InputError if there are too many.
  Listing list();
  std::optional<Listing> list_if_affordable();
  // The list, or else some dozens from all over the space.
  std::vector<Candidate> list_or_spread();
  // The axis is one of the leader's family. Sizes that depend on it are fitted again.
  std::vector<Candidate> around(const Fields& leader, const Axis& axis, Reach reach);

 private:
  using Wishes = std::vector<Fields>;

  [[nodiscard]] bool is_pinned(const Axis& axis) const;
  [[nodiscard]] std::optional<Rejection> broken_pin(const Fields& knobs) const;
  [[nodiscard]] std::int64_t largest(const Family& family, const Axis& axis, Fields knobs,
                                     const Cut& cut) const;
  [[nodiscard]] std::vector<Value> listed_values(const Family& family, const Axis& axis,
                                                 const Fields& knobs) const;
  [[nodiscard]] std::vector<std::int64_t> other_values(const Family& family, const Axis& axis,
                                                       const Fields& knobs, Reach reach) const;
  [[nodiscard]] Wishes refitted(const Family& family, const Axis& moved, const Fields& knobs,
                                Reach reach) const;

  void expand(const Family& family, std::size_t depth, Fields& knobs,
              const std::function<void(const Fields&)>& visit) const;
  void drop_twins(Listing& listing) const;
  void pin_each_choice(Choices::const_iterator next, const std::function<void()>& visit);
  void list_family(const Family& family, Listing& listing);
  void move_along(const Family& family, const Axis& axis, const Fields& from, Reach reach,
                  Listing& listing);
  void ask(const Fields& wish, Listing& listing);
  void drop_the_slowest_to_emulate(Listing& listing);

  const OpPlanner& planner_;
  std::unique_ptr<Space> space_;
  Grid* grid_;
  std::int64_t cores_;
  Fields pinned_;  // also those of the choices that are being tried
  Choices choices_;
  Budget budget_;
  std::unordered_set<std::string> asked_;
  std::int64_t most_steps_ = INT64_MAX;
};

}  // namespace tiletune
