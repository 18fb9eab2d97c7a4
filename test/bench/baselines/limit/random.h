// Four xoshiro256++ generators side by side, and normals from them.
#pragma once
#include <immintrin.h>
#include <math.h>
#include <stdint.h>

typedef uint64_t u64x4 __attribute__((vector_size(32)));
typedef int32_t i32x8 __attribute__((vector_size(32)));
typedef uint32_t u32x8 __attribute__((vector_size(32)));
typedef struct {
  u64x4 a, b, c, d;
} Stream;

enum { NORMALS = 1024 };

static inline u64x4 rotate_left(u64x4 x, int by) { return x << by | x >> (64 - by); }

static inline u64x4 next_bits(Stream *s) {
  u64x4 bits = rotate_left(s->a + s->d, 23) + s->a, shifted = s->b << 17;
  s->c ^= s->a;
  s->d ^= s->b;
  s->b ^= s->c;
  s->a ^= s->d;
  s->c ^= shifted;
  s->d = rotate_left(s->d, 45);
  return bits;
}

static u64x4 splitmix(u64x4 index) {
  u64x4 z = (index + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return z ^ z >> 31;
}

static Stream stream_of(uint64_t replication) {
  u64x4 first = (u64x4){0, 4, 8, 12} + 16 * replication;
  return (Stream){splitmix(first), splitmix(first + 1), splitmix(first + 2), splitmix(first + 3)};
}

static void fill_bits(Stream *stream, uint32_t *out, int count) {
  Stream s = *stream;
  for (int i = 0; i < count; i += 8) _mm256_storeu_si256((void *)(out + i), (__m256i)next_bits(&s));
  *stream = s;
}

static inline void store_doubles(double *out, __m256 floats) {
  _mm256_storeu_pd(out, _mm256_cvtps_pd(_mm256_castps256_ps128(floats)));
  _mm256_storeu_pd(out + 4, _mm256_cvtps_pd(_mm256_extractf128_ps(floats, 1)));
}

// Box-Muller by polynomials in single precision, so |z| < 6.56. Two short passes let the iterations overlap.
static void fill_normals(Stream *stream, double out[NORMALS]) {
  enum { SQRT_HALF_BITS = 0x3f3504f3 };
  static __m256 squared_radii[NORMALS / 16];
  Stream s = *stream;
  for (int i = 0; i < NORMALS / 16; i++) {
    // -2 ln u, from u = 2^exponent * m and the series of ln m in (m - 1)/(m + 1).
    i32x8 bits = (i32x8)_mm256_cvtepi32_ps((__m256i)((u32x8)next_bits(&s) >> 1 | 1)) - SQRT_HALF_BITS;
    __m256 exponent = _mm256_cvtepi32_ps((__m256i)((bits >> 23) - 31));
    __m256 m = (__m256)((bits & 0x7fffff) + SQRT_HALF_BITS), x = (m - 1) / (m + 1), t = x * x;
    squared_radii[i] = ((((t * (-4.f / 9) - 4.f / 7) * t - 0.8f) * t - 4.f / 3) * t - 4) * x - 1.38629436f * exponent;
  }
  for (int i = 0; i < NORMALS / 16; i++, out += 16) {
    // An angle within 45 degrees of 0, which the two lowest bits reflect into any quarter.
    u32x8 bits = (u32x8)next_bits(&s);
    __m256 angle = _mm256_cvtepi32_ps((__m256i)bits) * (float)(M_PI * 0x1p-33), t = angle * angle;
    __m256 sine = ((t * -1.9515296e-4f + 8.3321609e-3f) * t - 1.6666655e-1f) * t * angle + angle;
    __m256 cosine = (((t * 2.4433157e-5f - 1.3887316e-3f) * t + 4.1666646e-2f) * t - 0.5f) * t + 1;
    __m256 radius = _mm256_sqrt_ps(squared_radii[i]), swap = (__m256)(bits << 30);
    cosine = (__m256)((u32x8)cosine ^ bits << 31);
    store_doubles(out, radius * _mm256_blendv_ps(sine, cosine, swap));
    store_doubles(out + 8, radius * _mm256_blendv_ps(cosine, sine, swap));
  }
  *stream = s;
}
