package app.coffer.fs.encrypted;

import app.coffer.failure.Errno;
import app.coffer.failure.FsException;
import app.coffer.format.DirectoryId;
import app.coffer.fs.Notice;
import app.coffer.storage.Identity;
import app.coffer.storage.Kind;
import app.coffer.storage.Stat;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Gives one node for each file and folder, for as long as anyone holds it. */
final class Nodes {
    private final Ciphertext disk;
    private final Notices notices;
    private final AtomicLong lastId = new AtomicLong();
    private final WeakNodes<FolderNode> folders = new WeakNodes<>();
    private final WeakNodes<LeafNode> leaves = new WeakNodes<>();
    private final FolderNode root;
    private final Object folderMoves = new Object();

    Nodes(Ciphertext disk, Notices notices) {
        this.disk = disk;
        this.notices = notices;
        root = folder(DirectoryId.ROOT);
    }

    FolderNode root() {
        return root;
    }

    /** The node of what was just seen at a place. The caller holds the lock of its parent. */
    StoredNode at(Place place, Stat carrier) throws FsException {
        if (place.carrier().kind() != Kind.FOLDER) {
            return leaf(place, carrier);
        }
        try {
            var folder = folder(disk.readId(place.carrier()));
            seen(folder, place);
            notices.over(place, Notice.Type.ON_ITS_WAY);
            return folder;
        } catch (FsException e) {
            if (!e.is(Errno.DAMAGED) && !e.is(Errno.ON_ITS_WAY)) {
                throw e;
            }
            notices.failed(place, e);
            return leaf(place, carrier);
        }
    }

    LeafNode leaf(Place place, Stat stat) {
        var kind = place.carrier().kind() == Kind.FILE && stat.kind() == Kind.OTHER
                ? Kind.OTHER
                : place.carrier().kind();
        var identity = stat.identity();
        var node = leaves.findOrAdd(
                hashOf(place, identity),
                known -> known.kind() == kind
                        && known.identity().equals(identity)
                        && (identity.isUnique() || liesAt(known, place)),
                () -> new LeafNode(lastId.incrementAndGet(), kind, identity, place));
        node.seenAt(place, stat.links() > 1);
        return node;
    }

    /** Where the disk cannot tell files apart, their place has to. */
    private static int hashOf(Place place, Identity identity) {
        return identity.isUnique()
                ? Long.hashCode(identity.inode())
                : place.carrier().path().hashCode();
    }

    private static boolean liesAt(LeafNode node, Place place) {
        var known = node.place();
        return known != null && known.carrier().path().equals(place.carrier().path());
    }

    /** Held, after the folders' locks, to move a folder: two moves must not put two folders inside each other. */
    Object folderMoves() {
        return folderMoves;
    }

    @Nullable
    FolderNode known(DirectoryId id) {
        return folders.find(
                id.value().hashCode(), folder -> folder.directoryId().equals(id));
    }

    private FolderNode folder(DirectoryId id) {
        return folders.findOrAdd(
                id.value().hashCode(),
                folder -> folder.directoryId().equals(id),
                () -> new FolderNode(lastId.incrementAndGet(), id, disk.names().contentFolder(id), disk.recentNames()));
    }

    private void seen(FolderNode folder, Place place) throws FsException {
        var before = folder.place();
        if (place.equals(before)) {
            return;
        }
        boolean twins = before != null
                && !before.carrier().equals(place.carrier())
                && disk.holdsId(before.carrier(), folder.directoryId());
        adopt(folder, place);
        folder.setTwin(twins ? before : null);
        if (twins) {
            notices.shared(folder);
        }
    }

    /** Synchronized, so that parents never form a loop, whatever IDs a vault holds. */
    private synchronized void adopt(FolderNode folder, Place place) throws FsException {
        if (place.parent().isWithin(folder)) {
            throw new FsException(Errno.DAMAGED, "the folder lies inside itself");
        }
        folder.setRemoved(false);
        folder.setPlace(place);
    }

    void moved(StoredNode node, Place from, Place to) throws FsException {
        notices.gone(from);
        switch (node) {
            case FolderNode folder -> {
                keepOtherEntry(folder, from);
                adopt(folder, to);
            }
            case LeafNode leaf -> relocated(leaf, from, to, leaf.identity());
        }
    }

    /** A leaf's carrier is now another, or lies elsewhere. */
    void relocated(LeafNode leaf, Place from, Place to, Identity identity) {
        int before = hashOf(from, leaf.identity());
        int after = hashOf(to, identity);
        if (after != before) {
            leaves.add(after, leaf);
            leaves.remove(before, leaf);
        }
        leaf.moved(from, to, identity);
    }

    /** @param lastName false if the node can still be reached under another name */
    void removed(Lookups.Found entry, boolean lastName) {
        var from = entry.place();
        notices.gone(from);
        switch (entry.node()) {
            case FolderNode folder -> {
                keepOtherEntry(folder, from);
                folder.setPlace(lastName ? null : folder.twin());
                folder.setTwin(null);
                folder.setRemoved(lastName);
            }
            case LeafNode leaf
            when lastName -> {
                leaf.removed(entry.stat());
                leaves.remove(hashOf(from, leaf.identity()), leaf);
            }
            case LeafNode leaf -> leaf.left(from);
        }
    }

    /** Whether another entry than this one is known to hold the folder's ID. */
    boolean hasOtherEntry(FolderNode folder, Place place) {
        keepOtherEntry(folder, place);
        var twin = folder.twin();
        return twin != null && disk.holdsId(twin.carrier(), folder.directoryId());
    }

    /** Of a folder's two entries, makes the one that is not {@code place} its twin. */
    private static void keepOtherEntry(FolderNode folder, Place place) {
        if (place.equals(folder.twin())) {
            folder.setTwin(folder.place());
            folder.setPlace(place);
        }
    }
}
