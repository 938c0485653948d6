package collbench.mpi;

import static java.util.Objects.requireNonNull;

import collbench.core.data.DataType;
import collbench.core.data.ReduceOp;
import java.util.Map;
import java.util.Optional;

/** MPI's names for our types. */
final class MpiTypes {
    /** Two-byte elements are moved as uint16. Nothing reduces them: see {@link #refusal}. */
    private static final Map<DataType, String> IN_C = Map.of(
            DataType.INT8,
            "INT8_T",
            DataType.UINT8,
            "UINT8_T",
            DataType.INT32,
            "INT32_T",
            DataType.UINT32,
            "UINT32_T",
            DataType.INT64,
            "INT64_T",
            DataType.UINT64,
            "UINT64_T",
            DataType.FLOAT,
            "FLOAT",
            DataType.DOUBLE,
            "DOUBLE",
            DataType.HALF,
            "UINT16_T");

    private static final Map<DataType, String> IN_JAVA = Map.of(
            DataType.UINT8,
            "BYTE",
            DataType.INT32,
            "INT",
            DataType.INT64,
            "LONG",
            DataType.FLOAT,
            "FLOAT",
            DataType.DOUBLE,
            "DOUBLE",
            DataType.HALF,
            "CHAR");

    private MpiTypes() {}

    static String inC(DataType type) {
        return requireNonNull(IN_C.get(type));
    }

    static Optional<String> inJava(DataType type) {
        return Optional.ofNullable(IN_JAVA.get(type));
    }

    /** A type that both bindings have. */
    static DataType ofSameWidth(DataType type) {
        return switch (type.bytes()) {
            case 1 -> DataType.UINT8;
            case 2 -> DataType.HALF;
            case 4 -> DataType.FLOAT;
            default -> DataType.DOUBLE;
        };
    }

    static Optional<String> refusal(DataType type, ReduceOp op) {
        if (op == ReduceOp.AVG) {
            return Optional.of("MPI has no avg");
        }
        boolean known = IN_C.containsKey(type) && type != DataType.HALF;
        return known ? Optional.empty() : Optional.of("MPI cannot reduce " + type.label());
    }
}
