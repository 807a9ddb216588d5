#include <fmt/format.h>

#include <set>

#include "cli/problem_flags.h"
#include "planner/errors.h"
#include "planner/text.h"
#include "results/exports.h"
#include "results/page.h"

namespace tiletune::cli {
namespace {

// With what this build would verify, so that no export holds an entry that fails.
Json checked_configs(const Json& report) {
  for (const Json& result : report["results"]) {
    const Restored restored(report, result);
    for (const char* key : {"best", "best_drop_in"}) {
      if (!result[key].is_null()) static_cast<void>(restored.verified_candidate(result[key]));
    }
  }
  return tuned_json(report);
}

class Export final : public Command {
 public:
  [[nodiscard]] About about() const override {
    return {"export", "Write a report's verified winners as code or configs",
            "export out/report.json --as header --out deploy/"};
  }

  std::vector<Flag> flags() override {
    return {
        {"REPORT", "", "Reports or tuned.yaml files", &paths_, true},
        {"--as", "FORM", "header, ascendc, opencl, json, yaml, t4 or html", &form_, true},
        {"--out", "DIR", "Where the files go", &out_, true},
        {"--stack-budget", "SIZE", "Which result to take of a problem that has several", &budget_}};
  }

  Reply run(const Console& /*console*/) override {
    const std::vector<std::string> forms{"header", "ascendc", "opencl", "json",
                                         "yaml",   "t4",      "html"};
    const std::string& form = forms[parse_choice(form_, "--as", forms)];
    std::vector<Json> reports(paths_.size());
    std::ranges::transform(paths_, reports.begin(), read_report);
    Json report = merged(reports);
    choose_budget(report, form == "header" || form == "ascendc");

    std::vector<FileText> files;
    if (form == "header") files = export_header(report);
    if (form == "ascendc") files = export_ascendc(report);
    if (form == "opencl") files = export_opencl(report);
    if (form == "json") files = {{"tuned.json", as_json_text(checked_configs(report))}};
    if (form == "yaml") files = {{"tuned.yaml", as_yaml_text(checked_configs(report))}};
    if (form == "t4") {
      checked_configs(report);
      files = export_t4(report);
    }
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
    write_atomically(files);
    return reply;
  }

 private:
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
    for (const Json& result : report["results"]) {
      if (!budget_ || result["best"].is_null() ||
          result["best"].at("stack_bytes") <= std::stoll(wanted))
        continue;
      throw InputError("--stack-budget",
                       fmt::format("the winner of {} needs more", problem_key(result)),
                       "Tune with this budget");
    }
  }

  std::vector<std::string> paths_;
  std::string form_;
  std::string out_;
  std::optional<std::string> budget_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace tiletune::cli
