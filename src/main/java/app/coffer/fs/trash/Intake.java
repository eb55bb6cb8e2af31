package app.coffer.fs.trash;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import app.coffer.fs.Handle;
import app.coffer.fs.Node;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Fills the newest batch: it writes the log, and has a folder for the files that are kept.
 *
 * <p>A change and its line in the log are one {@link #inOrder} step. Steps run side by side, except one that moves a
 * folder, since that changes the others' paths. A batch is closed only between steps.
 */
final class Intake {
    /** A sync client sends the log again as it grows. */
    private static final long MOST_LOG_BYTES = 1 << 20;

    private static final long RETRY_MILLIS = 1000;
    private static final Duration MOST_AHEAD = Duration.ofSeconds(1);

    private final FileTree tree;
    private final TrashFolder folder;
    private final BatchSizes batchSizes;
    private final InstantSource clock;
    private final RandomGenerator random;
    private final ReentrantReadWriteLock order = new ReentrantReadWriteLock();

    private volatile long lookedMillis;

    // Changed only under this object's monitor.
    private volatile @Nullable Open open;
    private Instant lastStamp = Instant.EPOCH;
    private long failedMillis;
    private boolean hasMissed;
    private boolean closed;

    private static final class Open {
        final Batch batch;
        final Node folder;

        @Nullable
        Handle log;

        long length;
        volatile boolean isDone;

        Open(Batch batch, Node folder) {
            this.batch = batch;
            this.folder = folder;
        }
    }

    Intake(FileTree tree, TrashFolder folder, BatchSizes batchSizes, InstantSource clock, RandomGenerator random) {
        this.tree = tree;
        this.folder = folder;
        this.batchSizes = batchSizes;
        this.clock = clock;
        this.random = random;
    }

    /** The step must not wait for the sweeper. */
    <T> T inOrder(boolean movesFolder, Step.Giving<T> step) throws FsException {
        long now = clock.millis();
        if (Math.abs(now - lookedMillis) >= RETRY_MILLIS) {
            lookedMillis = now;
            var _ = hasLostBatch();
        }
        var current = open;
        if (current != null && isOver(current, now)) {
            retire(current.batch);
        }
        var lock = movesFolder ? order.writeLock() : order.readLock();
        lock.lock();
        try {
            return step.take();
        } finally {
            lock.unlock();
        }
    }

    private boolean isOver(Open current, long now) {
        long age = now - current.batch.time().toEpochMilli();
        return current.isDone || age < -MOST_AHEAD.toMillis() || age >= Batch.LONGEST.toMillis();
    }

    /** The present, and later than the last such time unless the clock has been set back. */
    synchronized Instant stamp() {
        var now = clock.instant().truncatedTo(ChronoUnit.MICROS);
        boolean isTaken = !now.isAfter(lastStamp) && now.plus(MOST_AHEAD).isAfter(lastStamp);
        lastStamp = isTaken ? lastStamp.plus(1, ChronoUnit.MICROS) : now;
        return lastStamp;
    }

    /** Where a file is to be kept. A full disk may have room for its name in the trash folder itself. */
    synchronized Node batchFolder() throws FsException {
        try {
            return batch().folder;
        } catch (FsException e) {
            var trash = e.is(Errno.NO_SPACE) ? folder.find() : null;
            if (trash == null) {
                throw e;
            }
            return trash;
        }
    }

    /** Null if no batch is being filled. */
    @Nullable
    Node openFolder() {
        var current = open;
        return current == null ? null : current.folder;
    }

    /** If another machine has deleted the open batch, the next step starts another. Returns whether that was so. */
    boolean hasLostBatch() {
        var current = open;
        try {
            if (current != null && folder.folderIn(current.batch.trash(), current.batch.name()) != null) {
                return false;
            }
        } catch (FsException _) {
            // The trash folder has gone with it.
        }
        if (current != null) {
            current.isDone = true;
        }
        return current != null;
    }

    private Open batch() throws FsException {
        var current = open;
        if (closed) {
            throw Errno.BAD_HANDLE.because("why.beingLocked");
        }
        if (current == null) {
            var batch = Batch.logged(folder.findOrCreate(), clock.instant(), random.nextLong());
            current = new Open(
                    batch,
                    tree.createFolder(batch.trash(), batch.name(), FileTree.FOLDER_MODE)
                            .node());
            open = current;
            batchSizes.set(batch, new BatchSizes.Count(BatchSizes.FOLDER_BYTES, BatchSizes.Basis.FILES));
        }
        return current;
    }

    /** A file has been put in the {@link #batchFolder}. */
    synchronized void kept(LogEntry entry, Slot slot) {
        var current = open;
        if (current != null && current.folder.equals(slot.folder())) {
            batchSizes.add(current.batch, entry.size() + BatchSizes.FILE_BYTES);
            note(entry, KeptName.isCut(slot.name()));
        }
    }

    /** The change has been made, so this cannot fail. The tree writes it out within a second. */
    void note(LogEntry entry) {
        note(entry, false);
    }

    private synchronized void note(LogEntry entry, boolean atOnce) {
        if (hasMissed && Math.abs(clock.millis() - failedMillis) < RETRY_MILLIS) {
            return;
        }
        try {
            var current = batch();
            if (hasMissed) {
                append(
                        current,
                        LogCodec.encode(
                                LogEntry.of(LogEntry.Operation.GAP, entry.time(), Kind.FOLDER, TreePath.ROOT, "")));
                hasMissed = false;
            }
            var log = append(current, LogCodec.encode(entry));
            if (atOnce) {
                log.flush();
            }
        } catch (FsException e) {
            hasMissed = true;
            failedMillis = clock.millis();
            var current = open;
            if (current != null && !e.is(Errno.NO_SPACE)) {
                current.isDone = true;
            }
        }
    }

    private Handle append(Open current, ByteBuffer bytes) throws FsException {
        var log = current.log;
        if (log == null) {
            log = tree.create(current.folder, Name.of(LogCodec.FILE), FileTree.FILE_MODE);
            current.log = log;
        }
        int length = bytes.remaining();
        log.write(current.length, bytes);
        current.length += length;
        batchSizes.add(current.batch, length);
        if (current.length >= MOST_LOG_BYTES) {
            current.isDone = true;
        }
        return log;
    }

    boolean isFilling(Batch batch) {
        var current = open;
        return current != null && current.batch.name().equals(batch.name());
    }

    /** Nothing more goes into this batch. */
    void retire(Batch batch) {
        if (!isFilling(batch)) {
            return;
        }
        order.writeLock().lock();
        try {
            if (isFilling(batch)) {
                seal();
            }
        } finally {
            order.writeLock().unlock();
        }
    }

    private synchronized void seal() {
        var current = open;
        open = null;
        var log = current == null ? null : current.log;
        if (current == null || log == null) {
            return;
        }
        try {
            try (log) {
                log.write(current.length, LogCodec.encodeSum(batchSizes.bytesOf(current.batch)));
            }
            // The tree has rescued the log of a batch that another machine has deleted.
            var path = tree.pathOf(log.node());
            if (path != null && path.names().size() == 2) {
                tree.remove(current.batch.trash(), path.name());
            }
        } catch (FsException _) {
            // The kept files have their paths in their names.
            hasMissed = true;
        }
    }

    /** It waits for no step, since one may hang on its disk. */
    synchronized void close() {
        closed = true;
        seal();
    }
}
