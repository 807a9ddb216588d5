// A move in plain order between tensors with margins. A work item moves VECTOR columns of M0 rows of
// the destination. It divides once a row to find its place in the source, and from there on counts.

enum { SRC_COLUMNS, SRC_ROWS, SRC_ROW_STRIDE, SRC_PLANE_STRIDE, SRC_FIRST,
       COLUMNS, DST_ROWS, ROW_STRIDE, PLANE_STRIDE, FIRST, PLANES };

// Every row of such a tensor starts on a vector.
FUNCTION bool keeps_alignment(int columns) {
  return VECTOR != 3 && extents[columns] % VECTOR == 0 &&
         extents[columns + ROW_STRIDE - COLUMNS] % VECTOR == 0 &&
         extents[columns + FIRST - COLUMNS] % VECTOR == 0;
}

FUNCTION src_chunk load_elements(source_t src, index_t element, index_t count) {
  const index_t source_row = element / extents[SRC_COLUMNS];
  index_t x = element % extents[SRC_COLUMNS];
  const index_t plane = source_row / extents[SRC_ROWS];
  index_t y = source_row % extents[SRC_ROWS];
  index_t at = extents[SRC_FIRST] + x + y * extents[SRC_ROW_STRIDE] + plane * extents[SRC_PLANE_STRIDE];
  if (count >= VECTOR && x + VECTOR <= extents[SRC_COLUMNS]) {
    return load_vector(src, at, keeps_alignment(SRC_COLUMNS) && extents[COLUMNS] % VECTOR == 0);
  }
  src_chunk chunk;
  UNROLLED for (int i = 0; i < VECTOR; ++i) {
    chunk.e[i] = count > i ? load_one(src, at) : 0;
    at = at + 1;
    x = x + 1;
    if (x < extents[SRC_COLUMNS]) continue;
    at = at + (extents[SRC_ROW_STRIDE] - extents[SRC_COLUMNS]);
    x = x - extents[SRC_COLUMNS];
    y = y + 1;
    if (y < extents[SRC_ROWS]) continue;
    at = at + (extents[SRC_PLANE_STRIDE] - extents[SRC_ROWS] * extents[SRC_ROW_STRIDE]);
    y = y - extents[SRC_ROWS];
  }
  return chunk;
}

FUNCTION void work_item(target_t dst, const source_t* sources) {
  const index_t x = global_id(0) * VECTOR;
  const index_t y = global_id(1) * M0;
  const index_t z = global_id(2);
  if (x >= extents[COLUMNS] || z >= extents[PLANES]) return;
  const index_t count = extents[COLUMNS] - x;
  UNROLLED for (int m = 0; m < M0; ++m) {
    if (y + m >= extents[DST_ROWS]) return;
    const src_chunk loaded =
        load_elements(sources[0], x + (y + m + z * extents[DST_ROWS]) * extents[COLUMNS], count);
    const index_t at = extents[FIRST] + x + (y + m) * extents[ROW_STRIDE] + z * extents[PLANE_STRIDE];
    dst_chunk result;
    UNROLLED for (int i = 0; i < VECTOR; ++i) result.e[i] = loaded.e[i];
    if (count >= VECTOR) {
      store_vector(dst, at, result, keeps_alignment(COLUMNS));
    } else {
      UNROLLED for (int i = 0; i < VECTOR; ++i) {
        if (count > i) store_one(dst, at + i, result.e[i]);
      }
    }
  }
}
