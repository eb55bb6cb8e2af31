package app.coffer.format.tree;

import static java.nio.charset.StandardCharsets.US_ASCII;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.crypto.ContentCipher;
import app.coffer.crypto.NotAuthenticException;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.format.NameCodec;
import app.coffer.format.Sizes;
import app.coffer.format.SmallContents;
import app.coffer.format.ledger.Hashes;
import app.coffer.os.Stat;
import app.coffer.os.sync.ClientFiles;
import app.coffer.storage.RootFolder;
import app.coffer.storage.StoredFile;
import app.coffer.storage.StoredFolder;
import java.time.Clock;
import java.util.List;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A vault folder with the means to read it: what every part of the tree works with. */
record Ciphertext(
        RootFolder vaultFolder,
        NameCodec names,
        RecentNames recentNames,
        PlaceholderForms placeholders,
        ContentCipher cipher,
        Hashes hashes,
        Journal journal,
        RandomGenerator random,
        Clock clock) {
    private static final long FRESH_MILLIS = 500;

    interface Reader<T> {
        T read(StoredFile file) throws FsException;
    }

    StoredFolder root() {
        return vaultFolder.get();
    }

    /** Whether what was read from the disk at this time may still be used without asking again. */
    boolean isFresh(long millis) {
        long age = clock.millis() - millis;
        return age >= 0 && age < FRESH_MILLIS;
    }

    Sizes sizes() {
        return Sizes.of(cipher);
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
        return find(root(), path);
    }

    static @Nullable StoredFolder find(StoredFolder root, String path) throws FsException {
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
            return root().listAt(path);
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

    StoredFolder folderOf(EntryFile entryFile) throws FsException {
        return root().openFolder(entryFile.folder());
    }

    @Nullable
    Stat stat(EntryFile entryFile) throws FsException {
        if (entryFile.isStandIn()) {
            return root().stat(Layout.DATA_FOLDER);
        }
        try (var folder = find(entryFile.folder())) {
            return folder == null ? null : folder.stat(entryFile.file());
        }
    }

    /** Quicker than {@link #stat}, but only for a way on which no link was found a moment ago. */
    @Nullable
    Stat peek(EntryFile entryFile) {
        return root().peek(entryFile.folder(), entryFile.file());
    }

    /** Reads a small entry file whole. */
    byte[] read(EntryFile entryFile, int limit) throws FsException {
        return read(entryFile, file -> file.readAll(limit));
    }

    <T> T read(EntryFile entryFile, Reader<T> reader) throws FsException {
        if (entryFile.isPlaceholder()) {
            throw new FsException(Errno.NOT_YET_SYNCED);
        }
        try (var file = root().openFileAt(entryFile.folder(), entryFile.file(), false)) {
            return reader.read(file);
        } catch (FsException e) {
            throw asDamage(e);
        }
    }

    DirectoryId readId(EntryFile entryFile) throws FsException {
        return DirectoryId.parse(read(entryFile, DirectoryId.MAX_BYTES));
    }

    /** Whether a folder's entry file is there, readable, and holds this ID. */
    boolean holdsId(EntryFile entryFile, DirectoryId id) {
        try {
            return readId(entryFile).equals(id);
        } catch (FsException _) {
            return false;
        }
    }

    /** What a content folder's {@code dirid.c9r} holds. Null unless it is readable, and is that very folder's ID. */
    @Nullable
    DirectoryId ownIdIn(String content) {
        try {
            var stored = read(
                    new EntryFile(Kind.FILE, content, Layout.OWN_ID_FILE, null),
                    smallContents().maxStoredBytes());
            var id = new DirectoryId(new String(smallContents().open(stored), US_ASCII));
            return names.contentFolder(id).equals(ContentIndex.regularPath(content)) ? id : null;
        } catch (FsException | NotAuthenticException _) {
            return null;
        }
    }

    /** An entry file that is too long, or is not a regular file, is damage and not the caller's mistake. */
    static FsException asDamage(FsException e) {
        return switch (e.errno()) {
            case TOO_BIG, IS_A_LINK, IS_A_FOLDER, INVALID -> new FsException(Errno.DAMAGED);
            default -> e;
        };
    }
}
