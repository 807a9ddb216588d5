#include "planner/search/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <set>

#include "base/stopping.h"
#include "base/text.h"

namespace tiletune {
namespace {

constexpr std::int64_t kMostAdmitted = 100'000;
constexpr std::int64_t kMostVariants = 256;

// The last knob changes fastest.
void set_to_combination(const std::vector<GridKnob>& knobs, std::int64_t index,
                        std::vector<std::int64_t>& point) {
  for (std::size_t i = knobs.size(); i-- > 0; index /= std::ssize(knobs[i].values))
    point[i] = knobs[i].values[index % std::ssize(knobs[i].values)];
}

double combinations_of(const std::vector<GridKnob>& knobs) {
  double product = 1;
  for (const GridKnob& knob : knobs) product *= static_cast<double>(knob.values.size());
  return product;
}

}  // namespace

std::vector<Parameter> parameters_of(std::span<const GridKnob> knobs) {
  std::vector<Parameter> parameters;
  for (const GridKnob& knob : knobs) {
    parameters.push_back({.name = knob.name,
                          .meaning = "value",
                          .least = -INT64_MAX,
                          .most = INT64_MAX,
                          .alias = canonical(knob.name)});
  }
  return parameters;
}

Grid::Grid(std::vector<GridKnob> knobs, std::string field)
    : knobs_(std::move(knobs)), field_(std::move(field)) {
  Family& only = families.emplace_back();
  for (const GridKnob& knob : knobs_) only.axes.push_back({knob.name, nullptr});
}

Fields Grid::named(Point point) const {
  Fields knobs;
  for (std::size_t i = 0; i < knobs_.size(); ++i) knobs.set(knobs_[i].name, point[i]);
  return knobs;
}

std::vector<std::int64_t> Grid::point_of(const Fields& knobs) const {
  std::vector<std::int64_t> point;
  for (const GridKnob& knob : knobs_) {
    point.push_back(knobs.find(knob.name) != nullptr ? knobs.integer(knob.name)
                                                     : knob.baseline.value_or(knob.values[0]));
  }
  return point;
}

std::int64_t Grid::changes_in(const Fields& knobs) const {
  return std::ranges::count_if(
      knobs_, [&](const GridKnob& knob) { return knob.baseline != knobs.integer(knob.name); });
}

void Grid::set_values(std::string_view knob, std::span<const Value> values) {
  std::vector<std::int64_t>& own = std::ranges::find(knobs_, knob, &GridKnob::name)->values;
  own.clear();
  for (const Value& value : values) own.push_back(std::get<std::int64_t>(value));
}

double Grid::combinations() const { return combinations_of(knobs_); }

bool Grid::is_worth_listing() const {
  std::vector<GridKnob> costly;
  std::ranges::copy_if(knobs_, std::back_inserter(costly), &GridKnob::is_costly);
  return combinations() <= static_cast<double>(effort.combinations_worth_listing) &&
         combinations_of(costly) <= static_cast<double>(effort.variants_worth_listing);
}

std::string Grid::variant(Point point) const {
  std::string text;
  for (std::size_t i = 0; i < knobs_.size(); ++i) {
    if (knobs_[i].is_costly) text += fmt::format("{} ", point[i]);
  }
  return text;
}

// The rules are tried first, on bare numbers: millions may break one, or too many may pass.
std::optional<Listing> Grid::whole(const Fields& pinned) const {
  const auto refuse_above = [&](std::int64_t most, auto count, std::string_view what) {
    if (count <= static_cast<decltype(count)>(most)) return;
    throw TooManyToList(
        field_, fmt::format("they give more than {} {}, too many to list", with_commas(most), what),
        "Use --strategy sample, or give fewer values");
  };
  std::vector<GridKnob> axes = knobs_;
  for (GridKnob& axis : axes) {
    if (pinned.find(axis.name) != nullptr) axis.values = {pinned.integer(axis.name)};
  }
  refuse_above(kMostCombinations, combinations_of(axes), "combinations");

  std::vector<Rejection> broken(rules.size(), {{}, {}, "it does not hold", 0});
  std::vector<std::int64_t> point(axes.size());
  std::vector<std::int64_t> admitted;
  std::set<std::string> variants;
  const auto count = static_cast<std::int64_t>(combinations_of(axes));
  for (std::int64_t index = 0; index < count; ++index) {
    set_to_combination(axes, index, point);
    if (const auto which = broken_rule(point); !which) {
      admitted.push_back(index);
      refuse_above(kMostAdmitted, admitted.size(), "candidates");
    } else if (broken[*which].count++ == 0) {
      broken[*which].reason = rules[*which];
      broken[*which].knobs = named(point);
    }
  }
  Listing listing;
  for (const std::int64_t index : admitted) {
    give_up_if_late(Purpose::kProof);
    set_to_combination(axes, index, point);
    Realized realized = realize(named(point));
    if (std::holds_alternative<Candidate>(realized)) variants.insert(variant(point));
    refuse_above(kMostVariants, variants.size(), "builds");
    listing.add(std::move(realized));
  }
  std::ranges::copy_if(broken, std::back_inserter(listing.rejections), &Rejection::count);
  return listing;
}

}  // namespace tiletune
