// An IntervalMap for ranges that may not merge. Narrow strips of a large tensor leave hundreds of
// thousands, and in one sorted vector each new one would move half of them.
#pragma once

#include <map>

#include "kernels/emulator/memory/interval_map.h"

namespace tiletune::emu {

// A range that crosses pages is visited in several parts.
template <class T>
class PagedIntervalMap {
 public:
  void assign(Range range, const T& value) {
    for (std::int64_t at = range.begin; at < range.end;) {
      const std::int64_t page = at >> kPageBytesLog2;
      const std::int64_t end = std::min(range.end, (page + 1) << kPageBytesLog2);
      pages_[page].assign({at, end}, value);
      at = end;
    }
  }

  template <class Visitor>
  void for_each_in(Range range, Visitor visit) const {
    for (auto page = pages_.lower_bound(range.begin >> kPageBytesLog2);
         page != pages_.end() && page->first << kPageBytesLog2 < range.end; ++page)
      page->second.for_each_in(range, visit);
  }

  [[nodiscard]] bool touches(Range range) const {
    bool found = false;
    for_each_in(range, [&](Range, const T&) { found = true; });
    return found;
  }

  template <class Predicate>
  void erase_if(Predicate stale) {
    for (auto& [page, intervals] : pages_) intervals.erase_if(stale);
    std::erase_if(pages_, [](const auto& page) { return page.second.empty(); });
  }

  void clear() { pages_.clear(); }

 private:
  static constexpr int kPageBytesLog2 = 17;

  std::map<std::int64_t, IntervalMap<T>> pages_;
};

}  // namespace tiletune::emu
