#include "readers/models/onnx/dimensions.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/errors.h"
#include "base/expression.h"
#include "base/text.h"

namespace tiletune::net {
namespace {

constexpr std::size_t kMostExamples = 3;

// Without what a shell or --dim would take for its own.
std::string typable(std::string name) {
  std::erase(name, ' ');
  const auto is_special = [](unsigned char one) {
    return std::isalnum(one) == 0 &&
           std::string_view("_./+-").find(static_cast<char>(one)) == std::string_view::npos;
  };
  std::ranges::replace_if(name, is_special, '_');
  return name;
}

// The names in "past + 2*sequence". None, if it is a plain name.
std::vector<std::string> terms_of(const std::string& name) {
  std::vector<std::string> terms;
  if (name.find_first_of("+-*/") == std::string::npos) return terms;
  for (const std::string_view piece : split(name, "+-*/() ")) {
    if (!piece.empty() && !to_integer(piece)) terms.emplace_back(piece);
  }
  return terms;
}

void add_once(std::vector<std::string>& names, const std::string& name) {
  if (std::ranges::count(names, name) == 0) names.push_back(name);
}

std::string as_flags(const std::vector<std::string>& names) {
  return fmt::format("--dim {}=N", fmt::join(names, "=N --dim "));
}

}  // namespace

Dimensions::Dimensions(const Graph& graph, const std::map<std::string, std::int64_t>& given,
                       const std::string& path) {
  for (const auto& [name, value] : given) given_[typable(name)] = value;
  for (const std::string& name : graph.inputs) {
    if (graph.initializers.contains(name)) continue;
    const Tensor& made = inputs_[name] = close(name, graph.declarations.at(name));
    if (made.shape && !is_sound(*made.shape)) {
      throw InputError(fmt::format("{}: input '{}'", path, typable(name)),
                       fmt::format("its shape {} is absurd: the limits are {} axes and 2^48 "
                                   "elements, and no extent may be negative",
                                   to_string(*made.shape), kMaxRank),
                       "Check the model and --dim");
    }
  }
  const auto follows_from_others = [open = open_](const std::string& name) {
    const std::vector<std::string> terms = terms_of(name);
    return !terms.empty() && std::ranges::all_of(terms, [&](const std::string& term) {
      return std::ranges::count(open, term) != 0;
    });
  };
  if (!std::ranges::all_of(missing_, follows_from_others))
    std::erase_if(missing_, follows_from_others);
  std::erase_if(open_, follows_from_others);
  for (std::string& name : open_) name = typable(name);
  for (std::string& name : missing_) name = typable(name);

  for (const auto& [name, value] : given_) {
    if (std::ranges::count(accepted_, name) != 0) continue;
    throw InputError("--dim " + name, path + " has no open dimension of that name",
                     open_.empty() ? "Leave it out, since all its shapes are fixed"
                                   : "Its dimensions are given as " + as_flags(open_));
  }
  if (!missing_.empty()) {
    throw InputError(path,
                     fmt::format("it leaves open {} (its input {})", fmt::join(missing_, ", "),
                                 fmt::join(examples_, ", and ")),
                     "Add " + as_flags(missing_));
  }
}

std::optional<std::int64_t> Dimensions::value_of(const std::string& name) const {
  if (const auto found = given_.find(typable(name)); found != given_.end()) return found->second;
  const std::vector<std::string> terms = terms_of(name);
  std::vector<std::int64_t> values;
  for (const std::string& term : terms) {
    if (!given_.contains(term)) return std::nullopt;
    values.push_back(given_.at(term));
  }
  try {
    return terms.empty() ? to_integer(name) : Expression(name, terms, name)(values);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

Tensor Dimensions::close(const std::string& name, const Declaration& declared) {
  const auto place = [&](std::size_t axis) { return fmt::format("{}.{}", typable(name), axis); };
  std::vector<Dimension> dimensions = declared.dimensions.value_or(std::vector<Dimension>{});
  while (!declared.dimensions && given_.contains(place(dimensions.size())))
    dimensions.push_back({});
  if (!declared.dimensions && dimensions.empty()) {
    return {.why_unknown = fmt::format("the input '{}' has none. Give it as {} and so on",
                                       typable(name), as_flags({place(0), place(1)}))};
  }
  Tensor made{declared.element, Shape{}};
  const std::size_t missing_before = missing_.size();
  std::vector<std::string> spelt;
  for (const auto& [extent, own_name] : dimensions) {
    const std::string by_place = place(made.shape->size());
    made.shape->push_back(extent.value_or(1));
    spelt.push_back(std::to_string(made.shape->back()));
    if (extent) continue;
    const bool is_named = !own_name.empty() && own_name != "?" && own_name != "-1";
    const std::string asked = is_named ? own_name : by_place;
    add_once(open_, asked);
    spelt.back() = typable(asked);
    for (const std::string& other : terms_of(own_name)) add_once(accepted_, other);
    accepted_.insert(accepted_.end(), {typable(asked), by_place});
    if (const auto value = given_.contains(by_place) ? given_.at(by_place) : value_of(asked)) {
      made.shape->back() = *value;
    } else {
      add_once(missing_, asked);
    }
  }
  if (missing_.size() > missing_before && examples_.size() < kMostExamples)
    examples_.push_back(fmt::format("{} is [{}]", typable(name), fmt::join(spelt, ", ")));
  // A switch or a length, which may decide a branch or a shape.
  if (!is_float(made.element) && is_sound(*made.shape) && element_count(*made.shape) == 1) {
    accepted_.push_back(typable(name));
    if (given_.contains(typable(name)) && std::ranges::count(open_, name) == 0) {
      made.values = Numbers{static_cast<Number>(given_.at(typable(name)))};
      made.is_constant = true;
    }
  }
  return made;
}

std::optional<Shape> Dimensions::shape_of(const Declaration& declared) const {
  if (!declared.dimensions) return std::nullopt;
  Shape shape;
  for (const Dimension& one : *declared.dimensions)
    shape.push_back(one.extent ? *one.extent : value_of(one.name).value_or(-1));
  return is_sound(shape) ? std::optional(shape) : std::nullopt;
}

}  // namespace tiletune::net
