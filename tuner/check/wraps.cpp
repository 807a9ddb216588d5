#include "tuner/check/wraps.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "kernels/user/source/tokens.h"
#include "tuner/check/checked.h"

namespace tiletune::check {
namespace {

constexpr std::int64_t kLeastElementsAsked = 1 << 21;
constexpr std::int64_t kLeastGrownValue = 32;  // below it, rounding hides the growth
constexpr double kMostDeviation = 0.25;

// If the number has doubled, or more, with each of the first three extents.
std::optional<Wrap> growth_of(Line& line, const std::string& number,
                              std::span<const std::int64_t> extents) {
  for (const int power : {1, 2, 3}) {
    const Wrap wrap{number, extents[2], *line.ask(extents[2]).number(number), power};
    const auto agrees = [&](std::int64_t extent) {
      return line.ask(extent).number(number) && !wrap.is_off(line.ask(extent), extent);
    };
    if (wrap.sound_value >= kLeastGrownValue && agrees(extents[0]) && agrees(extents[1]))
      return wrap;
  }
  return std::nullopt;
}

// One that merely stops growing has reached a cap.
bool has_jumped(const Wrap& wrap, const HostView& view, std::int64_t extent) {
  const std::optional<std::int64_t> value = view.number(wrap.number);
  return value &&
         (*value < wrap.sound_value || static_cast<double>(*value) > 2 * wrap.expected_at(extent));
}

// A remainder often doubles with the extent too, but it does not follow it in between.
bool grows_steadily(Line& line, const Wrap& wrap) {
  return std::ranges::none_of(std::array{0.59, 0.71, 0.83, 0.97}, [&](double share) {
    const std::int64_t extent =
        line.symbol().fitted(std::llround(share * static_cast<double>(wrap.sound_extent)));
    return line.ask(extent).has_answered() && wrap.is_off(line.ask(extent), extent);
  });
}

framework::Place place_that_stores(const project::Project& project, const std::string& number) {
  constexpr std::int64_t kMostFileBytes = 1 << 24;
  const std::string path = number.substr(0, number.find('['));
  const std::string field = path.substr(path.rfind('.') + 1);
  const std::string setter = number == kBlockCount ? "SetBlockDim" : "set_" + field;
  for (const std::filesystem::path& file : project.host().files()) {
    const std::string text = peek_at_file(file, kMostFileBytes);
    if (text.find(field) == std::string::npos && text.find(setter) == std::string::npos) continue;
    const user::Tokens tokens(text);
    for (std::size_t i = 1; i < tokens.size(); ++i) {
      if (tokens[i - 1].is_any({".", ">"}) &&
          (tokens.spell(i, {setter, "("}) ||
           (tokens.spell(i, {field, "="}) && !tokens.spell(i + 2, {"="}))))
        return {file, tokens[i].line};
    }
  }
  return project.op().place;
}

}  // namespace

double Wrap::expected_at(std::int64_t other_extent) const {
  return static_cast<double>(sound_value) *
         std::pow(static_cast<double>(other_extent) / static_cast<double>(sound_extent), power);
}

bool Wrap::is_off(const HostView& view, std::int64_t at_extent) const {
  const double expected = expected_at(at_extent);
  const std::optional<std::int64_t> value = view.number(number);
  return !value || std::abs(static_cast<double>(*value) - expected) > kMostDeviation * expected;
}

std::optional<Wrap> first_wrap(Line& line, std::int64_t last_extent) {
  constexpr std::int64_t kRoundExtent = 256;
  constexpr std::int64_t kFarthestWitness = 1 << 14;
  const Pattern::Symbol& symbol = line.symbol();
  std::vector<std::int64_t> extents;
  for (std::int64_t extent = last_extent;
       extent >= symbol.fitted(1) && line.elements_at(extent) >= kLeastElementsAsked; extent /= 2)
    extents.insert(extents.begin(), symbol.fitted(extent));

  for (std::size_t i = 3; i < extents.size(); ++i) {
    for (const auto& [number, value] : line.ask(extents[i - 1]).numbers) {
      std::optional<Wrap> wrap = growth_of(line, number, std::span(extents).subspan(i - 3));
      if (!wrap || !has_jumped(*wrap, line.ask(extents[i]), extents[i]) ||
          !grows_steadily(line, *wrap))
        continue;
      wrap->extent = line.bisect(extents[i - 1], extents[i], [&](std::int64_t extent) {
        return wrap->is_off(line.ask(extent), extent);
      });
      const auto near = i64(std::bit_floor(static_cast<std::uint64_t>(wrap->extent / 256 + 1)));
      wrap->witness = symbol.fitted(round_up(wrap->extent, std::min(near, kRoundExtent)) +
                                    std::min(near, kFarthestWitness));
      return wrap;
    }
  }
  return std::nullopt;
}

std::optional<std::int64_t> accepted_beyond_refusal(Line& line, std::int64_t last_extent) {
  constexpr std::int64_t kStepsOfADoubling = 8;
  const auto is_accepted = [&](std::int64_t extent) {
    return line.ask(line.symbol().fitted(extent)).has_answered();
  };
  std::int64_t refused = last_extent;
  if (is_accepted(refused)) return std::nullopt;
  for (; !is_accepted(refused / 2); refused /= 2) {
    if (refused <= line.symbol().fitted(1) || line.elements_at(refused) < kLeastElementsAsked)
      return std::nullopt;
  }
  const std::int64_t step = ceil_div(refused, kStepsOfADoubling);
  for (std::int64_t extent = refused + step; extent < std::min(2 * refused, last_extent);
       extent += step) {
    if (is_accepted(extent)) return line.symbol().fitted(extent);
  }
  return std::nullopt;
}

emu::Fault wrap_fault(const project::Project& project, const Wrap& wrap, Line& line,
                      std::int64_t extent) {
  const std::optional<std::int64_t> value = line.ask(extent).number(wrap.number);
  return with_host_line(project::fault_at(
      place_that_stores(project, wrap.number), emu::FaultCode::kTiling, emu::Severity::kError,
      fmt::format("{} overflows from {} elements on{}; compute and store it in 64 bits, or "
                  "refuse such shapes",
                  wrap.number, with_commas(line.elements_at(wrap.extent)),
                  value ? fmt::format(": it is {} where about {:.3g} is due",
                                      *value < 0 ? std::to_string(*value) : with_commas(*value),
                                      wrap.expected_at(extent))
                        : "")));
}

}  // namespace tiletune::check
