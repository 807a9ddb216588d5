#include "planner/search/sampling/sampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/stopping.h"
#include "planner/search/grid.h"

namespace tiletune {
namespace {

constexpr std::int64_t kFewestRuns = 20;
constexpr std::int64_t kMostRuns = 240;
constexpr std::int64_t kPatienceRuns = 100;  // without a gain
constexpr std::int64_t kVisitsForEachRun = 8;
constexpr std::size_t kLeaders = 4;
constexpr std::size_t kMostFitted = 96;

// By how much a figure with this guess is expected to exceed `mark`.
double expected_gain(Surrogate::Guess guess, double mark) {
  const double z = (guess.mean - mark) / guess.deviation;
  const double density = std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi);
  return guess.deviation * (z * std::erfc(-z / std::numbers::sqrt2) / 2 + density);
}

// Half are the first, and the others are taken evenly from the rest.
std::vector<Surrogate::Known> thinned(std::vector<Surrogate::Known> all) {
  if (all.size() <= kMostFitted) return all;
  constexpr std::size_t kHalf = kMostFitted / 2;
  for (std::size_t i = 1; i < kHalf; ++i)
    all[kHalf + i] = all[kHalf + i * (all.size() - kHalf) / kHalf];
  all.resize(kMostFitted);
  return all;
}

}  // namespace

Sampler::Sampler(Strategy& strategy, std::optional<std::vector<Candidate>> listed,
                 SampleOptions options)
    : strategy_(strategy),
      terrain_(strategy.grid() != nullptr ? grid_terrain(strategy, listed)
                                          : op_terrain(strategy, *std::move(listed))),
      options_(options),
      dice_(options.seed),
      speed_(terrain_->weights()),
      success_(terrain_->weights()) {}

void Sampler::learn(const Candidate& candidate, std::optional<double> time_us) {
  const std::string identity = strategy_.identity(candidate);
  const auto [run, is_new] = runs_.try_emplace(identity, Run{visits_.size()});
  if (is_new) {
    visits_.push_back({terrain_->site_of(candidate), identity});
    visited_.insert(to_string(candidate.knobs));
    variants_.insert(visits_.back().site.variant);
  }
  run->second.time_us = time_us;
  constexpr double kNotableGain = 0.998;
  if (time_us && *time_us < kNotableGain * best_us_) runs_at_last_gain_ = std::ssize(runs_);
  best_us_ = HUGE_VAL;
  for (const auto& [name, one] : runs_)
    best_us_ = std::min(best_us_, one.time_us.value_or(HUGE_VAL));
}

void Sampler::go_on() { granted_runs_ = std::ssize(runs_) + kFewestRuns / 2; }

double Sampler::share_done() const {
  return std::min(static_cast<double>(runs_.size()) / static_cast<double>(allowance()), 1.0);
}

std::optional<double> Sampler::time_of(const Visit& visit) const {
  return visit.identity.empty() ? std::nullopt : runs_.at(visit.identity).time_us;
}

std::vector<Fields> Sampler::leaders() const {
  std::vector<std::pair<double, std::size_t>> sound;
  for (const auto& [identity, run] : runs_) {
    if (run.time_us) sound.emplace_back(*run.time_us, run.visit);
  }
  std::ranges::sort(sound);
  sound.resize(std::min(sound.size(), kLeaders));
  std::vector<Fields> knobs;
  for (const auto& [time_us, visit] : sound) knobs.push_back(visits_[visit].site.knobs);
  return knobs;
}

std::int64_t Sampler::allowance() const {
  if (options_.runs) return std::max(*options_.runs, granted_runs_);
  if (best_us_ == HUGE_VAL) return std::max(kMostRuns, granted_runs_);
  const auto tenth =
      static_cast<std::int64_t>(std::min<double>(terrain_->rivals(best_us_) / 10, kMostRuns));
  return std::max(
      {kFewestRuns, std::min(tenth, runs_at_last_gain_ + kPatienceRuns), granted_runs_});
}

bool Sampler::is_open(const Site& site) const {
  if (site.lower_bound_us >= best_us_ || visited_.contains(to_string(site.knobs))) return false;
  if (strategy_.grid() == nullptr || variants_.contains(site.variant)) return true;
  // More runs than the usual most buy more compilations too.
  return std::ssize(variants_) < strategy_.grid()->effort.variants_in_a_sample *
                                     ceil_div(options_.runs.value_or(1), kMostRuns);
}

bool Sampler::is_spreading() const {
  return best_us_ == HUGE_VAL || std::ssize(runs_) < std::max<std::int64_t>(4, allowance() / 8);
}

void Sampler::fit() {
  std::vector<Surrogate::Known> speeds;
  std::vector<Surrogate::Known> successes;
  for (const Visit& visit : visits_) {
    const std::optional<double> time_us = time_of(visit);
    if (time_us) speeds.push_back({visit.site.place, best_us_ / *time_us});
    successes.push_back({visit.site.place, time_us ? 1.0 : 0.0});
  }
  const bool any_failed = speeds.size() < successes.size();
  std::ranges::stable_sort(speeds, std::greater{}, &Surrogate::Known::value);
  std::ranges::reverse(successes);
  if (!speeds.empty()) speed_.fit(thinned(std::move(speeds)));
  if (any_failed) success_.fit(thinned(std::move(successes)));
}

// What a run is expected to gain, for what it costs.
std::vector<double> Sampler::promises(const std::vector<Site>& sites) {
  constexpr double kNewVariant = 0.3;
  constexpr auto kWays = static_cast<std::size_t>(Site::Way::kCount);
  std::array<double, kWays> tried{};
  std::array<double, kWays> worked{};
  for (const Visit& visit : visits_) {
    tried[static_cast<std::size_t>(visit.site.way)] += 1;
    worked[static_cast<std::size_t>(visit.site.way)] += time_of(visit) ? 1 : 0;
  }
  const bool spreads = is_spreading();
  std::vector<double> promises;
  for (const Site& site : sites) {
    const auto way = static_cast<std::size_t>(site.way);
    double promise = (worked[way] + 1) / (tried[way] + 1);
    if (spreads) {
      promise *= dice_.fraction() * (site.way == Site::Way::kDrawn ? 2 : 1);
    } else {
      promise *= expected_gain(speed_.at(site.place), 1);
      if (tried != worked) promise *= std::clamp(success_.at(site.place).mean, 0.02, 1.0);
    }
    promises.push_back(variants_.contains(site.variant) ? promise : kNewVariant * promise);
  }
  return promises;
}

std::optional<Candidate> Sampler::visit(Site site) {
  visited_.insert(to_string(site.knobs));
  variants_.insert(site.variant);
  Realized realized = terrain_->realize(site);
  auto* candidate = std::get_if<Candidate>(&realized);
  visits_.push_back({std::move(site), candidate != nullptr ? strategy_.identity(*candidate) : ""});
  if (candidate == nullptr) {
    rejections_.push_back(std::get<Rejection>(std::move(realized)));
  } else if (runs_.try_emplace(visits_.back().identity, Run{visits_.size() - 1}).second) {
    return std::move(*candidate);
  }
  return std::nullopt;
}

// Each pick makes those like it less promising, since its run will tell of them too.
void Sampler::pick_among(std::vector<Site> sites, std::size_t count,
                         std::vector<Candidate>& batch) {
  std::erase_if(sites, [&](const Site& site) { return !is_open(site); });
  std::vector<double> promise = promises(sites);
  const std::size_t picks = std::min(sites.size(), kVisitsForEachRun * count);
  for (std::size_t pick = 0; pick < picks && batch.size() < count && !must_stop(); ++pick) {
    const std::size_t best = std::ranges::max_element(promise) - promise.begin();
    promise[best] = -1;
    if (!is_open(sites[best])) continue;
    if (auto candidate = visit(sites[best])) batch.push_back(*std::move(candidate));
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (promise[i] > 0) promise[i] *= 1 - speed_.likeness(sites[i].place, sites[best].place);
    }
  }
}

std::vector<Candidate> Sampler::propose() {
  constexpr int kMostEmptyRounds = 8;
  std::vector<Candidate> batch;
  if (auto start = terrain_->start(); start && runs_.empty() && is_open(*start)) {
    if (auto candidate = visit(*std::move(start))) return {*std::move(candidate)};
  }
  for (int round = 0; round < kMostEmptyRounds && batch.empty() && !must_stop(); ++round) {
    std::vector<Site> sites = terrain_->sites(leaders(), dice_);
    const std::int64_t left = allowance() - std::ssize(runs_);
    if (left <= 0 || std::ssize(visits_) >= kVisitsForEachRun * allowance()) break;
    fit();
    // Larger batches keep more threads busy, but learn less from each other.
    const std::int64_t count = std::clamp<std::int64_t>(std::ssize(runs_) / 12, 1, 8);
    pick_among(std::move(sites), std::min(count, left), batch);
  }
  return batch;
}

}  // namespace tiletune
