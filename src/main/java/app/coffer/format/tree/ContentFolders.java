package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.format.DirectoryId;
import app.coffer.format.Layout;
import app.coffer.fs.Access;
import app.coffer.os.Change;
import app.coffer.os.sync.ClientFiles;
import app.coffer.storage.StoredFolder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds, makes and removes the {@code d/AB/CDEF...} folders, including the copies that sync clients make of them. */
final class ContentFolders {
    private static final int PREFIX_LENGTH = 2;
    private static final int OWNER_ALL = 0700;

    private final Ciphertext disk;
    private final RecentIds ids;
    private volatile CopiedPrefixes copiedPrefixes = new CopiedPrefixes(List.of(), Instant.MIN, 0);

    private record CopiedPrefixes(List<String> names, Instant changed, long millis) {}

    /** An open content folder. */
    record Content(String path, StoredFolder folder) implements AutoCloseable {
        @Override
        public void close() {
            folder.close();
        }
    }

    ContentFolders(Ciphertext disk, RecentIds ids) {
        this.disk = disk;
        this.ids = ids;
    }

    /** Where a folder's regular entries lie: its content folder or, failing that, a copy. Null if none has arrived. */
    @Nullable
    Content find(FolderNode folder) throws FsException {
        if (folder.isRemoved()) {
            throw new FsException(Errno.NOT_FOUND);
        }
        var stored = disk.find(folder.content());
        if (stored != null && disk.isFresh(folder.contentSeenMillis())) {
            return new Content(folder.content(), stored);
        }
        try {
            var copy = stored == null || !isInUse(folder, stored) ? firstCopy(folder, stored == null) : null;
            if (copy != null) {
                return new Content(copy, disk.root().openFolder(copy));
            }
            if (stored == null) {
                return null;
            }
            folder.setContentSeenMillis(disk.clock().millis());
            var content = new Content(folder.content(), stored);
            stored = null;
            return content;
        } finally {
            if (stored != null) {
                stored.close();
            }
        }
    }

    /** Some clients leave an empty folder behind on one machine, which must show the same as the others. */
    private boolean isInUse(FolderNode folder, StoredFolder content) throws FsException {
        try {
            return content.stat(Layout.OWN_ID_FILE) != null
                    || copiesOf(folder).isEmpty()
                    || !content.list().isEmpty();
        } catch (FsException e) {
            // Someone gave it a mode that closes it, so it is no leftover.
            if (e.is(Errno.DENIED)) {
                return true;
            }
            throw e;
        }
    }

    private @Nullable String firstCopy(FolderNode folder, boolean evenIfEmpty) throws FsException {
        var copies = copiesOf(folder);
        for (var copy : copies) {
            if (!disk.list(copy).isEmpty()) {
                return copy;
            }
        }
        return evenIfEmpty && !copies.isEmpty() ? copies.getFirst() : null;
    }

    /** For writing. Some clients carry no empty folders, so a missing content folder is made if its entry exists. */
    Content findOrCreate(FolderNode folder) throws FsException {
        var place = folder.place();
        // What was put into a folder that another machine has replaced would be in no folder at all.
        if (place != null && ids.isReplaced(folder, place.entryFile()) && place.equals(folder.place())) {
            throw new FsException(Errno.STALE);
        }
        var content = find(folder);
        if (content != null) {
            return content;
        }
        if (place == null || !disk.holdsId(place.entryFile(), folder.directoryId())) {
            throw new FsException(Errno.NOT_FOUND);
        }
        create(folder.directoryId(), Layout.FOLDER_MODE, null);
        return new Content(folder.content(), disk.root().openFolder(folder.content()));
    }

    /** Makes what is missing or damaged of a content folder and its {@code dirid.c9r}. */
    void restore(FolderNode folder) throws FsException {
        try (var content = find(folder)) {
            if (content == null) {
                create(folder.directoryId(), Layout.FOLDER_MODE, null);
            } else if (disk.ownIdIn(content.path()) == null) {
                var sealed = disk.smallContents().seal(folder.directoryId().bytes());
                StoredEntries.writeInOneStep(content.folder(), Layout.OWN_ID_FILE, sealed, true, disk);
            }
        }
    }

    /** Conflicted copies of a content folder, or of its two-letter parent. */
    List<String> copiesOf(FolderNode folder) throws FsException {
        var home = folder.content().substring(0, folder.content().lastIndexOf('/'));
        var own = lastStep(folder.content());
        var copies = new ArrayList<String>();
        for (var name : copiedPrefixes()) {
            if (name.startsWith(lastStep(home))) {
                copies.addAll(foldersLike(Layout.DATA_FOLDER + "/" + name, own));
            }
        }
        var stat = folder.isWatched() ? disk.root().peek(Layout.DATA_FOLDER, lastStep(home)) : null;
        var known = folder.foundAlone();
        if (known == null || !known.fits(stat)) {
            var stamp = Stamp.ifSettled(stat, disk.clock().instant());
            var beside = foldersLike(home, own);
            // A folder that is away for a moment lists as empty.
            boolean isThere = beside.remove(folder.content());
            folder.setFoundAlone(isThere && beside.isEmpty() ? stamp : null);
            copies.addAll(beside);
        }
        Collections.sort(copies);
        return copies;
    }

    private List<String> foldersLike(String parent, String start) throws FsException {
        var paths = new ArrayList<String>();
        for (var name : foldersIn(parent)) {
            if (name.startsWith(start)) {
                paths.add(parent + "/" + name);
            }
        }
        return paths;
    }

    private List<String> copiedPrefixes() throws FsException {
        var stat = disk.root().stat(Layout.DATA_FOLDER);
        // Without d/, the vault's disk is gone, and its folders must not look empty.
        if (stat == null) {
            throw vaultIsGone();
        }
        var known = copiedPrefixes;
        if (!known.changed.equals(stat.changed()) || !disk.isFresh(known.millis)) {
            var names = new ArrayList<>(foldersIn(Layout.DATA_FOLDER));
            names.removeIf(name -> name.length() <= PREFIX_LENGTH);
            known = new CopiedPrefixes(names, stat.changed(), disk.clock().millis());
            copiedPrefixes = known;
        }
        return known.names;
    }

    static FsException vaultIsGone() {
        return Errno.IO.because("why.vaultFolderGone");
    }

    private List<String> foldersIn(String path) throws FsException {
        var names = new ArrayList<String>();
        for (var child : disk.list(path)) {
            if (child.kind() == Kind.FOLDER && !ClientFiles.isTemporary(child.name())) {
                names.add(child.name());
            }
        }
        return names;
    }

    /** Makes a content folder with its {@code dirid.c9r}, or leaves none. It never makes {@code d/} itself. */
    void create(DirectoryId id, int mode, @Nullable Integer group) throws FsException {
        var path = disk.names().contentFolder(id);
        var steps = path.split("/", -1);
        try (var data = disk.root().openFolder(Layout.DATA_FOLDER)) {
            StoredEntries.createIfMissing(data, steps[1]);
            try (var parent = data.openFolder(steps[1])) {
                parent.createFolder(steps[2], mode | OWNER_ALL);
                try (var content = parent.openFolder(steps[2])) {
                    content.writeNew(
                            Layout.OWN_ID_FILE, disk.smallContents().seal(id.bytes()), Layout.FILE_MODE, false);
                    setModeIfKept(content, mode, group);
                } catch (FsException e) {
                    removeIfUnused(path);
                    throw e;
                }
            }
        }
    }

    private static void setModeIfKept(StoredFolder content, int mode, @Nullable Integer group) {
        try {
            var stat = content.stat(StoredFolder.SELF);
            if (stat != null && stat.mode() != mode) {
                content.change(StoredFolder.SELF, Change.ofMode(mode));
            }
            if (stat != null && group != null && stat.group() != group) {
                content.change(StoredFolder.SELF, Change.ofOwner(null, group));
            }
        } catch (FsException _) {
            // A disk that keeps no modes, such as exFAT, still holds the folder.
        }
    }

    /** A folder's content folder and all copies of it, if every one is empty. */
    List<String> requireEmpty(FolderNode folder, boolean needsNone) throws FsException {
        var paths = new ArrayList<>(List.of(folder.content()));
        paths.addAll(copiesOf(folder));
        boolean arrived = needsNone;
        for (var path : paths) {
            try (var content = disk.find(path)) {
                if (content != null) {
                    arrived = true;
                    requireEmpty(path, content);
                }
            }
        }
        if (!arrived) {
            throw mayNotBeEmpty();
        }
        return paths;
    }

    /** Removing a folder that only looks empty would orphan its contents on every machine. */
    static FsException mayNotBeEmpty() {
        return Errno.NOT_EMPTY.because("why.maybeNotEmpty");
    }

    private void requireEmpty(String path, StoredFolder content) throws FsException {
        var restricted = openUp(path, content);
        try {
            listDisposable(content);
        } finally {
            if (restricted != null) {
                changeMode(path, restricted);
            }
        }
    }

    /** Fails if it holds anything else. */
    private static List<StoredFolder.Child> listDisposable(StoredFolder content) throws FsException {
        var children = content.list();
        for (var child : children) {
            if (!isDisposable(content, child)) {
                throw new FsException(Errno.NOT_EMPTY);
            }
        }
        return children;
    }

    private static boolean isDisposable(StoredFolder content, StoredFolder.Child child) throws FsException {
        if (Bystanders.isLitter(child)) {
            return true;
        }
        if (child.kind() != Kind.FOLDER) {
            return StoredEntries.isOwnId(child.name());
        }
        return !ClientFiles.isTemporary(child.name()) && StoredEntries.holdsNothing(content, child.name());
    }

    /**
     * Removes a content folder that nothing points to. Whatever arrived in it meanwhile stays, and so does the folder:
     * its {@code dirid.c9r} goes last, since that is how an orphan's names can still be decrypted.
     */
    void removeIfUnused(String path) {
        try (var content = disk.find(path)) {
            if (content == null) {
                return;
            }
            openUp(path, content);
            var children = new ArrayList<>(listDisposable(content));
            children.sort(Comparator.comparing(child -> StoredEntries.isOwnId(child.name())));
            for (var child : children) {
                if (Bystanders.isLitter(child)) {
                    Bystanders.remove(content, child);
                } else if (child.kind() == Kind.FOLDER) {
                    StoredEntries.removeNodeIfEmpty(content, child.name());
                } else {
                    content.removeFile(child.name());
                }
            }
            try (var parent = parentOf(path)) {
                parent.removeFolder(lastStep(path));
            }
        } catch (FsException _) {
            // The folder is gone from the drive either way, and what is left hides nothing.
        }
    }

    /** A folder's mode must not keep it from being removed. Returns the old mode if it had to be changed. */
    private @Nullable Integer openUp(String path, StoredFolder content) throws FsException {
        var stat = content.stat(StoredFolder.SELF);
        if (stat == null || (stat.mode() & OWNER_ALL) == OWNER_ALL) {
            return null;
        }
        changeMode(path, stat.mode() | OWNER_ALL);
        return stat.mode();
    }

    private void changeMode(String path, int mode) throws FsException {
        change(path, Change.ofMode(mode));
    }

    /** Goes through the parent, which works whatever the folder's own mode is. */
    void change(String path, Change change) throws FsException {
        try (var parent = parentOf(path)) {
            parent.change(lastStep(path), change);
        }
    }

    void checkAccess(String path, Access access) throws FsException {
        try (var parent = parentOf(path)) {
            parent.checkAccess(lastStep(path), access.reads(), access.writes());
        }
    }

    <T> T onXattrs(String path, NodeAttributes.OnXattrs<T> action) throws FsException {
        try (var parent = parentOf(path)) {
            return action.with(parent.xattrs(lastStep(path)));
        }
    }

    private StoredFolder parentOf(String path) throws FsException {
        return disk.root().openFolder(path.substring(0, path.lastIndexOf('/')));
    }

    private static String lastStep(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }
}
