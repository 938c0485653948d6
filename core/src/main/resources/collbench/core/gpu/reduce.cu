// The local steps of a reduction. The operands may be aligned differently, and the result may be either of them.

namespace collbench {

KERNEL combineElements(u64 to, u64 left, u64 right, u64 bytes, u64 how) {
  FOR_EACH_PACK(aligned, to, to + bytes) {
    Pack a = load(left + (aligned - to), left, left + bytes);
    Pack b = load(right + (aligned - to), right, right + bytes);
    store(aligned, to, to + bytes, combine(arithmetic(how), a, b));
  }
}

KERNEL divideElements(u64 begin, u64 end, u64 divisor, u64 how) {
  FOR_EACH_PACK(aligned, begin, end) {
    store(aligned, begin, end, divide(arithmetic(how), load(aligned, begin, end), divisor));
  }
}

} // namespace collbench
