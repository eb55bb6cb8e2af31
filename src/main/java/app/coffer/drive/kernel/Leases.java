package app.coffer.drive.kernel;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.fs.Watcher;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how long the kernel may trust an answer. As a rule that is one second, which is why a change from outside shows
 * within two. A folder that has been listed is watched, and then its listing and its files' names, attributes and pages
 * are trusted for minutes, unless a change takes that back. Folders' own names never are.
 *
 * <p>What has been granted lies in the {@link LeaseTable}, and {@link Recalls} takes it back.
 */
final class Leases {
    static final Duration BRIEF = Duration.ofSeconds(1);
    static final Duration LONG = Duration.ofMinutes(5);

    /** The kernel counts from when it takes an answer in. */
    private static final Duration WATCHED_FOR = LONG.plusSeconds(10);

    private final FileTree tree;
    private final Invalidations kernel;
    private final LongSupplier nanos;
    private final @Nullable Watcher watcher;
    private final LeaseTable table;

    /** Taken before the tree is asked. What the tree answers can be leased only if nothing has changed since. */
    record Ticket(Lease lease, long changes) {}

    Leases(FileTree tree, Invalidations kernel, LongSupplier nanos) {
        this.tree = tree;
        this.kernel = kernel;
        this.nanos = nanos;
        table = new LeaseTable(kernel);
        watcher = tree.watcher(table);
    }

    /** Null where nothing can be watched, and so nothing is granted for long. */
    @Nullable
    Recalls recalls() {
        return watcher == null ? null : new Recalls(tree, watcher, table, kernel, nanos);
    }

    /** Starts to watch a folder, or goes on. Null if that cannot be done. */
    private @Nullable Lease begin(Node folder, long number) {
        if (watcher == null) {
            return null;
        }
        synchronized (table.watches) {
            if (!watcher.add(folder)) {
                return null;
            }
            synchronized (table) {
                var lease = table.begin(folder, number, nanos.getAsLong());
                extend(lease, BRIEF);
                return lease;
            }
        }
    }

    private void extend(Lease lease, Duration time) {
        long end = nanos.getAsLong() + time.toNanos();
        lease.endNanos = end - lease.endNanos > 0 ? end : lease.endNanos;
    }

    /** Null if the folder is not watched. */
    @Nullable
    Ticket ticket(Node folder) {
        var lease = table.folder(folder);
        long changes = lease == null ? 0 : lease.changes;
        return lease == null || watcher == null || !watcher.isWatching(folder) ? null : new Ticket(lease, changes);
    }

    /** Starts to watch a folder that nobody has opened yet. Null if that cannot be done, or the kernel has its listing. */
    @Nullable
    Ticket ticketToReadAhead(Node folder) {
        var lease = begin(folder, KernelNodes.numberOf(folder));
        catchUp();
        return lease == null || hasListing(lease) ? null : ticket(folder);
    }

    /** Tickets that a change until now has outdated no longer hold afterwards. */
    void catchUp() {
        if (watcher != null) {
            watcher.catchUp();
        }
    }

    /** As {@link #ticket}, for the folder in which a file is leased. */
    @Nullable
    Ticket ticketForFile(Node file) {
        var leased = table.file(file);
        return leased == null ? null : ticket(leased.lease.folder);
    }

    boolean holds(@Nullable Ticket ticket) {
        return ticket != null
                && ticket.changes == ticket.lease.changes
                && ticket.lease.equals(table.folder(ticket.lease.folder));
    }

    /** For how many seconds the kernel may trust an entry that it is about to be sent. */
    long forEntry(@Nullable Ticket ticket, Name name, Entry entry) {
        if (ticket == null || !covers(ticket.lease, entry) || !Reply.hasOneSpelling(name.text())) {
            return forAttributes(null, entry);
        }
        synchronized (table) {
            if (!holds(ticket)) {
                return forAttributes(null, entry);
            }
            var leased = ticket.lease.files.get(name);
            if (leased == null || !leased.node.equals(entry.node())) {
                if (table.isFull()) {
                    // The kernel's listing would be followed by a lookup of each such file.
                    ticket.lease.changes++;
                    return forAttributes(null, entry);
                }
                leased = table.add(ticket.lease, name, entry.node());
            }
            table.prefer(leased);
            leased.told(entry.attributes(), nanos.getAsLong());
            extend(ticket.lease, WATCHED_FOR);
            return LONG.toSeconds();
        }
    }

    /** Likewise for a node's attributes. */
    long forAttributes(@Nullable Ticket ticket, Entry entry) {
        var leased = table.file(entry.node());
        if (leased == null) {
            return BRIEF.toSeconds();
        }
        boolean covered = ticket != null && leased.lease.equals(ticket.lease) && covers(leased.lease, entry);
        synchronized (table) {
            leased.told(entry.attributes(), nanos.getAsLong());
            if (!covered || !holds(ticket) || !leased.isCurrent()) {
                return BRIEF.toSeconds();
            }
            extend(leased.lease, WATCHED_FOR);
            return LONG.toSeconds();
        }
    }

    boolean covers(Lease lease, Entry entry) {
        return watcher != null && watcher.covers(lease.folder, entry);
    }

    /** Returns whether the kernel may keep the pages of a file that has just been opened. */
    boolean opened(Node file, int process) throws FsException {
        var leased = table.file(file);
        if (leased == null || watcher == null) {
            return false;
        }
        watcher.catchUp();
        var now = new Entry(file, tree.attributes(file));
        boolean covered = covers(leased.lease, now);
        synchronized (table) {
            if (leased.needsLookup(now.attributes(), nanos.getAsLong(), process)) {
                throw new FsException(Errno.STALE);
            }
            return leased.keepsPages(now.attributes()) && covered;
        }
    }

    /** Whether a folder's listing in the kernel is what a new one would be. */
    boolean hasListing(Node folder) {
        var lease = table.folder(folder);
        if (lease == null || watcher == null || !hasListing(lease)) {
            return false;
        }
        watcher.confirmListing(folder);
        return hasListing(lease);
    }

    private boolean hasListing(Lease lease) {
        synchronized (table) {
            return lease.hasListing(nanos.getAsLong());
        }
    }

    /** Null unless a new handle on this folder may go through the kernel's listing. It needs a {@link #closeFolder}. */
    @Nullable
    Lease openFolder(Node folder, long number) {
        var lease = begin(folder, number);
        synchronized (table) {
            return lease != null && lease.addHandle() ? lease : null;
        }
    }

    void closeFolder(Lease lease) {
        synchronized (table) {
            lease.removeHandle();
        }
    }

    /** The kernel has been sent the whole of a watched listing, which was read at this time. */
    void listed(Ticket ticket, long readNanos) {
        synchronized (table) {
            if (holds(ticket)) {
                ticket.lease.listed(ticket.changes, readNanos);
                extend(ticket.lease, WATCHED_FOR);
            }
        }
    }

    /** The kernel is being sent a listing that no watch covers. */
    void listedUnwatched(Node folder) {
        table.listingChanged(folder);
    }

    long now() {
        return nanos.getAsLong();
    }

    /** The kernel holds this name no longer, or is about to move it. Returns the file that it was leased for. */
    @Nullable
    Node release(Node folder, Name name) {
        return table.release(folder, name);
    }

    /** The kernel takes its trust in a name along when it renames the file, so the watch has to follow. */
    void carry(Node file, Node folder, long number, String spelling) throws FsException {
        var lease = Reply.hasOneSpelling(spelling) ? begin(folder, number) : null;
        synchronized (table) {
            if (lease == null) {
                table.departed(number, spelling);
                kernel.attributes(KernelNodes.numberOf(file));
            } else {
                table.doubt(table.add(lease, Name.of(spelling), file));
                extend(lease, WATCHED_FOR);
            }
        }
    }

    /** The kernel knows this node no longer. */
    void forgotten(Node node) {
        table.forgotten(node);
    }

    void close() {
        if (watcher != null) {
            watcher.close();
        }
    }
}
