#include "results/store/report_folder.h"

#include <fmt/core.h>

#include "base/errors.h"
#include "results/store/stored.h"
#include "results/store/wholeness.h"
#include "results/views/page.h"

namespace tiletune {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> report_paths(const fs::path& folder) {
  return {folder / "report.json", folder / "report.yaml", folder / "report.html",
          folder / "tuned.yaml"};
}

// Empty if there is no such file.
std::string earlier_text(const fs::path& path) {
  try {
    return peek_at_file(path, kMostReportBytes);
  } catch (const InputError&) {
    return "";
  }
}

// Null unless the text is a report, exactly as tiletune lays one out.
Json earlier_report(const std::string& text) {
  try {
    if (!Json::accept(text)) return {};
    Json report = parse_document(text, "");
    const bool is_report = report.contains("tool_version") && report.contains("totals") &&
                           report.contains("results") && as_json_text(report) == text;
    return is_report ? report : Json();
  } catch (const InputError&) {
    return {};
  }
}

// The first release kept no record, and a copy may lack it. The four files then vouch for each
// other, since an edit to one leaves it at odds with the rest.
void recognise_report(const fs::path& folder, Outputs& outputs) {
  const auto is_unknown = [&](const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored) && !outputs.is_recorded(path);
  };
  if (std::ranges::none_of(report_paths(folder), is_unknown)) return;
  Json report = earlier_report(earlier_text(folder / "report.json"));
  if (report.is_null()) return;
  const auto holds = [&](const char* name, const std::string& text) {
    if (earlier_text(folder / name) == text) outputs.recognise(folder / name);
  };
  outputs.recognise(folder / "report.json");
  holds("report.yaml", as_yaml_text(report));
  if (is_page_of(report, earlier_text(folder / "report.html")))
    outputs.recognise(folder / "report.html");
  Json tuned = tuned_json(report);
  holds("tuned.yaml", as_yaml_text(tuned));
  tuned.erase("skipped");  // which the first release left out
  holds("tuned.yaml", as_yaml_text(tuned));
}

bool would_lose_results(const fs::path& folder, const Json& report) {
  const Json earlier = earlier_report(earlier_text(folder / "report.json"));
  if (earlier.is_null()) return false;
  std::map<std::string, ResultProgress> now;
  for (const Json& result : report["results"]) now[result_key(result)] = progress_of(result);
  return std::ranges::any_of(earlier["results"], [&](const Json& result) {
    return progress_of(result) > now[result_key(result)];
  });
}

}  // namespace

ReportFolder::ReportFolder(const std::optional<std::string>& path, Outputs& outputs)
    : path_(path), outputs_(outputs) {
  if (!path_) return;
  recognise_report(*path_, outputs_);
  outputs_.check(report_paths(*path_));
  make_folder(*path_);
}

void ReportFolder::attach(std::string name, std::string text) {
  if (path_) outputs_.check({*path_ / name});
  attached_ = {std::move(name), std::move(text)};
}

std::string ReportFolder::names_of_files() const {
  return "report.json, report.yaml, report.html" +
         (attached_ && !attached_->bytes.empty() ? ", tuned.yaml and " + attached_->path.string()
                                                 : " and tuned.yaml");
}

std::optional<fs::path> ReportFolder::write(const Json& report, Ending ending) {
  if (!path_) return std::nullopt;
  fs::path folder = *path_;
  const bool is_cut_short = ending == Ending::kMaybeCutShort && !is_finished(report);
  for (int n = 1; is_cut_short && would_lose_results(folder, report); ++n)
    folder = *path_ / (n == 1 ? "partial" : fmt::format("partial-{}", n));
  const std::vector<fs::path> paths = report_paths(folder);
  std::vector<FileText> files{{paths[0], as_json_text(report)},
                              {paths[1], as_yaml_text(report)},
                              {paths[2], page_text(report)},
                              {paths[3], as_yaml_text(tuned_json(report))}};
  if (attached_) outputs_.check({folder / attached_->path});
  if (attached_ && !attached_->bytes.empty())
    files.push_back({folder / attached_->path, attached_->bytes});
  outputs_.write(folder, std::move(files));
  if (std::error_code absent; attached_ && attached_->bytes.empty())
    fs::remove(folder / attached_->path, absent);
  return folder;
}

}  // namespace tiletune
