package collbench.cuda;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import jcuda.NativePointerObject;
import jcuda.driver.CUipcMemHandle;

/**
 * The values inside JCuda's wrappers, which it keeps private. NCCL and other processes need them, and a wrapper that can
 * be pointed elsewhere need not be allocated for each call.
 */
final class JcudaHandles {
    private static final VarHandle POINTER = field(NativePointerObject.class, "nativePointer", long.class);
    private static final VarHandle MEMORY_BYTES = field(CUipcMemHandle.class, "reserved", byte[].class);

    private JcudaHandles() {}

    static long of(NativePointerObject wrapper) {
        return (long) POINTER.get(wrapper);
    }

    static <T extends NativePointerObject> T point(T wrapper, long handle) {
        POINTER.set((NativePointerObject) wrapper, handle);
        return wrapper;
    }

    /** The wrapper's own array, not a copy. */
    static byte[] bytes(CUipcMemHandle wrapper) {
        return (byte[]) MEMORY_BYTES.get(wrapper);
    }

    private static VarHandle field(Class<?> owner, String name, Class<?> type) {
        try {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).findVarHandle(owner, name, type);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("JCuda has changed", e);
        }
    }
}
