#include "cli/csv_table.h"

#include <csv.h>

#include <algorithm>
#include <functional>

#include "planner/errors.h"
#include "planner/text.h"

namespace tiletune::cli {
namespace {

using Line = std::vector<std::string>;

// Returns false if the text ends inside quotes.
bool for_each_line(std::string_view text, char separator,
                   const std::function<void(const Line&)>& visit) {
  struct State {
    const std::function<void(const Line&)>& visit;
    Line line{};
    int last_end = 0;
  } state{visit};
  const auto on_cell = [](void* cell, std::size_t size, void* to) {
    static_cast<State*>(to)->line.emplace_back(trim({static_cast<const char*>(cell), size}));
  };
  const auto on_end = [](int end, void* to) {
    State& s = *static_cast<State*>(to);
    if (!s.line.empty() || end != '\n' || s.last_end != '\r') s.visit(s.line);
    s.line.clear();
    s.last_end = end;
  };
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_parse(&parser, text.data(), text.size(), on_cell, on_end, &state);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(&parser, on_cell, on_end, &state) == 0;
  csv_free(&parser);
  return closed;
}

Line names_in(Line line) {
  std::ranges::transform(line, line.begin(), canonical);
  return line;
}

}  // namespace

std::optional<CsvTable> read_csv_table(std::string_view text,
                                       const std::vector<std::vector<std::string>>& headers,
                                       std::string_view origin,
                                       const std::vector<std::string>& kept) {
  constexpr std::size_t kHeaderWithinBytes = 16384;
  constexpr std::size_t kMostRecords = 1'000'000;
  const auto is_header = [&](const Line& line) {
    return std::ranges::any_of(headers, [names = names_in(line)](const Line& wanted) {
      return std::ranges::all_of(
          wanted, [&](const std::string& name) { return std::ranges::count(names, name) != 0; });
    });
  };
  for (const char separator : {',', ';', '\t', '|'}) {
    Line header;
    for_each_line(text.substr(0, kHeaderWithinBytes), separator, [&](const Line& line) {
      if (header.empty() && is_header(line)) header = names_in(line);
    });
    if (header.empty()) continue;
    for (const std::string& name : header) {
      if (!name.empty() && std::ranges::count(header, name) > 1) {
        throw InputError(fmt::format("{}: column '{}'", origin, name), "it is there twice",
                         "Remove or rename one");
      }
    }
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > kMostRecords)
      throw InputError(origin, "it has over a million rows", "Split the file");

    CsvTable table{separator, {}};
    std::size_t number = 0;
    bool below_header = false;
    const bool closed = for_each_line(text, separator, [&](const Line& line) {
      ++number;
      if (line.size() == header.size() && names_in(line) == header) {
        below_header = true;
      } else if (below_header && !std::ranges::all_of(line, &std::string::empty) &&
                 !line[0].starts_with('#')) {
        CsvTable::Record& record = table.records.emplace_back(CsvTable::Record{number, {}, false});
        for (std::size_t i = 0; i < line.size(); ++i) {
          record.has_surplus = record.has_surplus || (i >= header.size() && !line[i].empty());
          if (i < header.size() && (kept.empty() || std::ranges::count(kept, header[i]) != 0))
            record.cells[header[i]] = line[i];
        }
      }
    });
    if (!closed)
      throw InputError(fmt::format("{}: row {}", origin, number + 1),
                       "a quote opens and is never closed", "Close it, or export the file again");
    return table;
  }
  return std::nullopt;
}

}  // namespace tiletune::cli
