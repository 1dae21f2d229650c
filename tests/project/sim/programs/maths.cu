// Maths functions in float and double, intrinsics and conversions, each against a host expression.
#include <bit>
#include <cstdint>

#include "check.h"

constexpr int kSamples = 45;

// Multiples of 1/8 in [-2.75, 2.75], which include zero and ties for rounding.
__host__ __device__ double sample(int i) {
  return (i - 22) / 8.0;
}

template <class T, class F>
__global__ void evaluate(double* out, F f) {
  out[threadIdx.x] = f(T(sample(threadIdx.x)), int(threadIdx.x));
}

template <class T, class F, class G>
void compare(const char* name, double tolerance, F device, G host) {
  double got[kSamples], want[kSamples], *out;
  CUDA_OK(cudaMalloc(&out, sizeof got));
  evaluate<T><<<1, kSamples>>>(out, device);
  CUDA_OK(cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost));
  CUDA_OK(cudaFree(out));
  for (int i = 0; i < kSamples; i++) want[i] = host(sample(i), i);
  EXPECT_NEAR(name, got, want, kSamples, tolerance);
}

#define COMPARE(T, tolerance, device, host)                                    \
  compare<T>(                                                                  \
      #T " " #device, tolerance, [] __device__(T x, int i) { return device; }, \
      [](double x, int i) { return host; })
#define FLOAT(device, host) COMPARE(float, 2e-5, device, host)
#define DOUBLE(device, host) COMPARE(double, 1e-13, device, host)
#define EXACT(device, host) COMPARE(float, 0, device, host)
#define BOTH(expression)         \
  FLOAT(expression, expression); \
  DOUBLE(expression, expression)

__device__ float sineMinusCosine(float x) {
  float s, c;
  sincosf(x, &s, &c);
  return s - c;
}

int main() {
  BOTH(sin(x) + 2 * cos(x) + tan(x / 4));
  BOTH(exp(x) + log(x + 3) + sqrt(x + 3));
  BOTH(pow(x + 3, x) + atan2(x, x + 1) + fabs(x));
  BOTH(erf(x) + cbrt(x) + log1p(x + 2.875f) + expm1(x));
  BOTH(floor(x) + 3 * ceil(x) + 9 * round(x) + 27 * trunc(x));
  BOTH(std::exp(x) + std::tanh(x) + std::abs(x) + std::pow(x, 2));
  BOTH(std::sqrt(x + 3) + std::log2(x + 3) + std::fmod(x, x + 4) + std::hypot(x, x));
  BOTH(std::isnan(sqrt(x)) + 2 * std::isinf(1 / x) + 4 * std::signbit(x));
  FLOAT(sinf(x) + expf(x) + logf(x + 3) + powf(x + 3, 1.5f), sin(x) + exp(x) + log(x + 3) + pow(x + 3, 1.5));
  FLOAT(tanhf(x) + asinf(x / 3) + exp2f(x) + log10f(x + 3), tanh(x) + asin(x / 3) + exp2(x) + log10(x + 3));
  FLOAT(fminf(x, 1) + fmaxf(x, 0) + copysignf(2, x), fmin(x, 1) + fmax(x, 0) + copysign(2, x));
  FLOAT(rsqrtf(x + 3) + sinpif(x), 1 / sqrt(x + 3) + sin(M_PI * x));
  FLOAT(sineMinusCosine(x), sin(x) - cos(x));
  DOUBLE(rsqrt(x + 3) + lgamma(x + 3) + erfc(x), 1 / sqrt(x + 3) + lgamma(x + 3) + erfc(x));

  FLOAT(__expf(x) + __logf(x + 3) + __sinf(x) + __cosf(x), exp(x) + log(x + 3) + sin(x) + cos(x));
  FLOAT(__fdividef(x, 3) + __powf(x + 3, 2) + __saturatef(x), x / 3 + pow(x + 3, 2) + fmin(fmax(x, 0), 1));
  FLOAT(__fmaf_rn(x, x, __frcp_rn(x + 3)) + __fsqrt_rn(i), x * x + 1 / (x + 3) + sqrt(i));
  EXACT(__popc(i * 77) + 100 * __clz(i), std::popcount(i * 77u) + 100 * std::countl_zero(unsigned(i)));
  EXACT(__brev(__brev(i) >> 1) + __mul24(i, -9), 2u * i - 9 * i);
  EXACT(__umulhi(i * 90000001u, 0xdeadbeef), uint64_t(i * 90000001u) * 0xdeadbeef >> 32);
  EXACT(__byte_perm(i, 0xab00, 0x1051), 0xab00 | i << 16);

  EXACT(__float2int_rn(x) + 10 * __float2int_rd(x), nearbyint(x) + 10 * floor(x));
  EXACT(__float2int_ru(x) + 10 * __float2int_rz(x), ceil(x) + 10 * trunc(x));
  EXACT(__float2uint_rz(x), x < 0 ? 0 : trunc(x));
  EXACT(__float_as_int(x), std::bit_cast<int>(float(x)));
  EXACT(__int2float_rn(16777216 + i), float(16777216 + i));
  EXACT(lrintf(x) + 10 * llroundf(x) + 100 * int(x), lrint(x) + 10 * llround(x) + 100 * int(x));
  DOUBLE(__double2float_rn(x / 3), float(x / 3));
  return failures != 0;
}
