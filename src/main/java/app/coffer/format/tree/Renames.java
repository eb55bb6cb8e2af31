package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.format.Layout;
import app.coffer.format.StoredName;
import app.coffer.os.Change;
import app.coffer.storage.StoredFolder;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Renames entries: it prepares the target's node, moves the one entry file, and then clears up. A crash at any step
 * leaves the entry under its old name or its new one, and what it was to replace at worst as a conflicted copy.
 */
record Renames(Ciphertext disk, ContentFolders contents, Lookups lookups, Nodes nodes, Removals removals) {

    /** Finds what is to be moved, once its folder is locked. */
    interface Source {
        Lookups.Found find() throws FsException;
    }

    void rename(FolderNode folder, Source source, FolderNode newFolder, Name newName, boolean replace)
            throws FsException {
        // Which folder is replaced, and so has to be locked, is known only once it has been looked up.
        FolderNode expected = null;
        while (true) {
            try (var _ = FolderLock.toChange(folder, newFolder, expected)) {
                var found = source.find();
                var existing = lookups.find(newFolder, newName);
                var replacedFolder = existing == null ? null : existing.folder();
                if (Objects.equals(replacedFolder, expected)) {
                    renameLocked(found, existing, newFolder, newName, replace);
                    return;
                }
                expected = replacedFolder;
            }
        }
    }

    private void renameLocked(
            Lookups.Found source, Lookups.@Nullable Found existing, FolderNode newFolder, Name newName, boolean replace)
            throws FsException {
        if (existing != null && !replace) {
            throw new FsException(Errno.EXISTS);
        }
        if (existing != null && existing.node().equals(source.node())) {
            return;
        }
        if (source.entryFile().isPlaceholder()) {
            throw new FsException(Errno.NOT_YET_SYNCED);
        }
        PathSyncs.beforeMove(disk, source, newFolder);
        var folder = source.folder();
        if (folder == null) {
            move(source, victim(source, existing), newFolder, newName);
            return;
        }
        synchronized (nodes.folderMoves()) {
            if (newFolder.isWithin(folder)) {
                throw Errno.INVALID.because("why.intoItself");
            }
            move(source, victim(source, existing), newFolder, newName);
        }
    }

    private Removals.@Nullable Victim victim(Lookups.Found source, Lookups.@Nullable Found existing)
            throws FsException {
        if (existing == null) {
            return null;
        }
        boolean movesFolder = source.node().kind() == Kind.FOLDER;
        if (movesFolder != (existing.node().kind() == Kind.FOLDER)) {
            throw new FsException(movesFolder ? Errno.NOT_A_FOLDER : Errno.IS_A_FOLDER);
        }
        return removals.check(existing);
    }

    private void move(Lookups.Found source, Removals.@Nullable Victim victim, FolderNode newFolder, Name newName)
            throws FsException {
        var stored = newFolder.storedName(newName);
        var from = source.entryFile();
        try (var origin = disk.root().openFolder(from.content());
                var target = contents.findOrCreate(newFolder)) {
            var to = EntryFile.regular(from.kind(), target.path(), stored);
            if (from.inner() != null || to.inner() != null) {
                // Moving an entry file between nodes would not ask whether the folders themselves may be changed.
                origin.checkAccess(StoredFolder.SELF, false, true);
                target.folder().checkAccess(StoredFolder.SELF, false, true);
            }
            removals.removeDuplicatesOf(source);
            if (victim != null) {
                removals.removeDuplicatesOf(victim.found());
            }
            nodes.notes().intend(source.place());
            nodes.notes().intend(newFolder, newName);
            if (victim != null) {
                new StoredHoldings(disk, lookups).beforeReplacing(victim.found(), nodes.notes());
            }
            var replaced = victim == null ? null : victim.found().entryFile();
            var leftOver = new Move(origin, from, target.folder(), to, stored).commit(replaced);
            if (victim != null) {
                removals.finish(victim, () -> {});
            }
            var place = new Place(newFolder, newName, to);
            nodes.moved(source.node(), source.place(), place);
            nodes.notes().moved(source, place);
            if (leftOver != null) {
                StoredEntries.remove(leftOver, disk);
            }
            if (to.inner() != null) {
                markChanges(source, to, victim != null);
            }
        }
    }

    /** Moves the times that POSIX wants moved, and that a rename of or within a node leaves as they are. */
    private void markChanges(Lookups.Found moved, EntryFile to, boolean replaced) {
        var folder = moved.folder();
        try {
            if (replaced) {
                contents.change(to.content(), Change.ofTimes(null, disk.clock().instant()));
            }
            try (var holder = disk.find(folder != null ? folder.content() : to.folder())) {
                var name = folder != null ? StoredFolder.SELF : to.file();
                var stat = holder == null ? null : holder.stat(name);
                if (holder != null && stat != null) {
                    holder.change(name, Change.ofTimes(null, stat.modified()));
                }
            }
        } catch (FsException _) {
            // Only an owner may set a time, and the rename stands without.
        }
    }

    /** The steps on disk. */
    private final class Move {
        private final StoredFolder origin;
        private final EntryFile from;
        private final StoredFolder target;
        private final EntryFile to;
        private final StoredName name;

        Move(StoredFolder origin, EntryFile from, StoredFolder target, EntryFile to, StoredName name) {
            this.origin = origin;
            this.from = from;
            this.target = target;
            this.to = to;
            this.name = name;
        }

        /** Returns where the replaced entry file lies now, if the move itself did not do away with it. */
        @Nullable
        EntryFile commit(@Nullable EntryFile replaced) throws FsException {
            boolean inTheWay = replaced != null
                    && replaced.content().equals(to.content())
                    && replaced.node().equals(to.node())
                    && (replaced.inner() == null) != (to.inner() == null);
            if (replaced != null && inTheWay) {
                return replaceOtherShape(replaced);
            }
            if (canMoveWholeNode() && (to.inner() == null || target.stat(to.node()) == null)) {
                moveWholeNode(replaced == null);
            } else {
                if (replaced != null && !to.equals(replaced)) {
                    keepWhatIsHidden();
                }
                moveEntryFile();
            }
            return to.equals(replaced) ? null : replaced;
        }

        /** A file that a sync client has brought to a free name since the lookup is not overwritten. */
        private void moveWholeNode(boolean isFree) throws FsException {
            boolean isFile = to.inner() == null;
            if (isFile) {
                StoredEntries.prepare(target, to, name, disk);
            }
            if (!isFile || !isFree) {
                origin.rename(from.node(), target, to.node());
            } else if (!origin.renameIfFree(from.node(), target, to.node())) {
                throw new FsException(Errno.EXISTS);
            }
        }

        /** The replaced entry may hide one of another kind in its node. That shows as a copy, and must not be overwritten. */
        private void keepWhatIsHidden() throws FsException {
            if (to.inner() != null && !to.equals(from) && disk.stat(to) != null) {
                try (var node = disk.folderOf(to)) {
                    StoredEntries.moveAside(node, to.file(), disk);
                }
            }
        }

        /** A file over a link, or the reverse: one is a file on disk and the other a folder, under the same name. */
        private EntryFile replaceOtherShape(EntryFile replaced) throws FsException {
            boolean alone = replaced.inner() == null || StoredEntries.holdsOnly(target, to.node(), replaced.inner());
            if (alone && canMoveWholeNode() && origin.exchange(from.node(), target, to.node())) {
                return new EntryFile(replaced.kind(), from.content(), from.node(), replaced.inner());
            }
            var aside = StoredEntries.moveAside(target, to.node(), disk);
            try {
                moveEntryFile();
            } catch (FsException e) {
                target.rename(aside, target, to.node());
                throw e;
            }
            return new EntryFile(replaced.kind(), replaced.content(), aside, replaced.inner());
        }

        /** A disk that is not dependable renames no folder in one step. */
        private boolean canMoveWholeNode() throws FsException {
            return !name.isShortened()
                    && (from.inner() == null || origin.isDependable())
                    && !from.node().contains(Layout.SHORTENED_SUFFIX)
                    && Objects.equals(from.inner(), to.inner())
                    && (from.inner() == null || StoredEntries.holdsOnly(origin, from.node(), from.inner()));
        }

        private void moveEntryFile() throws FsException {
            // Preparing the target would move this very node aside: a copy inside it is taking the node's own name.
            boolean sameNode =
                    from.content().equals(to.content()) && from.node().equals(to.node());
            var moving = sameNode && to.inner() == null
                    ? new EntryFile(
                            from.kind(), from.content(), StoredEntries.moveAside(target, to.node(), disk), from.inner())
                    : from;
            StoredEntries.prepare(target, to, name, disk);
            try (var oldHolder = disk.folderOf(moving);
                    var newHolder = disk.folderOf(to)) {
                oldHolder.rename(moving.file(), newHolder, to.file());
            } catch (FsException e) {
                StoredEntries.removeNodeIfEmpty(target, to.node());
                throw e;
            }
            if (moving.inner() != null) {
                StoredEntries.removeNodeIfEmpty(origin, moving.node());
            }
        }
    }
}
