// A table as a spreadsheet saves it: with commas, semicolons or tabs, a title above the header,
// and empty rows anywhere.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace tiletune {

// The form in which columns are compared: "Stack Budget" is stack_budget, and "Duration (us)" is
// Duration(us).
std::string column_key(std::string_view name);

// Empty if the text is. Throws InputError, naming the column, for anything but a time.
std::optional<double> parse_time(std::string_view text, std::string_view column,
                                 bool has_decimal_comma);

// The names that one column goes by.
using Columns = std::initializer_list<const char*>;

// One row of a table, or one item of a list.
struct Record {
  // The cell of the first of these columns that is there, or empty.
  [[nodiscard]] std::string cell(Columns columns) const;

  std::size_t number;                          // as the spreadsheet counts rows
  std::map<std::string, std::string> cells{};  // by column_key, and trimmed
  bool has_decimal_comma = false;
  bool has_surplus = false;
};

using Cells = std::span<const std::string>;  // trimmed

struct CsvHeader {
  [[nodiscard]] std::optional<std::size_t> place(Columns columns) const;
  // Throws InputError if it has none of them.
  void require(Columns columns) const;
  [[nodiscard]] bool has_decimal_comma() const { return separator != ','; }
  [[nodiscard]] bool has_no_room_for(Cells row) const;

  std::string origin;
  char separator;
  std::vector<std::string> keys;               // the column_key of each column
  std::map<std::string, std::string> names{};  // as the header spells them, by column_key
};

inline constexpr std::size_t kHeaderWithinBytes = 16384;

// The first row near the top that has all columns of one of the lists. Throws InputError, naming
// `origin`.
std::optional<CsvHeader> find_csv_header(std::string_view text,
                                         const std::vector<std::vector<std::string>>& headers,
                                         std::string_view origin);

// Gives the next piece of a text, and an empty one at its end.
using Pieces = std::function<std::string_view()>;

// Visits the rows below the header, with their numbers, and holds only one at a time. Throws
// InputError.
void for_each_csv_row(const Pieces& text, const CsvHeader& header,
                      const std::function<void(std::size_t, Cells)>& visit);

// Throws InputError.
std::vector<Record> csv_records(std::string_view text, const CsvHeader& header);

}  // namespace tiletune
