/* The timed loop as a C programmer would write it: the yardstick of the `overhead` command. */
#include <stdint.h>
#include <time.h>

/* Any MPI collective: a callee ignores the arguments that it does not declare. This needs no mpi.h. */
typedef int (*mpi_function)(int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t, int64_t,
                            int64_t, int64_t);

/* Twelve arguments, and for each of the first six a mask that is all ones if it is a buffer that rotates. */
struct arguments {
  int64_t value[12];
  int64_t rotates[6];
};

static inline int call(mpi_function function, const struct arguments *a, int64_t shift) {
#define ARG(i) (a->value[i] + (shift & a->rotates[i]))
  return function(ARG(0), ARG(1), ARG(2), ARG(3), ARG(4), ARG(5), a->value[6], a->value[7], a->value[8], a->value[9],
                  a->value[10], a->value[11]);
}

static int64_t now_ns(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

/* One batch: barrier, clock, operations back to back, clock. Returns nanoseconds, or -1 if a call failed. */
int64_t collbench_batch(mpi_function barrier, const struct arguments *barrier_arguments, mpi_function collective,
                        const struct arguments *arguments, int64_t operations, int64_t slots, int64_t stride_bytes) {
  int failed = call(barrier, barrier_arguments, 0);
  int64_t slot = 0;
  int64_t start_ns = now_ns();
  for (int64_t i = 0; i < operations; i++) {
    failed |= call(collective, arguments, slot * stride_bytes);
    slot = slot + 1 == slots ? 0 : slot + 1;
  }
  int64_t elapsed_ns = now_ns() - start_ns;
  return failed ? -1 : elapsed_ns;
}
