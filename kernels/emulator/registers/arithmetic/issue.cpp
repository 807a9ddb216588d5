#include "kernels/emulator/registers/arithmetic/issue.h"

#include <bit>

namespace tiletune::emu::arithmetic {

int Issue::govern(const MaskRegister* mask, int stride, Flow how) {
  if (mask == nullptr) return reach_bytes_;
  mask_ = mask;
  stride_ = stride;
  reach_bytes_ = (mask->reach_bytes + stride - 1) & -stride;
  read(mask, how, reach_bytes_);
  return reach_bytes_;
}

int Issue::solid_bytes() const {
  if (mask_ == nullptr) return kVectorBytes;
  if (mask_->follows_data) return 0;
  int bytes = 0;
  for (const std::uint64_t word : mask_->words) {
    const int run = std::countr_one(word | ~lane_starts(stride_));
    bytes += run;
    if (run < kWordBits) break;
  }
  return bytes;
}

void Issue::read(const MaskRegister* source, Flow how, int bytes) {
  if (source == nullptr) return;
  const Version version = function_.read(*source, label_);
  sources_[count_++] = {version.function, version.instruction, how,
                        source->follows_data ? bytes : 0};
}

void Issue::read_merged(const TypedVector& dst) {
  for (int part = 0; part < (dst.is_pair ? 2 : 1); ++part) {
    const Version old = function_.read_merged(dst.registers[part]);
    if (old.is_written()) note(old, Flow::kKept, solid_bytes());
  }
}

Issue& Issue::then(RegisterCost row, int instructions, RegisterFile result) {
  if (instructions == 0) return *this;
  FunctionTrace& trace = function_.trace();
  if (last_.is_written()) {
    last_ = trace.issue(row, lane_bytes_, {last_}, result);
  } else if (count_ <= 3) {
    last_ = trace.issue(row, lane_bytes_, {source(0), source(1), source(2)}, result);
  } else {
    last_ = trace.issue(
        row, lane_bytes_,
        {source(0), source(1), source(2), source(3), source(4), source(5), source(6)}, result);
  }
  while (--instructions > 0) last_ = trace.issue(row, lane_bytes_, {last_}, result);
  return *this;
}

Issue& Issue::then_split(const TypedVector& source) {
  if (source.registers != nullptr && stride_of(source) == 8)
    then(RegisterCost::kSimple).then(RegisterCost::kSpread, 2);
  return *this;
}

Issue& Issue::then_join(const TypedVector& dst) {
  return then(RegisterCost::kSpread, stride_of(dst) == 8 ? 2 : 0);
}

Version Issue::finish() {
  for (int i = 0; i < count_; ++i) {
    const Source& from = sources_[i];
    if (from.bytes != 0 || from.how == Flow::kKept)
      function_.flow(last_, from.how, from.bytes, source(i));
  }
  return std::exchange(last_, {});
}

}  // namespace tiletune::emu::arithmetic
