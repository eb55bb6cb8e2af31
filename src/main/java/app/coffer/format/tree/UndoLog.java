package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Layout;
import app.coffer.os.Identity;
import app.coffer.storage.StoredFile;
import app.coffer.storage.StoredFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the chunks that are about to be overwritten, so that they outlive a power cut. A cut can tear any write that
 * has not been synced, and a torn chunk takes all its 32 KiB with it. So a chunk that may hold synced bytes is first
 * copied here, and this file is synced. The copy covers every further write to that chunk until its own file is synced.
 *
 * <p>When no file has unsynced overwrites, the log starts again from its beginning, under a new generation.
 */
final class UndoLog {
    private static final String SUFFIX = ".undo";

    /** An entry is the length of what follows the checksum, that checksum, the generation, and an {@link Intent}. */
    private static final int GENERATION_AT = 2 * Integer.BYTES;

    /** Set aside at the start, so that a file can be changed on a full disk. */
    private static final int RESERVED_BYTES = 512 << 10;

    private static final long MOST_BYTES = 64 << 20;
    private static final int MOST_CLOSED = 64;

    /** A closed file is synced this much later, so that adding line after line does not sync for each. */
    private static final Executor LATER = CompletableFuture.delayedExecutor(
            2,
            TimeUnit.SECONDS,
            work -> Thread.ofPlatform().daemon().name("sync").start(work));

    /** Shared from asking whether a chunk is covered until it has been written. A checkpoint takes it alone. */
    private final ReentrantReadWriteLock inUse = new ReentrantReadWriteLock();

    final GatheredChunks gathered = new GatheredChunks();

    private volatile @Nullable Started started;
    private volatile boolean required;
    private volatile boolean findable;

    // Guarded by this object's monitor.
    private final Set<Cover> unsynced = new HashSet<>();
    private final Map<Version, Cover> closed = new HashMap<>();
    private byte[] entry = new byte[0];
    private long position;
    private long generation;

    interface Step {
        void run() throws FsException;
    }

    interface Use extends AutoCloseable {
        @Override
        void close();
    }

    private record Started(StoredFile file, Step makeFindable) {}

    /** One version of one stored file. */
    record Version(Identity identity, ByteBuffer header) {}

    /** What the log holds of one file since that was last synced. Touch it only during a {@link Use}. */
    static final class Cover {
        /** By their offsets. */
        final Set<Long> chunks = new HashSet<>();

        /** The least length that the file is noted to have had. */
        long length = Long.MAX_VALUE;

        /** Set when a checkpoint has synced the file. Anyone may reset it. */
        final AtomicBoolean checkpointed = new AtomicBoolean();

        /** A disk tells of a lost write only once, and a checkpoint may ask before the file's own program does. */
        final AtomicReference<@Nullable FsException> failedSync = new AtomicReference<>();

        private StoredFile file;

        private Cover(StoredFile file) {
            this.file = file;
        }

        void clear() {
            chunks.clear();
            length = Long.MAX_VALUE;
        }
    }

    static String nameBeside(Path journal) {
        return journal.getFileName() + SUFFIX;
    }

    /** The oldest first. */
    static List<Intent> read(Path journal) throws IOException {
        ByteBuffer in;
        try {
            in = ByteBuffer.wrap(Files.readAllBytes(journal.resolveSibling(nameBeside(journal))));
        } catch (NoSuchFileException _) {
            return List.of();
        }
        var intents = new ArrayList<Intent>();
        while (in.remaining() > GENERATION_AT + Long.BYTES) {
            int length = in.getInt();
            int checksum = in.getInt();
            // An entry that is torn belongs to a write that had not begun.
            if (length <= Long.BYTES
                    || length > in.remaining()
                    || checksum != Intent.checksum(in.slice(in.position(), length))) {
                break;
            }
            var entry = in.slice(in.position(), length);
            if (entry.getLong() != in.getLong(GENERATION_AT)) {
                break;
            }
            intents.add(Intent.readFrom(entry));
            in.position(in.position() + length);
        }
        return intents;
    }

    /** From now on, an overwrite that cannot be logged is refused. */
    void require() {
        required = true;
    }

    boolean isRequired() {
        return required;
    }

    void start(StoredFolder folder, String name, Step makeFindable) throws FsException {
        folder.writeNew(name, new byte[RESERVED_BYTES], Layout.FILE_MODE, false);
        started = new Started(folder.openFile(name, true), makeFindable);
    }

    Use use() {
        inUse.readLock().lock();
        return inUse.readLock()::unlock;
    }

    /** For a file that has been opened. If it was closed a moment ago, it gets back the cover that it had. */
    synchronized Cover coverFor(Version version, StoredFile file) {
        var cover = closed.remove(version);
        if (cover == null) {
            return new Cover(file);
        }
        closeQuietly(cover.file);
        cover.file = file;
        return cover;
    }

    /** For a file that was closed a moment ago, and is being synced through another descriptor. */
    synchronized void uncover(Identity identity) {
        closed.forEach((version, cover) -> {
            if (version.identity.equals(identity)) {
                cover.clear();
            }
        });
    }

    /** Returns false if there is no room before the next {@link #checkpoint}. It counts only after {@link #sync}. */
    synchronized boolean add(Cover cover, Intent intent) throws FsException {
        var file = requireStarted().file;
        if (unsynced.isEmpty() && position > 0) {
            position = 0;
            generation++;
        }
        if (position > MOST_BYTES) {
            return false;
        }
        entry = entry.length > 0 ? entry : new byte[GENERATION_AT + Long.BYTES + Intent.MAX_BYTES];
        var out = ByteBuffer.wrap(entry).position(GENERATION_AT).putLong(generation);
        intent.writeTo(out);
        int length = out.position() - GENERATION_AT;
        out.putInt(0, length).putInt(Integer.BYTES, Intent.checksum(out.slice(GENERATION_AT, length)));
        try {
            file.write(position, entry, 0, out.position());
        } catch (FsException e) {
            if (e.is(Errno.NO_SPACE)) {
                return false;
            }
            throw e;
        }
        position += out.position();
        unsynced.add(cover);
        return true;
    }

    void sync() throws FsException {
        var log = requireStarted();
        if (!findable) {
            log.makeFindable.run();
            findable = true;
        }
        try {
            log.file.syncData();
        } catch (FsException e) {
            endGeneration();
            throw e;
        }
    }

    /** No entry may follow one that the disk has lost, since reading stops there. */
    private synchronized void endGeneration() {
        position = MOST_BYTES + 1;
    }

    private Started requireStarted() throws FsException {
        var log = started;
        if (log == null) {
            throw Errno.NO_SPACE.because("why.noJournal");
        }
        return log;
    }

    /** The file has been synced, or emptied. */
    synchronized void release(Cover cover) {
        cover.clear();
        unsynced.remove(cover);
    }

    /** Takes over the descriptor of a file that is being closed, if that has yet to be synced. */
    boolean keepOpen(Version version, Cover cover) {
        try (var _ = use()) {
            Cover displaced;
            boolean tooMany;
            synchronized (this) {
                if (!unsynced.contains(cover) || started == null) {
                    return false;
                }
                if (closed.isEmpty()) {
                    LATER.execute(this::syncClosed);
                }
                displaced = closed.put(version, cover);
                tooMany = closed.size() > MOST_CLOSED;
            }
            // Where the disk cannot tell two copies of a file apart.
            if (displaced != null) {
                syncAndClose(displaced);
            }
            if (tooMany) {
                syncClosed();
            }
            return true;
        }
    }

    /** A deleted file needs no sync, and an open descriptor would keep its room and, on some disks, its name. */
    synchronized void deleted(Identity identity) {
        if (identity.isUnique() && !closed.isEmpty()) {
            closed.entrySet().removeIf(file -> {
                boolean isIt = file.getKey().identity.equals(identity);
                if (isIt) {
                    unsynced.remove(file.getValue());
                    closeQuietly(file.getValue().file);
                }
                return isIt;
            });
        }
    }

    private void syncClosed() {
        try (var _ = use()) {
            takeClosed().forEach(this::syncAndClose);
        }
    }

    private synchronized List<Cover> takeClosed() {
        var covers = List.copyOf(closed.values());
        closed.clear();
        return covers;
    }

    private void syncAndClose(Cover cover) {
        try (var file = cover.file) {
            file.sync();
            release(cover);
        } catch (FsException _) {
            // Its cover stays, and so the log stays for the next unlock.
        }
    }

    private static void closeQuietly(StoredFile file) {
        try {
            file.close();
        } catch (FsException _) {
            // The file is open elsewhere, or has been deleted.
        }
    }

    /** Syncs every file that relies on the log, so that it can start again. */
    void checkpoint() throws FsException {
        inUse.writeLock().lock();
        try {
            takeClosed().forEach(this::syncAndClose);
            List<Cover> open;
            synchronized (this) {
                open = List.copyOf(unsynced);
            }
            for (var cover : open) {
                cover.checkpointed.set(true);
                try {
                    cover.file.sync();
                } catch (FsException e) {
                    cover.failedSync.set(e);
                    throw e;
                }
                release(cover);
            }
        } finally {
            inUse.writeLock().unlock();
        }
    }

    /** False if a file could not be synced. */
    boolean close() {
        var log = started;
        if (log == null) {
            return true;
        }
        try {
            checkpoint();
            return true;
        } catch (FsException _) {
            return false;
        } finally {
            started = null;
            closeQuietly(log.file);
        }
    }
}
