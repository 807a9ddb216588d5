#include "base/errors.h"
#include "base/parallel.h"
#include "base/text.h"
#include "cli/jobs.h"
#include "cli/model_flags.h"
#include "cli/progress_bar.h"
#include "cli/project_tuning.h"
#include "readers/spec/kernel_spec.h"
#include "results/advice.h"
#include "results/report.h"
#include "results/store/fingerprint.h"
#include "results/store/stored.h"
#include "results/store/wholeness.h"

namespace tiletune::cli {
namespace {

using Started = std::filesystem::file_time_type;
using FilesByDevice = std::map<std::string, std::vector<std::filesystem::path>>;

// The same for all shards of one run, wherever each is started.
std::string name_of_run(const Jobs& jobs) {
  std::uint64_t hash = stable_hash("");
  for (const Job& job : jobs.list) {
    hash = stable_hash(problem_json(job.subject->problem).dump() + job.subject->device.name, hash);
    for (const Budget budget : job.budgets)
      hash = stable_hash(fmt::format(" {}", budget.value_or(-1)), hash);
  }
  return fmt::format("{:016x}", hash);
}

class Tune final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"tune", "Find, verify and rank the tilings of a problem, or of a whole workload",
            "tune groupnorm --shape 2x320x64x64 --dtype f16 --groups 32 --out out/"};
  }

  std::vector<Flag> flags() override {
    std::vector<Flag> all = problem_.followed_by(
        {problem_.kernel_flag(),
         problem_.auto_sync_flag(),
         model_.dimension_flag(),
         {"--knob", "KEY=VALUES",
          "Try only these, as in 8 or 1,2,4 or 128..4096:128; may be repeated", &knobs_},
         {"--strategy", "auto|list|sample",
          "Run the whole list, or a sample (auto: a sample if the list is too long)", &strategy_},
         {"--seed", "N", "Of the sample (1)", &seed_},
         {"--runs", "N", "Candidates in the sample (a tenth of the list, from 16 to 240)", &runs_},
         {"--top", "N", "Ranks to show (10)", &top_},
         {"--out", "DIR",
          "Write the report there as JSON, YAML and HTML, tuned.yaml, and a project's patch",
          &out_},
         force_flag(force_),
         {"--jobs", "N", "Threads (all cores); the report does not depend on them", &threads_},
         {"--verify", "best|top|all", "Which candidates get value runs (best)", &verify_},
         {"--exhaustive", "", "Execute every candidate; the answer is the same", &exhaustive_},
         {"--time-limit", "90s|5m", "End with the best so far after this long", &time_limit_},
         {"--shard", "I/N", "Tune the I-th of N parts of a workload, counted from 1", &shard_},
         {"--cache", "FILE", "Keep results there (tiletune/results.sqlite under XDG_CACHE_HOME)",
          &cache_},
         {"--no-cache", "", "Neither read nor keep results", &no_cache_}});
    all[0] = {"OP|PROJECT|WORKLOAD", "",
              "An op, an operator project's folder, a profile or its folder, a model, or files of "
              "problems",
              &what_};
    for (const Flag& flag : project_.flags()) all.push_back(flag);
    return all;
  }

  Reply run(const Console& console) override {
    const auto started = std::filesystem::file_time_type::clock::now();
    Outputs outputs(force_);
    TuneOptions options = read_options();
    if (!what_.empty() && means_a_project(what_[0], problem_, project_)) {
      Reply reply;
      with_threads(threads(), [&] { reply = run_project(options, started, outputs, console); });
      return reply;
    }
    check_is_no_project(console);
    const bool one_problem = problem_.kernel_spec || names_an_op();
    Jobs jobs = one_problem ? only_job() : workload_jobs(console);
    limit_knobs(jobs, knobs_);
    FilesByDevice files = device_files();
    const Json shard = shard_ ? shard_json(parse_shard(*shard_), name_of_run(jobs)) : Json();
    if (shard_) keep_only(parse_shard(*shard_), jobs);
    ReportFolder folder(out_, outputs);
    Cache cache(cache_path(), [&](const std::string& text) {
      console.err << "tiletune: warning: " << text << ".\n";
    });

    Json results;
    with_threads(threads(), [&] {
      const ProgressBar bar(console);
      if (one_problem) options.search.progress = bar.callback();
      results =
          one_problem ? run_job(jobs.list[0], options, cache) : run_jobs(jobs, options, cache, bar);
    });
    add_fingerprints(jobs, std::move(files), started, results, outputs);
    Json devices = Json::array();
    for (const SharedDevice& device : jobs.devices) devices.push_back(device_json(*device));
    Json report = report_of(devices, std::move(results), std::move(jobs.skipped), !one_problem);
    if (shard_) report.update({{"shard", trim(*shard_)}, {"shards", Json::array({shard})}});

    // A shard may rightly have no problem at all.
    const bool has_nothing = report["results"].empty() && !shard_;
    const Ending ending = must_stop() || has_nothing ? Ending::kMaybeCutShort : Ending::kComplete;
    Reply reply = reply_with(std::move(report), folder, ending, console,
                             one_problem ? what_ : import_arguments());
    if (must_stop() && !was_interrupted())
      console.err << "tiletune: the time limit was reached; this is the best so far.\n";
    if (has_nothing && !must_stop()) reply.failure = "nothing could be tuned; the report lists why";
    return reply;
  }

 private:
  Reply run_project(TuneOptions options, Started started, Outputs& outputs,
                    const Console& console) {
    check_projects_flags();
    std::optional<ProgressBar> bar(console);
    options.search.progress = bar->callback();
    if (options.search.progress) options.search.progress("finding the knobs", 0);
    const auto project = project_.open(what_[0], problem_, !no_cache_);
    if (out_) keep_out_of(*project, *out_, "--out");
    const auto [subject, choices] = project_job(project, project_.call_text(problem_),
                                                parse_l2_state(problem_.text.l2), knobs_);
    if (!can_be_tuned(*subject)) return reply_for_wrong_project(subject->own_outcome().verdict);
    ReportFolder folder(out_, outputs);
    folder.attach(kPatchFile);

    options.choices = choices;
    const TunedProject tuned = tune_project(*subject, std::move(options));
    bar.reset();
    const Verdict& own = subject->own_outcome().verdict;
    if (own.rules_out() && tuned.ranking.ranking.empty()) return reply_for_wrong_project(own);
    const Jobs jobs{{project->setting().device}, {{subject, {}}}};
    Json results = Json::array({project_result_json(*subject, tuned)});
    add_fingerprints(jobs, device_files(), started, results, outputs);
    folder.attach(kPatchFile, unified_diff(tuned.advice.patch.changes));
    const Json devices = Json::array({device_json(subject->device)});
    return reply_with(report_of(devices, std::move(results), Json::array(), false), folder,
                      must_stop() ? Ending::kMaybeCutShort : Ending::kComplete, console);
  }

  void check_projects_flags() const {
    for (const auto& [flag, is_given] :
         {std::pair{"--kernel", problem_.kernel_spec.has_value()},
          {"--shard", shard_.has_value()},
          {"--cache", cache_.has_value()},
          {"--stack-budget", !problem_.budgets.empty()},
          {"--scope", parse_scope(problem_.text.scope) != Scope::kOperator}}) {
      if (is_given) throw InputError(flag, "it does not apply to a project", "Leave it out");
    }
    if (what_.size() > 1)
      throw InputError("arguments", "a project is tuned alone", "Give one folder, and no workload");
  }

  void check_is_no_project(const Console& console) const {
    if (const auto flag = project_.first_given())
      throw InputError(*flag, "it is for an operator project",
                       "Leave it out, or name the project's folder");
    if (!what_.empty() && project::looks_like_a_project(what_[0]))
      console.err << fmt::format(
          "tiletune: this tunes the built-in op; for your project, write ./{}.\n", what_[0]);
  }

  [[nodiscard]] int threads() const {
    return static_cast<int>(threads_ ? parse_count(*threads_, "--jobs", 1024) : 0);
  }

  [[nodiscard]] TuneOptions read_options() const {
    TuneOptions options;
    options.search.top = parse_count(top_, "--top", 100'000);
    options.search.exhaustive = exhaustive_;
    options.search.verify =
        static_cast<VerifyScope>(parse_choice(verify_, "--verify", {"best", "top", "all"}));
    read_strategy(options);
    if (time_limit_)
      stop_after(std::chrono::duration<double>(parse_seconds(*time_limit_, "--time-limit")));
    return options;
  }

  // Asking for a number of runs is asking for a sample, and asking for every run is not.
  void read_strategy(TuneOptions& options) const {
    options.approach =
        static_cast<Approach>(parse_choice(strategy_, "--strategy", {"auto", "list", "sample"}));
    const std::optional<std::int64_t> seed = to_whole(seed_);
    if (!seed || *seed < 0)
      throw InputError("--seed", fmt::format("'{}' is not a whole number of 0 or more", seed_),
                       "Give one such as 7");
    options.sample.seed = *seed;
    if (runs_) options.sample.runs = parse_count(*runs_, "--runs", 10'000);
    const bool samples = runs_ || options.approach == Approach::kSample;
    const bool lists = exhaustive_ || options.approach == Approach::kList;
    if (samples && lists) {
      throw InputError(
          runs_ ? "--runs" : "--strategy sample",
          exhaustive_ ? "it contradicts --exhaustive" : "it contradicts --strategy list",
          "Give one of them");
    }
    options.sample.stops_at_a_tenth = samples;
    if (samples || lists) options.approach = samples ? Approach::kSample : Approach::kList;
  }

  [[nodiscard]] FilesByDevice device_files() const {
    std::vector<std::string> named = problem_.devices;
    named.insert(named.end(), workload_devices_.begin(), workload_devices_.end());
    if (problem_.kernel_spec && named.empty())
      named.push_back(device_of_spec(*problem_.kernel_spec));
    FilesByDevice files;
    for (const std::string& name : named) {
      if (is_device_file(name))
        files.insert({load_device(name).name, {std::filesystem::absolute(name)}});
    }
    return files;
  }

  void add_fingerprints(const Jobs& jobs, FilesByDevice files, Started started, Json& results,
                        Outputs& outputs) const {
    const auto has_winner = [](const Json& result) { return !result["best"].is_null(); };
    if (jobs.list.size() == 1 && std::ranges::any_of(results, has_winner)) {
      for (const std::filesystem::path& file : jobs.list[0].subject->files()) {
        outputs.protect(file);
        files[jobs.devices[0]->name].push_back(file);
      }
    }
    for (const auto& [device, paths] : files) {
      const Json fingerprint = fingerprint_of(paths, started);
      for (Json& result : results) {
        if (result["device"] == device) result["files"] = fingerprint;
      }
    }
  }

  [[nodiscard]] bool names_an_op() const {
    if (what_.empty() || !problem_.shapes.empty()) return true;
    std::error_code unknown;
    if (std::filesystem::exists(what_[0], unknown) && !project::looks_like_a_project(what_[0]))
      return false;
    return !problem_.dtypes.empty() || tunable(what_[0]) != nullptr;
  }

  Jobs only_job() {
    if (what_.size() > 1 || shard_)
      throw InputError("arguments", "an op takes no workload and no --shard",
                       "Give either OP --shape ..., or files");
    problem_.text.op = what_.empty() ? "" : what_[0];
    const std::shared_ptr<const Subject> subject = problem_.subject(!no_cache_);
    return {{std::make_shared<Device>(subject->device)},
            {{subject, parse_budgets(problem_.budgets)}}};
  }

  Jobs workload_jobs(const Console& console) {
    Workload workload = read_workloads(what_, console.err, model_.options(problem_.dtypes));
    supply_attributes(workload, problem_.attributes.assignments());
    parse_scope(problem_.text.scope);
    parse_l2_state(problem_.text.l2);
    workload_devices_ = workload.devices;
    return jobs_of(workload, problem_);
  }

  [[nodiscard]] std::vector<std::string> import_arguments() const {
    std::vector<std::string> words = what_;
    for (const auto& [name, extent] : model_.options({}).dimensions)
      words.insert(words.end(), {"--dim", fmt::format("{}={}", name, extent)});
    for (const std::string& dtype : problem_.dtypes) words.insert(words.end(), {"--dtype", dtype});
    for (const std::string& assignment : problem_.attributes.assignments())
      words.insert(words.end(), {"--attr", assignment});
    return words;
  }

  [[nodiscard]] std::optional<std::filesystem::path> cache_path() const {
    if (no_cache_ && cache_)
      throw InputError("--no-cache", "it contradicts --cache", "Give one of them");
    if (cache_) return *cache_;
    return no_cache_ ? std::nullopt : Cache::usual_file();
  }

  std::vector<std::string> what_;
  std::vector<std::string> workload_devices_;
  ProblemFlags problem_;
  ProjectFlags project_;
  ModelFlags model_;
  std::string top_ = "10";
  std::string verify_ = "best";
  std::vector<std::string> knobs_;
  std::string strategy_ = "auto";
  std::string seed_ = "1";
  std::optional<std::string> out_, threads_, time_limit_, shard_, cache_, runs_;
  bool exhaustive_ = false;
  bool no_cache_ = false;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace tiletune::cli
