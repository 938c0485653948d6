// Compiles only if the headers agree with what one jar assumes of every ROCm, and of NCCL:
//
//   cc -fsyntax-only -D__HIP_PLATFORM_AMD__ -I/opt/rocm/include abi.c
//
// The HIP half pins what hip.c was compiled with. The RCCL half, checked where its header is there, pins the calls and
// constants of collbench.core.gpu.

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#define TEXT(name) #name
#define EXPANDED(name) TEXT(name)
#define IS(value, expected) _Static_assert((value) == (expected), #value);
// A macro of the same name would mean that the header has moved on to a symbol that older libraries lack.
#define DECLARED(result, name, ...)                                                                                    \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)), #name);                          \
  IS(sizeof EXPANDED(name), sizeof #name)
#define HIP(name, ...) DECLARED(hipError_t, name, __VA_ARGS__)
#define RTC(name, ...) DECLARED(hiprtcResult, name, __VA_ARGS__)
#define NCCL(name, ...) DECLARED(ncclResult_t, name, __VA_ARGS__)

// clang-format off
IS(hipSuccess, 0) IS(hipErrorNoDevice, 100) IS(hipErrorNotReady, 600) IS(hipErrorPeerAccessAlreadyEnabled, 704)
IS(hipDeviceAttributeComputeCapabilityMajor, 23) IS(hipDeviceAttributeComputeCapabilityMinor, 61)
IS(hipDeviceAttributeMultiprocessorCount, 63)
IS(hipDeviceMallocFinegrained, 1) IS(hipHostMallocDefault, 0) IS(hipMemAttachGlobal, 1) IS(hipMemcpyDefault, 4)
#ifdef hipDeviceMallocUncached
IS(hipDeviceMallocUncached, 3)
#endif
IS(hipStreamNonBlocking, 1) IS(hipEventDefault, 0)
IS(hipStreamCaptureModeThreadLocal, 1) IS(hipIpcMemLazyEnablePeerAccess, HIP_VERSION_MAJOR >= 6) IS(HIPRTC_SUCCESS, 0)
IS(sizeof(hipIpcMemHandle_t), 64) IS(sizeof(hipError_t), 4) IS(sizeof(hipDevice_t), 4)

DECLARED(const char *, hipGetErrorName, hipError_t)
HIP(hipGetLastError, void)
HIP(hipRuntimeGetVersion, int *)
HIP(hipGetDeviceCount, int *)
HIP(hipSetDevice, int)
HIP(hipDeviceGetName, char *, int, hipDevice_t)
HIP(hipDeviceGetPCIBusId, char *, int, int)
HIP(hipDeviceGetAttribute, int *, hipDeviceAttribute_t, int)
HIP(hipMemGetInfo, size_t *, size_t *)
HIP(hipMalloc, void **, size_t)
HIP(hipExtMallocWithFlags, void **, size_t, unsigned)
HIP(hipHostMalloc, void **, size_t, unsigned)
HIP(hipMallocManaged, void **, size_t, unsigned)
HIP(hipFree, void *)
HIP(hipHostFree, void *)
HIP(hipMemsetAsync, void *, int, size_t, hipStream_t)
HIP(hipMemcpyAsync, void *, const void *, size_t, hipMemcpyKind, hipStream_t)
HIP(hipStreamCreateWithFlags, hipStream_t *, unsigned)
HIP(hipStreamDestroy, hipStream_t)
HIP(hipStreamQuery, hipStream_t)
HIP(hipStreamSynchronize, hipStream_t)
HIP(hipEventCreateWithFlags, hipEvent_t *, unsigned)
HIP(hipEventDestroy, hipEvent_t)
HIP(hipEventRecord, hipEvent_t, hipStream_t)
HIP(hipEventElapsedTime, float *, hipEvent_t, hipEvent_t)
HIP(hipStreamBeginCapture, hipStream_t, hipStreamCaptureMode)
HIP(hipStreamEndCapture, hipStream_t, hipGraph_t *)
HIP(hipGraphInstantiate, hipGraphExec_t *, hipGraph_t, hipGraphNode_t *, char *, size_t)
HIP(hipGraphDestroy, hipGraph_t)
HIP(hipGraphLaunch, hipGraphExec_t, hipStream_t)
HIP(hipGraphExecDestroy, hipGraphExec_t)
HIP(hipDeviceCanAccessPeer, int *, int, int)
HIP(hipDeviceEnablePeerAccess, int, unsigned)
HIP(hipIpcGetMemHandle, hipIpcMemHandle_t *, void *)
HIP(hipIpcOpenMemHandle, void **, hipIpcMemHandle_t, unsigned)
HIP(hipIpcCloseMemHandle, void *)
HIP(hipModuleLoadData, hipModule_t *, const void *)
HIP(hipModuleUnload, hipModule_t)
HIP(hipModuleGetFunction, hipFunction_t *, hipModule_t, const char *)
HIP(hipModuleLaunchKernel, hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
    hipStream_t, void **, void **)

// ROCm 7 promises not to change the lists, which is the same to a caller.
#if HIP_VERSION_MAJOR >= 7
typedef const char *const *Texts;
#else
typedef const char **Texts;
#endif
DECLARED(const char *, hiprtcGetErrorString, hiprtcResult)
RTC(hiprtcCreateProgram, hiprtcProgram *, const char *, const char *, int, Texts, Texts)
RTC(hiprtcCompileProgram, hiprtcProgram, int, Texts)
RTC(hiprtcDestroyProgram, hiprtcProgram *)
RTC(hiprtcGetProgramLogSize, hiprtcProgram, size_t *)
RTC(hiprtcGetProgramLog, hiprtcProgram, char *)
RTC(hiprtcGetCodeSize, hiprtcProgram, size_t *)
RTC(hiprtcGetCode, hiprtcProgram, char *)

#if __has_include(<rccl/rccl.h>)
#include <rccl/rccl.h>
#define SINCE(minor) (NCCL_MINOR >= (minor))
#define BUFFERS const void *, void *, size_t, ncclDataType_t
#define WHERE ncclComm_t, hipStream_t

IS(ncclSuccess, 0) IS(sizeof(ncclUniqueId), 128) IS(sizeof(ncclResult_t), 4)
IS(ncclInt8, 0) IS(ncclUint8, 1) IS(ncclInt32, 2) IS(ncclUint32, 3) IS(ncclInt64, 4) IS(ncclUint64, 5)
IS(ncclHalf, 6) IS(ncclFloat, 7) IS(ncclDouble, 8) IS(ncclBfloat16, 9)
IS(ncclSum, 0) IS(ncclProd, 1) IS(ncclMax, 2) IS(ncclMin, 3) IS(ncclAvg, 4)

DECLARED(const char *, ncclGetErrorString, ncclResult_t)
NCCL(ncclGetVersion, int *)
NCCL(ncclGetUniqueId, ncclUniqueId *)
NCCL(ncclCommInitRank, ncclComm_t *, int, ncclUniqueId, int)
NCCL(ncclCommDestroy, ncclComm_t)
NCCL(ncclCommAbort, ncclComm_t)
NCCL(ncclCommGetAsyncError, ncclComm_t, ncclResult_t *)
NCCL(ncclGroupStart, void)
NCCL(ncclGroupEnd, void)
NCCL(ncclAllReduce, BUFFERS, ncclRedOp_t, WHERE)
NCCL(ncclReduceScatter, BUFFERS, ncclRedOp_t, WHERE)
NCCL(ncclReduce, BUFFERS, ncclRedOp_t, int, WHERE)
NCCL(ncclAllGather, BUFFERS, WHERE)
NCCL(ncclAllToAll, BUFFERS, WHERE)
NCCL(ncclBroadcast, BUFFERS, int, WHERE)
NCCL(ncclGather, BUFFERS, int, WHERE)
NCCL(ncclScatter, BUFFERS, int, WHERE)
NCCL(ncclSend, const void *, size_t, ncclDataType_t, int, WHERE)
NCCL(ncclRecv, void *, size_t, ncclDataType_t, int, WHERE)
#if SINCE(13)
DECLARED(const char *, ncclGetLastError, ncclComm_t)
#endif
#if SINCE(19)
NCCL(ncclMemAlloc, void **, size_t)
NCCL(ncclMemFree, void *)
NCCL(ncclCommRegister, ncclComm_t, void *, size_t, void **)
NCCL(ncclCommDeregister, ncclComm_t, void *)
#endif
#if SINCE(24)
IS(ncclFloat8e4m3, 10) IS(ncclFloat8e5m2, 11)
#elif SINCE(20)
IS(ncclFp8E4M3, 10) IS(ncclFp8E5M2, 11)
#endif
#if SINCE(27)
IS(NCCL_WIN_COLL_SYMMETRIC, 1)
NCCL(ncclCommWindowRegister, ncclComm_t, void *, size_t, ncclWindow_t *, int)
NCCL(ncclCommWindowDeregister, ncclComm_t, ncclWindow_t)
#endif
#if SINCE(28)
NCCL(ncclAlltoAll, BUFFERS, WHERE)
#endif
#endif
