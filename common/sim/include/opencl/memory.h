// Vectors and halves in memory, copies by a whole work-group, and atomics.
#pragma once

#include "maths.h"
#include "work_items.h"

// clang-format off
BUILT_IN float __from_half(ushort bits) {
  const int power = bits >> 10 & 31;
  const int mantissa = bits & 1023;
  const float size = power == 31 ? (mantissa == 0 ? INFINITY : NAN)
                                 : ldexp((float)(power == 0 ? mantissa : 1024 + mantissa), (power == 0 ? 1 : power) - 25);
  return bits >> 15 ? -size : size;
}

// The value is scaled so that a half's last digit is worth 1. A carry out of the mantissa raises the exponent.
// Past the largest half, it stays finite only if rounding goes towards zero.
#define TO_HALF(mode, round) BUILT_IN ushort __to_half##mode(double a) {            \
    const ushort sign = as_long(a) < 0 ? 0x8000 : 0;                                \
    if (a - a != 0) return sign | (a != a ? 0x7E00 : 0x7C00);                       \
    const int power = ilogb(fmax(fabs(a), 0x1p-14));                                \
    const int bits = ((power + 14) << 10) + (int)fabs(round(ldexp(a, 10 - power))); \
    return sign | (bits < 0x7C00 ? bits : round(copysign(0.75, a)) == 0 ? 0x7BFF : 0x7C00); }
TO_HALF(, rint) TO_HALF(_rte, rint) TO_HALF(_rtz, trunc) TO_HALF(_rtp, ceil) TO_HALF(_rtn, floor)

// A vector needs only its components' alignment, so it moves one component at a time, as on NVIDIA's GPUs.
#define VLOAD(n, T, space) \
  BUILT_IN T##n vload##n(size_t at, const space T* p) EACH(n, T, p[at * n + i])
#define VSTORE(n, T, space) \
  BUILT_IN void vstore##n(T##n a, size_t at, space T* p) { for (int i = 0; i < n; ++i) p[at * n + i] = AT(a); }
#define VECTORS_IN(T, space) WIDTHS(VLOAD, T, space) WIDTHS(VSTORE, T, space)
#define VECTORS(T, S, U) \
  VECTORS_IN(T, global) VECTORS_IN(T, local) VECTORS_IN(T, private) WIDTHS(VLOAD, T, constant)
ALL_TYPES(VECTORS)

#define LOAD_HALVES(n, space)                                                                               \
  BUILT_IN float##n vload_half##n(size_t at, const space half* p) EACH(n, float, vload_half(at * n + i, p)) \
  BUILT_IN float##n vloada_half##n(size_t at, const space half* p) { return vload_half##n(0, p + at * (n + n % 2)); }
#define LOAD_HALF(space)                                                                                          \
  BUILT_IN float vload_half(size_t at, const space half* p) { return __from_half(((const space ushort*)p)[at]); } \
  WIDTHS(LOAD_HALVES, space)
#define STORE_HALVES(n, T, mode, space)                                    \
  BUILT_IN void vstore_half##n##mode(T##n a, size_t at, space half* p) {   \
    for (int i = 0; i < n; ++i) vstore_half##mode(AT(a), at * n + i, p); } \
  BUILT_IN void vstorea_half##n##mode(T##n a, size_t at, space half* p) { vstore_half##n##mode(a, 0, p + at * (n + n % 2)); }
#define STORE_HALF(T, mode, space)                                                                                \
  BUILT_IN void vstore_half##mode(T a, size_t at, space half* p) { ((space ushort*)p)[at] = __to_half##mode(a); } \
  WIDTHS(STORE_HALVES, T, mode, space)
#define STORES_OF(T, space) STORE_HALF(T, , space) \
  STORE_HALF(T, _rte, space) STORE_HALF(T, _rtz, space) STORE_HALF(T, _rtp, space) STORE_HALF(T, _rtn, space)
#define HALVES_IN(space) LOAD_HALF(space) STORES_OF(float, space) STORES_OF(double, space)
HALVES_IN(global) HALVES_IN(local) HALVES_IN(private) LOAD_HALF(constant)

// The work-items share out a copy at once, and waiting for it is a barrier. They take turns by the local
// address, so that many short copies do not all fall to the first few.
#define GROUP_COPY(T, To, From, to_stride, from_stride, tile)                                             \
  BUILT_IN event_t async_work_group_strided_copy(To T* to, const From T* from, size_t n, size_t stride,   \
                                                 event_t event) {                                         \
    const size_t plane = get_local_size(0) * get_local_size(1);                                           \
    const size_t items = plane * get_local_size(2);                                                       \
    const size_t own = get_local_id(2) * plane + get_local_id(1) * get_local_size(0) + get_local_id(0);   \
    size_t i = (own + items - (size_t)tile / sizeof(T) % items) % items;                                  \
    for (; i < n; i += items) to[i * to_stride] = from[i * from_stride];                                  \
    return event; }                                                                                       \
  BUILT_IN event_t async_work_group_copy(To T* to, const From T* from, size_t n, event_t event) {         \
    return async_work_group_strided_copy(to, from, n, 1, event); }
#define GROUP_COPIES(T, S, U) \
  GROUP_COPY(T, local, global, 1, stride, to) GROUP_COPY(T, global, local, stride, 1, from)
ALL_TYPES(GROUP_COPIES)
BUILT_IN void wait_group_events(int n, event_t* events) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
BUILT_IN void prefetch(const global void* p, size_t n) {}

#define ATOMIC(T, space, f, update)                                        \
  BUILT_IN T atomic_##f(volatile space T* p, T a) { return update(p, a); } \
  BUILT_IN T atom_##f(volatile space T* p, T a) { return update(p, a); }
#define ATOMICS(T, space, u)                                                                        \
  ATOMIC(T, space, add, __sync_fetch_and_add) ATOMIC(T, space, sub, __sync_fetch_and_sub)           \
  ATOMIC(T, space, min, __sync_fetch_and_##u##min) ATOMIC(T, space, max, __sync_fetch_and_##u##max) \
  ATOMIC(T, space, and, __sync_fetch_and_and) ATOMIC(T, space, or, __sync_fetch_and_or)             \
  ATOMIC(T, space, xor, __sync_fetch_and_xor) ATOMIC(T, space, xchg, __sync_swap)                   \
  BUILT_IN T atomic_inc(volatile space T* p) { return atomic_add(p, (T)1); }                        \
  BUILT_IN T atomic_dec(volatile space T* p) { return atomic_sub(p, (T)1); }                        \
  BUILT_IN T atomic_cmpxchg(volatile space T* p, T old, T a) { return __sync_val_compare_and_swap(p, old, a); }
#define ATOMICS_IN(space) ATOMICS(int, space, ) ATOMICS(uint, space, u) \
  BUILT_IN float atomic_xchg(volatile space float* p, float a) {        \
    return as_float(atomic_xchg((volatile space int*)p, as_int(a))); }
ATOMICS_IN(global) ATOMICS_IN(local)
    // clang-format on
