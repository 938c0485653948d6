package collbench.bench.results.trace;

import collbench.core.Named;
import collbench.core.data.DataType;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Element types as nccl-tests, PyTorch, C++ and people spell them. */
final class TypeNames {
    private TypeNames() {}

    static DataType named(String name) {
        DataType type = find(name);
        return type != null ? type : Named.find("type", name, List.of(DataType.values()));
    }

    /** PyTorch hands NCCL its booleans as uint8. AMD's 8-bit floats differ from NVIDIA's in their values alone. */
    static @Nullable DataType find(String name) {
        String letters = name.toLowerCase(Locale.ROOT)
                .replace("c10::", "")
                .replace("torch.", "")
                .replace("_", "")
                .replace(" ", "");
        return switch (letters) {
            case "int8", "char", "signedchar" -> DataType.INT8;
            case "uint8", "byte", "unsignedchar", "bool" -> DataType.UINT8;
            case "int32", "int" -> DataType.INT32;
            case "uint32", "unsignedint" -> DataType.UINT32;
            case "int64", "long", "longint", "longlong" -> DataType.INT64;
            case "uint64", "longunsignedint", "unsignedlong" -> DataType.UINT64;
            case "half", "float16", "fp16" -> DataType.HALF;
            case "float", "float32", "fp32" -> DataType.FLOAT;
            case "double", "float64", "fp64" -> DataType.DOUBLE;
            case "bfloat16", "bf16" -> DataType.BFLOAT16;
            case "f8e4m3", "fp8e4m3", "float8e4m3fn", "float8e4m3fnuz" -> DataType.F8E4M3;
            case "f8e5m2", "fp8e5m2", "float8e5m2", "float8e5m2fnuz" -> DataType.F8E5M2;
            default -> null;
        };
    }
}
