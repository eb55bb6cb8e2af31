package app.coffer.drive.kernel;

import app.coffer.api.Name;
import app.coffer.fs.Attributes;
import app.coffer.fs.Node;

/** A file whose name the kernel may trust for long. The monitor of the {@link LeaseTable} guards it. */
final class LeasedFile {
    private static final long NONE = 0;

    final Node node;
    final Lease lease;
    final Name name;

    /** Of the attributes that the kernel was told last, unless the file may have changed since. */
    private long told = NONE;

    private long toldNanos;

    /** Of the file as it was when its pages in the kernel were read. */
    private long paged = NONE;

    private int sentBack = -1;

    LeasedFile(Node node, Lease lease, Name name) {
        this.node = node;
        this.lease = lease;
        this.name = name;
    }

    private static long stampOf(Attributes attributes) {
        var changed = attributes.changed();
        long nanos = changed.getEpochSecond() * 1_000_000_000 + changed.getNano();
        return (nanos * 0x9e3779b97f4a7c15L + attributes.size()) * 2 + 1;
    }

    /** False once its name has been dropped, or leased for another file. */
    boolean isCurrent() {
        return equals(lease.files.get(name));
    }

    void told(Attributes attributes, long nanos) {
        told = stampOf(attributes);
        toldNanos = nanos;
    }

    void changed() {
        told = NONE;
        paged = NONE;
    }

    /**
     * Whether an open has to be sent back for a lookup. The kernel appends and splices by the size that it was told last,
     * even if that has been invalidated. A process is sent back only once, since {@code /proc/self/fd} has no lookup.
     */
    boolean needsLookup(Attributes now, long nowNanos, int process) {
        boolean needs = told != stampOf(now) && nowNanos - toldNanos > Leases.BRIEF.toNanos() && process != sentBack;
        sentBack = needs ? process : -1;
        return needs;
    }

    /** For each open: whether the kernel's pages are still the file's. If not, it drops them. */
    boolean keepsPages(Attributes now) {
        boolean keeps = paged == stampOf(now);
        paged = stampOf(now);
        return keeps;
    }
}
