#include "kernels/emulator/registers/layouts.h"

#include <array>
#include <cstring>

namespace tiletune::emu {
namespace {

// Works on copies, so that the compiler sees no overlap and vectorises the loop.
template <class From, int kFromBytes, class To, int kToBytes = kVectorBytes, class Pick>
void rearrange(const unsigned char* from, unsigned char* to, Pick pick) {
  std::array<From, kFromBytes / sizeof(From)> given;
  std::array<To, kToBytes / sizeof(To)> made;
  std::memcpy(given.data(), from, kFromBytes);
  for (std::size_t i = 0; i < made.size(); ++i) made[i] = static_cast<To>(pick(given, i));
  std::memcpy(to, made.data(), kToBytes);
}

constexpr auto kSameLane = [](const auto& lanes, std::size_t i) { return lanes[i]; };

template <class Element, class Wide>
void spread_elements(LoadForm form, const unsigned char* from, unsigned char* first,
                     VectorRegister* second) {
  constexpr int kSize = sizeof(Element);
  constexpr int kHalf = kVectorBytes / 2;
  constexpr int kDouble = 2 * kVectorBytes;
  switch (form) {
    case LoadForm::kBroadcast:
      return rearrange<Element, kSize, Element>(from, first,
                                                [](const auto& e, std::size_t) { return e[0]; });
    case LoadForm::kToBlocks:
      return rearrange<Element, kBlocksPerRepeat * kSize, Element>(
          from, first, [](const auto& e, std::size_t i) { return e[i * kSize / kBlockBytes]; });
    case LoadForm::kDoubled:
      return rearrange<Element, kHalf, Element>(
          from, first, [](const auto& e, std::size_t i) { return e[i / 2]; });
    case LoadForm::kWidened:
      return rearrange<Element, kHalf, Wide>(from, first, kSameLane);
    case LoadForm::kDeinterleaved:
      rearrange<Wide, kDouble, Element>(from, second->bytes, [](const auto& pairs, std::size_t i) {
        return pairs[i] >> 8 * kSize;
      });
      [[fallthrough]];
    default:
      return rearrange<Wide, kDouble, Element>(from, first, kSameLane);
  }
}

template <class Lane>
void interleave_for_ub(const VectorRegister& first, const VectorRegister& second,
                       unsigned char* to) {
  for (std::size_t at = 0; at < kVectorBytes; at += sizeof(Lane)) {
    std::memcpy(to + 2 * at, first.bytes + at, sizeof(Lane));
    std::memcpy(to + 2 * at + sizeof(Lane), second.bytes + at, sizeof(Lane));
  }
}

template <class Lane, class Narrow>
void narrow_for_ub(const VectorRegister& from, unsigned char* to) {
  rearrange<Lane, kVectorBytes, Narrow, kVectorBytes * sizeof(Narrow) / sizeof(Lane)>(
      from.bytes, to, kSameLane);
}

}  // namespace

void spread_over_register(LoadForm form, int element_bytes, const unsigned char* from,
                          VectorRegister& first, VectorRegister* second) {
  if (form == LoadForm::kWhole) {
    std::memcpy(first.bytes, from, kVectorBytes);
  } else if (form == LoadForm::kBlock) {
    for (int at = 0; at < kVectorBytes; at += kBlockBytes)
      std::memcpy(first.bytes + at, from, kBlockBytes);
  } else if (form == LoadForm::kWidenedTwice) {
    rearrange<std::uint8_t, kVectorBytes / 4, std::uint32_t>(from, first.bytes, kSameLane);
  } else if (element_bytes == 1) {
    spread_elements<std::uint8_t, std::uint16_t>(form, from, first.bytes, second);
  } else if (element_bytes == 2) {
    spread_elements<std::uint16_t, std::uint32_t>(form, from, first.bytes, second);
  } else {
    spread_elements<std::uint32_t, std::uint64_t>(form, from, first.bytes, second);
  }
}

const unsigned char* lay_out_for_ub(StoreForm form, int lane_bytes, const VectorRegister& first,
                                    const VectorRegister* second, unsigned char* spare) {
  switch (form) {
    case StoreForm::kWhole:
    case StoreForm::kFirst:
      return first.bytes;
    case StoreForm::kNarrowed:
      (lane_bytes == 2   ? narrow_for_ub<std::uint16_t, std::uint8_t>
       : lane_bytes == 4 ? narrow_for_ub<std::uint32_t, std::uint16_t>
                         : narrow_for_ub<std::uint64_t, std::uint32_t>)(first, spare);
      break;
    case StoreForm::kNarrowedTwice:
      narrow_for_ub<std::uint32_t, std::uint8_t>(first, spare);
      break;
    case StoreForm::kInterleaved:
    case StoreForm::kPaired:
      (lane_bytes == 1   ? interleave_for_ub<std::uint8_t>
       : lane_bytes == 2 ? interleave_for_ub<std::uint16_t>
                         : interleave_for_ub<std::uint32_t>)(first, *second, spare);
      break;
  }
  return spare;
}

}  // namespace tiletune::emu
