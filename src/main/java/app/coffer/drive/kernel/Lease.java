package app.coffer.drive.kernel;

import app.coffer.api.Name;
import app.coffer.fs.Node;
import java.util.HashMap;
import java.util.Map;

/** What the kernel may trust for long of one watched folder. The monitor of the {@link LeaseTable} guards it. */
final class Lease {
    private static final long NEVER = -1;

    final Node folder;
    final long number;

    /** The files whose names the kernel may still hold. */
    final Map<Name, LeasedFile> files = new HashMap<>();

    /** Counts what the watcher has told. An answer that was read before the last of it gets no lease. */
    volatile long changes;

    /** Until then the folder stays watched. */
    long endNanos;

    private long listedAtChange = NEVER;
    private long listedNanos;
    private int handles;
    private long openedAtChange;

    Lease(Node folder, long number, long nowNanos) {
        this.folder = folder;
        this.number = number;
        endNanos = nowNanos;
    }

    /** The kernel has been sent a whole listing that was read after so many changes. */
    void listed(long atChange, long nanos) {
        // After a change, the kernel may have joined the start of one listing to the end of another.
        if (atChange == openedAtChange) {
            listedAtChange = atChange;
            listedNanos = nanos;
        }
    }

    /** Once its files' attributes are no longer trusted, listing it anew is quicker than a lookup of each. */
    boolean hasListing(long nowNanos) {
        return listedAtChange == changes && nowNanos - listedNanos < Leases.LONG.toNanos();
    }

    /**
     * Returns whether a new handle may use the kernel's listing. All that do share one, so one that was opened before a
     * change could fill it with what a later one must not see.
     */
    boolean addHandle() {
        if (handles > 0 && openedAtChange != changes) {
            return false;
        }
        handles++;
        openedAtChange = changes;
        return true;
    }

    void removeHandle() {
        handles--;
    }

    boolean hasHandles() {
        return handles > 0;
    }
}
