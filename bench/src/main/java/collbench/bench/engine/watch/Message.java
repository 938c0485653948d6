package collbench.bench.engine.watch;

import collbench.core.ExitStatus;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one watchdog tells another.
 *
 * @param idleNs for how long the sender's process has made no progress
 * @param positions of its worker threads
 * @param status with {@code text}, why the job ends
 */
record Message(Kind kind, int process, long idleNs, List<Position> positions, ExitStatus status, String text) {
    /** The first process asks and answers; the others report. */
    enum Kind {
        ASK,
        REPORT,
        HEARD,
        FAILED,
        /** The sender is still saving the result, and will end the job. */
        SAVING,
        END
    }

    private static final int LONGEST_TEXT = 2000;

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(kind.name());
        out.writeInt(process);
        out.writeLong(idleNs);
        out.writeByte(status.code());
        out.writeUTF(text.substring(0, Math.min(text.length(), LONGEST_TEXT)));
        out.writeShort(positions.size());
        for (Position position : positions) {
            out.writeLong(position.marks());
            out.writeUTF(position.phase());
        }
        return bytes.toByteArray();
    }

    static Message fromBytes(byte[] bytes) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        Kind kind = Kind.valueOf(in.readUTF());
        int process = in.readInt();
        long idleNs = in.readLong();
        ExitStatus status = ExitStatus.of(in.readByte());
        String text = in.readUTF();
        List<Position> positions = new ArrayList<>();
        for (int left = in.readShort(); left > 0; left--) {
            positions.add(new Position(in.readLong(), in.readUTF()));
        }
        return new Message(kind, process, idleNs, positions, status, text);
    }
}
