#include "tuner/sweep/sweep.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <tuple>
#include <utility>

#include "base/parallel.h"
#include "base/text.h"
#include "tuner/check/wraps.h"
#include "tuner/sweep/extents.h"
#include "tuner/sweep/prober.h"

namespace tiletune::check {
namespace {

using emu::FaultCode;

constexpr std::size_t kMostBuilds = 16;
constexpr std::size_t kMostFailuresShrunk = 8;
constexpr int kMostHangs = 2;  // each takes seconds
// Once a walk has become dear, its larger shapes get no more than this.
constexpr std::int64_t kInstructionsOfALook = 30'000;
constexpr std::int64_t kInstructionsOfAWalk = 1'500'000;
constexpr int kCutsToThinOut = 4;  // runs that are cut off show little

// Probes in rising size, each batch of which learns from those before.
struct Walk {
  std::size_t start;
  std::optional<Line> line{};  // empty for points that are scattered
  Density density = Density::kSparse;
  std::vector<Point> points{};
  std::optional<Wrap> wrap{};
  std::optional<std::int64_t> accepted_again{};

  std::size_t done = 0;
  std::int64_t instructions = 0;
  double instructions_per_element = 50;  // of the largest run that has ended
  bool is_dear = false;
  int cuts = 0;
};

bool is_smaller(const Probe& a, const Probe& b) {
  return std::tie(a.elements, a.start, a.point) < std::tie(b.elements, b.start, b.point);
}

class Sweeper {
 public:
  Sweeper(const SharedProject& project, const project::CallText& text, const SweepOptions& options)
      : project_(project),
        options_(options),
        starts_(starts_of(project, text, options.l2)),
        pattern_(project->op(), starts_.list[0].call),
        prober_(project, text, starts_, pattern_, options) {}

  Sweep run() {
    try {
      try_starts();
      plan_walks();
      walk();
      look_for_overflows();
      shrink_failures();
    } catch (const Stopped&) {
      // What is known so far is reported.
    }
    if (probes_.empty()) throw Stopped();
    confirm_failures();
    return summary();
  }

 private:
  using Key = std::pair<std::size_t, Point>;

  void show(std::string_view what, double done) const {
    if (options_.progress) options_.progress(what, done);
  }

  [[nodiscard]] HostView view_at(std::size_t start, const Point& point) const {
    return view_of_host(*project_, pattern_, starts_.list[start].call, point);
  }

  [[nodiscard]] std::string build_of(const Order& order) const {
    return project_->kernel()->is_built_for_each_key() ? view_at(order.start, order.point).defines
                                                       : "";
  }

  // Returns the probes that were made, which take the place of earlier ones of their shapes.
  std::vector<const Probe*> run_all(const std::vector<Order>& orders) {
    std::vector<std::string> builds(orders.size());
    for_each_in_parallel(orders.size(), [&](std::size_t i) { builds[i] = build_of(orders[i]); });
    for (const std::string& build : builds) {
      if (!builds_.contains(build))
        (builds_.size() <= kMostBuilds ? builds_ : unbuilt_).insert(build);
    }
    std::vector<std::optional<Probe>> made(orders.size());
    for_each_in_parallel(orders.size(), [&](std::size_t i) {
      if (builds_.contains(builds[i])) made[i] = prober_.probe(orders[i]);
    });
    std::vector<const Probe*> kept;
    for (std::optional<Probe>& probe : made) {
      if (probe && probe->checked.fails_with(FaultCode::kTimeout)) ++hangs_;
      kept.push_back(probe ? &(probes_[{probe->start, probe->point}] = *probe) : nullptr);
    }
    return kept;
  }

  void try_starts() {
    show("building the kernel", 0);
    std::vector<Order> orders;
    for (std::size_t i = 0; i < starts_.list.size(); ++i) {
      orders.push_back({i, pattern_.start(), i == 0 ? 0 : 4 * kInstructionsOfAProbe});
      orders.back().compares = true;
    }
    run_all(orders);
  }

  // The smallest that the host code takes.
  [[nodiscard]] Point least_point() const {
    Point point = pattern_.start();
    for (const std::size_t index : pattern_.moving()) {
      const Pattern::Symbol& symbol = pattern_.symbols()[index];
      for (point[index] = symbol.fitted(1); point[index] < symbol.start; point[index] *= 2) {
        const HostView::State state = view_at(0, point).state;
        if (state == HostView::State::kAnswered) break;
        if (state == HostView::State::kHung) point[index] = symbol.start;
      }
      point[index] = std::min(point[index], symbol.start);
    }
    return point;
  }

  // Whether only the count of elements reaches the kernel. Then one line stands for all.
  [[nodiscard]] bool is_flat() const {
    const std::vector<std::size_t> moving = pattern_.moving();
    return std::ranges::all_of(moving, [&](std::size_t index) {
      Point here = pattern_.start();
      Point last = here;
      here[index] *= 3;
      last[moving.back()] *= 3;
      const HostView one = view_at(0, here);
      const HostView other = view_at(0, last);
      const std::vector<project::Operand>& inputs = starts_.list[0].call.inputs;
      return one.has_answered() && one.path() == other.path() &&
             one.tiling_bytes == other.tiling_bytes && one.numbers == other.numbers &&
             std::ranges::all_of(inputs, [&](const project::Operand& input) {
               return input.shape == inputs[0].shape || element_count(input.shape) == 1;
             });
    });
  }

  [[nodiscard]] Landmarks landmarks_of(std::size_t start) const {
    Landmarks landmarks{project_->device().cores, {}};
    const project::Call& call = starts_.list[start].call;
    const auto probe = probes_.find({start, pattern_.start()});
    if (probe == probes_.end() || !probe->second.checked.outcome || call.inputs.empty())
      return landmarks;
    for (const emu::Placement& one : probe->second.checked.outcome->run.placements)
      landmarks.buffer_elements.push_back(one.buffer_bytes /
                                          size_bytes(call.inputs[0].type->stored_as));
    return landmarks;
  }

  // Shapes of which every extent is odd or arbitrary at once.
  [[nodiscard]] std::vector<Point> scattered_points(std::size_t start, std::size_t count) const {
    constexpr double kMostElements = 1 << 20;
    const std::vector<std::size_t> moving = pattern_.moving();
    const double most = 4 * std::pow(kMostElements, 1 / static_cast<double>(moving.size()));
    std::vector<Point> points(count, pattern_.start());
    for (std::uint64_t draw = 1000 * (start + 1); Point & point : points) {
      const std::int64_t alignment = draw / moving.size() % 3 == 0 ? 16 : 1;
      for (const std::size_t index : moving) {
        const std::int64_t extent = seeded_extent(draw++, 1, static_cast<std::int64_t>(most));
        point[index] = pattern_.symbols()[index].fitted(
            index == moving.back() ? round_up(extent, alignment) : extent);
      }
    }
    std::erase_if(points,
                  [&](const Point& one) { return pattern_.elements(one) > kMostSweptElements; });
    std::ranges::stable_sort(points, {}, [&](const Point& one) { return pattern_.elements(one); });
    return points;
  }

  // Boundaries move with the size of the elements, so types of a size that is known get less.
  void add_walks(std::size_t start, const Point& least, bool flat) {
    const std::vector<std::size_t> moving = pattern_.moving();
    const auto add = [&](const Point& through, std::size_t symbol, bool is_dense) {
      walks_.push_back({start, Line(*project_, pattern_, starts_.list[start].call, through, symbol),
                        is_dense ? Density::kDense : Density::kSparse});
    };
    const auto has_this_size = [&](const Start& other) {
      return other.call.inputs.empty() ||
             size_bytes(other.call.inputs[0].type->stored_as) ==
                 size_bytes(starts_.list[start].call.inputs[0].type->stored_as);
    };
    const bool is_new_size =
        std::ranges::none_of(std::span(starts_.list).first(start), has_this_size);
    add(least, moving.back(), is_new_size);
    for (std::size_t i = 0; i < moving.size() && !flat; ++i) {
      if (start == 0 || (i == 0 && is_new_size))
        add(pattern_.start(), moving[i], start == 0 && i == 0);
    }
    if (start == 0 && !flat) add(least, moving[0], false);
    if (moving.size() > 1)
      walks_.push_back({.start = start,
                        .points = scattered_points(start, flat         ? 3
                                                          : start == 0 ? 16
                                                                       : 8)});
  }

  void plan_walks() {
    show("asking the host code", 0.1);
    if (pattern_.moving().empty() || hangs_ >= kMostHangs) return;
    const Point least = least_point();
    const bool flat = pattern_.moving().size() == 1 || is_flat();
    for (std::size_t start = 0; start < starts_.list.size(); ++start) {
      const auto probe = probes_.find({start, pattern_.start()});
      if (probe != probes_.end() && !probe->second.checked.fails_with(FaultCode::kCompile))
        add_walks(start, least, flat);
    }
    for_each_in_parallel(walks_.size(), [&](std::size_t i) {
      Walk& walk = walks_[i];
      if (!walk.line) return;
      walk.line->learn_step();
      for (const std::int64_t extent :
           extents_to_try(*walk.line, walk.density, landmarks_of(walk.start)))
        walk.points.push_back(walk.line->at(extent));
    });
  }

  // A run that is cut off far sooner than its size explains may be an endless loop.
  std::optional<Order> learn(Walk& walk, const Probe& probe) const {
    constexpr double kLeastSurprise = 16;
    const Checked& checked = probe.checked;
    const auto elements = static_cast<double>(probe.elements);
    if (checked.outcome && checked.outcome->run.finished) {
      walk.instructions += checked.outcome->run.instructions;
      walk.instructions_per_element =
          static_cast<double>(checked.outcome->run.instructions) / std::max(elements, 1.0);
    }
    const bool is_surprise =
        checked.was_cut_off && !walk.is_dear && hangs_ == 0 &&
        kLeastSurprise * walk.instructions_per_element * elements < kInstructionsOfAProbe;
    walk.cuts += checked.was_cut_off ? 1 : 0;
    walk.is_dear = walk.is_dear || checked.was_cut_off || walk.instructions > kInstructionsOfAWalk;
    return is_surprise ? std::optional(Order{probe.start, probe.point}) : std::nullopt;
  }

  void walk() {
    std::size_t all = 0;
    for (const Walk& walk : walks_) all += walk.points.size();
    for (std::size_t batch = 1, done = 0; done < all && hangs_ < kMostHangs && !must_stop();
         batch = std::min<std::size_t>(2 * batch, 8)) {
      show(fmt::format("{} of {} shapes", done, all),
           0.2 + 0.6 * static_cast<double>(done) / static_cast<double>(all));
      std::vector<Order> orders;
      std::vector<Walk*> owners;
      for (Walk& walk : walks_) {
        for (std::size_t n = 0; n < batch && walk.done < walk.points.size(); ++n, ++done) {
          const Point& point = walk.points[walk.done++];
          if (probes_.contains({walk.start, point}) ||
              (walk.cuts >= kCutsToThinOut && walk.done % 3 != 0))
            continue;
          orders.push_back(
              {walk.start, point, walk.is_dear ? kInstructionsOfALook : kInstructionsOfAProbe});
          orders.back().compares = walk.done % 3 == 0;
          if (walk.done % 16 == 0) orders.back().most_bytes_with_values = 1 << 24;
          owners.push_back(&walk);
        }
      }
      std::vector<Order> suspects;
      for (std::size_t i = 0; const Probe* probe : run_all(orders)) {
        Walk& walk = *owners[i++];
        const std::optional<Order> suspect = probe ? learn(walk, *probe) : std::nullopt;
        if (suspect && suspects.empty()) suspects.push_back(*suspect);
      }
      run_all(suspects);
    }
  }

  // The kernel may overflow where the host code does not. Its first few instructions on each core
  // show a negative offset. One in bytes that wraps takes a whole run, which is tried once at most.
  void try_huge_shapes(const Walk& walk, std::int64_t below_elements) {
    constexpr std::int64_t kSixteenth = kUsualLimitElements / 16;
    const auto passes = [&](std::int64_t elements, std::int64_t instructions) {
      if (elements >= below_elements) return false;
      const Point point = walk.line->at(walk.line->extent_with(elements));
      const Probe* probe = run_all({{walk.start, point, instructions}})[0];
      return probe != nullptr && !probe->checked.fails();
    };
    const bool is_affordable = !walk.is_dear && walk.instructions_per_element * 9 * kSixteenth <
                                                    kInstructionsOfAHugeRun / 3.0;
    if (is_affordable && !std::exchange(has_run_whole_, true) &&
        !passes(9 * kSixteenth, kInstructionsOfAHugeRun))
      return;
    if (passes(15 * kSixteenth, kInstructionsOfALook))
      passes(17 * kSixteenth, kInstructionsOfALook);
  }

  void look_for_overflows() {
    show("looking for overflows", 0.8);
    if (hangs_ >= kMostHangs) return;
    for_each_in_parallel(walks_.size(), [&](std::size_t i) {
      Walk& walk = walks_[i];
      if (!walk.line || walk.density != Density::kDense) return;
      const std::int64_t last = walk.line->extent_with(kUsualLimitElements / 16 * 17);
      walk.wrap = first_wrap(*walk.line, last);
      walk.accepted_again = accepted_beyond_refusal(*walk.line, last);
    });
    for (const Walk& walk : walks_) {
      if (!walk.line || walk.density != Density::kDense || hangs_ >= kMostHangs) continue;
      std::int64_t sound_elements = INT64_MAX;
      if (walk.wrap) {
        const Point witness = walk.line->at(walk.wrap->witness);
        const Probe* probe = run_all({{walk.start, witness, kInstructionsOfAProbe}})[0];
        if (probe != nullptr && probe->checked.fails()) {
          sound_elements = walk.line->elements_at(walk.wrap->extent);
          blame_wrap(walk, sound_elements);
        }
      }
      if (walk.accepted_again && sound_elements == INT64_MAX)
        run_all({{walk.start, walk.line->at(*walk.accepted_again), kInstructionsOfAProbe}});
      try_huge_shapes(walk, sound_elements);
    }
  }

  void blame_wrap(const Walk& walk, std::int64_t first_elements) {
    // Rounding a count up makes it wrap a little sooner, which is no other mistake.
    const bool is_rounding = first_elements < kUsualLimitElements &&
                             first_elements > kUsualLimitElements - kUsualLimitElements / 64;
    std::vector<Order> orders{{walk.start, walk.line->at(walk.wrap->witness)}};
    if (!is_rounding) orders.push_back({walk.start, walk.line->at(walk.wrap->extent)});
    for (const Probe* probe : run_all(orders)) {
      if (probe != nullptr) confirmed_.insert({probe->start, probe->point});
    }
  }

  // The smallest probe of each distinct failure, and how many there are of it.
  [[nodiscard]] std::vector<std::pair<const Probe*, std::int64_t>> distinct_failures() const {
    std::vector<const Probe*> failing;
    for (const auto& [key, probe] : probes_) {
      if (probe.checked.fails()) failing.push_back(&probe);
    }
    std::ranges::sort(failing, [](const Probe* a, const Probe* b) { return is_smaller(*a, *b); });
    std::vector<std::pair<const Probe*, std::int64_t>> distinct;
    for (const Probe* probe : failing) {
      auto same = std::ranges::find_if(distinct, [&](const auto& one) {
        return one.first->signature() == probe->signature() ||
               one.first->checked.failure == probe->checked.failure;
      });
      if (same == distinct.end()) same = distinct.insert(same, {probe, 0});
      ++same->second;
    }
    return distinct;
  }

  void shrink_failures() {
    show("shrinking the failures", 0.9);
    std::vector<const Probe*> failing;
    for (const auto& [probe, count] : distinct_failures()) {
      if (failing.size() < kMostFailuresShrunk && probe->elements < kUsualLimitElements &&
          !confirmed_.contains({probe->start, probe->point}) &&
          !probe->checked.fails_with(FaultCode::kTimeout) &&
          !probe->checked.fails_with(FaultCode::kCompile))
        failing.push_back(probe);
    }
    std::vector<std::vector<Probe>> made(failing.size());
    for_each_in_parallel(failing.size(), [&](std::size_t i) {
      prober_.shrink(
          *failing[i], [&](const Order& order) { return builds_.contains(build_of(order)); },
          made[i]);
    });
    for (std::vector<Probe>& probes : made) {
      for (Probe& probe : probes) {
        const auto [known, is_new] = probes_.try_emplace({probe.start, probe.point}, probe);
        if (!known->second.checked.fails() && probe.checked.fails()) known->second = probe;
      }
    }
  }

  // A run without values works on zeros, so its failure counts only once `check` has it too.
  void confirm_failures() {
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (const auto& [smallest, count] : distinct_failures()) {
        const Key key{smallest->start, smallest->point};
        const Signature signature = smallest->signature();
        if (smallest->checked.has_values || !smallest->checked.outcome ||
            !confirmed_.insert(key).second)
          continue;
        has_changed = true;
        const std::optional<Probe> again = prober_.probe({key.first, key.second});
        if (again) probes_[key] = *again;
        if (again && again->checked.fails()) break;
        for (auto& [other_key, other] : probes_) {
          if (other.checked.fails() && other.signature() == signature)
            other.checked.excuse(Status::kUnproven, "only a run without values shows this");
        }
        break;
      }
    }
  }

  void add_warnings(Sweep& sweep) const {
    sweep.warnings = starts_.warnings;
    const std::vector<std::string>& assumed = starts_.list[0].call.assumed;
    sweep.warnings.insert(sweep.warnings.end(), project_->warnings().begin(),
                          project_->warnings().end());
    sweep.warnings.insert(sweep.warnings.end(), assumed.begin(), assumed.end());
    for (const Pattern::Symbol& symbol : pattern_.symbols()) {
      if (!symbol.held_by.empty()) {
        sweep.warnings.push_back(fmt::format("the extent {} is not varied, because of {}",
                                             symbol.start, symbol.held_by));
      }
    }
    if (!unbuilt_.empty()) {
      sweep.warnings.push_back(
          fmt::format("the kernel is built for each tiling key and type, so after {} builds the "
                      "shapes of {} more were left out",
                      kMostBuilds, unbuilt_.size()));
    }
    if (hangs_ >= kMostHangs)
      sweep.warnings.emplace_back("the sweep ended early, since each hang takes seconds");
  }

  Sweep summary() {
    Sweep sweep{.probes = {},
                .failures = {},
                .limits = {},
                .combinations = starts_.list.size(),
                .warnings = {}};
    const auto distinct = distinct_failures();
    for (const auto& [key, probe] : probes_) sweep.probes.push_back(probe);
    std::ranges::sort(sweep.probes, is_smaller);
    for (const auto& [probe, count] : distinct) {
      const auto place = std::ranges::lower_bound(sweep.probes, *probe, is_smaller);
      (probe->elements < kUsualLimitElements ? sweep.failures : sweep.limits)
          .push_back({static_cast<std::size_t>(place - sweep.probes.begin()), count});
    }
    for (Probe& probe : sweep.probes) {
      if (probe.checked.fails() && probe.elements >= kUsualLimitElements)
        probe.checked.excuse(Status::kLimit, "it cannot count 2^32 elements or more");
    }
    add_warnings(sweep);
    sweep.stopped = must_stop();
    return sweep;
  }

  const SharedProject& project_;
  const SweepOptions& options_;
  Starts starts_;
  Pattern pattern_;
  Prober prober_;

  std::deque<Walk> walks_;
  std::map<Key, Probe> probes_;
  std::set<Key> confirmed_;  // run just as `check` does it
  std::set<std::string> builds_{""};
  std::set<std::string> unbuilt_;
  int hangs_ = 0;
  bool has_run_whole_ = false;
};

}  // namespace

std::int64_t Sweep::count(Status status) const {
  return std::ranges::count(probes, status,
                            [](const Probe& probe) { return probe.checked.status; });
}

Sweep sweep(const SharedProject& project, const project::CallText& text,
            const SweepOptions& options) {
  return Sweeper(project, text, options).run();
}

}  // namespace tiletune::check
