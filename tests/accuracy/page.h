// The tables of docs/accuracy.md, as Markdown.
#pragma once

#include "tests/accuracy/held_out.h"

namespace tiletune::accuracy {

std::string held_out_tables(const Results& results);
// From a folder with the tables of single instructions and the library's times.
std::string tables_of_chips_apart(const Results& results);
std::string reference_tables(const std::filesystem::path& folder);

}  // namespace tiletune::accuracy
