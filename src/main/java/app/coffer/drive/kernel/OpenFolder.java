package app.coffer.drive.kernel;

import app.coffer.fs.Node;
import org.jspecify.annotations.Nullable;

/** One handle on a folder, and the listing that it goes through. */
final class OpenFolder {
    final Node node;

    /** Set if the kernel keeps what this handle reads. */
    final @Nullable Lease lease;

    volatile @Nullable Snapshot snapshot;

    private volatile @Nullable EarlyListing readEarly;

    /** @param ticket set if the kernel may use it again */
    record Snapshot(ListingOrder order, Leases.@Nullable Ticket ticket, long nanos) {}

    OpenFolder(Node node, @Nullable Lease lease, @Nullable EarlyListing readEarly) {
        this.node = node;
        this.lease = lease;
        this.readEarly = lease == null ? null : readEarly;
    }

    /** What was read ahead serves one pass from the start, and only while it holds. */
    @Nullable
    EarlyListing earlyListingFor(long offset, EarlyListings early) {
        var listing = readEarly;
        boolean isFirstPass = (offset == 0) == (snapshot == null);
        if (listing != null && !(isFirstPass && early.confirm(listing))) {
            endEarlyListing();
        }
        return readEarly;
    }

    void endEarlyListing() {
        readEarly = null;
    }
}
