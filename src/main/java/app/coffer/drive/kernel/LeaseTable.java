package app.coffer.drive.kernel;

import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.fs.Node;
import app.coffer.fs.Watcher;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The leases that the kernel holds, and which of them a change has put in doubt. Its monitor guards them all.
 *
 * <p>The watcher calls in here with its own lock held, so it is never called under this monitor. {@link #watches} comes
 * before both.
 */
final class LeaseTable implements Watcher.Listener {
    /** Each costs about 130 bytes. */
    private static final int MOST_FILES = 100_000;

    /** Held to start or end a folder's watch together with its lease. */
    final Object watches = new Object();

    private final Invalidations kernel;

    // These two may be read without the monitor.
    private final Map<Node, Lease> folders = new ConcurrentHashMap<>();
    private final Map<Node, LeasedFile> files = new ConcurrentHashMap<>();

    private Doubts doubts = new Doubts();
    private int fileCount;

    /** What may have to be taken back. */
    record Doubts(Set<LeasedFile> files, List<Departed> names) {
        Doubts() {
            this(new HashSet<>(), new ArrayList<>());
        }
    }

    /** A name that the kernel holds, and that nothing watches. */
    record Departed(long folder, String name) {}

    LeaseTable(Invalidations kernel) {
        this.kernel = kernel;
    }

    @Nullable
    Lease folder(Node folder) {
        return folders.get(folder);
    }

    Iterable<Lease> folders() {
        return folders.values();
    }

    @Nullable
    LeasedFile file(Node file) {
        return files.get(file);
    }

    /** Returns the folder's lease, if it has one already. */
    synchronized Lease begin(Node folder, long number, long nowNanos) {
        return folders.computeIfAbsent(folder, _ -> new Lease(folder, number, nowNanos));
    }

    synchronized void end(Lease lease) {
        List.copyOf(lease.files.values()).forEach(this::drop);
        folders.remove(lease.folder);
    }

    synchronized boolean isFull() {
        return fileCount >= MOST_FILES;
    }

    synchronized LeasedFile add(Lease lease, Name name, Node node) {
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

    /** A file that was moved from outside may be leased under two names. This one is where it lies. */
    synchronized void prefer(LeasedFile file) {
        files.put(file.node, file);
    }

    synchronized void drop(LeasedFile file) {
        fileCount -= file.lease.files.remove(file.name, file) ? 1 : 0;
        files.remove(file.node, file);
    }

    /** Drops a name, and returns the file that it was leased for. */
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

    synchronized void doubt(LeasedFile file) {
        file.changed();
        doubts.files.add(file);
    }

    synchronized void departed(long folder, String name) {
        doubts.names.add(new Departed(folder, name));
    }

    synchronized Doubts takeDoubts() {
        var taken = doubts;
        doubts = new Doubts();
        return taken;
    }
}
