// Every kernel file is compiled with this one in front of it: for CUDA ahead of time (scripts/generate-ptx), and for
// HIP when it is first used. Neither has a header to include.
//
// Data moves in packs of 16 bytes, at any alignment. No lane talks to another, so nothing depends on whether a warp or
// wavefront has 32 lanes or 64.

#define KERNEL extern "C" __global__ __launch_bounds__(256) void
#define INLINE static __device__ inline __attribute__((always_inline))

namespace collbench {

typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned int u32;
typedef unsigned long long u64;
typedef u64 Pack __attribute__((vector_size(16)));

template <class T> using Global = __attribute__((address_space(1))) T *;

INLINE u64 threadIndex() { return (u64)blockIdx.x * blockDim.x + threadIdx.x; }

INLINE u64 threadCount() { return (u64)gridDim.x * blockDim.x; }

// Stretches of memory

// The 16 bytes at address, of which only those from begin to end mean anything. It reads whole aligned packs, and only
// those that reach into that stretch, which is why allocations are rounded up to 16 bytes.
INLINE Pack load(u64 address, u64 begin, u64 end) {
  u32 skew = address & 15;
  u64 aligned = address - skew;
  if (skew == 0) {
    return *(Global<Pack>)aligned;
  }
  Pack low = {0, 0};
  Pack high = {0, 0};
  if (aligned + 16 > begin) {
    low = *(Global<Pack>)aligned;
  }
  if (aligned + 16 < end) {
    high = *(Global<Pack>)(aligned + 16);
  }
  u64 a = skew < 8 ? low[0] : low[1];
  u64 b = skew < 8 ? low[1] : high[0];
  u64 c = skew < 8 ? high[0] : high[1];
  u32 bits = 8 * (skew & 7);
  // Two shifts, since one of 64 bits is not defined.
  return Pack{a >> bits | b << 1 << (63 - bits), b >> bits | c << 1 << (63 - bits)};
}

// Writes those bytes of the pack at an aligned address that lie from begin to end.
INLINE void store(u64 aligned, u64 begin, u64 end, Pack value) {
  if (aligned >= begin && aligned + 16 <= end) {
    *(Global<Pack>)aligned = value;
    return;
  }
#pragma unroll 1
  for (u32 i = 0; i < 16; i++) {
    if (aligned + i >= begin && aligned + i < end) {
      *(Global<u8>)(aligned + i) = (u8)((i < 8 ? value[0] : value[1]) >> 8 * (i & 7));
    }
  }
}

// Visits this thread's share of the aligned packs that reach into the stretch from begin to end.
#define FOR_EACH_PACK(aligned, begin, end)                                                                             \
  for (u64 aligned = ((begin) & ~15ULL) + 16 * threadIndex(); aligned < (end); aligned += 16 * threadCount())

// Arithmetic
//
// The type and the reduction are arguments, not template parameters. All lanes take the same branch, which costs
// nothing beside the wait for memory, and one small kernel is compiled in place of sixty.

enum Type { INT8, UINT8, INT32, UINT32, INT64, UINT64, HALF, FLOAT, DOUBLE, BFLOAT16, F8E4M3, F8E5M2 };
enum Op { SUM, PROD, MAX, MIN, AVG };

// As GpuMemory.arithmetic packs it into one argument.
struct Arithmetic {
  u32 type;
  u32 op;
  bool fnuz;
};

INLINE Arithmetic arithmetic(u64 word) { return {(u32)word & 255, (u32)(word >> 8) & 255, (word >> 16) != 0}; }

INLINE u32 bitsOf(float value) { return __builtin_bit_cast(u32, value); }

INLINE u64 bitsOf(double value) { return __builtin_bit_cast(u64, value); }

INLINE float floatOf(u32 bits) { return __builtin_bit_cast(float, bits); }

// The formats of floats give the bits that FloatCodec gives: ties to even, and one NaN.

struct Half {
  static constexpr u32 BITS = 16;
  __device__ float decode(u64 bits) const { return (float)__builtin_bit_cast(_Float16, (u16)bits); }
  __device__ u64 encode(float x) const { return x != x ? 0x7fff : __builtin_bit_cast(u16, (_Float16)x); }
};

struct Bfloat16 {
  static constexpr u32 BITS = 16;
  __device__ float decode(u64 bits) const { return floatOf((u32)bits << 16); }
  __device__ u64 encode(float x) const { return x != x ? 0x7fff : (bitsOf(x) + 0x7fff + (bitsOf(x) >> 16 & 1)) >> 16; }
};

struct Float {
  static constexpr u32 BITS = 32;
  __device__ float decode(u64 bits) const { return floatOf((u32)bits); }
  __device__ u64 encode(float x) const { return x != x ? 0x7fffffff : bitsOf(x); }
};

struct Double {
  static constexpr u32 BITS = 64;
  __device__ double decode(u64 bits) const { return __builtin_bit_cast(double, bits); }
  __device__ u64 encode(double x) const { return x != x ? ~0ULL >> 1 : bitsOf(x); }
};

// Both 8-bit types. In the "fnuz" variant of the MI300 the bias is one larger, and negative zero is the only NaN.
struct Fp8 {
  static constexpr u32 BITS = 8;
  u32 dropped; // the mantissa bits that a float has more
  u32 bias;
  u32 largest;
  bool fnuz;

  __device__ explicit Fp8(Arithmetic how)
      : dropped(how.type == F8E4M3 ? 20 : 21), bias((how.type == F8E4M3 ? 7 : 15) + how.fnuz),
        largest(how.fnuz             ? 0x7f
                : how.type == F8E4M3 ? 0x7e
                                     : 0x7b),
        fnuz(how.fnuz) {}

  __device__ float decode(u64 bits) const {
    u32 magnitude = bits & 0x7f;
    // Moved into a float's fields, the value is off by the difference of the biases alone, subnormals included.
    u32 value = bitsOf(floatOf(magnitude << dropped) * floatOf((254 - bias) << 23));
    if (fnuz ? (u8)bits == 0x80 : magnitude > largest) {
      value = magnitude == 0x7c ? 0x7f800000 : 0x7fffffff;
    }
    return floatOf(value | ((u32)bits & 0x80) << 24);
  }

  __device__ u64 encode(float x) const {
    u32 magnitude = bitsOf(x) & 0x7fffffff;
    // Adding a number whose last bit is worth one step of the result makes the hardware do the rounding.
    u32 exponent = magnitude >> 23 < 128 - bias ? 128 - bias : magnitude >> 23;
    u32 rounder = (exponent + dropped) << 23;
    u32 steps = bitsOf(floatOf(magnitude) + floatOf(rounder)) - rounder;
    u32 bits = ((exponent + bias - 128) << (23 - dropped)) + steps;
    bits = exponent > 127 + bias + 1 || bits > largest ? largest : bits;
    if (x != x) {
      return fnuz ? 0x80 : 0x7f;
    }
    return fnuz && bits == 0 ? 0 : bits | (bitsOf(x) >> 24 & 0x80);
  }
};

// Applies a function of two elements, given and returned as bits, to each pair of elements.
template <u32 BITS, class Function> INLINE Pack zip(Pack left, Pack right, Function function) {
  const u64 mask = ~0ULL >> (64 - BITS);
  u64 low = 0;
  u64 high = 0;
  // Unrolled, the byte types would be most of the code, and of the time that the driver takes to compile it.
  constexpr u32 UNROLL = BITS == 8 ? 1 : 4;
#pragma unroll UNROLL
  for (u32 at = 0; at < 64; at += BITS) {
    low |= (function(left[0] >> at & mask, right[0] >> at & mask) & mask) << at;
    high |= (function(left[1] >> at & mask, right[1] >> at & mask) & mask) << at;
  }
  return Pack{low, high};
}

template <class Word, u32 BITS> INLINE Pack combineIntegers(u32 op, bool isSigned, Pack left, Pack right) {
  // With the sign bit flipped, signed numbers are in the order of unsigned ones.
  Word flip = (Word)isSigned << (BITS - 1);
  return zip<BITS>(left, right, [=](Word a, Word b) -> u64 {
    Word extreme = ((a ^ flip) < (b ^ flip)) == (op == MIN) ? a : b;
    return op == PROD ? a * b : op == MAX || op == MIN ? extreme : a + b;
  });
}

template <class Format> INLINE Pack combineFloats(u32 op, Format format, Pack left, Pack right) {
  if (op == MAX || op == MIN) {
    // As in Java: a NaN wins, and negative zero is less than zero.
    return zip<Format::BITS>(left, right, [=](u64 a, u64 b) {
      auto x = format.decode(a);
      auto y = format.decode(b);
      bool less = x < y || (x == y && a > b);
      return format.encode(x != x || (y == y && less == (op == MIN)) ? x : y);
    });
  }
  // A float has over twice the bits of the narrower types, so rounding twice gives what rounding once would.
  return zip<Format::BITS>(left, right, [=](u64 a, u64 b) {
    return format.encode(op == PROD ? format.decode(a) * format.decode(b) : format.decode(a) + format.decode(b));
  });
}

// left op right, element by element. An average sums.
INLINE Pack combine(Arithmetic how, Pack left, Pack right) {
  switch (how.type) {
  case FLOAT:
    return combineFloats(how.op, Float(), left, right);
  case DOUBLE:
    return combineFloats(how.op, Double(), left, right);
  case HALF:
    return combineFloats(how.op, Half(), left, right);
  case BFLOAT16:
    return combineFloats(how.op, Bfloat16(), left, right);
  case INT8:
  case UINT8:
    return combineIntegers<u32, 8>(how.op, how.type == INT8, left, right);
  case INT32:
  case UINT32:
    return combineIntegers<u32, 32>(how.op, how.type == INT32, left, right);
  case INT64:
  case UINT64:
    return combineIntegers<u64, 64>(how.op, how.type == INT64, left, right);
  default:
    return combineFloats(how.op, Fp8(how), left, right);
  }
}

template <class Word, u32 BITS> INLINE Pack divideIntegers(bool isSigned, Pack sum, u32 divisor) {
  return zip<BITS>(sum, sum, [=](Word a, Word) -> u64 {
    bool negative = isSigned && a >> (BITS - 1);
    Word magnitude = (negative ? -a : a) & (Word)(~0ULL >> (64 - BITS));
    return negative ? -(magnitude / divisor) : magnitude / divisor;
  });
}

template <class Format> INLINE Pack divideFloats(Format format, Pack sum, u32 divisor) {
  return zip<Format::BITS>(sum, sum, [=](u64 a, u64) { return format.encode(format.decode(a) / divisor); });
}

// Finishes an average. Integers are truncated.
INLINE Pack divide(Arithmetic how, Pack sum, u32 divisor) {
  switch (how.type) {
  case FLOAT:
    return divideFloats(Float(), sum, divisor);
  case DOUBLE:
    return divideFloats(Double(), sum, divisor);
  case HALF:
    return divideFloats(Half(), sum, divisor);
  case BFLOAT16:
    return divideFloats(Bfloat16(), sum, divisor);
  case INT8:
  case UINT8:
    return divideIntegers<u32, 8>(how.type == INT8, sum, divisor);
  case INT32:
  case UINT32:
    return divideIntegers<u32, 32>(how.type == INT32, sum, divisor);
  case INT64:
  case UINT64:
    return divideIntegers<u64, 64>(how.type == INT64, sum, divisor);
  default:
    return divideFloats(Fp8(how), sum, divisor);
  }
}

} // namespace collbench
