#include "readers/workloads/csv_table.h"

#include <csv.h>
#include <fmt/format.h>

#include <algorithm>
#include <exception>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "readers/workloads/launches.h"

namespace tiletune {
namespace {

// What the parser's callbacks share.
struct LineState {
  const std::function<void(Cells)>& visit;
  std::vector<std::string> cells{};  // kept from line to line, with their memory
  std::size_t filled = 0;
  int last_end = 0;
  std::exception_ptr failure{};  // which must not pass through C
};

void on_cell(void* cell, std::size_t size, void* to) {
  LineState& state = *static_cast<LineState*>(to);
  if (state.filled == state.cells.size()) state.cells.emplace_back();
  state.cells[state.filled++] = trim({static_cast<const char*>(cell), size});
}

void on_line_end(int end, void* to) {
  LineState& state = *static_cast<LineState*>(to);
  const Cells line(state.cells.data(), std::exchange(state.filled, 0));
  const bool is_rest_of_crlf = std::exchange(state.last_end, end) == '\r' && end == '\n';
  try {
    if (!state.failure && (!line.empty() || !is_rest_of_crlf)) state.visit(line);
  } catch (...) {
    state.failure = std::current_exception();
  }
}

// Returns false if the text ends inside quotes.
bool for_each_line(const Pieces& text, char separator, const std::function<void(Cells)>& visit) {
  LineState state{visit};
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  for (std::string_view piece = text(); !piece.empty() && !state.failure; piece = text())
    csv_parse(&parser, piece.data(), piece.size(), on_cell, on_line_end, &state);
  csv_set_opts(&parser, CSV_STRICT | CSV_STRICT_FINI);
  const bool closed = csv_fini(&parser, on_cell, on_line_end, &state) == 0;
  csv_free(&parser);
  if (state.failure) std::rethrow_exception(state.failure);
  return closed;
}

Pieces in_one_piece(std::string_view text) {
  return [text]() mutable { return std::exchange(text, {}); };
}

std::vector<std::string> keys_in(Cells line) {
  std::vector<std::string> keys(line.size());
  std::ranges::transform(line, keys.begin(), column_key);
  return keys;
}

// A spreadsheet's errors, such as #N/A and #REF!, are no comments.
bool is_blank_or_comment(Cells line) {
  if (std::ranges::all_of(line, &std::string::empty) || line[0].starts_with("```")) return true;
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

std::optional<double> parse_time(std::string_view text, std::string_view column,
                                 bool has_decimal_comma) {
  if (text.empty()) return std::nullopt;
  std::string number(text);
  if (has_decimal_comma) std::ranges::replace(number, ',', '.');
  if (const auto us = to_real(number); us && *us >= 0 && *us <= kMostMeasuredUs) return us;
  throw InputError(column, fmt::format("'{}' is no time", text),
                   "Write microseconds with a decimal point, and no unit or separators");
}

std::string Record::cell(Columns columns) const {
  for (const char* column : columns) {
    if (const auto found = cells.find(column_key(column)); found != cells.end())
      return found->second;
  }
  return "";
}

std::optional<std::size_t> CsvHeader::place(Columns columns) const {
  for (const char* column : columns) {
    if (const auto found = std::ranges::find(keys, column_key(column)); found != keys.end())
      return found - keys.begin();
  }
  return std::nullopt;
}

void CsvHeader::require(Columns columns) const {
  if (place(columns)) return;
  throw InputError(fmt::format("{}: column '{}'", origin, fmt::join(columns, "' or '")),
                   "the header lacks it", "Add it, or give that name to the column that holds it");
}

bool CsvHeader::has_no_room_for(Cells row) const {
  return row.size() > keys.size() &&
         !std::ranges::all_of(row.subspan(keys.size()), &std::string::empty);
}

std::optional<CsvHeader> find_csv_header(std::string_view text,
                                         const std::vector<std::vector<std::string>>& headers,
                                         std::string_view origin) {
  const auto is_header = [&](Cells line) {
    return std::ranges::any_of(headers, [keys = keys_in(line)](Cells wanted) {
      return std::ranges::all_of(keys_in(wanted), [&](const std::string& key) {
        return std::ranges::count(keys, key) != 0;
      });
    });
  };
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<std::string> names;
    for_each_line(in_one_piece(text.substr(0, kHeaderWithinBytes)), separator, [&](Cells line) {
      if (names.empty() && is_header(line)) names.assign(line.begin(), line.end());
    });
    if (names.empty()) continue;
    CsvHeader header{std::string(origin), separator, keys_in(names)};
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (!header.names.emplace(header.keys[i], names[i]).second && !header.keys[i].empty()) {
        throw InputError(fmt::format("{}: column '{}'", origin, names[i]), "it is there twice",
                         "Remove or rename one");
      }
    }
    return header;
  }
  return std::nullopt;
}

void for_each_csv_row(const Pieces& text, const CsvHeader& header,
                      const std::function<void(std::size_t, Cells)>& visit) {
  std::size_t number = 0;
  bool below_header = false;
  const bool closed = for_each_line(text, header.separator, [&](Cells line) {
    ++number;
    if (std::ranges::equal(line, header.keys, {}, column_key)) {
      below_header = true;
    } else if (below_header && !is_blank_or_comment(line)) {
      visit(number, line);
    }
  });
  if (!closed) {
    throw InputError(fmt::format("{}: row {}", header.origin, number + 1),
                     "a quote opens and is never closed", "Close it, or export the file again");
  }
}

std::vector<Record> csv_records(std::string_view text, const CsvHeader& header) {
  constexpr std::ptrdiff_t kMostRecords = 1'000'000;
  if (std::ranges::count(text, '\n') > kMostRecords)
    throw InputError(header.origin, "it has over a million rows", "Split the file");
  std::vector<Record> records;
  for_each_csv_row(in_one_piece(text), header, [&](std::size_t number, Cells row) {
    Record& record = records.emplace_back(
        Record{number, {}, header.has_decimal_comma(), header.has_no_room_for(row)});
    for (std::size_t i = 0; i < std::min(row.size(), header.keys.size()); ++i)
      record.cells[header.keys[i]] += row[i];
  });
  return records;
}

}  // namespace tiletune
