package collbench.bench.results.trace;

import collbench.bench.results.LimitedInput;
import collbench.core.BenchException;
import collbench.core.Sizes;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.razorvine.pickle.Opcodes;
import net.razorvine.pickle.Unpickler;

/**
 * Reads a pickled dictionary of plain data. The library sees only the opcodes that are listed here, and none of them
 * names a class, calls anything or builds an object.
 */
final class Pickle extends Unpickler {
    private static final int MAX_BYTES = 128 << 20;
    private static final int MAX_TEXT_BYTES = 16 << 20;

    private final LimitedInput in;
    private boolean cutShort;

    Pickle(LimitedInput in) {
        this.in = in;
    }

    static boolean starts(byte[] head) {
        return head.length > 1 && head[0] == (byte) Opcodes.PROTO && head[1] >= 2 && head[1] <= 5;
    }

    Map<?, ?> read() throws IOException {
        in.allow(MAX_BYTES, "a pickle is larger than the limit of " + Sizes.format(MAX_BYTES));
        try {
            return Values.map(load(endingLoudly()));
        } catch (BenchException refused) {
            throw refused;
        } catch (EOFException cut) {
            cutShort = true;
            return unfinished();
        } catch (RuntimeException e) {
            // The library casts and pops without looking.
            throw damaged();
        }
    }

    boolean cutShort() {
        return cutShort;
    }

    @Override
    protected Object dispatch(short opcode) throws IOException {
        switch (opcode) {
            case Opcodes.PROTO,
                    Opcodes.FRAME,
                    Opcodes.STOP,
                    Opcodes.MARK,
                    Opcodes.NONE,
                    Opcodes.NEWTRUE,
                    Opcodes.NEWFALSE,
                    Opcodes.BININT,
                    Opcodes.BININT1,
                    Opcodes.BININT2,
                    Opcodes.LONG1,
                    Opcodes.BINFLOAT,
                    Opcodes.SHORT_BINUNICODE,
                    Opcodes.EMPTY_LIST,
                    Opcodes.APPEND,
                    Opcodes.APPENDS,
                    Opcodes.EMPTY_DICT,
                    Opcodes.EMPTY_TUPLE,
                    Opcodes.TUPLE,
                    Opcodes.TUPLE1,
                    Opcodes.TUPLE2,
                    Opcodes.TUPLE3,
                    Opcodes.BINPUT,
                    Opcodes.LONG_BINPUT,
                    Opcodes.MEMOIZE,
                    Opcodes.BINGET,
                    Opcodes.LONG_BINGET -> {}
            case Opcodes.BINUNICODE -> checkLength();
            case Opcodes.SETITEM -> {
                Object value = stack.pop();
                checkKey(stack.peek());
                stack.add(value);
            }
            case Opcodes.SETITEMS -> checkKeys();
            default ->
                throw BenchException.badInput(String.format(
                        Locale.ROOT,
                        "the pickle holds more than a flight recorder's plain data (opcode 0x%02x); nothing in it was run",
                        opcode));
        }
        return super.dispatch(opcode);
    }

    /** The library would take the -1 at the end of its input for an operand, such as an index into its memo. */
    private InputStream endingLoudly() {
        return new FilterInputStream(in) {
            @Override
            public int read() throws IOException {
                return unlessEnded(super.read());
            }

            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                return unlessEnded(super.read(buffer, offset, length));
            }
        };
    }

    private static int unlessEnded(int read) throws EOFException {
        if (read < 0) {
            throw new EOFException();
        }
        return read;
    }

    /** The library allocates what a length asks for before it reads. */
    private void checkLength() throws IOException {
        byte[] length = in.peek(Integer.BYTES);
        if (length.length == Integer.BYTES
                && Integer.compareUnsigned(
                                ByteBuffer.wrap(length)
                                        .order(ByteOrder.LITTLE_ENDIAN)
                                        .getInt(),
                                MAX_TEXT_BYTES)
                        > 0) {
            throw damaged();
        }
    }

    private void checkKeys() {
        List<Object> items = stack.pop_all_since_marker();
        for (int key = 0; key < items.size(); key += 2) {
            checkKey(items.get(key));
        }
        if (items.size() % 2 != 0) {
            throw damaged();
        }
        stack.add_mark();
        items.forEach(stack::add);
    }

    /** To hash a list that holds itself would never end. */
    private static void checkKey(Object key) {
        if (!(key instanceof String || key instanceof Number)) {
            throw damaged();
        }
    }

    /**
     * Items wait on the stack after a mark until their container ends: {@code dict mark key value … key list mark item
     * item …}. A dictionary among those items that was cut is still empty.
     */
    private Map<?, ?> unfinished() {
        stack.add_mark();
        Object marker = stack.pop();
        List<Object> items = new ArrayList<>();
        while (stack.size() > 0) {
            items.add(stack.pop());
        }
        List<List<Object>> levels = new ArrayList<>(List.of(new ArrayList<>()));
        for (Object item : items.reversed()) {
            if (marker.equals(item)) {
                levels.add(new ArrayList<>());
            } else {
                levels.getLast().add(item);
            }
        }
        // Cut after its last field, the dictionary is whole.
        Map<Object, Object> top = new HashMap<>(Values.map(Values.first(levels.getFirst())));
        List<Object> fields = levels.size() > 1 ? levels.get(1) : List.of();
        for (int key = 0; key + 1 < fields.size(); key += 2) {
            Object value = fields.get(key + 1);
            if (key + 2 == fields.size() && levels.size() > 2 && value instanceof List<?> begun) {
                List<Object> joined = new ArrayList<>(begun);
                joined.addAll(levels.get(2));
                value = joined;
            }
            top.put(Values.text(fields.get(key)), value);
        }
        return top;
    }

    private static BenchException damaged() {
        return BenchException.badInput("the pickle is damaged");
    }
}
