// The problems of one `tune`: looked up in the cache, tuned side by side, and stored.
#pragma once

#include "cli/problem_flags.h"
#include "cli/progress_bar.h"
#include "readers/workloads/workload.h"
#include "results/store/cache.h"
#include "results/store/wholeness.h"
#include "tuner/tune.h"

namespace tiletune::cli {

struct Job {
  std::shared_ptr<const Subject> subject;
  std::vector<Budget> budgets;
  std::string title{};
  std::int64_t count = 1;
  Launches timed{};  // those that have a measured time
  Json profiled{};   // as the report has it, if they are a profile's vector time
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

// Drops the jobs of other shards. A profile's stay among the skipped, so that its times add up.
void keep_only(Shard shard, Jobs& jobs);

// One problem's results, one for each budget. Throws InputError.
Json run_job(const Job& job, TuneOptions options, Cache& cache);

// The most time-consuming go first, so that a run that is stopped has what matters. A job that
// fails, or that there is no time left to start, is added to the skipped.
Json run_jobs(Jobs& jobs, const TuneOptions& options, Cache& cache, const ProgressBar& bar);

}  // namespace tiletune::cli
