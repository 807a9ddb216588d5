// Values attached to address ranges. Touching ranges with equal values merge, so a kernel that
// streams through memory leaves a few entries and a sorted vector beats a tree.
#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "base/arithmetic.h"

namespace tiletune::emu {

template <class T>
class IntervalMap {
 public:
  struct Entry {
    Range range;
    T value;
  };

  void assign(Range range, const T& value) {
    // Entries that merely touch the range are included: they may merge with it.
    auto first = first_ending_after(range.begin - 1);
    if (first != entries_.end() && first->value == value && first->range.begin <= range.begin &&
        (first + 1 == entries_.end() || (first + 1)->range.begin > range.end)) {
      first->range.end = std::max(first->range.end, range.end);  // a stream goes on
      return;
    }
    auto last = first;
    while (last != entries_.end() && last->range.begin <= range.end) ++last;

    std::array<Entry, 3> pieces{};
    std::size_t count = 0;
    Range merged = range;
    if (first != last && first->range.begin < range.begin) {
      if (first->value == value) {
        merged.begin = first->range.begin;
      } else {
        pieces[count++] = {{first->range.begin, range.begin}, first->value};
      }
    }
    const std::size_t middle = count++;
    if (first != last && (last - 1)->range.end > range.end) {
      if ((last - 1)->value == value) {
        merged.end = (last - 1)->range.end;
      } else {
        pieces[count++] = {{range.end, (last - 1)->range.end}, (last - 1)->value};
      }
    }
    pieces[middle] = {merged, value};

    const auto reused = std::min<std::size_t>(count, last - first);
    first = std::copy_n(pieces.begin(), reused, first);
    entries_.insert(entries_.erase(first, last), pieces.begin() + reused, pieces.begin() + count);
  }

  // Calls visit(Range, value) for each entry's part inside `range`.
  template <class Visitor>
  void for_each_in(Range range, Visitor visit) const {
    auto entry = std::ranges::upper_bound(entries_, range.begin, {}, end_of);
    for (; entry != entries_.end() && entry->range.begin < range.end; ++entry) {
      visit(Range{std::max(range.begin, entry->range.begin), std::min(range.end, entry->range.end)},
            entry->value);
    }
  }

  [[nodiscard]] bool touches(Range range) const {
    const auto entry = std::ranges::upper_bound(entries_, range.begin, {}, end_of);
    return entry != entries_.end() && entry->range.begin < range.end;
  }

  template <class Predicate>
  void erase_if(Predicate stale) {
    std::erase_if(entries_, [&](const Entry& entry) { return stale(entry.value); });
  }

  void clear() { entries_.clear(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  static std::int64_t end_of(const Entry& entry) { return entry.range.end; }
  auto first_ending_after(std::int64_t address) {
    return std::ranges::upper_bound(entries_, address, {}, end_of);
  }

  std::vector<Entry> entries_;
};

}  // namespace tiletune::emu
