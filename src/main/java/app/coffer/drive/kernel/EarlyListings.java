package app.coffer.drive.kernel;

import app.coffer.api.FsException;
import app.coffer.api.Name;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import app.coffer.os.Log;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads folders for a {@link Descent}, and knows how much of one still holds. Its {@link Lease} tells of changes on the disk.
 * The drive's own edits are counted as well, since a write may reach the disk long after it was answered.
 */
final class EarlyListings {
    /** For what no watch covers, such as a subfolder's attributes. The kernel's second comes on top. */
    private static final Duration UNWATCHED_TRUST = Duration.ofMillis(250);

    private static final int MOST_ENTRIES = 2048;

    private final FileTree tree;
    private final Leases leases;
    private final Log log;
    private final Descent descent;
    private final AtomicLong edits = new AtomicLong();
    private final AtomicLong removals = new AtomicLong();

    EarlyListings(FileTree tree, Leases leases, Executor background, Log log) {
        this.tree = tree;
        this.leases = leases;
        this.log = log;
        descent = new Descent(this::read, background, leases::now);
    }

    /** For before the answer to any other change is sent. */
    void edited() {
        edits.incrementAndGet();
        descent.interrupt();
    }

    /** Likewise for a deletion, which leaves the files of other folders as they are. */
    void removed() {
        removals.incrementAndGet();
    }

    /** A folder has been listed that holds these. */
    void expect(List<Node> subfolders) {
        descent.expect(subfolders);
    }

    /** For a folder that is being opened. */
    @Nullable
    EarlyListing take(Node folder) {
        var listing = descent.take(folder);
        return listing != null && holds(listing) ? listing : null;
    }

    /** Whether its names are the folder's now. */
    boolean confirm(EarlyListing listing) {
        leases.catchUp();
        return holds(listing);
    }

    private boolean holds(EarlyListing listing) {
        return listing.edits() == edits.get()
                && leases.holds(listing.ticket())
                && leases.now() - listing.nanos() < Leases.BRIEF.toNanos();
    }

    /** Of a listing that has just been {@linkplain #confirm confirmed}. Null if it has to be looked up. */
    @Nullable
    Entry entryIn(EarlyListing listing, Name name) {
        var entry = listing.entries().get(name);
        boolean holds = entry != null
                && (leases.covers(listing.ticket().lease(), entry)
                        || (listing.removals() == removals.get()
                                && leases.now() - listing.nanos() < UNWATCHED_TRUST.toNanos()));
        return holds ? entry : null;
    }

    private @Nullable EarlyListing read(Node folder) {
        try {
            long editsBefore = edits.get();
            long removalsBefore = removals.get();
            long nanos = leases.now();
            var ticket = leases.ticketToReadAhead(folder);
            var listing = ticket == null ? null : tree.list(folder);
            if (ticket == null || listing == null || !listing.watched()) {
                return null;
            }
            var order = new ListingOrder(listing.items());
            return new EarlyListing(order, lookUpFirst(folder, order), ticket, nanos, editsBefore, removalsBefore);
        } catch (FsException _) {
            // The program's own request will say what is wrong.
            return null;
        } catch (RuntimeException e) {
            log.failure("reading a folder ahead", e);
            return null;
        }
    }

    private SequencedMap<Name, Entry> lookUpFirst(Node folder, ListingOrder order) {
        var rows = order.after(0);
        var entries = LinkedHashMap.<Name, Entry>newLinkedHashMap(Math.min(rows.size(), MOST_ENTRIES));
        for (var row : rows.subList(0, Math.min(rows.size(), MOST_ENTRIES))) {
            var item = row.item();
            var entry = item == null ? null : lookUp(folder, item.name());
            if (item != null && entry != null) {
                entries.put(item.name(), entry);
            }
        }
        return entries;
    }

    /** An entry that cannot be looked up still lists; its own lookup will say why. */
    @Nullable
    Entry lookUp(Node folder, Name name) {
        try {
            return tree.lookup(folder, name);
        } catch (FsException _) {
            return null;
        }
    }
}
