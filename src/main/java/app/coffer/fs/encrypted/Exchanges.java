package app.coffer.fs.encrypted;

import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.fs.Name;
import app.coffer.storage.StoredFolder;

/** Swaps two entries in one step on the disk, or not at all. */
final class Exchanges {
    private final Ciphertext disk;
    private final Lookups lookups;
    private final Nodes nodes;
    private final Removals removals;

    Exchanges(Ciphertext disk, Lookups lookups, Nodes nodes, Removals removals) {
        this.disk = disk;
        this.lookups = lookups;
        this.nodes = nodes;
        this.removals = removals;
    }

    void exchange(FolderNode folder, Name name, FolderNode otherFolder, Name otherName) throws FsException {
        try (var _ = FolderLock.toChange(folder, otherFolder)) {
            var one = lookups.require(folder, name);
            var other = lookups.require(otherFolder, otherName);
            if (one.node().equals(other.node())) {
                return;
            }
            synchronized (nodes.folderMoves()) {
                requireMovable(one, otherFolder);
                requireMovable(other, folder);
                swap(one, other);
                nodes.moved(one.node(), one.place(), other.place().holding(one.carrier()));
                nodes.moved(other.node(), other.place(), one.place().holding(other.carrier()));
            }
        }
    }

    private void requireMovable(Lookups.Found entry, FolderNode destination) throws FsException {
        if (entry.carrier().isPlaceholder()) {
            throw new FsException(Errno.ON_ITS_WAY);
        }
        var folder = entry.folder();
        if (folder != null && destination.isWithin(folder)) {
            throw new FsException(Errno.INVALID, "a folder cannot be moved into itself");
        }
        try (var content = disk.root().openFolder(entry.carrier().content())) {
            content.checkAccess(StoredFolder.SELF, false, true);
        }
        removals.removeDuplicatesOf(entry);
    }

    private void swap(Lookups.Found one, Lookups.Found other) throws FsException {
        var first = one.carrier();
        var second = other.carrier();
        boolean swapped = first.kind() == second.kind()
                ? swap(first.folder(), first.file(), second.folder(), second.file())
                : isWholeNode(one)
                        && isWholeNode(other)
                        && swap(first.content(), first.node(), second.content(), second.node());
        if (!swapped) {
            throw new FsException(Errno.INVALID, "these two cannot be exchanged in one step");
        }
    }

    private boolean swap(String folder, String name, String otherFolder, String otherName) throws FsException {
        try (var one = disk.root().openFolder(folder);
                var other = disk.root().openFolder(otherFolder)) {
            return one.exchange(name, other, otherName);
        }
    }

    /** Whether the entry's node can take another name: it holds neither a long name nor a conflicted copy. */
    private boolean isWholeNode(Lookups.Found entry) throws FsException {
        var carrier = entry.carrier();
        var stored = entry.place().parent().storedName(entry.place().name());
        if (stored.isShortened() || !carrier.equals(Carrier.regular(carrier.kind(), carrier.content(), stored))) {
            return false;
        }
        try (var content = disk.root().openFolder(carrier.content())) {
            return carrier.inner() == null || StoredEntries.holdsOnly(content, carrier.node(), carrier.inner());
        }
    }
}
