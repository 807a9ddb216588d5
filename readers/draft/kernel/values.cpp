#include "readers/draft/kernel/values.h"

#include <fmt/format.h>

#include "base/text.h"

namespace tiletune::draft {
namespace {

constexpr const char* kPlaceholder = "not known, so this is a placeholder";

}  // namespace

std::string Values::doubt_of_guess(std::string_view name, bool is_real) const {
  const Json suggested = scale_.suggested_by(name);
  return suggested.is_null() || suggested.is_number_float() != is_real ? kPlaceholder
                                                                       : "a guess from the name";
}

Line Values::line(const std::string& name, const Quantity& value, bool is_real) const {
  if (!value.is_number() || std::abs(*value.number) >= 0x1p63L) {
    const std::string_view last = split(name, ".").back();
    const Json guess = scale_.guess(last, is_real);
    // Beside the fixed numbers of a launch, a guess cannot follow the knobs.
    return {name,
            launch_ && guess.is_string() ? Json(static_cast<std::int64_t>(scale_.number_of(guess)))
                                         : guess,
            doubt_of_guess(last, is_real)};
  }
  std::vector<std::string> guesses;
  for (const std::string& guess : value.guesses) {
    const auto number = launch_->guessed.find(guess);
    guesses.push_back(number == launch_->guessed.end()
                          ? guess
                          : fmt::format("{} = {}", guess, static_cast<double>(number->second)));
  }
  const bool is_itself =
      value.guesses == std::set{name} && launch_->guessed.at(name) == *value.number;
  return {name,
          is_real ? Json(to_decimal(static_cast<float>(*value.number)))
                  : Json(static_cast<std::int64_t>(*value.number)),
          guesses.empty() ? ""
          : is_itself     ? doubt_of_guess(name, is_real)
                          : fmt::format("rests on guessing {}", fmt::join(guesses, ", "))};
}

Line Values::scalar(std::size_t parameter, const std::string& name, bool is_real) const {
  const bool is_passed = launch_ && parameter < launch_->arguments.size();
  return line(name, is_passed ? launch_->arguments[parameter] : Quantity{}, is_real);
}

Line Values::field(const std::string& path, bool is_real) const {
  const std::string last(split(path, ".").back());
  return line(path,
              launch_ && launch_->fields.contains(last) ? launch_->fields.at(last) : Quantity{},
              is_real);
}

// Of an array of structs or of arrays, the first element stands for all.
std::vector<Line> Values::fields(const user::Layout& layout) const {
  std::vector<Line> lines;
  for (const user::Member& member : layout) {
    const bool is_list = member.path.ends_with("[]");
    const bool is_real = member.dtype && is_float(*member.dtype);
    std::string path = member.path.substr(0, member.path.size() - (is_list ? 2 : 0));
    for (auto at = path.find("[]"); at != std::string::npos; at = path.find("[]"))
      path.insert(at + 1, "0");
    if (!is_list) {
      Line one = field(path, is_real);
      if (!member.dtype && !one.doubt.empty() && one.value != 1) one.value = 0;
      lines.push_back(std::move(one));
      continue;
    }
    Line list{path, Json::array()};
    for (std::int64_t i = 0; i < member.extents.back() && launch_; ++i) {
      const std::string element = fmt::format("{}[{}]", split(path, ".").back(), i);
      if (!launch_->fields.contains(element)) break;
      const Line one = field(element, is_real);
      list.value.push_back(one.value);
      if (list.doubt.empty()) list.doubt = one.doubt;
    }
    if (list.value.empty()) list = {path, Json::array({0}), kPlaceholder};
    lines.push_back(std::move(list));
  }
  return lines;
}

std::optional<std::int64_t> Values::allocated_bytes(std::size_t parameter) const {
  constexpr long double kMostBytes = 1 << 30;
  if (!launch_ || parameter >= launch_->arguments.size()) return std::nullopt;
  const Quantity& value = launch_->arguments[parameter];
  if (!value.is_buffer || !value.number || !value.guesses.empty() || *value.number < 1 ||
      *value.number > kMostBytes)
    return std::nullopt;
  return static_cast<std::int64_t>(*value.number);
}

std::string Values::template_argument(std::size_t index) const {
  return launch_ && index < launch_->template_arguments.size() ? launch_->template_arguments[index]
                                                               : "";
}

std::string Values::guessed_template_number(const std::string& name) const {
  return fmt::to_string(static_cast<std::int64_t>(scale_.number_of(scale_.guess(name, false))));
}

void Values::finish(Draft& draft) const {
  if (launch_) {
    draft.origins.push_back(fmt::format("The launch in {} gave the numbers.", launch_->function));
    draft.block_dim = line("block_dim", launch_->blocks, false);
    return;
  }
  draft.origins.emplace_back("No launch of the kernel was found beside it.");
  draft.constants["n"] = scale_.n;
  draft.block_dim = {"block_dim", "cores", "a guess"};
  draft.knobs.push_back({"cores", {1, 2, 4, 8, 16, 32}});
  draft.baseline["cores"] = scale_.cores;
  const auto is_tiled = [](const Json& value) {
    return value.is_string() && value.get<std::string>().find("tile") != std::string::npos;
  };
  if (std::ranges::none_of(draft.arguments, [&](const Argument& one) {
        return is_tiled(one.keys.value("value", Json())) ||
               std::ranges::any_of(one.fields, is_tiled, &Line::value);
      }))
    return;
  draft.knobs.push_back({"tile", {{"from", scale_.tile}, {"to", 16384}, {"factor", 2}}});
  draft.baseline["tile"] = scale_.tile;
  draft.other_keys.push_back({"restrictions", Json::array({"n % (cores * tile) == 0"})});
}

}  // namespace tiletune::draft
