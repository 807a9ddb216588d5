// Named values in a fixed order: a problem's attributes, a candidate's knobs, a tiling's fields.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tiletune {

using Value = std::variant<std::int64_t, double, std::string>;

struct Field {
  std::string name;
  Value value;

  friend bool operator==(const Field&, const Field&) = default;
};

class Fields {
 public:
  Fields() = default;
  Fields(std::initializer_list<Field> fields) : fields_(fields) {}

  // Replaces the value of that name, or appends it.
  void set(std::string_view name, Value value);
  [[nodiscard]] const Value* find(std::string_view name) const;

  // The field must exist and have this type.
  [[nodiscard]] std::int64_t integer(std::string_view name) const;
  [[nodiscard]] double real(std::string_view name) const;
  [[nodiscard]] const std::string& text(std::string_view name) const;

  [[nodiscard]] auto begin() const { return fields_.begin(); }
  [[nodiscard]] auto end() const { return fields_.end(); }
  [[nodiscard]] bool empty() const { return fields_.empty(); }

  friend bool operator==(const Fields&, const Fields&) = default;

 private:
  [[nodiscard]] const Value& at(std::string_view name) const;

  std::vector<Field> fields_;
};

std::string to_string(const Value& value);

// "cores=32 tile=8192"
std::string to_string(const Fields& fields);

}  // namespace tiletune
