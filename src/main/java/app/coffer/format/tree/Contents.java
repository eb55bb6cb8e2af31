package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.format.Sizes;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * A file's cleartext: what is stored, then its {@link Appends}, and one chunk that is pending.
 *
 * <p>A part of a chunk is gathered in {@code pending}, which is written when another chunk is touched, or at a flush.
 * Chunks reach the disk in order, so the stored file is valid at every moment. Its {@link OpenFile} does the locking.
 */
final class Contents {
    private static final long NONE = -1;
    private static final ByteBuffer ZEROS =
            ByteBuffer.allocate(Workspace.CHUNKS * Sizes.CHUNK).asReadOnlyBuffer();

    private final Ciphertext disk;
    private final ChunkFile chunks;
    private final Appends appends;

    private byte[] pending = new byte[0];
    private long pendingChunk = NONE;
    private volatile long pendingEnd;
    private int version;

    Contents(Ciphertext disk, ChunkFile chunks) {
        this.disk = disk;
        this.chunks = chunks;
        this.appends = new Appends(chunks);
    }

    /** Counts the times that another program rewrote the stored file in place. Handles from before are stale. */
    int version() {
        return version;
    }

    /** Where what is not stored yet ends, or 0. It needs no lock. */
    long unwrittenEnd() {
        // In the order in which a chunk moves, so that none is missed.
        return Math.max(pendingEnd, appends.end());
    }

    /** Whether anything is not stored yet. It needs no lock. */
    boolean hasUnwritten() {
        return unwrittenEnd() > 0 || chunks.hasUnwritten();
    }

    long size() {
        return Math.max(unwrittenEnd(), chunks.size());
    }

    /** Whether a read to this end needs {@link #writeAppends} first. */
    boolean reachesAppends(long end) {
        return !appends.isEmpty() && end > chunks.size();
    }

    int read(long position, ByteBuffer into) throws FsException {
        try (var workspace = Workspace.take()) {
            // An empty last chunk is authenticated too, by asking for one byte of it.
            long size = size();
            if (position + into.remaining() > size) {
                chunks.extent().requireUpTo(Long.MAX_VALUE);
            }
            long end = Math.min(
                    size % Sizes.CHUNK == 0 || position >= size ? size + 1 : size, position + into.remaining());
            long at = position;
            while (at < end) {
                int count = readSome(at, end, into, workspace);
                if (count <= 0) {
                    break;
                }
                at += count;
            }
            return (int) (at - position);
        }
    }

    private int readSome(long position, long end, ByteBuffer into, Workspace workspace) throws FsException {
        long chunk = position / Sizes.CHUNK;
        int offset = (int) (position % Sizes.CHUNK);
        boolean isPending = chunk == pendingChunk;
        long stop = Math.ceilDiv(end, Sizes.CHUNK);
        int wanted =
                (int) Math.min(Workspace.CHUNKS, (pendingChunk > chunk ? Math.min(stop, pendingChunk) : stop) - chunk);
        if (!isPending && offset == 0 && into.hasArray() && into.remaining() >= wanted * Sizes.CHUNK) {
            int count = chunks.read(chunk, wanted, into.array(), into.arrayOffset() + into.position(), workspace);
            into.position(into.position() + count);
            return count;
        }
        int filled = isPending ? pendingLength() : chunks.read(chunk, wanted, workspace.clear, 0, workspace);
        int count = (int) Math.min(filled - offset, end - position);
        if (count > 0) {
            into.put(isPending ? pending : workspace.clear, offset, count);
        }
        return count;
    }

    void write(long position, ByteBuffer bytes) throws FsException {
        growTo(position);
        chunks.overwrites().writing(position + bytes.remaining(), disk.clock().millis());
        put(position, bytes, true);
    }

    private void put(long position, ByteBuffer bytes, boolean mayDefer) throws FsException {
        chunks.header();
        for (long at = position; bytes.hasRemaining(); ) {
            boolean whole = at % Sizes.CHUNK == 0 && bytes.remaining() >= Sizes.CHUNK;
            at += whole ? putWholeChunks(at / Sizes.CHUNK, bytes, mayDefer) : putPart(at, bytes, mayDefer);
        }
    }

    private int putWholeChunks(long first, ByteBuffer bytes, boolean mayDefer) throws FsException {
        int count = Math.min(bytes.remaining() / Sizes.CHUNK, Workspace.CHUNKS);
        if (pendingChunk < first || pendingChunk >= first + count) {
            leavePending(mayDefer);
        }
        int length = mayDefer ? appends.offer(first, bytes) : 0;
        if (length == 0) {
            length = count * Sizes.CHUNK;
            beforeWriting(first, length);
            try (var workspace = Workspace.take()) {
                bytes.get(workspace.clear, 0, length);
                chunks.write(first, workspace.clear, length, false, workspace);
            }
        }
        dropPending();
        return length;
    }

    private int putPart(long position, ByteBuffer bytes, boolean mayDefer) throws FsException {
        long chunk = position / Sizes.CHUNK;
        if (chunk != pendingChunk) {
            leavePending(mayDefer);
            startPending(chunk);
        }
        int offset = (int) (position % Sizes.CHUNK);
        int count = Math.min(bytes.remaining(), Sizes.CHUNK - offset);
        reserve(offset + count);
        bytes.get(pending, offset, count);
        pendingEnd = Math.max(pendingEnd, position + count);
        return count;
    }

    private void startPending(long chunk) throws FsException {
        int length = 0;
        if (chunk * Sizes.CHUNK != appends.end() || appends.isEmpty()) {
            writeAppends();
            try (var workspace = Workspace.take()) {
                length = chunks.read(chunk, 1, workspace.clear, 0, workspace);
                reserve(length);
                System.arraycopy(workspace.clear, 0, pending, 0, length);
            }
        }
        pendingChunk = chunk;
        pendingEnd = chunk * Sizes.CHUNK + length;
    }

    private void leavePending(boolean mayDefer) throws FsException {
        if (pendingChunk == NONE) {
            return;
        }
        if (mayDefer && pendingLength() == Sizes.CHUNK && appends.offer(pendingChunk, ByteBuffer.wrap(pending)) > 0) {
            dropPending();
        } else {
            writePending();
        }
    }

    /** Most files are small, so the buffer grows only as needed. */
    private void reserve(int length) {
        if (pending.length < length) {
            pending = Arrays.copyOf(pending, Math.clamp(2L * pending.length, length, Sizes.CHUNK));
        }
    }

    void resize(long size) throws FsException {
        settle();
        // On a full disk, cutting a file back must work even if its end cannot be stored.
        if (!appends.isEmpty() && size <= chunks.size()) {
            discardEnd();
        }
        writeAppends();
        if (size == 0) {
            chunks.startAfresh();
            dropPending();
        } else if (size > size()) {
            growTo(size);
        } else {
            shrinkTo(size);
        }
    }

    /** There are no holes: a gap is encrypted zeros. */
    void growTo(long size) throws FsException {
        long before = size();
        if (size <= before) {
            return;
        }
        chunks.header();
        writeAppends();
        long needed = disk.sizes().stored(size) - chunks.fileLength();
        if (needed > ZEROS.capacity() && needed > disk.root().space().available()) {
            throw new FsException(Errno.NO_SPACE);
        }
        try {
            putZeros(before, size);
        } catch (FsException e) {
            if (e.is(Errno.NO_SPACE) && size() > before) {
                shrinkTo(before);
            }
            throw e;
        }
    }

    void putZeros(long position, long end) throws FsException {
        for (long at = position; at < end; ) {
            // Ending on a chunk's edge lets the next round write whole chunks.
            int count = (int) Math.min(ZEROS.capacity() - at % Sizes.CHUNK, end - at);
            put(at, ZEROS.slice(0, count), false);
            at += count;
        }
    }

    private void shrinkTo(long size) throws FsException {
        chunks.header();
        long last = size / Sizes.CHUNK;
        int keep = (int) (size % Sizes.CHUNK);
        if (pendingChunk < last) {
            writePending();
        }
        requireUnchanged();
        if (last > 0 && size < chunks.size() && !chunks.trail().hasRewrittenFirstChunk()) {
            markAsCutOnPurpose();
        }
        try (var workspace = Workspace.take()) {
            if (keep == 0) {
                chunks.cutBefore(last);
            } else if (last == pendingChunk) {
                chunks.write(last, pending, keep, true, workspace);
            } else {
                chunks.read(last, 1, workspace.clear, 0, workspace);
                chunks.write(last, workspace.clear, keep, true, workspace);
            }
        }
        dropPending();
    }

    /** Otherwise it would look to other devices as if someone without the keys had cut it off. */
    private void markAsCutOnPurpose() {
        try {
            resealFirstChunk();
        } catch (FsException _) {
            // A damaged file, or one on a full disk, has to be cut all the same.
        }
    }

    /** Stores the same cleartext under a fresh nonce. */
    void resealFirstChunk() throws FsException {
        if (chunks.size() == 0) {
            chunks.header();
            chunks.startAfresh();
            return;
        }
        try (var workspace = Workspace.take()) {
            chunks.write(0, workspace.clear, chunks.read(0, 1, workspace.clear, 0, workspace), false, workspace);
        }
        chunks.flush();
    }

    /** If it fails, the changes stay, and the next flush tries again. */
    void flush() throws FsException {
        writePending();
        if (chunks.hasUnwritten()) {
            requireUnchanged();
            chunks.flush();
        }
    }

    private void writePending() throws FsException {
        if (pendingChunk == NONE) {
            writeAppends();
            return;
        }
        beforeWriting(pendingChunk, pendingLength());
        try (var workspace = Workspace.take()) {
            chunks.write(pendingChunk, pending, pendingLength(), false, workspace);
        }
        dropPending();
    }

    /** Chunks that are only gathered need no look at the disk yet. That comes before their batch is stored. */
    private void beforeWriting(long first, int length) throws FsException {
        writeAppends();
        if (!chunks.overwrites().gathersMeanwhile(disk.sizes().offsetOf(first + Math.ceilDiv(length, Sizes.CHUNK)))) {
            requireUnchanged();
        }
    }

    void writeAppends() throws FsException {
        appends.settle();
        if (!appends.isEmpty()) {
            requireUnchanged();
            appends.writeRest();
        }
    }

    /** Returns once no other thread is writing to the stored file. */
    void settle() {
        appends.settle();
        chunks.overwrites().settle();
    }

    private void requireUnchanged() throws FsException {
        int before = version;
        reload();
        if (version != before) {
            throw new FsException(Errno.STALE);
        }
    }

    /**
     * Looks at the disk, and returns whether it has changed. Two versions are never mixed: what is unwritten for one,
     * or is appended to one, is not written into another.
     */
    boolean reload() throws FsException {
        settle();
        var outside = chunks.reload();
        if (outside == ChunkFile.Outside.REWRITTEN || (outside == ChunkFile.Outside.RESIZED && chunks.isWritable())) {
            version++;
            discard();
        }
        return outside != ChunkFile.Outside.UNCHANGED;
    }

    void discard() {
        discardEnd();
        chunks.discard();
    }

    private void discardEnd() {
        appends.settle();
        appends.discard();
        dropPending();
    }

    private int pendingLength() {
        return (int) (pendingEnd - pendingChunk * Sizes.CHUNK);
    }

    private void dropPending() {
        pendingChunk = NONE;
        pendingEnd = 0;
    }
}
