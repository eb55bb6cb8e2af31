package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import app.coffer.fs.Access;
import app.coffer.fs.Allocation;
import app.coffer.os.Change;
import app.coffer.os.Stat;
import app.coffer.os.Xattrs;
import app.coffer.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one state of an open file, shared by all its handles: its descriptors, its {@link Contents}, and the lock that
 * guards both. Readers share the lock; everything else takes it alone.
 */
final class OpenFile {
    private static final int NOT_NOW = -1;
    private static final int MOST_RETIRED = 16;

    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private final ChunkFile chunks;
    private final Contents contents;

    /** Earlier descriptors. The latest stay open, since {@link #status} may be using one without the lock. */
    private final List<StoredFile> retired = new ArrayList<>(0);

    private final AtomicLong changes = new AtomicLong();
    private volatile boolean written;
    private volatile boolean closed;

    /** What the disk says, and the size with unwritten changes. */
    record Status(Stat stat, long size) {}

    interface Reader {
        void read(StoredFile file) throws FsException;
    }

    interface Replacer {
        ChunkFile replace(StoredFile old) throws FsException;
    }

    private interface Action {
        void run() throws FsException;
    }

    OpenFile(Ciphertext disk, ChunkFile chunks) {
        this.chunks = chunks;
        this.contents = new Contents(disk, chunks);
    }

    /**
     * Readies the state for one more handle, and returns the version that the handle is good for.
     *
     * @param own the descriptor that the handle opened, which this state takes over
     */
    int admit(@Nullable ChunkFile own, Access access, boolean truncate) throws FsException {
        lock.writeLock().lock();
        try {
            if (own != null && !own.equals(chunks)) {
                if (own.isWritable() && !chunks.isWritable()) {
                    retired.add(chunks.switchTo(own.file()));
                } else {
                    own.file().close();
                }
            }
            if ((access.writes() || truncate) && !chunks.isWritable()) {
                throw new FsException(Errno.NOT_FOUND);
            }
            // A file that this handle has just made is known already.
            if (!chunks.equals(own) || !chunks.hasHeader()) {
                reload();
            }
            // A chunk may have been rewritten from outside, which a new open must see.
            changes.incrementAndGet();
            if (truncate) {
                written = true;
                contents.resize(0);
            } else if (access.reads()) {
                chunks.header();
            }
            return contents.version();
        } finally {
            lock.writeLock().unlock();
        }
    }

    void movedTo(EntryFile entryFile) {
        chunks.movedTo(entryFile.path());
    }

    WriteTrail trail() {
        return chunks.trail();
    }

    /** Hands over what has been stored since the last time, if anything has. */
    void takeWrites(Consumer<WriteTrail.Writes> taker) {
        if (trail().isDirty()) {
            lock.writeLock().lock();
            try {
                contents.settle();
                var writes = trail().take();
                if (writes != null) {
                    taker.accept(writes);
                }
            } finally {
                lock.writeLock().unlock();
            }
        }
    }

    /** Makes it another version with the same cleartext, mode and times, unless it has just become one anyway. */
    void reseal(Consumer<WriteTrail.Writes> taker) throws FsException {
        alone(() -> {
            contents.flush();
            if (!trail().isDirty()) {
                var stat = chunks.file().stat();
                var asItWas = new Change(stat.mode(), null, null, stat.accessed(), stat.modified());
                // Only its owner may do that.
                chunks.file().change(asItWas);
                reload();
                contents.resealFirstChunk();
                chunks.file().change(asItWas);
                takeWrites(taker);
            }
        });
    }

    /** Whether anything was written since the file was opened. */
    boolean wasWritten() {
        return written;
    }

    boolean hasPending() {
        return contents.hasUnwritten();
    }

    /** By how much the stored file has yet to grow. */
    long unwrittenBytes() {
        return Math.max(0, contents.unwrittenEnd() - chunks.size());
    }

    /** Moves on before each change. */
    long changes() {
        return changes.get();
    }

    /** Whether it is longer than this, and nobody is writing to it. */
    boolean isAtRestBeyond(long position) {
        return position < chunks.size() && !hasPending();
    }

    int read(int version, long position, ByteBuffer into) throws FsException {
        int start = into.position();
        lock.readLock().lock();
        try {
            int count = readLocked(version, position, into);
            if (count != NOT_NOW) {
                return count;
            }
        } catch (FsException e) {
            if (!e.is(Errno.DAMAGED)) {
                throw e;
            }
        } finally {
            lock.readLock().unlock();
        }
        lock.writeLock().lock();
        try {
            // What looked like damage may only be that the file was changed from outside.
            requireCurrent(version);
            reload();
            contents.writeAppends();
            return readLocked(version, position, into.position(start));
        } finally {
            lock.writeLock().unlock();
        }
    }

    /** Reads nothing if it would have to wait: a writer may itself be waiting for the thread that calls this. */
    int readIfFree(int version, long position, ByteBuffer into) throws FsException {
        if (!lock.readLock().tryLock()) {
            return 0;
        }
        try {
            return Math.max(0, readLocked(version, position, into));
        } finally {
            lock.readLock().unlock();
        }
    }

    private int readLocked(int version, long position, ByteBuffer into) throws FsException {
        requireCurrent(version);
        return contents.reachesAppends(position + into.remaining()) ? NOT_NOW : contents.read(position, into);
    }

    void write(int version, long position, ByteBuffer bytes) throws FsException {
        lock.writeLock().lock();
        try {
            beforeChange(version, position + bytes.remaining());
            if (bytes.hasRemaining()) {
                written = true;
                contents.write(position, bytes);
            }
        } finally {
            lock.writeLock().unlock();
        }
    }

    void truncate(int version, long size) throws FsException {
        alone(() -> {
            beforeChange(version, size);
            written = true;
            contents.resize(size);
        });
    }

    void allocate(int version, long position, long end, Allocation how) throws FsException {
        alone(() -> {
            beforeChange(version, end);
            if (how == Allocation.RESERVE) {
                chunks.reserve(position, end);
                return;
            }
            written = true;
            long before = contents.size();
            if (how != Allocation.ZERO) {
                contents.growTo(end);
            }
            if (how != Allocation.GROW) {
                contents.putZeros(position, Math.min(end, before));
            }
        });
    }

    private void beforeChange(int version, long end) throws FsException {
        if (end < 0 || end > Sizes.MAX_FILE) {
            throw new FsException(Errno.TOO_BIG);
        }
        if (!hasPending() && !closed) {
            reload();
        }
        requireCurrent(version);
        changes.incrementAndGet();
    }

    /** If it fails, the changes stay pending, and the next flush tries again. */
    void flush() throws FsException {
        if (hasPending()) {
            alone(contents::flush);
        }
    }

    /** Also tells a handle whose changes were dropped because the file was rewritten from outside. */
    void flush(int version) throws FsException {
        alone(() -> {
            if (written && !hasPending() && !closed) {
                reload();
            }
            contents.flush();
            if (written && version != contents.version()) {
                throw new FsException(Errno.STALE);
            }
        });
    }

    /** Others may go on reading and writing meanwhile. */
    void sync() throws FsException {
        alone(chunks.overwrites()::beforeSync);
        chunks.file().sync();
        alone(chunks.overwrites()::synced);
    }

    Xattrs xattrs() throws FsException {
        return chunks.file().xattrs();
    }

    /** Flushes first: a later write would move the time that is set, and clear set-ID bits. */
    void change(Change change) throws FsException {
        alone(() -> {
            contents.flush();
            chunks.file().change(change);
        });
    }

    /** Never waits for the lock, so that a read which stalls does not hold up a listing of its folder. */
    Status status() throws FsException {
        if (lock.writeLock().tryLock()) {
            try {
                // Written now, so that the time which the caller sees does not move afterwards.
                contents.flush();
                var stat = chunks.file().stat();
                if (chunks.extent().isCurrent(stat)) {
                    return new Status(stat, chunks.size());
                }
                reload();
            } catch (FsException _) {
                // The writer hears of it at its next flush.
            } finally {
                lock.writeLock().unlock();
            }
        }
        long unwritten = contents.unwrittenEnd();
        var stat = chunks.file().stat();
        return new Status(stat, Math.max(unwritten, chunks.extent().size(stat)));
    }

    /** Copies the ciphertext into an empty stored file, and goes on in that. The caller has flushed. */
    void continueIn(StoredFile copy) throws FsException {
        alone(() -> {
            try (var workspace = Workspace.take()) {
                copy.copyFrom(chunks.file(), workspace.sealed);
            }
            copy.sync();
            retired.add(chunks.switchTo(copy));
        });
    }

    /** Writes everything out, and lets nothing change the stored file during the step. */
    void whileStill(Reader step) throws FsException {
        alone(() -> {
            contents.flush();
            step.read(chunks.file());
        });
    }

    /** Likewise, and then goes on in the empty stored file that the step has put in this one's place. */
    void startAnew(Replacer step) throws FsException {
        whileStill(old -> {
            changes.incrementAndGet();
            retired.add(chunks.takeOver(step.replace(old)));
            written = true;
            reload();
            if (retired.size() > MOST_RETIRED) {
                retired.removeFirst().close();
            }
        });
    }

    /** Takes no more writes, and writes out what it has. The descriptors stay open for reads that may be stalled. */
    void stop() throws FsException {
        closed = true;
        if (written || lock.isWriteLocked()) {
            try {
                // A lock that stays taken belongs to a download that has stalled, and nothing is pending then.
                while (!lock.writeLock().tryLock(1, TimeUnit.SECONDS)) {
                    if (!written) {
                        return;
                    }
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
                lock.writeLock().lock();
            }
            try {
                contents.flush();
            } finally {
                lock.writeLock().unlock();
            }
        }
    }

    void close() throws FsException {
        alone(() -> {
            closed = true;
            contents.discard();
            try {
                for (var file : retired) {
                    file.close();
                }
            } finally {
                chunks.close();
            }
        });
    }

    private void reload() throws FsException {
        if (contents.reload()) {
            changes.incrementAndGet();
        }
    }

    private void requireCurrent(int version) throws FsException {
        if (closed || version != contents.version()) {
            throw new FsException(closed ? Errno.BAD_HANDLE : Errno.STALE);
        }
    }

    private void alone(Action action) throws FsException {
        lock.writeLock().lock();
        try {
            contents.settle();
            action.run();
        } finally {
            lock.writeLock().unlock();
        }
    }
}
