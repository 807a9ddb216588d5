// A tiling struct taken apart, for exports that must spell it out and reports that show it.
//
//   Members members_of(const Tiling& t) { return TILETUNE_MEMBERS(t, t.deal, t.tile, t.areas); }
//
// A member is a number, an array, or a struct that has a members_of() of its own.
#pragma once

#include <cstring>
#include <string>
#include <vector>

#include "base/fields.h"
#include "planner/npu/common_tiling.h"

namespace tiletune {

class Members;
Members members_of(const tiling::Deal& t);
Members members_of(const tiling::Area& t);

class Members {
 public:
  template <class Tiling>
  explicit Members(const Tiling& tiling)
      : bytes(sizeof tiling, '\0'), start_(reinterpret_cast<const char*>(&tiling)) {}

  // `names` lists the members, with commas between, as C++ would write them.
  template <class... Member>
  Members& add(std::string_view names, const Member&... members) {
    (add_one(next_name(names), members), ...);
    return *this;
  }

  static std::string literal_of(float value);

  // Of those that are not zero: "t.deal.cores", "19".
  std::vector<std::pair<std::string, std::string>> literals;
  std::string bytes;  // with zeros for padding
  Fields numbers;     // those outside nested structs, without their "t."

 private:
  static std::string next_name(std::string_view& names);
  void note(const std::string& name, std::int64_t value, const std::string& literal);
  void note(const std::string& name, float value);

  template <class Member>
  void add_one(const std::string& name, const Member& member) {
    char* const to = &bytes[reinterpret_cast<const char*>(&member) - start_];
    if constexpr (std::is_array_v<Member>) {
      for (std::size_t i = 0; i < std::size(member); ++i)
        add_one(name + '[' + std::to_string(i) + ']', member[i]);
    } else if constexpr (std::is_class_v<Member>) {
      const Members inner = members_of(member);
      inner.bytes.copy(to, sizeof member);
      for (const auto& [path, literal] : inner.literals)
        literals.emplace_back(name + path.substr(1), literal);
    } else {
      std::memcpy(to, &member, sizeof member);
      if constexpr (std::is_floating_point_v<Member>) {
        note(name, member);
      } else {
        note(name, static_cast<std::int64_t>(member), std::to_string(member));
      }
    }
  }

  const char* start_;
};

#define TILETUNE_MEMBERS(t, ...) Members(t).add(#__VA_ARGS__, __VA_ARGS__)

}  // namespace tiletune
