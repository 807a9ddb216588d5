// The problems of one `tune`: looked up in the cache, tuned side by side, and stored.
#pragma once

#include "cli/problem_flags.h"
#include "readers/workloads/workload.h"
#include "results/store/cache.h"
#include "tuner/tune.h"

namespace tiletune::cli {

struct Job {
  std::shared_ptr<const Subject> subject;
  std::vector<Budget> budgets;
  std::string title{};
  std::int64_t count = 1;
  std::int64_t profiled_calls = 0;
  double profile_total_us = 0;
  std::vector<std::string> assumed{};
  Choices choices{};
};

struct Jobs {
  std::vector<SharedDevice> devices;
  std::vector<Job> list;
  Json skipped = Json::array();
};

// Rows that mean the same become one job, and those that are wrong are skipped. Each goes to every
// device of its kind, or to its op's default.
Jobs jobs_of(const Workload& workload, const ProblemFlags& flags);

// Gives each job the values of --knob for the knobs that it has. Throws InputError for a knob that
// none has.
void limit_knobs(Jobs& jobs, const std::vector<std::string>& texts);

// One problem's results, one for each budget. Throws InputError.
Json run_job(const Job& job, TuneOptions options, Cache& cache);

// A job that fails, or that there is no time left to start, is added to the skipped.
Json run_jobs(Jobs& jobs, const TuneOptions& options, Cache& cache);

}  // namespace tiletune::cli
