// Wide accesses for the kernels that make their vectors from pieces. Elements are packed by shifts,
// since NVIDIA's compiler keeps a union on the stack if it is filled element by element.

typedef struct { src_bits e[PIECE]; } src_piece;
typedef struct { dst_bits e[VECTOR]; } dst_chunk;

// `at` is a multiple of PIECE, a power of two.
FUNCTION src_piece load_piece(source_t from, index_t at) {
  const int bytes = SRC_BYTES * PIECE;
  uint w[32];
  if (bytes >= 16) {
    UNROLLED for (int i = 0; i < bytes / 16; ++i) {
      const uint4 four = ((__global const uint4*)(from + at))[i];
      w[4 * i] = four.x, w[4 * i + 1] = four.y, w[4 * i + 2] = four.z, w[4 * i + 3] = four.w;
    }
  } else if (bytes == 8) {
    const uint2 two = *(__global const uint2*)(from + at);
    w[0] = two.x, w[1] = two.y;
  } else if (bytes == 4) {
    w[0] = *(__global const uint*)(from + at);
  } else {
    w[0] = bytes == 2 ? *(__global const ushort*)(from + at) : from[at];
  }
  src_piece piece;
  UNROLLED for (int i = 0; i < PIECE; ++i) {
    piece.e[i] = SRC_BYTES == 8 ? upsample(w[2 * i + 1], w[2 * i])
                                : w[i * SRC_BYTES / 4] >> (i * SRC_BYTES % 4 * 8);
  }
  return piece;
}

FUNCTION uint word_of(const dst_bits* e, int w) {
  if (DST_BYTES == 8) return (ulong)e[w / 2] >> (w % 2 * 32);
  uint word = 0;
  UNROLLED for (int i = 0; i < 4 / DST_BYTES; ++i) {
    if (i < VECTOR) word |= (uint)e[w * 4 / DST_BYTES + i] << (i * DST_BYTES * 8);
  }
  return word;
}

// `at` is a multiple of VECTOR, a power of two.
FUNCTION void store_pieced(target_t to, index_t at, dst_chunk chunk) {
  const int bytes = DST_BYTES * VECTOR;
  const dst_bits* e = chunk.e;
  if (bytes >= 16) {
    UNROLLED for (int w = 0; w < bytes / 4; w += 4) {
      ((__global uint4*)(to + at))[w / 4] =
          (uint4)(word_of(e, w), word_of(e, w + 1), word_of(e, w + 2), word_of(e, w + 3));
    }
  } else if (bytes == 8) {
    *(__global uint2*)(to + at) = (uint2)(word_of(e, 0), word_of(e, 1));
  } else if (bytes == 4) {
    *(__global uint*)(to + at) = word_of(e, 0);
  } else if (bytes == 2) {
    *(__global ushort*)(to + at) = word_of(e, 0);
  } else {
    to[at] = e[0];
  }
}
