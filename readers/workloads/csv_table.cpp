#include "readers/workloads/csv_table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/errors.h"
#include "base/text.h"

namespace tiletune {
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

Line keys_in(Line line) {
  std::ranges::transform(line, line.begin(), column_key);
  return line;
}

// A spreadsheet's errors, such as #N/A and #REF!, are no comments.
bool is_blank_or_comment(const Line& line) {
  if (std::ranges::all_of(line, &std::string::empty)) return true;
  const bool is_error = line[0] == "#N/A" || line[0].ends_with('!') || line[0].ends_with('?');
  return line[0].starts_with('#') && !(is_error && line.size() > 1);
}

}  // namespace

std::string column_key(std::string_view name) {
  std::string key = canonical(name);
  std::erase_if(key,
                [](char c) { return c == ' ' || c == '_' || c == '-' || c == '(' || c == ')'; });
  return key;
}

std::string Record::cell(std::initializer_list<const char*> columns) const {
  for (const char* column : columns) {
    if (const auto found = cells.find(column_key(column)); found != cells.end())
      return found->second;
  }
  return "";
}

std::optional<double> Record::time(std::initializer_list<const char*> columns) const {
  std::string text = cell(columns);
  if (text.empty()) return std::nullopt;
  if (has_decimal_comma) std::ranges::replace(text, ',', '.');
  if (const auto us = to_real(text); us && *us >= 0 && std::isfinite(*us)) return us;
  throw InputError(*columns.begin(), fmt::format("'{}' is no time", cell(columns)),
                   "Write microseconds with a decimal point, and no unit or separators");
}

bool CsvTable::has(std::initializer_list<const char*> columns) const {
  return std::ranges::any_of(columns,
                             [&](const char* one) { return names.contains(column_key(one)); });
}

void CsvTable::require(std::initializer_list<const char*> columns) const {
  if (has(columns)) return;
  throw InputError(fmt::format("{}: column '{}'", origin, fmt::join(columns, "' or '")),
                   "the header lacks it", "Add it, or give that name to the column that holds it");
}

std::optional<CsvTable> read_csv_table(std::string_view text,
                                       const std::vector<std::vector<std::string>>& headers,
                                       std::string_view origin, std::vector<std::string> kept) {
  constexpr std::size_t kHeaderWithinBytes = 16384;
  constexpr std::size_t kMostRecords = 1'000'000;
  const auto is_header = [&](const Line& line) {
    return std::ranges::any_of(headers, [keys = keys_in(line)](const Line& wanted) {
      return std::ranges::all_of(keys_in(wanted), [&](const std::string& key) {
        return std::ranges::count(keys, key) != 0;
      });
    });
  };
  kept = keys_in(std::move(kept));
  for (const char separator : {',', ';', '\t', '|'}) {
    Line header;
    for_each_line(text.substr(0, kHeaderWithinBytes), separator, [&](const Line& line) {
      if (header.empty() && is_header(line)) header = line;
    });
    if (header.empty()) continue;
    CsvTable table{std::string(origin)};
    const Line keys = keys_in(header);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!table.names.emplace(keys[i], header[i]).second && !keys[i].empty()) {
        throw InputError(fmt::format("{}: column '{}'", origin, header[i]), "it is there twice",
                         "Remove or rename one");
      }
    }
    if (static_cast<std::size_t>(std::ranges::count(text, '\n')) > kMostRecords)
      throw InputError(origin, "it has over a million rows", "Split the file");

    std::size_t number = 0;
    bool below_header = false;
    const bool closed = for_each_line(text, separator, [&](const Line& line) {
      ++number;
      if (std::ranges::equal(line, keys, {}, column_key)) {
        below_header = true;
      } else if (below_header && !is_blank_or_comment(line)) {
        Record& record = table.records.emplace_back(Record{number, {}, separator != ','});
        for (std::size_t i = 0; i < line.size(); ++i) {
          record.has_surplus = record.has_surplus || (i >= keys.size() && !line[i].empty());
          if (i < keys.size() && (kept.empty() || std::ranges::count(kept, keys[i]) != 0))
            record.cells[keys[i]] += line[i];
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

}  // namespace tiletune
