// The sum of each row, for rows of any length. Neither a row's last tile nor a core's results need
// fill a block, so both go through DataCopyPad, which the 310P lacks.
#include "kernel_operator.h"

using namespace AscendC;

struct RowSumTiling {
  uint32_t rows;
  uint32_t length;
  uint32_t tile;
  uint32_t buffers;
};

extern "C" __global__ __aicore__ void row_sum(GM_ADDR x, GM_ADDR sums, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(RowSumTiling);
  GET_TILING_DATA(t, tiling);
  const uint32_t share = DivCeil(t.rows, GetBlockNum());
  const uint32_t first = share * GetBlockIdx();
  if (first >= t.rows) return;
  const uint32_t rows = min(share, t.rows - first);

  GlobalTensor<float> xGm, sumsGm;
  xGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + uint64_t{first} * t.length);
  sumsGm.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(sums) + first);
  TPipe pipe;
  TQue<TPosition::VECIN, 1> tiles;
  TQue<TPosition::VECOUT, 1> results;
  TBuf<> totalBuffer;
  pipe.InitBuffer(tiles, t.buffers, t.tile * sizeof(float));
  pipe.InitBuffer(results, 1, rows * sizeof(float));
  pipe.InitBuffer(totalBuffer, t.tile * sizeof(float));

  const LocalTensor<float> total = totalBuffer.Get<float>();
  LocalTensor<float> out = results.AllocTensor<float>();
  for (uint32_t row = 0; row < rows; ++row) {
    const uint32_t width = min(t.tile, t.length);
    Duplicate(total, 0.0F, width);
    for (uint32_t at = 0; at < t.length; at += t.tile) {
      const uint32_t count = min(t.tile, t.length - at);
      LocalTensor<float> tile = tiles.AllocTensor<float>();
      DataCopyPad(tile, xGm[uint64_t{row} * t.length + at],
                  DataCopyExtParams(1, count * sizeof(float), 0, 0, 0),
                  DataCopyPadExtParams<float>());
      tiles.EnQue(tile);
      tile = tiles.DeQue<float>();
      Add(total, total, tile, count);
      tiles.FreeTensor(tile);
    }
    ReduceSum(out[row], total, total, width);
  }
  results.EnQue(out);
  out = results.DeQue<float>();
  DataCopyPad(sumsGm, out, DataCopyExtParams(1, rows * sizeof(float), 0, 0, 0));
  results.FreeTensor(out);
}
