// A move between any layouts that writes only whole vectors. It reads each of them in pieces of
// PIECE elements, from wherever those lie. Neighbours read the same lines, which a cache then holds.
//
// Finding a piece costs more than moving it. So the destination is slabs of SLAB elements, each cut
// into UNROLL bands of BAND, and a work item takes the same vector of every band. From one band to
// the next, only dimension BANDED changes, by HOP. parts has the extents with their padding.

typedef struct {
  source_t source;
  index_t at;
  index_t hop;  // to the same piece of the next band
  int scale;
  bool is_zero;
} Piece;

FUNCTION index_t coordinate_at(index_t at, int d) {
  const int row = 5 * (INPUT_COUNT * RANK + d);
  const index_t block = layouts[row];
  const index_t inner = layouts[row + 2];
  index_t x = 0;
  if (layouts[row + 1] != 0) x = at / layouts[row + 1] % (parts[d] / block) * block;
  if (layouts[row + 3] != 0) x = x + at / layouts[row + 3] % (block / inner) * inner;
  if (layouts[row + 4] != 0) x = x + at / layouts[row + 4] % inner;
  return x;
}

FUNCTION Piece piece_at(const source_t* sources, const index_t* c) {
  Piece piece = {sources[0], 0, 0, 0, false};
  UNROLLED for (int d = 0; d < RANK; ++d) piece.is_zero = piece.is_zero || is_padding(c[d], d);
  bool found = false;
  UNROLLED for (int i = 0; i < INPUT_COUNT; ++i) {
    if (!found && ends_beyond(i, c[AXIS], starts[i + 1])) {
      piece.source = sources[i];
      piece.at = offset_in(i, c, starts[i]);
      piece.hop = HOP * stride_in(i, BANDED);
      piece.scale = scale_bits[i];
      found = true;
    }
  }
  return piece;
}

FUNCTION void work_item(target_t dst, const source_t* sources) {
  const index_t id = global_id(0);
  if (id < 0 || id >= globals[0]) return;  // the first test spares the divisions their signs
  const index_t slab = id / (BAND / VECTOR);
  const index_t in_slab = id % (BAND / VECTOR) * VECTOR;
  const index_t at = slab * SLAB + in_slab;
  const index_t left = SLAB - in_slab;
  const bool has_tail = SLAB % VECTOR != 0;

  dst_chunk results[ROOM_FOR(UNROLL)];
  index_t c[ROOM_FOR(RANK)];
  UNROLLED for (int first = 0; first < VECTOR; first += PIECE) {
    if (first != 0 && WITHIN_RUN) {  // the vector lies along the innermost dimension
      c[ALONG] = c[ALONG] + PIECE;
    } else {
      UNROLLED for (int d = 0; d < RANK; ++d) c[d] = coordinate_at(at + first, d);
    }
    const Piece piece = piece_at(sources, c);
    UNROLLED for (int u = 0; u < UNROLL; ++u) {
      UNROLLED for (int i = 0; i < PIECE; ++i) results[u].e[first + i] = 0;
      if (piece.is_zero || left <= BAND * u + (has_tail ? first : 0)) continue;
      const src_piece loaded = load_piece(piece.source, piece.at + piece.hop * u);
      UNROLLED for (int i = 0; i < PIECE; ++i)
        results[u].e[first + i] = converted(loaded.e[i], piece.scale);
    }
  }
  UNROLLED for (int u = 0; u < UNROLL; ++u) {
    if (left >= BAND * u + VECTOR) {
      store_pieced(dst, at + BAND * u, results[u]);
    } else if (has_tail) {
      UNROLLED for (int i = 0; i < VECTOR; ++i) {
        if (left > BAND * u + i) store_one(dst, at + BAND * u + i, results[u].e[i]);
      }
    }
  }
}
