package app.coffer.drive.kernel;

import static java.nio.charset.StandardCharsets.UTF_8;

import app.coffer.api.FsException;
import app.coffer.api.Kind;
import app.coffer.api.Name;
import app.coffer.drive.HandleTable;
import app.coffer.drive.PosixRequests;
import app.coffer.drive.kernel.OpenFolder.Snapshot;
import app.coffer.fs.Access;
import app.coffer.fs.Entry;
import app.coffer.fs.FileTree;
import app.coffer.fs.Node;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The requests on open folders. */
final class ListingRequests {
    private static final int DIRENT_BYTES = 24;
    private static final int FOPEN_KEEP_CACHE = 1 << 1;
    private static final int FOPEN_CACHE_DIR = 1 << 3;

    private final FileTree tree;
    private final KernelNodes nodes;
    private final NameRequests names;
    private final Leases leases;
    private final EarlyListings early;
    private final HandleTable<OpenFolder> folders = new HandleTable<>();

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Found(
            ListingOrder.Row row, byte[] name, @Nullable Entry entry) {}

    ListingRequests(FileTree tree, KernelNodes nodes, NameRequests names, Leases leases, EarlyListings early) {
        this.early = early;
        this.tree = tree;
        this.nodes = nodes;
        this.names = names;
        this.leases = leases;
    }

    void open(Request request, Reply reply) throws FsException {
        var node = nodes.get(request.node());
        // A change of its mode would have outdated the listing.
        boolean isKept = leases.hasListing(node);
        var readEarly = isKept ? null : early.take(node);
        if (!isKept && readEarly == null) {
            tree.checkAccess(node, Access.READ);
        }
        var lease = leases.openFolder(node, request.node());
        var folder = new OpenFolder(node, lease, readEarly);
        reply.opened(folders.add(folder), lease == null ? 0 : FOPEN_CACHE_DIR | (isKept ? FOPEN_KEEP_CACHE : 0));
    }

    /** {@code fuse_read_in}. With {@code plus}, each name comes with its attributes, which saves a lookup for each. */
    void read(Request request, Reply reply, boolean plus) throws FsException {
        var folder = folders.get(request.longAt(0));
        long offset = request.longAt(8);
        var snapshot = folder.snapshot;
        if (offset != 0 && snapshot != null && snapshot.order().after(offset).isEmpty()) {
            folder.endEarlyListing();
            var ticket = snapshot.ticket();
            if (ticket != null) {
                leases.listed(ticket, snapshot.nanos());
            }
            return;
        }
        var readEarly = folder.earlyListingFor(offset, early);
        if (offset == 0 || snapshot == null) {
            snapshot = readEarly != null
                    ? new Snapshot(readEarly.order(), readEarly.ticket(), readEarly.nanos())
                    : list(folder, offset == 0);
            folder.snapshot = snapshot;
        }
        reply.limitTo(request.intAt(16));
        var ticket = readEarly != null ? readEarly.ticket() : leases.ticket(folder.node);
        var subfolders = new ArrayList<Node>();
        // All are looked up first: one that stalled would hold up the answer after others had been leased.
        for (var found : findThoseThatFit(
                folder.node,
                readEarly,
                snapshot.order().after(offset),
                reply.body().remaining(),
                plus)) {
            put(reply, found, plus, ticket);
            if (readEarly == null && found.entry != null && found.entry.node().kind() == Kind.FOLDER) {
                subfolders.add(found.entry.node());
            }
        }
        early.expect(subfolders);
    }

    private Snapshot list(OpenFolder folder, boolean fromStart) throws FsException {
        var ticket = folder.lease != null && fromStart ? leases.ticket(folder.node) : null;
        long nanos = leases.now();
        var listing = tree.list(folder.node);
        if (folder.lease != null && !listing.watched()) {
            leases.listedUnwatched(folder.node);
        }
        return new Snapshot(new ListingOrder(listing.items()), listing.watched() ? ticket : null, nanos);
    }

    private List<Found> findThoseThatFit(
            Node folder, @Nullable EarlyListing readEarly, List<ListingOrder.Row> rows, int room, boolean plus) {
        var found = new ArrayList<Found>();
        int length = 0;
        for (var row : rows) {
            var name = row.text().getBytes(UTF_8);
            length += (plus ? Reply.ENTRY_BYTES : 0) + DIRENT_BYTES + name.length + paddingOf(name);
            if (length > room) {
                break;
            }
            var item = row.item();
            found.add(new Found(row, name, plus && item != null ? find(folder, readEarly, item.name()) : null));
        }
        return found;
    }

    private static int paddingOf(byte[] name) {
        return -name.length & (Long.BYTES - 1);
    }

    private void put(Reply reply, Found found, boolean plus, Leases.@Nullable Ticket ticket) {
        var item = found.row.item();
        var entry = found.entry;
        if (entry != null && item != null) {
            names.answer(reply, found.row.text(), entry, leases.forEntry(ticket, item.name(), entry));
        } else if (plus) {
            reply.zeros(Reply.ENTRY_BYTES);
        }
        long inode =
                entry == null ? PosixRequests.UNKNOWN_INODE : entry.attributes().inode();
        int mode = entry != null
                ? PosixRequests.mode(entry.attributes())
                : PosixRequests.typeBits(item == null ? Kind.FOLDER : item.kind());
        reply.body()
                .putLong(inode)
                .putLong(found.row.offset())
                .putInt(found.name.length)
                .putInt(mode >> 12)
                .put(found.name);
        reply.zeros(paddingOf(found.name));
    }

    private @Nullable Entry find(Node folder, @Nullable EarlyListing readEarly, Name name) {
        var known = readEarly == null ? null : early.entryIn(readEarly, name);
        return known != null ? known : early.lookUp(folder, name);
    }

    void release(Request request) throws FsException {
        var lease = folders.remove(request.longAt(0)).lease;
        if (lease != null) {
            leases.closeFolder(lease);
        }
    }
}
