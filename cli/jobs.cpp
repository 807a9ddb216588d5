#include "cli/jobs.h"

#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "results/overview/coverage.h"
#include "results/report.h"

namespace tiletune::cli {
namespace {

auto find_named(const std::vector<SharedDevice>& devices, const std::string& name) {
  return std::ranges::find(devices, name, &Device::name);
}

std::vector<SharedDevice> devices_for(const OpInfo& op, std::size_t given,
                                      std::vector<SharedDevice>& devices) {
  std::vector<SharedDevice> found;
  std::copy_if(devices.begin(), devices.begin() + i64(given), std::back_inserter(found),
               [&](const SharedDevice& device) { return op.runs_on(*device); });
  if (!found.empty()) return found;
  if (const auto usual = find_named(devices, op.default_device); usual != devices.end())
    return {*usual};
  return {devices.emplace_back(std::make_shared<Device>(load_device(op.default_device)))};
}

// Those of earlier calls take the place of any of their kind.
void add_devices(const std::vector<std::string>& names, std::vector<SharedDevice>& devices) {
  const std::vector<SharedDevice> earlier = devices;
  for (const std::string& name : names) {
    const auto device = std::make_shared<const Device>(load_device(name));
    if (std::ranges::count(earlier, device->is_gpu(), &Device::is_gpu) != 0) continue;
    const auto namesake = find_named(devices, device->name);
    if (namesake == devices.end()) {
      devices.push_back(device);
    } else if (device_json(**namesake) != device_json(*device)) {
      throw InputError(name + ": name", fmt::format("another device is named {} too", device->name),
                       "Rename one");
    }
  }
}

std::string budgets_text(const std::vector<Budget>& budgets) {
  std::string text;
  for (const Budget budget : budgets) text += fmt::format(" {}", budget.value_or(-1));
  return text;
}

std::string search_text(const TuneOptions& options) {
  std::string text = fmt::format(" {} {} {}", static_cast<int>(options.approach),
                                 options.sample.seed, options.sample.runs.value_or(0));
  for (const auto& [knob, values] : options.choices) {
    text += ' ' + knob;
    for (const Value& value : values) text += ',' + to_string(value);
  }
  return text;
}

class JobList {
 public:
  JobList(const Workload& workload, const ProblemFlags& flags)
      : flags_(flags),
        usual_budgets_(parse_budgets(flags.budgets)),
        jobs_{{}, {}, workload.skipped} {
    add_devices(flags.devices, jobs_.devices);
    add_devices(workload.devices, jobs_.devices);
    given_devices_ = jobs_.devices.size();
    for (const Json& row : workload.skipped)
      add_to_name(text_of(row["problem"]), Launches::of(row));
  }

  void add(const WorkloadRow& row) {
    try {
      add_problem(row);
    } catch (const InputError& error) {
      jobs_.skipped.push_back(skipped_row(fmt::format("{}: {}", row.where, row.title()),
                                          error.what(), Skip::kMissing, row.launch_facts()));
    }
  }

  Jobs jobs() && {
    const std::string profile = fmt::format("{:016x}", name_);
    for (const auto& [place, launches] : vector_time_)
      jobs_.list[place].profiled = Json::array({profiled_json(profile, launches)});
    jobs_.skipped = joined_skips(jobs_.skipped);
    for (Json& row : jobs_.skipped) {
      if (row.contains("time_us")) row["profile"] = profile;
    }
    if (jobs_.devices.empty())
      jobs_.devices.push_back(std::make_shared<Device>(load_device("ascend910b1")));
    return std::move(jobs_);
  }

 private:
  // A sum, so that it is the same however the rows are ordered and merged.
  void add_to_name(const std::string& what, Launches launches) {
    name_ += stable_hash(what) * launches.calls + std::llround(launches.time_us * 1e3);
  }

  void add_problem(const WorkloadRow& row) {
    const Op& op = op_for(row.problem);
    const OpInfo& info = op.planner.info();
    ProblemText text = row.problem;
    if (text.scope.empty()) text.scope = info.uses_ub ? flags_.text.scope : "operator";
    if (text.l2.empty()) text.l2 = flags_.text.l2;
    const Problem problem = make_problem(op.planner, text);
    const std::string key = problem_json(problem).dump();
    const std::int64_t count = parse_count(row.count, "count", INT32_MAX);
    const auto budgets = !row.stack_budget.empty()
                             ? parse_budgets({row.stack_budget}, "stack_budget")
                         : info.uses_ub ? usual_budgets_
                                        : parse_budgets({});
    if (row.is_vector_time) add_to_name(key, row.launches());
    for (const SharedDevice& device : devices_for(info, given_devices_, jobs_.devices)) {
      if (!places_.contains(key + device->name)) {
        jobs_.list.push_back({op.subject(problem, device), {}, row.title(), 0});
        places_[key + device->name] = jobs_.list.size() - 1;
      }
      const std::size_t place = places_[key + device->name];
      Job& job = jobs_.list[place];
      add_new(budgets, job.budgets);
      add_new(row.assumed, job.assumed);
      job.count += count;
      job.timed += row.launches();
      if (row.is_vector_time) vector_time_[place] += row.launches();
    }
  }

  template <class T>
  static void add_new(const std::vector<T>& more, std::vector<T>& all) {
    for (const T& one : more) {
      if (std::ranges::count(all, one) == 0) all.push_back(one);
    }
  }

  const ProblemFlags& flags_;
  std::vector<Budget> usual_budgets_;
  Jobs jobs_;
  std::size_t given_devices_ = 0;
  std::map<std::string, std::size_t> places_;
  std::map<std::size_t, Launches> vector_time_;
  std::uint64_t name_ = 0;  // of the profile, which tells a repeat from another when reports merge
};

void add_launches_of(const Job& job, Json& problem) {
  problem["count"] = job.count;
  if (job.timed.calls != 0) problem["profile_us"] = job.timed.mean_us();
  if (!job.profiled.is_null()) problem["profiled"] = job.profiled;
  if (!job.assumed.empty()) problem["assumed"] = job.assumed;
}

void skip_job(const Job& job, std::string_view reason, Skip kind, Json& skipped) {
  Json result{{"problem", problem_json(job.subject->problem)},
              {"device", job.subject->device.name}};
  add_launches_of(job, result["problem"]);
  const Json rows = rows_without_winner(result, std::string(reason), kind);
  skipped.insert(skipped.end(), rows.begin(), rows.end());
}

// By the measured time, or else by the bytes that they read.
std::vector<std::size_t> costliest_jobs_first(const std::vector<Job>& jobs) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t i) {
    double bytes = 0;
    for (const TensorType& input : jobs[i].subject->problem.inputs)
      bytes += static_cast<double>(input.bytes());
    return std::pair(jobs[i].timed.time_us, bytes * static_cast<double>(jobs[i].count));
  });
  return order;
}

}  // namespace

Jobs jobs_of(const Workload& workload, const ProblemFlags& flags) {
  JobList list(workload, flags);
  for (const WorkloadRow& row : workload.rows) list.add(row);
  return std::move(list).jobs();
}

void keep_only(Shard shard, Jobs& jobs) {
  if (shard.number != 1) {
    std::erase_if(jobs.skipped.get_ref<Json::array_t&>(),
                  [](const Json& row) { return !row.contains("time_us"); });
  }
  std::vector<Job> own;
  for (std::int64_t i = 0; Job & job : jobs.list) {
    if (i++ % shard.count == shard.number - 1) {
      own.push_back(std::move(job));
    } else if (!job.profiled.is_null()) {
      skip_job(job, kInAnotherShard, Skip::kForeign, jobs.skipped);
    }
  }
  jobs.list = std::move(own);
}

void limit_knobs(Jobs& jobs, const std::vector<std::string>& texts) {
  const std::vector<std::string> assignments = knob_assignments(texts);
  std::vector<Parameter> of_any_job;
  for (Job& job : jobs.list) {
    const std::vector<Parameter> knobs =
        job.subject->planner().info().knobs_on(job.subject->device);
    std::vector<std::string> own = assignments;
    std::erase_if(own, [&](const std::string& one) { return !assigns_one_of(one, knobs); });
    try {
      job.choices = parse_choices(own, knobs);
    } catch (const InputError& error) {
      throw job.title.empty() ? error : error.noting("That is for " + job.subject->problem.op);
    }
    for (const Parameter& knob : knobs) {
      if (std::ranges::count(of_any_job, knob.name, &Parameter::name) == 0)
        of_any_job.push_back(knob);
    }
  }
  for (const std::string& one : assignments) {
    if (jobs.list.empty() || assigns_one_of(one, of_any_job)) continue;
    std::vector<std::string> names;
    for (const Parameter& knob : of_any_job) names.push_back(knob.name);
    const std::string name = one.substr(0, one.find('='));
    throw InputError(fmt::format("knob '{}'", name),
                     jobs.list.size() == 1 ? "this op has no such knob"
                                           : "no op of the workload has such a knob",
                     suggest(canonical(name), names));
  }
}

Json run_job(const Job& job, TuneOptions options, Cache& cache) {
  const Subject& subject = *job.subject;
  options.choices = job.choices;
  const std::string key = fmt::format(
      "{} {} {:016x} {} {} {}{};{}", model_hash(), problem_json(subject.problem).dump(),
      std::hash<std::string>()(as_json_text(device_json(subject.device))), options.search.top,
      options.search.exhaustive, static_cast<int>(options.search.verify), budgets_text(job.budgets),
      search_text(options));
  std::optional<Json> results = subject.hash_covers_all() ? cache.find(key) : std::nullopt;
  if (!results) {
    options.budgets = job.budgets;
    results.emplace(Json::value_t::array);
    for (const Ranking& ranking : tune(subject, options))
      results->push_back(result_json(subject, ranking));
    const auto is_partial = [](const Json& result) { return result.contains("stopped_early"); };
    if (subject.hash_covers_all() && std::ranges::none_of(*results, is_partial))
      cache.store(key, *results);
  }
  for (Json& result : *results) add_launches_of(job, result["problem"]);
  return *std::move(results);
}

Json run_jobs(Jobs& jobs, const TuneOptions& options, Cache& cache, const ProgressBar& bar) {
  std::vector<Json> answers(jobs.list.size());  // results, or the reason why there are none
  const std::vector<std::size_t> order = costliest_jobs_first(jobs.list);
  std::atomic<std::size_t> next = 0;
  std::mutex drawing;
  std::size_t done = 0;
  if (!order.empty()) bar.count_problems(0, order.size());
  for_each_in_parallel(thread_count(), [&](std::size_t /*worker*/) {
    for (std::size_t turn = next++; turn < order.size() && !must_stop(); turn = next++) {
      try {
        answers[order[turn]] = run_job(jobs.list[order[turn]], options, cache);
      } catch (const InputError& error) {
        answers[order[turn]] = error.what();
      }
      const std::scoped_lock lock(drawing);
      if (!must_stop()) bar.count_problems(++done, order.size());
    }
  });
  Json results = Json::array();
  for (std::size_t i = 0; i < answers.size(); ++i) {
    const Job& job = jobs.list[i];
    if (answers[i].is_null()) {
      skip_job(job, kNeverBegan, Skip::kMissing, jobs.skipped);
    } else if (answers[i].is_string()) {
      // Nobody asked for a profile's row that the device cannot run.
      skip_job(job, text_of(answers[i]), job.profiled.is_null() ? Skip::kMissing : Skip::kForeign,
               jobs.skipped);
    } else {
      for (Json& result : answers[i]) results.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace tiletune::cli
