#include "readers/draft/guesses.h"

#include <algorithm>
#include <cctype>

#include "base/expression.h"
#include "base/text.h"

namespace tiletune::draft {

bool has_word(std::string_view name, std::string_view words) {
  std::string spaced;
  for (std::size_t i = 0; i < name.size(); ++i) {
    const auto c = static_cast<unsigned char>(name[i]);
    if (i > 0 && std::isupper(c) != 0 && std::islower(static_cast<unsigned char>(name[i - 1])) != 0)
      spaced += ' ';
    spaced += std::isalpha(c) != 0 ? static_cast<char>(std::tolower(c)) : ' ';
  }
  const std::vector<std::string_view> own = split(spaced, " ");
  const std::vector<std::string_view> wanted = split(words, " ");
  return std::ranges::find_first_of(own, wanted) != own.end();
}

Json Scale::suggested_by(std::string_view name) const {
  const auto has = [&](std::string_view words) { return has_word(name, words); };
  const bool is_length = has("len length size elements elems elem data numel");
  const bool is_count = has("num count cnt");
  if (has("eps epsilon")) return 1e-5;
  if (has("tail remain remainder offset start begin pad padding mode flag is has use")) return 0;
  if (has("tmp temp stack workspace") || (has("min max") && has("value"))) return 8192;
  if (has("type dtype element") && has("size bytes")) return 2;
  if (has("tile tiles") && is_count && !is_length) return "n // (cores * tile)";
  if (has("tile chunk")) return "tile";
  if (has("row rows batch batches bs token tokens head heads outer first m") &&
      !has("len length dim"))
    return has("per") ? 1 : cores;
  if (has("block core") && (is_length || has("per"))) return "n // cores";
  if (has("cores blocks") || (has("core block aiv") && (is_count || has("dim")))) return "cores";
  if (has("col cols hidden dim width height inner last channel channels row stride seq h w d k"))
    return row;
  if (has("total n") || is_length || canonical(name) == "count") return "n";
  return nullptr;
}

Json Scale::guess(std::string_view name, bool is_real) const {
  const Json suggested = suggested_by(name);
  if (is_real) return suggested.is_number_float() ? suggested : Json(1.0);
  return suggested.is_null() || suggested.is_number_float() ? Json(other) : suggested;
}

double Scale::number_of(const Json& guess) const {
  if (guess.is_number()) return guess;
  const Expression value(guess.get<std::string>(), {"n", "cores", "tile"}, "a guess");
  return static_cast<double>(value(std::array{n, cores, tile}));
}

}  // namespace tiletune::draft
