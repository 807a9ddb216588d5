// A move between tensors that are laid out alike, or are both dense. The destination is ROWS
// rows, and each input fills a run of every row: columns starts[i] to starts[i + 1], from COLUMN on.
// A work item moves UNROLL vectors, a whole group apart, and loads them all before it stores any.

typedef struct {
  source_t source;
  index_t at;
  index_t left;  // in its run
  int scale;
} Origin;

FUNCTION Origin origin_of(const source_t* sources, index_t at) {
  const index_t row = ROWS == 1 ? (index_t)0 : at / starts[INPUT_COUNT];
  const index_t column = at - row * starts[INPUT_COUNT];
  Origin origin = {sources[0], 0, 0, 0};
  UNROLLED for (int i = 0; i < INPUT_COUNT; ++i) {
    if (i == INPUT_COUNT - 1 || column < starts[i + 1]) {
      origin.source = sources[i];
      origin.at = row * (starts[i + 1] - starts[i]) + (column - starts[i]);
      origin.left = ALIGNED ? (index_t)VECTOR : starts[i + 1] - column;
      origin.scale = scale_bits[i];
      break;
    }
  }
  return origin;
}

FUNCTION index_t place_of(index_t at) {
  if (starts[INPUT_COUNT] == ROW) return at;
  return at + at / starts[INPUT_COUNT] * (ROW - starts[INPUT_COUNT]) + COLUMN;
}

FUNCTION void work_item(target_t dst, const source_t* sources) {
  const index_t total = ROWS * starts[INPUT_COUNT];
  const index_t id = global_id(0);
  const index_t first = (id + id / LOCAL * (LOCAL * (UNROLL - 1))) * VECTOR;
  src_chunk loaded[ROOM_FOR(UNROLL)];
  int scales[ROOM_FOR(UNROLL)];
  bool whole[ROOM_FOR(UNROLL)];
  UNROLLED for (int u = 0; u < UNROLL; ++u) {
    const index_t at = first + LOCAL * (u * VECTOR);
    whole[u] = at <= total - VECTOR;
    if (!whole[u]) continue;
    const Origin origin = origin_of(sources, at);
    whole[u] = origin.left >= VECTOR;
    scales[u] = origin.scale;
    if (whole[u]) loaded[u] = load_vector(origin.source, origin.at, ALIGNED);
  }
  UNROLLED for (int u = 0; u < UNROLL; ++u) {
    const index_t at = first + LOCAL * (u * VECTOR);
    if (whole[u]) {
      dst_chunk result;
      UNROLLED for (int i = 0; i < VECTOR; ++i) result.e[i] = converted(loaded[u].e[i], scales[u]);
      store_vector(dst, place_of(at), result, true);
    } else {  // the vector crosses from one run into the next, or past the end
      for (int i = 0; i < VECTOR && at + i < total; ++i) {
        const Origin origin = origin_of(sources, at + i);
        store_one(dst, place_of(at + i), converted(load_one(origin.source, origin.at), origin.scale));
      }
    }
  }
}
