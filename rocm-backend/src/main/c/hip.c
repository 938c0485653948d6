// The native half of collbench.rocm.Hip. It links to no ROCm library: Java opens the one that the node has, and this
// takes the functions from it. So every call, constant and structure here must be the same in ROCm 5, 6 and 7, which
// src/test/c/abi.c checks. That rules out hipDeviceProp_t and hipMemoryType.

#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <jni.h>
#include <stdint.h>

// clang-format off
#define RUNTIME_FUNCTIONS(X) \
    X(hipGetErrorName) X(hipGetLastError) X(hipRuntimeGetVersion) X(hipGetDeviceCount) X(hipSetDevice) \
    X(hipDeviceGetName) X(hipDeviceGetPCIBusId) X(hipDeviceGetAttribute) X(hipMemGetInfo) \
    X(hipMalloc) X(hipExtMallocWithFlags) X(hipHostMalloc) X(hipMallocManaged) X(hipFree) X(hipHostFree) \
    X(hipMemsetAsync) X(hipMemcpyAsync) \
    X(hipStreamCreateWithFlags) X(hipStreamDestroy) X(hipStreamQuery) X(hipStreamSynchronize) \
    X(hipEventCreateWithFlags) X(hipEventDestroy) X(hipEventRecord) X(hipEventElapsedTime) \
    X(hipStreamBeginCapture) X(hipStreamEndCapture) X(hipGraphInstantiate) X(hipGraphDestroy) X(hipGraphLaunch) \
    X(hipGraphExecDestroy) X(hipDeviceCanAccessPeer) X(hipDeviceEnablePeerAccess) \
    X(hipIpcGetMemHandle) X(hipIpcOpenMemHandle) X(hipIpcCloseMemHandle) \
    X(hipModuleLoadData) X(hipModuleUnload) X(hipModuleGetFunction) X(hipModuleLaunchKernel)
#define COMPILER_FUNCTIONS(X) \
    X(hiprtcGetErrorString) X(hiprtcCreateProgram) X(hiprtcCompileProgram) X(hiprtcDestroyProgram) \
    X(hiprtcGetProgramLogSize) X(hiprtcGetProgramLog) X(hiprtcGetCodeSize) X(hiprtcGetCode)

#define DECLARE(name) __typeof__(name) *name;
static struct { RUNTIME_FUNCTIONS(DECLARE) COMPILER_FUNCTIONS(DECLARE) } api;
// clang-format on

#define NATIVE(type, name, ...)                                                                                        \
  JNIEXPORT type JNICALL Java_collbench_rocm_Hip_##name(JNIEnv *env, jclass hip, ##__VA_ARGS__)
#define POINTER(word) ((void *)(intptr_t)(word))
#define WORD(pointer) ((jlong)(intptr_t)(pointer))

// Has Java throw, and returns 0.
static int fail(JNIEnv *env, jclass hip, const char *call, const char *error) {
  jmethodID failed = (*env)->GetStaticMethodID(env, hip, "failed", "(Ljava/lang/String;Ljava/lang/String;)V");
  (*env)->CallStaticVoidMethod(env, hip, failed, (*env)->NewStringUTF(env, call), (*env)->NewStringUTF(env, error));
  return 0;
}

static int check(JNIEnv *env, jclass hip, const char *call, hipError_t result) {
  return result == hipSuccess || fail(env, hip, call, api.hipGetErrorName(result));
}

// For a result that is an answer and no failure. ROCm 7 would keep it as the last error, which RCCL reads.
static int answered(JNIEnv *env, jclass hip, const char *call, hipError_t result, hipError_t answer) {
  if (result != answer) {
    return !check(env, hip, call, result);
  }
  (void)api.hipGetLastError();
  return 1;
}

static int check_compiler(JNIEnv *env, jclass hip, const char *call, hiprtcResult result) {
  return result == HIPRTC_SUCCESS || fail(env, hip, call, api.hiprtcGetErrorString(result));
}

#define CALL(name, ...) check(env, hip, #name, api.name(__VA_ARGS__))
#define CALL_COMPILER(name, ...) check_compiler(env, hip, #name, api.name(__VA_ARGS__))

// Java passes dlsym in. Linked here, it would tie the library to a glibc as new as that of the machine that built it.
typedef void *(*Lookup)(void *library, const char *name);

#define BIND(name)                                                                                                     \
  if (!(api.name = ((Lookup)POINTER(dlsym))(POINTER(library), #name))) {                                               \
    fail(env, hip, #name, "this ROCm lacks the function");                                                             \
    return;                                                                                                            \
  }

NATIVE(void, bindRuntime, jlong dlsym, jlong library) { RUNTIME_FUNCTIONS(BIND); }

NATIVE(void, bindCompiler, jlong dlsym, jlong library) { COMPILER_FUNCTIONS(BIND); }

// Devices

NATIVE(jint, runtimeVersion) {
  int version = 0;
  CALL(hipRuntimeGetVersion, &version);
  return version;
}

NATIVE(jint, deviceCount) {
  int count = 0;
  return answered(env, hip, "hipGetDeviceCount", api.hipGetDeviceCount(&count), hipErrorNoDevice) ? 0 : count;
}

NATIVE(void, setDevice, jint device) { CALL(hipSetDevice, device); }

NATIVE(jstring, deviceName, jint device) {
  char name[256] = "";
  return CALL(hipDeviceGetName, name, sizeof name - 1, device) ? (*env)->NewStringUTF(env, name) : NULL;
}

NATIVE(jstring, busId, jint device) {
  char id[64] = "";
  return CALL(hipDeviceGetPCIBusId, id, sizeof id - 1, device) ? (*env)->NewStringUTF(env, id) : NULL;
}

NATIVE(jint, capability, jint device) {
  int major = 0;
  int minor = 0;
  if (CALL(hipDeviceGetAttribute, &major, hipDeviceAttributeComputeCapabilityMajor, device)) {
    CALL(hipDeviceGetAttribute, &minor, hipDeviceAttributeComputeCapabilityMinor, device);
  }
  return 10 * major + minor;
}

NATIVE(jint, computeUnits, jint device) {
  int count = 0;
  CALL(hipDeviceGetAttribute, &count, hipDeviceAttributeMultiprocessorCount, device);
  return count;
}

// Memory

NATIVE(jlong, memoryBytes, jboolean free) {
  size_t free_bytes = 0;
  size_t total_bytes = 0;
  CALL(hipMemGetInfo, &free_bytes, &total_bytes);
  return (jlong)(free ? free_bytes : total_bytes);
}

// For a function that gives one handle through its first argument.
#define RETURN_HANDLE(type, name, ...)                                                                                 \
  type handle = NULL;                                                                                                  \
  CALL(name, &handle, __VA_ARGS__);                                                                                    \
  return WORD(handle)

NATIVE(jlong, malloc, jlong bytes) { RETURN_HANDLE(void *, hipMalloc, bytes); }

// As rccl-tests has it: hipDeviceMallocUncached, which older headers lack, from ROCm 5.7 on.
NATIVE(jlong, mallocFine, jlong bytes) {
  const unsigned uncached = 3;
  int version = 0;
  CALL(hipRuntimeGetVersion, &version);
  RETURN_HANDLE(void *, hipExtMallocWithFlags, bytes, version >= 50700000 ? uncached : hipDeviceMallocFinegrained);
}

NATIVE(jlong, mallocHost, jlong bytes) { RETURN_HANDLE(void *, hipHostMalloc, bytes, hipHostMallocDefault); }

NATIVE(jlong, mallocManaged, jlong bytes) { RETURN_HANDLE(void *, hipMallocManaged, bytes, hipMemAttachGlobal); }

NATIVE(void, free, jlong address) { CALL(hipFree, POINTER(address)); }

NATIVE(void, freeHost, jlong address) { CALL(hipHostFree, POINTER(address)); }

NATIVE(void, memset, jlong address, jlong bytes, jbyte value, jlong stream) {
  CALL(hipMemsetAsync, POINTER(address), (unsigned char)value, bytes, POINTER(stream));
}

NATIVE(void, memcpy, jlong to, jlong from, jlong bytes, jlong stream) {
  CALL(hipMemcpyAsync, POINTER(to), POINTER(from), bytes, hipMemcpyDefault, POINTER(stream));
}

// Streams and events

NATIVE(jlong, streamCreate) { RETURN_HANDLE(hipStream_t, hipStreamCreateWithFlags, hipStreamNonBlocking); }

NATIVE(void, streamDestroy, jlong stream) { CALL(hipStreamDestroy, POINTER(stream)); }

NATIVE(jboolean, streamIsIdle, jlong stream) {
  return !answered(env, hip, "hipStreamQuery", api.hipStreamQuery(POINTER(stream)), hipErrorNotReady);
}

NATIVE(void, streamSynchronize, jlong stream) { CALL(hipStreamSynchronize, POINTER(stream)); }

NATIVE(jlong, eventCreate) { RETURN_HANDLE(hipEvent_t, hipEventCreateWithFlags, hipEventDefault); }

NATIVE(void, eventDestroy, jlong event) { CALL(hipEventDestroy, POINTER(event)); }

NATIVE(void, eventRecord, jlong event, jlong stream) { CALL(hipEventRecord, POINTER(event), POINTER(stream)); }

NATIVE(jfloat, eventElapsedMs, jlong start, jlong stop) {
  float elapsed_ms = 0;
  CALL(hipEventElapsedTime, &elapsed_ms, POINTER(start), POINTER(stop));
  return elapsed_ms;
}

// Graphs

NATIVE(void, beginCapture, jlong stream) {
  CALL(hipStreamBeginCapture, POINTER(stream), hipStreamCaptureModeThreadLocal);
}

NATIVE(jlong, endCapture, jlong stream) {
  hipGraph_t graph = NULL;
  CALL(hipStreamEndCapture, POINTER(stream), &graph);
  return WORD(graph);
}

NATIVE(jlong, graphInstantiate, jlong graph) {
  RETURN_HANDLE(hipGraphExec_t, hipGraphInstantiate, POINTER(graph), NULL, NULL, 0);
}

NATIVE(void, graphLaunch, jlong instance, jlong stream) { CALL(hipGraphLaunch, POINTER(instance), POINTER(stream)); }

NATIVE(void, graphDestroy, jlong instance, jlong graph) {
  if (CALL(hipGraphExecDestroy, POINTER(instance))) {
    CALL(hipGraphDestroy, POINTER(graph));
  }
}

// Sharing

NATIVE(jboolean, enablePeerAccess, jint device, jint peer) {
  int possible = 0;
  if (CALL(hipDeviceCanAccessPeer, &possible, device, peer) && possible) {
    hipError_t result = api.hipDeviceEnablePeerAccess(peer, 0);
    answered(env, hip, "hipDeviceEnablePeerAccess", result, hipErrorPeerAccessAlreadyEnabled);
  }
  return possible != 0;
}

NATIVE(void, exportMemory, jlong address, jbyteArray bytes) {
  hipIpcMemHandle_t exported = {{0}};
  if (CALL(hipIpcGetMemHandle, &exported, POINTER(address))) {
    (*env)->SetByteArrayRegion(env, bytes, 0, sizeof exported, (jbyte *)&exported);
  }
}

// The one constant that has changed: hipIpcMemLazyEnablePeerAccess. Each runtime takes only its own value.
NATIVE(jlong, importMemory, jbyteArray bytes, jint hip_major) {
  hipIpcMemHandle_t exported;
  (*env)->GetByteArrayRegion(env, bytes, 0, sizeof exported, (jbyte *)&exported);
  RETURN_HANDLE(void *, hipIpcOpenMemHandle, exported, hip_major >= 6);
}

NATIVE(void, closeImportedMemory, jlong address) { CALL(hipIpcCloseMemHandle, POINTER(address)); }

// Kernels. Texts and code lie in native memory that Java owns.

NATIVE(jlong, programCreate, jlong source, jlong name) {
  hiprtcProgram program = NULL;
  CALL_COMPILER(hiprtcCreateProgram, &program, POINTER(source), POINTER(name), 0, NULL, NULL);
  return WORD(program);
}

// Gives the size of the code, or fails with the compiler's messages.
NATIVE(jlong, programCompile, jlong program, jint option_count, jlong options) {
  size_t bytes = 0;
  hiprtcResult result = api.hiprtcCompileProgram(POINTER(program), option_count, POINTER(options));
  if (result == HIPRTC_SUCCESS) {
    CALL_COMPILER(hiprtcGetCodeSize, POINTER(program), &bytes);
    return (jlong)bytes;
  }
  char log[1 << 16] = "";
  if (api.hiprtcGetProgramLogSize(POINTER(program), &bytes) == HIPRTC_SUCCESS && bytes < sizeof log) {
    (void)api.hiprtcGetProgramLog(POINTER(program), log);
  }
  return fail(env, hip, "hiprtcCompileProgram", log[0] ? log : api.hiprtcGetErrorString(result));
}

NATIVE(void, programCode, jlong program, jlong code) { CALL_COMPILER(hiprtcGetCode, POINTER(program), POINTER(code)); }

NATIVE(void, programDestroy, jlong program) {
  hiprtcProgram handle = POINTER(program);
  CALL_COMPILER(hiprtcDestroyProgram, &handle);
}

NATIVE(jlong, moduleLoad, jlong code) { RETURN_HANDLE(hipModule_t, hipModuleLoadData, POINTER(code)); }

NATIVE(void, moduleUnload, jlong module) { CALL(hipModuleUnload, POINTER(module)); }

NATIVE(jlong, moduleFunction, jlong module, jlong name) {
  RETURN_HANDLE(hipFunction_t, hipModuleGetFunction, POINTER(module), POINTER(name));
}

NATIVE(void, launch, jlong function, jint blocks, jint threads, jlong arguments, jlong stream) {
  CALL(hipModuleLaunchKernel, POINTER(function), blocks, 1, 1, threads, 1, 1, 0, POINTER(stream), POINTER(arguments),
       NULL);
}
