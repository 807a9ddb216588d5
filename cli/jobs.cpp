#include "cli/jobs.h"

#include <atomic>
#include <cmath>
#include <mutex>

#include "base/embedded.h"
#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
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

}  // namespace

Jobs jobs_of(const Workload& workload, const ProblemFlags& flags) {
  Jobs jobs{{}, {}, workload.skipped};
  add_devices(flags.devices, jobs.devices);
  add_devices(workload.devices, jobs.devices);
  const std::size_t given = jobs.devices.size();
  const std::vector<Budget> usual_budgets = parse_budgets(flags.budgets);
  std::map<std::string, std::size_t> index;
  for (const WorkloadRow& row : workload.rows) {
    try {
      const Op& op = op_for(row.problem);
      const OpInfo& info = op.planner.info();
      ProblemText text = row.problem;
      if (text.scope.empty()) text.scope = info.uses_ub ? flags.text.scope : "operator";
      if (text.l2.empty()) text.l2 = flags.text.l2;
      const Problem problem = make_problem(op.planner, text);
      const std::int64_t count = parse_count(row.count, "count", INT32_MAX);
      const auto budgets = !row.stack_budget.empty()
                               ? parse_budgets({row.stack_budget}, "stack_budget")
                           : info.uses_ub ? usual_budgets
                                          : parse_budgets({});
      for (const SharedDevice& device : devices_for(info, given, jobs.devices)) {
        std::unique_ptr<Subject> subject = op.subject(problem, device);
        const auto [entry, is_new] =
            index.try_emplace(problem_json(problem).dump() + device->name, jobs.list.size());
        Job& job = is_new ? jobs.list.emplace_back(Job{std::move(subject), {}, row.title(), 0})
                          : jobs.list[entry->second];
        for (const Budget budget : budgets) {
          if (std::ranges::count(job.budgets, budget) == 0) job.budgets.push_back(budget);
        }
        job.count += count;
        job.profiled_calls += row.profile_us ? count : 0;
        job.profile_total_us += static_cast<double>(count) * row.profile_us.value_or(0);
        if (job.assumed.empty()) job.assumed = row.assumed;
      }
    } catch (const InputError& error) {
      jobs.skipped.push_back(
          skipped_row(fmt::format("{}: {}", row.where, row.title()), error.what(), Skip::kMissing));
    }
  }
  if (jobs.devices.empty())
    jobs.devices.push_back(std::make_shared<Device>(load_device("ascend910b1")));
  return jobs;
}

void limit_knobs(Jobs& jobs, const std::vector<std::string>& texts) {
  const std::vector<std::string> assignments = knob_assignments(texts);
  std::vector<Parameter> of_any_job;
  for (Job& job : jobs.list) {
    const std::vector<Parameter>& knobs = job.subject->planner().info().knobs;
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
  for (Json& result : *results) {
    Json& problem = result["problem"];
    problem["count"] = job.count;
    if (job.profiled_calls != 0)
      problem["profile_us"] =
          std::round(job.profile_total_us / static_cast<double>(job.profiled_calls) * 1e3) / 1e3;
    if (!job.assumed.empty()) problem["assumed"] = job.assumed;
  }
  return *std::move(results);
}

Json run_jobs(Jobs& jobs, const TuneOptions& options, Cache& cache) {
  std::vector<Json> answers(jobs.list.size());  // results, or the reason why there are none
  std::atomic<std::size_t> next = 0;
  std::mutex drawing;
  TuneOptions quiet = options;
  quiet.search.progress = nullptr;
  for_each_in_parallel(thread_count(), [&](std::size_t /*worker*/) {
    for (std::size_t i = next++; i < answers.size(); i = next++) {
      if (const std::unique_lock lock(drawing, std::try_to_lock); lock) {
        options.search.progress(fmt::format("{} of {}", i + 1, answers.size()),
                                static_cast<double>(i) / static_cast<double>(answers.size()));
      }
      try {
        answers[i] = must_stop() ? Json("the run was stopped before it began. Run again to go on.")
                                 : run_job(jobs.list[i], quiet, cache);
      } catch (const InputError& error) {
        answers[i] = error.what();
      }
    }
  });
  Json results = Json::array();
  for (std::size_t i = 0; i < answers.size(); ++i) {
    if (answers[i].is_string()) {
      jobs.skipped.push_back(skipped_row(
          fmt::format("{} on {}", jobs.list[i].title, jobs.list[i].subject->device.name),
          answers[i], Skip::kMissing));
    } else {
      for (Json& result : answers[i]) results.push_back(std::move(result));
    }
  }
  return results;
}

}  // namespace tiletune::cli
