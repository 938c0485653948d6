/*
 * Shows which rules Open MPI follows. On communicators of 3, 4 and 5 ranks it calls each collective at sizes of its
 * own, and prints every call that fails or, with a non-commutative operation, gives a wrong result. TunedRulesIT has
 * the sizes.
 */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>

enum { ALLGATHER, ALLREDUCE, ALLTOALL, BCAST, REDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK, COLLECTIVES };
enum { STEPS = 30, STEP_ELEMENTS = 60, MOST_RANKS = 5 };
#define TYPE MPI_UINT64_T

static uint64_t in[COLLECTIVES * STEPS * STEP_ELEMENTS], out[COLLECTIVES * STEPS * STEP_ELEMENTS];

/* Writes the hexadecimal digits of one operand before those of the other. */
static uint64_t joined(uint64_t left, uint64_t right) {
  for (uint64_t rest = right; rest != 0; rest >>= 4) {
    left <<= 4;
  }
  return left | right;
}

static void join(void *left, void *right, int *count, MPI_Datatype *type) {
  (void)type;
  for (int i = 0; i < *count; i++) {
    ((uint64_t *)right)[i] = joined(((uint64_t *)left)[i], ((uint64_t *)right)[i]);
  }
}

static int call(int collective, int count, int ranks, MPI_Op op, MPI_Comm comm) {
  int block = count / ranks, blocks[MOST_RANKS] = {block, block, block, block, block};
  switch (collective) {
  case ALLGATHER:
    return MPI_Allgather(in, block, TYPE, out, block, TYPE, comm);
  case ALLREDUCE:
    return MPI_Allreduce(in, out, count, TYPE, op, comm);
  case ALLTOALL:
    return MPI_Alltoall(in, block, TYPE, out, block, TYPE, comm);
  case BCAST:
    return MPI_Bcast(out, count, TYPE, 0, comm);
  case REDUCE:
    return MPI_Reduce(in, out, count, TYPE, op, 0, comm);
  case REDUCE_SCATTER:
    return MPI_Reduce_scatter(in, out, blocks, TYPE, op, comm);
  default:
    return MPI_Reduce_scatter_block(in, out, block, TYPE, op, comm);
  }
}

static void probe(MPI_Comm comm, int rank, int ranks, MPI_Op op) {
  uint64_t expected = 0x12345 >> 4 * (MOST_RANKS - ranks);
  for (int step = 1; step < COLLECTIVES * STEPS; step++) {
    int collective = step / STEPS, count = step * STEP_ELEMENTS, wrong = 0;
    int failed = call(collective, count, ranks, op, comm) != MPI_SUCCESS;
    int results = collective > REDUCE                                              ? count / ranks
                  : collective == ALLREDUCE || (collective == REDUCE && rank == 0) ? count
                                                                                   : 0;
    for (int i = 0; i < results; i++) {
      wrong |= out[i] != expected;
      out[i] = 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_LOR, comm);
    if (rank == 0 && (failed || wrong)) {
      printf("%s on %d ranks at %d bytes\n", failed ? "failed" : "wrong", ranks, count * 8);
    }
  }
}

int main(int argc, char **argv) {
  int rank;
  MPI_Op op;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Op_create(join, 0, &op);
  for (size_t i = 0; i < sizeof in / sizeof *in; i++) {
    in[i] = rank + 1;
  }
  for (int ranks = 3; ranks <= MOST_RANKS; ranks++) {
    MPI_Comm comm;
    MPI_Comm_split(MPI_COMM_WORLD, rank < ranks, rank, &comm);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    if (rank < ranks) {
      probe(comm, rank, ranks, op);
    }
  }
  return MPI_Finalize();
}
