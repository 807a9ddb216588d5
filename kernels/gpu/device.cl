// What the kernels need from a real device, in plain OpenCL C 1.2. On tiletune's emulator the same
// names come from a C++ class, which checks and counts what they do.

#if SRC_TYPE == 11 || DST_TYPE == 11
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define FUNCTION static inline __attribute__((always_inline))
#define UNROLLED _Pragma("unroll")
#define ROOM_FOR(count) count

#if WIDE
typedef long index_t;
#else
typedef int index_t;
#endif
#if SRC_TYPE == 11
typedef double real_t;
#else
typedef float real_t;
#endif

typedef uchar bits1;
typedef ushort bits2;
typedef uint bits4;
typedef ulong bits8;
typedef JOIN(bits, SRC_BYTES) src_bits;
typedef JOIN(bits, DST_BYTES) dst_bits;
typedef __global const src_bits* source_t;
typedef __global dst_bits* target_t;

// A vector's elements, and the same bytes as the widest words that move them.
#define CHUNK_OF(bits, count) \
  union { bits e[count]; ushort word2; uint word4; uint2 word8; uint4 word16[(sizeof(bits) * count + 15) / 16]; }
typedef CHUNK_OF(src_bits, VECTOR) src_chunk;
typedef CHUNK_OF(dst_bits, VECTOR) dst_chunk;

FUNCTION index_t global_id(int axis) { return get_global_id(axis); }
FUNCTION int steps(index_t count) { return count; }
FUNCTION real_t to_real(real_t value) { return value; }

FUNCTION src_bits load_one(source_t from, index_t at) { return from[at]; }
FUNCTION void store_one(target_t to, index_t at, dst_bits value) { to[at] = value; }

// `aligned` promises that `at` is a multiple of the count, a power of two.
#define LOAD(chunk, count, from, at, aligned)                                  \
  const int bytes = aligned ? SRC_BYTES * count : 0;                           \
  if (bytes >= 16) {                                                           \
    UNROLLED for (int i = 0; i < bytes / 16; ++i)                              \
      chunk.word16[i] = ((__global const uint4*)(from + at))[i];               \
  } else if (bytes == 8) {                                                     \
    chunk.word8 = *(__global const uint2*)(from + at);                         \
  } else if (bytes == 4) {                                                     \
    chunk.word4 = *(__global const uint*)(from + at);                          \
  } else if (bytes == 2) {                                                     \
    chunk.word2 = *(__global const ushort*)(from + at);                        \
  } else {                                                                     \
    UNROLLED for (int i = 0; i < count; ++i) chunk.e[i] = from[at + i];        \
  }

FUNCTION src_chunk load_vector(source_t from, index_t at, bool aligned) {
  src_chunk chunk;
  LOAD(chunk, VECTOR, from, at, aligned)
  return chunk;
}

#ifdef PIECE
typedef CHUNK_OF(src_bits, PIECE) src_piece;
FUNCTION src_piece load_piece(source_t from, index_t at) {
  src_piece piece;
  LOAD(piece, PIECE, from, at, true)
  return piece;
}
#endif

FUNCTION void store_vector(target_t to, index_t at, dst_chunk chunk, bool aligned) {
  const int bytes = aligned ? DST_BYTES * VECTOR : 0;
  if (bytes >= 16) {
    UNROLLED for (int i = 0; i < bytes / 16; ++i) ((__global uint4*)(to + at))[i] = chunk.word16[i];
  } else if (bytes == 8) {
    *(__global uint2*)(to + at) = chunk.word8;
  } else if (bytes == 4) {
    *(__global uint*)(to + at) = chunk.word4;
  } else if (bytes == 2) {
    *(__global ushort*)(to + at) = chunk.word2;
  } else {
#if VECTOR > 1
    JOIN(vstore, VECTOR)(JOIN(vload, VECTOR)(0, chunk.e), 0, to + at);
#else
    to[at] = chunk.e[0];
#endif
  }
}

FUNCTION float from_half(ushort bits) { return vload_half(0, (const half*)&bits); }
FUNCTION ushort to_half(real_t value) {
  ushort bits;
  vstore_half_rte(value, 0, (half*)&bits);
  return bits;
}

__constant int scale_bits[] = {SCALE_BITS};
#ifdef START_LIST
__constant index_t starts[] = {START_LIST};
#endif
#ifdef EXTENT_LIST
__constant index_t extents[] = {EXTENT_LIST};
#endif
#ifdef LAYOUT_LIST
__constant index_t layouts[] = {LAYOUT_LIST};
__constant index_t parts[] = {PART_LIST};
__constant index_t globals[] = {GLOBAL_LIST};
#endif
#ifdef SLOT_LIST
__constant index_t slots[] = {SLOT_LIST};
#endif
#ifdef ITEM_START_LIST
__constant index_t item_starts[] = {ITEM_START_LIST};
#endif
#ifdef CORNER_LIST
#define PLACED 1
__constant index_t corners[] = {CORNER_LIST};
__constant index_t spans[] = {SPAN_LIST};
#elif defined(RANK)
#define PLACED 0
__constant index_t corners[RANK] = {0}, spans[RANK] = {0};
#endif
