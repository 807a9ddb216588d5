// z = x + y, with queues. Each core takes an equal run of whole blocks, in tiles.
#include "kernel_operator.h"

using namespace AscendC;

constexpr int32_t BUFFER_NUM = 1;

template <class T>
class Adder {
 public:
  __aicore__ void Init(GM_ADDR x, GM_ADDR y, GM_ADDR z, const AddTilingData& tiling) {
    const uint32_t share = AlignUp(DivCeil(tiling.totalLength, GetBlockNum()), 32 / sizeof(T));
    first = min(share * GetBlockIdx(), tiling.totalLength);
    end = min(first + share, tiling.totalLength);
    tile = tiling.tileLength;
    xGm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x), tiling.totalLength);
    yGm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.totalLength);
    zGm.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(z), tiling.totalLength);
    pipe.InitBuffer(xQueue, BUFFER_NUM, tile * sizeof(T));
    pipe.InitBuffer(yQueue, BUFFER_NUM, tile * sizeof(T));
    pipe.InitBuffer(zQueue, BUFFER_NUM, tile * sizeof(T));
  }

  __aicore__ void Process() {
    for (uint32_t at = first; at < end; at += tile) {
      const uint32_t count = min(tile, end - at);
      CopyIn(at, count);
      Compute(count);
      CopyOut(at, count);
    }
  }

 private:
  __aicore__ void CopyIn(uint32_t at, uint32_t count) {
    const LocalTensor<T> x = xQueue.template AllocTensor<T>();
    const LocalTensor<T> y = yQueue.template AllocTensor<T>();
    DataCopy(x, xGm[at], count);
    DataCopy(y, yGm[at], count);
    xQueue.EnQue(x);
    yQueue.EnQue(y);
  }

  __aicore__ void Compute(uint32_t count) {
    LocalTensor<T> x = xQueue.template DeQue<T>();
    LocalTensor<T> y = yQueue.template DeQue<T>();
    const LocalTensor<T> z = zQueue.template AllocTensor<T>();
    Add(z, x, y, count);
    zQueue.EnQue(z);
    xQueue.FreeTensor(x);
    yQueue.FreeTensor(y);
  }

  __aicore__ void CopyOut(uint32_t at, uint32_t count) {
    LocalTensor<T> z = zQueue.template DeQue<T>();
    DataCopy(zGm[at], z, count);
    zQueue.FreeTensor(z);
  }

  TPipe pipe;
  TQue<TPosition::VECIN, BUFFER_NUM> xQueue, yQueue;
  TQue<TPosition::VECOUT, BUFFER_NUM> zQueue;
  GlobalTensor<T> xGm, yGm, zGm;
  uint32_t first, end, tile;
};

extern "C" __global__ __aicore__ void add_custom(GM_ADDR x, GM_ADDR y, GM_ADDR z, GM_ADDR workspace,
                                                 GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  Adder<DTYPE_X> adder;
  adder.Init(x, y, z, data);
  adder.Process();
}
