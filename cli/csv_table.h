// A table as a spreadsheet saves it: with commas, semicolons or tabs, a title above the header,
// and empty rows anywhere.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tiletune::cli {

// By column name in lower case. Both are trimmed.
using Cells = std::map<std::string, std::string>;

struct CsvTable {
  struct Record {
    std::size_t number;  // as the spreadsheet counts rows
    Cells cells;
    bool has_surplus;
  };

  char separator;
  std::vector<Record> records;
};

// The header is the first row that has all columns of one of the lists. Empty if there is none near
// the top. With `kept`, other columns are dropped. Throws InputError, naming `origin`.
std::optional<CsvTable> read_csv_table(std::string_view text,
                                       const std::vector<std::vector<std::string>>& headers,
                                       std::string_view origin,
                                       const std::vector<std::string>& kept = {});

}  // namespace tiletune::cli
