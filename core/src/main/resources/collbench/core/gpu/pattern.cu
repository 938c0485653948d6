// Fills memory with a repeating pattern, and compares memory with one. Both work on bytes, and know no types.

namespace collbench {

// Walks through a table as FOR_EACH_PACK walks through memory. The table's first 16 bytes are repeated behind it.
struct Cursor {
  u64 table;
  u32 periodBytes;
  u32 at;
  u32 step;

  __device__ Cursor(u64 begin, u64 table, u64 periodBytes, u64 phaseBytes)
      : table(table), periodBytes(periodBytes),
        at((u32)(phaseBytes + 16 * periodBytes - (begin & 15) + 16 * threadIndex()) % (u32)periodBytes),
        step((u32)(16 * threadCount()) % (u32)periodBytes) {}

  __device__ Pack next() {
    Pack value = load(table + at, table, table + periodBytes + 16);
    at += step - (at + step >= periodBytes ? periodBytes : 0);
    return value;
  }
};

KERNEL fillPattern(u64 begin, u64 end, u64 table, u64 periodBytes, u64 phaseBytes) {
  Cursor pattern(begin, table, periodBytes, phaseBytes);
  FOR_EACH_PACK(aligned, begin, end) { store(aligned, begin, end, pattern.next()); }
}

// The report starts as two zeros. It ends as the number of wrong elements, and the complement of the first one's
// address.
KERNEL comparePattern(u64 begin, u64 end, u64 table, u64 periodBytes, u64 phaseBytes, u64 width, u64 report) {
  Cursor pattern(begin, table, periodBytes, phaseBytes);
  u64 wrong = 0;
  u64 first = 0;
  FOR_EACH_PACK(aligned, begin, end) {
    Pack difference = load(aligned, begin, end) ^ pattern.next();
    if ((difference[0] | difference[1]) == 0) {
      continue;
    }
#pragma unroll 1
    for (u32 i = 0; i < 16; i += width) {
      u64 element = (i < 8 ? difference[0] : difference[1]) >> 8 * (i & 7) << (64 - 8 * width);
      if (element != 0 && aligned + i >= begin && aligned + i < end && wrong++ == 0) {
        first = aligned + i;
      }
    }
  }
  if (wrong != 0) {
    __atomic_fetch_add((u64 *)report, wrong, __ATOMIC_RELAXED);
    __atomic_fetch_max((u64 *)report + 1, ~first, __ATOMIC_RELAXED);
  }
}

} // namespace collbench
