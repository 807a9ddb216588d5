#include "readers/models/config/settings.h"

#include <cmath>

#include "base/embedded.h"
#include "base/text.h"

namespace tiletune::config {
namespace {

const Json* first_in(const Json& object, Keys keys) {
  for (const char* key : keys) {
    const auto found = object.find(key);
    if (found != object.end() && !found->is_null()) return &*found;
  }
  return nullptr;
}

}  // namespace

Json family_of(std::string_view model_type) {
  constexpr const char* kPath = "configs/model-families.yaml";
  static const Json kFamilies = parse_document(std::string(embedded_text(kPath)), kPath);
  std::string type = canonical(model_type);
  if (type.ends_with("_text")) type.erase(type.rfind('_'));
  const auto lists_it = [&](const Json& one) {
    return std::ranges::count(one["types"], Json(type)) != 0;
  };
  const auto found = std::find_if(kFamilies.begin(), kFamilies.end(), lists_it);
  if (found == kFamilies.end()) return nullptr;
  Json family = *found;
  family.emplace("defaults", Json::object());
  for (const Json* older = &*found; older->contains("like");) {
    older = &kFamilies.at(text_of(older->at("like")));
    for (const auto& [trait, value] : older->items()) family.emplace(trait, Json(value));
  }
  return family;
}

Settings::Settings(const Json& keys, std::string origin, Json family)
    : keys_(keys), origin_(std::move(origin)), family_(std::move(family)) {}

const Json* Settings::find(Keys keys) const { return first_in(keys_, keys); }

std::optional<Settings::Found> Settings::given(Keys keys) const {
  const auto shown = [](const Json& value) {
    return value.is_primitive() ? text_of(value)
                                : std::string(value.is_array() ? "a list" : "an object");
  };
  for (const char* key : keys) {
    if (const Json* value = find({key})) return Found{key, shown(*value)};
  }
  for (const char* key : keys) {
    const Json* value =
        family_.contains("defaults") ? first_in(family_["defaults"], {key}) : nullptr;
    if (value == nullptr) continue;
    defaulted_.insert(key);
    return Found{key, shown(*value)};
  }
  return std::nullopt;
}

std::int64_t Settings::size_or(Keys keys, std::int64_t otherwise) const {
  constexpr std::int64_t kMostSize = 1 << 24;
  const auto found = given(keys);
  if (!found) return otherwise;
  const auto number = to_whole(found->text);
  if (!number || *number < -1 || *number > kMostSize) {
    throw fault(found->key, fmt::format("it must be a whole number up to {}, not {:.40}",
                                        with_commas(kMostSize), found->text));
  }
  return *number > 0 ? *number : otherwise;
}

std::int64_t Settings::size(Keys keys) const {
  if (const std::int64_t number = size_or(keys, 0)) return number;
  const auto found = given(keys);
  throw found ? fault(found->key, "it must be positive") : fault(*keys.begin(), "it is missing");
}

double Settings::real_or(Keys keys, double otherwise) const {
  const auto found = given(keys);
  if (!found) return otherwise;
  const auto number = to_real(found->text);
  if (!number || !std::isfinite(*number) || *number < 0)
    throw fault(found->key, fmt::format("it must be a positive number, not {:.40}", found->text));
  return *number;
}

bool Settings::is_on(Keys keys, bool otherwise) const {
  const auto found = given(keys);
  return found ? parse_switch(found->text, fmt::format("{}: {}", origin_, found->key)) : otherwise;
}

std::string Settings::text_or(Keys keys, const std::string& otherwise) const {
  const auto found = given(keys);
  return found ? canonical(found->text) : otherwise;
}

std::vector<std::string> Settings::list(Keys keys) const {
  std::vector<std::string> all;
  if (const Json* items = find(keys); items != nullptr && items->is_array()) {
    for (const Json& item : *items) all.push_back(canonical(text_of(item)));
  }
  return all;
}

std::string Settings::trait(const char* name) const {
  return family_.contains(name) ? text_of(family_[name]) : "";
}

InputError Settings::fault(std::string_view key, std::string_view cause) const {
  return {fmt::format("{}: {}", origin_, key), cause,
          "Use the config.json that was saved with the model"};
}

}  // namespace tiletune::config
