/*
 * Sums of host memory, for two things that Java 25 cannot express: a vector loop that reads several native buffers at
 * once, and stores that pass the cache by. NativeSum calls them.
 */
#include <stdbool.h>
#include <stdint.h>

enum { VECTOR_BYTES = 32, LINE_BYTES = 64, AHEAD_BYTES = 2048 };

#ifdef __x86_64__
#include <emmintrin.h>
#define FOR_EACH_PROCESSOR __attribute__((target_clones("avx2", "default")))
/* An ordinary store first reads the line that it overwrites. */
#define STREAM(to, value)                                                                                              \
  _mm_stream_si128((__m128i *)(to), (__m128i){(value)[0], (value)[1]});                                                \
  _mm_stream_si128((__m128i *)(to) + 1, (__m128i){(value)[2], (value)[3]})
/* Without it, the store that announces the result could overtake the streamed ones. */
#define END_STREAM() _mm_sfence()
#else
/* Arm's server cores notice a stream by themselves. */
#define FOR_EACH_PROCESSOR
#define STREAM(to, value) *(words *)(to) = (value)
#define END_STREAM() (void)0
#endif

typedef long long words __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));

#define PLAIN(to, value) *(to) = (value)
#define STREAMED(to, value) STREAM(to, (words)(value))
#define EACH(k, count) _Pragma("GCC unroll 4") for (int k = 0; k < (count); k++)

/*
 * Moves `at` towards `end`, in steps of so many values of a type. The processor's own prefetcher stops at the end of
 * each page; ours stops at `end`, since another rank may be writing what lies beyond.
 */
#define STEPS(type, count, end, STORE)                                                                                 \
  for (; at + (int64_t)sizeof(type[count]) <= (end); at += sizeof(type[count])) {                                      \
    int64_t ahead = at + AHEAD_BYTES < (end) ? AHEAD_BYTES : 0;                                                        \
    type sum[count];                                                                                                   \
    EACH(k, count) { sum[k] = ((type *)(table[0] + from + at))[k]; }                                                   \
    EACH(k, count / 2) { __builtin_prefetch(table[0] + from + at + ahead + k * LINE_BYTES, 0, 2); }                    \
    for (int64_t i = 1; i < sources; i++) {                                                                            \
      EACH(k, count) { sum[k] += ((type *)(table[i] + from + at))[k]; }                                                \
      EACH(k, count / 2) { __builtin_prefetch(table[i] + from + at + ahead + k * LINE_BYTES, 0, 2); }                  \
    }                                                                                                                  \
    for (int64_t i = 0; i < targets; i++) {                                                                            \
      type *out = (type *)(table[sources + i] + to + at);                                                              \
      EACH(k, count) { STORE(out + k, sum[k]); }                                                                       \
    }                                                                                                                  \
  }

/*
 * Adds up the sources, in their order, and writes the sum to every target. The table holds the sources and then the
 * targets; `from` and `to` are added to them. A target may be a source. To stream, all targets must be aligned alike.
 * Some versions of Clang export no plain name for a cloned function, hence the second one.
 */
#define SUM(element)                                                                                                   \
  FOR_EACH_PROCESSOR static void sum_##element(char *const *table, int64_t sources, int64_t targets, int64_t bytes,    \
                                               int64_t from, int64_t to, bool streams) {                               \
    typedef element vector __attribute__((vector_size(VECTOR_BYTES), aligned(1), may_alias));                          \
    int64_t at = 0;                                                                                                    \
    if (streams && bytes >= LINE_BYTES) {                                                                              \
      int64_t first_line = -(uintptr_t)(table[sources] + to) % LINE_BYTES;                                             \
      STEPS(element, 1, first_line, PLAIN)                                                                             \
      STEPS(vector, 4, bytes, STREAMED)                                                                                \
      END_STREAM();                                                                                                    \
    }                                                                                                                  \
    STEPS(vector, 4, bytes, PLAIN)                                                                                     \
    STEPS(vector, 1, bytes, PLAIN)                                                                                     \
    STEPS(element, 1, bytes, PLAIN)                                                                                    \
  }                                                                                                                    \
  void collbench_sum_##element(char *const *table, int64_t sources, int64_t targets, int64_t bytes, int64_t from,      \
                               int64_t to, bool streams) {                                                             \
    sum_##element(table, sources, targets, bytes, from, to, streams);                                                  \
  }

SUM(uint8_t)
SUM(uint32_t)
SUM(uint64_t)
SUM(float)
SUM(double)
