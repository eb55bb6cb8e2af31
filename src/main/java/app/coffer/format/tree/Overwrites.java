package app.coffer.format.tree;

import static java.util.Objects.requireNonNull;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import java.nio.ByteBuffer;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Puts the {@link UndoLog} before those writes to one stored file that could harm synced bytes. Writes that leave the
 * length as it is are gathered in memory, so that one sync of the log covers them all. A new file needs none of this.
 * The file's lock guards all of it, except that {@link WaitingChunks} has batches stored by another thread.
 */
final class Overwrites {

    /** By then Linux has written a new file back by itself, and its writer may have seen to that with {@code sync}. */
    private static final long WRITE_BACK_MILLIS = 30_000;

    private final ChunkFile chunks;
    private final UndoLog log;
    private final Sizes sizes;
    private final WaitingChunks waiting;
    private UndoLog.@Nullable Cover cover;
    private UndoLog.@Nullable Version version;

    /** Stored bytes before this may have been synced. */
    private volatile long syncedEnd;

    /** Whether the file held data when it was opened or last synced. */
    private boolean established;

    private long writtenEnd;
    private long agedMillis;

    Overwrites(ChunkFile chunks, UndoLog log, Sizes sizes) {
        this.chunks = chunks;
        this.log = log;
        this.sizes = sizes;
        this.waiting = new WaitingChunks(log.gathered);
    }

    /** Anyone may ask. */
    boolean hasGathered() {
        return waiting.hasAny();
    }

    /** Whether chunks that end here would only be gathered, while earlier ones are being stored. */
    boolean gathersMeanwhile(long end) {
        return waiting.hasRoomBesideBatch() && end <= chunks.storedLength();
    }

    /** Returns once no other thread is storing chunks. */
    void settle() {
        waiting.settle();
    }

    /** All that the file holds may be on the disk: it has just been opened, or is about to be synced. */
    void protectAll() {
        syncedEnd = chunks.storedLength();
        established = syncedEnd > sizes.header();
        if (cover != null) {
            try (var _ = log.use()) {
                cover.clear();
            }
        }
    }

    /** What the log holds from before will be older than what is synced, and so covers nothing from now on. */
    void beforeSync() throws FsException {
        protectAll();
        if (cover == null && log.isRequired()) {
            log.uncover(chunks.file().identity());
        }
    }

    /** The sync that followed {@link #beforeSync} has ended. It fails after all if a checkpoint took its error. */
    void synced() throws FsException {
        if (cover != null) {
            var failure = cover.failedSync.getAndSet(null);
            if (failure != null) {
                throw failure;
            }
            try (var _ = log.use()) {
                if (cover.length == Long.MAX_VALUE) {
                    log.release(cover);
                }
            }
        }
    }

    /** The program is about to write up to this place in the cleartext. */
    void writing(long end, long millis) {
        if (writtenEnd == 0 || millis - agedMillis >= WRITE_BACK_MILLIS) {
            agedMillis = millis;
            syncedEnd = Math.max(
                    syncedEnd, Math.min(chunks.storedLength(), writtenEnd == 0 ? 0 : sizes.stored(writtenEnd)));
        }
        writtenEnd = Math.max(writtenEnd, end);
    }

    /** Nothing from this offset on is wanted any more. */
    void cut(long end) {
        waiting.forgetFrom(end);
        syncedEnd = Math.min(syncedEnd, end);
    }

    /** The file has become another, so what was known of it no longer holds. */
    void startOver() {
        discard();
        if (cover != null) {
            try (var _ = log.use()) {
                log.release(cover);
            }
        }
        cover = null;
        writtenEnd = 0;
        protectAll();
    }

    void discard() {
        waiting.discard();
    }

    /** Lays what is gathered over ciphertext that has just been read from {@code start} on. */
    void overlay(long start, byte[] sealed, int count) {
        waiting.overlay(start, sealed, count);
    }

    /** Whether chunks may be added at the end without {@link #write}. */
    boolean mayAppend() {
        settle();
        if (!established || !log.isRequired()) {
            return true;
        }
        try (var _ = log.use()) {
            return cover != null && cover.length <= chunks.storedLength();
        }
    }

    /** @param ends whether the file is to end with these chunks */
    void write(long start, byte[] sealed, int count, boolean ends) throws FsException {
        long length = chunks.storedLength();
        if (cover != null && cover.checkpointed.getAndSet(false) && established) {
            syncedEnd = length;
        }
        boolean grows = start + count > length;
        boolean shrinks = ends && start + count < length;
        if (!log.isRequired() || (start >= syncedEnd && !hasGathered() && !(grows && established))) {
            chunks.replace(start, sealed, count, ends, false);
        } else if (grows || shrinks) {
            resize(start, sealed, count, ends);
        } else if (hasGathered() || !writeIfCovered(start, sealed, count)) {
            gather(start, sealed, count);
        }
    }

    private boolean writeIfCovered(long start, byte[] sealed, int count) throws FsException {
        try (var _ = log.use()) {
            if (!uncovered(offsetsOf(start, count)).isEmpty()) {
                return false;
            }
            chunks.replace(start, sealed, count, false, false);
            return true;
        }
    }

    private void gather(long start, byte[] sealed, int count) throws FsException {
        waiting.makeRoom(batch -> store(batch, List.of()));
        for (int at = 0; at < count; at += sizes.storedChunk()) {
            waiting.add(start + at, sealed, at, Math.min(count - at, sizes.storedChunk()));
        }
    }

    private void resize(long start, byte[] sealed, int count, boolean ends) throws FsException {
        var offsets = offsetsOf(start, count);
        // The same sync covers what is gathered, if the log has room for all of it.
        waiting.storeAll(batch -> store(batch, offsets));
        for (int attempt = 0; ; attempt++) {
            try (var _ = log.use()) {
                if (cover(offsets, !ends && established)) {
                    chunks.replace(start, sealed, count, ends, start < syncedEnd);
                    return;
                }
            }
            makeRoom(attempt);
        }
    }

    /** If it fails, what is left stays gathered. */
    void flush() throws FsException {
        waiting.storeAll(batch -> store(batch, List.of()));
    }

    private void store(NavigableMap<Long, byte[]> batch, List<Long> soonWritten) throws FsException {
        for (int attempt = 0; !batch.isEmpty(); attempt++) {
            try (var _ = log.use()) {
                cover(
                        Stream.concat(batch.keySet().stream(), soonWritten.stream())
                                .toList(),
                        false);
                for (var next = batch.firstEntry(); next != null && isSafe(next.getKey()); next = batch.firstEntry()) {
                    chunks.replace(next.getKey(), next.getValue(), next.getValue().length, false, false);
                    batch.pollFirstEntry();
                    attempt = 0;
                }
            }
            if (!batch.isEmpty()) {
                makeRoom(attempt);
            }
        }
    }

    private void makeRoom(int attempt) throws FsException {
        // Other files may fill the log again in between, but not often.
        if (attempt > 3) {
            throw Errno.NO_SPACE.because("why.journalFull");
        }
        log.checkpoint();
    }

    private List<Long> offsetsOf(long start, int count) {
        return LongStream.iterate(start, at -> at < start + count, at -> at + sizes.storedChunk())
                .boxed()
                .toList();
    }

    private List<Long> uncovered(List<Long> offsets) throws FsException {
        var uncovered = new LinkedHashSet<Long>();
        for (var offset : offsets) {
            if (!isSafe(offset)) {
                uncovered.add(offset);
            }
        }
        return List.copyOf(uncovered);
    }

    private boolean isSafe(long offset) throws FsException {
        return cover().chunks.contains(offset) || offset >= syncedEnd;
    }

    private UndoLog.Cover cover() throws FsException {
        if (cover == null) {
            version = new UndoLog.Version(
                    chunks.file().identity(), ByteBuffer.wrap(chunks.header().sealed()));
            cover = log.coverFor(version, chunks.file());
        }
        return cover;
    }

    /**
     * Logs as many of the chunks as there is room for, and returns whether that was all.
     *
     * @param alsoLength the file will grow, and what a power cut leaves of that may have to be cut off again
     */
    private boolean cover(List<Long> offsets, boolean alsoLength) throws FsException {
        var known = cover();
        long length = chunks.storedLength();
        var wanted = uncovered(offsets);
        if (wanted.isEmpty() && alsoLength && known.length > length) {
            // There is no chunk there, so the entry holds only the length.
            wanted = List.of(sizes.offsetOf(Math.ceilDiv(length - sizes.header(), sizes.storedChunk())));
        }
        int added = 0;
        try (var workspace = wanted.isEmpty() ? null : Workspace.take()) {
            while (workspace != null
                    && added < wanted.size()
                    && log.add(known, chunks.toUndo(wanted.get(added), workspace))) {
                added++;
            }
        }
        if (added > 0) {
            log.sync();
            wanted.subList(0, added).stream().filter(at -> at < length).forEach(known.chunks::add);
            known.length = Math.min(known.length, length);
        }
        return added == wanted.size();
    }

    /** Returns true if the log has taken the descriptor over. */
    boolean close() {
        discard();
        return cover != null && log.keepOpen(requireNonNull(version), cover);
    }
}
