#include <fmt/format.h>

#include <set>

#include "base/errors.h"
#include "base/text.h"
#include "cli/problem_flags.h"
#include "cli/recheck/proof.h"
#include "results/export/exports.h"
#include "results/store/fingerprint.h"
#include "results/store/wholeness.h"
#include "results/views/page.h"

namespace tiletune::cli {
namespace {

class Export final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"export", "Write a report's verified winners as code or configs",
            "export out/report.json --as project --out deploy/"};
  }

  std::vector<Flag> flags() override {
    return {
        {"REPORT", "", "Reports or tuned.yaml files", &paths_, true},
        {"--as", "FORM", "project, header, ascendc, opencl, json, yaml, t4 or html", &form_, true},
        {"--out", "DIR", "Where the files go", &out_, true},
        {"--stack-budget", "SIZE", "Cap on the temp buffer; it picks among a problem's results",
         &budget_},
        {"--partial", "", "Export what there is, although problems are missing", &partial_},
        force_flag(force_)};
  }

  Reply run(const Console& console) override {
    const std::vector<std::string> forms{"project", "header", "ascendc", "opencl",
                                         "json",    "yaml",   "t4",      "html"};
    const std::string& form = forms[parse_choice(form_, "--as", forms)];
    Outputs outputs(force_);
    std::vector<Json> reports(paths_.size());
    std::ranges::transform(paths_, reports.begin(), read_report);
    Json report = merged(reports);
    const bool has_tiling_func = form == "project" || form == "ascendc";
    choose_budget(report, has_tiling_func || form == "header");
    // The page shows every other gap itself.
    check_gaps(form == "html" ? missing_shards(report) : what_is_missing(report), console);
    std::vector<Winner> winners;
    for (Json& result : report["results"]) {
      if (form == "html") break;  // it recommends nothing that the report did not
      check_fingerprint(result);
      const Restored restored(report, result);
      Proved proved = prove_winners(restored, result, outputs);
      if (has_tiling_func) add_stand_in(restored, result, proved);
      for (const std::string& warning : proved.warnings)
        console.err << "tiletune: warning: " << warning << ".\n";
      std::ranges::move(proved.winners, std::back_inserter(winners));
      if (form == "t4") renew_ranking(restored, result);
    }

    std::vector<FileText> files;
    if (form == "project") files = export_projects(report, winners);
    if (form == "header") files = export_header(report, winners);
    if (form == "ascendc") files = export_ascendc(report, winners);
    if (form == "opencl") files = export_opencl(winners);
    if (form == "json") files = {{"tuned.json", as_json_text(tuned_json(report))}};
    if (form == "yaml") files = {{"tuned.yaml", as_yaml_text(tuned_json(report))}};
    if (form == "t4") files = export_t4(report);
    if (form == "html") {
      if (!std::ranges::all_of(reports, [](const Json& one) { return one.contains("totals"); })) {
        throw InputError("--as html", "tuned configs have no rankings to draw",
                         "Give the report.json");
      }
      files = {{"report.html", page_text(report)}};
    }
    Reply reply{{{"files", Json::array()}}, ""};
    for (FileText& file : files) {
      file.path = out_ / file.path;
      reply.document["files"].push_back(file.path.string());
      reply.table += file.path.string() + '\n';
    }
    outputs.write(out_, std::move(files));
    return reply;
  }

 private:
  void check_gaps(std::vector<std::string> gaps, const Console& console) const {
    constexpr std::size_t kMostNamed = 10;
    if (gaps.empty()) return;
    if (const std::size_t count = gaps.size(); count > kMostNamed) {
      gaps.resize(kMostNamed);
      gaps.push_back(fmt::format("and {} more", count - kMostNamed));
    }
    const std::string missing = fmt::format("problems are missing: {}", fmt::join(gaps, "; "));
    if (!partial_) {
      throw InputError("report", missing,
                       "Give every shard, tune again, or export what there is with --partial");
    }
    console.err << "tiletune: warning: " << missing << ".\n";
  }

  void choose_budget(Json& report, bool needs_one) const {
    std::map<std::string, std::set<std::string>> budgets;
    for (const Json& result : report["results"])
      budgets[problem_key(result)].insert(text_of(result["stack_budget"]));
    const std::string wanted =
        budget_ ? std::to_string(parse_byte_size(*budget_, "--stack-budget")) : "";
    for (const auto& [problem, sizes] : budgets) {
      if (sizes.size() == 1 || (budget_ ? sizes.contains(wanted) : !needs_one)) continue;
      throw InputError(
          "--stack-budget",
          fmt::format("{} was tuned for the budgets {}", problem, fmt::join(sizes, ", ")),
          "Give one of them");
    }
    std::erase_if(report["results"].get_ref<Json::array_t&>(), [&](const Json& result) {
      return budget_ && budgets[problem_key(result)].size() > 1 &&
             text_of(result["stack_budget"]) != wanted;
    });
    if (budget_) keep_within(std::stoll(wanted), report);
  }

  static void keep_within(std::int64_t budget, Json& report) {
    const auto is_over = [=](const Json& entry) {
      return !entry.is_null() && entry.at("stack_bytes") > budget;
    };
    for (Json& result : report["results"]) {
      if (is_over(result["best"])) {
        throw InputError("--stack-budget",
                         fmt::format("the winner of {} needs more", problem_key(result)),
                         "Tune with this budget");
      }
      if (is_over(result["best_drop_in"])) result["best_drop_in"] = nullptr;
      if (result.contains("ranking"))
        std::erase_if(result["ranking"].get_ref<Json::array_t&>(), is_over);
    }
    cap_fallbacks(report, budget);
  }

  std::vector<std::string> paths_;
  std::string form_;
  std::string out_;
  std::optional<std::string> budget_;
  bool partial_ = false;
  bool force_ = false;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace tiletune::cli
