// A table as a spreadsheet saves it: with commas, semicolons or tabs, a title above the header,
// and empty rows anywhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tiletune {

// The form in which columns are compared: "Stack Budget" is stack_budget, and "Duration (us)" is
// Duration(us).
std::string column_key(std::string_view name);

// One row of a table, or one item of a list.
struct Record {
  // The cell of the first of these columns that is there, or empty.
  [[nodiscard]] std::string cell(std::initializer_list<const char*> columns) const;
  // Empty if the cell is. Throws InputError for anything but a time.
  [[nodiscard]] std::optional<double> time(std::initializer_list<const char*> columns) const;

  std::size_t number;                          // as the spreadsheet counts rows
  std::map<std::string, std::string> cells{};  // by column_key, and trimmed
  bool has_decimal_comma = false;
  bool has_surplus = false;
};

struct CsvTable {
  [[nodiscard]] bool has(std::initializer_list<const char*> columns) const;
  // Throws InputError if it has none of them.
  void require(std::initializer_list<const char*> columns) const;

  std::string origin;
  std::map<std::string, std::string> names{};  // as the header spells them, by column_key
  std::vector<Record> records{};
};

// The header is the first row that has all columns of one of the lists. Empty if there is none near
// the top. With `kept`, other columns are dropped. Throws InputError, naming `origin`.
std::optional<CsvTable> read_csv_table(std::string_view text,
                                       const std::vector<std::vector<std::string>>& headers,
                                       std::string_view origin, std::vector<std::string> kept = {});

}  // namespace tiletune
