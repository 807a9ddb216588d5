#pragma once
#include <cstdint>
namespace tiletune {
struct CoreClass {
  std::int64_t core;
  std::int64_t size;
};
}  // namespace tiletune
