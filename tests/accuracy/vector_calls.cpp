#include "tests/accuracy/vector_calls.h"

#include <map>

#include "planner/problem/problem.h"
#include "tests/accuracy/sample_kernels.asc.h"

namespace tiletune::accuracy {
namespace {

using ascendc::Fold;
using ascendc::Over;
using emu::Opcode;

// The tables name types at run time, so the calls are given as the records that the Ascend C
// templates would fill in.
class Issuer {
 public:
  explicit Issuer(const VectorCall& call)
      : call_(call),
        from_(parse_dtype(call.dtype.substr(0, call.dtype.find('_')))),
        to_(parse_dtype(call.dtype.substr(call.dtype.rfind('_') + 1))),
        widest_(std::max(size_bytes(from_), size_bytes(to_))),
        mask_{ascendc::MaskForm::kLanes, static_cast<std::uint64_t>(emu::kRepeatBytes / widest_)},
        src0_(operand(0, from_)),
        src1_(operand(65536 + (call.staggered ? 256 : 0), from_)),
        dst_(operand(131072, to_)) {}

  void issue() const {
    const std::string& op = call_.op;
    const int repeats = call_.repeats;
    emu::Machine& core = ascendc::core();
    if (op == "brcb") return core.execute(emu::BlockBroadcast{to_, dst_, src0_.view, repeats, {}});
    if (op == "gather") {
      return core.execute(emu::Gathering{to_, dst_, src0_.view, src1_.view, 0, mask_, repeats, {}});
    }
    if (op.starts_with("compare")) {
      return core.execute(emu::Comparison{emu::Relation::kLt,
                                          to_,
                                          dst_.view,
                                          src0_,
                                          op == "compare" ? src1_ : emu::Operand{},
                                          0,
                                          mask_,
                                          repeats,
                                          {}});
    }
    if (op == "select") {
      return core.execute(emu::Selection{emu::SelectMode::kSameBits,
                                         to_,
                                         false,
                                         dst_,
                                         src0_.view,
                                         src0_,
                                         src1_,
                                         0,
                                         mask_,
                                         repeats,
                                         {}});
    }
    if (kOpcodes.contains(op)) {
      const bool rounds = op == "cast" && size_bytes(to_) <= size_bytes(from_);
      return core.execute(emu::Elementwise{kOpcodes.at(op),
                                           to_,
                                           from_,
                                           dst_,
                                           src0_,
                                           src1_,
                                           mask_,
                                           repeats,
                                           0,
                                           rounds ? emu::Rounding::kRint : emu::Rounding::kNone,
                                           {}});
    }
    const std::size_t bar = op.find('_');
    core.execute(emu::Reduction{kSpans.at(op.substr(0, bar)),
                                kFolds.at(op.substr(bar + 1)),
                                to_,
                                emu::SlotOrder::kOnlyValue,
                                dst_.view,
                                1,
                                src0_,
                                {},
                                mask_,
                                repeats,
                                {}});
  }

 private:
  [[nodiscard]] emu::Operand operand(std::uint32_t address, DType type) const {
    return {at_byte<std::uint8_t>(address).view(), 1,
            emu::kBlocksPerRepeat * size_bytes(type) / widest_};
  }

  static inline const std::map<std::string, Opcode> kOpcodes{
      {"abs", Opcode::kAbs},
      {"add", Opcode::kAdd},
      {"adds", Opcode::kAdds},
      {"and", Opcode::kAnd},
      {"axpy", Opcode::kAxpy},
      {"cast", Opcode::kCast},
      {"copy", Opcode::kCopy},
      {"div", Opcode::kDiv},
      {"duplicate", Opcode::kDuplicate},
      {"exp", Opcode::kExp},
      {"fused_mul_add", Opcode::kFusedMulAdd},
      {"ln", Opcode::kLn},
      {"max", Opcode::kMax},
      {"maxs", Opcode::kMaxs},
      {"min", Opcode::kMin},
      {"mins", Opcode::kMins},
      {"mul", Opcode::kMul},
      {"mul_add_dst", Opcode::kMulAddDst},
      {"muls", Opcode::kMuls},
      {"not", Opcode::kNot},
      {"or", Opcode::kOr},
      {"reciprocal", Opcode::kReciprocal},
      {"relu", Opcode::kRelu},
      {"rsqrt", Opcode::kRsqrt},
      {"sqrt", Opcode::kSqrt},
      {"sub", Opcode::kSub}};
  static inline const std::map<std::string, Over> kSpans{
      {"pair", Over::kPair}, {"block", Over::kBlock}, {"repeat", Over::kRepeat}};
  static inline const std::map<std::string, Fold> kFolds{
      {"sum", Fold::kSum}, {"max", Fold::kMax}, {"min", Fold::kMin}};

  const VectorCall& call_;
  DType from_;
  DType to_;
  int widest_;
  emu::MaskArgument mask_;
  emu::Operand src0_;
  emu::Operand src1_;
  emu::Operand dst_;
};

}  // namespace

void issue_vector_call(const VectorCall& call) { Issuer(call).issue(); }

}  // namespace tiletune::accuracy
