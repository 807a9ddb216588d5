#include "kernels/emulator/memory/global_memory.h"

#include <algorithm>
#include <bit>

#include "kernels/emulator/terms.h"

namespace tiletune::emu {

void StoredContents::read(std::int64_t offset, std::span<std::byte> into) {
  std::copy_n(bytes_.begin() + offset, into.size(), into.begin());
}

void StoredContents::write(std::int64_t offset, std::span<const std::byte> from) {
  std::ranges::copy(from, bytes_.begin() + offset);
}

Range Allocation::padding() const {
  if (addresses.size() == 0) return addresses;
  return {addresses.end, round_up(addresses.end, kBlockBytes) + kBlockBytes};
}

std::uint8_t* GlobalMemory::allocate(std::string name, std::int64_t bytes, bool writable,
                                     Contents* contents) {
  const std::int64_t base = grid_.origin + ((std::ssize(allocations_) + 1) << grid_.spacing_log2);
  allocations_.push_back({std::move(name), {base, base + bytes}, writable, contents});
  ++on_grid_;
  return std::bit_cast<std::uint8_t*>(base);
}

void GlobalMemory::add_constants(Range addresses, Contents* contents) {
  allocations_.push_back({"the kernel's own tables", addresses, false, contents});
}

void GlobalMemory::leave_undefined(std::int64_t first_byte) {
  Allocation& latest = allocations_.back();
  latest.undefined = {latest.addresses.begin + first_byte, latest.addresses.end};
}

const Allocation* GlobalMemory::nearest(std::uintptr_t address) const {
  const std::size_t index = ((((address - grid_.origin) >> (grid_.spacing_log2 - 1)) + 1) >> 1) - 1;
  if (index < on_grid_) return &allocations_[index];
  if (on_grid_ == allocations_.size()) return nullptr;
  const Range constants = allocations_.back().addresses;
  return i64(address) >= constants.begin && i64(address) < constants.end ? &allocations_.back()
                                                                         : nullptr;
}

}  // namespace tiletune::emu
