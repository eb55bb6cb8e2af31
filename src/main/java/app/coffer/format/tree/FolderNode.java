package app.coffer.format.tree;

import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.format.DirectoryId;
import app.coffer.format.StoredName;
import app.coffer.format.ledger.Hashes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/** A folder, known by its ID. Its entries lie in a content folder that does not move when it does. */
final class FolderNode extends StoredNode {
    private final DirectoryId directoryId;
    private final String content;
    private final RecentNames names;
    private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    private volatile Map<Name, EntryFile> copies = Map.of();
    private volatile List<EntryFile> duplicates = List.of();
    private volatile @Nullable Place secondPlace;
    private volatile @Nullable Place recordedAt;
    private volatile long hash;
    private volatile boolean removed;
    private volatile @Nullable String syncedAt;

    private volatile long contentSeenMillis;
    private volatile @Nullable Stamp foundAlone;
    private volatile StoredWatcher.@Nullable Watch watch;

    FolderNode(long id, DirectoryId directoryId, String content, RecentNames names) {
        super(id);
        this.names = names;
        this.directoryId = directoryId;
        this.content = content;
    }

    @Override
    public Kind kind() {
        return Kind.FOLDER;
    }

    DirectoryId directoryId() {
        return directoryId;
    }

    /** What the ledger knows it by. */
    long hash(Hashes hashes) {
        long known = hash;
        if (known == 0) {
            known = hashes.folder(directoryId);
            hash = known;
        }
        return known;
    }

    /** Where the content folder belongs. */
    String content() {
        return content;
    }

    /** What an entry of this name is called in the content folder. */
    StoredName storedName(Name name) {
        return names.encrypt(this, name);
    }

    /** When the content folder was last found where it belongs, with no link on the way. */
    long contentSeenMillis() {
        return contentSeenMillis;
    }

    void setContentSeenMillis(long millis) {
        contentSeenMillis = millis;
    }

    /** Of the folder above its content folder, from when that held no copy of it. */
    @Nullable
    Stamp foundAlone() {
        return foundAlone;
    }

    void setFoundAlone(@Nullable Stamp stamp) {
        foundAlone = stamp;
    }

    /** Then every change to its disk goes through this kernel, which gives the times as they are. A share may not. */
    boolean isWatched() {
        return watch != null;
    }

    StoredWatcher.@Nullable Watch watch() {
        return watch;
    }

    void setWatch(StoredWatcher.@Nullable Watch watch) {
        this.watch = watch;
    }

    /** Guards the folder's entries, and the places of the nodes in it. */
    ReentrantReadWriteLock lock() {
        return lock;
    }

    /** The conflicted copies in the last listing: a hint that saves a lookup from listing again. */
    Map<Name, EntryFile> copies() {
        return copies;
    }

    void setCopies(Map<Name, EntryFile> copies) {
        this.copies = copies.isEmpty() ? Map.of() : copies;
    }

    /** The copies that the last listing left out, because they hold the same ID as their original. */
    List<EntryFile> duplicates() {
        return duplicates;
    }

    void setDuplicates(List<EntryFile> duplicates) {
        this.duplicates = List.copyOf(duplicates);
    }

    /** A second entry that was seen to hold this folder's ID, as when two machines rename it differently. */
    @Nullable
    Place secondPlace() {
        return secondPlace;
    }

    void setSecondPlace(@Nullable Place secondPlace) {
        this.secondPlace = secondPlace;
    }

    /** Where {@link Records} last noted it. */
    @Nullable
    Place recordedAt() {
        return recordedAt;
    }

    void setRecordedAt(Place place) {
        recordedAt = place;
    }

    /** Whether {@link PathSyncs} has synced it in this place. */
    boolean isSyncedAt(@Nullable Place place) {
        return entryPath(place).equals(syncedAt);
    }

    void setSyncedAt(@Nullable Place place) {
        syncedAt = entryPath(place);
    }

    void forgetSync() {
        syncedAt = null;
    }

    private static String entryPath(@Nullable Place place) {
        return place == null ? "" : place.entryFile().path();
    }

    boolean isRemoved() {
        return removed;
    }

    void setRemoved(boolean removed) {
        this.removed = removed;
    }

    TreePath path() {
        var place = place();
        return place == null ? TreePath.ROOT : place.path();
    }

    /** Whether this is {@code other}, or lies anywhere inside it. */
    boolean isWithin(FolderNode other) {
        var folder = this;
        while (folder.id() != other.id()) {
            var place = folder.place();
            if (place == null) {
                return false;
            }
            folder = place.parent();
        }
        return true;
    }
}
