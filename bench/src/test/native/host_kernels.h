// Put in front of a kernel file, it lets the host's C++ compiler build it. A launch runs its threads one after another.

#include <chrono>
#include <functional>
#include <thread>
#include <tuple>
#include <utility>

#define __global__
#define __device__
#define __launch_bounds__(threads)

struct Index {
  unsigned x;
};
static thread_local Index threadIdx, blockIdx, blockDim, gridDim;

// Only a kernel that waits for another rank reads the clock, and that rank needs the core.
static inline unsigned long long yieldingClock() {
  std::this_thread::yield();
  return std::chrono::steady_clock::now().time_since_epoch().count();
}
#define __builtin_readcyclecounter yieldingClock

#ifndef __clang__
template <class T> static void __atomic_fetch_max(T *at, T value, int) { *at = value > *at ? value : *at; }
#endif

// Copies the arguments, as a launch does, and gives the work for a stream.
template <class... Parameters, std::size_t... INDICES>
static std::function<void()> bindKernel(void (*kernel)(Parameters...), void **arguments, unsigned blocks,
                                        unsigned threads, std::index_sequence<INDICES...>) {
  std::tuple<Parameters...> values(*static_cast<Parameters *>(arguments[INDICES])...);
  return [=] {
    gridDim.x = blocks;
    blockDim.x = threads;
    for (blockIdx.x = 0; blockIdx.x < blocks; blockIdx.x++) {
      for (threadIdx.x = 0; threadIdx.x < threads; threadIdx.x++) {
        std::apply(kernel, values);
      }
    }
  };
}

template <class... Parameters> static auto indicesOf(void (*)(Parameters...)) {
  return std::index_sequence_for<Parameters...>();
}

#define EXPORT_KERNEL(name)                                                                                            \
  extern "C" void bind_##name(std::function<void()> *work, void **arguments, unsigned blocks, unsigned threads) {      \
    *work = bindKernel(collbench::name, arguments, blocks, threads, indicesOf(collbench::name));                       \
  }
