// A HIP runtime that forwards to NVIDIA's driver, so that rocm-backend can run on a real GPU with NCCL in RCCL's place.
// Handles are CUDA's, and error codes and flags have the same numbers in both. It is built without CUDA's headers,
// whose types clash with HIP's.

#include <dlfcn.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>

#define CU(name, ...)                                                                                                  \
  ({                                                                                                                   \
    static hipError_t (*bound)();                                                                                      \
    bound = bound ? bound : dlsym(dlopen("libcuda.so.1", RTLD_LAZY), #name);                                           \
    bound(__VA_ARGS__);                                                                                                \
  })

static void *context(int device) {
  static void *contexts[64];
  if (!contexts[device]) {
    CU(cuDevicePrimaryCtxRetain, &contexts[device], device);
  }
  return contexts[device];
}

const char *hipGetErrorName(hipError_t error) {
  const char *name = "unknown";
  CU(cuGetErrorName, error, &name);
  return name;
}

// clang-format off
#define API(name, ...) hipError_t name(__VA_ARGS__)

API(hipGetLastError, void) { return hipSuccess; }
API(hipRuntimeGetVersion, int *version) { *version = 70051831; return hipSuccess; }
API(hipGetDeviceCount, int *count) { return CU(cuInit, 0) ?: CU(cuDeviceGetCount, count); }
API(hipSetDevice, int device) { return CU(cuCtxSetCurrent, context(device)); }
API(hipDeviceGetName, char *name, int length, hipDevice_t device) { return CU(cuDeviceGetName, name, length, device); }
API(hipDeviceGetPCIBusId, char *id, int length, int device) { return CU(cuDeviceGetPCIBusId, id, length, device); }
// It passes for a gfx950, whose fp8 is NVIDIA's.
API(hipDeviceGetAttribute, int *value, hipDeviceAttribute_t which, int device) {
    *value = which == hipDeviceAttributeComputeCapabilityMajor ? 9 : 5;
    return hipSuccess;
}

API(hipMemGetInfo, size_t *free, size_t *total) { return CU(cuMemGetInfo_v2, free, total); }
API(hipMalloc, void **address, size_t bytes) { return CU(cuMemAlloc_v2, address, bytes); }
API(hipExtMallocWithFlags, void **address, size_t bytes, unsigned flags) { return hipMalloc(address, bytes); }
API(hipHostMalloc, void **address, size_t bytes, unsigned flags) { return CU(cuMemHostAlloc, address, bytes, flags); }
API(hipMallocManaged, void **address, size_t bytes, unsigned flags) { return CU(cuMemAllocManaged, address, bytes, flags); }
API(hipFree, void *address) { return CU(cuMemFree_v2, address); }
API(hipHostFree, void *address) { return CU(cuMemFreeHost, address); }
API(hipMemsetAsync, void *to, int value, size_t bytes, hipStream_t stream) { return CU(cuMemsetD8Async, to, value, bytes, stream); }
API(hipMemcpyAsync, void *to, const void *from, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
    return kind == hipMemcpyDefault ? CU(cuMemcpyAsync, to, from, bytes, stream) : hipErrorInvalidValue;
}

API(hipStreamCreateWithFlags, hipStream_t *stream, unsigned flags) { return CU(cuStreamCreate, stream, flags); }
API(hipStreamDestroy, hipStream_t stream) { return CU(cuStreamDestroy_v2, stream); }
API(hipStreamQuery, hipStream_t stream) { return CU(cuStreamQuery, stream); }
API(hipStreamSynchronize, hipStream_t stream) { return CU(cuStreamSynchronize, stream); }
API(hipEventCreateWithFlags, hipEvent_t *event, unsigned flags) { return CU(cuEventCreate, event, flags); }
API(hipEventDestroy, hipEvent_t event) { return CU(cuEventDestroy_v2, event); }
API(hipEventRecord, hipEvent_t event, hipStream_t stream) { return CU(cuEventRecord, event, stream); }
API(hipEventElapsedTime, float *ms, hipEvent_t start, hipEvent_t stop) { return CU(cuEventElapsedTime, ms, start, stop); }

API(hipStreamBeginCapture, hipStream_t stream, hipStreamCaptureMode mode) { return CU(cuStreamBeginCapture_v2, stream, mode); }
API(hipStreamEndCapture, hipStream_t stream, hipGraph_t *graph) { return CU(cuStreamEndCapture, stream, graph); }
API(hipGraphInstantiate, hipGraphExec_t *instance, hipGraph_t graph, hipGraphNode_t *node, char *log, size_t bytes) {
    return CU(cuGraphInstantiateWithFlags, instance, graph, 0ULL);
}
API(hipGraphDestroy, hipGraph_t graph) { return CU(cuGraphDestroy, graph); }
API(hipGraphLaunch, hipGraphExec_t instance, hipStream_t stream) { return CU(cuGraphLaunch, instance, stream); }
API(hipGraphExecDestroy, hipGraphExec_t instance) { return CU(cuGraphExecDestroy, instance); }

API(hipDeviceCanAccessPeer, int *possible, int device, int peer) { return CU(cuDeviceCanAccessPeer, possible, device, peer); }
API(hipDeviceEnablePeerAccess, int peer, unsigned flags) { return CU(cuCtxEnablePeerAccess, context(peer), flags); }
API(hipIpcGetMemHandle, hipIpcMemHandle_t *handle, void *address) { return CU(cuIpcGetMemHandle, handle, address); }
API(hipIpcOpenMemHandle, void **address, hipIpcMemHandle_t handle, unsigned flags) { return CU(cuIpcOpenMemHandle_v2, address, handle, flags); }
API(hipIpcCloseMemHandle, void *address) { return CU(cuIpcCloseMemHandle, address); }

API(hipModuleLoadData, hipModule_t *module, const void *image) { return CU(cuModuleLoadData, module, image); }
API(hipModuleUnload, hipModule_t module) { return CU(cuModuleUnload, module); }
API(hipModuleGetFunction, hipFunction_t *function, hipModule_t module, const char *name) { return CU(cuModuleGetFunction, function, module, name); }
API(hipModuleLaunchKernel, hipFunction_t function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
    unsigned bz, unsigned shared, hipStream_t stream, void **arguments, void **extra) {
    return CU(cuLaunchKernel, function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra);
}
