// From the arguments of a call of the SoftMax family to its shape, its layout and its tiling.
#pragma once

#include "kernels/ascendc/lib/softmax/kernel_tilings.h"
#include "kernels/ascendc/lib/softmax/rows.h"

namespace tiletune::ascendc::lib::softmax {

// Of f16 or of f32.
struct Tensor {
  Tensor() = default;
  template <class T>
  Tensor(const LocalTensor<T>& tensor) : view(tensor.view()), element_bytes(sizeof(T)) {}

  [[nodiscard]] bool is_given() const { return element_bytes != 0; }
  [[nodiscard]] bool is_float() const { return element_bytes == 4; }
  [[nodiscard]] Floats floats() const { return Floats(view); }
  [[nodiscard]] LocalTensor<half> halves() const { return LocalTensor<half>(view); }
  [[nodiscard]] Argument argument() const {
    return is_given() ? Argument(view, is_float() ? DType::kF32 : DType::kF16) : Argument();
  }
  Tensor operator[](uint32_t offset) const {
    Tensor rest = *this;
    rest.view.address += int64_t{offset} * element_bytes;
    return rest;
  }

  emu::UbView view;
  uint32_t element_bytes = 0;
};

// NZ cuts a matrix into panels of 16 columns, and stores each whole. ND is one panel.
constexpr uint32_t kPanelColumns = 16;
enum class Layout { kRows, kBasicBlock, kPanels };

// The template arguments of a call.
struct Form {
  bool is_basic_block = false;
  bool is_nz = false;
  SoftmaxConfig config = SOFTMAX_DEFAULT_CFG;
  bool reuses_source = false;
};

// What is common to the rounds of a call.
struct Job {
  Matrix whole;
  Layout layout;
  SoftMaxTiling tiling;
  Floats temp;
  Gait gait = Gait::kSuited;
  bool is_packed = false;  // the caller's sums and maxima are single elements

  // Of tables with a block for each row of a round.
  [[nodiscard]] uint32_t table_floats(uint32_t tables) const {
    return tables * tiling.splitM * kBlockFloats;
  }
};

inline LastAxisShapeND as_matrix(const uint32_t* extents, uint32_t rank) {
  LastAxisShapeND matrix{1, extents[rank - 1]};
  for (uint32_t axis = 0; axis + 1 < rank; ++axis) matrix.m *= extents[axis];
  return matrix;
}

// A call is given its shape, or else its source has it, or else its tiling.
template <class T>
SoftMaxShapeInfo shape_of(const LocalTensor<T>& x, const SoftMaxShapeInfo& given,
                          const SoftMaxTiling& tiling) {
  if (given.srcM != 0 && given.srcK != 0) return given;
  const ShapeInfo info = x.GetShapeInfo();
  if (info.shapeDim == 0) return {tiling.srcM, tiling.srcK, tiling.srcM, tiling.srcK};
  const LastAxisShapeND padded = as_matrix(info.shape, info.shapeDim);
  const LastAxisShapeND bare =
      info.originalShapeDim == 0 ? padded : as_matrix(info.originalShape, info.originalShapeDim);
  return {padded.m, padded.k, bare.m, bare.k};
}

// The arguments that every function of the family has.
struct Request {
  template <class T>
  Request(Form call_form, const LocalTensor<T>& x, const LocalTensor<uint8_t>& buffer,
          const SoftMaxTiling& given_tiling, const SoftMaxShapeInfo& given_shape)
      : form(call_form),
        shape(shape_of(x, given_shape, given_tiling)),
        tiling(given_tiling),
        temp(buffer.ReinterpretCast<float>()) {
    check(sizeof(T));
    settle_basic_block();
  }

  [[nodiscard]] bool needs_tiling() const {
    return shape.srcM != tiling.srcM || shape.srcK != tiling.srcK;
  }

  // As SoftMax would. Panels too get the space of plain rows.
  void tile_if_needed(const Tensor& x, uint32_t value_bytes) {
    if (!needs_tiling()) return;
    SoftMaxTilingFunc(temp.GetSize(), shape, tiling, x.element_bytes, value_bytes,
                      form.is_basic_block);
  }

  [[nodiscard]] Job job() const {
    Job job{{shape.srcM, shape.oriSrcK, shape.srcK}, Layout::kRows, tiling, temp};
    if (form.is_nz) job.layout = Layout::kPanels;
    if (!form.is_basic_block) return job;
    // As the vendor's, it counts the padding in, and leaves out the rows of a shorter last round.
    job.whole.columns = shape.srcK;
    job.tiling.tailM = 0;
    if (tiling.splitM % kBlockFloats == 0) job.layout = Layout::kBasicBlock;
    return job;
  }

  // In registers a call takes all its rows at once, whatever the tiling says.
  [[nodiscard]] FunctionCall call_of(Function function,
                                     std::initializer_list<Tensor> tensors) const {
    FunctionCall call{function, {}, shape.oriSrcK, shape.oriSrcM, shape.srcK, temp};
    Argument* operand = call.operands;
    for (const Tensor& tensor : tensors) *operand++ = tensor.argument();
    // Nor does a basic block leave out the padding.
    if (form.is_basic_block) call.columns = shape.srcK;
    if (form.is_nz) call.panel_rows = shape.srcM;
    call.is_packed = form.config.mode == SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC;
    call.reuses_source = form.reuses_source;
    return call;
  }

  Form form;
  SoftMaxShapeInfo shape;
  SoftMaxTiling tiling;
  Floats temp;

 private:
  void check(uint32_t element_bytes) const {
    require(shape.srcM > 0 && shape.srcK > 0, "it has no shape; pass a SoftMaxShapeInfo");
    require(shape.srcK * element_bytes % ONE_BLK_SIZE == 0, "srcK must be a multiple of 32 B");
    require(shape.oriSrcK > 0 && shape.oriSrcK <= shape.srcK && shape.oriSrcM <= shape.srcM,
            "oriSrcM and oriSrcK must be from 1 to srcM and srcK");
    require(!form.is_nz || chip().brcb, "this chip takes no NZ");
    require(!form.is_nz || shape.srcK % kPanelColumns == 0, "NZ needs srcK in multiples of 16");
  }

  // A shape in the config overrules isBasicBlock. Chips without Brcb ignore both.
  void settle_basic_block() {
    const SoftmaxConfig& config = form.config;
    if (form.is_nz || !chip().brcb) {
      form.is_basic_block = false;
    } else if (config.oriSrcM != 0 && config.oriSrcK != 0) {
      shape.oriSrcK = config.oriSrcK;
      form.is_basic_block = is_basic_block(config.oriSrcM, config.oriSrcK);
    }
    const bool is_in_strips = uses_registers() && shape.srcK % kRepeatFloats == 0;
    require(!form.is_basic_block || is_in_strips || is_basic_block(shape.srcM, shape.srcK),
            kBasicBlockRule);
  }
};

}  // namespace tiletune::ascendc::lib::softmax
