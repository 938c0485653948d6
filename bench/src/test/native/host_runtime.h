// What the host-memory HIP runtime offers the stand-in for NCCL, besides HIP itself.

#include <functional>
#include <hip/hip_runtime_api.h>

using Work = std::function<void()>;
using KernelBinder = void (*)(Work *work, void **arguments, unsigned blocks, unsigned threads);

// Puts work on a stream of any device.
void enqueue(hipStream_t stream, int device, Work work);

// The environment variable as a number.
int setting(const char *name, int otherwise);

// Waits without keeping other threads from the few cores that there are.
void spinUntil(const std::function<bool()> &done);
