// A move between any layouts, element by element. With RAW off it is a model of oneDNN 3.12's Xe
// concat, written from a description: lane l of a sub-group moves the l-th of its channels.
//
// slots has three numbers for each dimension: its launch axis, its stride there, and its count.
// With PLACED, the source covers spans[d] coordinates of each dimension from corners[d] on.

FUNCTION dst_bits element_at(const source_t* sources, const index_t* place) {
  index_t c[ROOM_FOR(RANK)];
  UNROLLED for (int d = 0; d < RANK; ++d) {
    if (is_padding(place[d], d)) return 0;
    c[d] = PLACED ? place[d] - corners[d] : place[d];
    if (PLACED && (c[d] < 0 || c[d] >= spans[d])) return 0;
  }
  dst_bits element = 0;
  bool found = false;
  UNROLLED for (int i = 0; i < INPUT_COUNT; ++i) {
    if (!found && ends_beyond(i, c[AXIS], starts[i + 1])) {
      element = converted(load_one(sources[i], offset_in(i, c, starts[i])), scale_bits[i]);
      found = true;
    }
  }
  return element;
}

FUNCTION void work_item(target_t dst, const source_t* sources) {
  UNROLLED for (int axis = 0; axis < 3; ++axis) {
    if (global_id(axis) >= globals[axis]) return;
  }
  index_t c[ROOM_FOR(RANK)];
  UNROLLED for (int d = 0; d < RANK; ++d) {
    c[d] = global_id((int)slots[3 * d]) / slots[3 * d + 1] % slots[3 * d + 2];
  }
  c[WALKED] = c[WALKED] * CHUNK;
  const index_t left = parts[WALKED] - c[WALKED];
  c[AXIS] = c[AXIS] + starts[0];
  for (int step = steps(CHUNK == 1 || left > CHUNK ? (index_t)CHUNK : left); step > 0; --step) {
    store_one(dst, offset_in(INPUT_COUNT, c, 0), element_at(sources, c));
    c[WALKED] = c[WALKED] + 1;
  }
}
