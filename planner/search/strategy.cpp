#include "planner/search/strategy.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_map>
#include <utility>

#include "base/text.h"
#include "planner/search/axes.h"
#include "planner/search/grid.h"
#include "planner/search/sampling/sampler.h"

namespace tiletune {
namespace {

std::optional<Rejection> over_budget(const Candidate& candidate, Budget budget) {
  if (!budget || candidate.stack_bytes <= *budget) return std::nullopt;
  return Rejection{"over the stack budget", candidate.knobs,
                   fmt::format("it needs {} B; the budget is {} B",
                               with_commas(candidate.stack_bytes), with_commas(*budget))};
}

Fields with(Fields knobs, std::string_view name, Value value) {
  knobs.set(name, std::move(value));
  return knobs;
}

bool contradicts(const Fields& pinned, const Fields& fixed) {
  return std::ranges::any_of(fixed, [&](const Field& knob) {
    const Value* pin = pinned.find(knob.name);
    return pin != nullptr && *pin != knob.value;
  });
}

// Each combination gets a list of its own.
void refuse_too_many(const Choices& choices) {
  constexpr std::int64_t kMostSetsOfPins = 10'000;
  double sets = 1;
  for (const auto& [name, values] : choices) sets *= static_cast<double>(values.size());
  if (sets <= kMostSetsOfPins) return;
  throw InputError(
      "--knob",
      fmt::format("the values give more than {} combinations", with_commas(kMostSetsOfPins)),
      "Give fewer, or leave a knob out: an op finds good values of it by itself");
}

// In order, each once.
Values within(Values sizes, std::int64_t least, std::int64_t most) {
  std::erase_if(sizes, [=](std::int64_t size) { return size < least || size > most; });
  std::ranges::sort(sizes);
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

// The largest of each grain, and the equal pieces that are as few.
Values largest_sizes(const Cut& cut, std::int64_t most) {
  Values sizes;
  for (const std::int64_t grain : cut.grains) {
    const std::int64_t size = round_down(most, grain);
    if (size != 0) sizes.insert(sizes.end(), {size, even_size(cut.total, size, grain)});
  }
  return sizes;
}

// One piece fewer or more, or one grain.
Values next_sizes(const Cut& cut, std::int64_t size) {
  const std::int64_t pieces = ceil_div(cut.total, std::max<std::int64_t>(size, 1));
  const auto divides = [=](std::int64_t grain) { return size % grain == 0; };
  std::int64_t grain = cut.grains[0];
  for (const std::int64_t other : cut.grains) grain = divides(other) ? other : grain;
  Values sizes{round_down(size, grain) - grain, round_down(size, grain) + grain};
  for (const std::int64_t count : {pieces - 1, pieces + 1}) {
    if (count != 0) sizes.push_back(round_up(ceil_div(cut.total, count), grain));
  }
  return sizes;
}

// Equal pieces of every grain, and unequal ones too: a short last piece drains a pipeline sooner.
Values many_sizes(const Cut& cut, std::int64_t size, std::int64_t most, std::int64_t piece_counts) {
  constexpr std::int64_t kNextGrains = 4;
  constexpr std::int64_t kSmallestGrains = 16;
  Values sizes = largest_sizes(cut, most);
  const std::int64_t fewest = ceil_div(cut.total, most);
  for (const std::int64_t grain : cut.grains) {
    for (const std::int64_t count : every_count(fewest, fewest + piece_counts))
      sizes.push_back(round_up(ceil_div(cut.total, count), grain));
    for (const std::int64_t wish : ladder(1, most))
      sizes.insert(sizes.end(), {round_down(wish, grain), even_size(cut.total, wish, grain)});
    for (const std::int64_t step : every_count(-kNextGrains, kNextGrains))
      sizes.push_back(round_down(size, grain) + step * grain);
    for (const std::int64_t count : every_count(0, kSmallestGrains)) sizes.push_back(count * grain);
    for (std::int64_t power = grain; power <= most; power *= 2) sizes.push_back(power);
  }
  // Where only the last piece is slow if ragged, the others can take up the odd elements.
  constexpr std::int64_t kMostOddElements = 64;
  for (const std::int64_t count : every_count(std::max<std::int64_t>(fewest, 2), fewest + 2)) {
    const std::int64_t even = ceil_div(cut.total, count);
    for (const std::int64_t piece : every_count(even, even + kMostOddElements)) {
      if (cut.total % piece % cut.grains[0] == 0) sizes.push_back(piece);
    }
  }
  return sizes;
}

}  // namespace

Strategy::Strategy(const OpPlanner& planner, const Problem& problem, const Device& device,
                   Constraints constraints)
    : planner_(planner),
      space_(planner.space(problem, device)),
      grid_(dynamic_cast<Grid*>(space_.get())),
      cores_(device.cores),
      pinned_(std::move(constraints.pinned)),
      choices_(std::move(constraints.choices)),
      budget_(constraints.budget) {
  if (grid_ == nullptr) return;
  for (const auto& [name, values] : choices_) grid_->set_values(name, values);
  for (const auto& [name, pin] : pinned_) grid_->set_values(name, {&pin, 1});
}

std::string Strategy::identity(const Candidate& candidate) const {
  if (grid_ == nullptr) return to_string(candidate.knobs);
  return fmt::format("{} {} {} {} {} {}", candidate.block_dim, candidate.tiling_key,
                     candidate.workspace_bytes, candidate.stack_bytes,
                     to_string(planner_.tiling_fields(candidate)),
                     grid_->variant(grid_->point_of(candidate.knobs)));
}

Realized Strategy::realize(const Fields& knobs) const {
  Realized realized = space_->realize(knobs);
  if (const auto* candidate = std::get_if<Candidate>(&realized)) {
    if (auto over = over_budget(*candidate, budget_)) return *std::move(over);
  }
  return realized;
}

bool Strategy::is_pinned(const Axis& axis) const { return pinned_.find(axis.knob) != nullptr; }

bool Strategy::has_neighbours() const {
  return std::ranges::any_of(space_->families, [](const Family& family) {
    return std::ranges::any_of(family.axes, [](const Axis& axis) { return axis.cuts != nullptr; });
  });
}

// Only numbers are rounded. A word may be spelt in another way, as 64x1x1 for 64.
std::optional<Rejection> Strategy::broken_pin(const Fields& knobs) const {
  std::optional<Rejection> broken;
  for (const auto& [name, pin] : pinned_) {
    const bool is_number = std::holds_alternative<std::int64_t>(pin);
    const auto choice = choices_.find(name);
    const auto will_do = [&, wish = &pin](const Value& value) {
      return value == *wish ||
             (choice != choices_.end() && std::ranges::count(choice->second, value) != 0);
    };
    if (const Value* used = knobs.find(name)) {
      if (broken || !is_number || will_do(*used)) continue;
      broken = {"a pinned knob would change", knobs,
                fmt::format("{}={} comes to {}", name, to_string(pin), to_string(*used))};
    } else {
      // A kernel that cannot split, say, does what parts=1 asks for.
      const std::vector<Parameter>& known = planner_.info().knobs;
      const auto knob = std::ranges::find(known, name, &Parameter::name);
      if (is_number && knob != known.end() && knob->fallback && will_do(*knob->fallback)) continue;
      return Rejection{"a pinned knob belongs to another schedule", knobs,
                       fmt::format("it has no {} to set", name), 1, Rejection::Cause::kForeignPin};
    }
  }
  return broken;
}

// With the later sizes at their least, since they are fitted to this one.
std::int64_t Strategy::largest(const Family& family, const Axis& axis, Fields knobs,
                               const Cut& cut) const {
  for (const Axis& later : family.axes) {
    if (&later > &axis && later.cuts && !is_pinned(later)) knobs.set(later.knob, later.least);
  }
  return largest_size(*space_, std::move(knobs), axis.knob, cut, budget_);
}

std::vector<Value> Strategy::listed_values(const Family& family, const Axis& axis,
                                           const Fields& knobs) const {
  if (const Value* pin = pinned_.find(axis.knob)) return {*pin};
  if (is_constrained() && axis.counts.size() == 2) return {axis.counts.begin(), axis.counts.end()};
  std::vector<Value> values = axis.usual(knobs);
  if (!is_constrained() || !axis.cuts) return values;
  for (const Cut& cut : axis.cuts(knobs)) {
    const std::int64_t most = largest(family, axis, knobs, cut);
    Values sizes = largest_sizes(cut, most);
    for (std::int64_t size = cut.grains[0]; axis.makes_items && size < most; size *= 4)
      sizes.push_back(size);
    for (const std::int64_t size : within(sizes, 1, most)) {
      if (std::ranges::count(values, Value(size)) == 0) values.emplace_back(size);
    }
  }
  return values;
}

void Strategy::expand(const Family& family, std::size_t depth, Fields& knobs,
                      const std::function<void(const Fields&)>& visit) const {
  if (depth == family.axes.size()) return visit(knobs);
  const Axis& axis = family.axes[depth];
  // A copy, so that no axis sees what a later one was last set to.
  Fields chosen = knobs;
  for (Value& value : listed_values(family, axis, knobs)) {
    chosen.set(axis.knob, std::move(value));
    expand(family, depth + 1, chosen, visit);
  }
}

void Strategy::ask(const Fields& wish, Listing& listing) {
  const Fields knobs = space_->outline(wish).knobs;
  if (!asked_.insert(to_string(knobs)).second) return;
  if (auto broken = broken_pin(knobs)) return listing.add(std::move(*broken));
  Realized realized = space_->realize(knobs);
  if (const auto* candidate = std::get_if<Candidate>(&realized)) {
    // A report stores only knobs, so a candidate must be what its own knobs give.
    if (candidate->knobs != knobs) return ask(knobs, listing);
    if (auto over = over_budget(*candidate, budget_)) realized = std::move(*over);
  }
  listing.add(std::move(realized));
}

void Strategy::list_family(const Family& family, Listing& listing) {
  Fields start = pinned_;
  for (const Field& knob : family.fixed) start.set(knob.name, knob.value);
  const std::size_t before = listing.candidates.size();
  Wishes failed;
  bool is_foreign = false;
  expand(family, 0, start, [&](const Fields& wish) {
    if (is_foreign) return;
    const std::size_t rejections = listing.rejections.size();
    ask(wish, listing);
    if (!is_constrained() || listing.rejections.size() == rejections) return;
    is_foreign = listing.rejections.back().cause == Rejection::Cause::kForeignPin;
    failed.push_back(wish);
  });
  if (is_foreign || listing.candidates.size() != before) return;

  // An unusual value of one knob may yet meet the budget, or keep the pins.
  constexpr std::size_t kMostStarts = 6;
  const std::size_t starts = std::min(kMostStarts, failed.size());
  Listing found;
  for (std::size_t i = 1; i <= starts && found.candidates.empty(); ++i) {
    const Fields& from = failed[failed.size() - 1 - (i - 1) * failed.size() / starts];
    for (const Axis& axis : family.axes) move_along(family, axis, from, Reach::kWholeAxis, found);
  }
  std::ranges::move(found.candidates, std::back_inserter(listing.candidates));
}

// They would take far longer to run than the others, too.
void Strategy::drop_the_slowest_to_emulate(Listing& listing) {
  constexpr std::int64_t kAlwaysFine = 1 << 16;
  constexpr std::int64_t kTimesTheFewest = 4;
  if (listing.candidates.empty()) return;
  const std::int64_t fewest =
      std::ranges::min_element(listing.candidates, {}, &Candidate::steps)->steps;
  most_steps_ = std::max(kAlwaysFine, kTimesTheFewest * fewest);
  std::erase_if(listing.candidates, [&](const Candidate& candidate) {
    if (candidate.steps <= most_steps_) return false;
    listing.add(Rejection{"too many instructions", candidate.knobs,
                          fmt::format("about {} a core, where {} suffice",
                                      with_commas(candidate.steps), with_commas(fewest))});
    return true;
  });
}

void Strategy::drop_twins(Listing& listing) const {
  std::vector<Candidate> kept;
  std::unordered_map<std::string, std::size_t> places;
  for (Candidate& candidate : std::exchange(listing.candidates, {})) {
    const auto [place, is_new] = places.try_emplace(identity(candidate), kept.size());
    if (is_new) {
      kept.push_back(std::move(candidate));
      continue;
    }
    Candidate& twin = kept[place->second];
    if (grid_->changes_in(candidate.knobs) < grid_->changes_in(twin.knobs))
      std::swap(candidate, twin);
    listing.add(Rejection{"the same tiling as another", candidate.knobs,
                          "it is that of " + to_string(twin.knobs)});
  }
  listing.candidates = std::move(kept);
}

void Strategy::pin_each_choice(Choices::const_iterator next, const std::function<void()>& visit) {
  if (next == choices_.end()) return visit();
  for (const Value& value : next->second) {
    pinned_.set(next->first, value);
    pin_each_choice(std::next(next), visit);
  }
}

Listing Strategy::list() {
  if (std::optional<Listing> whole = space_->whole(pinned_)) {
    std::erase_if(whole->candidates, [&](const Candidate& candidate) {
      const auto over = over_budget(candidate, budget_);
      if (over) whole->add(*over);
      return over.has_value();
    });
    if (grid_ != nullptr && !grid_->effort.lists_twins) drop_twins(*whole);
    return std::move(*whole);
  }
  refuse_too_many(choices_);
  Listing listing;
  std::set<const Rejection*> ruled_out;
  pin_each_choice(choices_.begin(), [&] {
    for (const Family& family : space_->families) {
      if ((family.is_usual || is_constrained()) && !contradicts(pinned_, family.fixed))
        list_family(family, listing);
    }
    for (const Rejection& rejection : space_->ruled_out) {
      if (pinned_.empty() ||
          (pinned_.find("schedule") != nullptr && !contradicts(pinned_, rejection.knobs)))
        ruled_out.insert(&rejection);
    }
  });
  for (const Rejection* rejection : ruled_out) listing.add(*rejection);
  if (listing.candidates.empty() && listing.rejections.empty() && !pinned_.empty()) {
    std::vector<std::string> kernels;
    for (const Family& family : space_->families) kernels.push_back(to_string(family.fixed));
    listing.add(Rejection{"no such kernel", pinned_,
                          fmt::format("this problem takes {}", fmt::join(kernels, ", or "))});
  }
  drop_the_slowest_to_emulate(listing);
  return listing;
}

std::optional<Listing> Strategy::list_if_affordable() {
  if (grid_ != nullptr && !grid_->is_worth_listing()) return std::nullopt;
  try {
    return list();
  } catch (const TooManyToList&) {
    return std::nullopt;
  }
}

std::vector<Candidate> Strategy::list_or_spread() {
  constexpr std::int64_t kSpread = 48;
  if (std::optional<Listing> listing = list_if_affordable()) return std::move(listing->candidates);
  // A sampler that hears of no times goes on spreading.
  Sampler sampler(*this, std::nullopt, {.runs = kSpread});
  std::vector<Candidate> spread;
  for (std::vector<Candidate> batch; !(batch = sampler.propose()).empty();)
    std::ranges::move(batch, std::back_inserter(spread));
  return spread;
}

Values Strategy::other_values(const Family& family, const Axis& axis, const Fields& knobs,
                              Reach reach) const {
  if (is_pinned(axis) || (!axis.cuts && axis.counts.empty())) return {};
  if (axis.cuts && reach == Reach::kNextValuesAtAnySize) return {};
  const std::int64_t now = knobs.integer(axis.knob);
  Values values;
  if (axis.cuts) {
    // Far smaller tiles are slow on the chip, and slow to emulate.
    constexpr std::int64_t kFurthestDown = 8;
    constexpr std::int64_t kPieceCounts = 8;
    for (const Cut& cut : axis.cuts(knobs)) {
      const std::int64_t most = largest(family, axis, knobs, cut);
      if (most == 0) continue;
      const Values sizes =
          reach == Reach::kNextValues
              ? next_sizes(cut, now)
              : many_sizes(cut, now, most, axis.makes_items ? 2 * cores_ : kPieceCounts);
      const std::int64_t least =
          axis.makes_items ? 1 : axis.least * std::min(now, most) / kFurthestDown;
      std::ranges::copy(within(sizes, std::max(least, axis.least), most),
                        std::back_inserter(values));
    }
    return values;
  }
  if (reach == Reach::kWholeAxis) return axis.counts;
  // On each side, the first that does not round back to the leader's.
  const auto differs = [&](std::int64_t count) {
    const Fields moved = space_->outline(with(knobs, axis.knob, count)).knobs;
    return knob_or(moved, axis.knob, u32(now)) != now;
  };
  const auto here = std::ranges::lower_bound(axis.counts, now);
  if (here != axis.counts.begin()) values.push_back(*(here - 1));
  if (const auto above = std::find_if(here, axis.counts.end(), differs); above != axis.counts.end())
    values.push_back(*above);
  return values;
}

// More cores leave each a smaller share, and more buffers less room, so a knob seldom gains alone.
Strategy::Wishes Strategy::refitted(const Family& family, const Axis& moved, const Fields& knobs,
                                    Reach reach) const {
  Wishes wishes{knobs};
  bool is_swept = reach == Reach::kNextValuesAtAnySize;
  if (moved.makes_items && pinned_.find("cores") == nullptr)
    wishes.push_back(with(knobs, "cores", cores_));
  for (const Axis& axis : family.axes) {
    const bool depends = &axis > &moved || (!moved.cuts && !axis.makes_items);
    if (!axis.cuts || !depends || is_pinned(axis)) continue;
    Wishes fitted;
    for (const Fields& wish : wishes) {
      const std::int64_t now = wish.integer(axis.knob);
      Values sizes = is_swept ? other_values(family, axis, wish, Reach::kWholeAxis) : Values{};
      sizes.push_back(now);
      for (const Cut& cut : axis.cuts(wish)) {
        const std::int64_t most = largest(family, axis, wish, cut);
        if (most == 0) continue;
        const std::int64_t unit = cut.grains[0];
        if (now != 0) sizes.push_back(even_size(cut.total, std::min(now, most), unit));
        if (reach == Reach::kWholeAxis)
          sizes.insert(sizes.end(), {most, even_size(cut.total, most, unit)});
      }
      for (const std::int64_t size : within(sizes, 0, INT64_MAX))
        fitted.push_back(with(wish, axis.knob, size));
    }
    wishes = std::move(fitted);
    is_swept = false;
  }
  return wishes;
}

void Strategy::move_along(const Family& family, const Axis& axis, const Fields& from, Reach reach,
                          Listing& listing) {
  for (const std::int64_t value : other_values(family, axis, from, reach)) {
    for (const Fields& wish : refitted(family, axis, with(from, axis.knob, value), reach)) {
      // Those that do not fit are no news here, and their arithmetic takes time to spell out.
      const Outline outline = space_->outline(wish);
      if (outline.fits_ub && outline.stack_bytes <= budget_.value_or(INT64_MAX)) ask(wish, listing);
    }
  }
}

std::vector<Candidate> Strategy::around(const Fields& leader, const Axis& axis, Reach reach) {
  const Family& family = *space_->family_of(leader);
  for (const auto& [name, values] : choices_) {
    if (const Value* own = leader.find(name)) pinned_.set(name, *own);
  }
  // Knobs that follow from the others are left out, so that they move with them.
  Fields from = pinned_;
  for (const Field& knob : family.fixed) from.set(knob.name, knob.value);
  for (const Axis& own : family.axes) from.set(own.knob, *leader.find(own.knob));
  Listing found;
  move_along(family, axis, from, reach, found);
  std::erase_if(found.candidates, [&](const Candidate& one) { return one.steps > most_steps_; });
  return std::move(found.candidates);
}

}  // namespace tiletune
