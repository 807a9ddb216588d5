// From coordinates to a place in memory.
//
// layouts has five numbers for each dimension of each tensor, the destination last: the size of its
// blocks together, its outer stride, the size of its inner block, and the strides of its two blocks.
// A stride is 0 where there is no second step to take.

// `start` is the coordinate along AXIS at which the tensor begins.
FUNCTION index_t offset_in(int tensor, const index_t* c, index_t start) {
  index_t offset = 0;
  UNROLLED for (int d = 0; d < RANK; ++d) {
    const int row = 5 * (tensor * RANK + d);
    const index_t x = d == AXIS ? c[d] - start : c[d];
    offset = offset + x / layouts[row] * layouts[row + 1];
    if (layouts[row] == 1) continue;
    const index_t inner = x % layouts[row];
    offset = offset + inner / layouts[row + 2] * layouts[row + 3];
    offset = offset + inner % layouts[row + 2] * layouts[row + 4];
  }
  return offset;
}

// Of a dimension that has no blocks.
FUNCTION index_t stride_in(int tensor, int d) { return layouts[5 * (tensor * RANK + d) + 1]; }

// Whether the coordinate lies in the unused part of the destination's last block.
FUNCTION bool is_padding(index_t coordinate, int d) {
  return extents[d] % layouts[5 * (INPUT_COUNT * RANK + d)] != 0 && coordinate >= extents[d];
}

// For the loops that look for a coordinate's input. They must not break or return: NVIDIA's compiler
// then leaves them rolled, and divides by numbers from memory.
FUNCTION bool ends_beyond(int input, index_t coordinate, index_t end) {
  return input == INPUT_COUNT - 1 || coordinate < end;
}
