#include "base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/errors.h"

namespace tiletune {
namespace {

template <class Number>
std::optional<Number> to_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, value);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return value;
}

bool could_be_thousands(std::string_view number) {
  const std::size_t point = number.find('.');
  return point <= 3 && number.size() == point + 4 && number[0] != '0' &&
         number.find_first_of("eE") == std::string_view::npos;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string_view trim(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const auto first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return "";
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::string upper_case(std::string text) {
  std::ranges::transform(text, text.begin(), [](unsigned char c) { return std::toupper(c); });
  return text;
}

std::string canonical(std::string_view name) {
  std::string result(trim(name));
  for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return result;
}

std::string tidied(std::string text) {
  for (std::size_t at = 0; (at = text.find('\r', at)) != std::string::npos; ++at) {
    if (text[at + 1] != '\n') text[at] = '\n';
  }
  for (std::size_t at = 0; (at = text.find(":\xc2\xa0", at)) != std::string::npos;)
    text.replace(at, 3, ":  ");
  for (std::size_t at = 0; (at = text.find("```", at)) != std::string::npos; ++at) {
    if (at != 0 && text[at - 1] != '\n') continue;
    for (; at < text.size() && text[at] != '\n'; ++at) text[at] = ' ';
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  while (true) {
    const auto at = text.find_first_of(separators);
    pieces.push_back(trim(text.substr(0, at)));
    if (at == std::string_view::npos) return pieces;
    text.remove_prefix(at + 1);
  }
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  return to_number<std::int64_t>(text);
}

std::optional<double> to_real(std::string_view text) { return to_number<double>(text); }

std::optional<std::int64_t> to_whole(std::string_view text) {
  if (const auto integer = to_integer(text)) return integer;
  const double real = to_real(text).value_or(NAN);
  if (real != std::floor(real) || std::abs(real) > 0x1p53 || could_be_thousands(trim(text)))
    return std::nullopt;
  return static_cast<std::int64_t>(real);
}

double to_decimal(float number) { return to_real(fmt::format("{:.9g}", number)).value_or(number); }

std::string with_commas(std::int64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::int64_t parse_byte_size(std::string_view text, std::string_view field) {
  struct Unit {
    std::string_view name;
    double bytes;
  };
  static constexpr std::array<Unit, 11> kUnits{{{"", 1},
                                                {"b", 1},
                                                {"k", 0x1p10},
                                                {"kib", 0x1p10},
                                                {"kb", 1e3},
                                                {"m", 0x1p20},
                                                {"mib", 0x1p20},
                                                {"mb", 1e6},
                                                {"g", 0x1p30},
                                                {"gib", 0x1p30},
                                                {"gb", 1e9}}};
  constexpr std::string_view kRemedy = "Write bytes without separators, or a size such as 16KiB";
  const std::string lower = canonical(text);
  const auto unit_at = std::min(lower.find_first_not_of("+-.0123456789"), lower.size());
  const auto number = to_real(lower.substr(0, unit_at));
  const auto* unit = std::ranges::find(kUnits, canonical(lower.substr(unit_at)), &Unit::name);
  if (!number || unit == kUnits.end() || could_be_thousands(lower)) {
    throw InputError(field, fmt::format("'{}' is not a size", text), kRemedy);
  }
  const double bytes = *number * unit->bytes;
  if (bytes < 0 || bytes > 0x1p53 || bytes != std::floor(bytes)) {
    throw InputError(field, fmt::format("'{}' is not a whole number of bytes from 0 to 2^53", text),
                     kRemedy);
  }
  return static_cast<std::int64_t>(bytes);
}

std::size_t parse_choice(std::string_view text, std::string_view field,
                         const std::vector<std::string>& words) {
  const auto found = std::ranges::find(words, canonical(text));
  if (found == words.end())
    throw InputError(field, fmt::format("'{}' is unknown", text), suggest(text, words));
  return found - words.begin();
}

std::int64_t parse_count(std::string_view text, std::string_view field, std::int64_t most) {
  const auto count = to_whole(text);
  if (count && *count >= 1 && *count <= most) return *count;
  throw InputError(field,
                   fmt::format("'{}' is {}", text, count ? "out of range" : "not plain digits"),
                   fmt::format("Give a whole number from 1 to {}", most));
}

bool parse_switch(std::string_view text, std::string_view field) {
  const std::string word = canonical(text);
  if (to_whole(text) == 1 || word == "true" || word == "on" || word == "yes") return true;
  if (to_whole(text) == 0 || word == "false" || word == "off" || word == "no") return false;
  throw InputError(field, fmt::format("'{}' is not a switch", text), "Write 0 or 1");
}

double parse_seconds(std::string_view text, std::string_view field) {
  const std::string lower = canonical(text);
  const auto unit_at = std::min(lower.find_first_not_of(".0123456789"), lower.size());
  const std::string unit = canonical(lower.substr(unit_at));
  const double scale = unit.empty() || unit == "s"    ? 1
                       : unit == "ms"                 ? 1e-3
                       : unit == "m" || unit == "min" ? 60
                       : unit == "h"                  ? 3600
                                                      : 0;
  const double seconds = to_real(lower.substr(0, unit_at)).value_or(0) * scale;
  if (seconds > 0 && seconds < 1e8) return seconds;
  throw InputError(field, fmt::format("'{}' is no span of time", text),
                   "Write one such as 90s, 5m or 2h");
}

std::string c_string(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = std::isalnum(byte) != 0 ||
                       std::string_view(" _-+=.,:;()").find(c) != std::string_view::npos;
    literal += plain ? std::string(1, c) : fmt::format("\\{:03o}", byte);
  }
  return literal + '"';
}

std::uint64_t stable_hash(std::string_view text, std::uint64_t hash) {
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return hash;
}

bool is_near(std::string_view typed, std::string_view name) {
  if (typed.size() < 3 || name.size() < 3 || typed[0] != name[0]) return typed == name;
  return std::ranges::is_permutation(typed, name) || edit_distance(typed, name) == 1;
}

std::string suggest(std::string_view name, const std::vector<std::string>& known,
                    std::string_view instead) {
  constexpr std::size_t kMostEdits = 2;
  constexpr std::size_t kLongestName = 64;
  const std::string typed = canonical(name.substr(0, kLongestName));
  const auto distance = [&](const std::string& other) { return edit_distance(typed, other); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  const bool close = nearest != known.end() && distance(*nearest) <= kMostEdits &&
                     distance(*nearest) < typed.size();
  const std::string guess = close ? fmt::format("Did you mean '{}'? ", *nearest) : "";
  return guess + (instead.empty() ? fmt::format("Choose from: {}", fmt::join(known, ", "))
                                  : std::string(instead));
}

}  // namespace tiletune
