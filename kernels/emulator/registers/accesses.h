// The loads and stores of vector functions: their checks, their place in the trace and the log, and
// in a value run their effect.
#pragma once

#include <array>
#include <bit>
#include <vector>

#include "kernels/emulator/registers/access_log.h"
#include "kernels/emulator/registers/function.h"

namespace tiletune::emu {

class RegisterAccesses final : public AccessUnit {
 public:
  explicit RegisterAccesses(VectorFunction& function) : function_(function) {}

  void begin();
  void report_unfinished_stores();
  [[nodiscard]] AccessLog& log() { return log_; }

  void load(const VectorLoad& instruction) override;
  void store(const VectorStore& instruction) override;
  void move(const StridedBlocks& instruction) override;
  void move(const IndexedLanes& instruction) override;
  void load(const MaskMove& instruction) override;
  void store(const MaskMove& instruction) override;
  void prepare_load(UnalignedRegister& state, std::int64_t address, Site site) override;
  void load(const UnalignedMove& instruction) override;
  void store(const UnalignedMove& instruction) override;
  void store(const MaskMove& instruction, UnalignedRegister& state) override;
  void store_squeezed(UnalignedMove instruction) override;
  void finish_stores(UnalignedRegister& state, std::int64_t address, Site site) override;
  void barrier(MemoryBarrier barrier) override;
  void clear_squeezed(Site site) override;
  std::int64_t read_squeezed(Site site) override;

  void touch_scalar(Access access, const Span& span, const Label& label);

 private:
  using Kind = RegisterAccess::Kind;
  using Bytes = const unsigned char*;
  using Staged = std::array<unsigned char, std::size_t{2} * kVectorBytes>;

  // What the spans of one instruction have in common.
  struct Origin {
    Label label;
    UbView home;
    Version value;
    std::uint32_t name;
    Kind kind = Kind::kPlain;
  };

  // Unaligned stores through one register, until their StoreUnAlignPost.
  struct StoreStream {
    Origin latest;
    Range held;  // the bytes after the last whole block
    bool is_open;
  };

  [[nodiscard]] CoreState& core() const { return function_.core(); }

  template <class Register>
  std::uint32_t name_of(const Register& holder) {
    if (holder.name == 0) holder.name = ++names_;
    return holder.name;
  }

  // Refuses an address that is misaligned or outside UB.
  UbView home_of(std::int64_t address, std::int64_t alignment_bytes, const Label& label) const;
  [[noreturn, gnu::cold]] void refuse_beyond_ub(Access access, Range bytes,
                                                const Label& label) const;

  // The bytes themselves if they lie within the buffer; else a copy, with garbage for the others.
  Bytes fetch(Range bytes, const UbView& home, Staged& staged) const;
  void note(Mover mover, const Origin& origin, const Span& span, LoadedPart part = {});
  void put(const Origin& origin, Range bytes, Bytes from);
  // Marks the lanes as used, and returns the kind of their spans.
  Kind begin_masked_store(const Origin& origin, const MaskRegister& mask, int lane_bytes,
                          std::int64_t address);
  template <class Put>
  void store_mask(const MaskMove& instruction, const char* call, Put put_bytes);
  void put_unaligned(const Origin& origin, UnalignedRegister& state, Range bytes, Bytes from);
  void lose_held_bytes(StoreStream& stream);
  Version shuffle_halves(Version first, Version second, int lane_bytes);

  void load_blocks(const StridedBlocks& instruction);
  void store_blocks(const StridedBlocks& instruction);
  void move_lanes(const IndexedLanes& instruction, Origin origin);

  VectorFunction& function_;
  AccessLog log_;
  std::vector<StoreStream> streams_;
  std::uint32_t names_ = 0;
  std::int64_t squeezed_and_stored_bytes_ = 0;
};

// Calls visit(Range) for each run of the register's bytes whose lanes are on.
template <class Visitor>
void for_each_active_run(const MaskRegister& mask, int lane_bytes, Visitor visit) {
  constexpr int kBits = MaskRegister::kWordBits;
  constexpr std::array<std::uint64_t, 4> kFirstBytes{~std::uint64_t{0}, 0x5555555555555555,
                                                     0x1111111111111111, 0x0101010101010101};
  const std::uint64_t first_bytes = kFirstBytes[std::countr_zero(unsigned(lane_bytes))];
  const std::uint64_t whole_lane = (std::uint64_t{1} << lane_bytes) - 1;
  int begin = -1;
  for (int word = 0; word < MaskRegister::kWords; ++word) {
    const std::uint64_t on = (mask.words[word] & first_bytes) * whole_lane;
    for (std::uint64_t edges = on ^ (on << 1 | (begin < 0 ? 0 : 1)); edges != 0;
         edges &= edges - 1) {
      const int at = word * kBits + std::countr_zero(edges);
      if (begin >= 0) visit(Range{begin, at});
      begin = begin < 0 ? at : -1;
    }
  }
  if (begin >= 0) visit(Range{begin, kVectorBytes});
}

}  // namespace tiletune::emu
