// Wide accesses for the kernels that store vectors as they loaded them.

// A vector's elements, and the same bytes as the widest words that move them.
#define CHUNK_OF(bits) \
  union { bits e[VECTOR]; uint word4; uint2 word8; uint4 word16[(sizeof(bits) * VECTOR + 15) / 16]; }
typedef CHUNK_OF(src_bits) src_chunk;
typedef CHUNK_OF(dst_bits) dst_chunk;

// `aligned` promises that `at` is a multiple of VECTOR, a power of two.
FUNCTION src_chunk load_vector(source_t from, index_t at, bool aligned) {
  const int bytes = aligned ? SRC_BYTES * VECTOR : 0;
  src_chunk chunk;
  if (bytes >= 16) {
    UNROLLED for (int i = 0; i < bytes / 16; ++i)
      chunk.word16[i] = ((__global const uint4*)(from + at))[i];
  } else if (bytes == 8) {
    chunk.word8 = *(__global const uint2*)(from + at);
  } else if (bytes == 4) {
    chunk.word4 = *(__global const uint*)(from + at);
  } else {
    UNROLLED for (int i = 0; i < VECTOR; ++i) chunk.e[i] = from[at + i];
  }
  return chunk;
}

FUNCTION void store_vector(target_t to, index_t at, dst_chunk chunk, bool aligned) {
  const int bytes = aligned ? DST_BYTES * VECTOR : 0;
  if (bytes >= 16) {
    UNROLLED for (int i = 0; i < bytes / 16; ++i) ((__global uint4*)(to + at))[i] = chunk.word16[i];
  } else if (bytes == 8) {
    *(__global uint2*)(to + at) = chunk.word8;
  } else if (bytes == 4) {
    *(__global uint*)(to + at) = chunk.word4;
  } else {
#if VECTOR > 1
    JOIN(vstore, VECTOR)(JOIN(vload, VECTOR)(0, chunk.e), 0, to + at);
#else
    to[at] = chunk.e[0];
#endif
  }
}
