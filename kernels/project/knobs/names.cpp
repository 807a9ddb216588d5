#include "kernels/project/knobs/names.h"

#include <algorithm>
#include <cctype>

#include "base/text.h"

namespace tiletune::project::tuning {
namespace {

class Words {
 public:
  explicit Words(std::string_view name) {
    for (std::size_t i = 0; i < name.size(); ++i) {
      const auto letter = static_cast<unsigned char>(name[i]);
      if (std::isalpha(letter) == 0) continue;
      const auto before = static_cast<unsigned char>(i == 0 ? '_' : name[i - 1]);
      if (std::isalpha(before) == 0 || (std::islower(before) != 0 && std::isupper(letter) != 0))
        words_.emplace_back();
      words_.back() += static_cast<char>(std::tolower(letter));
    }
  }

  // A * after a pattern stands for any ending.
  [[nodiscard]] bool has(std::string_view patterns) const {
    return std::ranges::any_of(split(patterns, " "), [&](std::string_view pattern) {
      return std::ranges::any_of(words_, [&](const std::string& word) {
        return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1))
                                      : word == pattern;
      });
    });
  }

 private:
  std::vector<std::string> words_;
};

}  // namespace

Meaning meaning_of(std::string_view name, std::int64_t value) {
  const Words words(name);
  if (words.has("taylor newton series term terms degree poly* coef* eps epsilon precision digits "
                "exponent toler* converge* approx*"))
    return Meaning::kMathematics;
  const bool is_tiling = words.has(
      "tile* tiling block* blk* core* aiv* buf* ub ubsize chunk* split* slice* piece* seg* per");
  const bool is_size_of_type =
      value <= 8 && words.has("size* byte* len* width") &&
      words.has("sizeof* type* dtype* data* elem* half float fp bf int uint");
  if (words.has("idx index key workspace") || is_size_of_type ||
      (!is_tiling && words.has("attr* mode id flag version type dtype")))
    return Meaning::kLabel;
  const bool is_unit = (value == 32 || value == 256 || value == 512) &&
                       words.has("block* blk* repeat") && words.has("size byte* blocksize");
  if (words.has("align*") || (is_unit && (value == 32 || words.has("byte*"))))
    return Meaning::kAlignment;
  if (is_tiling) return Meaning::kTiling;
  return words.has(
             "iter* niter* step steps round rounds order axis axes exp power bits bins topk "
             "seed scale threshold window radius rank")
             ? Meaning::kMathematics
             : Meaning::kUnknown;
}

bool names_cores(std::string_view name) {
  const Words words(name);
  return !words.has("per len* size tile* rows data") &&
         (words.has("core* aiv* blockdim") || (words.has("block*") && words.has("dim")));
}

bool names_a_tile(std::string_view name) {
  const Words words(name);
  return words.has("tile* chunk*") && !words.has("tail last remain*");
}

}  // namespace tiletune::project::tuning
