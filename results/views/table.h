// Text for a terminal.
#pragma once

#include <string>
#include <vector>

#include "kernels/subject.h"

namespace tiletune {

using Row = std::vector<std::string>;

// `alignment` has an 'l' or an 'r' for each column.
std::string format_table(const std::vector<Row>& rows, std::string_view alignment);

// With "..." in place of its end, if it is longer.
std::string shortened(const std::string& text, std::size_t most);

// Broken at spaces to fit 100 columns, with later lines indented.
std::string wrapped(std::string_view text);
std::string warning_lines(const std::vector<std::string>& warnings);

std::string problem_line(const Problem& problem, const Device& device);
std::string outcome_text(const Subject& subject, const Outcome& outcome);

}  // namespace tiletune
