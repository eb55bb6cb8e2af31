package app.coffer.drive.kernel;

import app.coffer.api.Errno;
import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.fs.Watcher;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides how long the kernel may trust an answer. As a rule that is one second, which is why a change from outside shows
 * within two. A folder that has been listed is watched, and then its listing and its files' names, attributes and pages
 * are trusted for minutes, unless a change takes that back. Folders' own names never are.
 *
 * <p>The watcher calls in here with its own lock held, so it is never called under this object's monitor. {@link #watches}
 * comes before both.
 */
final class Leases implements Watcher.Listener {
    static final Duration BRIEF = Duration.ofSeconds(1);
    static final Duration LONG = Duration.ofMinutes(5);

    /** The kernel counts from when it takes an answer in. */
    private static final Duration WATCHED_FOR = LONG.plusSeconds(10);

    /** Each costs about 130 bytes. */
    private static final int MOST_FILES = 100_000;

    private final FileTree tree;
    private final Invalidations kernel;
    private final LongSupplier nanos;
    private final @Nullable Watcher watcher;
    private final Object watches = new Object();

    // All are changed under this object's monitor.
    private final Map<Node, Lease> folders = new ConcurrentHashMap<>();
    private final Map<Node, LeasedFile> files = new ConcurrentHashMap<>();
    private Set<LeasedFile> doubted = new HashSet<>();
    private List<Departed> departed = new ArrayList<>();
    private int fileCount;

    /** Taken before the tree is asked. What the tree answers can be leased only if nothing has changed since. */
    record Ticket(Lease lease, long changes) {}

    /** A name that the kernel holds, and that nothing watches. */
    private record Departed(long folder, String name) {}

    Leases(FileTree tree, Invalidations kernel, LongSupplier nanos) {
        this.tree = tree;
        this.kernel = kernel;
        this.nanos = nanos;
        watcher = tree.watcher(this);
    }

    /** Starts to watch a folder, or goes on. Null if that cannot be done. */
    private @Nullable Lease begin(Node folder, long number) {
        if (watcher == null) {
            return null;
        }
        synchronized (watches) {
            if (!watcher.add(folder)) {
                return null;
            }
            synchronized (this) {
                var lease = folders.computeIfAbsent(folder, _ -> new Lease(folder, number, nanos.getAsLong()));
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
        var lease = folders.get(folder);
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
        var leased = files.get(file);
        return leased == null ? null : ticket(leased.lease.folder);
    }

    boolean holds(@Nullable Ticket ticket) {
        return ticket != null
                && ticket.changes == ticket.lease.changes
                && ticket.lease.equals(folders.get(ticket.lease.folder));
    }

    /** For how many seconds the kernel may trust an entry that it is about to be sent. */
    long forEntry(@Nullable Ticket ticket, Name name, Entry entry) {
        if (ticket == null || !covers(ticket.lease, entry) || !Reply.hasOneSpelling(name.text())) {
            return forAttributes(null, entry);
        }
        synchronized (this) {
            if (!holds(ticket)) {
                return forAttributes(null, entry);
            }
            var leased = ticket.lease.files.get(name);
            if (leased == null || !leased.node.equals(entry.node())) {
                if (fileCount >= MOST_FILES) {
                    // The kernel's listing would be followed by a lookup of each such file.
                    ticket.lease.changes++;
                    return forAttributes(null, entry);
                }
                leased = add(ticket.lease, name, entry.node());
            }
            files.put(entry.node(), leased);
            leased.told(entry.attributes(), nanos.getAsLong());
            extend(ticket.lease, WATCHED_FOR);
            return LONG.toSeconds();
        }
    }

    /** Likewise for a node's attributes. */
    long forAttributes(@Nullable Ticket ticket, Entry entry) {
        var leased = files.get(entry.node());
        if (leased == null) {
            return BRIEF.toSeconds();
        }
        boolean covered = ticket != null && leased.lease.equals(ticket.lease) && covers(leased.lease, entry);
        synchronized (this) {
            leased.told(entry.attributes(), nanos.getAsLong());
            if (!covered || !holds(ticket) || !isCurrent(leased)) {
                return BRIEF.toSeconds();
            }
            extend(leased.lease, WATCHED_FOR);
            return LONG.toSeconds();
        }
    }

    boolean covers(Lease lease, Entry entry) {
        return watcher != null && watcher.covers(lease.folder, entry);
    }

    private static boolean isCurrent(LeasedFile file) {
        return file.equals(file.lease.files.get(file.name));
    }

    private LeasedFile add(Lease lease, Name name, Node node) {
        var before = lease.files.get(name);
        if (before != null) {
            // A program may still hold the file that had this name.
            drop(before);
            kernel.attributes(KernelNodes.numberOf(before.node));
        }
        var leased = new LeasedFile(node, lease, name);
        lease.files.put(name, leased);
        files.put(node, leased);
        fileCount++;
        return leased;
    }

    private void drop(LeasedFile file) {
        fileCount -= file.lease.files.remove(file.name, file) ? 1 : 0;
        files.remove(file.node, file);
    }

    /** Returns whether the kernel may keep the pages of a file that has just been opened. */
    boolean opened(Node file, int process) throws FsException {
        var leased = files.get(file);
        if (leased == null || watcher == null) {
            return false;
        }
        watcher.catchUp();
        var now = new Entry(file, tree.attributes(file));
        boolean covered = covers(leased.lease, now);
        synchronized (this) {
            if (leased.needsLookup(now.attributes(), nanos.getAsLong(), process)) {
                throw new FsException(Errno.STALE);
            }
            return leased.keepsPages(now.attributes()) && covered;
        }
    }

    /** Whether a folder's listing in the kernel is what a new one would be. */
    boolean hasListing(Node folder) {
        var lease = folders.get(folder);
        if (lease == null || watcher == null || !hasListing(lease)) {
            return false;
        }
        watcher.confirmListing(folder);
        return hasListing(lease);
    }

    private synchronized boolean hasListing(Lease lease) {
        return lease.hasListing(nanos.getAsLong());
    }

    /** Null unless a new handle on this folder may go through the kernel's listing. It needs a {@link #closeFolder}. */
    @Nullable
    Lease openFolder(Node folder, long number) {
        var lease = begin(folder, number);
        synchronized (this) {
            return lease != null && lease.addHandle() ? lease : null;
        }
    }

    synchronized void closeFolder(Lease lease) {
        lease.removeHandle();
    }

    /** The kernel has been sent the whole of a watched listing, which was read at this time. */
    synchronized void listed(Ticket ticket, long readNanos) {
        if (holds(ticket)) {
            ticket.lease.listed(ticket.changes, readNanos);
            extend(ticket.lease, WATCHED_FOR);
        }
    }

    long now() {
        return nanos.getAsLong();
    }

    /** The kernel holds this name no longer, or is about to move it. Returns the file that it was leased for. */
    @Nullable
    Node release(Node folder, Name name) {
        var lease = folders.get(folder);
        if (lease == null) {
            return null;
        }
        synchronized (this) {
            var leased = lease.files.get(name);
            if (leased == null) {
                return null;
            }
            drop(leased);
            return leased.node;
        }
    }

    /** The kernel takes its trust in a name along when it renames the file, so the watch has to follow. */
    void carry(Node file, Node folder, long number, String spelling) throws FsException {
        var lease = Reply.hasOneSpelling(spelling) ? begin(folder, number) : null;
        synchronized (this) {
            if (lease == null) {
                departed.add(new Departed(number, spelling));
                kernel.attributes(KernelNodes.numberOf(file));
            } else {
                doubted.add(add(lease, Name.of(spelling), file));
                extend(lease, WATCHED_FOR);
            }
        }
    }

    /** The kernel knows this node no longer. */
    void forgotten(Node node) {
        var leased = files.get(node);
        var lease = node.kind() == Kind.FOLDER ? folders.get(node) : null;
        if (leased != null || lease != null) {
            synchronized (this) {
                if (leased != null) {
                    drop(leased);
                }
                // Otherwise the kernel's listing would be followed by a lookup of each file.
                listingChanged(leased != null ? leased.lease.folder : node);
            }
        }
    }

    @Override
    public synchronized void entryChanged(Node folder, Name name) {
        var lease = folders.get(folder);
        if (lease != null) {
            lease.changes++;
            var leased = lease.files.get(name);
            if (leased != null) {
                doubt(leased);
            }
        }
    }

    @Override
    public synchronized void listingChanged(Node folder) {
        var lease = folders.get(folder);
        if (lease != null) {
            lease.changes++;
        }
    }

    @Override
    public synchronized void anythingChanged(Node folder) {
        var lease = folders.get(folder);
        if (lease != null) {
            lease.changes++;
            lease.files.values().forEach(this::doubt);
        }
    }

    private void doubt(LeasedFile file) {
        file.changed();
        doubted.add(file);
    }

    /**
     * Takes back what has changed, after a pause. In that, answers that are on their way arrive, and the drive's own
     * deletions and renames are {@linkplain #release settled}.
     */
    void takeBackAfter(Runnable pause) {
        if (watcher == null) {
            pause.run();
            return;
        }
        watcher.catchUp();
        Set<LeasedFile> doubts;
        List<Departed> names;
        synchronized (this) {
            doubts = doubted;
            doubted = new HashSet<>();
            names = departed;
            departed = new ArrayList<>();
        }
        pause.run();
        // Names go last, since they may have to wait.
        doubts.forEach(file -> recheck(file, names));
        folders.values().forEach(lease -> tend(lease, watcher));
        names.forEach(gone -> kernel.name(gone.folder, gone.name));
    }

    private void recheck(LeasedFile file, List<Departed> names) {
        kernel.attributes(KernelNodes.numberOf(file.node));
        synchronized (this) {
            // The kernel ignores an answer that crosses an invalidation.
            file.changed();
            if (!isCurrent(file)) {
                return;
            }
        }
        var found = find(file);
        if (found != null && found.node().equals(file.node) && covers(file.lease, found)) {
            return;
        }
        synchronized (this) {
            if (isCurrent(file)) {
                drop(file);
                names.add(new Departed(file.lease.number, file.name.text()));
            }
        }
    }

    private @Nullable Entry find(LeasedFile file) {
        try {
            return tree.find(file.lease.folder, file.name);
        } catch (FsException _) {
            return null;
        }
    }

    private void tend(Lease lease, Watcher from) {
        synchronized (watches) {
            synchronized (this) {
                if (lease.hasHandles()) {
                    // A program that rewinds its handle asks the kernel alone.
                    if (!hasListing(lease)) {
                        kernel.listing(lease.number);
                    }
                    return;
                }
                if (nanos.getAsLong() - lease.endNanos < 0) {
                    return;
                }
                List.copyOf(lease.files.values()).forEach(this::drop);
                folders.remove(lease.folder);
            }
            from.remove(lease.folder);
        }
    }

    void close() {
        if (watcher != null) {
            watcher.close();
        }
    }
}
