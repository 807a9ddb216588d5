#include "kernels/ascendc/host/softmax.h"

#include "kernels/ascendc/lib/softmax/flash.h"
#include "kernels/ascendc/lib/softmax/flash_v2.h"
#include "kernels/ascendc/lib/softmax/flash_v3.h"
#include "kernels/ascendc/lib/softmax/grad.h"
#include "kernels/ascendc/lib/softmax/log_softmax.h"
#include "kernels/ops/library/softmax/definitions.h"
#include "kernels/ops/library/softmax/softmax.asc.h"

namespace tiletune::call {
namespace {

namespace softmax = lib::softmax;
using host::padded_rows;

constexpr const char* kSoftmaxKin = "kernels/ops/library/softmax/softmax.asc.h";

const char* overlong_repeats(const Tile& tile) {
  return !tile.in_registers() && softmax::cuts_repeats(tile.rows(), tile.columns())
             ? "a repeat count passes 255 and is cut to 8 bits"
             : nullptr;
}

Parameter update_attribute() {
  return switch_of("update", "goes on from the sums and maxima of earlier parts of the rows");
}

Signature flash_signature() {
  return {
      .split = kRows,
      .inputs = {{"x"},
                 {.name = "in_sum", .extent = kRowBlocks, .usual = {1, 40}, .neutral = 0},
                 {.name = "in_max", .extent = kRowBlocks, .usual = {0, 6}, .neutral = -HUGE_VALF}},
      .outputs = {{"y"}, {"sum", kRowBlocks}, {"max", kRowBlocks}, {"exp_max", kRowBlocks}}};
}

// A first part reads none of the earlier ones' values.
void shrink_unread(const Setting& setting, Signature& signature) {
  for (std::size_t i = 1; i < signature.inputs.size() && !setting.is_set("update"); ++i)
    signature.inputs[i].extent = kSingle;
}

Op log_softmax() {
  return TILETUNE_CALL_OP(kSoftmaxKin, LogSoftmax, half, float)(
      {.name = "log_softmax",
       .summary = "The logarithm of softmax along the last axis, to base 10",
       .function = softmax::kLogSoftMax,
       .signature = {.split = kRows, .outputs = {{"y"}, {"sum", kRowBlocks}, {"max", kRowBlocks}}},
       .need = [](const Tile& tile) { return host::softmax_sizes(padded_rows(tile)); },
       .limit = overlong_repeats,
       .tiling =
           [](const Tile& tile, std::uint32_t bytes) {
             return host::softmax_split(padded_rows(tile), bytes).tiling<LogSoftMaxTiling>();
           },
       .define = define_log_softmax});
}

Op softmax_grad() {
  return TILETUNE_CALL_OP(kSoftmaxKin, SoftmaxGradient, half, float)(
      {.name = "softmax_grad",
       .summary = "(grad - sum(grad * y)) * y along the last axis",
       .function = softmax::kSoftmaxGrad,
       .attributes = {switch_of("front", "gives only the sum")},
       .signature = {.split = kRows,
                     .inputs = {{"grad"}, {.name = "y", .usual = {0, 0.1}}},
                     .outputs = {{"dx"}}},
       .adjust =
           [](const Setting& setting, Signature& signature) {
             if (setting.is_set("front")) signature.outputs[0].extent = kRowBlocks;
           },
       .need =
           [](const Tile& tile) {
             return host::softmax_grad_need(padded_rows(tile), tile.is_set("front"));
           },
       .limit = overlong_repeats,
       .tiling =
           [](const Tile& tile, std::uint32_t bytes) {
             return host::softmax_grad_split(padded_rows(tile), tile.is_set("front"), bytes)
                 .tiling();
           },
       .define = define_softmax_grad});
}

Op softmax_flash() {
  return TILETUNE_CALL_OP(kSoftmaxKin, FlashV1, half, float)(
      {.name = "softmax_flash",
       .summary = "Softmax of a part of each row, divided by the sum of all parts so far",
       .function = softmax::kSoftmaxFlash,
       .attributes = {update_attribute()},
       .signature = flash_signature(),
       .adjust = shrink_unread,
       .need =
           [](const Tile& tile) {
             return host::softmax_flash_need(padded_rows(tile), tile.is_set("update"));
           },
       .limit = overlong_repeats,
       .tiling =
           [](const Tile& tile, std::uint32_t bytes) {
             return host::softmax_flash_split(padded_rows(tile), tile.is_set("update"), bytes)
                 .tiling();
           },
       .define = define_softmax_flash});
}

// One call of SoftmaxFlashV2.
class FlashV2Tile {
 public:
  explicit FlashV2Tile(const Tile& tile)
      : tile_(tile),
        extents_(padded_rows(tile, tile.word("stat_dtype") == "f16" ? 2 : 4)),
        options_{tile.is_set("basic_block"), tile.is_set("output_brc"), tile.is_set("update")} {}

  [[nodiscard]] host::TempNeed need() const {
    return host::softmax_flash_v2_need(extents_, options_);
  }

  [[nodiscard]] const char* limit() const {
    if (options_.is_packed && !softmax::has_quick_brcb(*tile_.chip))
      return "the chip has no output_brc";
    if (tile_.chip->other_library != nullptr && !tile_.is_set("update") &&
        extents_.value_bytes != extents_.data_bytes)
      return "on this chip a first part needs statistics of the data's type";
    if (options_.is_basic_block && !softmax::is_basic_block(tile_.rows(), tile_.columns()))
      return softmax::kBasicBlockRule;
    if (!is_sound(tiling_in(need().min_bytes))) return "its rounds would not start on blocks";
    return overlong_repeats(tile_);
  }

  // In some sizes the vendor's rule gives rounds that its kernel gets wrong, so a caller offers
  // less.
  [[nodiscard]] SoftMaxTiling tiling(std::int64_t bytes) const {
    const host::TempNeed sizes = need();
    bytes = std::min(bytes, std::max(sizes.min_bytes, sizes.max_bytes));
    while (bytes > sizes.min_bytes && !is_sound(tiling_in(bytes)))
      bytes = std::max(sizes.min_bytes, bytes - sizes.min_bytes / 2);
    return tiling_in(bytes);
  }

 private:
  [[nodiscard]] SoftMaxTiling tiling_in(std::int64_t bytes) const {
    return host::softmax_flash_v2_split(extents_, options_, bytes).tiling();
  }

  [[nodiscard]] bool is_sound(const SoftMaxTiling& t) const {
    if (tile_.in_registers()) return true;
    if (options_.is_basic_block && (t.tailM != 0 || t.splitM % 8 != 0)) return false;
    return !options_.is_packed || t.splitM == t.srcM || t.splitM % tile_.block_elements() == 0;
  }

  const Tile& tile_;
  host::Extents extents_;
  host::FlashV2Options options_;
};

void adjust_flash_v2(const Setting& setting, Signature& signature) {
  const bool is_packed = setting.is_set("output_brc");
  for (std::vector<Tensor>* tensors : {&signature.inputs, &signature.outputs}) {
    for (std::size_t i = 1; i < tensors->size(); ++i) {
      if (is_packed) (*tensors)[i].extent = kPerRow;
      if (i < 3 && setting.word("stat_dtype") == "f32") (*tensors)[i].dtype = DType::kF32;
    }
  }
  if (setting.is_set("basic_block"))
    signature.grain = is_packed ? 32 / size_bytes(setting.dtype()) : 8;
  shrink_unread(setting, signature);
}

Op softmax_flash_v2() {
  return TILETUNE_CALL_OP(kSoftmaxKin, FlashV2, half, float)(
      {.name = "softmax_flash_v2",
       .summary = "exp(x - the maximum so far) of a part of each row, and the sum so far",
       .function = softmax::kSoftmaxFlashV2,
       .attributes = {choice_of("stat_dtype", "type of the sums and maxima", {"f32", "f16"}),
                      update_attribute(),
                      switch_of("basic_block",
                                "the quicker form, for a multiple of 8 rows in multiples of 64"),
                      switch_of("output_brc",
                                "a row's sum or maximum is one element, not a block")},
       .signature = flash_signature(),
       .adjust = adjust_flash_v2,
       .need = [](const Tile& tile) { return FlashV2Tile(tile).need(); },
       .limit = [](const Tile& tile) { return FlashV2Tile(tile).limit(); },
       .tiling = [](const Tile& tile,
                    std::uint32_t bytes) { return FlashV2Tile(tile).tiling(bytes); },
       .define = define_softmax_flash_v2,
       .examples = {"37x83", "48x128", "1x5"}});
}

Op softmax_flash_v3() {
  Signature signature = flash_signature();
  signature.grain = 8;
  signature.inputs.push_back(
      {.name = "in_mean", .extent = kRowBlocks, .usual = {-1, 1}, .neutral = 0});
  signature.outputs.push_back({"mean", kRowBlocks});
  for (const std::size_t i : {1, 2, 3}) signature.inputs[i].dtype = DType::kF32;
  for (const std::size_t i : {1, 2, 4}) signature.outputs[i].dtype = DType::kF32;
  return TILETUNE_CALL_OP(kSoftmaxKin, FlashV3, half)(
      {.name = "softmax_flash_v3",
       .summary = "softmax_flash_v2 of scores from which alpha times their mean was taken",
       .function = softmax::kSoftmaxFlashV3,
       .attributes = {update_attribute(),
                      {.name = "alpha",
                       .meaning = "share of the mean that was taken",
                       .kind = Parameter::Kind::kPositiveReal,
                       .fallback = 0.9375},
                      {.name = "part",
                       .meaning = "number of this part, in an update",
                       .most = 1 << 24,
                       .fallback = std::int64_t{2}}},
       .signature = signature,
       .adjust = shrink_unread,
       .need =
           [](const Tile& tile) {
             if (softmax::kSoftmaxFlashV3.types_on(tile.chip->npu_arch).is_empty())
               return host::refused("the chip does not have it");
             return host::softmax_flash_v3_need(padded_rows(tile, 4), tile.is_set("update"));
           },
       .limit =
           [](const Tile& tile) {
             if (tile.number("alpha") >= 1) return "alpha must be below 1";
             return softmax::suits_flash_v3(tile.rows(), tile.columns()) ? overlong_repeats(tile)
                                                                         : softmax::kFlashV3Rule;
           },
       .tiling =
           [](const Tile& tile, std::uint32_t bytes) {
             return host::softmax_flash_v3_split(padded_rows(tile, 4), bytes).tiling();
           },
       .define = define_softmax_flash_v3,
       .examples = {"16x576", "8x1536"}});
}

}  // namespace

std::vector<Op> softmax_ops() {
  return {log_softmax(), softmax_flash(), softmax_flash_v2(), softmax_flash_v3(), softmax_grad()};
}

}  // namespace tiletune::call
