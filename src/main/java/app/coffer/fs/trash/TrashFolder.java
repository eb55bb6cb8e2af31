package app.coffer.fs.trash;

import static java.util.Objects.requireNonNullElse;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TrashSettings;
import app.coffer.api.TreePath;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Listing;
import app.coffer.fs.Node;
import app.coffer.os.Change;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The trash as it lies in the tree: its folder, its settings and its batches. */
final class TrashFolder {
    static final String NAME = FileTree.TRASH_FOLDER;

    /** While that folder is damaged or half synced, saving must go on. */
    private static final String SPARE_NAME = NAME + " (conflict 2222)";

    private final FileTree tree;
    private volatile List<Node> lastSeen = List.of();

    /** Hears of each entry, with its path below the top of the walk. */
    interface Visitor {
        void visit(Slot slot, Entry entry, TreePath below) throws FsException;
    }

    TrashFolder(FileTree tree) {
        this.tree = tree;
    }

    @Nullable
    Node find() throws FsException {
        return folderIn(tree.root(), Name.of(NAME));
    }

    Node findOrCreate() throws FsException {
        try {
            return findOrCreate(Name.of(NAME));
        } catch (FsException e) {
            if (!isUnreadable(e) && !e.is(Errno.EXISTS)) {
                throw e;
            }
            return findOrCreate(Name.of(SPARE_NAME));
        }
    }

    private Node findOrCreate(Name name) throws FsException {
        var found = folderIn(tree.root(), name);
        if (found == null) {
            return tree.createFolder(tree.root(), name, FileTree.FOLDER_MODE).node();
        }
        // Only a look inside shows whether the folder's ID can be read.
        tree.find(found, name);
        return found;
    }

    private static boolean isUnreadable(FsException e) {
        return e.is(Errno.DAMAGED) || e.is(Errno.NOT_YET_SYNCED);
    }

    /** Null if nothing has that name, or no folder. */
    @Nullable
    Node folderIn(Node parent, Name name) throws FsException {
        var entry = tree.find(parent, name);
        return entry == null || entry.node().kind() != Kind.FOLDER ? null : entry.node();
    }

    /** The folder and its conflicted copies. */
    List<Node> all() throws FsException {
        var folders = new ArrayList<Node>();
        for (var top : tree.list(tree.root()).items()) {
            var trash = FileTree.isTrash(top.name()) ? folderIn(tree.root(), top.name()) : null;
            if (trash != null) {
                folders.add(trash);
            }
        }
        lastSeen = folders;
        return folders;
    }

    /**
     * What somebody chose goes before the defaults, even from a conflicted copy.
     *
     * @param afresh whether to look for such copies, which takes a listing of the root
     */
    TrashSettings settings(boolean afresh) throws FsException {
        var trash = find();
        var own = trash == null ? null : settingsIn(trash);
        if (own != null || trash == null) {
            return requireNonNullElse(own, TrashSettings.DEFAULT);
        }
        for (var copy : afresh ? all() : lastSeen) {
            var chosen = settingsIn(copy);
            if (chosen != null) {
                return chosen;
            }
        }
        return TrashSettings.DEFAULT;
    }

    private @Nullable TrashSettings settingsIn(Node trash) throws FsException {
        try {
            return TrashSettingsFile.read(tree, trash);
        } catch (FsException e) {
            if (e.is(Errno.NOT_FOUND)) {
                return null;
            }
            throw e;
        }
    }

    /** Empty if the folder cannot be read, which is for a check to report. */
    List<Listing.Item> itemsIn(Node trash) throws FsException {
        try {
            return tree.list(trash).items();
        } catch (FsException e) {
            if (isUnreadable(e) || e.is(Errno.NOT_FOUND)) {
                return List.of();
            }
            throw e;
        }
    }

    /** The oldest first. */
    List<Batch> batches() throws FsException {
        var batches = new ArrayList<Batch>();
        for (var trash : all()) {
            for (var item : itemsIn(trash)) {
                var batch = Batch.parse(trash, item);
                if (batch != null) {
                    batches.add(batch);
                }
            }
        }
        batches.sort(Batch.OLDEST_FIRST);
        return batches;
    }

    /** Visits an entry and all below it, each folder before what it holds. It goes on past failures. */
    void walk(Slot top, Visitor visitor, Consumer<FsException> failures) {
        record Next(Slot slot, TreePath below) {}
        var waiting = new ArrayDeque<>(List.of(new Next(top, TreePath.ROOT)));
        // After a sync, several names may lead to one folder, which would double the work at each level.
        var entered = new HashSet<Node>();
        for (var next = waiting.poll(); next != null; next = waiting.poll()) {
            try {
                var entry = tree.lookup(next.slot.folder(), next.slot.name());
                visitor.visit(next.slot, entry, next.below);
                if (entry.node().kind() == Kind.FOLDER && entered.add(entry.node())) {
                    var listing = tree.list(entry.node());
                    for (var item : listing.items().stream()
                            .sorted(Comparator.comparing(Listing.Item::name).reversed())
                            .toList()) {
                        waiting.push(new Next(
                                new Slot(entry.node(), item.name(), next.slot), next.below.resolve(item.name())));
                    }
                    if (!listing.gaps().isEmpty()) {
                        throw Errno.NOT_YET_SYNCED.because(
                                listing.gaps().getFirst().type().message().code());
                    }
                }
            } catch (FsException e) {
                failures.accept(e);
            }
        }
    }

    /** Lets a folder that was read-only when it was deleted give up its entries. */
    void makeWritable(Node folder) throws FsException {
        int mode = tree.attributes(folder).mode();
        if ((mode & Metadata.OWNER_BITS) != Metadata.OWNER_BITS) {
            tree.change(folder, Change.ofMode(mode | Metadata.OWNER_BITS));
        }
    }

    /** Removes this folder and those above it, as far as they are empty. Returns how many it removed. */
    int prune(@Nullable Slot folder) {
        int count = 0;
        try {
            for (var slot = folder; slot != null; slot = slot.above()) {
                tree.removeFolder(slot.folder(), slot.name());
                count++;
            }
        } catch (FsException _) {
            // It holds more.
        }
        return count;
    }
}
