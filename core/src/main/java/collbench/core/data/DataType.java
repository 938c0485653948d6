package collbench.core.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import collbench.core.Named;
import collbench.core.data.FloatCodec.Overflow;
import java.lang.foreign.MemorySegment;

/** The element types of nccl-tests, in its order and under its names. */
@SuppressWarnings("ImmutableEnumChecker") // Every codec is a record of primitives.
public enum DataType implements Named {
    INT8("int8", 1, new IntegerCodec(8, true)),
    UINT8("uint8", 1, new IntegerCodec(8, false)),
    INT32("int32", 4, new IntegerCodec(32, true)),
    UINT32("uint32", 4, new IntegerCodec(32, false)),
    INT64("int64", 8, new IntegerCodec(64, true)),
    UINT64("uint64", 8, new IntegerCodec(64, false)),
    HALF("half", 2, new FloatCodec(5, 10, 15, Overflow.INFINITY)),
    FLOAT("float", 4, new FloatCodec(8, 23, 127, Overflow.INFINITY)),
    DOUBLE("double", 8, new FloatCodec(11, 52, 1023, Overflow.INFINITY)),
    BFLOAT16("bfloat16", 2, new FloatCodec(8, 7, 127, Overflow.INFINITY)),
    F8E4M3("f8e4m3", 1, new FloatCodec(4, 3, 7, Overflow.NO_INFINITY)),
    F8E5M2("f8e5m2", 1, new FloatCodec(5, 2, 15, Overflow.SATURATE));

    private final String label;
    private final int bytes;
    private final Codec codec;

    DataType(String label, int bytes, Codec codec) {
        this.label = label;
        this.bytes = bytes;
        this.codec = codec;
    }

    @Override
    public String label() {
        return label;
    }

    public int bytes() {
        return bytes;
    }

    public Codec codec() {
        return codec;
    }

    /** The bits of element {@code index}. */
    public long read(MemorySegment elements, long index) {
        return switch (bytes) {
            case 1 -> Byte.toUnsignedLong(elements.get(JAVA_BYTE, index));
            case 2 -> Short.toUnsignedLong(elements.getAtIndex(JAVA_SHORT_UNALIGNED, index));
            case 4 -> Integer.toUnsignedLong(elements.getAtIndex(JAVA_INT_UNALIGNED, index));
            default -> elements.getAtIndex(JAVA_LONG_UNALIGNED, index);
        };
    }

    public void write(MemorySegment elements, long index, long bits) {
        switch (bytes) {
            case 1 -> elements.set(JAVA_BYTE, index, (byte) bits);
            case 2 -> elements.setAtIndex(JAVA_SHORT_UNALIGNED, index, (short) bits);
            case 4 -> elements.setAtIndex(JAVA_INT_UNALIGNED, index, (int) bits);
            default -> elements.setAtIndex(JAVA_LONG_UNALIGNED, index, bits);
        }
    }
}
