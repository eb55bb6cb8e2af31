package app.coffer.fs.trash;

import static java.util.Objects.requireNonNullElse;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Keeping;
import app.coffer.fs.Node;
import app.coffer.fs.trash.LogEntry.Operation;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes names in the tree so that each change is in the log, and what goes lands in the trash. */
final class NameChanges {
    private static final int STRIPES = 64;
    private static final int MOST_FOLDERS = 4096;

    private final FileTree tree;
    private final Intake intake;
    private final Keeper keeper;
    private final Headroom headroom;
    private final Unkept unkept;
    private final InstantSource clock;
    private final Object[] stripes = Stream.generate(Object::new).limit(STRIPES).toArray();

    /** Each folder's time before the present series of deletions moved it, by its node's ID. */
    private final Map<Long, Instant> untouched = new ConcurrentHashMap<>();

    private volatile long lastDeletionMillis;

    /** Logs what has taken a name, at the same time as what lost it. */
    private interface Arrival {
        void note(Instant time, TreePath path, boolean replacedFile) throws FsException;
    }

    NameChanges(FileTree tree, Intake intake, Keeper keeper, Headroom headroom, Unkept unkept, InstantSource clock) {
        this.tree = tree;
        this.intake = intake;
        this.keeper = keeper;
        this.headroom = headroom;
        this.unkept = unkept;
        this.clock = clock;
    }

    <T> T create(Node folder, Name name, Kind kind, Step.Giving<T> making) throws FsException {
        return intake.inOrder(false, () -> {
            synchronized (stripeOf(folder, name)) {
                var made = making.take();
                var path = pathOf(folder, name);
                if (path != null) {
                    noteCreated(intake.stamp(), kind, path);
                }
                return made;
            }
        });
    }

    private void noteCreated(Instant time, Kind kind, TreePath path) {
        if (kind == Kind.FOLDER || !EditorNames.isScratch(path)) {
            intake.note(LogEntry.of(Operation.CREATED, time, kind, path, ""));
        }
    }

    /** @param always even if it is a lock or swap file */
    void remove(Node folder, Name name, boolean always, Runnable whenGone) throws FsException {
        try {
            keeping(false, stripeOf(folder, name), () -> keepOrRemove(folder, name, always, whenGone));
        } catch (FsException e) {
            var path = pathOf(folder, name);
            if (e.is(Errno.NO_SPACE) && path != null) {
                unkept.refused(tree.lookup(folder, name), path);
            }
            throw e;
        }
    }

    private void keepOrRemove(Node folder, Name name, boolean always, Runnable whenGone) throws FsException {
        var path = pathOf(folder, name);
        beforeDeletionIn(folder);
        if (path != null && !EditorNames.isScratch(path, 0) && keeper.discard(folder, path, whenGone)) {
            return;
        }
        var entry = tree.lookup(folder, name);
        var was = entry.attributes();
        if (path == null || !holdsData(entry) || (!always && EditorNames.isScratch(path, was.size()))) {
            tree.remove(folder, name);
            return;
        }
        var ticket = keeper.ticket(Operation.REMOVED, path, was);
        if (was.links() > 1) {
            // Renamed, it would go on changing with its other name, and count among that one's links.
            var how = was.size() > Keeper.MOST_COPIED ? Keeping.CLONE : Keeping.COPY;
            finish(ticket, keeper.put(entry.node(), ticket, how), folder, name, entry, () -> tree.remove(folder, name));
            return;
        }
        try {
            tree.rename(folder, name, ticket.slot().folder(), ticket.slot().name(), false);
            keeper.done(ticket, true);
        } catch (FsException e) {
            // A sync client's placeholder cannot be moved, and holds nothing.
            if (!e.is(Errno.NOT_YET_SYNCED) || was.size() > 1) {
                throw e;
            }
            tree.remove(folder, name);
            keeper.done(ticket, false);
        }
    }

    private void beforeDeletionIn(Node folder) throws FsException {
        long now = clock.millis();
        if (Math.abs(now - lastDeletionMillis) >= Lineages.LONGEST_PAUSE.toMillis()
                || untouched.size() > MOST_FOLDERS) {
            untouched.clear();
        }
        lastDeletionMillis = now;
        if (!untouched.containsKey(folder.id())) {
            untouched.put(folder.id(), tree.attributes(folder).modified());
        }
    }

    /** The folder is empty, so all that there is to keep is that it was there, and its attributes. */
    void removeFolder(Node parent, Name name) throws FsException {
        intake.inOrder(false, () -> {
            var folder = tree.lookup(parent, name);
            var metadata = Metadata.of(tree, folder);
            beforeDeletionIn(parent);
            tree.removeFolder(parent, name);
            var path = pathOf(parent, name);
            var before = requireNonNullElse(untouched.remove(folder.node().id()), metadata.modified());
            if (path != null) {
                intake.note(LogEntry.ofFolder(intake.stamp(), path, metadata.modifiedAt(before)));
            }
            return true;
        });
    }

    void rename(Node folder, Name name, Node newFolder, Name newName, boolean replace) throws FsException {
        var source = tree.lookup(folder, name).node();
        Step renaming = () -> tree.rename(folder, name, newFolder, newName, replace);
        arrive(source, newFolder, newName, replace, renaming, (time, path, _) -> {
            var from = pathOf(folder, name);
            if (from != null) {
                intake.note(LogEntry.of(Operation.MOVED, time, source.kind(), from, path.toString()));
            }
        });
    }

    /** Takes a step that gives this name to a file that is new to the drive. */
    void publish(Node file, Node folder, Name name, boolean replace, Step publishing) throws FsException {
        arrive(file, folder, name, replace, publishing, (time, path, replacedFile) -> {
            if (!replacedFile) {
                noteCreated(time, file.kind(), path);
            }
        });
    }

    /** Moves a kept file out of the trash. */
    void bringBack(Slot kept, String id, Node folder, Name name, boolean replace) throws FsException {
        var file = tree.lookup(kept.folder(), kept.name()).node();
        Step moving = () -> tree.rename(kept.folder(), kept.name(), folder, name, replace);
        arrive(
                file,
                folder,
                name,
                replace,
                moving,
                (time, path, _) -> intake.note(LogEntry.of(Operation.RETURNED, time, file.kind(), path, id)));
    }

    private void arrive(Node node, Node folder, Name name, boolean replace, Step step, Arrival arrival)
            throws FsException {
        boolean isFolder = node.kind() == Kind.FOLDER;
        keeping(isFolder, stripeOf(folder, name), () -> {
            var path = pathOf(folder, name);
            var old = replace ? tree.find(folder, name) : null;
            if (path == null || (old != null && old.node().equals(node))) {
                step.take();
            } else if (old != null && !isFolder && holdsData(old) && !EditorNames.isScratch(path)) {
                // The old file is in the trash first, so that its name is never empty, even after a crash.
                var ticket = keeper.ticket(Operation.REPLACED, path, old.attributes());
                boolean isKept =
                        keeper.put(old.node(), ticket, Keeping.LINK) || keeper.put(old.node(), ticket, Keeping.COPY);
                finish(ticket, isKept, folder, name, old, step);
                arrival.note(ticket.entry().time(), path, true);
            } else {
                var emptyFolder = old != null && isFolder ? Metadata.of(tree, old) : null;
                step.take();
                var time = intake.stamp();
                if (emptyFolder != null) {
                    intake.note(LogEntry.ofFolder(time, path, emptyFolder));
                }
                arrival.note(time, path, false);
            }
        });
    }

    /** Takes the step for whose sake a file has been kept, and takes the keeping back if that fails. */
    private void finish(Keeper.Ticket ticket, boolean isKept, Node folder, Name name, Entry old, Step step)
            throws FsException {
        try {
            step.take();
        } catch (FsException e) {
            var now = tree.find(folder, name);
            if (isKept && now != null && now.node().equals(old.node())) {
                tree.remove(ticket.slot().folder(), ticket.slot().name());
            }
            throw e;
        }
        keeper.done(ticket, isKept);
    }

    void exchange(Node folder, Name name, Node otherFolder, Name otherName) throws FsException {
        intake.inOrder(true, () -> {
            tree.exchange(folder, name, otherFolder, otherName);
            var one = pathOf(folder, name);
            var other = pathOf(otherFolder, otherName);
            if (one != null && other != null) {
                intake.note(LogEntry.of(Operation.EXCHANGED, intake.stamp(), Kind.FILE, one, other.toString()));
            }
            return true;
        });
    }

    /** For a line that goes with no change of a name. */
    void note(Operation type, TreePath path, String other) throws FsException {
        intake.inOrder(false, () -> {
            intake.note(LogEntry.of(type, intake.stamp(), Kind.FOLDER, path, other));
            return true;
        });
    }

    /**
     * Takes a step that may keep a file, while no other does for the same {@code stripe}. On a full disk older trash
     * gives way. If that is not enough the step fails, and the file stays.
     */
    void keeping(boolean movesFolder, Object stripe, Step step) throws FsException {
        Step.Giving<Boolean> alone = () -> {
            synchronized (stripe) {
                step.take();
                return true;
            }
        };
        try {
            intake.inOrder(movesFolder, alone);
        } catch (FsException e) {
            if (e.is(Errno.NO_SPACE)) {
                headroom.refused(keeper.takeLack());
            } else if (!intake.hasLostBatch()) {
                throw e;
            }
            intake.inOrder(movesFolder, alone);
        }
    }

    Object stripeOf(Node file) {
        return stripes[Math.floorMod(file.id(), STRIPES)];
    }

    private Object stripeOf(Node folder, Name name) {
        return stripes[Math.floorMod(folder.id() + name.hashCode(), STRIPES)];
    }

    private static boolean holdsData(Entry entry) {
        return entry.node().kind() == Kind.FILE || entry.node().kind() == Kind.LINK;
    }

    private @Nullable TreePath pathOf(Node folder, Name name) {
        var path = tree.pathOf(folder);
        return path == null ? null : path.resolve(name);
    }
}
