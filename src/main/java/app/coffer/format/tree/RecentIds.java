package app.coffer.format.tree;

import app.coffer.api.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.os.Stat;
import org.jspecify.annotations.Nullable;

/**
 * Spares reading a folder's ID again from an entry file whose times have not moved. That holds only for a moment: a write
 * moves the times before it changes the bytes, and one through a map may not move them at all.
 */
final class RecentIds {
    private static final int SLOTS = 1 << 11;

    private final Ciphertext disk;

    /** Read and written without a lock: a slot holds one whole entry or another. */
    private final @Nullable Known[] slots = new Known[SLOTS];

    private record Known(EntryFile entryFile, Stamp stamp, DirectoryId id, long millis) {}

    RecentIds(Ciphertext disk) {
        this.disk = disk;
    }

    /** @param stat of the entry file, just taken */
    DirectoryId at(Place place, Stat stat) throws FsException {
        var entryFile = place.entryFile();
        if (!place.parent().isWatched()) {
            return disk.readId(entryFile);
        }
        var known = known(entryFile);
        return known != null && known.stamp.fits(stat) ? known.id : read(entryFile);
    }

    /** Whether a folder's entry has come to hold another ID. False also if it is missing or unreadable. */
    boolean isReplaced(FolderNode folder, EntryFile entryFile) {
        var known = known(entryFile);
        if (known != null && known.id.equals(folder.directoryId()) && known.stamp.fits(disk.peek(entryFile))) {
            return false;
        }
        try {
            return !read(entryFile).equals(folder.directoryId());
        } catch (FsException _) {
            // It may not have been synced yet.
            return false;
        }
    }

    private @Nullable Known known(EntryFile entryFile) {
        var known = slots[slotOf(entryFile)];
        return known != null && known.entryFile.equals(entryFile) && disk.isFresh(known.millis) ? known : null;
    }

    private DirectoryId read(EntryFile entryFile) throws FsException {
        var now = disk.clock().instant();
        return disk.read(entryFile, file -> {
            var stamp = Stamp.ifSettled(file.stat(), now);
            var id = DirectoryId.parse(file.readAll(DirectoryId.MAX_BYTES));
            if (stamp != null) {
                slots[slotOf(entryFile)] = new Known(entryFile, stamp, id, now.toEpochMilli());
            }
            return id;
        });
    }

    private static int slotOf(EntryFile entryFile) {
        return ((entryFile.hashCode() * 0x9e3779b9) >>> 16) & (SLOTS - 1);
    }
}
