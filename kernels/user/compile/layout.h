// A user's struct as the compiler has laid it out, read from its debug information.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "planner/problem/dtype.h"

namespace tiletune::user {

inline constexpr std::int64_t kStructBytes = 65536;

// A number that a spec can set, or an array of them.
struct Member {
  std::string path;                     // "tile", "deal.cores", "parts[].size", "grid[][]"
  std::vector<std::int64_t> extents{};  // one for each []
  std::int64_t offset_bytes = 0;        // of the first element
  std::optional<DType> dtype{};         // empty for a bool, an enum or a pointer
  std::int64_t element_bytes = 0;
  std::vector<std::int64_t> strides_bytes{};  // one for each []
};

// The public members, in order, with those of base classes and nested structs.
using Layout = std::vector<Member>;

// For each global `struct PREFIXn { T value; }` of the object file, the layout of T under n, if T
// is a struct. Throws InputError.
std::map<std::size_t, Layout> read_layouts(const std::filesystem::path& object,
                                           std::string_view prefix);

}  // namespace tiletune::user
