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

typedef struct { src_bits e[VECTOR]; } src_chunk;
typedef struct { dst_bits e[VECTOR]; } dst_chunk;

FUNCTION index_t global_id(int axis) { return get_global_id(axis); }
FUNCTION int steps(index_t count) { return count; }
FUNCTION real_t to_real(real_t value) { return value; }

FUNCTION src_bits load_one(source_t from, index_t at) { return from[at]; }
FUNCTION void store_one(target_t to, index_t at, dst_bits value) { to[at] = value; }

// Elements travel in the widest words that hold them, and are packed by shifts: a union would put
// them on the stack. `aligned` promises that `at` is a multiple of the count, a power of two.
FUNCTION void load_some(src_bits* e, int count, source_t from, index_t at, bool aligned) {
  const int bytes = aligned && count > 1 ? SRC_BYTES * count : 0;
  uint w[32];
  if (bytes >= 16) {
    UNROLLED for (int i = 0; i < bytes / 16; ++i) {
      const uint4 four = ((__global const uint4*)(from + at))[i];
      w[4 * i] = four.x, w[4 * i + 1] = four.y, w[4 * i + 2] = four.z, w[4 * i + 3] = four.w;
    }
  } else if (bytes == 8) {
    const uint2 two = *(__global const uint2*)(from + at);
    w[0] = two.x, w[1] = two.y;
  } else if (bytes != 0) {
    w[0] = bytes == 4 ? *(__global const uint*)(from + at) : *(__global const ushort*)(from + at);
  }
  UNROLLED for (int i = 0; i < count; ++i) {
    e[i] = bytes == 0       ? from[at + i]
           : SRC_BYTES == 8 ? upsample(w[2 * i + 1], w[2 * i])
                            : w[i * SRC_BYTES / 4] >> (i * SRC_BYTES % 4 * 8);
  }
}

FUNCTION src_chunk load_vector(source_t from, index_t at, bool aligned) {
  src_chunk chunk;
  load_some(chunk.e, VECTOR, from, at, aligned);
  return chunk;
}

#ifdef PIECE
typedef struct { src_bits e[PIECE]; } src_piece;
FUNCTION src_piece load_piece(source_t from, index_t at) {
  src_piece piece;
  load_some(piece.e, PIECE, from, at, true);
  return piece;
}
#endif

FUNCTION uint word_of(const dst_bits* e, int w) {
  if (DST_BYTES == 8) return (ulong)e[w / 2] >> (w % 2 * 32);
  uint word = 0;
  UNROLLED for (int i = 0; i < 4 / DST_BYTES; ++i) {
    if (i < VECTOR) word |= (uint)e[w * 4 / DST_BYTES + i] << (i * DST_BYTES * 8);
  }
  return word;
}

FUNCTION void store_vector(target_t to, index_t at, dst_chunk chunk, bool aligned) {
  const int bytes = aligned ? DST_BYTES * VECTOR : 0;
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
#if VECTOR > 1
    JOIN(vstore, VECTOR)(JOIN(vload, VECTOR)(0, e), 0, to + at);
#else
    to[at] = e[0];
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
