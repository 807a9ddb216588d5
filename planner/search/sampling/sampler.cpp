#include "planner/search/sampling/sampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/stopping.h"
#include "planner/search/grid.h"

namespace tiletune {
namespace {

constexpr std::int64_t kFewestRuns = 16;
constexpr std::int64_t kMostRuns = 240;
constexpr std::int64_t kPatienceRuns = 100;  // without a gain
constexpr std::int64_t kVisitsForEachRun = 8;

constexpr std::size_t kMostFitted = 96;

// By how much a figure with this guess is expected to exceed `mark`.
double expected_excess(Surrogate::Guess guess, double mark) {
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
  const auto [run, is_new] = runs_.try_emplace(identity, Run{visits_.size(), std::ssize(runs_)});
  if (is_new) {
    visits_.push_back({terrain_->site_of(candidate), identity});
    visited_.insert(to_string(candidate.knobs));
    variants_.insert(visits_.back().site.variant);
  }
  run->second.time_us = time_us;
  best_us_ = HUGE_VAL;
  for (const auto& [name, one] : runs_)
    best_us_ = std::min(best_us_, one.time_us.value_or(HUGE_VAL));
  constexpr double kAsGood = 1.002;
  runs_at_last_gain_ = std::ssize(runs_);
  for (const auto& [name, one] : runs_) {
    if (one.time_us && *one.time_us <= kAsGood * best_us_)
      runs_at_last_gain_ = std::min(runs_at_last_gain_, one.number);
  }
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
  double runs = static_cast<double>(std::min(kMostRuns, runs_at_last_gain_ + kPatienceRuns));
  if (options_.stops_at_a_tenth) runs = std::min(runs, terrain_->rivals(best_us_) / 10);
  return std::max({kFewestRuns, static_cast<std::int64_t>(runs), granted_runs_});
}

// More runs than the usual most buy more compilations too.
std::int64_t Sampler::most_variants() const {
  if (strategy_.grid() == nullptr) return 1;
  return strategy_.grid()->effort.variants_in_a_sample *
         ceil_div(options_.runs.value_or(1), kMostRuns);
}

bool Sampler::is_open(const Site& site) const {
  if (site.lower_bound_us >= best_us_ || visited_.contains(to_string(site.knobs))) return false;
  return variants_.contains(site.variant) || std::ssize(variants_) < most_variants();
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
  any_failed_ = speeds.size() < successes.size();
  std::ranges::stable_sort(speeds, std::greater{}, &Surrogate::Known::value);
  std::ranges::reverse(successes);
  speed_.fit(thinned(std::move(speeds)));
  if (any_failed_) success_.fit(thinned(std::move(successes)));
}

// How likely a site is to work, by how those fared that were come by in the same way.
std::vector<double> Sampler::track_records(const std::vector<Site>& sites) const {
  struct Record {
    double worked = 1;  // so that what is untried gets a turn
    double tried = 1;
  };
  std::map<Site::Way, Record> ways;
  std::map<std::pair<Site::Way, std::string>, Record> moves;
  for (const Visit& visit : visits_) {
    for (Record* record : {&ways[visit.site.way], &moves[{visit.site.way, visit.site.move}]}) {
      record->worked += time_of(visit) ? 1 : 0;
      record->tried += 1;
    }
  }
  const auto share = [](Record record) { return record.worked / record.tried; };
  std::vector<double> records;
  records.reserve(sites.size());
  // The move counts twice: finding a ridge means giving up on the other moves soon.
  for (const Site& site : sites)
    records.push_back(share(ways[site.way]) * std::pow(share(moves[{site.way, site.move}]), 2));
  return records;
}

// The first runs are drawn by lot, in which low bounds and far places have more tickets.
double Sampler::lot(const Site& site) {
  constexpr double kTrustInBounds = 6;
  return dice_.fraction() * (site.way == Site::Way::kDrawn ? 2 : 1) *
         (site.lower_bound_us > 0 ? std::pow(site.lower_bound_us, -kTrustInBounds) : 1);
}

double Sampler::expected_gain(const Site& site) const {
  constexpr double kLeastChance = 0.02;
  const Surrogate::Guess speed = speed_.at(site.place);
  double gain = expected_excess(speed, 1);
  if (site.lower_bound_us > 0) gain -= expected_excess(speed, best_us_ / site.lower_bound_us);
  const double chance = any_failed_ ? success_.at(site.place).mean : 1;
  return std::max(gain, 0.0) * std::clamp(chance, kLeastChance, 1.0);
}

std::vector<double> Sampler::promises(const std::vector<Site>& sites) {
  const bool spreads = is_spreading();
  if (!spreads) fit();
  // A compilation must promise more than a run, and ever more as fewer are left.
  const double spent =
      static_cast<double>(variants_.size()) / static_cast<double>(most_variants() + 1);
  std::vector<double> promises = track_records(sites);
  for (std::size_t i = 0; i < sites.size(); ++i) {
    promises[i] *= spreads ? lot(sites[i]) : expected_gain(sites[i]);
    if (!variants_.contains(sites[i].variant)) promises[i] *= std::pow(1 - spent, 2);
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
  } else if (runs_.try_emplace(visits_.back().identity, Run{visits_.size() - 1, std::ssize(runs_)})
                 .second) {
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
    if (left <= 0 ||
        std::ssize(visits_) >= kVisitsForEachRun * std::max(allowance(), kPatienceRuns))
      break;
    // Larger batches keep more threads busy, but learn less from each other.
    const std::int64_t count = std::clamp<std::int64_t>(std::ssize(runs_) / 12, 1, 8);
    pick_among(std::move(sites), std::min(count, left), batch);
  }
  return batch;
}

}  // namespace tiletune
