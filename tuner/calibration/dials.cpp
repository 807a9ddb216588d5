#include "tuner/calibration/dials.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/parallel.h"

namespace tiletune {
namespace {

// Beyond a factor of 20 the times are of another chip, or in another unit.
constexpr double kMostShift = 3;

constexpr double kSurpriseIfAssumed = 2.5;
constexpr double kSurpriseIfMeasured = 3;
constexpr double kSurpriseIfDocumented = 10;
constexpr double kSurpriseOfSection = 3.5;
constexpr double kSurpriseOfPace = 6;

bool is_clock(std::string_view key) { return key.ends_with("_mhz"); }

// All others count cycles, and so follow the clock.
bool is_in_real_time(std::string_view key) {
  return is_clock(key) || key.ends_with("_us") || key.ends_with("_ns") || key.ends_with("_per_s");
}

double surprise_of(const Constant& constant) {
  // A framework's costs move the times of its operators just as the launch's own do, so they are
  // blamed only where other kernels tell the two apart.
  const bool is_frameworks =
      constant.key.starts_with("launch.framework") || constant.key == "launch.cold_us";
  const Basis basis = constant.basis;
  if (is_frameworks) return kSurpriseIfDocumented;
  if (basis == Basis::kDocumented) return kSurpriseIfDocumented;
  return basis == Basis::kAssumed ? kSurpriseIfAssumed : kSurpriseIfMeasured;
}

// Finds the constants that a problem's times depend on. A kernel meets few of them, so they are
// tried many at a time, and a group that changes nothing is done with.
class Screen {
 public:
  Screen(const Device& start, std::span<const ValueRange> ranges,
         std::vector<std::size_t> constants)
      : start_(start), ranges_(ranges), untouched_(std::move(constants)) {}

  void look_at(const TimedTiling& timing) {
    halve(timing, timing.estimate_us(start_), untouched_);
    std::erase_if(untouched_, [&](std::size_t constant) { return slopes.contains(constant); });
  }

  std::map<std::size_t, double> slopes;  // by constant; positive if more of it takes longer

 private:
  [[nodiscard]] Device times(std::span<const std::size_t> group, double factor) const {
    std::vector<Constant> changed;
    for (const std::size_t constant : group) {
      Constant& one = changed.emplace_back(start_.constants[constant]);
      one.value = ranges_[constant].nearest(one.value * factor);
    }
    Device device = start_;
    set_constants(device, changed, start_.name);
    return device;
  }

  void halve(const TimedTiling& timing, double usual_us, std::span<const std::size_t> group) {
    // Far enough to bring out a cost that hides behind another pipe's.
    constexpr double kFactor = 4;
    const double more_us = timing.estimate_us(times(group, kFactor));
    if (more_us == usual_us || group.size() == 1) {
      const double less_us = timing.estimate_us(times(group, 1 / kFactor));
      if (more_us == usual_us && less_us == usual_us) return;
      if (group.size() == 1) {
        slopes[group[0]] = (more_us - less_us) / usual_us;
        return;
      }
    }
    halve(timing, usual_us, group.first(group.size() / 2));
    halve(timing, usual_us, group.subspan(group.size() / 2));
  }

  const Device& start_;
  std::span<const ValueRange> ranges_;
  std::vector<std::size_t> untouched_;
};

bool is_fittable_within(const Constant& constant, const ValueRange& range) {
  const bool counts_cycles = constant.key.ends_with("_cycles") ||
                             section_of(constant.key) == "vector" ||
                             constant.key.ends_with("_32") || constant.key.ends_with("_16");
  if (range.power_of_two || (range.step != 0 && !counts_cycles)) return false;
  return constant.basis != Basis::kDocumented || is_clock(constant.key);
}

}  // namespace

bool is_fittable(const Constant& constant, Generation generation) {
  return is_fittable_within(constant, range_of(constant.key, generation));
}

std::string_view section_of(std::string_view key) {
  const std::size_t dot = key.find('.');
  return dot == std::string_view::npos ? "" : key.substr(0, dot);
}

Dials::Dials(const Device& start, std::span<const TimedTiling> timings)
    : start_(start), signs_(start.constants.size(), 1) {
  std::vector<std::size_t> fittable;
  for (const Constant& constant : start.constants) {
    ranges_.push_back(range_of(constant.key, start.generation));
    if (is_fittable_within(constant, ranges_.back())) fittable.push_back(ranges_.size() - 1);
  }
  std::vector<std::size_t> problems;
  for (const TimedTiling& one : timings) {
    if (std::ranges::count(problems, one.problem) == 0) problems.push_back(one.problem);
  }
  std::vector<Screen> screens(problems.size(), Screen(start, ranges_, fittable));
  for_each_in_parallel(problems.size(), [&](std::size_t i) {
    for (const TimedTiling& one : timings) {
      if (one.problem == problems[i]) screens[i].look_at(one);
    }
  });
  for (const std::size_t constant : fittable) {
    Dial dial{{constant}, surprise_of(start.constants[constant])};
    double slope = 0;
    for (std::size_t i = 0; i < problems.size(); ++i) {
      if (!screens[i].slopes.contains(constant)) continue;
      dial.problems.insert(problems[i]);
      slope += screens[i].slopes[constant];
    }
    if (slope < 0) signs_[constant] = -1;
    if (!dial.problems.empty()) dials_.push_back(std::move(dial));
  }
  singles_ = dials_.size();
  add_joint_dials();
}

void Dials::add_joint_dials() {
  std::map<std::string_view, Dial> sections;
  Dial pace{{}, kSurpriseOfPace, {}, true};
  for (const Dial& single : dials_) {
    const auto join = [&](Dial& joint) {
      joint.constants.push_back(single.constants[0]);
      joint.problems.insert(single.problems.begin(), single.problems.end());
    };
    const std::string& key = start_.constants[single.constants[0]].key;
    if (is_in_real_time(key)) join(pace);
    if (!section_of(key).empty())
      join(sections.try_emplace(section_of(key), Dial{{}, kSurpriseOfSection}).first->second);
  }
  for (const auto& [name, section] : sections) {
    if (section.constants.size() > 1) dials_.push_back(section);
  }
  if (pace.constants.size() > 1) dials_.push_back(pace);
}

double Dials::value_at(std::size_t constant, double shift) const {
  return ranges_[constant].nearest(start_.constants[constant].value *
                                   std::exp(signs_[constant] * shift));
}

double Dials::possible(std::size_t dial, double shift) const {
  shift = std::clamp(shift, -kMostShift, kMostShift);
  if (dial >= singles_) return shift;
  const std::size_t constant = dials_[dial].constants[0];
  return signs_[constant] * std::log(value_at(constant, shift) / start_.constants[constant].value);
}

double Dials::least_shift(std::size_t dial) const {
  if (dial >= singles_) return 0;
  const std::size_t constant = dials_[dial].constants[0];
  return std::log1p(ranges_[constant].step / start_.constants[constant].value);
}

Device Dials::device_at(const Shifts& shifts) const {
  std::map<std::size_t, double> totals;
  for (std::size_t dial = 0; dial < dials_.size(); ++dial) {
    if (shifts[dial] == 0) continue;
    for (const std::size_t constant : dials_[dial].constants) totals[constant] += shifts[dial];
  }
  std::vector<Constant> changed;
  for (const auto& [constant, shift] : totals)
    changed.emplace_back(start_.constants[constant]).value = value_at(constant, shift);
  Device device = start_;
  set_constants(device, changed, start_.name);
  return device;
}

}  // namespace tiletune
