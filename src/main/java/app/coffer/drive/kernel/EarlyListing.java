package app.coffer.drive.kernel;

import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.fs.Entry;
import app.coffer.fs.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;

/**
 * A watched folder that was read before the kernel asked for it.
 *
 * @param entries in the listing's order. A large folder has only its first
 * @param edits and {@code removals}: how many the drive had answered before it was read
 */
record EarlyListing(
        ListingOrder order,
        SequencedMap<Name, Entry> entries,
        Leases.Ticket ticket,
        long nanos,
        long edits,
        long removals) {

    int size() {
        return order.after(0).size();
    }

    List<Node> subfolders() {
        var subfolders = new ArrayList<Node>();
        for (var entry : entries.values()) {
            if (entry.node().kind() == Kind.FOLDER) {
                subfolders.add(entry.node());
            }
        }
        return subfolders;
    }
}
