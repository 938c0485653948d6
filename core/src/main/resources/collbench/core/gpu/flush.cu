// Empties the instruction cache of each compute unit that it runs on, so that the next kernel must fetch its code
// again. Only AMD's GPUs have an instruction for that.

namespace collbench {

KERNEL flushInstructionCache() {
#ifdef __AMDGCN__
  // The wavefront has fetched ahead, and must run through those instructions before it ends.
  asm volatile("s_icache_inv\n.rept 16\ns_nop 0\n.endr");
#endif
}

} // namespace collbench
