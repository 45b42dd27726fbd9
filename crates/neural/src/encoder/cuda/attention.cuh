// Attention's products, with no copy by head. States are [sequences, longest, heads, size], and
// squares [sequences, heads, longest, longest]. A block of 64 threads makes one tile of one head.

constexpr int TILE = 32;
// The spare columns spread a column over the banks, and keep each row aligned for `float4`.
using Tile = float[TILE][TILE + 4];

struct Matrix {
  float *start;
  int rows, columns, stride;

  // The tile that starts at this row and column, with zeros past the edges.
  template <bool transposes> __device__ void load(Tile tile, int row, int column) const {
    int across = threadIdx.x % TILE;
#pragma unroll
    for (int step = 0; step < TILE / 2; step++) {
      int down = 2 * step + threadIdx.x / TILE;
      bool is_inside = row + down < rows && column + across < columns;
      float number = is_inside ? start[(row + down) * stride + column + across] : 0;
      (transposes ? tile[across][down] : tile[down][across]) = number;
    }
  }
};

// The block's head of its sequence.
struct Head {
  int heads, longest, size;

  __device__ Head(size_t heads, size_t longest, size_t size)
      : heads(heads), longest(longest), size(size) {}

  __device__ Matrix part_of(float *states) const {
    size_t sequence = blockIdx.x / heads, head = blockIdx.x % heads;
    return {states + (sequence * longest * heads + head) * size, longest, size, heads * size};
  }

  __device__ Matrix square_of(float *squares) const {
    return {squares + (size_t)blockIdx.x * longest * longest, longest, longest, longest};
  }
};

// `scale × left × right`, with either transposed first. A thread makes four rows by four columns.
template <bool flips_left, bool flips_right>
__device__ void multiply(Matrix product, Matrix left, Matrix right, float scale) {
  // In both, a row is one term of the sums.
  __shared__ __align__(16) Tile lefts, rights;
  int row = blockIdx.y * TILE, column = blockIdx.z * TILE;
  int down = threadIdx.x / 8 * 4, across = threadIdx.x % 8 * 4;
  float sums[4][4] = {};
  for (int first = 0; first < (flips_left ? left.rows : left.columns); first += TILE) {
    left.load<!flips_left>(lefts, flips_left ? first : row, flips_left ? row : first);
    right.load<flips_right>(rights, flips_right ? column : first, flips_right ? first : column);
    __syncthreads();
#pragma unroll
    for (int term = 0; term < TILE; term++) {
      float4 a = *(float4 *)&lefts[term][down], b = *(float4 *)&rights[term][across];
      float as[] = {a.x, a.y, a.z, a.w}, bs[] = {b.x, b.y, b.z, b.w};
      for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++) sums[i][j] += as[i] * bs[j];
    }
    __syncthreads();
  }
  for (int i = 0; i < 4; i++)
    for (int j = 0; j < 4; j++)
      if (row + down + i < product.rows && column + across + j < product.columns)
        product.start[(row + down + i) * product.stride + column + across + j] = scale * sums[i][j];
}

#define PRODUCT(name) \
  KERNEL name(float *product, float *left, float *right, double scale, size_t heads, \
              size_t longest, size_t size)

PRODUCT(states_by_states) {
  Head head(heads, longest, size);
  multiply<false, true>(head.square_of(product), head.part_of(left), head.part_of(right), scale);
}

PRODUCT(squares_by_states) {
  Head head(heads, longest, size);
  multiply<false, false>(head.part_of(product), head.square_of(left), head.part_of(right), scale);
}

PRODUCT(flipped_squares_by_states) {
  Head head(heads, longest, size);
  multiply<true, false>(head.part_of(product), head.square_of(left), head.part_of(right), scale);
}

// In place, with a block for each row. All heads share the `masks`: [sequences, longest, longest].
KERNEL masked_softmax(float *squares, const float *masks, size_t heads, size_t longest) {
  unsigned length = longest, sequence = blockIdx.x / (unsigned)(heads * longest);
  float *row = squares + blockIdx.x * longest;
  softmax_row(row, row, masks + (sequence * longest + blockIdx.x % length) * longest, length);
}
