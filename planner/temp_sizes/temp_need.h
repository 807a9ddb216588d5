// What a size query of the vendor's library answers. Users' host code sees this header, so it is
// C++17.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace tiletune {

// With the vendor's defects.
struct TempNeed {
  int64_t min_bytes = 0;
  int64_t max_bytes = 0;
  std::optional<int64_t> live_nodes{};  // if it has a Get...TmpBufferFactorSize
  const char* refusal = nullptr;        // why it turns the query down
  int64_t really_min_bytes = 0;         // if its call needs more than min_bytes
  std::vector<const char*> warnings{};  // where the answer is wrong or misleading
  bool is_fixed =
      false;  // the call gains nothing from more than its least, whatever max_bytes says

  // Returns whether there is an answer.
  bool give(uint32_t& maxValue, uint32_t& minValue) const {
    if (refusal != nullptr) return false;
    maxValue = static_cast<uint32_t>(max_bytes);
    minValue = static_cast<uint32_t>(min_bytes);
    return true;
  }
};

}  // namespace tiletune
