#include <fmt/format.h>

#include "base/errors.h"
#include "base/text.h"
#include "cli/arrays.h"
#include "cli/kernel_flags.h"
#include "cli/progress_bar.h"
#include "results/report.h"
#include "results/views/explanation.h"
#include "results/views/table.h"
#include "results/views/trace.h"

namespace tiletune::cli {
namespace {

// An outcome, or why there is none.
using Choice = std::variant<Outcome, std::string>;

class Run final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"run", "Run one tiling on the emulator: the best, stock, or the one you choose",
            "run groupnorm --shape 2x320x64x64 --dtype f16 --groups 32 --knob tile=4096 --trace "
            "t.json"};
  }

  std::vector<Flag> flags() override {
    return problem_.followed_by(
        {kernel_.flag(),
         {"--knob", "KEY=VALUE", "Fix a knob; the others are tuned. May be repeated", &knobs_},
         {"--stock", "", "Run the vendor's tiling, even if it is unsound", &stock_},
         {"--timing-only", "", "Compute no values", &timing_only_},
         {"--input", "NAME=FILE.npy", "An input, in place of test data; may be repeated", &inputs_},
         {"--save", "DIR", "Write the outputs there, the main one as out.npy", &save_},
         {"--trace", "FILE.json", "Write a timeline that ui.perfetto.dev opens", &trace_},
         force_flag(force_)});
  }

  Reply run(const Console& console) override {
    check_flags();
    Outputs outputs(force_);
    if (kernel_.spec) return run_users_kernel(outputs);
    const Request request = problem_.read();
    const Subject subject = request.subject();
    const bool on_gpu = request.op.on_gpu();
    if (on_gpu && trace_)
      throw InputError("--trace", "a GPU's time is a sum of terms, with no timeline",
                       "Leave it out");
    const std::unique_ptr<gpu::Copy> copy = on_gpu ? request.op.copy(request.problem) : nullptr;
    const std::vector<TensorSpec> usual =
        on_gpu ? tensors_of(*copy) : request.op.kernels->tensors(request.problem, {});
    if (has_arrays()) check_array_sizes(usual);
    const NamedBytes inputs = read_inputs(inputs_, usual);
    check_outputs(saved_paths(usual, inputs, save_), outputs);

    Choice choice = stock_ ? choose_stock(request) : choose_best(request, console);
    if (const auto* why_none = std::get_if<std::string>(&choice)) return refusal(*why_none);
    auto& outcome = std::get<Outcome>(choice);
    if (has_arrays()) {
      RunWithArrays done = on_gpu ? run_on_arrays(*copy, outcome.candidate, inputs, save_)
                                  : run_on_arrays(subject, outcome.candidate, inputs, save_);
      outcome.verdict = done.verdict;
      if (save_) outputs.write(*save_, std::move(done.files));
    } else if (!timing_only_ && outcome.verdict.verified == Verified::kNo) {
      outcome.verdict = verify(subject, outcome.candidate);
    }
    return reply_about(subject, outcome, outputs);
  }

 private:
  static Reply refusal(const std::string& why) { return {{{"warnings", {why}}}, "", why}; }

  void check_outputs(std::vector<std::filesystem::path> paths, Outputs& outputs) const {
    std::erase(paths, "");
    if (trace_) paths.emplace_back(*trace_);
    outputs.check(paths);
    for (const std::filesystem::path& path : paths) make_folder(path.parent_path());
  }

  Reply reply_about(const Subject& subject, Outcome& outcome, Outputs& outputs) const {
    if (trace_ && outcome.run.finished) write_trace(subject, *trace_, outcome.candidate, outputs);

    std::string failure = outcome.verdict.failure;
    if (failure.empty() && outcome.run.has_error())
      failure = verdict_of(ValueResult{{}, outcome.run, {}}).failure;
    if (failure.empty()) failure = unsound_;
    return {entry_json(subject, outcome), outcome_text(subject, outcome),
            failure.empty() ? "" : "this tiling is wrong: " + failure};
  }

  Reply run_users_kernel(Outputs& outputs) {
    const std::unique_ptr<UserKernel> user = kernel_.read(problem_, true, inputs_);
    const auto protect_inputs = [&] {
      for (const std::filesystem::path& file : user->files()) outputs.protect(file);
    };
    protect_inputs();
    // Inputs are checked later: one may be saved over itself, which changes nothing.
    std::vector<std::filesystem::path> paths;
    for (const user::Argument& argument : user->spec().arguments) {
      if (save_ && argument.is_result()) paths.push_back(result_path(argument, *save_));
    }
    check_outputs(std::move(paths), outputs);
    const Subject subject = user->subject();
    const OpPlanner& planner = subject.op.planner;
    std::optional<Candidate> chosen =
        planner.baseline(subject.problem, subject.device, {}).candidate;
    if (!knobs_.empty() || !chosen) {
      TuneOptions options = options_for(
          planner,
          Question{subject.problem, subject.device, parse_budgets(problem_.budgets)}.only_budget());
      const std::vector<Candidate> listed =
          Strategy(planner, subject.problem, subject.device, {options.pinned, options.budgets[0]})
              .list()
              .candidates;
      const Ranking ranking = listed.size() == 1 ? Ranking() : user->tune(options)[0];
      if (listed.empty()) return refusal(ranking.why_none);
      chosen = ranking.ranking.empty() ? listed[0] : ranking.ranking[0].candidate;
    }
    UserKernel::Shown shown = timing_only_
                                  ? UserKernel::Shown{user->time(subject.device, *chosen), {}}
                                  : user->show(*chosen);
    protect_inputs();  // now with the headers that the compiler read
    if (save_) outputs.write(*save_, result_files(user->spec(), shown.bytes, *save_));
    return reply_about(subject, shown.outcome, outputs);
  }

  [[nodiscard]] bool has_arrays() const { return save_ || !inputs_.empty(); }

  void check_flags() const {
    if (stock_ && !knobs_.empty())
      throw InputError("--stock", "stock has no knobs", "Leave out --stock or --knob");
    if (timing_only_ && has_arrays()) {
      throw InputError("--timing-only", "it computes nothing to read or save",
                       "Leave it out, or --input and --save");
    }
  }

  Choice choose_stock(const Request& request) {
    Baseline baseline =
        request.op.planner.baseline(request.problem, request.device, request.only_budget());
    if (!baseline.candidate) return fmt::to_string(fmt::join(baseline.warnings, "; "));
    if (!baseline.sound) unsound_ = baseline.warnings.at(0);
    baseline.candidate->warnings = baseline.warnings;
    return Outcome{*baseline.candidate,
                   request.op.on_gpu() ? time_candidate(request.subject(), *baseline.candidate)
                                       : execute(request.subject(), *baseline.candidate, {}),
                   {}};
  }

  [[nodiscard]] TuneOptions options_for(const OpPlanner& planner, Budget budget) const {
    std::vector<std::string> assignments;
    for (const std::string& list : knobs_) {
      for (const std::string_view knob : split(list, ",; ")) {
        if (!knob.empty()) assignments.emplace_back(knob);
      }
    }
    return {.budgets = {budget},
            .search = {.top = 1, .verify = timing_only_ ? VerifyScope::kNone : VerifyScope::kBest},
            .pinned = parse_assignments(assignments, planner.info().knobs, "knob"),
            .explain = false};
  }

  [[nodiscard]] Choice choose_best(const Request& request, const Console& console) const {
    const ProgressBar bar(console);
    TuneOptions options = options_for(request.op.planner, request.only_budget());
    options.search.progress = bar.callback();
    const Ranking ranking = tune(request.subject(), options)[0];
    if (ranking.ranking.empty()) return ranking.why_none;

    Outcome best = ranking.ranking[0];
    if (timing_only_) best.verdict = {};
    return best;
  }

  static void write_trace(const Subject& subject, const std::filesystem::path& path,
                          Candidate& candidate, Outputs& outputs) {
    const Recording recording = record(subject, candidate);
    outputs.write(path.parent_path(), {{path, trace_text(subject.device, recording)}});
    if (recording.truncated) {
      candidate.warnings.push_back(fmt::format("the trace holds only the first {} slices",
                                               with_commas(Recording::kMostSlices)));
    }
  }

  ProblemFlags problem_;
  KernelFlags kernel_;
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
