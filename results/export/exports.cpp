#include "results/export/exports.h"

#include <fmt/core.h>

#include "base/embedded.h"
#include "results/store/wholeness.h"

namespace tiletune {

std::string filled_template(std::string_view name,
                            const std::map<std::string, std::string>& values) {
  std::string text;
  std::string_view rest = embedded_text(fmt::format("results/export/templates/{}.in", name));
  for (std::size_t open = rest.find('@'); open != std::string_view::npos; open = rest.find('@')) {
    const std::size_t close = rest.find('@', open + 1);
    text.append(rest.substr(0, open))
        .append(values.at(std::string(rest.substr(open + 1, close - open - 1))));
    rest.remove_prefix(close + 1);
  }
  return text.append(rest);
}

std::string title_of(const Json& result) {
  const Json& problem = result["problem"];
  return text_of(Json{problem.at("op"), problem.at("shape"), problem.at("dtype"),
                      text_of(problem.at("attrs"))});
}

// T4 has no place for a problem, so each gets a file. Readers disagree on one key's spelling.
std::vector<FileText> export_t4(const Json& report) {
  std::vector<FileText> files;
  for (const Json& result : report["results"]) {
    Json rows = Json::array();
    for (const Json& entry : result.value("ranking", Json::array({result["best"]}))) {
      if (!has_passed(entry)) continue;
      const bool measured = entry.contains("measured") && entry["measured"].contains("median_us");
      const double ms =
          (measured ? entry["measured"]["median_us"] : entry.at("time_us")).get<double>() / 1e3;
      rows.push_back(
          {{"timestamp", "1970-01-01 00:00:00+00:00"},
           {"configuration", entry.at("knobs")},
           {"times",
            {{"compilation_time", 0},
             {"compilation", 0},
             {"framework", 0},
             {"search_algorithm", 0},
             {"validation", 0},
             {"runtimes", Json::array({ms})}}},
           {"invalidity", "correct"},
           {"correctness", 1},
           {"measurements", Json::array({{{"name", "time"},
                                          {"value", ms},
                                          {"unit", "ms"},
                                          {"basis", measured ? "measured" : "estimated"}}})},
           {"objectives", Json::array({"time"})}});
    }
    const Json document{{"schema_version", "1.0.0"},
                        {"metadata",
                         {{"timeunit", "milliseconds"},
                          {"device", result["device"]},
                          {"problem", result["problem"]}}},
                        {"results", rows}};
    files.push_back(
        {report["results"].size() == 1 ? "t4.json" : fmt::format("t4-{}.json", files.size() + 1),
         as_json_text(document)});
  }
  return files;
}

}  // namespace tiletune
