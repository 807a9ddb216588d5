// The values of a kernel spec, each of which knows its place for a message.
#pragma once

#include <map>

#include "base/document.h"
#include "base/errors.h"
#include "base/text.h"
#include "planner/user/spec.h"

namespace tiletune::user {

// What an expression may name.
struct Names {
  std::vector<std::string> wholes;  // the constants, and then the knobs
  std::vector<std::int64_t> constants;
  std::map<std::string, double, std::less<>> reals;
};

// All calls throw InputError.
class Node {
 public:
  Node(const Json& json, std::string where) : json_(&json), where_(std::move(where)) {}

  [[nodiscard]] const Json& json() const { return *json_; }
  [[nodiscard]] InputError error(std::string_view cause, std::string_view remedy) const {
    return {where_, cause, remedy};
  }

  // It must be a map with no other keys. Letter case does not matter.
  void allow(const std::vector<std::string>& keys) const;
  [[nodiscard]] std::optional<Node> find(std::string_view key) const;
  [[nodiscard]] Node at(std::string_view key) const;
  // A single value counts as a list of one.
  [[nodiscard]] std::vector<Node> list() const;
  // Keys must be identifiers, unless they may name members too.
  [[nodiscard]] std::vector<std::pair<std::string, Node>> entries(bool of_members = false) const;

  [[nodiscard]] std::string text() const;
  // Since it is pasted into source, only letters, digits, _ and the given characters.
  [[nodiscard]] std::string code(std::string_view also = "") const;
  [[nodiscard]] bool is_on() const { return parse_switch(text(), where_); }
  [[nodiscard]] double real() const;
  [[nodiscard]] Expression expression(const Names& names) const;
  // Of the constants alone.
  [[nodiscard]] std::int64_t constant(const Names& names) const;
  [[nodiscard]] Formula formula(const Names& names, bool is_real) const;

 private:
  const Json* json_;
  std::string where_;
};

}  // namespace tiletune::user
