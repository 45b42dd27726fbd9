// Operations along rows. Unless a kernel says otherwise, a block of whole warps has one row.

#define EACH_COLUMN(width) _Pragma("unroll 4") for (int at = threadIdx.x; at < width; at += blockDim.x)

// Joins a number from each thread of the block, and gives all of them the result.
template <typename Join> __device__ float over_block(float own, Join join) {
  __shared__ float warps[32];
  for (int gap = 16; gap > 0; gap /= 2) own = join(own, __shfl_xor_sync(~0u, own, gap));
  __syncthreads();
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = own;
  __syncthreads();
  own = warps[0];
  for (int warp = 1; warp < blockDim.x / 32; warp++) own = join(own, warps[warp]);
  return own;
}

__device__ float block_sum(float own) {
  return over_block(own, [](float a, float b) { return a + b; });
}

KERNEL add_bias(float *__restrict__ output, const float *input, const float *bias, size_t width) {
  size_t row = blockIdx.x * width;
  EACH_COLUMN(width) output[row + at] = input[row + at] + bias[at];
}

// [matrices, rows, width] to [matrices, width]. A block has 32 columns of one matrix.
KERNEL sum_rows(float *sums, const float *input, double factor, size_t rows, size_t width) {
  __shared__ float parts[32][32];
  size_t matrix = blockIdx.x, column = blockIdx.y * 32 + threadIdx.x;
  float sum = 0;
  if (column < width) {
#pragma unroll 8
    for (size_t row = threadIdx.y; row < rows; row += blockDim.y)
      sum += input[(matrix * rows + row) * width + column];
  }
  parts[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y > 0 || column >= width) return;
  for (int part = 1; part < blockDim.y; part++) sum += parts[part][threadIdx.x];
  sums[matrix * width + column] = sum * (float)factor;
}

constexpr float ROOT_HALF = 0.70710678f, BELL_HEIGHT = 0.39894228f;

KERNEL gelu(float *__restrict__ output, const float *input, size_t width) {
  size_t row = blockIdx.x * width;
  EACH_COLUMN(width) {
    float x = input[row + at];
    output[row + at] = 0.5f * x * (1 + erff(x * ROOT_HALF));
  }
}

KERNEL gelu_backward(float *__restrict__ of_input, const float *input, const float *gradient,
                     size_t width) {
  size_t row = blockIdx.x * width;
  EACH_COLUMN(width) {
    float x = input[row + at];
    float slope = 0.5f * (1 + erff(x * ROOT_HALF)) + x * BELL_HEIGHT * expf(-0.5f * x * x);
    of_input[row + at] = gradient[row + at] * slope;
  }
}

// The softmax of `scores`, plus `mask` unless that is null. `shares` may be `scores`.
__device__ void softmax_row(float *shares, const float *scores, const float *mask, int width) {
  auto score = [&](int at) { return scores[at] + (mask ? mask[at] : 0); };
  float most = -INFINITY, sum = 0;
  EACH_COLUMN(width) most = fmaxf(most, score(at));
  most = over_block(most, [](float a, float b) { return fmaxf(a, b); });
  EACH_COLUMN(width) sum += shares[at] = expf(score(at) - most);
  sum = block_sum(sum);
  EACH_COLUMN(width) shares[at] /= sum;
}

KERNEL softmax(float *shares, const float *scores, size_t width) {
  size_t row = blockIdx.x * width;
  softmax_row(shares + row, scores + row, nullptr, width);
}

KERNEL softmax_backward(float *__restrict__ of_scores, const float *shares, const float *gradient,
                        size_t width) {
  size_t row = blockIdx.x * width;
  float mean = 0;
  EACH_COLUMN(width) mean += shares[row + at] * gradient[row + at];
  mean = block_sum(mean);
  EACH_COLUMN(width) of_scores[row + at] = shares[row + at] * (gradient[row + at] - mean);
}

// A row with the mean 0 and the variance 1.
struct Standard {
  const float *row;
  float mean = 0, scale = 0;

  __device__ Standard(const float *row, int width, float epsilon) : row(row) {
    EACH_COLUMN(width) mean += row[at];
    mean = block_sum(mean) / width;
    EACH_COLUMN(width) scale += (row[at] - mean) * (row[at] - mean);
    scale = rsqrtf(block_sum(scale) / width + epsilon);
  }

  __device__ float operator[](int at) const { return (row[at] - mean) * scale; }
};

KERNEL layer_norm(float *__restrict__ output, const float *input, const float *gain,
                  const float *bias, double epsilon, size_t width) {
  size_t row = blockIdx.x * width;
  Standard standard(input + row, width, epsilon);
  EACH_COLUMN(width) output[row + at] = standard[at] * gain[at] + bias[at];
}

// The rows of `of_gain` are still to be summed.
KERNEL layer_norm_backward(float *__restrict__ of_input, float *__restrict__ of_gain,
                           const float *input, const float *gain, const float *gradient,
                           double epsilon, size_t width) {
  size_t row = blockIdx.x * width;
  Standard standard(input + row, width, epsilon);
  float shift = 0, stretch = 0;
  EACH_COLUMN(width) {
    float slope = gradient[row + at] * gain[at];
    shift += slope;
    stretch += slope * standard[at];
  }
  shift = block_sum(shift) / width;
  stretch = block_sum(stretch) / width;
  EACH_COLUMN(width) {
    float slope = gradient[row + at];
    of_input[row + at] = standard.scale * (slope * gain[at] - shift - standard[at] * stretch);
    of_gain[row + at] = slope * standard[at];
  }
}
