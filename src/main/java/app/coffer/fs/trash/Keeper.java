package app.coffer.fs.trash;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.TreePath;
import app.coffer.fs.Attributes;
import app.coffer.fs.FileTree;
import app.coffer.fs.Keeping;
import app.coffer.fs.Node;

/** Puts a file's contents into the newest batch, in the cheapest way that its disk allows. It runs {@link Intake#inOrder}. */
final class Keeper {
    /** Where the disk has no reflinks, a copy of more would make a program wait. */
    static final long MOST_COPIED = 128L << 20;

    private final FileTree tree;
    private final Intake intake;
    private volatile long lacking;

    /** A file that is about to be kept. */
    record Ticket(LogEntry entry, Slot slot) {}

    Keeper(FileTree tree, Intake intake) {
        this.tree = tree;
        this.intake = intake;
    }

    Ticket ticket(LogEntry.Operation why, TreePath path, Attributes before) throws FsException {
        var folder = intake.batchFolder();
        var name = new KeptName(intake.stamp(), why == LogEntry.Operation.REPLACED, path);
        return new Ticket(LogEntry.ofFile(why, name.time(), path, before), new Slot(folder, name.name()));
    }

    /** Deletes the usual file in a series of changes. Returns false, with nothing changed, for any other. */
    boolean discard(Node folder, TreePath path, Runnable whenGone) throws FsException {
        var batch = intake.openFolder();
        if (batch == null) {
            return false;
        }
        var time = intake.stamp();
        var slot = new Slot(batch, new KeptName(time, false, path).name());
        // Only the log will tell the path of a file whose kept name is cut.
        var was = tree.discard(
                folder, path.name(), batch, slot.name(), KeptName.isCut(slot.name()) ? () -> {} : whenGone);
        if (was != null) {
            intake.kept(LogEntry.ofFile(LogEntry.Operation.REMOVED, time, path, was), slot);
        }
        return was != null;
    }

    /** Returns false if it cannot be kept in this way, or has nothing that could be read. */
    boolean put(Node file, Ticket ticket, Keeping how) throws FsException {
        long size = ticket.entry.size();
        try {
            if (how == Keeping.COPY && size > BatchSizes.FOLDER_BYTES && !hasRoomFor(size)) {
                return put(file, ticket, Keeping.CLONE) || lack(size);
            }
            tree.keep(file, ticket.slot.folder(), ticket.slot.name(), how);
            if (how == Keeping.LINK) {
                // A program may hold the file's node, which is to know where it stays.
                tree.lookup(ticket.slot.folder(), ticket.slot.name());
            }
            return true;
        } catch (FsException e) {
            if (e.is(Errno.NOT_SUPPORTED) || e.is(Errno.NOT_YET_SYNCED) || e.is(Errno.DAMAGED)) {
                return false;
            }
            throw e;
        }
    }

    private boolean hasRoomFor(long bytes) throws FsException {
        var space = tree.space();
        return space.total() == 0 || space.available() > bytes;
    }

    private boolean lack(long bytes) throws FsException {
        lacking = bytes;
        throw new FsException(Errno.NO_SPACE);
    }

    /** The size of the copy for which the disk has just had no room, or 0. */
    long takeLack() {
        long bytes = lacking;
        lacking = 0;
        return bytes;
    }

    /** The change has been made. */
    void done(Ticket ticket, boolean isKept) {
        if (isKept) {
            intake.kept(ticket.entry, ticket.slot);
        } else {
            intake.note(ticket.entry);
        }
    }
}
