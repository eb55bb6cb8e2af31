package app.coffer.fs.trash;

import app.coffer.api.FsException;
import app.coffer.api.Notice;
import app.coffer.api.TreePath;
import app.coffer.fs.Attributes;
import app.coffer.fs.FileTree;
import app.coffer.fs.Keeping;
import app.coffer.fs.Node;
import app.coffer.fs.trash.LogEntry.Operation;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Keeps what a program is about to change inside a file. {@link SavingHandle} says when. */
final class Saves {
    /** No version takes more than this share of the trash for a change that may be one byte. */
    private static final int LARGEST_SHARE = 4;

    private final Trash trash;
    private final FileTree tree;
    private final Intake intake;
    private final Keeper keeper;
    private final NameChanges nameChanges;
    private final InstantSource clock;
    private final Allowance allowance = new Allowance();
    private final UnfinishedSaves unfinished = new UnfinishedSaves();

    Saves(Trash trash, Intake intake, Keeper keeper, InstantSource clock) {
        this.trash = trash;
        this.intake = intake;
        this.keeper = keeper;
        this.clock = clock;
        tree = trash.wholeTree();
        nameChanges = trash.nameChanges();
    }

    UnfinishedSaves unfinished() {
        return unfinished;
    }

    boolean hasHistory(Node file) {
        return trash.isKeeping() && pathOf(file) != null;
    }

    /** The file as a save finds it. Null if it has no history. */
    @Nullable
    Attributes before(Node file) throws FsException {
        return hasHistory(file) ? tree.attributes(file) : null;
    }

    void appending(Node file, Attributes before) throws FsException {
        intake.inOrder(false, () -> {
            note(Operation.APPENDED, file, before);
            return true;
        });
    }

    /**
     * The file is open for writing. Returns whether keeping it has emptied it. If it cannot be kept, this fails and it
     * is untouched.
     */
    boolean emptying(Node file) throws FsException {
        var isMoved = new AtomicBoolean();
        nameChanges.keeping(false, nameChanges.stripeOf(file), () -> {
            var was = tree.attributes(file);
            var path = pathOf(file);
            if (path != null && was.size() == 0) {
                note(Operation.APPENDED, file, was);
            } else if (path != null) {
                var ticket = keeper.ticket(Operation.REPLACED, path, was);
                isMoved.set(keeper.put(file, ticket, Keeping.MOVE));
                keeper.done(ticket, isMoved.get() || keeper.put(file, ticket, Keeping.COPY));
                unfinished.begun(file, ticket.entry().time());
            }
        });
        trash.sweepIfDue();
        return isMoved.get();
    }

    /** A version that cannot be kept is named, and the write goes on: refusing it could wreck a database. */
    void overwriting(Node file, Attributes before) throws FsException {
        boolean fits = before.size() <= trash.limits().bytes() / LARGEST_SHARE;
        var how = before.size() > Keeper.MOST_COPIED ? Keeping.CLONE : Keeping.COPY;
        var path = pathOf(file);
        if (path == null) {
            return;
        }
        var isDue = new AtomicBoolean();
        try {
            nameChanges.keeping(false, nameChanges.stripeOf(file), () -> {
                // A second try, after the trash has given way, has had its turn.
                isDue.set(isDue.get() || allowance.take(path, before, clock.millis()));
                if (!isDue.get() || !fits || !keep(file, how)) {
                    note(Operation.REPLACED, file, before);
                    if (isDue.get()) {
                        trash.unkept()
                                .overwritten(
                                        path,
                                        fits && how == Keeping.COPY
                                                ? Notice.Type.NOT_KEPT
                                                : Notice.Type.TOO_LARGE_TO_KEEP);
                    }
                }
            });
        } catch (FsException _) {
            trash.unkept().overwritten(path, Notice.Type.NOT_KEPT);
            intake.inOrder(false, () -> {
                note(Operation.REPLACED, file, before);
                return true;
            });
        }
        trash.sweepIfDue();
    }

    private boolean keep(Node file, Keeping how) throws FsException {
        var path = pathOf(file);
        if (path == null) {
            return true;
        }
        var ticket = keeper.ticket(Operation.REPLACED, path, tree.attributes(file));
        boolean isKept = keeper.put(file, ticket, how);
        if (isKept) {
            keeper.done(ticket, true);
        }
        return isKept;
    }

    private void note(Operation type, Node file, Attributes before) {
        var path = pathOf(file);
        if (path != null) {
            intake.note(LogEntry.ofFile(type, intake.stamp(), path, before));
        }
    }

    private @Nullable TreePath pathOf(Node file) {
        var path = tree.pathOf(file);
        return path == null || FileTree.isInTrash(path) || EditorNames.isScratch(path) ? null : path;
    }
}
