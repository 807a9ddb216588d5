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

FUNCTION index_t global_id(int axis) { return get_global_id(axis); }
FUNCTION int steps(index_t count) { return count; }
FUNCTION real_t to_real(real_t value) { return value; }

FUNCTION src_bits load_one(source_t from, index_t at) { return from[at]; }
FUNCTION void store_one(target_t to, index_t at, dst_bits value) { to[at] = value; }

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
