package app.coffer.format.tree;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Notice;
import app.coffer.format.DirectoryId;
import app.coffer.os.Identity;
import app.coffer.os.Stat;
import java.util.concurrent.atomic.AtomicLong;

/** Gives one node for each file and folder, for as long as anyone holds it. */
final class Nodes {
    private final Ciphertext disk;
    private final RecentIds ids;
    private final Notices notices;
    private final AtomicLong lastId = new AtomicLong();
    private final WeakNodes<FolderNode> folders = new WeakNodes<>();
    private final WeakNodes<LeafNode> leaves = new WeakNodes<>();
    private final FolderNode root;
    private final Records records;
    private final ChangeNotes notes;
    private final Object folderMoves = new Object();
    private final InodeNumbers numbers = new InodeNumbers();
    private final Survey survey;

    Nodes(Ciphertext disk, RecentIds ids, Notices notices, Records records, ChangeNotes notes) {
        this.ids = ids;
        this.notes = notes;
        this.disk = disk;
        this.records = records;
        survey = new Survey(disk, records, folderMoves);
        this.notices = notices;
        root = folder(DirectoryId.ROOT);
    }

    FolderNode root() {
        return root;
    }

    InodeNumbers numbers() {
        return numbers;
    }

    Survey survey() {
        return survey;
    }

    ChangeNotes notes() {
        return notes;
    }

    Records records() {
        return records;
    }

    /** The node of what was just seen at a place. The caller holds the lock of its parent. */
    StoredNode at(Place place, Stat entryFile) throws FsException {
        if (place.entryFile().kind() != Kind.FOLDER) {
            return leaf(place, entryFile);
        }
        try {
            var standsFor = place.entryFile().standsFor();
            var folder = folder(standsFor != null ? standsFor : ids.at(place, entryFile));
            seen(folder, place);
            notices.over(place, Notice.Type.NOT_YET_SYNCED);
            notices.over(place, Notice.Type.DAMAGED);
            return folder;
        } catch (FsException e) {
            if (!e.is(Errno.DAMAGED) && !e.is(Errno.NOT_YET_SYNCED)) {
                throw e;
            }
            notices.failed(place, e);
            return leaf(place, entryFile);
        }
    }

    LeafNode leaf(Place place, Stat stat) {
        var kind = place.entryFile().kind() == Kind.FILE && stat.kind() == Kind.OTHER
                ? Kind.OTHER
                : place.entryFile().kind();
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
                : place.entryFile().path().hashCode();
    }

    private static boolean liesAt(LeafNode node, Place place) {
        var known = node.place();
        return known != null
                && known.entryFile().path().equals(place.entryFile().path());
    }

    /** Held, after the folders' locks, to move a folder: two moves must not put two folders inside each other. */
    Object folderMoves() {
        return folderMoves;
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
        boolean hasTwoPlaces = before != null
                && !before.entryFile().equals(place.entryFile())
                && disk.holdsId(before.entryFile(), folder.directoryId());
        adopt(folder, place);
        folder.setSecondPlace(hasTwoPlaces ? before : null);
        if (hasTwoPlaces) {
            notices.shared(folder);
        }
    }

    /** Synchronized, so that parents never form a loop, whatever IDs a vault holds. */
    private synchronized void adopt(FolderNode folder, Place place) throws FsException {
        if (place.parent().isWithin(folder)) {
            // The next look hides the entry.
            survey.outdate();
            throw Errno.DAMAGED.because("why.loop");
        }
        folder.setRemoved(false);
        folder.setPlace(place);
    }

    void moved(StoredNode node, Place from, Place to) throws FsException {
        notices.gone(from);
        records.note(node, from);
        switch (node) {
            case FolderNode folder -> {
                keepOtherEntry(folder, from);
                adopt(folder, to);
                records.note(folder, to);
                survey.moved(folder);
            }
            case LeafNode leaf -> relocated(leaf, from, to, leaf.identity());
        }
    }

    /** A leaf's entry file is now another, or lies elsewhere. */
    void relocated(LeafNode leaf, Place from, Place to, Identity identity) {
        int before = hashOf(from, leaf.identity());
        int after = hashOf(to, identity);
        if (after != before) {
            leaves.add(after, leaf);
            leaves.remove(before, leaf);
        }
        leaf.moved(from, to, identity);
        records.note(leaf, to);
    }

    /** @param lastName false if the node can still be reached under another name */
    void removed(Lookups.Found entry, boolean lastName) {
        var from = entry.place();
        notices.gone(from);
        if (lastName && entry.node() instanceof FolderNode folder) {
            records.noteRemoved(folder, from);
        } else {
            records.note(entry.node(), from);
        }
        switch (entry.node()) {
            case FolderNode folder -> {
                keepOtherEntry(folder, from);
                // If nobody has looked at its other name, the first lookup of that brings it back.
                var other = lastName ? null : folder.secondPlace();
                folder.setPlace(other);
                folder.setSecondPlace(null);
                folder.setRemoved(other == null);
                survey.moved(folder);
            }
            case LeafNode leaf
            when lastName -> {
                leaf.removed(entry.stat());
                leaves.remove(hashOf(from, leaf.identity()), leaf);
            }
            case LeafNode leaf -> leaf.left(from);
        }
    }

    /** Of a folder's two entries, makes the one that is not {@code place} its second place. */
    private static void keepOtherEntry(FolderNode folder, Place place) {
        if (place.equals(folder.secondPlace())) {
            folder.setSecondPlace(folder.place());
            folder.setPlace(place);
        }
    }
}
