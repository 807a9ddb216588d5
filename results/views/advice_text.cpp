#include "results/views/advice_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "results/views/table.h"

namespace tiletune {
namespace {

std::string place_text(const Json& one) {
  return one.contains("file") ? fmt::format("{}:{}", text_of(one["file"]), text_of(one.at("line")))
                              : "-";
}

std::string searched_text(const Json& values) {
  constexpr std::size_t kMostShown = 9;
  if (values.size() <= kMostShown) return text_of(values, ",");
  return fmt::format("{} values from {} to {}", values.size(),
                     text_of(*std::min_element(values.begin(), values.end())),
                     text_of(*std::max_element(values.begin(), values.end())));
}

std::string marked_lines(char mark, const Json& lines) {
  std::istringstream stream(lines.get<std::string>());
  std::string text;
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) text += fmt::format("  {} {}\n", mark, line);
  }
  return text;
}

// The guard is long and dull, so only the patch and the report spell it out.
std::string changes_lines(const Json& changes) {
  std::string text;
  std::string guard;
  for (const Json& change : changes) {
    const std::string heading =
        fmt::format("\n{}: {}\n", place_text(change), text_of(change.at("why")));
    if (change.at("adds_guard") == true)
      guard = heading + "  + (a new function, which the patch spells out)\n";
    else
      text += heading + marked_lines('-', change.at("old")) + marked_lines('+', change.at("new"));
  }
  return text.empty() ? text : text + guard + '\n';
}

}  // namespace

std::string project_knobs_text(const Json& result) {
  constexpr std::size_t kMostOthers = 12;
  if (!result.contains("project_knobs")) return "";
  std::vector<Row> rows{{"knob", "now", "where", "searched"}};
  std::vector<std::string> fields;
  std::size_t others = 0;
  for (const Json& knob : result["project_knobs"]) {
    const bool is_searched = knob.contains("searched");
    if (is_searched || (knob.at("kind") != "tiling" && ++others <= kMostOthers)) {
      rows.push_back({knob.at("name"), text_of(knob.at("value")), place_text(knob),
                      is_searched ? searched_text(knob["searched"]) : "-"});
    } else {
      fields.push_back(knob.at("name"));
    }
  }
  return '\n' + (rows.size() > 1 ? format_table(rows, "lrll") : "") +
         (fields.empty() ? ""
                         : wrapped(fmt::format("--knob also takes {}.", fmt::join(fields, ", ")))) +
         '\n';
}

std::string advice_text(const Json& result) {
  if (!result.contains("advice")) return "";
  const Json& advice = result["advice"];
  std::string text = '\n' + wrapped(text_of(advice.at("summary")));
  text += changes_lines(advice.at("changes"));
  for (const Json& note : advice.at("notes")) text += wrapped(text_of(note));
  return text;
}

}  // namespace tiletune
