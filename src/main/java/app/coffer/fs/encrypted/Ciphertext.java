package app.coffer.fs.encrypted;

import app.coffer.crypto.ContentCipher;
import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.format.NameCodec;
import app.coffer.format.Sizes;
import app.coffer.format.SmallContents;
import app.coffer.storage.Stat;
import app.coffer.storage.StoredFolder;
import app.coffer.sync.ClientFiles;
import java.time.Clock;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A vault folder with the means to read it: what every part of the tree works with. */
record Ciphertext(
        StoredFolder root,
        NameCodec names,
        RecentNames recentNames,
        ContentCipher cipher,
        Journal journal,
        RandomGenerator random,
        Clock clock) {
    private static final long FRESH_MILLIS = 500;

    /** Whether what was read from the disk at this time may still be used without asking again. */
    boolean isFresh(long millis) {
        long age = clock.millis() - millis;
        return age >= 0 && age < FRESH_MILLIS;
    }

    Sizes sizes() {
        return Sizes.of(cipher.combo());
    }

    SmallContents smallContents() {
        return new SmallContents(cipher);
    }

    String newTemporaryName() {
        return ClientFiles.newTemporaryName(journal.tag(), random);
    }

    /** Null if there is no folder there. */
    @Nullable
    StoredFolder find(String path) throws FsException {
        try {
            return root.openFolder(path);
        } catch (FsException e) {
            if (isNoFolder(e)) {
                return null;
            }
            throw e;
        }
    }

    /** Empty if there is no folder there. */
    List<StoredFolder.Child> list(String path) throws FsException {
        try {
            return root.listAt(path);
        } catch (FsException e) {
            if (isNoFolder(e)) {
                return List.of();
            }
            throw e;
        }
    }

    private static boolean isNoFolder(FsException e) {
        return e.is(Errno.NOT_FOUND) || e.is(Errno.NOT_A_FOLDER) || e.is(Errno.IS_A_LINK);
    }

    StoredFolder folderOf(Carrier carrier) throws FsException {
        return root.openFolder(carrier.folder());
    }

    @Nullable
    Stat stat(Carrier carrier) throws FsException {
        try (var folder = find(carrier.folder())) {
            return folder == null ? null : folder.stat(carrier.file());
        }
    }

    /** Quicker than {@link #stat}, but only for a way on which no link was found a moment ago. */
    @Nullable
    Stat peek(Carrier carrier) {
        return root.peek(carrier.folder(), carrier.file());
    }

    /** Reads a small carrier whole. */
    byte[] read(Carrier carrier, int limit) throws FsException {
        if (carrier.isPlaceholder()) {
            throw new FsException(Errno.ON_ITS_WAY);
        }
        try (var file = root.openFileAt(carrier.folder(), carrier.file(), false)) {
            return file.readAll(limit);
        } catch (FsException e) {
            throw asDamage(e);
        }
    }

    DirectoryId readId(Carrier carrier) throws FsException {
        return DirectoryId.parse(read(carrier, DirectoryId.MAX_BYTES));
    }

    /** Whether a folder's carrier is there, readable, and holds this ID. */
    boolean holdsId(Carrier carrier, DirectoryId id) {
        try {
            return readId(carrier).equals(id);
        } catch (FsException _) {
            return false;
        }
    }

    /** A carrier that is too long, or is not a regular file, is damage and not the caller's mistake. */
    static FsException asDamage(FsException e) {
        return switch (e.errno()) {
            case TOO_BIG, IS_A_LINK, IS_A_FOLDER, INVALID -> new FsException(Errno.DAMAGED);
            default -> e;
        };
    }
}
