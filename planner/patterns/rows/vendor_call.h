// What the pattern asks about a function of the vendor's library, to make stock and the drop-ins
// from it and to answer `plan` and `tmp-size`. The answers are in each op's folder, and
// rest on the host rules of kernels/ascendc/host/.
//
// A call takes rows that lie in UB, padded to whole blocks, and may work through them in rounds of
// as many as its temp buffer holds.
#pragma once

#include "planner/patterns/rows/descriptor.h"
#include "planner/temp_sizes/temp_need.h"

namespace tiletune::rows {

// In the letters of the vendor's rules.
struct Call {
  Call(const Dims& dims, bool option, bool has_registers)
      : M(i64(dims.rows)),
        H(i64(dims.length)),
        K(i64(padded_length(dims))),
        E(i64(block_elements(dims))),
        narrow(dims.element_bytes == 2),
        option(option),
        has_registers(has_registers) {}

  [[nodiscard]] Call on(std::int64_t rows) const {
    Call tile = *this;
    tile.M = rows;
    return tile;
  }

  std::int64_t M;  // rows
  std::int64_t H;  // their length
  std::int64_t K;  // with the padding
  std::int64_t E;  // elements of a block
  bool narrow;
  bool option;         // the function's template argument, such as isBasicBlock
  bool has_registers;  // of the chip, whose library is then written for them
};

struct Rounds {
  std::int64_t rows;  // of each
  std::int64_t budget_bytes;
  std::int64_t sequence;  // the S of BxSxH
};

class VendorCall {
 public:
  // Why the call fails on some data, which a small test might miss.
  struct Flaw {
    std::string cause;
    std::optional<Field> option{};  // if it is only this that fails, so that drop-ins go without
  };

  // When a caller may set the function's template argument.
  enum class Option { kAsked, kWhereItApplies, kIfXMayBeDestroyed };

  virtual ~VendorCall() = default;

  // As the problem's attributes set it. Throws InputError if they do not go together.
  [[nodiscard]] virtual bool option(const Problem&) const { return false; }
  // As a competent caller sets it for a tile of their own choice.
  [[nodiscard]] virtual bool option_for(const Call& tile, bool /*pads_with_zeros*/) const {
    return tile.option;
  }
  [[nodiscard]] virtual bool exists_on(const Device&) const { return true; }
  // The most rows, up to the call's, that it takes at once and gets right. 0: it does not apply.
  [[nodiscard]] virtual std::int64_t most_rows(const Call& call) const { return call.M; }
  // Whether y may be x.
  [[nodiscard]] virtual bool works_in_place(const Call& call) const { return !call.option; }
  [[nodiscard]] virtual std::optional<Flaw> flaw(const Problem&) const { return std::nullopt; }

  [[nodiscard]] virtual SizeRange sizes(const Call&) const = 0;
  // The same, with what the vendor refuses or gets wrong.
  [[nodiscard]] virtual TempNeed answer(const Call&) const;
  // What the kernel really uses of its temp buffer.
  [[nodiscard]] virtual std::int64_t used_bytes(const Call&, std::int64_t round_rows) const = 0;
  // 0 if the vendor gives no tiling.
  [[nodiscard]] virtual std::int64_t round_rows(const Call&, std::int64_t budget_bytes) const = 0;
  // The vendor's struct, in its order and spelling.
  [[nodiscard]] virtual Fields fields(const Call&, const Rounds&) const = 0;
  [[nodiscard]] virtual std::optional<Defect> tiling_defect(const Call&,
                                                            std::int64_t budget_bytes) const;
  [[nodiscard]] virtual std::optional<Defect> kernel_defect(const Call&,
                                                            std::int64_t /*round_rows*/) const {
    return std::nullopt;
  }

  // For each row: roughly its instructions, and the least that it waits out at barriers.
  [[nodiscard]] virtual std::int64_t row_steps(const Call&) const = 0;
  [[nodiscard]] virtual Cycles row_drain_cycles(const Call&, const Device&) const { return 0; }

  [[nodiscard]] virtual TempSizes temp_sizes(const Problem&, const Call&, const Device&,
                                             Budget) const;
  [[nodiscard]] virtual StockPlan plan(const Problem&, const Call&, const Device&, Budget) const;

  std::string function;     // for reports
  std::string option_name;  // for reports
  Option option_kind = Option::kAsked;
  std::string option_field;  // its name among a drop-in's fields, if option_for() chooses it
  std::string knob;          // of an op's second call: the switch that chooses it
  bool has_rounds = true;    // and so a tiling struct
  bool takes_f16 = true;     // none takes bf16; the caller casts to f32 and back
  bool uses_select = false;  // which destroys the top of UB
  bool sums_by_row = false;  // with WholeReduceSum, and calls of its own for each row
  bool needs_finite_padding = false;
  std::int64_t longest_row = INT64_MAX;  // that stock is given

 protected:
  // For a function that takes eps in the type of its tensors.
  static std::optional<Flaw> lost_eps(const Problem& problem);
};

// "stock is unsafe_padding: ..."
std::string warning_of(const Defect& defect);

}  // namespace tiletune::rows
