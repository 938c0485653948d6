package collbench.bench.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import collbench.core.BenchException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns records of numbers, texts, enums, lists and maps into bytes for another rank of the same build. Jackson would do
 * it too, but takes longer to start than the rest of a rank.
 */
final class RecordCodec {
    private RecordCodec() {}

    static byte[] encode(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            write(new DataOutputStream(bytes), value);
        } catch (IOException | ReflectiveOperationException e) {
            throw new IllegalArgumentException("cannot send " + value.getClass(), e);
        }
        return bytes.toByteArray();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"
    }) // Every rank is in the same call, so the types agree.
    static <T> T decode(byte[] bytes) {
        try {
            return (T) requireNonNull(read(new DataInputStream(new ByteArrayInputStream(bytes))));
        } catch (IOException | ReflectiveOperationException e) {
            throw BenchException.badEnvironment(
                    "cannot read what another rank sent (" + e + "); give all ranks the same bench.jar");
        }
    }

    /** A letter for the kind of value, and then the value. */
    @SuppressWarnings("EnumOrdinal") // Both sides are of one build.
    private static void write(DataOutputStream out, @Nullable Object value)
            throws IOException, ReflectiveOperationException {
        switch (value) {
            case null -> out.write('-');
            case Boolean truth -> out.write(truth ? 't' : 'f');
            case Integer number -> tagged(out, 'i').writeInt(number);
            case Long number -> tagged(out, 'l').writeLong(number);
            case Double number -> tagged(out, 'd').writeDouble(number);
            case String text -> {
                byte[] utf8 = text.getBytes(UTF_8);
                tagged(out, 's').writeInt(utf8.length);
                out.write(utf8);
            }
            case Enum<?> constant -> {
                tagged(out, 'e').writeUTF(constant.getDeclaringClass().getName());
                out.writeInt(constant.ordinal());
            }
            case List<?> list -> {
                tagged(out, 'L').writeInt(list.size());
                for (Object item : list) {
                    write(out, item);
                }
            }
            case Map<?, ?> map -> {
                tagged(out, 'M').writeInt(map.size());
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    write(out, entry.getKey());
                    write(out, entry.getValue());
                }
            }
            case Record record -> {
                tagged(out, 'R').writeUTF(record.getClass().getName());
                for (Method accessor : SHAPES.get(record.getClass()).accessors) {
                    write(out, accessor.invoke(record));
                }
            }
            default -> throw new IOException("it holds a " + value.getClass());
        }
    }

    private static @Nullable Object read(DataInputStream in) throws IOException, ReflectiveOperationException {
        int tag = in.readByte();
        return switch (tag) {
            case '-' -> null;
            case 't', 'f' -> tag == 't';
            case 'i' -> in.readInt();
            case 'l' -> in.readLong();
            case 'd' -> in.readDouble();
            case 's' -> new String(in.readNBytes(in.readInt()), UTF_8);
            case 'e' -> Class.forName(in.readUTF()).getEnumConstants()[in.readInt()];
            case 'L' -> Arrays.asList(readMany(in, in.readInt()));
            case 'M' -> {
                Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
                for (int left = in.readInt(); left > 0; left--) {
                    map.put(read(in), read(in));
                }
                yield map;
            }
            case 'R' -> {
                Shape shape = SHAPES.get(Class.forName(in.readUTF()).asSubclass(Record.class));
                yield shape.constructor.newInstance(readMany(in, shape.accessors.size()));
            }
            default -> throw new IOException("no value starts with " + tag);
        };
    }

    private static Object[] readMany(DataInputStream in, int count) throws IOException, ReflectiveOperationException {
        List<@Nullable Object> values = new ArrayList<>();
        while (values.size() < count) {
            values.add(read(in));
        }
        return values.toArray();
    }

    private static DataOutputStream tagged(DataOutputStream out, char tag) throws IOException {
        out.write(tag);
        return out;
    }

    private record Shape(Constructor<?> constructor, List<Method> accessors) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            List<Method> accessors = Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getAccessor)
                    .toList();
            try {
                Constructor<?> constructor = type.getDeclaredConstructor(
                        accessors.stream().map(Method::getReturnType).toArray(Class<?>[]::new));
                constructor.setAccessible(true);
                accessors.forEach(accessor -> accessor.setAccessible(true));
                return new Shape(constructor, accessors);
            } catch (NoSuchMethodException impossible) {
                throw new AssertionError(impossible);
            }
        }
    };
}
