// The direct algorithm, in which a GPU reads and writes the buffers of the others on its node.

namespace collbench {

INLINE u64 word(u64 address, u64 index) { return ((Global<u64>)address)[index]; }

// Each of the moves reduces its sources, in their order, and writes the result to all its targets, which are aligned
// alike. A row of the table holds a move's sources and then its targets. The blocks are dealt out among the moves.
//
// The shifts are added to the addresses. So are the two words at turns, under their masks: see meet.
KERNEL move(u64 fromShift, u64 toShift, u64 table, u64 moves, u64 sources, u64 targets, u64 bytes, u64 how, u64 divisor,
            u64 turns, u64 fromMask, u64 toMask) {
  u32 readers = (u32)sources;
  u64 row = table + 8 * (blockIdx.x % (u32)moves) * (sources + targets);
  fromShift += fromMask == 0 ? 0 : word(turns, 0);
  toShift += toMask == 0 ? 0 : word(turns, 1);
  u64 skew = (word(row, sources) + toShift) & 15;
  u64 first = (u64)(blockIdx.x / (u32)moves) * blockDim.x + threadIdx.x;
  u64 threads = (u64)(gridDim.x / (u32)moves) * blockDim.x;

  for (u64 at = 16 * first; at < skew + bytes; at += 16 * threads) {
    auto read = [=](u32 source) {
      if (source >= readers) {
        return Pack{0, 0};
      }
      u64 begin = word(row, source) + fromShift;
      return load(begin + at - skew, begin, begin + bytes);
    };
    // Four loads are under way at any time, since another GPU's memory takes microseconds to answer.
    Pack result = read(0);
    Pack next = read(1);
    Pack second = read(2);
    Pack third = read(3);
#pragma unroll 1
    for (u32 source = 1; source < readers; source++) {
      Pack fourth = read(source + 3);
      result = combine(arithmetic(how), result, next);
      next = second;
      second = third;
      third = fourth;
    }
    if (divisor > 1) {
      result = divide(arithmetic(how), result, (u32)divisor);
    }
#pragma unroll 1
    for (u32 target = 0; target < (u32)targets; target++) {
      u64 begin = word(row, sources + target) + toShift;
      store(begin + at - skew, begin, begin + bytes, result);
    }
  }
}

#ifdef __NVPTX__
INLINE void fence() { __nvvm_membar_sys(); }

INLINE u64 nanoseconds() {
  u64 now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}
#else
INLINE void fence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// No clock ticks faster than this reckons, so a deadline never passes early.
INLINE u64 nanoseconds() { return __builtin_readcyclecounter() / 5; }
#endif

// A barrier, for ranks that each have a GPU of their own. One block runs it, with a thread for each rank.
//
// A rank's flags hold, for each rank, the meetings that this one has announced. Its own state is the meetings that it
// has announced to each, at counts, and three words at turns: the offset of the stage's half that belongs to the last
// meeting, the offset for the next, and 1 more than a rank that did not come in time. All that is kept on the device,
// so that a graph can be replayed.
KERNEL meet(u64 flagsOfRank, u64 ranks, u64 rank, u64 counts, u64 turns, u64 halfBytes, u64 patienceNs) {
  auto state = (Global<volatile u64>)turns;
  for (u64 peer = threadIdx.x; peer < ranks && state[2] == 0; peer += blockDim.x) {
    u64 meeting = ++((Global<u64>)counts)[peer];
    if (peer == rank) {
      state[0] = (meeting - 1) % 2 * halfBytes;
      state[1] = meeting % 2 * halfBytes;
    }
    fence();
    ((Global<volatile u64>)word(flagsOfRank, peer))[rank] = meeting;
    auto announced = (Global<volatile u64>)word(flagsOfRank, rank) + peer;
    u64 startNs = nanoseconds();
    while (*announced < meeting) {
      if (nanoseconds() - startNs > patienceNs) {
        state[2] = peer + 1;
        break;
      }
    }
    fence();
  }
}

} // namespace collbench
