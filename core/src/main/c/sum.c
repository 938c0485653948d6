/*
 * Sums of host memory, for what Java 25 cannot express: a vector loop that reads several native buffers at once, one
 * over floats narrower than half, and stores that pass the cache by. NativeSum calls them.
 */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { VECTOR_BYTES = 32, LINE_BYTES = 64, AHEAD_BYTES = 2048 };

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
/* An ordinary store first reads the line that it overwrites. */
#define STREAM(to, value)                                                                                              \
  _mm_stream_si128((__m128i *)(to), (__m128i){(value)[0], (value)[1]});                                                \
  _mm_stream_si128((__m128i *)(to) + 1, (__m128i){(value)[2], (value)[3]})
/* Without it, the store that announces the result could overtake the streamed ones. */
#define END_STREAM() _mm_sfence()
#define PREFETCH_TO_WRITE(at) __asm__("prefetchw %0" : : "m"(*(const char *)(at)))
#else
/* Arm's server cores notice a stream by themselves. */
#define FOR_EACH_PROCESSOR
#define STREAM(to, value) *(words *)(to) = (value)
#define END_STREAM() (void)0
#define PREFETCH_TO_WRITE(at) __builtin_prefetch(at, 1)
#endif

typedef long long words __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

#define PLAIN(to, value) *(to) = (value)
#define STREAMED(to, value) STREAM(to, (words)(value))
#define EACH(k, count) _Pragma("GCC unroll 4") for (int k = 0; k < (count); k++)

#define PREFETCH(source, lines)                                                                                        \
  if (claims) {                                                                                                        \
    EACH(k, lines) { PREFETCH_TO_WRITE(source + from + at + ahead + k * LINE_BYTES); }                                 \
  } else {                                                                                                             \
    EACH(k, lines) { __builtin_prefetch(source + from + at + ahead + k * LINE_BYTES, 0, 2); }                          \
  }

#define STORE_ALL(type, count, first, end, STORE)                                                                      \
  for (int64_t i = (first); i < (end); i++) {                                                                          \
    type *out = (type *)(table[sources + i] + to + at);                                                                \
    EACH(k, count) { STORE(out + k, sum[k]); }                                                                         \
  }

/*
 * Moves `at` towards `end`, in steps of so many values of a type. The processor's own prefetcher stops at the end of
 * each page; ours stops at `end`, since another rank may be writing what lies beyond.
 */
#define STEPS(type, count, end, ADD, STORE_STREAMED)                                                                   \
  for (; at + (int64_t)sizeof(type[count]) <= (end); at += sizeof(type[count])) {                                      \
    int64_t ahead = at + reach < (end) ? reach : 0;                                                                    \
    type sum[count];                                                                                                   \
    EACH(k, count) { sum[k] = ((type *)(table[0] + from + at))[k]; }                                                   \
    PREFETCH(table[0], count / 2)                                                                                      \
    for (int64_t i = 1; i < sources; i++) {                                                                            \
      EACH(k, count) { sum[k] = ADD(sum[k], ((type *)(table[i] + from + at))[k]); }                                    \
      PREFETCH(table[i], count / 2)                                                                                    \
    }                                                                                                                  \
    STORE_ALL(type, count, 0, targets - streamed, PLAIN)                                                               \
    STORE_ALL(type, count, targets - streamed, targets, STORE_STREAMED)                                                \
  }

/* The sum of one claimed source. The general loop is short of registers, and keeps fewer lines on their way. */
FOR_EACH_PROCESSOR static void copy_claiming(char *to, const char *from, int64_t bytes, bool streams) {
  enum { REACH = AHEAD_BYTES / 2 };
  for (int64_t ahead = 0; ahead < REACH && ahead < bytes; ahead += LINE_BYTES) {
    PREFETCH_TO_WRITE(from + ahead);
  }
  int64_t at = streams && bytes >= LINE_BYTES ? -(uintptr_t)to % LINE_BYTES : 0;
  memmove(to, from, at);
  for (; at + LINE_BYTES <= bytes; at += LINE_BYTES) {
    if (at + REACH < bytes) {
      PREFETCH_TO_WRITE(from + at + REACH);
    }
    words low = ((const words *)(from + at))[0], high = ((const words *)(from + at))[1];
    if (streams) {
      STREAM(to + at, low);
      STREAM(to + at + VECTOR_BYTES, high);
    } else {
      PLAIN((words *)(to + at), low);
      PLAIN((words *)(to + at + VECTOR_BYTES), high);
    }
  }
  if (streams) {
    END_STREAM();
  }
  memmove(to + at, from + at, bytes - at);
}

/* A core has room for few claims at once, so the sources share it. */
static inline int64_t reach_of_claims(int64_t sources) {
  return sources <= 2 ? AHEAD_BYTES / 2 : sources <= 4 ? AHEAD_BYTES / 4 : AHEAD_BYTES / 8;
}

/*
 * Adds up the sources, in their order, and writes the sum to every target. The table holds the sources and then the
 * targets; `from` and `to` are added to them. A target may be a source. The last so many targets are `streamed`, and
 * must be aligned alike. A caller that is about to write the sources `claims` them, so that each line changes hands
 * only once. If it asks `early`, the first lines of all sources are fetched before any is read. Some versions of Clang
 * export no plain name for a cloned function, hence the second one.
 */
#define SUM(name, element, PROCESSORS, ADD, ADD_ONE)                                                                   \
  PROCESSORS static void sum_##name(char *const *table, int64_t sources, int64_t targets, int64_t bytes, int64_t from, \
                                    int64_t to, int64_t streamed, bool claims, bool early) {                           \
    typedef element vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));                          \
    int64_t at = 0, reach = claims ? reach_of_claims(sources) : AHEAD_BYTES;                                           \
    for (int64_t ahead = 0; early && ahead < reach && ahead < bytes; ahead += LINE_BYTES) {                            \
      for (int64_t i = 0; i < sources; i++) {                                                                          \
        PREFETCH(table[i], 1)                                                                                          \
      }                                                                                                                \
    }                                                                                                                  \
    if (streamed > 0 && bytes >= LINE_BYTES) {                                                                         \
      int64_t first_line = -(uintptr_t)(table[sources + targets - 1] + to) % LINE_BYTES;                               \
      STEPS(element, 1, first_line, ADD_ONE, PLAIN)                                                                    \
      STEPS(vector, 4, bytes, ADD, STREAMED)                                                                           \
      END_STREAM();                                                                                                    \
    }                                                                                                                  \
    STEPS(vector, 4, bytes, ADD, PLAIN)                                                                                \
    STEPS(vector, 1, bytes, ADD, PLAIN)                                                                                \
    STEPS(element, 1, bytes, ADD_ONE, PLAIN)                                                                           \
  }                                                                                                                    \
  void collbench_sum_##name(char *const *table, int64_t sources, int64_t targets, int64_t bytes, int64_t from,         \
                            int64_t to, int64_t streamed, bool claims, bool early) {                                   \
    if (claims && sources == 1 && targets == 1) {                                                                      \
      copy_claiming(table[1] + to, table[0] + from, bytes, streamed > 0);                                              \
    } else {                                                                                                           \
      sum_##name(table, sources, targets, bytes, from, to, streamed, claims, early);                                   \
    }                                                                                                                  \
  }

#define PLUS(a, b) ((a) + (b))
#define SUM_OF(element) SUM(element, element, FOR_EACH_PROCESSOR, PLUS, PLUS)

SUM_OF(uint8_t)
SUM_OF(uint32_t)
SUM_OF(uint64_t)
SUM_OF(float)
SUM_OF(double)

/* The narrow floats are rounded after each addition, to nearest and ties to even, as on a GPU. */

#define IN_FIRST_LANE(ADD, a, b) (ADD(((vector){a}), ((vector){b})))[0]

typedef uint32_t pairs __attribute__((vector_size(VECTOR_BYTES)));
typedef float floats __attribute__((vector_size(VECTOR_BYTES)));

/* A bfloat16 is the upper half of a float. A NaN made from them has no low bits, so nothing carries into its sign. */
#define ADD_UPPER(a, b)                                                                                                \
  ({                                                                                                                   \
    pairs exact = (pairs)((floats)(a) + (floats)(b));                                                                  \
    exact + 0x7FFF + ((exact >> 16) & 1);                                                                              \
  })
#define ADD_BFLOATS(a, b)                                                                                              \
  (vector)(ADD_UPPER((pairs)(a) << 16, (pairs)(b) << 16) >> 16 |                                                       \
           (ADD_UPPER(0xFFFF0000 & (pairs)(a), 0xFFFF0000 & (pairs)(b)) & 0xFFFF0000))
#define ADD_BFLOAT(a, b) IN_FIRST_LANE(ADD_BFLOATS, a, b)

SUM(bfloat16, uint16_t, FOR_EACH_PROCESSOR, ADD_BFLOATS, ADD_BFLOAT)

/* fp8 goes by way of half, which holds every value and has enough bits that rounding twice does no harm. */
#ifdef __x86_64__
#define WITH_HALF __attribute__((target("avx2,f16c")))

typedef uint16_t halves __attribute__((vector_size(VECTOR_BYTES)));
typedef uint8_t fp8s __attribute__((vector_size(VECTOR_BYTES)));

WITH_HALF static inline __m128i add_eight(__m128i a, __m128i b) {
  return _mm256_cvtps_ph(_mm256_cvtph_ps(a) + _mm256_cvtph_ps(b), _MM_FROUND_TO_NEAREST_INT);
}

WITH_HALF static inline halves add_halves(halves a, halves b) {
  __m256i x = (__m256i)a, y = (__m256i)b;
  return (halves)_mm256_set_m128i(add_eight(_mm256_extracti128_si256(x, 1), _mm256_extracti128_si256(y, 1)),
                                  add_eight(_mm256_castsi256_si128(x), _mm256_castsi256_si128(y)));
}

/* Adds so much that dropping the lowest bits afterwards rounds to even. */
WITH_HALF static inline halves round_off(halves value, int bits) {
  return value + (uint16_t)((1 << (bits - 1)) - 1) + ((value >> bits) & 1);
}

/* Takes the second where the chooser's highest bit is set. */
WITH_HALF static inline fp8s choose(fp8s first, fp8s second, fp8s chooser) {
  return (fp8s)_mm256_blendv_epi8((__m256i)first, (__m256i)second, (__m256i)chooser);
}

/* The lower byte of each half of the first, and the upper one of the second. */
WITH_HALF static inline fp8s interleave(halves even, halves odd) {
  return choose((fp8s)even, (fp8s)odd, (fp8s)_mm256_set1_epi16((short)0xFF00));
}

/* A sum that overflows stops at the largest finite value. */
WITH_HALF static inline fp8s finish(fp8s magnitude, char largest, fp8s sign, fp8s is_nan) {
  fp8s finite = (fp8s)_mm256_min_epu8((__m256i)magnitude, _mm256_set1_epi8(largest)) | (sign & 0x80);
  return choose(finite, (fp8s)_mm256_set1_epi8(0x7F), is_nan);
}

/* An e5m2 is the upper byte of a half. Above infinity, 0x7C, lie the NaNs. */
WITH_HALF static inline fp8s add_e5m2(fp8s a, fp8s b) {
  halves x = (halves)a, y = (halves)b;
  halves even = round_off(add_halves(x << 8, y << 8), 8), odd = round_off(add_halves(x & 0xFF00, y & 0xFF00), 8);
  fp8s sum = interleave(even >> 8, odd);
  return finish(sum & 0x7F, 0x7B, sum, (sum & 0x7F) + 3);
}

/* With a zero in front of its exponent, an e4m3 is a half of a 256th of its value. The factors shift one of two bytes.
 */
WITH_HALF static inline halves widen_e4m3(fp8s value, uint16_t factors) {
  return (halves)_mm256_maddubs_epi16(_mm256_set1_epi16(factors), (__m256i)value) & 0xBF80;
}

/* Its only NaNs are 0x7F and 0xFF. */
WITH_HALF static inline fp8s add_e4m3(fp8s a, fp8s b) {
  halves even = round_off(add_halves(widen_e4m3(a, 0x0080), widen_e4m3(b, 0x0080)), 7);
  halves odd = round_off(add_halves(widen_e4m3(a, 0x8000), widen_e4m3(b, 0x8000)), 7);
  fp8s is_nan = (fp8s)_mm256_max_epu8((__m256i)(a & 0x7F), (__m256i)(b & 0x7F)) + 1;
  return finish(interleave(even >> 7, odd + odd), 0x7E, interleave(even >> 8, odd), is_nan);
}

#define ADD_E5M2(a, b) IN_FIRST_LANE(add_e5m2, a, b)
#define ADD_E4M3(a, b) IN_FIRST_LANE(add_e4m3, a, b)

SUM(f8e5m2, uint8_t, WITH_HALF, add_e5m2, ADD_E5M2)
SUM(f8e4m3, uint8_t, WITH_HALF, add_e4m3, ADD_E4M3)

int collbench_can_sum_fp8(void) {
  unsigned eax, ebx, ecx, edx;
  return __builtin_cpu_supports("avx2") && __get_cpuid(1, &eax, &ebx, &ecx, &edx) && (ecx & bit_F16C);
}
#else
int collbench_can_sum_fp8(void) { return 0; }
#endif
