package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import app.coffer.os.Pool;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.concurrent.CompletableFuture;

/**
 * Decrypts ahead of a handle that reads straight on, since the kernel asks for only 128 KiB at a time. What was read
 * ahead is used only while the file has not been changed here, and for half a second.
 */
final class ReadAhead {
    private static final int RUN_BYTES = Workspace.CHUNKS * Sizes.CHUNK;
    private static final Pool<Buffer> BUFFERS = new Pool<>(Buffer::new);

    private final Ciphertext disk;
    private final OpenFile file;
    private final int version;
    private final SpareCores cores = new SpareCores();

    // Guarded by this object's monitor.
    private final ArrayDeque<Run> runs = new ArrayDeque<>(0);
    private long expected;
    private long streakStart;

    /** The length is 0 if it failed: the read that needs it will then say why. */
    private record Run(long start, Buffer buffer, CompletableFuture<Integer> length, long changes, long millis) {}

    private static final class Buffer {
        final byte[] bytes = new byte[RUN_BYTES];
    }

    ReadAhead(Ciphertext disk, OpenFile file, int version) {
        this.disk = disk;
        this.file = file;
        this.version = version;
    }

    int read(long position, ByteBuffer into) throws FsException {
        int ready = takeReady(position, into);
        return ready > 0 && !into.hasRemaining() ? ready : ready + file.read(version, position + ready, into);
    }

    private synchronized int takeReady(long position, ByteBuffer into) {
        long end = position + into.remaining();
        // The kernel's requests may overtake each other a little.
        boolean goesOn = Math.abs(position - expected) <= RUN_BYTES;
        streakStart = goesOn ? streakStart : end;
        expected = end;
        for (var oldest = runs.peek(); oldest != null && !(goesOn && isOfUse(oldest, position)); oldest = runs.peek()) {
            dropOldest();
        }
        // By how far it has come, since a database reads the same page over and over.
        if (end - streakStart > RUN_BYTES) {
            topUp(end);
        }
        long at = position;
        for (var run : runs) {
            if (at >= run.start && at < Math.min(end, run.start + RUN_BYTES)) {
                int offset = (int) (at - run.start);
                int count = Math.clamp(cores.await(run.length) - (long) offset, 0, into.remaining());
                into.put(run.buffer.bytes, offset, count);
                at += count;
            }
        }
        return (int) (at - position);
    }

    private boolean isOfUse(Run run, long position) {
        return position < run.start + RUN_BYTES && run.changes == file.changes() && disk.isFresh(run.millis);
    }

    private void topUp(long from) {
        long next = runs.isEmpty() ? Math.ceilDiv(from, Sizes.CHUNK) * Sizes.CHUNK : runs.getLast().start + RUN_BYTES;
        for (; runs.size() < SpareCores.DEPTH && file.isAtRestBeyond(next); next += RUN_BYTES) {
            long start = next;
            long changes = file.changes();
            var buffer = BUFFERS.take();
            var length = cores.start(() -> fill(start, ByteBuffer.wrap(buffer.bytes)));
            runs.add(new Run(start, buffer, length, changes, disk.clock().millis()));
        }
    }

    private int fill(long start, ByteBuffer bytes) {
        try {
            return file.readIfFree(version, start, bytes);
        } catch (FsException _) {
            return 0;
        }
    }

    synchronized void close() {
        while (!runs.isEmpty()) {
            dropOldest();
        }
    }

    private void dropOldest() {
        var run = runs.remove();
        // One that is not done may still be filling its buffer.
        if (!run.length.cancel(false)) {
            BUFFERS.giveBack(run.buffer);
        }
    }
}
