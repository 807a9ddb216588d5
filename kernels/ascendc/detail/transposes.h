// TransDataTo5HD, and Transpose between the layouts of images.
#pragma once

#include "kernels/ascendc/detail/offered.h"

namespace AscendC {

constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = tiletune::emu::ListTransposition::kRows;

enum class TransposeType : uint8_t {
  TRANSPOSE_TYPE_NONE,
  TRANSPOSE_NZ2ND_0213,
  TRANSPOSE_NZ2NZ_0213,
  TRANSPOSE_NZ2NZ_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITH_N,
  TRANSPOSE_NZ2ND_012_WITHOUT_N,
  TRANSPOSE_NZ2NZ_012_WITHOUT_N,
  TRANSPOSE_ND2ND_ONLY,
  TRANSPOSE_ND_UB_GM,
  TRANSPOSE_GRAD_ND_UB_GM,
  TRANSPOSE_ND2ND_B16,
  TRANSPOSE_NCHW2NHWC,
  TRANSPOSE_NHWC2NCHW,
};

struct TransDataTo5HDParams {
  constexpr TransDataTo5HDParams() = default;
  constexpr TransDataTo5HDParams(bool dstHigh, bool srcHigh, uint8_t repeats, uint16_t dstRep,
                                 uint16_t srcRep)
      : dstHighHalf(dstHigh),
        srcHighHalf(srcHigh),
        repeatTimes(repeats),
        dstRepStride(dstRep),
        srcRepStride(srcRep) {}

  bool dstHighHalf = false, srcHighHalf = false;
  uint8_t repeatTimes = 1;
  uint16_t dstRepStride = 0, srcRepStride = 0;
};

struct TransposeParamsExt {
  constexpr TransposeParamsExt() = default;
  constexpr TransposeParamsExt(uint16_t n, uint16_t c, uint16_t h, uint16_t w, TransposeType type)
      : nSize(n), cSize(c), hSize(h), wSize(w), transposeType(type) {}

  uint16_t nSize = 0, cSize = 0, hSize = 0, wSize = 0;
  TransposeType transposeType = TransposeType::TRANSPOSE_ND2ND_B16;
};

}  // namespace AscendC

namespace tiletune::ascendc {

inline constexpr Interface kTransDataTo5HD{
    "TransDataTo5HD", kMovable,   kMovable,
    kMovable,         kAnyUpTo32, "A lone repeat starts one stride past the addresses."};
inline constexpr Interface kImageTranspose{
    "Transpose between NCHW and NHWC",       kMovable, kMovable, {}, kAnyUpTo32,
    "A channel is a whole number of blocks."};

// A bare address says nothing of its tensor, so it is bounded by UB alone.
inline emu::UbView row_view(uint64_t address) {
  return {ub_offset_of(address), INT64_MAX, emu::UbView::kUnpooled};
}
template <class T>
emu::UbView row_view(Local<T> tensor) {
  return tensor.view();
}

template <class T>
emu::ListTransposition list_transposition(const AscendC::TransDataTo5HDParams& params, Site site) {
  return {offered(kTransDataTo5HD, dtype_of<T>(), site),
          {{}, {}, params.dstRepStride, params.dstHighHalf},
          {{}, {}, params.srcRepStride, params.srcHighHalf},
          params.repeatTimes,
          site};
}

template <class T, class Row>
void transpose_lists(const Row* dst, const Row* src, const AscendC::TransDataTo5HDParams& params,
                     Site site) {
  emu::ListTransposition lists = list_transposition<T>(params, site);
  for (int row = 0; row < lists.kRows; ++row) {
    lists.dst.rows[row] = row_view(dst[row]);
    lists.src.rows[row] = row_view(src[row]);
  }
  core().execute(lists);
}

}  // namespace tiletune::ascendc

namespace tiletune::ascendc::api {

template <class T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const TransDataTo5HDParams& params, Site site = emu::caller()) {
  transpose_lists<T>(dstList, srcList, params, site);
}

template <class T>
void TransDataTo5HD(uint64_t* dstList, uint64_t* srcList, const TransDataTo5HDParams& params,
                    Site site = emu::caller()) {
  transpose_lists<T>(dstList, srcList, params, site);
}

template <class T>
void TransDataTo5HD(Local<uint64_t> dst, Local<uint64_t> src, const TransDataTo5HDParams& params,
                    Site site = emu::caller()) {
  emu::ListTransposition lists = list_transposition<T>(params, site);
  lists.dst.table = dst.view();
  lists.src.table = src.view();
  core().execute(lists);
}

template <class T>
void Transpose(Local<T> dst, Local<T> src, Local<uint8_t> sharedTmpBuffer,
               const TransposeParamsExt& params, Site site = emu::caller()) {
  const TransposeType type = params.transposeType;
  if (type == TransposeType::TRANSPOSE_NCHW2NHWC || type == TransposeType::TRANSPOSE_NHWC2NCHW) {
    core().execute(emu::ImageTransposition{
        offered(kImageTranspose, dtype_of<T>(), site), dst.view(), src.view(),
        sharedTmpBuffer.view(), params.nSize, params.cSize, int64_t{params.hSize} * params.wSize,
        type == TransposeType::TRANSPOSE_NCHW2NHWC, site});
  } else if (type == TransposeType::TRANSPOSE_ND2ND_B16 && params.hSize == 16 &&
             params.wSize == 16) {
    core().execute(emu::Transposition{dtype_of<T>(), dst.view(), src.view(), site});
  } else if (type != TransposeType::TRANSPOSE_TYPE_NONE) {
    core().refuse(emu::Refusal::kRange,
                  "Transpose does nothing unless its type is NCHW2NHWC, NHWC2NCHW, or ND2ND_B16 "
                  "with 16 by 16 elements",
                  site);
  }
}

}  // namespace tiletune::ascendc::api
