// A tiling struct taken apart, for exports that must spell it out.
#pragma once

#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "planner/npu/common_tiling.h"

namespace tiletune {

class Members {
 public:
  template <class Tiling>
  explicit Members(const Tiling& tiling)
      : bytes(sizeof tiling, '\0'), start_(reinterpret_cast<const char*>(&tiling)) {}

  // `names` lists the members, with commas between, as C++ would write them.
  template <class... Member>
  void add(std::string_view names, const Member&... members) {
    (add_one(next_name(names), members), ...);
  }

  static std::string literal_of(float value);

  // Of those that are not zero: "t.deal.cores", "19".
  std::vector<std::pair<std::string, std::string>> literals;
  std::string bytes;  // with zeros for padding

 private:
  static std::string next_name(std::string_view& names);
  void note(const std::string& name, const void* at, std::size_t size, const std::string& literal);

  template <class Number>
  void add_one(const std::string& name, const Number& member) {
    if constexpr (std::is_floating_point_v<Number>) {
      note(name, &member, sizeof member, literal_of(member));
    } else {
      note(name, &member, sizeof member, std::to_string(member));
    }
  }
  void add_one(const std::string& name, const tiling::Deal& deal);
  void add_one(const std::string& name, const tiling::Area& area);
  template <class Element, std::size_t kCount>
  void add_one(const std::string& name, const Element (&all)[kCount]) {
    for (std::size_t i = 0; i < kCount; ++i) add_one(name + '[' + std::to_string(i) + ']', all[i]);
  }

  const char* start_;
};

#define TILETUNE_ADD_MEMBERS(members, ...) (members).add(#__VA_ARGS__, __VA_ARGS__)

}  // namespace tiletune
