#include "kernels/patterns/copy/definition.h"

#include <cmath>

#include "kernels/judge/element_codec.h"

namespace tiletune::copying {
namespace {

// Reading an input's elements one by one is slow, so this keeps the lines that were read last.
class RecentLines {
 public:
  RecentLines(const Problem& problem, InputReader read) : read_(std::move(read)) {
    for (const TensorType& input : problem.inputs) sizes_.push_back(element_count(input.shape));
  }

  float at(Origin origin) {
    const std::int64_t first = origin.position / kLength * kLength;
    const std::uint64_t tag = first + origin.input;
    if (tag != last_->tag) last_ = &lines_[scrambled(0, tag) % kLines];
    if (tag != last_->tag) {
      last_->tag = tag;
      read_(origin.input, first,
            std::span(last_->elements).first(std::min(kLength, sizes_[origin.input] - first)));
    }
    return last_->elements[origin.position - first];
  }

 private:
  static constexpr std::int64_t kLength = 64;  // more than there can be inputs
  static constexpr std::size_t kLines = 4096;

  struct Line {
    std::uint64_t tag = UINT64_MAX;
    std::array<float, kLength> elements{};
  };

  InputReader read_;
  std::vector<std::int64_t> sizes_;
  std::vector<Line> lines_ = std::vector<Line>(kLines);
  Line* last_ = lines_.data();
};

double filling_of(const Problem& problem) {
  if (problem.attrs.find("value") == nullptr) return 0;
  const auto value = static_cast<float>(problem.attrs.real("value"));
  return is_float(problem.dtype()) ? rounded_to(problem.dtype(), value) : value;
}

class CopyReference final : public Reference {
 public:
  CopyReference(const Problem& problem, std::vector<TensorSpec> tensors, Definition definition,
                InputReader read)
      : tensors_(std::move(tensors)),
        first_output_(problem.inputs.size()),
        filling_(filling_of(problem)),
        definition_(std::move(definition)),
        inputs_(problem, std::move(read)) {}

  void expect(std::size_t tensor, std::int64_t first, std::span<double> values,
              std::span<double> scales) override {
    const TensorSpec& output = tensors_[tensor];
    std::array<std::int64_t, kMaxRank> storage{};
    const std::span at = std::span(storage).first(output.shape.size());
    for (std::size_t axis = at.size(); axis-- > 0; first /= output.shape[axis])
      at[axis] = first % output.shape[axis];
    for (double& value : values) {
      const Origin origin = definition_(tensor - first_output_, at);
      value = origin.input == kFilling.input ? filling_ : arrived(output.dtype, inputs_.at(origin));
      for (std::size_t axis = at.size(); axis-- > 0 && ++at[axis] == output.shape[axis];)
        at[axis] = 0;
    }
    std::ranges::fill(scales, 1.0);
  }

  [[nodiscard]] Tolerance tolerance(DataKind /*kind*/) const override {
    return {.limit = 0, .exact_specials = true, .exact_zeros = true};
  }

 private:
  std::vector<TensorSpec> tensors_;
  std::size_t first_output_;
  double filling_;
  Definition definition_;
  RecentLines inputs_;
};

float float_from(std::uint64_t bits, DataKind kind) {
  // The last two are subnormal: in f16, and in the others.
  static constexpr std::array kSpecial{NAN, HUGE_VALF, -HUGE_VALF, -0.0F, 0x1p-20F, 0x1p-130F};
  if (kind == DataKind::kHard && bits % 32 < kSpecial.size()) return kSpecial.at(bits % 32);
  return static_cast<float>(static_cast<std::int32_t>(bits >> 32)) * 0x1p-28F;
}

std::int32_t integer_from(std::uint64_t bits, DType type) {
  if (type == DType::kBool) return static_cast<std::int32_t>(bits >> 63);
  const int width = std::min(32, 8 * size_bytes(type));
  const bool is_unsigned = type == DType::kU8 || type == DType::kU16 || type == DType::kU32;
  if (is_unsigned) return static_cast<std::int32_t>(bits >> (64 - std::min(width, 31)));
  return static_cast<std::int32_t>(static_cast<std::int64_t>(bits) >> (64 - width));
}

}  // namespace

std::unique_ptr<Reference> make_reference(const Problem& problem, std::vector<TensorSpec> tensors,
                                          Definition definition, InputReader read) {
  return std::make_unique<CopyReference>(problem, std::move(tensors), std::move(definition),
                                         std::move(read));
}

Generator make_generator(DType type, DataKind kind) {
  return [=](std::size_t tensor, std::int64_t first, std::span<float> values) {
    for (float& value : values) {
      const std::uint64_t bits = scrambled(tensor, first++);
      value = is_float(type) ? float_from(bits, kind) : travelling(type, integer_from(bits, type));
    }
  };
}

}  // namespace tiletune::copying
