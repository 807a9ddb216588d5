// Masks to and from UB, where their bits lie from the low end of the first byte on.
#include <algorithm>

#include "kernels/emulator/registers/accesses.h"

namespace tiletune::emu {
namespace {

constexpr int kMaskBits = kVectorBytes;
using StoredMask = std::array<unsigned char, kMaskBits / 8>;

int stored_bytes_of(const MaskMove& move) {
  return kMaskBits / 8 * move.memory_bits / move.mask_bits;
}

StoredMask packed_bits_of(const MaskMove& move) {
  StoredMask packed{};
  for (int bit = 0; bit < kMaskBits / move.mask_bits; ++bit) {
    if (move.mask->has(bit * move.mask_bits)) packed[bit / 8] |= 1U << bit % 8;
  }
  return packed;
}

}  // namespace

void RegisterAccesses::load(const MaskMove& instruction) {
  const Label label{"LoadAlign", instruction.site};
  const std::int64_t address = instruction.address;
  const int bytes = stored_bytes_of(instruction);
  const UbView home = home_of(address, std::min(bytes, kBlockBytes), label);
  MaskRegister& mask = *instruction.mask;
  mask.version =
      function_.trace().load({.address = address, .bytes = bytes}, {}, RegisterFile::kMask);
  mask.reach_bytes = kVectorBytes;
  mask.follows_data = true;
  note(Mover::kVectorLoad, {label, home, mask.version, name_of(mask)}, Span::dense(address, bytes));
  std::ranges::fill(mask.words, function_.computes() ? 0 : ~std::uint64_t{0});
  if (!function_.computes()) return;
  Staged staged;
  const Bytes from = fetch({address, address + bytes}, home, staged);
  for (int bit = 0; bit < kMaskBits; ++bit) {
    const int source = bit * instruction.memory_bits / instruction.mask_bits;
    if ((from[source / 8] >> source % 8 & 1) != 0) mask.set(bit);
  }
}

template <class Put>
void RegisterAccesses::store_mask(const MaskMove& instruction, const char* call, Put put_bytes) {
  const Label label{call, instruction.site};
  const std::int64_t address = instruction.address;
  const int bytes = stored_bytes_of(instruction);
  const Origin origin{label, home_of(address, bytes, label),
                      function_.read(*instruction.mask, label), name_of(*instruction.mask)};
  function_.trace().store({.address = address, .bytes = bytes}, {origin.value});
  function_.flow_out(Flow::kLanewise, kVectorBytes, origin.value);
  const StoredMask packed = function_.computes() ? packed_bits_of(instruction) : StoredMask{};
  put_bytes(origin, Range{address, address + bytes}, packed);
}

void RegisterAccesses::store(const MaskMove& instruction) {
  store_mask(instruction, "StoreAlign",
             [&](const Origin& origin, Range bytes, const StoredMask& packed) {
               put(origin, bytes, packed.data());
             });
}

void RegisterAccesses::store(const MaskMove& instruction, UnalignedRegister& state) {
  store_mask(instruction, "StoreUnAlign",
             [&](const Origin& origin, Range bytes, const StoredMask& packed) {
               put_unaligned(origin, state, bytes, packed.data());
             });
}

}  // namespace tiletune::emu
