#include "results/overview/overview.h"

#include <algorithm>
#include <map>

#include "kernels/op.h"
#include "results/overview/coverage.h"
#include "results/store/wholeness.h"
#include "tuner/insight/ties.h"

namespace tiletune {
namespace {

template <class T>
std::vector<T> costliest_first(const std::map<std::string, T>& by_name, auto time_us) {
  std::vector<T> all;
  all.reserve(by_name.size());
  for (const auto& [name, one] : by_name) all.push_back(one);
  std::ranges::stable_sort(all, std::greater{}, time_us);
  return all;
}

double estimated_us(const Json& result) {
  const Json& entry = result.at("stock").is_null() ? result.at("best") : result["stock"];
  if (entry.is_null()) return 0;
  return result["problem"].at("count").get<double>() * entry.at("time_us").get<double>();
}

// A number that the kernel only computes with leaves its instructions as they are.
bool is_plain_number(const std::string& op_name, const std::string& attribute) {
  const Op* op = tunable(op_name);
  if (op == nullptr || attribute == "exponent" || attribute == "p") return false;
  return std::ranges::any_of(op->planner.info().attributes, [&](const Parameter& one) {
    return one.name == attribute &&
           (one.kind == Parameter::Kind::kReal || one.kind == Parameter::Kind::kPositiveReal);
  });
}

class OverviewSums {
 public:
  OverviewSums(const Json& device, bool is_measured) : overview_{&device, is_measured} {}

  void add_result(const Json& result) {
    const Json& problem = result["problem"];
    const Launches launches = launches_in(overview_, result);
    for (const Assumption& one : assumptions_of(problem)) {
      Assumption& sum = assumptions_.try_emplace(one.op + ' ' + one.what, one).first->second;
      ++sum.problems;
      sum.time_us += launches.time_us;
    }
    // A profile has those without a winner among the skipped.
    const bool is_tuned = has_passed(result.at("best"));
    if (is_tuned || !overview_.is_measured)
      add_share(problem.at("op"), launches, is_tuned, saving_of(result));
  }

  void add_skipped(const Json& row) {
    const Launches launches = Launches::of(row);
    if (!row.value("vector", false)) {
      const auto* kind = std::ranges::find(kWorkKindNames.begin(), kWorkKindNames.end() - 1,
                                           text_of(row.at("kind")));
      overview_.kinds_us.at(kind - kWorkKindNames.begin()) += launches.time_us;
      return;
    }
    add_share(row.at("type"), launches, false, {});
    Gap& gap =
        gaps_.try_emplace(text_of(Json{row["type"], row.at("reason")}), Gap{&row}).first->second;
    if (launches.time_us > Launches::of(*gap.costliest).time_us) gap.costliest = &row;
    gap.launches += launches;
  }

  Overview overview() && {
    if (overview_.is_measured) overview_.kinds_us[0] = overview_.all.time_us;
    overview_.ops = costliest_first(ops_, &OpShare::time_us);
    overview_.assumptions = costliest_first(assumptions_, [](const Assumption& one) {
      return std::pair(one.changes_work, one.time_us);
    });
    overview_.gaps = costliest_first(gaps_, [](const Gap& gap) { return gap.launches.time_us; });
    return std::move(overview_);
  }

 private:
  void add_share(const std::string& name, Launches launches, bool is_tuned, const Saving& saving) {
    const OpShare share{name, launches.calls, launches.time_us, is_tuned ? launches.time_us : 0,
                        saving};
    ops_.try_emplace(name, OpShare{name}).first->second += share;
    overview_.all += share;
  }

  Overview overview_;
  std::map<std::string, OpShare> ops_;
  std::map<std::string, Assumption> assumptions_;
  std::map<std::string, Gap> gaps_;
};

}  // namespace

Saving& Saving::operator+=(const Saving& more) {
  gains += more.gains;
  ties += more.ties;
  stock_us += more.stock_us;
  tuned_us += more.tuned_us;
  saved_us += more.saved_us;
  least_saved_us += more.least_saved_us;
  most_saved_us += more.most_saved_us;
  return *this;
}

OpShare& OpShare::operator+=(const OpShare& more) {
  calls += more.calls;
  time_us += more.time_us;
  covered_us += more.covered_us;
  saving += more.saving;
  return *this;
}

Saving saving_of(const Json& result) {
  const Json& best = result.at("best");
  if (!has_passed(best) || !best.contains("speedup")) return {};
  const double count = result["problem"].at("count");
  const Json& stock = result.at("stock");
  Saving saving{.stock_us = count * stock.at("time_us").get<double>(),
                .tuned_us = count * best.at("time_us").get<double>()};
  const Json range = best.value("speedup_range", Json::array({best["speedup"], best["speedup"]}));
  if (stock.contains("tie") || best["speedup"] <= 1 + kNoise || range.at(0) <= 1) {
    saving.ties = 1;
    return saving;
  }
  saving.gains = 1;
  saving.saved_us = saving.stock_us - saving.tuned_us;
  saving.least_saved_us = saving.stock_us * (1 - 1 / range.at(0).get<double>());
  saving.most_saved_us = saving.stock_us * (1 - 1 / range.at(1).get<double>());
  return saving;
}

Launches launches_in(const Overview& overview, const Json& result) {
  const Json& problem = result.at("problem");
  if (overview.is_measured) return profiled_launches(problem);
  return {problem.at("count").get<std::int64_t>(), estimated_us(result)};
}

std::vector<Assumption> assumptions_of(const Json& problem) {
  std::vector<Assumption> all;
  const std::string op = problem.at("op");
  for (const Json& listed : problem.value("assumed", Json::array())) {
    const std::string name = text_of(listed);
    const Json& attrs = problem.at("attrs");
    all.push_back({op, attrs.contains(name) ? name + '=' + text_of(attrs[name]) : name,
                   !is_plain_number(op, name), attrs.contains(name)});
  }
  return all;
}

std::vector<Overview> overviews_of(const Json& report) {
  std::vector<Overview> all;
  for (const Json& device : report["devices"]) {
    const std::vector<const Json*> results = fastest_results(report["results"], device);
    const bool is_measured = !coverage_on(device, report["results"], report["skipped"]).is_null();
    if (!is_measured && results.size() < 2) continue;
    OverviewSums sums(device, is_measured);
    for (const Json* result : results) sums.add_result(*result);
    for (const Json& row : report["skipped"]) {
      if (is_measured && row.contains("time_us") && holds_for(row, text_of(device.at("name"))))
        sums.add_skipped(row);
    }
    all.push_back(std::move(sums).overview());
  }
  return all;
}

}  // namespace tiletune
