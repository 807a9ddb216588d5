#include "cli/problem_flags.h"
#include "cli/progress_bar.h"
#include "cli/values.h"
#include "results/files.h"
#include "results/page.h"
#include "results/report.h"
#include "results/table.h"

namespace tiletune::cli {
namespace {

class Tune final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"tune", "Find, verify and rank the tilings of a problem",
            "tune groupnorm --shape 2x320x64x64 --dtype f16 --groups 32 --out out/"};
  }

  std::vector<Flag> flags() override {
    return problem_.followed_by(
        {{"--top", "N", "Ranks to show (10)", &top_},
         {"--out", "DIR", "Write report.json, report.yaml, report.html and tuned.yaml there",
          &out_},
         {"--jobs", "N", "Threads (all cores); the report does not depend on them", &jobs_},
         {"--verify", "best|top|all", "Which candidates get value runs (best)", &verify_},
         {"--exhaustive", "", "Execute every candidate; the answer is the same", &exhaustive_}});
  }

  Reply run(const Console& console) override {
    const Request request = problem_.read();
    const Subject subject = request.subject();
    TuneOptions options{.budgets = request.budgets};
    options.search.top = parse_count(top_, "--top", 100'000);
    options.search.exhaustive = exhaustive_;
    options.search.verify =
        static_cast<VerifyScope>(parse_choice(verify_, "--verify", {"best", "top", "all"}));
    const auto jobs = static_cast<int>(jobs_ ? parse_count(*jobs_, "--jobs", 1024) : 0);
    if (out_) make_folder(*out_);

    std::vector<Ranking> rankings;
    with_threads(jobs, [&] {
      const ProgressBar bar(console);
      options.search.progress = bar.callback();
      rankings = tune(subject, options);
    });

    Reply reply{report_json(subject, rankings), ""};
    for (const Ranking& ranking : rankings) {
      reply.table += (reply.table.empty() ? "" : "\n") + ranking_text(subject, ranking);
      if (reply.failure.empty()) reply.failure = ranking.why_none;
    }
    if (out_) {
      const std::filesystem::path folder = *out_;
      write_atomically({{folder / "report.json", as_json_text(reply.document)},
                        {folder / "report.yaml", as_yaml_text(reply.document)},
                        {folder / "report.html", page_text(subject, rankings, reply.document)},
                        {folder / "tuned.yaml", as_yaml_text(tuned_json(reply.document))}});
      console.err << "Wrote report.json, report.yaml, report.html and tuned.yaml to " << *out_
                  << "\n";
    }
    return reply;
  }

 private:
  ProblemFlags problem_;
  std::string top_ = "10";
  std::optional<std::string> out_;
  std::optional<std::string> jobs_;
  std::string verify_ = "best";
  bool exhaustive_ = false;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace tiletune::cli
