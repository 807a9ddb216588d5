// The instructions of a vector function that touch UB. Addresses count bytes from its start.
// Kernels include this, hence C++17 and no standard library.
#pragma once

#include <cstdint>

#include "kernels/emulator/registers/register.h"

namespace tiletune::emu {

// How the elements that a load reads fill the register.
enum class LoadForm : std::uint8_t {
  kWhole,
  kBroadcast,      // one element, into every lane
  kBlock,          // one block, into all eight
  kToBlocks,       // eight elements, each into every lane of a block
  kDoubled,        // each twice
  kHalved,         // every other one
  kWidened,        // each into a lane twice as wide, with zeros above it
  kWidenedTwice,   // and four times as wide
  kDeinterleaved,  // the even ones into the first register, the odd ones into the second
};

struct VectorLoad {
  LoadForm form;
  int element_bytes;
  VectorRegister* dst;
  VectorRegister* second;
  std::int64_t address;
  Site site;
};

enum class StoreForm : std::uint8_t {
  kWhole,
  kFirst,          // the first lane, whatever the mask
  kNarrowed,       // the low half of each lane
  kNarrowedTwice,  // and the low quarter
  kInterleaved,    // lanes of two registers by turns, whatever the mask
  kPaired,         // the same under the mask: the halves of 64-bit elements
};

struct VectorStore {
  StoreForm form;
  int lane_bytes;
  const VectorRegister* src;
  const VectorRegister* second;
  const MaskRegister* mask;
  std::int64_t address;
  Site site;
};

// Eight blocks, evenly spaced. A load takes each block in which any lane is on.
struct StridedBlocks {
  Access access;
  int lane_bytes;
  VectorRegister* vector;
  const MaskRegister* mask;
  std::int64_t address;
  std::int64_t block_stride;
  Site site;
};

// Gather, GatherB and Scatter. An element narrower than its lane lies in the low bytes; one twice
// as wide has its high half in the second register.
struct IndexedLanes {
  Access access;
  int element_bytes;  // a block's: the indices count bytes, and have the lanes of the mask
  int lane_bytes;
  int index_bytes;
  VectorRegister* vector;
  VectorRegister* second;
  const VectorRegister* indices;
  const MaskRegister* mask;
  std::int64_t address;
  Site site;
};

// With a second register, the two hold the halves of elements of twice `lane_bytes`.
struct UnalignedMove {
  UnalignedRegister* state;
  int lane_bytes;
  VectorRegister* vector;
  VectorRegister* second;
  std::int64_t address;
  std::int64_t bytes;  // that are stored, or by which the next load lies further on
  Site site;
};

// So many of the mask's bits stand for one in memory, or the other way round.
struct MaskMove {
  MaskRegister* mask;
  int mask_bits;
  int memory_bits;
  std::int64_t address;
  Site site;
};

// Who touches UB inside a vector function. In the order of the first four of MemType.
enum class Mover : std::uint8_t { kVectorStore, kVectorLoad, kScalarStore, kScalarLoad };
inline constexpr int kMoverCount = 4;

// LocalMemBar. Each side has a bit for each Mover.
struct MemoryBarrier {
  unsigned earlier;
  unsigned later;
};

class AccessUnit {
 public:
  static constexpr std::int64_t kWhereItEnded = INT64_MIN;

  virtual void load(const VectorLoad& instruction) = 0;
  virtual void store(const VectorStore& instruction) = 0;
  virtual void move(const StridedBlocks& instruction) = 0;
  virtual void move(const IndexedLanes& instruction) = 0;
  virtual void load(const MaskMove& instruction) = 0;
  virtual void store(const MaskMove& instruction) = 0;

  virtual void prepare_load(UnalignedRegister& state, std::int64_t address, Site site) = 0;
  virtual void load(const UnalignedMove& instruction) = 0;
  virtual void store(const UnalignedMove& instruction) = 0;
  virtual void store(const MaskMove& instruction, UnalignedRegister& state) = 0;
  // What Squeeze has kept since the last such store, behind all that it kept before.
  virtual void store_squeezed(UnalignedMove instruction) = 0;
  virtual void finish_stores(UnalignedRegister& state, std::int64_t address, Site site) = 0;

  virtual void barrier(MemoryBarrier barrier) = 0;

  // The register AR. These two also work outside a vector function.
  virtual void clear_squeezed(Site site) = 0;
  virtual std::int64_t read_squeezed(Site site) = 0;

 protected:
  ~AccessUnit() = default;
};

}  // namespace tiletune::emu
