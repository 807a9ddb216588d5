#include <fmt/format.h>

#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "cli/problem_flags.h"
#include "cli/progress_bar.h"
#include "cli/saved_arrays.h"
#include "readers/npy.h"
#include "results/report.h"
#include "results/views/explanation.h"
#include "results/views/table.h"
#include "results/views/trace.h"
#include "results/views/warnings.h"
#include "tuner/tune.h"

namespace tiletune::cli {
namespace {

// An outcome, or why there is none.
using Choice = std::variant<Outcome, std::string>;

using InputFiles = std::map<std::string, std::string>;  // by the input's name

// Returns the names of those that were read.
std::set<std::string> read_inputs(const InputFiles& files, std::vector<Array>& arrays) {
  std::vector<std::string> names;
  for (const Array& array : arrays) {
    if (array.is_input) names.push_back(array.name);
  }
  std::set<std::string> given;
  for (const auto& [typed, path] : files) {
    Array& array =
        *std::ranges::find(arrays, names[parse_choice(typed, "--input", names)], &Array::name);
    if (!given.insert(array.name).second)
      throw InputError("--input", array.name + " is given twice", "Give it once");
    array.elements = read_npy(path, array.name, array.dtype, array.shape);
  }
  return given;
}

void protect_files(const Subject& subject, Outputs& outputs) {
  for (const std::filesystem::path& file : subject.files()) outputs.protect(file);
}

class Run final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"run", "Run one tiling on the emulator: the best, stock, or the one you choose",
            "run groupnorm --shape 2x320x64x64 --dtype f16 --groups 32 --knob tile=4096 --trace "
            "t.json"};
  }

  std::vector<Flag> flags() override {
    return problem_.followed_by(
        {problem_.kernel_flag(),
         problem_.auto_sync_flag(),
         {"--knob", "KEY=VALUE", "Fix a knob; the others are tuned. May be repeated", &knobs_},
         {"--stock", "", "Run the vendor's tiling, even if it is unsound", &stock_},
         {"--timing-only", "", "Compute no values", &timing_only_},
         {"--input", "NAME=FILE.npy", "An input, in place of test data; may be repeated", &inputs_},
         {"--save", "DIR", "Write the outputs there; an op's main one is out.npy", &save_},
         {"--trace", "FILE.json", "Write a timeline that ui.perfetto.dev opens", &trace_},
         force_flag(force_)});
  }

  Reply run(const Console& console) override {
    check_flags();
    Outputs outputs(force_);
    InputFiles files = input_files();
    const std::unique_ptr<const Subject> subject = problem_.subject(true, files);
    if (problem_.kernel_spec) files.clear();  // the spec has read them in place of its own
    std::vector<Array> arrays = save_ || !files.empty() ? subject->arrays() : std::vector<Array>();
    const std::set<std::string> given = read_inputs(files, arrays);
    protect_files(*subject, outputs);
    check_outputs(arrays, outputs);

    Choice choice = choose(*subject, console);
    if (const auto* why = std::get_if<std::string>(&choice))
      return {{{"warnings", {*why}}}, "", *why};
    auto& outcome = std::get<Outcome>(choice);
    if (!timing_only_) subject->show(outcome, arrays);
    if (!outcome.is_timed()) outcome = subject->time(outcome.candidate, Subject::Cores::kAll);
    protect_files(*subject, outputs);  // now with the headers that the compiler read
    if (trace_ && outcome.run.finished) write_trace(*subject, *trace_, outcome.candidate, outputs);
    std::erase_if(arrays,
                  [&](const Array& array) { return array.is_input && given.contains(array.name); });
    Json entry = entry_json(*subject, outcome);
    if (save_) entry["arrays"] = saved_json(arrays);
    if (save_) save_arrays(*save_, std::move(arrays), outputs);

    std::string failure = outcome.verdict.failure;
    if (failure.empty()) failure = Verdict({}, outcome.run.faults).failure;
    if (failure.empty()) failure = unsound_;
    return {std::move(entry), outcome_text(*subject, outcome),
            failure.empty() ? "" : "this tiling is wrong: " + failure};
  }

 private:
  [[nodiscard]] InputFiles input_files() const {
    InputFiles files;
    for (const std::string& text : inputs_) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos)
        throw InputError("--input", fmt::format("'{}' names no input", text),
                         "Write NAME=" + text + ", as in x=" + text);
      if (!files.emplace(text.substr(0, equals), text.substr(equals + 1)).second)
        throw InputError("--input", text.substr(0, equals) + " is given twice", "Give it once");
    }
    return files;
  }

  void check_outputs(const std::vector<Array>& arrays, Outputs& outputs) const {
    std::vector<std::filesystem::path> paths;
    if (save_) paths = saved_paths(*save_, arrays);
    if (trace_) paths.emplace_back(*trace_);
    outputs.check(paths);
    for (const std::filesystem::path& path : paths) make_folder(path.parent_path());
  }

  void check_flags() const {
    if (stock_ && !knobs_.empty())
      throw InputError("--stock", "stock has no knobs", "Leave out --stock or --knob");
    if (timing_only_ && (save_ || !inputs_.empty())) {
      throw InputError("--timing-only", "it computes nothing to read or save",
                       "Leave it out, or --input and --save");
    }
  }

  // A spec's own knobs are what its user expects to see, unless others are named.
  Choice choose(const Subject& subject, const Console& console) {
    if (stock_ || (problem_.kernel_spec && knobs_.empty())) {
      Baseline baseline = subject.baseline(problem_.only_budget());
      if (baseline.candidate) {
        if (!baseline.sound) unsound_ = baseline.warnings.at(0);
        baseline.candidate->warnings = baseline.warnings;
        return Outcome{*baseline.candidate};
      }
      if (stock_) return fmt::to_string(fmt::join(baseline.warnings, "; "));
    }
    return choose_best(subject, console);
  }

  [[nodiscard]] Fields pinned_knobs(const Subject& subject) const {
    std::vector<std::string> assignments;
    for (const std::string& list : knobs_) {
      for (const std::string_view knob : split(list, ",; ")) {
        if (!knob.empty()) assignments.emplace_back(knob);
      }
    }
    return parse_assignments(assignments, subject.planner().info().knobs_on(subject.device),
                             "knob");
  }

  // If all that can be run are wrong, one of them shows why.
  [[nodiscard]] Choice choose_best(const Subject& subject, const Console& console) const {
    const Constraints limits{pinned_knobs(subject), problem_.only_budget()};
    if (Strategy strategy(subject.planner(), subject.problem, subject.device, limits);
        !strategy.has_neighbours()) {
      if (const auto all = strategy.list_if_affordable(); all && all->candidates.size() == 1)
        return Outcome{all->candidates[0]};
    }
    const ProgressBar bar(console);
    const Ranking ranking =
        tune(subject, {.budgets = {limits.budget},
                       .search = {.top = 1,
                                  .verify = timing_only_ ? VerifyScope::kNone : VerifyScope::kBest,
                                  .progress = bar.callback()},
                       .pinned = limits.pinned,
                       .explain = false})[0];
    if (ranking.ranking.empty() &&
        (ranking.removed.empty() || ranking.stopped || ranking.least_working_budget))
      return why_none(subject, ranking);
    Outcome best =
        ranking.ranking.empty() ? ranking.removed.begin()->second.first : ranking.ranking[0];
    if (timing_only_) best.verdict = {};
    return best;
  }

  static void write_trace(const Subject& subject, const std::filesystem::path& path,
                          Candidate& candidate, Outputs& outputs) {
    const Recording recording = record(subject, candidate);
    if (recording.slices.empty())
      throw InputError(
          "--trace",
          "this run has no timeline: it has no instructions, or its time is a sum of terms",
          "Leave it out");
    outputs.write(path.parent_path(), {{path, trace_text(subject.device, recording)}});
    if (recording.truncated) {
      candidate.warnings.push_back(fmt::format("the trace holds only the first {} slices",
                                               with_commas(Recording::kMostSlices)));
    }
  }

  ProblemFlags problem_;

  std::vector<std::string> knobs_;
  bool stock_ = false;
  bool timing_only_ = false;
  bool force_ = false;
  std::vector<std::string> inputs_;
  std::optional<std::string> save_;
  std::optional<std::string> trace_;
  std::string unsound_;  // what the planner has against stock
};

}  // namespace

std::unique_ptr<Command> run_command() { return std::make_unique<Run>(); }

}  // namespace tiletune::cli
