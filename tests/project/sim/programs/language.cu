// C++ in device code: each function runs on the device and on the host, and the results must agree.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

#include "check.h"

#define HD __host__ __device__
using i64 = long long;

struct Record {
  char tag;
  short pair[2];
  double scale;
  HD Record operator+(Record o) const { return {char(tag + o.tag), {o.pair[1], pair[0]}, scale * o.scale}; }
};

struct Shape {
  HD virtual int area() const = 0;
  HD virtual ~Shape() {}
};
struct Square : Shape {
  int side;
  HD explicit Square(int s) : side(s) {}
  HD int area() const override { return side * side; }
};
struct Triangle : Shape {
  int base, height;
  HD Triangle(int b, int h) : base(b), height(h) {}
  HD int area() const override { return base * height / 2; }
};

HD int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
HD int twice(int v) {
  return 2 * v;
}
HD int negated(int v) {
  return -v;
}

template <class... Ts>
HD i64 narrowed(i64 v) {
  return (0LL + ... + (static_cast<Ts>(v) / 7 + (static_cast<Ts>(v) >> 3) % 11));
}

template <class F>
__global__ void tabulate(i64* out, int n, F f) {
  if (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n) out[i] = f(i);
}

template <class F>
void test(const char* name, F f) {
  constexpr int n = 77;
  std::array<i64, n> got, want;
  i64* out;
  CUDA_OK(cudaMalloc(&out, sizeof got));
  tabulate<<<2, 50>>>(out, n, f);
  CUDA_OK(cudaMemcpy(got.data(), out, sizeof got, cudaMemcpyDeviceToHost));
  CUDA_OK(cudaFree(out));
  for (int i = 0; i < n; ++i) want[i] = f(i);
  EXPECT_SAME(name, got, want, n);
}

int main() {
  Record r{3, {-5, 9}, 1.5};
  test("struct by value", [r] HD(int i) {
    auto [tag, pair, scale] = r + Record{char(i), {1, short(-i)}, i * 2.0};
    return i64(tag + 100 * pair[0] + pair[1] + scale);
  });
  test("nested lambda", [] HD(int i) {
    int total = 0;
    auto add = [&](int v) { total += v * i; };
    for (int k = 0; k < i % 5; ++k) add(k);
    return total;
  });
  test("recursion", [] HD(int i) { return fibonacci(i % 9); });
  test("function pointers", [] HD(int i) {
    int (*table[])(int) = {twice, negated, fibonacci};
    return table[i % 3](i % 7);
  });
  test("virtual calls", [] HD(int i) {
    Square s(i);
    Triangle t(i, 5);
    const Shape* shapes[] = {&s, &t};
    return shapes[i & 1]->area();
  });
  test("new and delete", [] HD(int i) {
    Shape* s = i % 3 ? static_cast<Shape*>(new Square(i)) : new Triangle(i, 3);
    int area = s->area();
    delete s;
    return area;
  });
  test("switch", [] HD(int i) {
    switch (i % 6) {
      case 0:
        return 11;
      case 1:
        i *= 3;
        [[fallthrough]];
      case 2:
        i += 4;
        break;
      case 5:
        return -i;
      default:
        i ^= 21;
    }
    return i;
  });
  test("integer widths", [] HD(int i) {
    return narrowed<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t>(i *
                                                                                    0x9e3779b97f4a7c15ull);
  });
  test("std::array and std::min", [] HD(int i) {
    std::array<int, 5> a{4, i, 30, -i, 17};
    a[i % 5] += 2;
    int sum = 0;
    for (int v : a) sum += std::max(std::min(v, 20), -9);
    return sum;
  });
  test("memcpy and memset", [] HD(int i) {
    float f = i * 0.25f;
    unsigned char bytes[8];
    memset(bytes, i, sizeof bytes);
    memcpy(bytes + i % 4, &f, sizeof f);
    i64 bits;
    std::memcpy(&bits, bytes, sizeof bits);
    return bits;
  });
  return failures != 0;
}
