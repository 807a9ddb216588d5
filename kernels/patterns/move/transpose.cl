// A move from sources whose innermost dimension is ACROSS to a destination whose innermost is ALONG.
// A work item loads VECTOR pieces of PIECE elements, and stores them as PIECE vectors.
//
// slots has three numbers for each dimension: 0, its stride among the work items, and its count.
// Those count along AXIS as if each input began on a piece of its own, at item_starts[i].

FUNCTION void work_item(target_t dst, const source_t* sources) {
  const index_t id = global_id(0);
  if (id < 0 || id >= globals[0]) return;  // the first test spares the divisions their signs
  index_t c[ROOM_FOR(RANK)];
  UNROLLED for (int d = 0; d < RANK; ++d) c[d] = id / slots[3 * d + 1] % slots[3 * d + 2];
  c[ALONG] = c[ALONG] * VECTOR;
  c[ACROSS] = c[ACROSS] * PIECE;

  source_t source = sources[0];
  index_t from = 0, stride = 0, end = extents[ACROSS];
  int scale = 0;
  bool found = false;
  UNROLLED for (int i = 0; i < INPUT_COUNT; ++i) {
    if (!found && ends_beyond(i, c[AXIS], item_starts[i + 1])) {
      source = sources[i];
      from = offset_in(i, c, item_starts[i]);
      stride = stride_in(i, ALONG);
      scale = scale_bits[i];
      c[AXIS] = c[AXIS] - (item_starts[i] - starts[i]);
      if (ACROSS == AXIS) end = starts[i + 1];
      found = true;
    }
  }

  src_piece loaded[ROOM_FOR(VECTOR)];
  UNROLLED for (int v = 0; v < VECTOR; ++v) loaded[v] = load_piece(source, from + stride * v);
  const index_t to = offset_in(INPUT_COUNT, c, 0);
  const index_t left = end - c[ACROSS];
  UNROLLED for (int p = 0; p < PIECE; ++p) {
    dst_chunk result;
    UNROLLED for (int v = 0; v < VECTOR; ++v) result.e[v] = converted(loaded[v].e[p], scale);
    if (left > p) store_pieced(dst, to + stride_in(INPUT_COUNT, ACROSS) * p, result);
  }
}
