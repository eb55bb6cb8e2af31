package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.crypto.ContentCipher;
import app.coffer.crypto.FileHeader;
import app.coffer.crypto.NotAuthenticException;
import app.coffer.format.PaddedChunks;
import app.coffer.format.Sizes;
import app.coffer.format.ledger.Holding;
import app.coffer.storage.StoredFile;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A stored file as a header and a row of chunks. A write that fails is rolled back at once, and one that a crash cuts
 * short by {@link Recovery}, so that what was there before still reads. Its {@link OpenFile} does the locking.
 */
final class ChunkFile {
    private final ContentCipher cipher;
    private final Sizes sizes;
    private final Journal journal;
    private final Overwrites overwrites;
    private final Ciphertext disk;
    private final WriteTrail trail;
    private final Extent extent;
    private final PaddedChunks sealing;
    private volatile String storedPath;
    private long inode;
    private volatile StoredFile file;
    private boolean writable;
    private @Nullable FileHeader header;
    private volatile long length;

    /** What a look at the disk found. */
    enum Outside {
        UNCHANGED,
        RESIZED,
        REWRITTEN
    }

    ChunkFile(StoredFile file, boolean writable, String storedPath, Ciphertext disk) {
        this.file = file;
        this.writable = writable;
        this.storedPath = storedPath;
        this.journal = disk.journal();
        this.cipher = disk.cipher();
        this.sizes = disk.sizes();
        this.overwrites = new Overwrites(this, journal.undoLog(), sizes);
        this.sealing = new PaddedChunks(cipher);
        this.disk = disk;
        this.trail = new WriteTrail(this, new Fingerprints(disk));
        this.extent = Extent.of(this, disk);
    }

    StoredFile file() {
        return file;
    }

    /** So that the journal leads to it. */
    void movedTo(String path) {
        storedPath = path;
    }

    Overwrites overwrites() {
        return overwrites;
    }

    WriteTrail trail() {
        return trail;
    }

    Extent extent() {
        return extent;
    }

    long headerHash() {
        return header == null ? Holding.UNKNOWN : disk.hashes().header(header.sealed());
    }

    boolean hasHeader() {
        return header != null;
    }

    boolean isWritable() {
        return writable;
    }

    /** Goes on with another descriptor for the same ciphertext, and returns the one before. */
    StoredFile switchTo(StoredFile writableFile) {
        var before = file;
        file = writableFile;
        writable = true;
        overwrites.startOver();
        return before;
    }

    /** Goes on in another, empty stored file, and returns the descriptor before. */
    StoredFile takeOver(ChunkFile fresh) {
        trail.beforeEmptying(disk.clock().millis());
        header = fresh.header;
        length = fresh.length;
        extent.takeOver(fresh.extent);
        trail.emptied();
        return switchTo(fresh.file);
    }

    /** In cleartext bytes. */
    long size() {
        return extent.size();
    }

    /** Without the chunks that hold only padding. */
    long storedLength() {
        return extent.dataEnd();
    }

    long fileLength() {
        return length;
    }

    /** For its {@link Extent}, like the next two. */
    void setFileLength(long newLength) throws FsException {
        file.truncate(newLength);
        length = newLength;
    }

    void put(byte[] start) throws FsException {
        file.write(0, start, 0, start.length);
        length = Math.max(length, start.length);
    }

    /** With the header, which stays as it is: the two lie in one sector. */
    void putSize(byte[] block, long from, long to) throws FsException {
        var start = ByteBuffer.allocate(sizes.header())
                .put(header().sealed())
                .put(block)
                .array();
        trail.start(disk.clock().millis());
        try {
            put(start);
        } catch (FsException e) {
            trail.lose();
            throw e;
        }
        trail.resized(from, to);
    }

    /** Whether {@link #flush} has work. Anyone may ask. */
    boolean hasUnwritten() {
        return overwrites.hasGathered() || extent.isUnfinished();
    }

    void flush() throws FsException {
        overwrites.flush();
        extent.finish();
    }

    void discard() {
        overwrites.discard();
        extent.discard();
    }

    /** Reads the length and the header again. A header that cannot be read fails later, at {@link #header}. */
    Outside reload() throws FsException {
        long before = length;
        var stat = file.stat();
        trail.saw(stat);
        length = stat.size();
        inode = stat.identity().inode();
        var sealed = new byte[sizes.header()];
        boolean whole = file.read(0, sealed, 0, sealed.length) == sealed.length;
        if (header != null && whole && startsWith(sealed, header)) {
            if (!extent.load(header, sealed) && length == before) {
                return Outside.UNCHANGED;
            }
            trail.lose();
            overwrites.discard();
            overwrites.protectAll();
            return Outside.RESIZED;
        }
        trail.lose();
        var outcome = header == null ? Outside.UNCHANGED : Outside.REWRITTEN;
        try {
            header = whole ? cipher.openHeader(sealed) : null;
        } catch (NotAuthenticException _) {
            header = null;
        }
        extent.load(header, sealed);
        overwrites.startOver();
        return outcome;
    }

    private static boolean startsWith(byte[] start, FileHeader header) {
        var sealed = header.sealed();
        return Arrays.equals(start, 0, sealed.length, sealed, 0, sealed.length);
    }

    FileHeader header() throws FsException {
        if (header == null || !extent.isReadable()) {
            throw new FsException(length == 0 ? Errno.NOT_YET_SYNCED : Errno.DAMAGED);
        }
        return header;
    }

    /** Empties the file under a fresh content key. It is a valid empty file after each step. */
    void startAfresh() throws FsException {
        trail.beforeEmptying(disk.clock().millis());
        var fresh = cipher.newHeader();
        extent.empty(fresh);
        header = fresh;
        trail.emptied();
        overwrites.startOver();
        if (length > sizes.stored(0)) {
            syncIfCareful();
            setFileLength(sizes.stored(0));
        }
        syncIfCareful();
    }

    /** Decrypts up to {@code count} chunks into {@code clear}, and returns the length: less at the file's end. */
    int read(long first, int count, byte[] clear, int from, Workspace workspace) throws FsException {
        var key = header();
        long start = sizes.offsetOf(first);
        extent.requireUpTo(Math.min(sizes.offsetOf(first + count), sizes.offsetOf(Math.ceilDiv(size(), Sizes.CHUNK))));
        int stored = Math.clamp(storedLength() - start, 0, count * sizes.storedChunk());
        if (file.read(start, workspace.sealed, 0, stored) < stored) {
            throw new FsException(Errno.DAMAGED);
        }
        overwrites.overlay(start, workspace.sealed, stored);
        int done = 0;
        try {
            for (int i = 0, at = 0; at < stored; i++, at += sizes.storedChunk()) {
                int chunkLength = Math.min(sizes.storedChunk(), stored - at);
                int expected = Math.clamp(size() - (first + i) * Sizes.CHUNK, 0, Sizes.CHUNK);
                boolean isShort = expected < chunkLength - sizes.overhead();
                if (sealing.open(key, first + i, workspace.sealed, at, chunkLength, clear, from + done, isShort)
                        < expected) {
                    throw new NotAuthenticException();
                }
                done += expected;
            }
        } catch (NotAuthenticException _) {
            throw new FsException(Errno.DAMAGED);
        }
        return done;
    }

    /**
     * Encrypts and stores whole chunks, of which only the file's last may be short.
     *
     * @param ends whether the file is to end with them
     */
    void write(long first, byte[] clear, int count, boolean ends, Workspace workspace) throws FsException {
        long start = sizes.offsetOf(first);
        int stored = seal(first, clear, count, extent.toSeal(first, count, ends), workspace);
        long end = first * Sizes.CHUNK + count;
        if (ends) {
            cut(end, () -> overwrites.write(start, workspace.sealed, stored, true));
            overwrites.cut(start + stored);
        } else {
            overwrites.write(start, workspace.sealed, stored, false);
        }
        extent.wrote(end);
    }

    private interface Cut {
        void run() throws FsException;
    }

    private void cut(long size, Cut step) throws FsException {
        trail.start(disk.clock().millis());
        trail.beforeCut(Math.ceilDiv(size, Sizes.CHUNK));
        long before = size();
        try {
            extent.shrink(size);
            step.run();
        } catch (FsException e) {
            trail.lose();
            extent.undoShrink(before);
            throw e;
        }
    }

    /** Encrypts into the workspace, and returns the length. Several threads may do so at once. */
    int seal(long first, byte[] clear, int count, Workspace workspace) throws FsException {
        return seal(first, clear, count, count, workspace);
    }

    private int seal(long first, byte[] clear, int count, int padded, Workspace workspace) throws FsException {
        var key = header();
        int stored = 0;
        for (int i = 0, at = 0; at < count; i++, at += Sizes.CHUNK) {
            stored += sealing.seal(
                    key,
                    first + i,
                    clear,
                    at,
                    Math.min(Sizes.CHUNK, count - at),
                    Math.min(Sizes.CHUNK, padded - at),
                    workspace.sealed,
                    stored);
        }
        return stored;
    }

    /** Whether {@link #appendIfUnchanged} can go on from this chunk. */
    boolean mayAppendAt(long chunk) {
        return size() == chunk * Sizes.CHUNK && storedLength() == sizes.offsetOf(chunk) && overwrites.mayAppend();
    }

    /** Stores what {@link #seal} made, unless the file has been changed from outside. */
    boolean appendIfUnchanged(long first, Workspace workspace, int count) throws FsException {
        var sealed = new byte[sizes.header()];
        file.read(0, sealed, 0, sealed.length);
        if (file.stat().size() != length
                || storedLength() != sizes.offsetOf(first)
                || !startsWith(sealed, header())
                || !extent.isCurrent(sealed)) {
            return false;
        }
        replace(sizes.offsetOf(first), workspace.sealed, count, false, false);
        extent.wrote((first + count / sizes.storedChunk()) * Sizes.CHUNK);
        return true;
    }

    /** The chunk at this offset as it is stored now, for the undo log. */
    Intent toUndo(long start, Workspace workspace) throws FsException {
        int count = file.read(start, workspace.sealed, 0, Math.clamp(storedLength() - start, 0, sizes.storedChunk()));
        return intent(storedLength(), start, count, ByteBuffer.wrap(workspace.sealed, 0, count), Intent.NOTHING);
    }

    private Intent intent(long oldLength, long start, int count, ByteBuffer before, ByteBuffer edges)
            throws FsException {
        return new Intent(
                storedPath, inode, ByteBuffer.wrap(header().sealed()), oldLength, start, count, before, edges);
    }

    /**
     * Writes sealed chunks, with the journal armed.
     *
     * @param syncsBeforeCut whether a shortened last chunk has to be on the disk before the file's new length is
     */
    void replace(long start, byte[] sealed, int count, boolean ends, boolean syncsBeforeCut) throws FsException {
        trail.start(disk.clock().millis());
        long oldEnd = storedLength();
        if (!ends) {
            extent.makeRoom(start + count);
        }
        long newLength = ends ? extent.fileLengthFor(start + count) : Math.max(length, start + count);
        try (var undo = Workspace.take()) {
            int overwritten = file.read(start, undo.sealed, 0, Math.clamp(length - start, 0, count));
            var before = ByteBuffer.wrap(undo.sealed, 0, overwritten);
            try (var slot = journal.arm(
                    intent(length, start, count, before, Intent.edgesOf(sealed, count, sizes.storedChunk())))) {
                try {
                    file.write(start, sealed, 0, count);
                    if (newLength < length) {
                        if (syncsBeforeCut) {
                            file.sync();
                        }
                        file.truncate(newLength);
                    }
                } catch (FsException e) {
                    trail.lose();
                    if (rollBack(start, undo.sealed, overwritten, start + count > length)) {
                        slot.done();
                    }
                    throw e;
                }
                trail.wrote(start, undo.sealed, Math.clamp(oldEnd - start, 0, overwritten), sealed, count);
                length = newLength;
                slot.done();
            }
        }
    }

    /** If this fails too, the next unlock tries again; the caller hears of the first failure, which is the cause. */
    private boolean rollBack(long start, byte[] before, int count, boolean grew) {
        try {
            // The cut goes first: on a full disk it frees the room that putting the old bytes back may need.
            if (grew) {
                file.truncate(length);
            }
            file.write(start, before, 0, count);
            return true;
        } catch (FsException _) {
            return false;
        }
    }

    void syncIfCareful() throws FsException {
        if (journal.isCareful()) {
            file.sync();
        }
    }

    /** Sets room aside for the chunks that hold this range of the cleartext. */
    void reserve(long position, long end) throws FsException {
        long start = sizes.offsetOf(position / Sizes.CHUNK);
        file.reserve(start, sizes.stored(end) - start);
    }

    /** Drops a chunk and all after it. */
    void cutBefore(long chunk) throws FsException {
        long end = Math.min(length, sizes.offsetOf(chunk));
        cut(chunk * Sizes.CHUNK, () -> setFileLength(Math.min(length, extent.fileLengthFor(end))));
        overwrites.cut(end);
        extent.wrote(chunk * Sizes.CHUNK);
    }

    void close() throws FsException {
        if (!overwrites.close()) {
            file.close();
        }
    }
}
