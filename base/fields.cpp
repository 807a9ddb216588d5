#include "base/fields.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

namespace tiletune {

void Fields::set(std::string_view name, Value value) {
  const auto field = std::ranges::find(fields_, name, &Field::name);
  if (field == fields_.end()) {
    fields_.push_back({std::string(name), std::move(value)});
  } else {
    field->value = std::move(value);
  }
}

const Value* Fields::find(std::string_view name) const {
  const auto field = std::ranges::find(fields_, name, &Field::name);
  return field == fields_.end() ? nullptr : &field->value;
}

const Value& Fields::at(std::string_view name) const {
  if (const Value* value = find(name)) return *value;
  throw std::logic_error(fmt::format("no field named {}", name));
}

std::int64_t Fields::integer(std::string_view name) const {
  return std::get<std::int64_t>(at(name));
}

double Fields::real(std::string_view name) const {
  const auto* word = std::get_if<std::string>(&at(name));  // "inf" or "nan"
  return word != nullptr ? std::stod(*word) : std::get<double>(at(name));
}

const std::string& Fields::text(std::string_view name) const {
  return std::get<std::string>(at(name));
}

std::string to_string(const Value& value) {
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string to_string(const Fields& fields) {
  std::string text;
  for (const Field& field : fields) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", field.name, to_string(field.value));
  }
  return text;
}

}  // namespace tiletune
