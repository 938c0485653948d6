package collbench.cuda;

import static collbench.cuda.CudaRuntime.check;
import static collbench.cuda.JcudaHandles.point;
import static java.nio.charset.StandardCharsets.UTF_8;
import static jcuda.driver.JCudaDriver.cuCtxEnablePeerAccess;
import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDeviceCanAccessPeer;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceGetPCIBusId;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuEventCreate;
import static jcuda.driver.JCudaDriver.cuEventDestroy;
import static jcuda.driver.JCudaDriver.cuEventElapsedTime;
import static jcuda.driver.JCudaDriver.cuEventRecord;
import static jcuda.driver.JCudaDriver.cuGraphDestroy;
import static jcuda.driver.JCudaDriver.cuGraphExecDestroy;
import static jcuda.driver.JCudaDriver.cuGraphInstantiate;
import static jcuda.driver.JCudaDriver.cuGraphLaunch;
import static jcuda.driver.JCudaDriver.cuIpcCloseMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcGetMemHandle;
import static jcuda.driver.JCudaDriver.cuIpcOpenMemHandle;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuMemcpyAsync;
import static jcuda.driver.JCudaDriver.cuMemsetD8Async;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;
import static jcuda.driver.JCudaDriver.cuModuleUnload;
import static jcuda.driver.JCudaDriver.cuStreamBeginCapture;
import static jcuda.driver.JCudaDriver.cuStreamCreate;
import static jcuda.driver.JCudaDriver.cuStreamDestroy;
import static jcuda.driver.JCudaDriver.cuStreamEndCapture;
import static jcuda.driver.JCudaDriver.cuStreamQuery;
import static jcuda.driver.JCudaDriver.cuStreamSynchronize;

import collbench.core.backend.Device;
import collbench.core.backend.MemoryKind;
import collbench.core.gpu.Gpu;
import collbench.core.gpu.KernelFile;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.CUfunction;
import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.CUipcMemHandle;
import jcuda.driver.CUipcMem_flags;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.CUstream;
import jcuda.driver.CUstreamCaptureMode;
import jcuda.driver.CUstream_flags;

/** One device's primary context, which is the one that NCCL and MPI use too. */
final class CudaGpu implements Gpu {
    private final CudaRuntime runtime;
    private final CUdevice handle;
    private final CUcontext context;
    private final Device device;

    // Wrappers that each call points at its own arguments.
    private final CUdeviceptr target = new CUdeviceptr();
    private final CUdeviceptr source = new CUdeviceptr();
    private final CUstream anyStream = new CUstream();
    private final CUevent anyEvent = new CUevent();
    private final CUevent laterEvent = new CUevent();
    private final CUgraphExec anyGraph = new CUgraphExec();
    private final CUmodule anyModule = new CUmodule();
    private final CUfunction anyFunction = new CUfunction();
    private final Pointer arguments = new Pointer();
    private final float[] elapsedMs = new float[1];

    CudaGpu(CudaRuntime runtime, int index) {
        this.runtime = runtime;
        this.handle = deviceAt(index);
        this.context = contextOf(handle);
        byte[] name = new byte[256];
        check("cuDeviceGetName", cuDeviceGetName(name, name.length, handle));
        String[] busId = new String[1];
        check("cuDeviceGetPCIBusId", cuDeviceGetPCIBusId(busId, 32, handle));
        this.device = Gpu.describe(index, busId[0], new String(name, UTF_8).split("\0", 2)[0]);
        makeCurrent();
    }

    @Override
    public Device device() {
        return device;
    }

    @Override
    public int capability() {
        return 10 * attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
                + attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
    }

    @Override
    public boolean fnuz() {
        return false;
    }

    @Override
    public void makeCurrent() {
        check("cuCtxSetCurrent", cuCtxSetCurrent(context));
    }

    @Override
    public long totalBytes() {
        long[] total = {0};
        check("cuMemGetInfo", cuMemGetInfo(new long[1], total));
        return total[0];
    }

    @Override
    public long freeBytes() {
        long[] free = {0};
        check("cuMemGetInfo", cuMemGetInfo(free, new long[1]));
        return free[0];
    }

    @Override
    public long allocate(long bytes, MemoryKind kind) {
        if (kind != MemoryKind.COARSE) {
            throw new IllegalArgumentException(kind.label() + " memory is ROCm's");
        }
        check("cuMemAlloc of " + bytes + " bytes", cuMemAlloc(target, bytes));
        return JcudaHandles.of(target);
    }

    @Override
    public void free(long address, MemoryKind kind) {
        check("cuMemFree", cuMemFree(point(target, address)));
    }

    @Override
    public void set(long address, long bytes, byte value, long stream) {
        check("cuMemsetD8Async", cuMemsetD8Async(point(target, address), value, bytes, point(anyStream, stream)));
    }

    @Override
    public void copy(long to, long from, long bytes, long stream) {
        check("cuMemcpyAsync", cuMemcpyAsync(point(target, to), point(source, from), bytes, point(anyStream, stream)));
    }

    @Override
    public long createStream() {
        check("cuStreamCreate", cuStreamCreate(anyStream, CUstream_flags.CU_STREAM_NON_BLOCKING));
        return JcudaHandles.of(anyStream);
    }

    @Override
    public void destroyStream(long stream) {
        check("cuStreamDestroy", cuStreamDestroy(point(anyStream, stream)));
    }

    @Override
    public boolean isIdle(long stream) {
        int result = cuStreamQuery(point(anyStream, stream));
        if (result == CUresult.CUDA_ERROR_NOT_READY) {
            return false;
        }
        check("cuStreamQuery", result);
        return true;
    }

    @Override
    public void synchronize(long stream) {
        check("cuStreamSynchronize", cuStreamSynchronize(point(anyStream, stream)));
    }

    @Override
    public long createEvent() {
        check("cuEventCreate", cuEventCreate(anyEvent, CUevent_flags.CU_EVENT_DEFAULT));
        return JcudaHandles.of(anyEvent);
    }

    @Override
    public void destroyEvent(long event) {
        check("cuEventDestroy", cuEventDestroy(point(anyEvent, event)));
    }

    @Override
    public void recordEvent(long event, long stream) {
        check("cuEventRecord", cuEventRecord(point(anyEvent, event), point(anyStream, stream)));
    }

    @Override
    public float elapsedMs(long startEvent, long stopEvent) {
        check(
                "cuEventElapsedTime",
                cuEventElapsedTime(elapsedMs, point(anyEvent, startEvent), point(laterEvent, stopEvent)));
        return elapsedMs[0];
    }

    @Override
    public void beginCapture(long stream) {
        runtime.require(11_040, "-G");
        check(
                "cuStreamBeginCapture",
                cuStreamBeginCapture(
                        point(anyStream, stream), CUstreamCaptureMode.CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    }

    @Override
    public long endCapture(long stream) {
        CUgraph captured = new CUgraph();
        check("cuStreamEndCapture", cuStreamEndCapture(point(anyStream, stream), captured));
        check("cuGraphInstantiate", cuGraphInstantiate(anyGraph, captured, 0L));
        check("cuGraphDestroy", cuGraphDestroy(captured));
        return JcudaHandles.of(anyGraph);
    }

    @Override
    public void launchGraph(long graph, long stream) {
        check("cuGraphLaunch", cuGraphLaunch(point(anyGraph, graph), point(anyStream, stream)));
    }

    @Override
    public void destroyGraph(long graph) {
        check("cuGraphExecDestroy", cuGraphExecDestroy(point(anyGraph, graph)));
    }

    @Override
    public boolean enablePeerAccess(int peerIndex) {
        if (peerIndex == device.index()) {
            return true;
        }
        CUdevice peer = deviceAt(peerIndex);
        int[] possible = {0};
        check("cuDeviceCanAccessPeer", cuDeviceCanAccessPeer(possible, handle, peer));
        if (possible[0] == 0) {
            return false;
        }
        int result = cuCtxEnablePeerAccess(contextOf(peer), 0);
        if (result != CUresult.CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED) {
            check("cuCtxEnablePeerAccess", result);
        }
        return true;
    }

    @Override
    public boolean seesPeersAtOnce() {
        return true;
    }

    @Override
    public byte[] exportMemory(long address) {
        CUipcMemHandle exported = new CUipcMemHandle();
        check("cuIpcGetMemHandle", cuIpcGetMemHandle(exported, point(target, address)));
        return JcudaHandles.bytes(exported);
    }

    @Override
    public long importMemory(byte[] exported) {
        runtime.require(11_010, "sharing GPU memory between processes");
        CUipcMemHandle wrapper = new CUipcMemHandle();
        System.arraycopy(exported, 0, JcudaHandles.bytes(wrapper), 0, IPC_HANDLE_BYTES);
        check(
                "cuIpcOpenMemHandle",
                cuIpcOpenMemHandle(target, wrapper, CUipcMem_flags.CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
        return JcudaHandles.of(target);
    }

    @Override
    public void closeImportedMemory(long address) {
        check("cuIpcCloseMemHandle", cuIpcCloseMemHandle(point(target, address)));
    }

    @Override
    public long loadModule(KernelFile file) {
        byte[] ptx = (file.compiled(CudaGpu.class, ".ptx") + "\0").getBytes(UTF_8);
        check("cuModuleLoadData", cuModuleLoadData(anyModule, ptx));
        return JcudaHandles.of(anyModule);
    }

    @Override
    public void unloadModule(long module) {
        check("cuModuleUnload", cuModuleUnload(point(anyModule, module)));
    }

    @Override
    public long function(long module, String name) {
        check("cuModuleGetFunction", cuModuleGetFunction(anyFunction, point(anyModule, module), name));
        return JcudaHandles.of(anyFunction);
    }

    @Override
    public void launch(long function, int blocks, int threadsPerBlock, long argumentPointers, long stream) {
        point(anyFunction, function);
        point(anyStream, stream);
        point(arguments, argumentPointers);
        check(
                "cuLaunchKernel",
                cuLaunchKernel(anyFunction, blocks, 1, 1, threadsPerBlock, 1, 1, 0, anyStream, arguments, null));
    }

    private int attribute(int which) {
        int[] value = {0};
        check("cuDeviceGetAttribute", cuDeviceGetAttribute(value, which, handle));
        return value[0];
    }

    private static CUdevice deviceAt(int index) {
        CUdevice found = new CUdevice();
        check("cuDeviceGet", cuDeviceGet(found, index));
        return found;
    }

    /** It is never released: MPI may use it until the process ends. */
    private static CUcontext contextOf(CUdevice owner) {
        CUcontext primary = new CUcontext();
        check("cuDevicePrimaryCtxRetain", cuDevicePrimaryCtxRetain(primary, owner));
        return primary;
    }
}
