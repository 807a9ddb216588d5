// A model of the fused reshape of the Arm Compute Library 23.x, written from a description of its
// template. It is right only if VECTOR fits a row, M0 divides the rows, the destination has no
// padding above or below, and indices fit 32 bits. tiletune checks all that before it offers it.

typedef struct {
  index_t src_columns, src_rows, src_row_stride, src_plane_stride, src_first;
  index_t columns, rows, row_stride, plane_stride, first, planes;
} Extents;

FUNCTION void move_tile(target_t dst, source_t src, Extents e) {
  // A Mali may end on a smaller group. OpenCL 1.2 rounds the range up instead.
  if (global_id(0) * VECTOR >= e.columns || global_id(1) * M0 >= e.rows || global_id(2) >= e.planes) {
    return;
  }
  // The short vector is the first of its row.
  const bool is_short = PARTIAL_N0 != 0 && global_id(0) == 0;
  const index_t x = is_short ? (index_t)0 : global_id(0) * VECTOR - (VECTOR - PARTIAL_N0) % VECTOR;
  const index_t y = global_id(1) * M0;
  const index_t plane_rows = global_id(2) * e.rows;
  dst_chunk tile[ROOM_FOR(M0)];
  UNROLLED for (int m = 0; m < M0; ++m) {
    const index_t first = x + (y + m + plane_rows) * e.columns;
    UNROLLED for (int n = 0; n < VECTOR; ++n) {
      const index_t element = first + n;
      const index_t row = element / e.src_columns;
      const index_t column = element % e.src_columns;
      tile[m].e[n] = load_one(src, e.src_first + column + row % e.src_rows * e.src_row_stride +
                                       element / (e.src_columns * e.src_rows) * e.src_plane_stride);
    }
  }
  UNROLLED for (int m = M0 - 1; m >= 0; --m) {
    const index_t at = e.first + x + ((y + m < e.rows ? y + m : e.rows - 1) + plane_rows) * e.row_stride;
    if (is_short) {
      UNROLLED for (int n = 0; n < PARTIAL_N0; ++n) store_one(dst, at + n, tile[m].e[n]);
    } else {
      store_vector(dst, at, tile[m], false);
    }
  }
}

#ifdef __OPENCL_VERSION__
__kernel void acl_reshape(target_t dst, source_t src, int a, int b, int c, int d, int e, int f, int g,
                          int h, int i, int j, int k) {
  const Extents extents = {a, b, c, d, e, f, g, h, i, j, k};
  move_tile(dst, src, extents);
}
#endif
