package app.coffer.fs.trash;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** The bytes of a batch's log: entries, each after its length, and a sum once the batch is complete. */
final class LogCodec {
    static final String FILE = "changes";
    static final int SUM_BYTES = Integer.BYTES + 1 + Long.BYTES;
    /** A writer starts a new batch long before. */
    static final int MOST_BYTES = 64 << 20;

    private static final byte SUM = 127;
    private static final int FIXED_BYTES = 64;
    private static final List<LogEntry.Operation> TYPES = List.of(LogEntry.Operation.values());
    private static final List<Kind> KINDS = List.of(Kind.FILE, Kind.FOLDER, Kind.LINK, Kind.OTHER);

    private LogCodec() {}

    static ByteBuffer encode(LogEntry entry) {
        var path = entry.path().toString().getBytes(UTF_8);
        var other = entry.other().getBytes(UTF_8);
        var folder = entry.folder();
        int room = FIXED_BYTES + path.length + other.length;
        if (folder != null) {
            for (var xattr : folder.xattrs().entrySet()) {
                room += 2 * Integer.BYTES + xattr.getKey().getBytes(UTF_8).length + xattr.getValue().length;
            }
        }
        var out = ByteBuffer.allocate(room).position(Integer.BYTES);
        out.put((byte) TYPES.indexOf(entry.type())).put((byte) KINDS.indexOf(entry.kind()));
        out.putLong(LogEntry.microsOf(entry.time())).putLong(entry.size());
        var modified = entry.modified();
        out.putLong(modified.getEpochSecond()).putInt(modified.getNano());
        put(out, path);
        put(out, other);
        if (folder != null) {
            out.putInt(folder.mode()).putInt(folder.owner()).putInt(folder.group());
            folder.xattrs().forEach((name, value) -> {
                put(out, name.getBytes(UTF_8));
                put(out, value);
            });
        }
        return out.putInt(0, out.position() - Integer.BYTES).flip();
    }

    private static void put(ByteBuffer out, byte[] bytes) {
        out.putInt(bytes.length).put(bytes);
    }

    /** What the batch took when it was complete, which spares counting it at each unlock. */
    static ByteBuffer encodeSum(long bytes) {
        return ByteBuffer.allocate(SUM_BYTES)
                .putInt(SUM_BYTES - Integer.BYTES)
                .put(SUM)
                .putLong(bytes)
                .flip();
    }

    /** From a log's last bytes. Negative if they are no sum. */
    static long sumIn(ByteBuffer tail) {
        boolean isSum =
                tail.remaining() == SUM_BYTES && tail.getInt() == SUM_BYTES - Integer.BYTES && tail.get() == SUM;
        return isSum ? tail.getLong() : -1;
    }

    /** Gives the entries as far as they can be read, and returns whether that was all. */
    static boolean decode(ByteBuffer log, Consumer<LogEntry> entries) {
        try {
            while (log.hasRemaining()) {
                var in = ByteBuffer.wrap(bytesIn(log));
                byte type = in.get();
                if (type != SUM) {
                    entries.accept(decode(TYPES.get(type), in));
                }
            }
            return true;
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | DateTimeException
                | ArithmeticException
                | FsException _) {
            return false;
        }
    }

    private static LogEntry decode(LogEntry.Operation type, ByteBuffer in) throws FsException {
        var kind = KINDS.get(in.get());
        var time = LogEntry.timeOf(in.getLong());
        long size = in.getLong();
        var modified = Instant.ofEpochSecond(in.getLong(), in.getInt());
        var path = TreePath.parse(textIn(in));
        var other = textIn(in);
        Metadata folder = null;
        if (type == LogEntry.Operation.FOLDER_REMOVED) {
            folder = new Metadata(in.getInt(), in.getInt(), in.getInt(), modified, new HashMap<>());
            while (in.hasRemaining()) {
                folder.xattrs().put(textIn(in), bytesIn(in));
            }
        }
        var entry = new LogEntry(type, time, kind, path, other, size, modified, folder);
        boolean isSound = switch (type) {
            case GAP -> true;
            case MOVED, EXCHANGED -> isOnDrive(path) && isOnDrive(entry.otherPath());
            case REMOVED, REPLACED, APPENDED, RETURNED -> isOnDrive(path) && kind != Kind.FOLDER;
            case FOLDER_REMOVED -> isOnDrive(path) && kind == Kind.FOLDER;
            case CREATED, DISMISSED -> isOnDrive(path);
        };
        if (!isSound || size < 0) {
            throw new FsException(Errno.DAMAGED);
        }
        return entry;
    }

    private static boolean isOnDrive(TreePath path) {
        return !path.isRoot() && !FileTree.isInTrash(path);
    }

    private static String textIn(ByteBuffer in) {
        return new String(bytesIn(in), UTF_8);
    }

    private static byte[] bytesIn(ByteBuffer in) {
        int length = in.getInt();
        var bytes = new byte[Objects.checkIndex(length, in.remaining() + 1)];
        in.get(bytes);
        return bytes;
    }
}
