package app.coffer.fs.trash;

import static java.util.Objects.requireNonNull;

import app.coffer.api.CofferException;
import app.coffer.api.Errno;
import app.coffer.api.Event;
import app.coffer.api.Event.Reverted.How;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.api.TreePath;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes the drive what a {@link Past} shows. Each step is an ordinary logged change, and what it displaces is kept, so
 * going back to the moment before undoes it. Files are moved out of the trash, so it needs no room for them.
 */
final class Rewind {
    private final FileTree tree;
    private final NameChanges nameChanges;
    private final Past past;
    private final Trash.RewindListener listener;
    /** Null for a preview. */
    private final @Nullable Withdrawals withdrawals;

    /** What was there then, be it outside the scope. */
    private final Set<Present> wanted = new HashSet<>();

    private final Set<Present> placed = new HashSet<>();
    private final List<Former> folders = new ArrayList<>();
    private final Set<Former> made = new HashSet<>();

    Rewind(Trash trash, Past past, @Nullable Withdrawals withdrawals, Trash.RewindListener listener) {
        this.past = past;
        this.withdrawals = withdrawals;
        this.listener = listener;
        tree = trash.wholeTree();
        nameChanges = trash.nameChanges();
    }

    void run() throws FsException, CofferException {
        for (var former : past.formers()) {
            if (former.present != null) {
                wanted.add(former.present);
            }
        }
        if (past.scope().isRoot()) {
            folders.add(past.top());
        } else {
            place(past.top(), wayTo(past.scope().parent()), Set.of());
        }
        // From the top down, so that no folder is moved into one that has yet to leave it.
        for (int i = 0; i < folders.size(); i++) {
            var folder = folders.get(i);
            for (var child : folder.children().values()) {
                try {
                    place(child, folder.present, folder.children().keySet());
                } catch (FsException e) {
                    listener.failed(child.path, e);
                }
            }
        }
        for (var folder : folders.reversed()) {
            finish(folder);
        }
    }

    /** Null in a preview, if the folder would have to be made. */
    private @Nullable Present wayTo(TreePath path) throws FsException {
        var folder = past.presentRoot();
        for (var name : path.names()) {
            var next = folder.children().get(name);
            if (next == null && withdrawals == null) {
                return null;
            }
            folder = next != null ? next : makeFolder(folder, name, FileTree.FOLDER_MODE);
            if (folder.kind() != Kind.FOLDER) {
                throw Errno.NOT_A_FOLDER.because("why.restoreBlocked");
            }
        }
        return folder;
    }

    /** @param reserved the names that the folder is to have */
    private void place(Former former, @Nullable Present folder, Set<Name> reserved)
            throws FsException, CofferException {
        var name = former.path.name();
        boolean isFolder = former.kind() == Kind.FOLDER;
        var occupant = folder == null ? null : folder.children().get(name);
        // What was made in its place, as by a save through a temporary file, is what has become of it.
        if (former.present == null
                && occupant != null
                && isFolder == (occupant.kind() == Kind.FOLDER)
                && wanted.add(occupant)) {
            former.children();
            former.present = occupant;
        }
        var present = former.present;
        if (present == null && former.isLost()) {
            return;
        }
        if (present != null) {
            placed.add(present);
        }
        boolean moves = present == null || !present.equals(occupant);
        boolean changes = !isFolder && !former.isLost() && (former.kept != null || isLonger(former));
        var from = present != null && moves ? present.path().toString() : null;
        if (withdrawals != null && folder != null) {
            if (moves && occupant != null) {
                clearAway(occupant, reserved);
            }
            if (present != null && moves) {
                move(present, folder, name);
            }
            if (changes) {
                refill(former, folder, withdrawals);
            } else if (present == null) {
                former.children();
                former.present =
                        makeFolder(folder, name, former.metadata == null ? FileTree.FOLDER_MODE : Metadata.OWNER_BITS);
                made.add(former);
            }
        }
        if (moves || changes) {
            var how = present == null ? How.BROUGHT_BACK : changes ? How.REVERTED : How.MOVED_BACK;
            listener.reverted(new Event.Reverted(former.path.toString(), how, former.kind(), from));
        }
        if (isFolder && former.twin == null) {
            folders.add(former);
        }
    }

    private boolean isLonger(Former file) throws FsException {
        return file.appended != null && tree.attributes(file.contents(tree)).size() > file.appended.size();
    }

    private void refill(Former file, Present folder, Withdrawals from) throws FsException {
        var name = file.path.name();
        var kept = file.kept;
        if (kept != null && file.flaw != Event.Unrecovered.Why.OLDER && !isLonger(file)) {
            from.take(kept.batch(), requireNonNull(kept.slot()), kept.id(), folder.node(), name, file.present != null);
        } else {
            from.copy(file.contents(tree), file.appended, folder.node(), name);
        }
    }

    private void clearAway(Present occupant, Set<Name> reserved) throws FsException, CofferException {
        var folder = occupant.parent();
        boolean isFolder = occupant.kind() == Kind.FOLDER;
        if (!isFolder && !wanted.contains(occupant)) {
            remove(occupant);
            return;
        }
        var free = occupant.name();
        for (int number = 2; folder.children().containsKey(free) || reserved.contains(free); number++) {
            free = Name.isTooLong(occupant.name() + " " + number)
                    ? Name.of(String.valueOf(number))
                    : occupant.name().numbered(number, isFolder);
        }
        move(occupant, folder, free);
    }

    private void move(Present entry, Present folder, Name name) throws FsException {
        nameChanges.rename(entry.parent().node(), entry.name(), folder.node(), name, false);
        entry.movedTo(folder, name);
    }

    private Present makeFolder(Present parent, Name name, int mode) throws FsException {
        var node = parent.node();
        nameChanges.create(node, name, Kind.FOLDER, () -> tree.createFolder(node, name, mode));
        var folder = parent.add(name, Kind.FOLDER);
        wanted.add(folder);
        return folder;
    }

    /** Removes what is new in a folder, and gives one that was made again its attributes. */
    private void finish(Former folder) throws CofferException {
        var present = folder.present;
        if (present == null) {
            return;
        }
        var failure = present.failure();
        if (failure != null) {
            listener.failed(folder.path, failure);
        }
        removeNewIn(present);
        try {
            if (folder.metadata != null && made.contains(folder)) {
                folder.metadata.setOn(tree, present.node());
            }
        } catch (FsException e) {
            listener.failed(folder.path, e);
        }
    }

    private void removeNewIn(Present top) throws CofferException {
        var extras = new ArrayList<>(List.of(top));
        var entered = new HashSet<Node>();
        // What has come from outside the scope stays, with the folders that lead to it.
        var staying = new HashSet<Present>();
        for (int i = 0; i < extras.size(); i++) {
            var entry = extras.get(i);
            for (var child : isFirstVisit(entry, entered) ? entry.children().values() : List.<Present>of()) {
                if (!wanted.contains(child)) {
                    extras.add(child);
                } else if (!placed.contains(child)) {
                    staying.add(entry);
                }
            }
        }
        for (var entry : extras.subList(1, extras.size()).reversed()) {
            try {
                if (staying.contains(entry)) {
                    staying.add(entry.parent());
                } else {
                    remove(entry);
                }
            } catch (FsException e) {
                staying.add(entry.parent());
                listener.failed(entry.path(), e);
            }
        }
    }

    private static boolean isFirstVisit(Present entry, Set<Node> entered) {
        try {
            return entry.kind() == Kind.FOLDER && entered.add(entry.node());
        } catch (FsException _) {
            return false;
        }
    }

    private void remove(Present entry) throws FsException, CofferException {
        if (withdrawals != null) {
            if (entry.kind() == Kind.FOLDER) {
                nameChanges.removeFolder(entry.parent().node(), entry.name());
            } else {
                nameChanges.remove(entry.parent().node(), entry.name(), true, () -> {});
            }
            entry.removed();
        }
        listener.reverted(new Event.Reverted(entry.path().toString(), How.REMOVED, entry.kind(), null));
    }
}
