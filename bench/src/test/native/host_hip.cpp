// A HIP runtime whose devices are host memory. Each stream is a thread, so a missing wait shows as it would on a GPU,
// and the real kernels run, compiled for the host.
//
// STAND_IN_GPUS is the number of devices (8), STAND_IN_CAPABILITY their kind (90) and STAND_IN_HIP_VERSION the version.
// With STAND_IN_LARGE_BUFFERS_ARE, a megabyte or more can be had only of that kind of memory.
// STAND_IN_MEMORY_MIB is what a device says it has. STAND_IN_LOG_LAUNCHES=1 names each kernel launch on standard error.

#include "host_runtime.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstring>
#include <deque>
#include <dlfcn.h>
#include <fcntl.h>
#include <map>
#include <memory>
#include <mutex>
#include <sstream>
#include <string>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <utility>
#include <vector>

struct ihipGraph {
  std::vector<Work> steps;
};

struct hipGraphExec {
  std::shared_ptr<ihipGraph> graph;
};

struct ihipStream_t {
  int device;
  std::mutex lock;
  std::condition_variable changed;
  std::deque<Work> queue;
  std::atomic<long> pending{0};
  ihipGraph *capturing = nullptr;

  explicit ihipStream_t(int device) : device(device) { std::thread(&ihipStream_t::run, this).detach(); }

  void run() {
    for (;; pending--) {
      std::unique_lock<std::mutex> held(lock);
      changed.wait(held, [this] { return !queue.empty(); });
      Work work = std::move(queue.front());
      queue.pop_front();
      held.unlock();
      work();
    }
  }
};

struct ihipEvent_t {
  std::atomic<long> recorded, reached;
  std::chrono::steady_clock::time_point time;
};

namespace {

const int HIP_6_4 = 60443484;
const size_t TOTAL_BYTES = 3ULL << 30;
const int COMPUTE_UNITS = 2;

enum Origin { DEVICE, HOST, IMPORTED };

struct Mapping {
  pid_t owner;
  int file;
  size_t bytes;
  Origin origin;
};

std::mutex tableLock;
auto &mappings = *new std::map<void *, Mapping>;
thread_local int current = 0;

// Each variable picks from what the one before it has left.
const std::vector<int> &visible() {
  static auto &devices = *new std::vector<int>([] {
    std::vector<int> left;
    for (int i = 0; i < setting("STAND_IN_GPUS", 8); i++) {
      left.push_back(i);
    }
    for (const char *name : {"ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"}) {
      if (const char *list = getenv(name)) {
        std::vector<int> picked;
        std::istringstream numbers(list);
        for (size_t i; numbers >> i && i < left.size(); numbers.ignore()) {
          picked.push_back(left[i]);
        }
        left = picked;
      }
    }
    return left;
  }());
  return devices;
}

hipStream_t resolve(hipStream_t stream, int device) {
  static hipStream_t nullStreams[64];
  std::lock_guard<std::mutex> held(tableLock);
  if (!stream && !nullStreams[device]) {
    nullStreams[device] = new ihipStream_t(device);
  }
  return stream ? stream : nullStreams[device];
}

// Like a GPU's, it refuses work on the stream of a device that is not current.
hipError_t submit(hipStream_t stream, Work work) {
  if (resolve(stream, current)->device != current) {
    return hipErrorInvalidHandle;
  }
  enqueue(stream, current, std::move(work));
  return hipSuccess;
}

hipError_t map(void **address, Mapping mapping, int file) {
  *address = mmap(nullptr, mapping.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  std::lock_guard<std::mutex> held(tableLock);
  mappings[*address] = mapping;
  return *address == MAP_FAILED ? hipErrorOutOfMemory : hipSuccess;
}

hipError_t allocate(void **address, size_t bytes, Origin origin, const char *kind) {
  const char *only = getenv("STAND_IN_LARGE_BUFFERS_ARE");
  if (bytes == 0 || bytes > TOTAL_BYTES || (only && bytes >= 1 << 20 && strcmp(only, kind) != 0)) {
    return hipErrorOutOfMemory;
  }
  int file = memfd_create(kind, MFD_CLOEXEC);
  return ftruncate(file, bytes) ? hipErrorOutOfMemory : map(address, {getpid(), file, bytes, origin}, file);
}

hipError_t release(void *address, Origin origin) {
  std::lock_guard<std::mutex> held(tableLock);
  auto found = mappings.find(address);
  if (found == mappings.end() || found->second.origin != origin) {
    return hipErrorInvalidValue;
  }
  munmap(address, found->second.bytes);
  if (origin != IMPORTED) {
    close(found->second.file);
  }
  mappings.erase(found);
  return hipSuccess;
}

hipError_t exportTo(char *handle, void *address) {
  std::lock_guard<std::mutex> held(tableLock);
  auto found = mappings.find(address);
  if (found == mappings.end() || found->second.origin != DEVICE) {
    return hipErrorInvalidValue;
  }
  memcpy(handle, &found->second, sizeof(Mapping));
  return hipSuccess;
}

hipError_t importFrom(void **address, const char *handle) {
  Mapping mapping;
  memcpy(&mapping, handle, sizeof mapping);
  if (mapping.owner == getpid()) {
    return hipErrorInvalidContext;
  }
  int file = open(("/proc/" + std::to_string(mapping.owner) + "/fd/" + std::to_string(mapping.file)).c_str(), O_RDWR);
  mapping.origin = IMPORTED;
  hipError_t result = map(address, mapping, file);
  close(file);
  return result;
}

} // namespace

int setting(const char *name, int otherwise) { return getenv(name) ? atoi(getenv(name)) : otherwise; }

void spinUntil(const std::function<bool()> &done) {
  for (int spins = 0; !done(); spins++) {
    spins < 100 ? sched_yield() : usleep(50);
  }
}

void enqueue(hipStream_t handle, int device, Work work) {
  hipStream_t stream = resolve(handle, device);
  if (stream->capturing) {
    stream->capturing->steps.push_back(std::move(work));
    return;
  }
  std::lock_guard<std::mutex> held(stream->lock);
  stream->pending++;
  stream->queue.push_back(std::move(work));
  stream->changed.notify_one();
}

#define API(name, ...) hipError_t name(__VA_ARGS__)
// For a call that cannot fail.
#define DONE(...)                                                                                                      \
  {                                                                                                                    \
    __VA_ARGS__;                                                                                                       \
    return hipSuccess;                                                                                                 \
  }

const char *hipGetErrorName(hipError_t error) {
  return error == hipErrorOutOfMemory ? "hipErrorOutOfMemory" : "hipErrorInvalidValue";
}

// clang-format off
API(hipGetLastError) DONE()
API(hipRuntimeGetVersion, int *version) DONE(*version = setting("STAND_IN_HIP_VERSION", HIP_6_4))
API(hipGetDeviceCount, int *count) { return (*count = visible().size()) ? hipSuccess : hipErrorNoDevice; }
API(hipSetDevice, int device) { return (size_t)(current = device) < visible().size() ? hipSuccess : hipErrorInvalidDevice; }
API(hipGetDevice, int *device) DONE(*device = current)
API(hipDeviceGetName, char *name, int length, hipDevice_t) DONE(snprintf(name, length, "Host stand-in"))
API(hipDeviceGetPCIBusId, char *id, int length, int device) DONE(snprintf(id, length, "0000:%02X:00.0", 0xa0 + visible()[device]))
API(hipDeviceGetAttribute, int *value, hipDeviceAttribute_t which, int) {
    int capability = setting("STAND_IN_CAPABILITY", 90);
    *value = which == hipDeviceAttributeMultiprocessorCount ? COMPUTE_UNITS
           : which == hipDeviceAttributeComputeCapabilityMajor ? capability / 10 : capability % 10;
    return hipSuccess;
}

API(hipMemGetInfo, size_t *free, size_t *total) DONE(*free = *total = (size_t)setting("STAND_IN_MEMORY_MIB", TOTAL_BYTES >> 20) << 20)
API(hipMalloc, void **address, size_t bytes) { return allocate(address, bytes, DEVICE, "coarse"); }
API(hipExtMallocWithFlags, void **address, size_t bytes, unsigned flags) { return allocate(address, bytes, DEVICE, flags ? "fine" : "coarse"); }
API(hipHostMalloc, void **address, size_t bytes, unsigned) { return allocate(address, bytes, HOST, "host"); }
API(hipMallocManaged, void **address, size_t bytes, unsigned) { return allocate(address, bytes, DEVICE, "managed"); }
API(hipFree, void *address) { return release(address, DEVICE); }
API(hipHostFree, void *address) { return release(address, HOST); }
API(hipMemsetAsync, void *to, int value, size_t bytes, hipStream_t stream) { return submit(stream, [=] { memset(to, value, bytes); }); }
API(hipMemcpyAsync, void *to, const void *from, size_t bytes, hipMemcpyKind, hipStream_t stream) {
    return submit(stream, [=] { memcpy(to, from, bytes); });
}

API(hipStreamCreateWithFlags, hipStream_t *stream, unsigned) DONE(*stream = new ihipStream_t(current))
API(hipStreamDestroy, hipStream_t stream) { return hipStreamSynchronize(stream); }
API(hipStreamQuery, hipStream_t handle) {
    hipStream_t stream = resolve(handle, current);
    return stream->capturing ? hipErrorStreamCaptureUnsupported : stream->pending ? hipErrorNotReady : hipSuccess;
}
API(hipStreamSynchronize, hipStream_t stream) {
    spinUntil([=] { return hipStreamQuery(stream) != hipErrorNotReady; });
    return hipStreamQuery(stream);
}

API(hipEventCreateWithFlags, hipEvent_t *event, unsigned) DONE(*event = new ihipEvent_t{})
API(hipEventDestroy, hipEvent_t event) DONE(delete event)
API(hipEventRecord, hipEvent_t event, hipStream_t stream) {
    if (resolve(stream, current)->capturing) {
        return hipErrorStreamCaptureUnsupported;
    }
    long turn = ++event->recorded;
    return submit(stream, [=] { event->time = std::chrono::steady_clock::now(); event->reached = turn; });
}
API(hipEventElapsedTime, float *ms, hipEvent_t start, hipEvent_t stop) {
    *ms = std::chrono::duration<float, std::milli>(stop->time - start->time).count();
    return stop->reached < stop->recorded ? hipErrorNotReady : hipSuccess;
}

API(hipStreamBeginCapture, hipStream_t stream, hipStreamCaptureMode) DONE(stream->capturing = new ihipGraph)
API(hipStreamEndCapture, hipStream_t stream, hipGraph_t *graph) DONE(*graph = std::exchange(stream->capturing, nullptr))
API(hipGraphInstantiate, hipGraphExec_t *instance, hipGraph_t graph, hipGraphNode_t *, char *, size_t)
    DONE(*instance = new hipGraphExec{std::make_shared<ihipGraph>(*graph)})
API(hipGraphDestroy, hipGraph_t graph) DONE(delete graph)
API(hipGraphExecDestroy, hipGraphExec_t instance) DONE(delete instance)
API(hipGraphLaunch, hipGraphExec_t instance, hipStream_t stream) {
    return submit(stream, [graph = instance->graph] { for (Work &step : graph->steps) step(); });
}

API(hipDeviceCanAccessPeer, int *possible, int device, int peer) DONE(*possible = device != peer)
API(hipDeviceEnablePeerAccess, int peer, unsigned) {
    static std::atomic<bool> enabled[64][64];
    return enabled[current][peer].exchange(true) ? hipErrorPeerAccessAlreadyEnabled : hipSuccess;
}
API(hipIpcGetMemHandle, hipIpcMemHandle_t *handle, void *address) { return exportTo(handle->reserved, address); }
API(hipIpcOpenMemHandle, void **address, hipIpcMemHandle_t handle, unsigned flags) {
    return flags == (setting("STAND_IN_HIP_VERSION", HIP_6_4) >= 60000000) ? importFrom(address, handle.reserved) : hipErrorInvalidValue;
}
API(hipIpcCloseMemHandle, void *address) { return release(address, IMPORTED); }

// The image is PTX, whose first word names the kernel file that was compiled for the host.
API(hipModuleLoadData, hipModule_t *module, const void *image) {
    char name[64] = "";
    sscanf((const char *)image, "// %63[a-z_]", name);
    *module = (hipModule_t)dlopen((std::string(KERNEL_FOLDER "/") + name + ".so").c_str(), RTLD_NOW);
    return *module ? hipSuccess : hipErrorInvalidImage;
}
API(hipModuleUnload, hipModule_t) DONE()
API(hipModuleGetFunction, hipFunction_t *function, hipModule_t module, const char *name) {
    *function = (hipFunction_t)dlsym(module, (std::string("bind_") + name).c_str());
    return *function ? hipSuccess : hipErrorNotFound;
}
API(hipModuleLaunchKernel, hipFunction_t function, unsigned blocks, unsigned, unsigned, unsigned threads, unsigned,
    unsigned, unsigned, hipStream_t stream, void **arguments, void **) {
    static const bool logs = setting("STAND_IN_LOG_LAUNCHES", 0);
    if (Dl_info kernel; logs && dladdr(function, &kernel)) {
        fprintf(stderr, "launch %s %u x %u on %d\n", kernel.dli_sname + strlen("bind_"), blocks, threads, current);
    }
    Work work;
    ((KernelBinder)function)(&work, arguments, blocks, threads);
    return blocks ? submit(stream, work) : hipErrorInvalidConfiguration;
}
