// The optimiser's two passes over a weight's numbers.

#define EACH_NUMBER(count) \
  _Pragma("unroll 4") for (size_t at = blockIdx.x * blockDim.x + threadIdx.x; at < count; \
                           at += gridDim.x * blockDim.x)

// Each block leaves its part of the sum in `sums`.
KERNEL sum_squares(float *sums, const float *numbers, size_t count) {
  float sum = 0;
  EACH_NUMBER(count) sum += numbers[at] * numbers[at];
  sum = block_sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

KERNEL adam(float *__restrict__ weights, float *__restrict__ means, float *__restrict__ squares,
            const float *gradient, size_t count, double first, double second, double to_mean,
            double to_square, double stride, double to_spread, double kept, double epsilon) {
  EACH_NUMBER(count) {
    float slope = gradient[at];
    float mean = means[at] = means[at] * (float)first + slope * (float)to_mean;
    float square = squares[at] = squares[at] * (float)second + slope * slope * (float)to_square;
    float spread = sqrtf(square) * (float)to_spread + (float)epsilon;
    weights[at] = weights[at] * (float)kept - (float)stride * mean / spread;
  }
}
